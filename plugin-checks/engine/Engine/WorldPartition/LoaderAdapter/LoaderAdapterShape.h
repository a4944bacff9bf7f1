#pragma once

#include "Engine/World.h"

#if WITH_EDITOR
#include "AssetCompilingManager.h"

class FLoaderAdapterShape
{
public:
	FLoaderAdapterShape(UWorld* InWorld, const FBox& InBoundingBox, const FString& InLabel) : World(InWorld), Box(InBoundingBox) {}
	void Load()
	{
		World->StandInLoadedRegions.push_back(Box);
		FAssetCompilingManager::Get().bStandInCompiling = true;
	}
	void Unload() { World->StandInLoadedRegions.pop_back(); }

private:
	UWorld* World;
	FBox Box;
};
#endif
