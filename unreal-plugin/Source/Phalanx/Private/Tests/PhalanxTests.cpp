#include "Components/InstancedStaticMeshComponent.h"
#include "Engine/Engine.h"
#include "Engine/StaticMesh.h"
#include "Engine/World.h"
#include "GenericTeamAgentInterface.h"
#include "MassEntityConfigAsset.h"
#include "MassEntityManager.h"
#include "MassEntityUtils.h"
#include "MassSpawnerSubsystem.h"
#include "Misc/AutomationTest.h"
#include "PhalanxAgentLibrary.h"
#include "PhalanxAgentTrait.h"
#include "PhalanxDrawingLibrary.h"
#include "PhalanxFormationAction.h"
#include "PhalanxLockstepLibrary.h"
#include "PhalanxOrderLibrary.h"
#include "PhalanxQueryLibrary.h"
#include "PhalanxSettings.h"
#include "PhalanxSquadLibrary.h"
#include "PhalanxSubsystem.h"
#include "PhalanxTeamLibrary.h"
#include "Tests/PhalanxTestListener.h"
#include "UObject/UObjectIterator.h"

#if WITH_DEV_AUTOMATION_TESTS

namespace Phalanx
{
/** A game world that ignores the project's settings, and steps only when it is told to. */
class FTestWorld
{
public:
	explicit FTestWorld(bool bUseUnrealWorkers = true, bool bStepOffGameThread = false)
	{
		UPhalanxSettings* Settings = GetMutableDefault<UPhalanxSettings>();
		TGuardValue<bool> Workers(Settings->bUseUnrealWorkers, bUseUnrealWorkers);
		TGuardValue<bool> OnTask(Settings->bStepOffGameThread, bStepOffGameThread);
		TGuardValue<bool> Network(Settings->bNetworkMode, false);
		TGuardValue<int32> Rate(Settings->TickRate, 32);
		TGuardValue<FVector> Origin(Settings->Origin, FVector::ZeroVector);
		World = UWorld::CreateWorld(EWorldType::Game, false);
		GEngine->CreateNewWorldContext(EWorldType::Game).SetCurrentWorld(World);
		Subsystem = World->GetSubsystem<UPhalanxSubsystem>();
	}

	~FTestWorld()
	{
		GEngine->DestroyWorldContext(World);
		World->DestroyWorld(false);
	}

	TArray<FPhalanxAgent> SpawnArmy(int32 Count) const
	{
		TArray<FPhalanxAgent> Army;
		UPhalanxAgentLibrary::SpawnAgents(World, FPhalanxAgentSettings(), UPhalanxAgentLibrary::MakeGridLocations(FVector::ZeroVector, Count), FVector::ForwardVector, 0, Army);
		return Army;
	}

	void Run(int32 Ticks) const
	{
		// A stall on a formation ends by itself. The deadline is for a simulation that did not start.
		const int32 End = Subsystem->GetSimulationTick() + Ticks;
		const double Deadline = FPlatformTime::Seconds() + 60.0;
		while (Subsystem->GetSimulationTick() < End && FPlatformTime::Seconds() < Deadline)
		{
			Subsystem->Tick(Subsystem->IsStalled() ? 0.f : 1.f / 32.f);
		}
	}

	UWorld* World = nullptr;
	UPhalanxSubsystem* Subsystem = nullptr;
};
}

IMPLEMENT_SIMPLE_AUTOMATION_TEST(FPhalanxMarchTest, "Phalanx.FormationMarches", EAutomationTestFlags::EditorContext | EAutomationTestFlags::ProductFilter)

