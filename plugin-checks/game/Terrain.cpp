// Terrain, obstacles and questions about the ground.
#include "Components/LineBatchComponent.h"
#include "Game.h"
#include "PhalanxObstacleComponent.h"
#include "PhalanxPathLibrary.h"
#include "PhalanxTerrainActor.h"
#include "PhalanxTerrainAsset.h"

GAME_CHECK(TheLevelBecomesTerrain)
{
	// A floor 2 m up, with a fence that is thinner than a cell and lies between the cells' centers.
	const FGame Game;
	FPhalanxBakeSettings Bake;
	Bake.Extent = FVector(2500, 2500, 1000);
	check(!UPhalanxTerrainLibrary::BakeTerrain(Game.World, At(0, 0), Bake) && Complained(TEXT("no open ground")));
	Game.World->StandInBoxes = {{At(-2000, -2000), At(2000, 2000, 200)}, {At(-5, -1000, 200), At(5, 1000, 500)}};
	check(UPhalanxTerrainLibrary::BakeTerrain(Game.World, At(0, 0), Bake) && UPhalanxTerrainLibrary::ProjectToGround(Game.World, At(500, 0)) == At(500, 0, 200));
	check(!UPhalanxTerrainLibrary::IsGroundFree(Game.World, At(0, 0)) && !UPhalanxTerrainLibrary::IsGroundFree(Game.World, At(2200, 0)));
	Bake.CellSize = 1;
	check(!UPhalanxTerrainLibrary::BakeTerrain(Game.World, At(0, 0), Bake) && Complained(TEXT("5000 by 5000")));

	const FAgents Army = Game.Spawn(9, At(-800, 0));
	UPhalanxOrderLibrary::MoveAgents(Game.World, {Army[0]}, {At(800, 0)}, {});
	UPhalanxQueryLibrary::DrawRoutes(Game.World, Army);
	check(Game.RunUntil([&] { return std::abs(Game.State(Army[0]).Location.Y - Far.Y) > 1000; }) && !Game.World->StandInBatcher->BatchedLines.IsEmpty());

	// Traced slots need no terrain.
	FPhalanxGridShape Traced;
	Traced.Offset = FVector2D(30, 0);
	Traced.Traces.bTraceGround = true;
	Traced.Traces.bTraceObstacles = true;
	check(UPhalanxTerrainLibrary::ClearTerrain(Game.World));
	FFormationOutcome Outcome;
	Outcome.Watch(Game, UPhalanxFormationAction::GenerateGridFormation(Game.World, Army, At(0, 0), Traced, {}));
	check(Game.RunUntil([&] { return Outcome.Completions == 1; }) && Outcome.Slots.Num() == 9);
	for (const FVector& Slot : Outcome.Slots)
	{
		check(Slot.Z == Far.Z + 200 && std::abs(Slot.X - Far.X) >= 45);
	}
}

GAME_CHECK(ObstaclesComeMoveAndGo)
{
	const FGame Game;
	const auto IsFree = [&](double X, double Y) { return UPhalanxTerrainLibrary::IsGroundFree(Game.World, At(X, Y)); };
	UPhalanxObstacleComponent* Gate = NewObject<UPhalanxObstacleComponent>(Game.World);
	Gate->SetWorldTransform(FTransform(FRotator(0, 90, 0), At(0, 0), FVector(10, 1, 1)));
	static_cast<UActorComponent*>(Gate)->BeginPlay();
	check(!IsFree(0, 400) && IsFree(400, 0));
	Gate->SetBlocking(false);
	check(IsFree(0, 400));
	Gate->SetWorldTransform(FTransform(FRotator(0, 0, 0), At(400, 0)));
	Gate->SetBlocking(true);
	check(!IsFree(400, 0) && IsFree(400, 300));
	Gate->Extent.Y = 400;
	Gate->UpdateObstacle();
	check(!IsFree(400, 300));
	static_cast<UActorComponent*>(Gate)->EndPlay(EEndPlayReason::Destroyed);
	check(IsFree(400, 0) && UPhalanxTerrainLibrary::AddObstacle(Game.World, TEXT("Rock"), {At(0, 0), At(90, 0), At(0, 90)}) && !IsFree(20, 20));
	check(UPhalanxTerrainLibrary::RemoveObstacle(Game.World, TEXT("rock")) && IsFree(20, 20));
}

