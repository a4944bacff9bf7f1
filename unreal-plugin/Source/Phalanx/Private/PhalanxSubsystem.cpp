#include "PhalanxSubsystem.h"

#include "Engine/AssetManager.h"
#include "Engine/Engine.h"
#include "Engine/StreamableManager.h"
#include "Engine/World.h"
#include "MassEntityConfigAsset.h"
#include "MassEntitySubsystem.h"
#include "MassSpawnerSubsystem.h"
#include "PhalanxAsyncAction.h"
#include "PhalanxAttitudeSolver.h"
#include "PhalanxSettings.h"
#include "PhalanxSimulation.h"

UPhalanxSubsystem* UPhalanxSubsystem::Find(const UObject* WorldContextObject)
{
	const UWorld* World = GEngine ? GEngine->GetWorldFromContextObject(WorldContextObject, EGetWorldErrorMode::ReturnNull) : nullptr;
	return World ? World->GetSubsystem<UPhalanxSubsystem>() : nullptr;
}

FPhalanxSimulation* UPhalanxSubsystem::GetSimulation(EPhalanxWait Wait) const
{
	if (Simulation.IsValid() && Wait == EPhalanxWait::Yes)
	{
		Simulation->Stepper.Wait();
	}
	return Simulation.Get();
}

bool UPhalanxSubsystem::DoesSupportWorldType(const EWorldType::Type WorldType) const
{
	return WorldType == EWorldType::Game || WorldType == EWorldType::PIE;
}

void UPhalanxSubsystem::Initialize(FSubsystemCollectionBase& Collection)
{
	Super::Initialize(Collection);
	Collection.InitializeDependency<UMassEntitySubsystem>();
	Collection.InitializeDependency<UMassSpawnerSubsystem>();

	Simulation = MakeShared<FPhalanxSimulation>(*this);
	if (!Simulation->Create(*GetDefault<UPhalanxSettings>()))
	{
		Simulation.Reset();
	}
	PreActorTickHandle = FWorldDelegates::OnWorldPreActorTick.AddUObject(this, &UPhalanxSubsystem::HandlePreActorTick);
}

void UPhalanxSubsystem::OnWorldBeginPlay(UWorld& InWorld)
{
	Super::OnWorldBeginPlay(InWorld);
	if (GetSimulation(EPhalanxWait::Yes))
	{
		LoadEntityConfigs();
		Simulation->Teams.SetBridge(GetDefault<UPhalanxSettings>()->TeamBridge);
	}
}

void UPhalanxSubsystem::LoadEntityConfigs()
{
	for (const TSoftObjectPtr<UMassEntityConfigAsset>& Config : GetDefault<UPhalanxSettings>()->EntityConfigs)
	{
		if (Config.IsNull() || Config.Get())
		{
			RegisterEntityConfig(Config.Get());
			continue;
		}
		++Simulation->Entities.PendingLoads;
		UAssetManager::GetStreamableManager().RequestAsyncLoad(Config.ToSoftObjectPath(), FStreamableDelegate::CreateWeakLambda(this, [this, Config]
		{
			if (FPhalanxSimulation* Sim = GetSimulation(EPhalanxWait::Yes))
			{
				Sim->Entities.FinishLoad(Config.Get(), Config.ToString());
			}
		}));
	}
}

void UPhalanxSubsystem::Deinitialize()
{
	FWorldDelegates::OnWorldPreActorTick.Remove(PreActorTickHandle);
	ForEachAction([](UPhalanxAsyncAction& Action) { Action.Cancel(); });

	// This waits for the step, and joins the library's threads. Mass destroys its own entities.
	Simulation.Reset();
	Super::Deinitialize();
}

TStatId UPhalanxSubsystem::GetStatId() const
{
	RETURN_QUICK_DECLARE_CYCLE_STAT(UPhalanxSubsystem, STATGROUP_Tickables);
}

void UPhalanxSubsystem::HandlePreActorTick(UWorld* TickedWorld, ELevelTick TickType, float DeltaTime)
{
	// Before Mass and the actors, so that they draw this frame's time and not the last one's.
	if (TickedWorld == GetWorld() && TickType == LEVELTICK_All && !TickedWorld->IsPaused() && Simulation.IsValid())
	{
		bAdvancedInThisFrame = true;
		Advance(DeltaTime);
	}
}

void UPhalanxSubsystem::Tick(float DeltaTime)
{
	Super::Tick(DeltaTime);
	if (!Simulation.IsValid())
	{
		return;
	}

	// A test may tick the subsystem alone.
	if (!std::exchange(bAdvancedInThisFrame, false) && !GetWorld()->IsPaused())
	{
		Advance(DeltaTime);
	}
	Simulation->Renderer.Draw();
}

