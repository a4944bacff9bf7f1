#include "PhalanxTerrainActor.h"

#include "Components/SceneComponent.h"
#include "Engine/World.h"
#include "PhalanxSimulation.h"
#include "PhalanxTerrainAsset.h"
#include "PhalanxTerrainBaker.h"
#include "PhalanxTerrainLibrary.h"

#if WITH_EDITOR
#include "AssetCompilingManager.h"
#include "WorldPartition/LoaderAdapter/LoaderAdapterShape.h"

namespace Phalanx
{
/** Only one tile of a partitioned world is loaded at a time, so that the whole need not fit in memory. */
static void TraceTileByTile(UWorld& World, FPhalanxTerrainBaker& Baker)
{
	for (const FPhalanxTerrainBaker::FTile& Tile : Baker.GetTiles())
	{
		FLoaderAdapterShape Loader(&World, Baker.GetBounds(Tile), TEXT("Phalanx terrain"));
		Loader.Load();

		// A mesh that is still compiling has no collision.
		FAssetCompilingManager::Get().FinishAllCompilation();
		Baker.Trace(Tile);
		Loader.Unload();
	}
}
}
#endif

APhalanxTerrainActor::APhalanxTerrainActor()
{
	SetRootComponent(CreateDefaultSubobject<USceneComponent>(TEXT("Root")));
#if WITH_EDITORONLY_DATA
	// The terrain must be there from the start, wherever the players are.
	bIsSpatiallyLoaded = false;
#endif
}

void APhalanxTerrainActor::PostInitializeComponents()
{
	Super::PostInitializeComponents();

	// A client that has joined a match has the terrain from the server's snapshot.
	const FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(this);
	if (!bLoadAtStart || Simulation == nullptr || (!Simulation->IsAuthority() && Simulation->Session.is_running()))
	{
		return;
	}
	if (Asset == nullptr)
	{
		UE_LOG(LogPhalanx, Warning, TEXT("%s has no terrain asset, so the ground is open and flat."), *GetPathName());
		return;
	}
	UPhalanxTerrainLibrary::LoadTerrain(this, Asset);
}

void APhalanxTerrainActor::BakeIntoAsset()
{
#if WITH_EDITOR
	UWorld* World = GetWorld();
	if (Asset == nullptr || World == nullptr || World->IsGameWorld())
	{
		UE_LOG(LogPhalanx, Error, TEXT("%s cannot bake, because %s."), *GetPathName(), Asset == nullptr ? TEXT("it has no terrain asset") : TEXT("it is not in the editor's own world"));
		return;
	}

	FPhalanxTerrainBaker Baker(*World, GetActorLocation(), Settings);
	if (World->IsPartitionedWorld())
	{
		Phalanx::TraceTileByTile(*World, Baker);
	}
	else
	{
		FAssetCompilingManager::Get().FinishAllCompilation();
		Baker.TraceAll();
	}

	const FString Failure = Baker.Finish();
	if (!Failure.IsEmpty())
	{
		UE_LOG(LogPhalanx, Error, TEXT("%s"), *Failure);
		return;
	}
	Asset->Terrain = Baker.GetTerrain();
	Asset->MissedCells = Baker.GetMissedCells();
	Asset->MarkPackageDirty();
	UE_LOG(LogPhalanx, Log, TEXT("Baked %d by %d cells into %s. %d had no ground."), Asset->Terrain.Cells.Columns, Asset->Terrain.Cells.Rows, *Asset->GetPathName(), Asset->MissedCells);
#else
	UE_LOG(LogPhalanx, Error, TEXT("%s can only bake in the editor."), *GetPathName());
#endif
}
