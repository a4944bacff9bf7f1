#include "PhalanxSquadLibrary.h"

#include "PhalanxSimulation.h"

namespace Phalanx
{
/** The result points into Slots. */
static PhxFormationDef ToSquadDef(const FPhalanxSquadShape& Shape, const std::vector<PhxVec3>& Slots)
{
	const bool bKeeps = Shape.Outline == EPhalanxSquadOutline::AsTheyStand;
	PhxFormationDef Def = phx::defaults(phx_formation_def_init);
	Def.shape = bKeeps ? PHX_SHAPE_GRID : static_cast<PhxShape>(Shape.Outline);
	Def.assignment = bKeeps ? PHX_ASSIGNMENT_KEEP : PHX_ASSIGNMENT_REFORM;
	Def.direction = ToVec2(Shape.Direction);
	Def.spacing = ToVec2(Shape.Spacing);
	Def.inner_radius = Shape.InnerRadius;
	Def.sector_angle = Shape.SectorAngle;
	Def.segments = static_cast<uint32>(Shape.Segments);
	Def.size_from = Shape.BoundMode == EPhalanxBoundMode::FromAvoidance ? PHX_SIZE_FROM_AVOIDANCE : PHX_SIZE_FROM_COLLIDER;
	Def.size_multiplier = Shape.SizeMultiplier;
	Def.points = Slots.data();
	Def.point_count = Slots.size();
	if (Shape.Files > 0)
	{
		// Half a file more, since a width of 0 would mean any, and rounding must not cost a file.
		Def.region.y = (static_cast<float>(Shape.Files) - 0.5f) * (Def.shape == PHX_SHAPE_GRID ? Def.spacing.y : Def.spacing.x);
	}
	return Def;
}

static FPhalanxSquadState ToSquadState(const PhxSquadState& State, const FPhalanxSpace& Space)
{
	FPhalanxSquadState Result;
	Result.Squad = ToSquad(State.handle);
	Result.Center = Space.ToLevel(State.center);
	Result.Goal = Space.ToLevel(State.goal);
	Result.Facing = ToVector(State.facing);
	Result.Size = ToVector2D(State.size);
	Result.Velocity = ToVector(State.velocity);
	Result.Activity = static_cast<EPhalanxSquadActivity>(State.activity);
	Result.bIsColumn = State.is_column != 0;
	Result.MemberCount = static_cast<int32>(State.member_count);
	Result.Queued = static_cast<int32>(State.queued);
	Result.Lag = State.lag;
	return Result;
}
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a Blueprint pin that is a reference cannot be left unconnected.
bool UPhalanxSquadLibrary::FormSquad(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxSquadShape Shape, const TArray<uint8>& Ranks, FPhalanxSquad& Squad)
{
	const std::vector<PhxVec3> Slots = FPhalanxSpace().ToLocal(Shape.Slots);
	PhxFormationDef Def = Phalanx::ToSquadDef(Shape, Slots);
	Def.ranks = Ranks.GetData();
	Def.rank_count = Ranks.Num();
	PhxSquadHandle Handle = 0;
	const bool bDone = FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_squad_form(Sim.Get(), &Def, Phalanx::ToIds(Agents).data(), Agents.Num(), &Handle); });
	Squad = Phalanx::ToSquad(Handle);
	return bDone;
}

bool UPhalanxSquadLibrary::DisbandSquads(const UObject* WorldContextObject, const TArray<FPhalanxSquad>& Squads)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_squads_disband(Sim.Get(), Phalanx::ToHandles(Squads).data(), Squads.Num()); });
}

bool UPhalanxSquadLibrary::MarchSquads(const UObject* WorldContextObject, const TArray<FPhalanxSquad>& Squads, const TArray<FVector>& Goals, FPhalanxMarchSettings Settings, bool bQueue)
{
	PhxMarchDef Def = Phalanx::ToDef(Settings);
	Def.queue = bQueue;
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return phx_squads_march(Sim.Get(), &Def, Phalanx::ToHandles(Squads).data(), Squads.Num(), Sim.Space.ToLocal(Goals).data(), Goals.Num());
	});
}

bool UPhalanxSquadLibrary::AttackWithSquads(const UObject* WorldContextObject, const TArray<FPhalanxSquad>& Squads, FPhalanxAgent Quarry)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_squads_attack(Sim.Get(), Phalanx::ToHandles(Squads).data(), Squads.Num(), Phalanx::ToId(Quarry)); });
}