GAME_CHECK(TheOriginStaysOnceThereIsTerrainOrAnObstacle)
{
	const FGame Game;
	check(UPhalanxTerrainLibrary::AddObstacle(Game.World, TEXT("Rock"), {At(0, 0), At(90, 0), At(0, 90)}));
	check(!Game.Subsystem->SetOrigin(At(500, 0)) && Complained(TEXT("no obstacles")) && UPhalanxTerrainLibrary::RemoveObstacle(Game.World, TEXT("Rock")));
	FPhalanxTerrain Field;
	Field.Corner = At(0, 0);
	Field.Cells.Columns = Field.Cells.Rows = 4;
	check(UPhalanxTerrainLibrary::SetTerrain(Game.World, Field) && !Game.Subsystem->SetOrigin(At(500, 0)) && Complained(TEXT("no terrain")));
	check(UPhalanxTerrainLibrary::ClearTerrain(Game.World) && Game.Subsystem->SetOrigin(At(500, 0)));
}

/** Slabs of 100 m in a row along X, which span three tiles of a bake. The last is a marsh, and the middle one has a hut. */
static void BuildStrip(UWorld& World, bool bPartitioned)
{
	World.bStandInPartitioned = bPartitioned;
	for (int32 Slab = -3; Slab < 3; ++Slab)
	{
		AActor* Actor = NewObject<AActor>(&World);
		Actor->Tags.Add(Slab == 2 ? TEXT("Marsh") : TEXT("Grass"));
		World.StandInBoxes.push_back({At(Slab * 10000, -1000, -100), At((Slab + 1) * 10000, 1000, 20 * (Slab + 3)), Actor});
	}
	World.StandInBoxes.push_back({At(-300, -300), At(300, 300, 2500)});
}

static FPhalanxBakeSettings StripSettings()
{
	FPhalanxBakeSettings Settings;
	Settings.Extent = FVector(30000, 1000, 1000);
	Settings.CellSize = 200;
	FPhalanxSurface& Marsh = Settings.Surfaces.AddDefaulted_GetRef();
	Marsh.ActorTag = TEXT("Marsh");
	Marsh.OpenTo = 1 << 1;
	return Settings;
}

GAME_CHECK(ABakeInPlayWarnsOfUnloadedGround)
{
	const FGame Game;
	BuildStrip(*Game.World, true);
	Game.World->StandInLoadedRegions.emplace_back(At(-100, -100), At(100, 100));
	check(UPhalanxTerrainLibrary::BakeTerrain(Game.World, At(0, 0), StripSettings()) && Complained(TEXT("2000 cells had no ground")));
}

static APhalanxTerrainActor* PlaceTerrainActor(UWorld& World, UPhalanxTerrainAsset* Asset)
{
	APhalanxTerrainActor* Actor = NewObject<APhalanxTerrainActor>(&World);
	Actor->StandInTransform.SetLocation(At(0, 0));
	Actor->Settings = StripSettings();
	Actor->Asset = Asset;
	return Actor;
}

#if WITH_EDITOR
static UPhalanxTerrainAsset* BakeStripInTheEditor(bool bPartitioned)
{
	UWorld* Editor = UWorld::CreateWorld(EWorldType::Editor, false);
	BuildStrip(*Editor, bPartitioned);
	APhalanxTerrainActor* Actor = PlaceTerrainActor(*Editor, NewObject<UPhalanxTerrainAsset>());
	Actor->BakeIntoAsset();
	check(Actor->Asset->bStandInDirty && Actor->Asset->MissedCells == 0 && Editor->StandInLoadedRegions.empty() && !Actor->bIsSpatiallyLoaded);
	return Actor->Asset;
}

GAME_CHECK(APartitionedWorldBakesAsAWholeOneDoesAndPeersLoadItAlike)
{
	UPhalanxTerrainAsset* Asset = BakeStripInTheEditor(true);
	const FPhalanxCells& Cells = Asset->Terrain.Cells;
	const FPhalanxCells& Whole = BakeStripInTheEditor(false)->Terrain.Cells;
	check(Cells.Columns == 300 && Cells.Costs == Whole.Costs && Cells.Heights == Whole.Heights && Cells.Surfaces == Whole.Surfaces);

	// Neither peer has any ground loaded.
	const FGame Server(NM_DedicatedServer);
	const FGame Client(NM_Client);
	const int64 Empty = Server.Hash();
	PlaceTerrainActor(*Server.World, Asset)->PostInitializeComponents();
	check(UPhalanxTerrainLibrary::LoadTerrain(Client.World, Asset) && Server.Hash() == Client.Hash() && Server.Hash() != Empty);
	check(UPhalanxPathLibrary::GetGroundHeights(Client.World, {At(-25000, 0), At(15000, 0)}) == (TArray<double>{Far.Z, Far.Z + 80}) && !UPhalanxTerrainLibrary::IsGroundFree(Client.World, At(0, 0)));
	check(UPhalanxPathLibrary::CanReach(Client.World, {At(-25000, 0), At(-25000, 0)}, {At(15000, 0), At(25000, 0)}, {}) == (TArray<bool>{true, false}));
}
#endif

