#pragma once

#include "PhalanxCore.h"
#include "ProfilingDebugging/CpuProfilerTrace.h"
#include "Stats/Stats.h"

DECLARE_STATS_GROUP(TEXT("Phalanx"), STATGROUP_Phalanx, STATCAT_Advanced);

DECLARE_CYCLE_STAT(TEXT("Step"), STAT_PhalanxStep, STATGROUP_Phalanx);
DECLARE_CYCLE_STAT(TEXT("Waiting for the step"), STAT_PhalanxWait, STATGROUP_Phalanx);
DECLARE_CYCLE_STAT(TEXT("Logic frame"), STAT_PhalanxLogicFrame, STATGROUP_Phalanx);
DECLARE_CYCLE_STAT(TEXT("Copy of the state"), STAT_PhalanxCapture, STATGROUP_Phalanx);
DECLARE_CYCLE_STAT(TEXT("Copy into Mass"), STAT_PhalanxEntities, STATGROUP_Phalanx);
DECLARE_CYCLE_STAT(TEXT("Drawing"), STAT_PhalanxDraw, STATGROUP_Phalanx);
DECLARE_DWORD_ACCUMULATOR_STAT(TEXT("Agents"), STAT_PhalanxAgents, STATGROUP_Phalanx);
DECLARE_DWORD_ACCUMULATOR_STAT(TEXT("Squads"), STAT_PhalanxSquads, STATGROUP_Phalanx);
DECLARE_DWORD_ACCUMULATOR_STAT(TEXT("Projectiles"), STAT_PhalanxProjectiles, STATGROUP_Phalanx);
DECLARE_DWORD_ACCUMULATOR_STAT(TEXT("Drawn instances"), STAT_PhalanxInstances, STATGROUP_Phalanx);
DECLARE_MEMORY_STAT(TEXT("Simulation"), STAT_PhalanxMemory, STATGROUP_Phalanx);

/** Times the rest of a block, for `stat Phalanx` and for Insights. */
#define PHALANX_SCOPE(Name) \
	SCOPE_CYCLE_COUNTER(STAT_Phalanx##Name); \
	TRACE_CPUPROFILER_EVENT_SCOPE(Phalanx_##Name)

/** What a world holds. */
struct FPhalanxCounts
{
	explicit FPhalanxCounts(const phx::World& World);

	size_t Agents = 0;
	size_t Squads = 0;
	size_t Projectiles = 0;
	uint64_t Bytes = 0;
};

/** Tells Insights of each pass of a step, and the stat group of the counts. */
class FPhalanxProfiler
{
public:
	PhxResult Attach(const phx::World& World);
	static void ReportCounts(const phx::World& World);

private:
	static void HandlePass(void* User, const char* Name);

	/** Tracing can be turned on or off in the middle of a pass. */
	bool bScopeIsOpen = false;
};