bool UPhalanxSquadLibrary::HaltSquads(const UObject* WorldContextObject, const TArray<FPhalanxSquad>& Squads)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_squads_halt(Sim.Get(), Phalanx::ToHandles(Squads).data(), Squads.Num()); });
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a Blueprint pin that is a reference cannot be left unconnected.
bool UPhalanxSquadLibrary::ReshapeSquad(const UObject* WorldContextObject, FPhalanxSquad Squad, FPhalanxSquadShape Shape)
{
	const std::vector<PhxVec3> Slots = FPhalanxSpace().ToLocal(Shape.Slots);
	const PhxFormationDef Def = Phalanx::ToSquadDef(Shape, Slots);
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_squad_reshape(Sim.Get(), Phalanx::ToHandle(Squad), &Def); });
}

bool UPhalanxSquadLibrary::JoinSquad(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxSquad Squad, uint8 Rank)
{
	const phx::Bytes Ranks(Agents.Num(), Rank);
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agents_join_squad(Sim.Get(), Phalanx::ToIds(Agents).data(), Agents.Num(), Phalanx::ToHandle(Squad), Ranks.data()); });
}

bool UPhalanxSquadLibrary::LeaveSquad(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agents_leave_squad(Sim.Get(), Phalanx::ToIds(Agents).data(), Agents.Num()); });
}

bool UPhalanxSquadLibrary::SplitSquad(const UObject* WorldContextObject, FPhalanxSquad Squad, const TArray<FPhalanxAgent>& Agents, FPhalanxSquad& Part)
{
	PhxSquadHandle Handle = 0;
	const bool bDone = FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_squad_split(Sim.Get(), Phalanx::ToHandle(Squad), Phalanx::ToIds(Agents).data(), Agents.Num(), &Handle); });
	Part = Phalanx::ToSquad(Handle);
	return bDone;
}

bool UPhalanxSquadLibrary::MergeSquads(const UObject* WorldContextObject, FPhalanxSquad Into, FPhalanxSquad From)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_squad_merge(Sim.Get(), Phalanx::ToHandle(Into), Phalanx::ToHandle(From)); });
}

TArray<FPhalanxSquad> UPhalanxSquadLibrary::GetAllSquads(const UObject* WorldContextObject)
{
	std::vector<PhxSquadHandle> Handles;
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return phx::collect(Handles, [&Sim](PhxSquadHandle* Out, size_t Room, size_t* Count) { return phx_squads_list(Sim.Get(), Out, Room, Count); });
	});
	return Phalanx::ToSquads(Handles);
}

TArray<FPhalanxSquadState> UPhalanxSquadLibrary::GetSquadStates(const UObject* WorldContextObject, const TArray<FPhalanxSquad>& Squads)
{
	const FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(WorldContextObject);
	const std::vector<PhxSquadState> States = FPhalanxSimulation::ReadEach(WorldContextObject, Phalanx::ToHandles(Squads), &phx_squads_read);
	return Phalanx::ConvertEach(States, [Simulation](const PhxSquadState& State) { return Phalanx::ToSquadState(State, Simulation->Space); });
}

TArray<FPhalanxAgent> UPhalanxSquadLibrary::GetSquadMembers(const UObject* WorldContextObject, FPhalanxSquad Squad)
{
	const FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	return Phalanx::ToAgents(Simulation ? phx::Squad(Simulation->Get(), Phalanx::ToHandle(Squad)).members() : phx::Agents());
}

FPhalanxSquad UPhalanxSquadLibrary::GetAgentSquad(const UObject* WorldContextObject, FPhalanxAgent Agent, FVector2D& Place)
{
	const PhxAgentId Id = Phalanx::ToId(Agent);
	PhxSquadPlace Found{};
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agents_read_squads(Sim.Get(), &Id, 1, &Found, sizeof(Found)); });
	Place = Phalanx::ToVector2D(Found.offset);
	return Phalanx::ToSquad(Found.squad);
}

TArray<FPhalanxSquad> UPhalanxSquadLibrary::GetSquadsOfAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents)
{
	TArray<FPhalanxSquad> Squads;
	TSet<int64> Seen;
	for (const PhxSquadPlace& Place : FPhalanxSimulation::ReadEach(WorldContextObject, Phalanx::ToIds(Agents), &phx_agents_read_squads))
	{
		const FPhalanxSquad Squad = Phalanx::ToSquad(Place.squad);
		if (Squad.IsSet() && !Seen.Contains(Squad.Id))
		{
			Seen.Add(Squad.Id);
			Squads.Add(Squad);
		}
	}
	return Squads;
}
