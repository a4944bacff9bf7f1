#include "PhalanxQueryLibrary.h"

#include "GameFramework/PlayerController.h"
#include "PhalanxLevel.h"
#include "PhalanxSimulation.h"

namespace Phalanx
{
using FFind = TFunctionRef<PhxResult(FPhalanxSimulation&, const PhxFilterDef*, PhxAgentId*, size_t, size_t*)>;

static phx::Agents FindAgents(const UObject* WorldContextObject, const FPhalanxFilter& Filter, FFind Find)
{
	const PhxFilterDef Def = ToDef(Filter);
	phx::Agents Ids;
	Ids.reserve(256);
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return phx::collect(Ids, [&](PhxAgentId* Out, size_t Room, size_t* Count) { return Find(Sim, &Def, Out, Room, Count); });
	});
	return Ids;
}

static PhxResult FindEverywhere(FPhalanxSimulation& Sim, const PhxFilterDef* Def, PhxAgentId* Out, size_t Room, size_t* Count)
{
	constexpr float Limit = PHX_MAX_COORDINATE;
	return phx_agents_find_in_box(Sim.Get(), Def, {-Limit, -Limit}, {Limit, Limit}, Out, Room, Count);
}
}

TArray<FPhalanxAgent> UPhalanxQueryLibrary::FindAllAgents(const UObject* WorldContextObject, FPhalanxFilter Filter)
{
	return Phalanx::ToAgents(Phalanx::FindAgents(WorldContextObject, Filter, &Phalanx::FindEverywhere));
}

TArray<FPhalanxAgent> UPhalanxQueryLibrary::FindAgentsInCircle(const UObject* WorldContextObject, FVector Center, float Radius, FPhalanxFilter Filter)
{
	return Phalanx::ToAgents(Phalanx::FindAgents(WorldContextObject, Filter, [&](FPhalanxSimulation& Sim, const PhxFilterDef* Def, PhxAgentId* Out, size_t Room, size_t* Count)
	{
		return phx_agents_find_in_circle(Sim.Get(), Def, Sim.Space.ToLocal2D(Center), Radius, Out, Room, Count);
	}));
}

TArray<FPhalanxAgent> UPhalanxQueryLibrary::FindAgentsInPolygon(const UObject* WorldContextObject, const TArray<FVector>& Corners, FPhalanxFilter Filter)
{
	return Phalanx::ToAgents(Phalanx::FindAgents(WorldContextObject, Filter, [&](FPhalanxSimulation& Sim, const PhxFilterDef* Def, PhxAgentId* Out, size_t Room, size_t* Count)
	{
		return phx_agents_find_in_polygon(Sim.Get(), Def, Sim.Space.ToLocal2D(Corners).data(), Corners.Num(), Out, Room, Count);
	}));
}

TArray<FPhalanxAgent> UPhalanxQueryLibrary::FindNearestAgents(const UObject* WorldContextObject, FVector Center, FPhalanxFilter Filter, int32 Count, float MaxDistance)
{
	const PhxFilterDef Def = Phalanx::ToDef(Filter);
	phx::Agents Ids(FMath::Clamp(Count, 0, PHX_MAX_AGENTS));
	size_t Found = 0;
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return phx_agents_find_nearest(Sim.Get(), &Def, Sim.Space.ToLocal2D(Center), MaxDistance, Ids.data(), Ids.size(), &Found);
	});
	Ids.resize(Found);
	return Phalanx::ToAgents(Ids);
}

TArray<FPhalanxAgent> UPhalanxQueryLibrary::FindAgentsInScreenRectangle(const APlayerController* Player, FVector2D FirstCorner, FVector2D SecondCorner, FPhalanxFilter Filter)
{
	TArray<FPhalanxAgent> Agents;
	const FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(Player);
	if (Simulation == nullptr)
	{
		return Agents;
	}

	const FVector2D Pixels[] = {FirstCorner, FVector2D(SecondCorner.X, FirstCorner.Y), SecondCorner, FVector2D(FirstCorner.X, SecondCorner.Y)};
	std::array<phx::Ray, 4> Rays;
	for (size_t Index = 0; Index < Rays.size(); ++Index)
	{
		FVector Start = FVector::ZeroVector;
		FVector Direction = FVector::ZeroVector;
		if (!Player->DeprojectScreenPositionToWorld(static_cast<float>(Pixels[Index].X), static_cast<float>(Pixels[Index].Y), Start, Direction))
		{
			return Agents;
		}
		Rays[Index] = {Phalanx::ToPoint(Start), Phalanx::ToPoint(Direction)};
	}

	const phx::Frustum Frustum(Rays);
	for (const PhxAgentState& State : Simulation->World.read(Phalanx::FindAgents(Player, Filter, &Phalanx::FindEverywhere)))
	{
		const phx::Point Feet = phx::interpolate(State, Simulation->Clock.alpha(), Simulation->Space.Origin);
		if (Frustum.contains(Feet + phx::Point{0.0, 0.0, State.radius}))
		{
			Agents.Add(Phalanx::ToAgent(State.id));
		}
	}
	return Agents;
}

