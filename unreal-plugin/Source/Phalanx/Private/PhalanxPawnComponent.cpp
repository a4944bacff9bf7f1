#include "PhalanxPawnComponent.h"

#include "AIController.h"
#include "GameFramework/Pawn.h"
#include "GenericTeamAgentInterface.h"
#include "Net/UnrealNetwork.h"
#include "PhalanxSimulation.h"
#include "PhalanxSubsystem.h"
#include "PhalanxTeamLibrary.h"

namespace Phalanx
{
/** Each pawn asks about every other, so not on every tick. */
static constexpr int32 TicksBetweenGrudges = 8;
}

UPhalanxPawnComponent::UPhalanxPawnComponent()
{
	Settings.Team = -1;
	Settings.HalfHeight = 88.f;
	Settings.bHostDriven = true;
	SetIsReplicatedByDefault(true);
}

void UPhalanxPawnComponent::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(UPhalanxPawnComponent, ServerAgent);
}

FPhalanxAgent UPhalanxPawnComponent::GetAgent() const
{
	const FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(this, EPhalanxWait::No);
	return Simulation && !Simulation->IsAuthority() ? ServerAgent : Agent;
}

void UPhalanxPawnComponent::BeginPlay()
{
	Super::BeginPlay();
	FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(this);
	if (Simulation && Simulation->IsAuthority())
	{
		Simulation->Teams.Pawns.Add(this);
		Key = static_cast<int64>(Phalanx::KeyOf(GetPathName()));
		Simulation->Subsystem.OnSimulationTick.AddDynamic(this, &UPhalanxPawnComponent::HandleSimulationTick);
		Simulation->Subsystem.OnSpawned.AddDynamic(this, &UPhalanxPawnComponent::HandleSpawned);
		Simulation->Subsystem.OnRestored.AddDynamic(this, &UPhalanxPawnComponent::HandleRestored);
		if (Simulation->World.restore_count() > 0)
		{
			HandleRestored();
		}
	}
}

void UPhalanxPawnComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	if (FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(this))
	{
		Simulation->Teams.Pawns.RemoveAll([this](const TWeakObjectPtr<UPhalanxPawnComponent>& Pawn) { return Pawn.Get() == this; });
		Simulation->Subsystem.OnSimulationTick.RemoveAll(this);
		Simulation->Subsystem.OnSpawned.RemoveAll(this);
		Simulation->Subsystem.OnRestored.RemoveAll(this);
		const PhxAgentId Id = Phalanx::ToId(Agent);
		if (Id != 0 && (EndPlayReason == EEndPlayReason::Destroyed || EndPlayReason == EEndPlayReason::RemovedFromWorld))
		{
			Simulation->Input([Id](FPhalanxSimulation& Sim) { return phx_agents_remove(Sim.Get(), &Id, 1); });
		}
		else if (Id == 0 && bSpawned)
		{
			Simulation->Unwanted.Add(Key);
		}
	}
	SetAgent(FPhalanxAgent());
	bSpawned = false;
	Super::EndPlay(EndPlayReason);
}

void UPhalanxPawnComponent::HandleSimulationTick(int32 SimulationTick)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(this);
	if (Simulation && !bSpawned)
	{
		Spawn(*Simulation);
	}
	if (Simulation && Agent.IsSet())
	{
		UpdateTeam(*Simulation);
		UpdateAttitudes(*Simulation);
		UpdateGrudges(*Simulation);
		const PhxAgentId Id = Phalanx::ToId(Agent);
		const PhxVec3 Position = Simulation->Space.ToLocal(GetFeet());
		const PhxVec2 Facing = Phalanx::ToFacing(GetOwner()->GetActorForwardVector());
		Simulation->Input([&](FPhalanxSimulation& Sim) { return phx_agents_drive(Sim.Get(), &Id, 1, &Position, &Facing); });
	}
}

void UPhalanxPawnComponent::HandleSpawned(const TArray<FPhalanxEvent>& Events)
{
	for (const FPhalanxEvent& Event : Events)
	{
		if (Event.Value == Key && bSpawned && !Agent.IsSet())
		{
			SetAgent(Event.Agent);
		}
	}
}

void UPhalanxPawnComponent::HandleRestored()
{
	SetAgent(FPhalanxAgent());
	if (const FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(this))
	{
		for (const PhxAgentState& State : Simulation->World.read(Simulation->World.agents()))
		{
			if (static_cast<int64>(State.user) == Key)
			{
				SetAgent(Phalanx::ToAgent(State.id));
			}
		}
	}
	bSpawned = Agent.IsSet();
}

void UPhalanxPawnComponent::Spawn(FPhalanxSimulation& Simulation)
{
	PhxAgentDef Def = Phalanx::ToDef(Settings);
	Def.host_driven = 1;
	Def.team = Phalanx::ToTeam(GetSourceTeam());
	Def.user = static_cast<uint64>(Key);
	const PhxVec3 Position = Simulation.Space.ToLocal(GetFeet());
	PhxAgentId Id = 0;
	Simulation.Input([&](FPhalanxSimulation& Sim) { return phx_agents_spawn(Sim.Get(), &Def, &Position, 1, &Id); });
	SetAgent(Phalanx::ToAgent(Id));
	bSpawned = true;
}

void UPhalanxPawnComponent::SetAgent(FPhalanxAgent NewAgent)
{
	Agent = NewAgent;
	ServerAgent = NewAgent;
	SentTeam.Reset();
	SentAttitudes.Reset();
	SentGrudges.Reset();
	TicksUntilGrudges = 0;
}

