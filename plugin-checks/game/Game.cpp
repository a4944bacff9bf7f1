#include "Game.h"

#include <cstdio>

#include "Components/ActorComponent.h"
#include "Engine/StaticMesh.h"
#include "GameFramework/Actor.h"
#include "MassCommonFragments.h"
#include "MassCommonTypes.h"
#include "MassEntityTemplateRegistry.h"
#include "MassEntityUtils.h"
#include "MassExecutionContext.h"
#include "MassMovementFragments.h"
#include "MassProcessor.h"
#include "MassSpawnerSubsystem.h"
#include "Misc/AutomationTest.h"
#include "PhalanxAgentTrait.h"
#include "PhalanxFragments.h"
#include "StandIn.h"
#include "UObject/UObjectIterator.h"

class UVelocityTrait : public UMassEntityTraitBase
{
	void BuildTemplate(FMassEntityTemplateBuildContext& BuildContext, const UWorld& World) const override { BuildContext.AddFragment<FMassVelocityFragment>(); }
};

/** Moves whatever has a velocity, as UMassApplyMovementProcessor may. */
class UApplyMovement : public UMassProcessor
{
	STAND_IN_CLASS(UApplyMovement, UMassProcessor)

public:
	UApplyMovement() : Query(*this)
	{
		ExecutionFlags = static_cast<uint8>(EProcessorExecutionFlags::AllNetModes);
		ExecutionOrder.ExecuteInGroup = UE::Mass::ProcessorGroupNames::Movement;
		bRequiresGameThreadExecution = true;
	}

	void ConfigureQueries(const TSharedRef<FMassEntityManager>& EntityManager) override
	{
		Query.AddRequirement<FTransformFragment>(EMassFragmentAccess::ReadWrite).AddRequirement<FMassVelocityFragment>(EMassFragmentAccess::ReadOnly);
	}

	void Execute(FMassEntityManager& EntityManager, FMassExecutionContext& Context) override
	{
		Query.ForEachEntityChunk(Context, [](FMassExecutionContext& Chunk)
		{
			for (int32 Index = 0; Index < Chunk.GetNumEntities(); ++Index)
			{
				FTransform& Transform = Chunk.GetMutableFragmentView<FTransformFragment>()[Index].GetMutableTransform();
				Transform.SetLocation(Transform.GetLocation() + Chunk.GetFragmentView<FMassVelocityFragment>()[Index].Value * Chunk.GetDeltaTimeSeconds());
			}
		});
	}

private:
	FMassEntityQuery Query;
};

FGame::FGame(ENetMode NetMode)
{
	GetMutableDefault<UPhalanxSettings>()->bNetworkMode = NetMode != NM_Standalone;
	World = UWorld::CreateWorld(EWorldType::PIE, false);
	World->StandInNetMode = NetMode;
	Mass = &UE::Mass::Utils::GetEntityManagerChecked(*World);
	Subsystem = World->GetSubsystem<UPhalanxSubsystem>();
	Subsystem->OnWorldBeginPlay(*World);
}

void FGame::Frame(float Seconds) const
{
	// The engine may call the delegate in a paused world too, where only what asks for it ticks.
	World->StandInSeconds += World->IsPaused() ? 0 : Seconds;
	FWorldDelegates::OnWorldPreActorTick.Broadcast(World, LEVELTICK_All, Seconds);
	if (World->IsPaused())
	{
		Subsystem->IsTickableWhenPaused() ? Subsystem->Tick(Seconds) : void();
		StandIn::Render();
		return;
	}

	Mass->StandInRunProcessors(Seconds);
	for (AActor* Actor : Actors)
	{
		check(Actor->PrimaryActorTick.bCanEverTick);
		Actor->Tick(Seconds);
	}
	for (UActorComponent* Component : Components)
	{
		check(Component->PrimaryComponentTick.bCanEverTick);
		Component->TickComponent(Seconds, LEVELTICK_All, nullptr);
	}
	Subsystem->Tick(Seconds);
	StandIn::Render();
}

bool FGame::RunUntil(TFunctionRef<bool()> Condition) const
{
	// How long a formation stalls a step is up to the machine, so no time passes then.
	for (const int32 End = Tick() + 120 * 32; Tick() < End && !Condition();)
	{
		Frame(Subsystem->IsStalled() ? 0 : FrameTime);
	}
	return Condition();
}

void FGame::Run(int32 Ticks) const
{
	const int32 End = Tick() + Ticks;
	check(RunUntil([&] { return Tick() == End; }));
}

FAgents FGame::Spawn(int32 Count, const FVector& Center, const FPhalanxAgentSettings& Settings) const
{
	FAgents Agents;
	check(UPhalanxAgentLibrary::SpawnAgents(World, Settings, UPhalanxAgentLibrary::MakeGridLocations(Center, Count), FVector::ZeroVector, 77, Agents));
	return Agents;
}

FAgents FGame::Spawn(const UMassEntityConfigAsset* Config, int32 Count, const FVector& Center, int32 Team) const
{
	FAgents Agents;
	check(UPhalanxAgentLibrary::SpawnAgentsFromConfig(World, Config, UPhalanxAgentLibrary::MakeGridLocations(Center, Count), FVector::ZeroVector, Team, 0, Agents));
	return Agents;
}

FMassEntityHandle FGame::Entity(FPhalanxAgent Agent) const
{
	return FMassEntityHandle::FromNumber(UPhalanxAgentLibrary::AgentsToEntities(World, {Agent})[0].Number);
}