bool UPhalanxQueryLibrary::TraceForAgent(const UObject* WorldContextObject, FVector Start, FVector End, FPhalanxFilter Filter, FPhalanxAgent& Agent, FVector& Location)
{
	const PhxFilterDef Def = Phalanx::ToDef(Filter);
	PhxRayHit Hit{};
	Location = End;
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		const PhxResult Result = phx_agents_cast_ray(Sim.Get(), &Def, Sim.Space.ToLocal(Start), Sim.Space.ToLocal(End), &Hit, sizeof(Hit));
		Location = Hit.agent != 0 ? Sim.Space.ToLevel(Hit.point) : End;
		return Result;
	});
	Agent = Phalanx::ToAgent(Hit.agent);
	return Agent.IsSet();
}

TArray<FPhalanxAgentState> UPhalanxQueryLibrary::GetAgentStates(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents)
{
	TArray<FPhalanxAgentState> States;
	if (const FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject))
	{
		for (const PhxAgentState& State : Simulation->World.read(Phalanx::ToIds(Agents)))
		{
			FPhalanxAgentState& Out = States.AddDefaulted_GetRef();
			Out.Agent = Phalanx::ToAgent(State.id);
			Out.Location = Simulation->Space.ToLevel(State.position);
			Out.Yaw = State.yaw;
			Out.Velocity = Phalanx::ToVector(State.velocity);
			Out.Goal = Simulation->Space.ToLevel(State.goal);
			Out.Activity = static_cast<EPhalanxActivity>(State.activity);
			Out.Team = Phalanx::FromTeam(State.team);
			Out.Radius = State.radius;
			Out.UserValue = static_cast<int64>(State.user);
		}
	}
	return States;
}

TArray<FTransform> UPhalanxQueryLibrary::GetAgentTransforms(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents)
{
	TArray<FTransform> Transforms;
	if (FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject, EPhalanxWait::No))
	{
		const FPhalanxFrame& Frame = Simulation->Stepper.GetFrame();
		const FTransform Gone(FRotator::ZeroRotator, FVector::ZeroVector, FVector::ZeroVector);
		Transforms.Reserve(Agents.Num());
		for (const FPhalanxAgent& Agent : Agents)
		{
			const int32 Row = Frame.FindRow(Phalanx::ToId(Agent));
			Transforms.Add(Row == INDEX_NONE ? Gone : Frame.Interpolate(Row, Simulation->Clock.alpha(), Simulation->Space.Origin));
		}
	}
	return Transforms;
}

bool UPhalanxQueryLibrary::DoesAgentExist(const UObject* WorldContextObject, FPhalanxAgent Agent)
{
	PhxBool Exists = 0;
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agent_exists(Sim.Get(), Phalanx::ToId(Agent), &Exists); });
	return Exists != 0;
}

FPhalanxAgent UPhalanxQueryLibrary::GetChaseTarget(const UObject* WorldContextObject, FPhalanxAgent Agent, bool& bInRange)
{
	const PhxAgentId Id = Phalanx::ToId(Agent);
	PhxTargetState State{};
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agents_read_targets(Sim.Get(), &Id, 1, &State, sizeof(State)); });
	bInRange = State.in_range != 0;
	return Phalanx::ToAgent(State.target);
}

void UPhalanxQueryLibrary::DrawRoutes(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, bool bWalls, float Duration)
{
	const PhxDebugKinds Kinds = PHX_DEBUG_GOAL | PHX_DEBUG_ROUTE | (bWalls ? PHX_DEBUG_WALL : 0);
	const phx::Agents Ids = Phalanx::ToIds(Agents);
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		std::vector<PhxDebugLine> Lines;
		const PhxResult Result = phx::collect(Lines, [&](PhxDebugLine* Out, size_t Room, size_t* Count)
		{
			return phx_world_debug_lines(Sim.Get(), Kinds, Ids.data(), Ids.size(), Out, sizeof(PhxDebugLine), Room, Count);
		});
		FPhalanxLevel::Draw(Sim, Lines, FLinearColor::Yellow, Duration, 2.f);
		return Result;
	});
}

TArray<FPhalanxAgent> UPhalanxQueryLibrary::FindAgentsInBox(const UObject* WorldContextObject, FVector Low, FVector High, FPhalanxFilter Filter)
{
	return Phalanx::ToAgents(Phalanx::FindAgents(WorldContextObject, Filter, [&](FPhalanxSimulation& Sim, const PhxFilterDef* Def, PhxAgentId* Out, size_t Room, size_t* Count)
	{
		return phx_agents_find_in_box(Sim.Get(), Def, Sim.Space.ToLocal2D(Low), Sim.Space.ToLocal2D(High), Out, Room, Count);
	}));
}
