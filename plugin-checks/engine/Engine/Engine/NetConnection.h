#pragma once

#include "Misc/EngineVersionComparison.h"
#include "UObject/Object.h"

class UNetConnection : public UObject
{
public:
	// The version that added the newer form is not known, so the plugin must take either.
#if UE_VERSION_OLDER_THAN(5, 7, 0)
	int32 IsNetReady(bool bSaturate) { return StandInQueuedBytes <= 0 ? 1 : 0; }
#else
	bool IsNetReady() const { return StandInQueuedBytes <= 0; }
#endif

	/** Bytes a second. The engine declares it in the base class UPlayer. */
	int32 CurrentNetSpeed = 100000;

	/** Carries off a frame's worth of bytes. An idle connection saves up two frames' worth, and no more. */
	void StandInTick(double Seconds) { StandInQueuedBytes = std::max(StandInQueuedBytes - CurrentNetSpeed * Seconds, -2 * CurrentNetSpeed * Seconds); }

	/** What was sent, and the rate has not yet carried off. */
	double StandInQueuedBytes = 0;
	int64 StandInSentBytes = 0;
};
