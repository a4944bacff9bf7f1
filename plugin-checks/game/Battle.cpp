// The subsystem and Mass.
#include "Game.h"
#include "MassCommonFragments.h"
#include "MassMovementFragments.h"
#include "MassSpawnerSubsystem.h"
#include "PhalanxFragments.h"
#include "PhalanxPerceptionLibrary.h"
#include "StandIn.h"

/** Two armies form up, charge, and fight until one is gone. Gives the hash at the end. */
static int64 FightABattle(float FrameTime)
{
	FPhalanxAgentSettings Soldier;
	Soldier.Sight.bEnable = true;
	Soldier.Sight.PeripheralVisionHalfAngle = 180;
	Soldier.Sight.SightRadius = 1500;
	Soldier.Chase.bEnable = true;
	Soldier.Senses.bDamage = true;
	static const UMassEntityConfigAsset* Config = MakeConfig(Soldier);
	const FGame Game;
	const FAgents Armies[] = {Game.Spawn(Config, 40, At(-3000, 0), 0), Game.Spawn(Config, 25, At(3000, 0), 1)};
	check(Game.EntitiesMatch() && Game.Mass->StandInCount() == 65);

	int32 Charges = 0;
	FPhalanxMoveSettings Charge;
	Charge.bAttack = true;
	for (UPhalanxFormationAction* Action : {UPhalanxFormationAction::GenerateTriangleFormation(Game.World, Armies[0], At(0, 0), {}, {}), UPhalanxFormationAction::GenerateGridFormation(Game.World, Armies[1], At(0, 0), {}, {})})
	{
		Action->OnCompleted.StandInBind([&](const FAgents& Agents, const TArray<FVector>& Slots) { Charges += UPhalanxOrderLibrary::MoveAgents(Game.World, Agents, Slots, Charge) ? 1 : 0; });
		Action->Activate();
	}

	int32 Removed = 0;
	int64 FinalHash = 0;
	Game.Subsystem->OnInRange.StandInBind([&](const TArray<FPhalanxEvent>& Events)
	{
		for (const FPhalanxEvent& Event : Events)
		{
			if (Game.State(Event.Agent).Activity == EPhalanxActivity::Chasing)
			{
				check(UPhalanxPerceptionLibrary::ReportDamage(Game.World, Event.Other, Event.Agent, Game.State(Event.Agent).Location));
				check(UPhalanxAgentLibrary::KillAgents(Game.World, {Event.Other}, 0.5F));
			}
		}
	});
	Game.Subsystem->OnRemoved.StandInBind([&](const TArray<FPhalanxEvent>& Events)
	{
		check(Game.Mass->IsEntityValid(Game.Entity(Events[0].Agent)) && !UPhalanxQueryLibrary::DoesAgentExist(Game.World, Events[0].Agent));
		Removed += Events.Num();
	});
	Game.Subsystem->OnSimulationTick.StandInBind([&](int32 Tick)
	{
		const FAgents Living = Game.All();
		const auto IsGone = [&](const FAgents& Army) { return std::none_of(Army.begin(), Army.end(), [&](FPhalanxAgent Agent) { return Living.Contains(Agent); }); };
		if (FinalHash == 0 && Removed + Living.Num() == 65 && (IsGone(Armies[0]) || IsGone(Armies[1])))
		{
			check(Game.EntitiesMatch());
			FinalHash = Game.Hash();
		}
	});
	while (FinalHash == 0 && Game.Tick() < 4000)
	{
		Game.Frame(FrameTime);
	}
	check(Charges == 2 && FinalHash != 0 && Removed >= 25);
	return FinalHash;
}

GAME_CHECK(ABattleEndsAlikeAtAnyFrameRate)
{
	const int64 Hash = FightABattle(1.F / 50);
	GetMutableDefault<UPhalanxSettings>()->bUseUnrealWorkers = false;
	check(FightABattle(1.F / 11) == Hash);
}