void UPhalanxSubsystem::Advance(float DeltaTime)
{
	FPhalanxSimulation& Sim = *Simulation;

	// In network mode, time starts with the match.
	const bool bHasTask = Sim.Stepper.HasTask();
	const bool bTimeRuns = bHasTask || !Sim.bNetworked || !Sim.World.peers().empty();
	Sim.Clock.add(bTimeRuns ? DeltaTime : 0.f);
	if (Sim.Stepper.WouldWait() && !Sim.Clock.is_due())
	{
		return;
	}

	Sim.Stepper.Wait();
	Sim.DropOpenPacket();
	Sim.Entities.PlaceNewcomers();
	if (bHasTask)
	{
		TidyUpAfterSteps();
	}
	for (const TFunction<void()>& Work : std::exchange(Sim.BeforeNextStep, {}))
	{
		Work();
	}
	if (bTimeRuns)
	{
		RunDueSteps();
	}
	if (!Sim.Stepper.HasTask())
	{
		TidyUpAfterSteps();
	}
}

void UPhalanxSubsystem::RunDueSteps()
{
	while (Simulation->Clock.is_due() && TryStep())
	{
		// After each step, and not only the frame's last, so that the frame rate does not decide when a node fires.
		Simulation->Clock.spend();
		AdvanceActionsIfAlone();
	}

	uint32 ExtraSteps = 0;
	while (Simulation->ShouldCatchUp(ExtraSteps) && TryStep())
	{
		++ExtraSteps;
	}
}

void UPhalanxSubsystem::TidyUpAfterSteps()
{
	AdvanceActionsIfAlone();
	Simulation->Entities.Flush();
	Simulation->Teams.Publish();
}

void UPhalanxSubsystem::AdvanceActionsIfAlone()
{
	if (Simulation->bNetworked)
	{
		return;
	}

	// A node that this step may complete is worth the wait: what its pins order then comes in the same place as without a task.
	bool bAdvance = !Simulation->Stepper.HasTask();
	ForEachAction([&bAdvance](UPhalanxAsyncAction& Action) { bAdvance = bAdvance || Action.CompletesWithStep(); });
	if (bAdvance)
	{
		ForEachAction([](UPhalanxAsyncAction& Action) { Action.Advance(); });
	}
}

bool UPhalanxSubsystem::TryStep()
{
	FPhalanxSimulation& Sim = *GetSimulation(EPhalanxWait::Yes);
	bool bLate = false;
	ForEachAction([&bLate](UPhalanxAsyncAction& Action) { bLate = bLate || Action.IsLate(); });
	if (Sim.AwaitsFirstPlayers() || !Sim.Check(Sim.Session.close_turns(Sim.World)) || bLate)
	{
		return false;
	}

	// A snapshot from another program may have been saved with its tick begun.
	const PhxResult Begun = Sim.World.state().in_logic_frame ? PHX_OK : phx_tick_begin(Sim.Get());
	if (!Sim.Check(Begun) || Begun == PHX_STALLED)
	{
		return false;
	}

	RunLogicFrame();
	Sim.DropOpenPacket();
	Sim.Entities.TakeOverNewcomers();
	return Sim.Stepper.Step();
}

void UPhalanxSubsystem::RunLogicFrame()
{
	PHALANX_SCOPE(LogicFrame);
	FPhalanxSimulation& Sim = *Simulation;
	TGuardValue<bool> LogicFrame(Sim.bInLogicFrame, true);
	Sim.Stepper.NoteChange();
	Sim.Entities.SendDrives();

	const phx::Events Events = Sim.World.take_events();
	const uint64 Dropped = Sim.World.state().events_dropped;
	if (Dropped > Sim.EventsDropped)
	{
		UE_LOG(LogPhalanx, Warning, TEXT("%llu events were lost, because one tick raised too many."), Dropped - Sim.EventsDropped);
		Sim.Entities.MarkAll();
	}
	Sim.EventsDropped = Dropped;

	ForEachAction([&Events](UPhalanxAsyncAction& Action) { Action.See(Events); });
	Sim.Entities.Mark(Events, PHX_EVENT_SPAWNED);
	Sim.Entities.Flush();
	Broadcast(Events);
	Sim.Entities.Mark(Events, PHX_EVENT_REMOVED);
	Sim.Entities.Flush();
	Sim.TidyUp(Events);

	ForEachAction([](UPhalanxAsyncAction& Action) { Action.Advance(); });
	OnSimulationTick.Broadcast(GetSimulationTick());
}

