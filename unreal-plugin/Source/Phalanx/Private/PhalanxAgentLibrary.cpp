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

/** Where a flag lies in a definition, and the field or group that changes it. */
struct FFlagPlace
{
	PhxBool PhxAgentDef::* Member;
	PhxAgentFields Fields;
};

/** In the order of EPhalanxAgentFlag. */
static constexpr FFlagPlace FlagPlaces[] = {
	{&PhxAgentDef::movable, PHX_FIELD_MOVABLE},
	{&PhxAgentDef::flying, PHX_FIELD_FLYING},
	{&PhxAgentDef::lock_z, PHX_FIELD_LOCK_Z},
	{&PhxAgentDef::host_driven, PHX_FIELD_HOST_DRIVEN},
	{&PhxAgentDef::stopped, PHX_FIELD_STOPPED},
	{&PhxAgentDef::return_enable, PHX_FIELD_RETURN},
	{&PhxAgentDef::return_disable_on_timeout, PHX_FIELD_RETURN},
	{&PhxAgentDef::return_check_goal_space, PHX_FIELD_RETURN},
};

/** The library changes the return settings as a whole, so agents are grouped by those that they have. */
static PhxResult SetReturnFlag(PhxWorld* World, const phx::Agents& Ids, PhxBool PhxAgentDef::* Member, bool bValue)
{
	constexpr size_t First = offsetof(PhxAgentDef, return_enable);
	constexpr size_t End = offsetof(PhxAgentDef, sight_enable);
	PhxAgentDef Def{};
	uint8* Bytes = reinterpret_cast<uint8*>(&Def);
	std::map<phx::Bytes, phx::Agents> Groups;
	for (const PhxAgentId Id : Ids)
	{
		if (phx_agent_read_def(World, Id, &Def, sizeof(Def)) >= 0)
		{
			Def.*Member = bValue;
			Groups[phx::Bytes(Bytes + First, Bytes + End)].push_back(Id);
		}
	}

	PhxResult Result = PHX_OK;
	for (const auto& Group : Groups)
	{
		FMemory::Memcpy(Bytes + First, Group.first.data(), Group.first.size());
		Result = Result < 0 ? Result : phx_agents_change(World, &Def, PHX_FIELD_RETURN, Group.second.data(), Group.second.size());
	}
	return Result;
}

static FPhalanxReturnState ToReturnState(const PhxReturnState& State)
{
	FPhalanxReturnState Result;
	Result.Agent = ToAgent(State.id);
	Result.bEnabled = State.enabled != 0;
	Result.Phase = static_cast<EPhalanxReturnPhase>(State.phase);
	Result.RetriggerRadius = State.retrigger_radius;
	Result.Timer = State.timer;
	Result.Delay = State.delay;
	Result.ProbeCooldown = State.probe_cooldown;
	Result.Window = State.window;
	Result.StoredTime = State.stored_time;
	Result.bBlocked = State.blocked != 0;
	Result.bNearGoal = State.near_goal != 0;
	Result.bJustFinished = State.just_finished != 0;
	Result.bReanchorPending = State.reanchor_pending != 0;
	return Result;
}
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a Blueprint pin that is a reference cannot be left unconnected.
bool UPhalanxAgentLibrary::SpawnAgents(const UObject* WorldContextObject, FPhalanxAgentSettings Settings, const TArray<FVector>& Locations, FVector Facing, int64 UserValue, TArray<FPhalanxAgent>& Agents)
{
	return Phalanx::Spawn(WorldContextObject, Phalanx::ToDef(Settings), Locations, Facing, UserValue, Agents);
}

bool UPhalanxAgentLibrary::SpawnAgentsFromConfig(const UObject* WorldContextObject, const UMassEntityConfigAsset* Config, const TArray<FVector>& Locations, FVector Facing, int32 Team, int64 UserValue, TArray<FPhalanxAgent>& Agents, bool bKeepTraitTeam)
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
	Def.team = bKeepTraitTeam ? Def.team : Phalanx::ToTeam(Team);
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

