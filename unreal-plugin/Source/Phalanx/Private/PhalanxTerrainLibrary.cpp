#include "PhalanxTerrainLibrary.h"

#include "Engine/World.h"
#include "PhalanxSimulation.h"
#include "PhalanxSubsystem.h"
#include "PhalanxTerrainAsset.h"
#include "PhalanxTerrainBaker.h"

namespace Phalanx
{
/** From above the terrain's corner to above the origin. */
static std::vector<float> ToHeights(const TArray<float>& Heights, float CornerZ)
{
	return ToValues<float>(Heights, [CornerZ](float Height) { return Height + CornerZ; });
}

static std::vector<PhxSurfaceDef> ToSurfaceTypes(const TArray<FPhalanxSurface>& Surfaces)
{
	// The first is plain ground.
	std::vector<PhxSurfaceDef> Types(Surfaces.Num() + 1, phx::defaults(phx_surface_def_init));
	for (int32 Index = 0; Index < Surfaces.Num(); ++Index)
	{
		PhxSurfaceDef& Type = Types[Index + 1];
		Type.open_to = static_cast<PhxMovementKinds>(Surfaces[Index].OpenTo) & PHX_MOVEMENT_KINDS_ALL;
		Type.speed = Surfaces[Index].Speed;
		Type.see_through = Surfaces[Index].bSeeThrough;
	}
	return Types;
}

static PhxResult SetMap(FPhalanxSimulation& Sim, const FPhalanxTerrain& Terrain)
{
	const FPhalanxCells& Cells = Terrain.Cells;
	const PhxVec3 Corner = Sim.Space.ToLocal(Terrain.Corner);
	PhxMapDef Def = phx::defaults(phx_map_def_init);
	Def.columns = static_cast<uint32>(Cells.Columns);
	Def.rows = static_cast<uint32>(Cells.Rows);
	Def.cell_size = Terrain.CellSize;
	Def.origin = {Corner.x, Corner.y};
	Def.max_slope = Terrain.MaxSlope;

	// Without heights the ground is flat at the corner's Z. The library refuses a bad size, before it reads any.
	std::vector<float> Heights = ToHeights(Cells.Heights, Corner.z);
	if (Heights.empty() && FMath::Max(Def.columns, Def.rows) <= PHX_MAX_MAP_SIDE)
	{
		Heights.assign(static_cast<size_t>(Def.columns) * Def.rows, Corner.z);
	}
	if (Terrain.Surfaces.IsEmpty() && Cells.Surfaces.IsEmpty())
	{
		return phx_map_set(Sim.Get(), &Def, Cells.Costs.GetData(), Cells.Costs.Num(), Heights.data(), Heights.size());
	}
	const std::vector<PhxSurfaceDef> Types = ToSurfaceTypes(Terrain.Surfaces);
	return phx_map_set_with_surfaces(Sim.Get(), &Def, Cells.Costs.GetData(), Cells.Costs.Num(), Heights.data(), Heights.size(), Cells.Surfaces.GetData(), Cells.Surfaces.Num(), Types.data(), Types.size());
}

static PhxPatchDef ToPatch(int32 FirstColumn, int32 FirstRow, int32 Columns, int32 Rows)
{
	PhxPatchDef Def = phx::defaults(phx_patch_def_init);
	Def.first_column = static_cast<uint32>(FirstColumn);
	Def.first_row = static_cast<uint32>(FirstRow);
	Def.columns = static_cast<uint32>(Columns);
	Def.rows = static_cast<uint32>(Rows);
	return Def;
}
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a Blueprint pin that is a reference cannot be left unconnected.
bool UPhalanxTerrainLibrary::BakeTerrain(const UObject* WorldContextObject, FVector Center, FPhalanxBakeSettings Settings)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	if (Simulation == nullptr)
	{
		return false;
	}
	if (Simulation->GetScope() == phx::Scope::AllPeers)
	{
		return Simulation->Fail(TEXT("Peers' traces can differ, so one peer must bake the terrain, outside the logic frame."));
	}