GAME_CHECK(AMissingTerrainAssetIsNamedAndTheGameGoesOn)
{
	const FGame Game;
	APhalanxTerrainActor* Actor = PlaceTerrainActor(*Game.World, nullptr);
	Actor->PostInitializeComponents();
	check(Complained(*(Actor->GetPathName() + TEXT(" has no terrain asset"))));
	Actor->Asset = NewObject<UPhalanxTerrainAsset>();
	Actor->PostInitializeComponents();
	check(Complained(*(Actor->Asset->GetPathName() + TEXT(" was never baked"))) && UPhalanxTerrainLibrary::IsGroundFree(Game.World, At(0, 0)));
	Actor->BakeIntoAsset();
	check(Complained(TEXT("editor")) && !Actor->Asset->bStandInDirty);
}

GAME_CHECK(KindsOfMovementTakeTheirOwnPaths)
{
	// A field of 20 m, with a river across it that only kind 1 can enter.
	const FGame Game;
	FPhalanxTerrain Field;
	Field.Corner = At(0, 0, 300);
	Field.Cells.Columns = Field.Cells.Rows = 20;
	Field.Surfaces.AddDefaulted_GetRef().OpenTo = 1 << 1;
	TArray<uint8> Water;
	Water.SetNumZeroed(2 * 20);
	std::fill(Water.begin(), Water.end(), 1);
	check(UPhalanxTerrainLibrary::SetTerrain(Game.World, Field) && UPhalanxTerrainLibrary::PatchSurfaces(Game.World, 9, 0, 2, 20, Water));

	FPhalanxWalker Boat;
	Boat.MovementKind = 1;
	const FVector West = At(300, 1000, 300);
	const FVector East = At(1700, 1000, 300);
	check(UPhalanxPathLibrary::PrepareRoutes(Game.World, Boat) && !UPhalanxPathLibrary::FindPath(Game.World, West, East, {}).bReachable);
	FPhalanxPath Crossing = UPhalanxPathLibrary::FindPaths(Game.World, {West}, {East}, Boat)[0];
	check(Crossing.bReachable && std::abs(Crossing.Length - 1400) < 1 && IsNear(Crossing.Points[0], West) && IsNear(Crossing.Points.Last(), East));
	check(std::abs(UPhalanxPathLibrary::FindNearestFreeGround(Game.World, {At(950, 1000)}, {})[0].X - Far.X - 830) < 35);
	check(UPhalanxPathLibrary::CanReach(Game.World, {West}, {}, {}).IsEmpty() && Complained(TEXT("1 starts, but 0 ends")));

	FPhalanxAgentSettings Sailor;
	Sailor.MovementKind = 1;
	const FAgents Pair = {Game.Spawn(1, At(300, 500), Sailor)[0], Game.Spawn(1, At(300, 1500))[0]};
	UPhalanxOrderLibrary::MoveAgents(Game.World, Pair, {At(1700, 500), At(1700, 1500)}, {});
	Game.Run(150);
	check(Game.State(Pair[0]).Location.X > Far.X + 1500 && Game.State(Pair[1]).Location.X < Far.X + 900);

	check(UPhalanxTerrainLibrary::PatchTerrain(Game.World, 2, 2, 1, 1, {0}, {}, 0) && !UPhalanxTerrainLibrary::IsGroundFree(Game.World, At(250, 250), 10));
	check(UPhalanxTerrainLibrary::PatchTerrain(Game.World, 15, 15, 1, 1, {}, {20}, Far.Z + 300) && UPhalanxPathLibrary::GetGroundHeights(Game.World, {At(1550, 1550)})[0] == Far.Z + 320);
}

GAME_CHECK(AGateLetsItsOwnersThrough)
{
	const FGame Game;
	FPhalanxPassage Gate;
	Gate.OwnerTeam = 0;
	check(UPhalanxTerrainLibrary::AddPassableObstacle(Game.World, TEXT("Gate"), {At(-50, -900), At(50, -900), At(50, 900), At(-50, 900)}, Gate));
	FPhalanxWalker Stranger;
	Stranger.Team = 1;
	check(UPhalanxPathLibrary::FindPath(Game.World, At(-500, 0), At(500, 0), {}).Length < 1001 && UPhalanxPathLibrary::FindPath(Game.World, At(-500, 0), At(500, 0), Stranger).Length > 2000);
	check(UPhalanxPathLibrary::HasLinesOfSight(Game.World, {At(-500, 0), At(-500, 0)}, {At(500, 0), At(-500, 700)}) == (TArray<bool>{false, true}));
}
