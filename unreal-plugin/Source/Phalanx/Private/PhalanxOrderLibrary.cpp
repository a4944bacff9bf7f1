#include "PhalanxOrderLibrary.h"

#include "PhalanxSimulation.h"

bool UPhalanxOrderLibrary::MoveAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, const TArray<FVector>& Goals, FPhalanxMoveSettings Settings, bool bQueue)
{
	PhxMoveDef Def = Phalanx::ToDef(Settings);
	Def.queue = bQueue;
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return phx_agents_move(Sim.Get(), &Def, Phalanx::ToIds(Agents).data(), Agents.Num(), Sim.Space.ToLocal(Goals).data(), Goals.Num());
	});
}

bool UPhalanxOrderLibrary::StopAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agents_stop(Sim.Get(), Phalanx::ToIds(Agents).data(), Agents.Num()); });
}

bool UPhalanxOrderLibrary::HoldPosition(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agents_hold(Sim.Get(), Phalanx::ToIds(Agents).data(), Agents.Num()); });
}

bool UPhalanxOrderLibrary::ChaseAgent(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxAgent Quarry)
{
	const PhxAgentId Id = Phalanx::ToId(Quarry);
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agents_chase(Sim.Get(), Phalanx::ToIds(Agents).data(), Agents.Num(), &Id, 1); });
}

bool UPhalanxOrderLibrary::Patrol(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, const TArray<FVector>& Waypoints, FPhalanxPatrolSettings Settings)
{
	PhxPatrolDef Def = phx::defaults(phx_patrol_def_init);
	Def.radius = Settings.Radius;
	Def.pause_min = Settings.PauseMin;
	Def.pause_max = Settings.PauseMax;
	Def.speed_mult = Settings.SpeedMultiplier;
	Def.acceptance_radius = Settings.AcceptanceRadius;
	Def.back_and_forth = Settings.bBackAndForth;
	Def.attack = Settings.bAttack;
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return phx_agents_patrol(Sim.Get(), &Def, Phalanx::ToIds(Agents).data(), Agents.Num(), Sim.Space.ToLocal(Waypoints).data(), Waypoints.Num());
	});
}

bool UPhalanxOrderLibrary::TeleportAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, const TArray<FVector>& Locations)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return phx_agents_teleport(Sim.Get(), Phalanx::ToIds(Agents).data(), Agents.Num(), Sim.Space.ToLocal(Locations).data(), Locations.Num());
	});
}

bool UPhalanxOrderLibrary::DisplaceAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FVector Offset)
{
	const PhxVec2 By = Phalanx::ToVec2(Offset);
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agents_displace(Sim.Get(), Phalanx::ToIds(Agents).data(), Agents.Num(), &By, 1); });
}

bool UPhalanxOrderLibrary::DriveAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, const TArray<FVector>& Locations)
{
	return FPhalanxSimulation::RequirePairs(WorldContextObject, TEXT("agents"), Agents.Num(), TEXT("locations"), Locations.Num()) && FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return phx_agents_drive(Sim.Get(), Phalanx::ToIds(Agents).data(), Agents.Num(), Sim.Space.ToLocal(Locations).data(), nullptr);
	});
}

bool UPhalanxOrderLibrary::GuardAgent(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxAgent Ward, FPhalanxGuardSettings Settings)
{
	PhxGuardDef Def = phx::defaults(phx_guard_def_init);
	Def.distance = Settings.Distance;
	Def.attack = Settings.bAttack;
	Def.leash = Settings.Leash;
	const PhxAgentId Id = Phalanx::ToId(Ward);
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agents_guard(Sim.Get(), &Def, Phalanx::ToIds(Agents).data(), Agents.Num(), &Id, 1); });
}
