#pragma once

#include "CoreMinimal.h"

#define CPUPROFILERTRACE_ENABLED !UE_BUILD_SHIPPING

#if CPUPROFILERTRACE_ENABLED
inline std::atomic<bool> CpuChannel = false;

struct FCpuProfilerTrace
{
	static void OutputBeginDynamicEvent(const char* Name, const char* File, uint32 Line);
	static void OutputEndEvent();
};

class FStandInTraceScope
{
public:
	explicit FStandInTraceScope(const char* Name) { bIsOpen ? FCpuProfilerTrace::OutputBeginDynamicEvent(Name, nullptr, 0) : void(); }
	~FStandInTraceScope() { bIsOpen ? FCpuProfilerTrace::OutputEndEvent() : void(); }

private:
	bool bIsOpen = CpuChannel;
};

#define UE_TRACE_CHANNELEXPR_IS_ENABLED(Channel) Channel.load()
#define TRACE_CPUPROFILER_EVENT_SCOPE(Name) const FStandInTraceScope Scope##Name(#Name)
#else
#define TRACE_CPUPROFILER_EVENT_SCOPE(Name)
#endif