GAME_CHECK(StepsUseUnrealsWorkersOnlyIfAsked)
{
	for (const bool bWorkers : {true, false})
	{
		GetMutableDefault<UPhalanxSettings>()->bUseUnrealWorkers = bWorkers;
		const FGame Game;
		UPhalanxOrderLibrary::MoveAgents(Game.World, Game.Spawn(5000, At(0, 0)), {At(30000, 0)}, {});

		// Without Mass, whose copy of the state always uses them.
		const int32 Before = StandIn::ParallelForCalls;
		Game.Subsystem->Tick(1.F / 32);
		check((StandIn::ParallelForCalls > Before) == bWorkers);
	}
}

GAME_CHECK(ASlowFrameIsCappedAndWorldsAreApart)
{
	const FGame First;
	const FGame Second;
	First.Spawn(3, At(0, 0));
	First.Frame(10);
	check(First.Tick() == 4 && !First.Subsystem->IsStalled() && Second.Tick() == 0 && Second.All().IsEmpty());
	check(!First.Subsystem->SetOrigin(At(0, 0)) && Complained(TEXT("no agents")));
	check(Second.Subsystem->SetOrigin(FVector::ZeroVector) && Second.State(Second.Spawn(1, FVector(5, 0, 0))[0]).Location == FVector(5, 0, 0));

	UWorld* Editor = UWorld::CreateWorld(EWorldType::Editor, false);
	check(!UPhalanxOrderLibrary::StopAgents(Editor, {}) && Complained(TEXT("outside a running game world")));
}

GAME_CHECK(APausedWorldStandsStill)
{
	const FGame Game;
	Game.World->bStandInPaused = true;
	Game.Frame(1);
	Game.World->bStandInPaused = false;
	Game.Frame(1.F / 32);
	check(Game.Tick() == 1);
}

GAME_CHECK(BadSettingsAreNamedAndNothingCrashes)
{
	GetMutableDefault<UPhalanxSettings>()->TickRate = 0;
	{
		const FGame Broken;
		check(Complained(TEXT("tick_rate")));
		Broken.Frame();
	}
	GetMutableDefault<UPhalanxSettings>()->TickRate = 32;
	const FGame Game;
	FPhalanxAgentSettings Thin;
	Thin.Radius = 0;
	FAgents Agents;
	check(!UPhalanxAgentLibrary::SpawnAgents(Game.World, Thin, {At(0, 0)}, FVector::ZeroVector, 0, Agents) && Complained(TEXT("radius")));
	check(Agents.IsEmpty() && Game.Subsystem->GetLastFailure().Contains(TEXT("radius")));
	check(!UPhalanxAgentLibrary::SpawnAgentsFromConfig(Game.World, NewObject<UMassEntityConfigAsset>(), {At(0, 0)}, FVector::ZeroVector, 0, 0, Agents) && Complained(TEXT("no Phalanx Agent trait")));
	check(!UPhalanxOrderLibrary::DriveAgents(Game.World, Game.Spawn(2, At(0, 0)), {At(0, 0)}) && Complained(TEXT("2 agents, but 1")));
}

GAME_CHECK(TransformsAreInterpolatedAndMovedOnlyOnce)
{
	const FGame Game;
	const FPhalanxAgent Agent = Game.Spawn(MakeConfig(), 1, At(0, 0))[0];
	const FMassEntityHandle Entity = Game.Entity(Agent);
	Game.Mass->GetFragmentDataChecked<FPhalanxChangesFragment>(Entity).MoveTo(At(0, 9000));
	Game.Mass->GetFragmentDataChecked<FPhalanxChangesFragment>(Entity).SetSpeed(320);
	Game.Mass->GetFragmentDataChecked<FPhalanxChangesFragment>(Entity).SetTeam(4);
	Game.Run(60);
	const FVector Before = Game.State(Agent).Location;
	Game.Run(1);
	const FVector After = Game.State(Agent).Location;
	check(std::abs(FVector::Dist(Before, After) - 10) < 0.5);

	// Mass sees the time of this frame, and not of the one before.
	check(FVector::Dist(Game.TransformOf(Entity).GetLocation(), Before) < 0.01);
	Game.Frame();
	check(FVector::Dist(Game.TransformOf(Entity).GetLocation(), (Before + After) * 0.5) < 0.01);
	check(Game.TransformOf(Entity).GetRotation().GetForwardVector().Y > 0.9 && Game.Mass->GetFragmentDataChecked<FMassVelocityFragment>(Entity).Value.Y > 300);
	check(Game.Mass->GetFragmentDataChecked<FPhalanxAgentFragment>(Entity).Team == 4 && !Game.Mass->GetFragmentDataChecked<FPhalanxChangesFragment>(Entity).bMove);
}

