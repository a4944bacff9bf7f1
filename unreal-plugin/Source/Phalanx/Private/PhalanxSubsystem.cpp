#include "PhalanxSubsystem.h"

#include "Engine/Engine.h"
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
}

void UPhalanxSubsystem::OnWorldBeginPlay(UWorld& InWorld)
{
	Super::OnWorldBeginPlay(InWorld);

	const UPhalanxSettings* Settings = GetDefault<UPhalanxSettings>();
	for (const TSoftObjectPtr<UMassEntityConfigAsset>& Config : Settings->EntityConfigs)
	{
		RegisterEntityConfig(Config.LoadSynchronous());
	}
	if (Simulation.IsValid())
	{
		Simulation->Teams.SetBridge(Settings->TeamBridge);
	}
}

void UPhalanxSubsystem::Deinitialize()
{
	ForEachAction([](UPhalanxAsyncAction& Action) { Action.Cancel(); });

	// This joins the library's threads. Mass destroys its own entities.
	Simulation.Reset();
	Super::Deinitialize();
}

TStatId UPhalanxSubsystem::GetStatId() const
{
	RETURN_QUICK_DECLARE_CYCLE_STAT(UPhalanxSubsystem, STATGROUP_Tickables);
}

void UPhalanxSubsystem::Tick(float DeltaTime)
{
	Super::Tick(DeltaTime);
	if (!Simulation.IsValid())
	{
		return;
	}

	Simulation->DropOpenPacket();

	// In network mode, time starts with the match.
	if (!Simulation->bNetworked || !Simulation->World.peers().empty())
	{
		Simulation->Clock.add(DeltaTime);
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

	AdvanceActionsIfAlone();
	Simulation->Entities.Flush();
	Simulation->Teams.Publish();
}

void UPhalanxSubsystem::AdvanceActionsIfAlone()
{
	if (!Simulation->bNetworked)
	{
		ForEachAction([](UPhalanxAsyncAction& Action) { Action.Advance(); });
	}
}

bool UPhalanxSubsystem::TryStep()
{
	FPhalanxSimulation& Sim = *Simulation;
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
	return Sim.Check(phx_world_step(Sim.Get()));
}

void UPhalanxSubsystem::RunLogicFrame()
{
	FPhalanxSimulation& Sim = *Simulation;
	TGuardValue<bool> LogicFrame(Sim.bInLogicFrame, true);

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
	return Simulation.IsValid() ? static_cast<int32>(Simulation->World.tick()) : 0;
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
	if (!Simulation.IsValid())
	{
		return false;
	}
	if (Simulation->World.state().agent_count > 0)
	{
		return Simulation->Fail(TEXT("The origin can only be set while there are no agents."));
	}
	Simulation->Space.Origin = Phalanx::ToPoint(Origin);
	return true;
}

void UPhalanxSubsystem::RegisterEntityConfig(const UMassEntityConfigAsset* Config)
{
	if (Config && Simulation.IsValid())
	{
		Simulation->Entities.Register(*Config);
	}
}