	const UWorld& World = *Simulation->Subsystem.GetWorld();
	FPhalanxTerrainBaker Baker(World, Center, Settings);
	Baker.TraceAll();
	const FString Failure = Baker.Finish();
	if (!Failure.IsEmpty())
	{
		return Simulation->Fail(Failure);
	}
	if (Baker.GetMissedCells() > 0 && World.IsPartitionedWorld())
	{
		UE_LOG(LogPhalanx, Warning, TEXT("%d cells had no ground and became walls. This world is partitioned, so their ground may only be unloaded: bake it in the editor, with a Phalanx Terrain Actor."), Baker.GetMissedCells());
	}
	return Simulation->Input([&Baker](FPhalanxSimulation& Sim) { return Phalanx::SetMap(Sim, Baker.GetTerrain()); });
}

bool UPhalanxTerrainLibrary::ClearTerrain(const UObject* WorldContextObject)
{
	return FPhalanxSimulation::Change(WorldContextObject, [](FPhalanxSimulation& Sim) { return phx_map_clear(Sim.Get()); });
}

bool UPhalanxTerrainLibrary::AddObstacle(const UObject* WorldContextObject, FName ObstacleName, const TArray<FVector>& Corners)
{
	return AddPassableObstacle(WorldContextObject, ObstacleName, Corners, FPhalanxPassage());
}

bool UPhalanxTerrainLibrary::RemoveObstacle(const UObject* WorldContextObject, FName ObstacleName)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_obstacle_remove(Sim.Get(), Phalanx::KeyOf(ObstacleName.ToString())); });
}

FVector UPhalanxTerrainLibrary::ProjectToGround(const UObject* WorldContextObject, FVector Location)
{
	FPhalanxSimulation::Read(WorldContextObject, [&Location](FPhalanxSimulation& Sim)
	{
		PhxVec3 Position = Sim.Space.ToLocal(Location);
		const PhxResult Result = phx_ground_height(Sim.Get(), {Position.x, Position.y}, &Position.z);
		Location.Z = Sim.Space.ToLevel(Position).Z;
		return Result;
	});
	return Location;
}

bool UPhalanxTerrainLibrary::IsGroundFree(const UObject* WorldContextObject, FVector Location, float Radius)
{
	PhxBool Free = 0;
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_ground_is_free(Sim.Get(), Sim.Space.ToLocal2D(Location), Radius, &Free); });
	return Free != 0;
}

bool UPhalanxTerrainLibrary::LoadTerrain(const UObject* WorldContextObject, const UPhalanxTerrainAsset* Asset)
{
	if (Asset && Asset->Terrain.Cells.Columns > 0)
	{
		return SetTerrain(WorldContextObject, Asset->Terrain);
	}
	FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	return Simulation && Simulation->Fail(Asset ? FString::Printf(TEXT("The terrain asset %s was never baked."), *Asset->GetPathName()) : FString(TEXT("Load Terrain has no asset.")));
}

bool UPhalanxTerrainLibrary::SetTerrain(const UObject* WorldContextObject, const FPhalanxTerrain& Terrain)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return Phalanx::SetMap(Sim, Terrain); });
}

bool UPhalanxTerrainLibrary::PatchTerrain(const UObject* WorldContextObject, int32 FirstColumn, int32 FirstRow, int32 Columns, int32 Rows, const TArray<uint8>& Costs, const TArray<float>& Heights, double BaseHeight)
{
	const PhxPatchDef Def = Phalanx::ToPatch(FirstColumn, FirstRow, Columns, Rows);
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		const std::vector<float> Local = Phalanx::ToHeights(Heights, static_cast<float>(BaseHeight - Sim.Space.Origin.z));
		return phx_map_patch(Sim.Get(), &Def, Costs.GetData(), Costs.Num(), Local.data(), Local.size());
	});
}

bool UPhalanxTerrainLibrary::PatchSurfaces(const UObject* WorldContextObject, int32 FirstColumn, int32 FirstRow, int32 Columns, int32 Rows, const TArray<uint8>& Surfaces)
{
	const PhxPatchDef Def = Phalanx::ToPatch(FirstColumn, FirstRow, Columns, Rows);
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_map_patch_surfaces(Sim.Get(), &Def, Surfaces.GetData(), Surfaces.Num()); });
}

bool UPhalanxTerrainLibrary::AddPassableObstacle(const UObject* WorldContextObject, FName ObstacleName, const TArray<FVector>& Corners, FPhalanxPassage Passage)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return Phalanx::AddObstacle(Sim.Get(), Phalanx::KeyOf(ObstacleName.ToString()), Sim.Space.ToLocal2D(Corners), Passage); });
}