FTransform& FGame::TransformOf(FMassEntityHandle Handle) const
{
	return Mass->GetFragmentDataChecked<FTransformFragment>(Handle).GetMutableTransform();
}

TArray<FMassEntityHandle> FGame::SpawnEntities(const UMassEntityConfigAsset* Config, int32 Count) const
{
	TArray<FMassEntityHandle> Entities;
	World->GetSubsystem<UMassSpawnerSubsystem>()->SpawnEntities(Config->GetOrCreateEntityTemplate(*World), Count, Entities);
	return Entities;
}

std::vector<UInstancedStaticMeshComponent*> FGame::Drawers(const UStaticMesh* Mesh) const
{
	std::vector<UInstancedStaticMeshComponent*> Found;
	for (TObjectIterator<UInstancedStaticMeshComponent> Component; Component; ++Component)
	{
		if (Component->GetWorld() == World && Component->GetStaticMesh() == Mesh)
		{
			Found.push_back(*Component);
		}
	}
	return Found;
}

FInstances FGame::Shown(const UStaticMesh* Mesh) const
{
	FInstances Instances;
	for (const UInstancedStaticMeshComponent* Component : Drawers(Mesh))
	{
		Instances.insert(Instances.end(), Component->StandInShown.begin(), Component->StandInShown.end());
	}
	return Instances;
}

bool FGame::EntitiesMatch() const
{
	FPhalanxFilter Everyone;
	Everyone.bIncludeDying = true;
	const FAgents Agents = UPhalanxQueryLibrary::FindAllAgents(World, Everyone);
	const auto IsPaired = [this](FPhalanxAgent Agent) { return Mass->IsEntityValid(Entity(Agent)) && Mass->GetFragmentDataChecked<FPhalanxAgentFragment>(Entity(Agent)).Agent == Agent; };
	return Agents.Num() == Mass->StandInCount() && std::all_of(Agents.begin(), Agents.end(), IsPaired)
		&& UPhalanxAgentLibrary::EntitiesToAgents(World, UPhalanxAgentLibrary::AgentsToEntities(World, Agents)) == Agents;
}

UMassEntityConfigAsset* MakeConfig(const FPhalanxAgentSettings& Settings, const std::optional<FPhalanxLook>& Look)
{
	UMassEntityConfigAsset* Config = NewObject<UMassEntityConfigAsset>();
	UPhalanxAgentTrait* Trait = NewObject<UPhalanxAgentTrait>(Config);
	Trait->Settings = Settings;
	Trait->bDraw = Look.has_value();
	Trait->Look = Look.value_or(FPhalanxLook());
	Config->GetMutableConfig().AddTrait(*Trait);
	Config->GetMutableConfig().AddTrait(*NewObject<UVelocityTrait>(Config));
	return Config;
}

FPhalanxLook MakeLook()
{
	FPhalanxLook Look;
	Look.Body.Mesh = NewObject<UStaticMesh>();
	return Look;
}

FPhalanxAgentSettings MakeSoldier(int32 Team)
{
	FPhalanxAgentSettings Soldier;
	Soldier.Team = Team;
	Soldier.Health = 100;
	Soldier.Weapons.Add({});
	Soldier.Sight.bEnable = true;
	Soldier.Sight.PeripheralVisionHalfAngle = 180;
	Soldier.Chase.bEnable = true;
	return Soldier;
}

bool Complained(const TCHAR* Words)
{
	const bool bFound = StandIn::Complaints().size() == 1 && StandIn::Complaints()[0].Contains(Words);
	StandIn::Complaints().resize(bFound ? 0 : StandIn::Complaints().size());
	return bFound;
}

void FFormationOutcome::Watch(const FGame& Game, UPhalanxFormationAction* Action)
{
	Action->OnCompleted.StandInBind([this, &Game, Action](const FAgents& ValidAgents, const TArray<FVector>& Locations)
	{
		check(Action->IsRegistered());
		Agents = ValidAgents;
		Slots = Locations;
		Tick = Game.Tick();
		bInLogicFrame = Game.Subsystem->IsInLogicFrame();
		++Completions;
	});
	Action->OnFailed.StandInBind([this](const FAgents&, const TArray<FVector>&) { ++Failures; });
	Action->Activate();
}

static std::map<std::string, void (*)()>& Checks()
{
	static std::map<std::string, void (*)()> Bodies;
	return Bodies;
}

bool AddCheck(const char* Name, void (*Body)())
{
	return Checks().emplace(Name, Body).second;
}

#if WITH_DEV_AUTOMATION_TESTS
GAME_CHECK(TheAutomationTestsPass)
{
	check(!FAutomationTestBase::StandInTests().empty());
	for (const auto& Test : FAutomationTestBase::StandInTests())
	{
		check(Test.second->RunTest(FString()));
	}
}
#endif

/** Runs all checks, or the one that is named. A warning that a check did not expect fails it. */
int main(int Count, char** Arguments)
{
	StandIn::Register<UApplyMovement>();
	int Passed = 0;
	for (const auto& [Name, Body] : Checks())
	{
		if (Count < 2 || Name == Arguments[1])
		{
			UPhalanxSettings& Settings = *GetMutableDefault<UPhalanxSettings>();
			Settings = UPhalanxSettings();
			Settings.Origin = Far;
			Settings.TickRate = 32;
			StandIn::Tasks = StandIn::ETasks::AtOnce;
			Body();
			StandIn::Complaints().empty() ? void() : StandInAbort("a quiet log", Name.c_str(), 0);
			++Passed;
		}
	}
	std::printf("%d checks passed\n", Passed);
	return Passed > 0 ? 0 : 1;
}