bool FPhalanxMarchTest::RunTest(const FString& Parameters)
{
	const Phalanx::FTestWorld Test;
	const TArray<FPhalanxAgent> Army = Test.SpawnArmy(25);
	UPhalanxTestListener* Listener = NewObject<UPhalanxTestListener>();
	Test.Subsystem->OnArrived.AddDynamic(Listener, &UPhalanxTestListener::HandleArrived);

	UPhalanxFormationAction* Action = UPhalanxFormationAction::GenerateGridFormation(Test.World, Army, FVector(2000.0, 0.0, 0.0), FPhalanxGridShape(), FPhalanxVisualization());
	if (!TestNotNull(TEXT("The node"), Action))
	{
		return false;
	}
	Action->OnCompleted.AddDynamic(Listener, &UPhalanxTestListener::HandleFormed);
	Action->Activate();
	Test.Run(3);
	TestTrue(TEXT("Everyone has a slot after three ticks"), Listener->Placed == Army);

	UPhalanxOrderLibrary::MoveAgents(Test.World, Listener->Placed, Listener->Slots, FPhalanxMoveSettings());
	Test.Run(400);
	TestEqual(TEXT("Arrivals"), Listener->Arrivals, Army.Num());
	return true;
}

IMPLEMENT_SIMPLE_AUTOMATION_TEST(FPhalanxDeterminismTest, "Phalanx.SnapshotsAndThreadsKeepTheHash", EAutomationTestFlags::EditorContext | EAutomationTestFlags::ProductFilter)

bool FPhalanxDeterminismTest::RunTest(const FString& Parameters)
{
	const Phalanx::FTestWorld OnWorkers(true, true);
	const Phalanx::FTestWorld OnOwnThreads(false);
	UPhalanxOrderLibrary::MoveAgents(OnWorkers.World, OnWorkers.SpawnArmy(5000), {FVector(20000.0, 500.0, 0.0)}, FPhalanxMoveSettings());
	OnWorkers.Run(5);

	TArray<uint8> Snapshot;
	TestTrue(TEXT("Saved"), UPhalanxLockstepLibrary::SaveSnapshot(OnWorkers.World, Snapshot));
	TestTrue(TEXT("Restored"), UPhalanxLockstepLibrary::RestoreSnapshot(OnOwnThreads.World, Snapshot));
	OnWorkers.Run(5);
	TestTrue(TEXT("Other ticks have other hashes"), UPhalanxLockstepLibrary::GetSimulationHash(OnWorkers.World) != UPhalanxLockstepLibrary::GetSimulationHash(OnOwnThreads.World));
	OnOwnThreads.Run(5);
	TestTrue(TEXT("The same tick has the same hash"), UPhalanxLockstepLibrary::GetSimulationHash(OnWorkers.World) == UPhalanxLockstepLibrary::GetSimulationHash(OnOwnThreads.World));
	return true;
}

IMPLEMENT_SIMPLE_AUTOMATION_TEST(FPhalanxMassTest, "Phalanx.EntitiesAndAgentsMatch", EAutomationTestFlags::EditorContext | EAutomationTestFlags::ProductFilter)

bool FPhalanxMassTest::RunTest(const FString& Parameters)
{
	const Phalanx::FTestWorld Test;
	UMassEntityConfigAsset* Config = NewObject<UMassEntityConfigAsset>();
	UPhalanxAgentTrait* Trait = NewObject<UPhalanxAgentTrait>(Config);
	Trait->bDraw = false;
	Config->GetMutableConfig().AddTrait(*Trait);
	UMassSpawnerSubsystem* Spawner = Test.World->GetSubsystem<UMassSpawnerSubsystem>();
	const FMassEntityManager& Manager = UE::Mass::Utils::GetEntityManagerChecked(*Test.World);

	TArray<FMassEntityHandle> Entities;
	Spawner->SpawnEntities(Config->GetOrCreateEntityTemplate(*Test.World), 3, Entities);
	const TArray<FPhalanxAgent> Agents = UPhalanxQueryLibrary::FindAllAgents(Test.World, FPhalanxFilter());
	TestEqual(TEXT("Agents of new entities"), Agents.Num(), 3);

	TArray<uint8> Snapshot;
	UPhalanxLockstepLibrary::SaveSnapshot(Test.World, Snapshot);
	Spawner->DestroyEntities(Entities);
	TestEqual(TEXT("Agents of destroyed entities"), UPhalanxQueryLibrary::FindAllAgents(Test.World, FPhalanxFilter()).Num(), 0);

	UPhalanxLockstepLibrary::RestoreSnapshot(Test.World, Snapshot);
	TestEqual(TEXT("Agents after a restore"), UPhalanxQueryLibrary::FindAllAgents(Test.World, FPhalanxFilter()).Num(), 3);
	for (const FPhalanxEntity& Entity : UPhalanxAgentLibrary::AgentsToEntities(Test.World, Agents))
	{
		TestTrue(TEXT("A restored agent has an entity"), Manager.IsEntityValid(FMassEntityHandle::FromNumber(Entity.Number)));
	}
	return true;
}