// NOLINTNEXTLINE(performance-unnecessary-value-param): a Blueprint pin that is a reference cannot be left unconnected.
bool UPhalanxAgentLibrary::SpawnAgentsWithLook(const UObject* WorldContextObject, FName LookName, FPhalanxAgentSettings Settings, const TArray<FVector>& Locations, FVector Facing, int64 UserValue, TArray<FPhalanxAgent>& Agents)
{
	PhxAgentDef Def = Phalanx::ToDef(Settings);
	Def.archetype = Phalanx::ArchetypeOf(LookName.ToString());
	FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(WorldContextObject);
	if (Simulation && !Simulation->Renderer.HasLook(Def.archetype))
	{
		UE_LOG(LogPhalanx, Warning, TEXT("The look %s is not registered, so its agents are not drawn until it is."), *LookName.ToString());
		Simulation->Entities.Exempt(Def.archetype);
	}
	return Phalanx::Spawn(WorldContextObject, Def, Locations, Facing, UserValue, Agents);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a Blueprint pin that is a reference cannot be left unconnected.
bool UPhalanxAgentLibrary::SpawnAgentsWithValues(const UObject* WorldContextObject, FPhalanxAgentSettings Settings, const TArray<FVector>& Locations, FVector Facing, const TArray<int64>& UserValues, TArray<FPhalanxAgent>& Agents)
{
	PhxAgentDef Def = Phalanx::ToDef(Settings);
	Def.facing = Phalanx::ToFacing(Facing);
	phx::Agents Ids(Locations.Num());
	const bool bDone = FPhalanxSimulation::RequirePairs(WorldContextObject, TEXT("user values"), UserValues.Num(), TEXT("locations"), Locations.Num())
		&& FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim)
		{
			return phx_agents_spawn_with_users(Sim.Get(), &Def, Sim.Space.ToLocal(Locations).data(), Phalanx::ToValues<uint64_t>(UserValues).data(), Ids.size(), Ids.data());
		});
	std::erase(Ids, 0);
	Agents = Phalanx::ToAgents(Ids);
	return bDone;
}

bool UPhalanxAgentLibrary::SpawnBuilding(const UObject* WorldContextObject, FPhalanxAgentSettings Settings, FVector Location, FVector Facing, FVector2D Size, FName LookName, int64 UserValue, FPhalanxAgent& Building)
{
	if (Settings.Footprint.IsEmpty())
	{
		Settings.Footprint = MakeBoxFootprint(Size);
	}
	TArray<FPhalanxAgent> Agents;
	const bool bDone = LookName.IsNone()
		? SpawnAgents(WorldContextObject, Settings, {Location}, Facing, UserValue, Agents)
		: SpawnAgentsWithLook(WorldContextObject, LookName, Settings, {Location}, Facing, UserValue, Agents);
	Building = Agents.IsEmpty() ? FPhalanxAgent() : Agents[0];
	return bDone;
}

TArray<FVector2D> UPhalanxAgentLibrary::MakeBoxFootprint(FVector2D Size)
{
	const double X = Size.X / 2.0;
	const double Y = Size.Y / 2.0;
	return {FVector2D(X, Y), FVector2D(-X, Y), FVector2D(-X, -Y), FVector2D(X, -Y)};
}

bool UPhalanxAgentLibrary::GetAgentSettings(const UObject* WorldContextObject, FPhalanxAgent Agent, FPhalanxAgentSettings& Settings)
{
	const FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	PhxAgentDef Def{};
	const bool bFound = Simulation && phx_agent_read_def(Simulation->Get(), Phalanx::ToId(Agent), &Def, sizeof(Def)) >= 0;
	Settings = bFound ? Phalanx::ToSettings(Def) : FPhalanxAgentSettings();
	return bFound;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a Blueprint pin that is a reference cannot be left unconnected.
bool UPhalanxAgentLibrary::ChangeAgentSettings(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxAgentSettings Settings, const TArray<EPhalanxSetting>& Which)
{
	PhxAgentFields Fields = 0;
	for (const EPhalanxSetting Setting : Which)
	{
		Fields |= 1ull << static_cast<int32>(Setting);
	}
	return Phalanx::ChangeFields(WorldContextObject, Agents, Phalanx::ToDef(Settings), Fields);
}

bool UPhalanxAgentLibrary::SetAgentFlag(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, EPhalanxAgentFlag Flag, bool bValue)
{
	const Phalanx::FFlagPlace Place = Phalanx::FlagPlaces[static_cast<int32>(Flag)];
	if (Place.Fields == PHX_FIELD_RETURN)
	{
		return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return Phalanx::SetReturnFlag(Sim.Get(), Phalanx::ToIds(Agents), Place.Member, bValue); });
	}
	PhxAgentDef Def = phx::defaults(phx_agent_def_init);
	Def.*Place.Member = bValue;
	return Phalanx::ChangeFields(WorldContextObject, Agents, Def, Place.Fields);
}

TArray<FPhalanxReturnState> UPhalanxAgentLibrary::GetReturnStates(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents)
{
	return Phalanx::ConvertEach(FPhalanxSimulation::ReadEach(WorldContextObject, Phalanx::ToIds(Agents), &phx_agents_read_return), &Phalanx::ToReturnState);
}
