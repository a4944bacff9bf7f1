#include "PhalanxAgentLibrary.h"

#include "MassEntityConfigAsset.h"
#include "PhalanxAgentTrait.h"
#include "PhalanxSimulation.h"

namespace Phalanx
{
static bool Spawn(const UObject* WorldContextObject, PhxAgentDef Def, const TArray<FVector>& Locations, const FVector& Facing, int64 UserValue, TArray<FPhalanxAgent>& OutAgents)
{
	Def.facing = ToFacing(Facing);
	Def.user = static_cast<uint64>(UserValue);
	phx::Agents Ids(Locations.Num());
	const bool bDone = FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return phx_agents_spawn(Sim.Get(), &Def, Sim.Space.ToLocal(Locations).data(), Ids.size(), Ids.data());
	});
	OutAgents = ToAgents(bDone && !Ids.empty() && Ids[0] != 0 ? Ids : phx::Agents());
	return bDone;
}

static bool ChangeFields(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, const PhxAgentDef& Def, PhxAgentFields Fields)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agents_change(Sim.Get(), &Def, Fields, ToIds(Agents).data(), Agents.Num()); });
}
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a Blueprint pin that is a reference cannot be left unconnected.
bool UPhalanxAgentLibrary::SpawnAgents(const UObject* WorldContextObject, FPhalanxAgentSettings Settings, const TArray<FVector>& Locations, FVector Facing, int64 UserValue, TArray<FPhalanxAgent>& Agents)
{
	return Phalanx::Spawn(WorldContextObject, Phalanx::ToDef(Settings), Locations, Facing, UserValue, Agents);
}

bool UPhalanxAgentLibrary::SpawnAgentsFromConfig(const UObject* WorldContextObject, const UMassEntityConfigAsset* Config, const TArray<FVector>& Locations, FVector Facing, int32 Team, int64 UserValue, TArray<FPhalanxAgent>& Agents)
{
	Agents.Reset();
	FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	if (Simulation == nullptr)
	{
		return false;
	}
	if (Config == nullptr)
	{
		return Simulation->Fail(TEXT("Spawn Agents From Config has no config."));
	}
	const uint32 Key = Simulation->Entities.Register(*Config);
	if (Key == 0)
	{
		return false;
	}

	PhxAgentDef Def = Phalanx::ToDef(CastChecked<UPhalanxAgentTrait>(Config->FindTrait(UPhalanxAgentTrait::StaticClass()))->Settings);
	Def.archetype = Key;
	Def.team = Phalanx::ToTeam(Team);
	const bool bDone = Phalanx::Spawn(WorldContextObject, Def, Locations, Facing, UserValue, Agents);
	Simulation->Entities.Mark(Phalanx::ToIds(Agents));
	Simulation->Entities.Flush();
	return bDone;
}

TArray<FVector> UPhalanxAgentLibrary::MakeGridLocations(FVector Center, int32 Count, float Spacing)
{
	PhxFormationDef Def = phx::defaults(phx_formation_def_init);
	Def.spacing = {Spacing, Spacing};
	std::vector<PhxVec3> Slots(FMath::Clamp(Count, 0, PHX_MAX_AGENTS));
	if (!Slots.empty() && phx_formation_lattice(&Def, Slots.size(), Slots.data()) < 0)
	{
		UE_LOG(LogPhalanx, Error, TEXT("%s"), UTF8_TO_TCHAR(phx_last_error()));
		Slots.clear();
	}
	return FPhalanxSpace{Phalanx::ToPoint(Center)}.ToLevel(Slots);
}

bool UPhalanxAgentLibrary::KillAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, float DyingTime)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agents_kill(Sim.Get(), Phalanx::ToIds(Agents).data(), Agents.Num(), DyingTime); });
}

bool UPhalanxAgentLibrary::RemoveAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agents_remove(Sim.Get(), Phalanx::ToIds(Agents).data(), Agents.Num()); });
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a Blueprint pin that is a reference cannot be left unconnected.
bool UPhalanxAgentLibrary::SetAgentSettings(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxAgentSettings Settings)
{
	constexpr PhxAgentFields NoSettings = PHX_FIELD_USER | PHX_FIELD_ARCHETYPE | PHX_FIELD_FACING;
	return Phalanx::ChangeFields(WorldContextObject, Agents, Phalanx::ToDef(Settings), phx_agent_all_fields() & ~NoSettings);
}

bool UPhalanxAgentLibrary::SetAgentSpeed(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, float Speed)
{
	PhxAgentDef Def = phx::defaults(phx_agent_def_init);
	Def.speed = Speed;
	return Phalanx::ChangeFields(WorldContextObject, Agents, Def, PHX_FIELD_SPEED);
}

bool UPhalanxAgentLibrary::SetAgentsStopped(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, bool bStopped)
{
	PhxAgentDef Def = phx::defaults(phx_agent_def_init);
	Def.stopped = bStopped;
	return Phalanx::ChangeFields(WorldContextObject, Agents, Def, PHX_FIELD_STOPPED);
}

bool UPhalanxAgentLibrary::SetReturnSettings(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxReturnSettings Settings)
{
	PhxAgentDef Def = phx::defaults(phx_agent_def_init);
	Phalanx::Overlay(Def, Settings);
	return Phalanx::ChangeFields(WorldContextObject, Agents, Def, PHX_FIELD_RETURN);
}

TArray<FPhalanxAgent> UPhalanxAgentLibrary::EntitiesToAgents(const UObject* WorldContextObject, const TArray<FPhalanxEntity>& Entities)
{
	const FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	TArray<FPhalanxAgent> Agents;
	for (const FPhalanxEntity& Entity : Entities)
	{
		Agents.Add(Phalanx::ToAgent(Simulation ? Simulation->Entities.GetRoster().agent_of(static_cast<uint64>(Entity.Number)) : 0));
	}
	return Agents;
}

TArray<FPhalanxEntity> UPhalanxAgentLibrary::AgentsToEntities(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents)
{
	const FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	TArray<FPhalanxEntity> Entities;
	for (const FPhalanxAgent& Agent : Agents)
	{
		Entities.AddDefaulted_GetRef().Number = Simulation ? static_cast<int64>(Simulation->Entities.GetRoster().entity_of(Phalanx::ToId(Agent))) : 0;
	}
	return Entities;
}
