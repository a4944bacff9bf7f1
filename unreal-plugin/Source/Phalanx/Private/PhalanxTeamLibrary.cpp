#include "PhalanxTeamLibrary.h"

#include "GameFramework/Actor.h"
#include "GenericTeamAgentInterface.h"
#include "PhalanxSimulation.h"

bool UPhalanxTeamLibrary::SetAgentTeam(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, int32 Team)
{
	PhxAgentDef Def = phx::defaults(phx_agent_def_init);
	Def.team = Phalanx::ToTeam(Team);
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agents_change(Sim.Get(), &Def, PHX_FIELD_TEAM, Phalanx::ToIds(Agents).data(), Agents.Num()); });
}

bool UPhalanxTeamLibrary::SetActorTeam(AActor* Actor, uint8 Team)
{
	IGenericTeamAgentInterface* Member = Cast<IGenericTeamAgentInterface>(Actor);
	if (Member == nullptr)
	{
		UE_LOG(LogPhalanx, Error, TEXT("%s has no IGenericTeamAgentInterface, so its team cannot be set."), *GetNameSafe(Actor));
		return false;
	}
	Member->SetGenericTeamId(FGenericTeamId(Team));
	return true;
}

int32 UPhalanxTeamLibrary::GetActorTeam(const AActor* Actor)
{
	const IGenericTeamAgentInterface* Member = Cast<const IGenericTeamAgentInterface>(Actor);
	return Member ? Member->GetGenericTeamId().GetId() : -1;
}

bool UPhalanxTeamLibrary::SetTeamAttitude(const UObject* WorldContextObject, int32 FromTeam, int32 ToTeam, EPhalanxAttitude Attitude)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return phx_team_set_attitude(Sim.Get(), Phalanx::ToTeam(FromTeam), Phalanx::ToTeam(ToTeam), static_cast<PhxAttitude>(Attitude));
	});
}

bool UPhalanxTeamLibrary::ClearTeamAttitude(const UObject* WorldContextObject, int32 FromTeam, int32 ToTeam)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_team_clear_attitude(Sim.Get(), Phalanx::ToTeam(FromTeam), Phalanx::ToTeam(ToTeam)); });
}

EPhalanxAttitude UPhalanxTeamLibrary::GetTeamAttitude(const UObject* WorldContextObject, int32 FromTeam, int32 ToTeam)
{
	PhxAttitude Attitude = PHX_ATTITUDE_NEUTRAL;
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_team_attitude(Sim.Get(), Phalanx::ToTeam(FromTeam), Phalanx::ToTeam(ToTeam), &Attitude); });
	return static_cast<EPhalanxAttitude>(Attitude);
}

EPhalanxAttitude UPhalanxTeamLibrary::GetAgentAttitude(const UObject* WorldContextObject, FPhalanxAgent From, FPhalanxAgent To)
{
	PhxAttitude Attitude = PHX_ATTITUDE_NEUTRAL;
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return Phalanx::UnlessStale(phx_agent_attitude(Sim.Get(), Phalanx::ToId(From), Phalanx::ToId(To), &Attitude));
	});
	return static_cast<EPhalanxAttitude>(Attitude);
}

bool UPhalanxTeamLibrary::SetGrudge(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxAgent Toward, EPhalanxAttitude Attitude)
{
	const PhxAgentId Other = Phalanx::ToId(Toward);
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return phx_agents_set_grudge(Sim.Get(), Phalanx::ToIds(Agents).data(), Agents.Num(), &Other, 1, static_cast<PhxAttitude>(Attitude));
	});
}

bool UPhalanxTeamLibrary::ClearGrudge(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxAgent Toward)
{
	const PhxAgentId Other = Phalanx::ToId(Toward);
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agents_clear_grudge(Sim.Get(), Phalanx::ToIds(Agents).data(), Agents.Num(), &Other, 1); });
}

bool UPhalanxTeamLibrary::SetAttitudeSolver(const UObject* WorldContextObject, UPhalanxAttitudeSolver* Solver, const TArray<int32>& Teams)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	return Simulation && Simulation->Teams.SetSolver(Solver, Teams);
}

bool UPhalanxTeamLibrary::InvalidateAttitudes(const UObject* WorldContextObject)
{
	return FPhalanxSimulation::Change(WorldContextObject, [](FPhalanxSimulation& Sim) { return phx_world_invalidate_attitudes(Sim.Get()); });
}

bool UPhalanxTeamLibrary::SetTeamBridge(const UObject* WorldContextObject, EPhalanxTeamBridge Bridge)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	return Simulation && Simulation->Teams.SetBridge(Bridge);
}

bool UPhalanxTeamLibrary::SetAgentAttitudeSolver(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, UPhalanxAgentAttitudeSolver* Solver)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	return Simulation && Simulation->Teams.SetAgentSolver(Phalanx::ToIds(Agents), Solver);
}
