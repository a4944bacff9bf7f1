#pragma once

#include "Misc/EngineVersionComparison.h"
#include "UObject/Object.h"

class UNetConnection : public UObject
{
public:
	// The version that added the newer form is not known, so the plugin must take either.
#if UE_VERSION_OLDER_THAN(5, 7, 0)
	int32 IsNetReady(bool bSaturate) { return bStandInReady ? 1 : 0; }
#else
	bool IsNetReady() const { return bStandInReady; }
#endif

	/** Bytes a second. The engine declares it in the base class UPlayer. */
	int32 CurrentNetSpeed = 100000;

	bool bStandInReady = true;
};