GAME_CHECK(AHostDrivenEntityLeadsItsAgent)
{
	FPhalanxAgentSettings Hero;
	Hero.bHostDriven = true;
	const FGame Game;
	const FPhalanxAgent Agent = Game.Spawn(MakeConfig(Hero), 1, At(0, 0))[0];
	Game.TransformOf(Game.Entity(Agent)).SetLocation(At(30, 0));
	Game.Run(2);
	check(Game.State(Agent).Location == At(30, 0) && Game.TransformOf(Game.Entity(Agent)).GetLocation() == At(30, 0));
}

GAME_CHECK(EntitiesLeadUntilARestore)
{
	const UMassEntityConfigAsset* Config = MakeConfig();
	const FGame Game;
	UMassSpawnerSubsystem* Spawner = Game.World->GetSubsystem<UMassSpawnerSubsystem>();
	TArray<FMassEntityHandle> Entities;
	{
		const auto Creation = Spawner->SpawnEntities(Config->GetOrCreateEntityTemplate(*Game.World), 40, Entities);
		for (int32 Index = 0; Index < Entities.Num(); ++Index)
		{
			Game.TransformOf(Entities[Index]) = FTransform(FRotator(0, Index < 5 ? 0 : 90, 0), At(200. * Index, 0));
		}
	}
	const FPhalanxAgent Last = Game.Mass->GetFragmentDataChecked<FPhalanxAgentFragment>(Entities[39]).Agent;
	check(Game.EntitiesMatch() && Game.State(Last).Location == At(7800, 0) && std::abs(Game.State(Last).Yaw - 90) < 0.1);
	Game.Run(2);

	TArray<uint8> Snapshot;
	Game.Subsystem->OnSaving.StandInBind([&] { Game.Subsystem->GameData = {4, 2}; });
	check(UPhalanxLockstepLibrary::SaveSnapshot(Game.World, Snapshot));
	const int64 Saved = Game.Hash();
	Spawner->DestroyEntities(TConstArrayView<FMassEntityHandle>(Entities.GetData(), 30));
	Game.Spawn(MakeConfig(), 50, At(0, 3000));
	check(Game.All().Num() == 60 && Game.EntitiesMatch());
	check(!UPhalanxLockstepLibrary::RestoreSnapshot(Game.World, {1, 2, 3}) && Complained(TEXT("snapshot")));

	// An echo from either observer would change the hash.
	check(UPhalanxLockstepLibrary::RestoreSnapshot(Game.World, Snapshot));
	check(Game.Hash() == Saved && Game.EntitiesMatch() && Game.Entity(Last) == Entities[39]);

	const FGame Later;
	int32 Restores = 0;
	Later.Subsystem->OnRestored.StandInBind([&] { Restores += Later.Subsystem->GameData == TArray<uint8>{4, 2} ? 1 : 0; });
	check(UPhalanxLockstepLibrary::RestoreSnapshot(Later.World, Snapshot) && Complained(TEXT("Entity Configs")) && Restores == 1);
	Later.Subsystem->RegisterEntityConfig(Config);
	Later.Frame(0);
	check(Later.Hash() == Saved && Later.EntitiesMatch() && Later.TransformOf(Later.Entity(Last)).GetLocation() == At(7800, 0));

	Later.Subsystem->OnSimulationTick.StandInBind([&](int32) { check(!UPhalanxLockstepLibrary::SaveSnapshot(Later.World, Snapshot)); });
	Later.Run(1);
	check(Complained(TEXT("logic frame")));
}