IMPLEMENT_SIMPLE_AUTOMATION_TEST(FPhalanxTeamTest, "Phalanx.AttitudesComeFromUnreal", EAutomationTestFlags::EditorContext | EAutomationTestFlags::ProductFilter)

bool FPhalanxTeamTest::RunTest(const FString& Parameters)
{
	// It leaves Unreal's solver alone, since that cannot be read and put back.
	const Phalanx::FTestWorld Test;
	TestTrue(TEXT("Bridged"), UPhalanxTeamLibrary::SetTeamBridge(Test.World, EPhalanxTeamBridge::FromUnreal));
	const uint8 Teams[] = {0, 1, 255};
	for (const uint8 From : Teams)
	{
		for (const uint8 To : Teams)
		{
			const int32 InUnreal = FGenericTeamId::GetAttitude(FGenericTeamId(From), FGenericTeamId(To));
			TestEqual(TEXT("An attitude"), static_cast<int32>(UPhalanxTeamLibrary::GetTeamAttitude(Test.World, From, To)), InUnreal);
		}
	}
	return true;
}

IMPLEMENT_SIMPLE_AUTOMATION_TEST(FPhalanxDrawingTest, "Phalanx.ASquadIsDrawnAsItMarches", EAutomationTestFlags::EditorContext | EAutomationTestFlags::ProductFilter)

bool FPhalanxDrawingTest::RunTest(const FString& Parameters)
{
	const Phalanx::FTestWorld Test;
	FPhalanxLook Look;
	Look.Body.Mesh = LoadObject<UStaticMesh>(nullptr, TEXT("/Engine/BasicShapes/Cylinder.Cylinder"));
	UPhalanxDrawingLibrary::RegisterLook(Test.World, TEXT("Soldier"), Look);
	TArray<FPhalanxAgent> Army;
	FPhalanxSquad Squad;
	UPhalanxAgentLibrary::SpawnAgentsWithLook(Test.World, TEXT("Soldier"), FPhalanxAgentSettings(), UPhalanxAgentLibrary::MakeGridLocations(FVector::ZeroVector, 9), FVector::ForwardVector, 0, Army);
	UPhalanxSquadLibrary::FormSquad(Test.World, Army, FPhalanxSquadShape(), {}, Squad);
	UPhalanxSquadLibrary::MarchSquads(Test.World, {Squad}, {FVector(2000.0, 0.0, 0.0)}, FPhalanxMarchSettings());
	Test.Run(250);

	int32 AtTheGoal = 0;
	for (TObjectIterator<UInstancedStaticMeshComponent> Component; Component; ++Component)
	{
		FTransform Instance;
		for (int32 Index = 0; Component->GetWorld() == Test.World && Component->GetInstanceTransform(Index, Instance, true); ++Index)
		{
			AtTheGoal += Instance.GetLocation().X > 1500.0 ? 1 : 0;
		}
	}
	TestEqual(TEXT("Instances at the goal"), AtTheGoal, 9);
	return true;
}

#endif