void UPhalanxSubsystem::Broadcast(const phx::Events& Events)
{
	// An end comes before a start, since an agent that changes its target raises both in that order.
	const std::pair<PhxEventKind, const FPhalanxEventsDelegate*> Kinds[] = {
		{PHX_EVENT_SPAWNED, &OnSpawned},
		{PHX_EVENT_REJECTED, &OnRejected},
		{PHX_EVENT_INTERRUPTED, &OnInterrupted},
		{PHX_EVENT_ARRIVED, &OnArrived},
		{PHX_EVENT_UNREACHABLE, &OnUnreachable},
		{PHX_EVENT_STUCK, &OnStuck},
		{PHX_EVENT_RETURN_STARTED, &OnReturnStarted},
		{PHX_EVENT_RETURN_FINISHED, &OnReturnFinished},
		{PHX_EVENT_RETURN_FAILED, &OnReturnFailed},
		{PHX_EVENT_PATROL_POINT, &OnPatrolPoint},
		{PHX_EVENT_SENSED, &OnSensed},
		{PHX_EVENT_LOST, &OnLost},
		{PHX_EVENT_FORGOTTEN, &OnForgotten},
		{PHX_EVENT_OUT_OF_RANGE, &OnOutOfRange},
		{PHX_EVENT_CHASE_ENDED, &OnChaseEnded},
		{PHX_EVENT_CHASE_STARTED, &OnChaseStarted},
		{PHX_EVENT_IN_RANGE, &OnInRange},
		{PHX_EVENT_ATTACKED, &OnAttacked},
		{PHX_EVENT_IMPACT, &OnImpact},
		{PHX_EVENT_DAMAGED, &OnDamaged},
		{PHX_EVENT_STRUCK, &OnStruck},
		{PHX_EVENT_HEALED, &OnHealed},
		{PHX_EVENT_DIED, &OnDied},
		{PHX_EVENT_SQUAD_FORMED, &OnSquadFormed},
		{PHX_EVENT_SQUAD_INTERRUPTED, &OnSquadInterrupted},
		{PHX_EVENT_SQUAD_ARRIVED, &OnSquadArrived},
		{PHX_EVENT_SQUAD_UNREACHABLE, &OnSquadUnreachable},
		{PHX_EVENT_SQUAD_STUCK, &OnSquadStuck},
		{PHX_EVENT_SQUAD_DISBANDED, &OnSquadDisbanded},
		{PHX_EVENT_REMOVED, &OnRemoved},
	};

	TArray<FPhalanxEvent> OfKind;
	for (const auto& Kind : Kinds)
	{
		if (!Kind.second->IsBound())
		{
			continue;
		}
		OfKind.Reset();
		for (const PhxEvent& Event : Events.items)
		{
			if (Event.kind == Kind.first)
			{
				OfKind.Add(Phalanx::ToEvent(Event));
			}
		}
		if (!OfKind.IsEmpty())
		{
			Kind.second->Broadcast(OfKind);
		}
	}
}

void UPhalanxSubsystem::ForEachAction(TFunctionRef<void(UPhalanxAsyncAction&)> Visit)
{
	// A node's broadcast can add and end others.
	const TArray<TObjectPtr<UPhalanxAsyncAction>> Present = Actions;
	for (UPhalanxAsyncAction* Action : Present)
	{
		if (Action && Action->IsActive())
		{
			Visit(*Action);
		}
	}
	Actions.RemoveAll([](const UPhalanxAsyncAction* Action) { return !Action || !Action->IsActive(); });
}

void UPhalanxSubsystem::FinishRestore()
{
	GameData = Phalanx::ToArray(Simulation->World.restored_host_data());
	Simulation->Entities.MarkAll();
	Simulation->Entities.Flush();
	ForEachAction([](UPhalanxAsyncAction& Action) { Action.NoteRestore(); });
	OnRestored.Broadcast();
}

int32 UPhalanxSubsystem::GetSimulationTick() const
{
	return Simulation.IsValid() ? static_cast<int32>(Simulation->Stepper.GetTick()) : 0;
}

bool UPhalanxSubsystem::IsStalled() const
{
	return Simulation.IsValid() && !Simulation->bInLogicFrame && Simulation->Clock.is_due();
}

bool UPhalanxSubsystem::IsInLogicFrame() const
{
	return Simulation.IsValid() && Simulation->bInLogicFrame;
}

FString UPhalanxSubsystem::GetLastFailure() const
{
	return Simulation.IsValid() ? Simulation->LastFailure : FString(TEXT("The simulation is not running. See the log."));
}

bool UPhalanxSubsystem::SetOrigin(FVector Origin)
{
	if (GetSimulation(EPhalanxWait::Yes) == nullptr)
	{
		return false;
	}

	// The edge of a map is a wall too. Without room, the call only counts.
	size_t WallCount = 0;
	phx_world_debug_lines(Simulation->Get(), PHX_DEBUG_WALL, nullptr, 0, nullptr, sizeof(PhxDebugLine), 0, &WallCount);
	if (Simulation->World.state().agent_count > 0 || WallCount > 0)
	{
		return Simulation->Fail(TEXT("The origin can only be set while there are no agents, no terrain and no obstacles, which would move with it."));
	}
	Simulation->Space.Origin = Phalanx::ToPoint(Origin);
	return true;
}

void UPhalanxSubsystem::RegisterEntityConfig(const UMassEntityConfigAsset* Config)
{
	if (Config && GetSimulation(EPhalanxWait::Yes))
	{
		Simulation->Entities.Register(*Config);
	}
}