void UPhalanxPawnComponent::UpdateTeam(FPhalanxSimulation& Simulation)
{
	const PhxAgentId Id = Phalanx::ToId(Agent);
	const int32 Team = GetSourceTeam();
	if (!SentTeam.IsSet() || SentTeam.GetValue() != Team)
	{
		SentTeam = Team;
		PhxAgentDef Def = phx::defaults(phx_agent_def_init);
		Def.team = Phalanx::ToTeam(Team);
		Simulation.Input([&](FPhalanxSimulation& Sim) { return phx_agents_change(Sim.Get(), &Def, PHX_FIELD_TEAM, &Id, 1); });
	}
}

void UPhalanxPawnComponent::UpdateAttitudes(FPhalanxSimulation& Simulation)
{
	const PhxAgentId Id = Phalanx::ToId(Agent);
	if (Simulation.Teams.HasAgentSolver(Id))
	{
		// So that they are sent again when the game's solver has gone.
		SentAttitudes.Reset();
		return;
	}

	const int32 Team = GetSourceTeam();
	const int32 ListenerTeam = GetListener() == GetOwner() ? Team : UPhalanxTeamLibrary::GetActorTeam(GetListener());
	TArray<uint8> Attitudes;
	for (PhxTeam To = 0; To < 256 && ListenerTeam != Team; ++To)
	{
		PhxAttitude Attitude = PHX_ATTITUDE_NEUTRAL;
		phx_team_attitude(Simulation.Get(), Phalanx::ToTeam(ListenerTeam), To, &Attitude);
		Attitudes.Add(static_cast<uint8>(Attitude));
	}
	if (!SentAttitudes.IsSet() || SentAttitudes.GetValue() != Attitudes)
	{
		// The library would only use this pointer again in phx_agents_invalidate_attitudes, which the plugin never calls.
		SentAttitudes = Attitudes;
		const PhxAgentAttitudeSolver LookUp = [](void* User, PhxAgentId, PhxTeam To) -> PhxAttitude { return static_cast<const uint8*>(User)[To]; };
		Simulation.Input([&](FPhalanxSimulation& Sim) { return phx_agents_set_attitude_solver(Sim.Get(), &Id, 1, Attitudes.IsEmpty() ? nullptr : LookUp, Attitudes.GetData()); });
	}
}

void UPhalanxPawnComponent::UpdateGrudges(FPhalanxSimulation& Simulation)
{
	if (--TicksUntilGrudges > 0)
	{
		return;
	}
	TicksUntilGrudges = Phalanx::TicksBetweenGrudges;

	const PhxAgentId Id = Phalanx::ToId(Agent);
	const IGenericTeamAgentInterface* Listener = Cast<const IGenericTeamAgentInterface>(GetListener());
	TMap<int64, EPhalanxAttitude> Grudges;

	// A copy, since an override is the game's own code.
	for (const TWeakObjectPtr<UPhalanxPawnComponent>& Other : TArray<TWeakObjectPtr<UPhalanxPawnComponent>>(Simulation.Teams.Pawns))
	{
		if (!Other.IsValid() || Other.Get() == this || !Other->Agent.IsSet())
		{
			continue;
		}

		// Without an override the two agree, and Phalanx's own attitudes stay in force.
		const AActor& Actor = *Other->GetOwner();
		const ETeamAttitude::Type Answer = Listener ? Listener->GetTeamAttitudeTowards(Actor) : ETeamAttitude::Neutral;
		const bool bDiffers = Listener && Answer != Listener->IGenericTeamAgentInterface::GetTeamAttitudeTowards(Actor);
		const EPhalanxAttitude Attitude = static_cast<EPhalanxAttitude>(Answer);
		const EPhalanxAttitude* Sent = SentGrudges.Find(Other->Agent.Id);
		const PhxAgentId Toward = Phalanx::ToId(Other->Agent);
		if (bDiffers)
		{
			Grudges.Add(Other->Agent.Id, Attitude);
		}
		if (bDiffers && (Sent == nullptr || *Sent != Attitude))
		{
			Simulation.Input([&](FPhalanxSimulation& Sim) { return phx_agents_set_grudge(Sim.Get(), &Id, 1, &Toward, 1, static_cast<PhxAttitude>(Attitude)); });
		}
		else if (!bDiffers && Sent)
		{
			Simulation.Input([&](FPhalanxSimulation& Sim) { return phx_agents_clear_grudge(Sim.Get(), &Id, 1, &Toward, 1); });
		}
	}
	SentGrudges = MoveTemp(Grudges);
}

const AActor* UPhalanxPawnComponent::GetListener() const
{
	const APawn* Pawn = Cast<APawn>(GetOwner());
	const AActor* Controller = Pawn ? Cast<AAIController>(Pawn->GetController()) : nullptr;
	return Controller ? Controller : GetOwner();
}

int32 UPhalanxPawnComponent::GetSourceTeam() const
{
	const int32 Team = UPhalanxTeamLibrary::GetActorTeam(GetOwner());
	return Team == -1 ? Settings.Team : Team;
}

FVector UPhalanxPawnComponent::GetFeet() const
{
	return GetOwner()->GetActorLocation() - FVector(0.0, 0.0, GetOwner()->GetSimpleCollisionHalfHeight());
}
