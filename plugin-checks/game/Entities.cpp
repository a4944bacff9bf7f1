// What Mass gets from the simulation, and what it may do in return.
#include "Engine/AssetManager.h"
#include "Game.h"
#include "PhalanxFragments.h"
#include "StandIn.h"

GAME_CHECK(AnEntityThatIsPlacedAfterItsSpawnStartsThere)
{
	for (const bool bOnTask : {false, true})
	{
		GetMutableDefault<UPhalanxSettings>()->bStepOffGameThread = bOnTask;
		GetMutableDefault<UPhalanxSettings>()->Origin = FVector(-5000, 0, 0);
		const FGame Game;
		Game.Run(2);
		const FMassEntityHandle Entity = Game.SpawnEntities(MakeConfig(), 1)[0];
		check(Game.All().Num() == 1);

		// Mass runs once in between, and must not put it back.
		Game.TransformOf(Entity).SetLocation(FVector(100, 0, 0));
		Game.Frame(0);
		check(Game.TransformOf(Entity).GetLocation() == FVector(100, 0, 0));
		Game.TransformOf(Entity) = FTransform(FRotator(0, 90, 0), FVector(700, 300, 0));
		for (int32 Frame = 0; Frame < 8; ++Frame)
		{
			Game.Frame();
			check(IsNear(Game.TransformOf(Entity).GetLocation(), FVector(700, 300, 0)));
		}
		check(Game.State(Game.All()[0]).Location == FVector(700, 300, 0) && std::abs(Game.State(Game.All()[0]).Yaw - 90) < 0.1);
	}
}

GAME_CHECK(AnEntityCanBeMadeFarFromTheOriginAndPlacedLater)
{
	const FGame Game;
	const FMassEntityHandle Entity = Game.SpawnEntities(MakeConfig(), 1)[0];
	Game.TransformOf(Entity).SetLocation(At(700, 300));
	Game.Run(2);
	check(Game.EntitiesMatch() && Game.All().Num() == 1 && Game.State(Game.All()[0]).Location == At(700, 300) && Game.Entity(Game.All()[0]) == Entity);
}

GAME_CHECK(TheCopyIntoMassIsParallelAndSkipsThoseAtRest)
{
	GetMutableDefault<UPhalanxSettings>()->bUseUnrealWorkers = false;
	const FGame Game;
	const FAgents Army = Game.Spawn(MakeConfig(), 40, At(0, 0));
	Game.Run(5);

	// A write would undo this.
	const FVector Mark = At(0, 0, 777);
	Game.TransformOf(Game.Entity(Army[0])).SetLocation(Mark);
	UPhalanxOrderLibrary::MoveAgents(Game.World, {Army[39]}, {At(-5000, 0)}, {});
	const int32 Before = StandIn::ParallelForCalls;
	Game.Run(20);
	check(StandIn::ParallelForCalls >= Before + 40 && Game.TransformOf(Game.Entity(Army[0])).GetLocation() == Mark);

	// One that has stopped is left exactly where it stands.
	UPhalanxOrderLibrary::MoveAgents(Game.World, {Army[0]}, {At(2000, 0)}, {});
	Game.Run(250);
	check(IsNear(Game.TransformOf(Game.Entity(Army[0])).GetLocation(), Game.State(Army[0]).Location));
}

GAME_CHECK(HostDrivenCanBeTurnedOnAndOff)
{
	const FGame Game;
	const FAgents Hero = Game.Spawn(MakeConfig(), 1, At(0, 0));
	const FMassEntityHandle Entity = Game.Entity(Hero[0]);
	check(UPhalanxAgentLibrary::SetAgentFlag(Game.World, Hero, EPhalanxAgentFlag::HostDriven));
	Game.Run(1);
	Game.TransformOf(Entity).SetLocation(At(30, 0));
	Game.Run(2);
	check(Game.State(Hero[0]).Location == At(30, 0) && UPhalanxAgentLibrary::SetAgentFlag(Game.World, Hero, EPhalanxAgentFlag::HostDriven, false));
	UPhalanxOrderLibrary::MoveAgents(Game.World, Hero, {At(1000, 0)}, {});
	Game.Run(100);
	check(IsNear(Game.TransformOf(Entity).GetLocation(), At(1000, 0), 110));
}

GAME_CHECK(ASpawnCanKeepTheTraitsTeam)
{
	const FGame Game;
	const UMassEntityConfigAsset* Config = MakeConfig(MakeSoldier(5));
	FAgents Agents;
	check(UPhalanxAgentLibrary::SpawnAgentsFromConfig(Game.World, Config, {At(0, 0)}, FVector::ZeroVector, 0, 0, Agents, true) && Game.State(Agents[0]).Team == 5);
	check(Game.State(Game.Spawn(Config, 1, At(900, 0))[0]).Team == 0);
}

GAME_CHECK(ListedConfigsLoadInTheBackgroundUntilAnAgentNeedsOne)
{
	const FPhalanxLook Look = MakeLook();
	UMassEntityConfigAsset* Config = MakeConfig({}, Look);
	TArray<uint8> Snapshot;
	{
		const FGame Earlier;
		Earlier.Spawn(Config, 3, At(0, 0));
		check(UPhalanxLockstepLibrary::SaveSnapshot(Earlier.World, Snapshot));
	}

	UMassEntityConfigAsset* Unused = MakeConfig();
	UMassEntityConfigAsset* Deleted = MakeConfig();
	Deleted->bStandInGarbage = true;
	Config->bStandInLoaded = Unused->bStandInLoaded = Deleted->bStandInLoaded = false;
	GetMutableDefault<UPhalanxSettings>()->EntityConfigs = {Unused, nullptr, Config, Deleted};
	const FGame Game;
	check(!Config->bStandInLoaded);

	bool bHadEntities = false;
	Game.Subsystem->OnRestored.StandInBind([&] { bHadEntities = Game.EntitiesMatch(); });
	check(UPhalanxLockstepLibrary::RestoreSnapshot(Game.World, Snapshot) && bHadEntities && !Unused->bStandInLoaded);
	Game.Run(3);
	check(Game.Shown(Look.Body.Mesh).size() == 3 && StandIn::Complaints().empty());

	UAssetManager::GetStreamableManager().StandInFinish();
	Game.Run(1);
	check(Game.EntitiesMatch() && Game.Shown(Look.Body.Mesh).size() == 3 && Complained(*(Deleted->GetPathName() + TEXT(" is listed"))));
}
