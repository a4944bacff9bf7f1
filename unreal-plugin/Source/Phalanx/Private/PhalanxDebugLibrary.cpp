#include "PhalanxDebugLibrary.h"

#include "PhalanxCombatLibrary.h"
#include "PhalanxPerceptionLibrary.h"
#include "PhalanxQueryLibrary.h"
#include "PhalanxSimulation.h"
#include "PhalanxSquadLibrary.h"

namespace Phalanx
{
static constexpr int32 MostMemoryLines = 8;

static const TCHAR* ToWords(EPhalanxHoldup Holdup)
{
	static const TCHAR* const Sentences[] = {
		TEXT("It is on its way."),
		TEXT("It is dying."),
		TEXT("It is a building, or not movable."),
		TEXT("It moves only when the host drives it."),
		TEXT("It was told to hold its ground."),
		TEXT("Its stop latch is set."),
		TEXT("It is stunned."),
		TEXT("Its speed is 0."),
		TEXT("Its target is in range."),
		TEXT("It waits for a place in range of its target."),
		TEXT("It waits for a way to open."),
		TEXT("It waits for its turn at a narrow passage."),
		TEXT("Its route has not been found yet."),
		TEXT("No route leads nearer to its goal."),
		TEXT("Others are in its way."),
		TEXT("It stands in its place."),
		TEXT("It has no order."),
	};
	return static_cast<size_t>(Holdup) < UE_ARRAY_COUNT(Sentences) ? Sentences[static_cast<int32>(Holdup)] : TEXT("");
}

static const TCHAR* ToWords(EPhalanxActivity Activity)
{
	static const TCHAR* const Words[] = {
		TEXT("gone"), TEXT("idle"), TEXT("moving"), TEXT("holding"), TEXT("returning"), TEXT("dying"),
		TEXT("chasing"), TEXT("patrolling"), TEXT("withdrawing"), TEXT("guarding"), TEXT("in rank"),
	};
	return Words[static_cast<int32>(Activity)];
}

static FString DescribeOrder(const UObject* WorldContextObject, const FPhalanxAgentState& State)
{
	FString Line = FString::Printf(TEXT("Order: %s"), ToWords(State.Activity));
	FVector2D Place = FVector2D::ZeroVector;
	const FPhalanxSquad Squad = UPhalanxSquadLibrary::GetAgentSquad(WorldContextObject, State.Agent, Place);
	if (Squad.IsSet())
	{
		Line += FString::Printf(TEXT(" in squad %lld"), Squad.Id);
	}
	const FPhalanxOrderState Order = UPhalanxDebugLibrary::GetAgentOrder(WorldContextObject, State.Agent);
	if (Order.GoalCount > 0)
	{
		Line += FString::Printf(TEXT(", %s to (%.0f, %.0f) with %d more queued"), Order.bAttack ? TEXT("attack-move") : TEXT("move"), Order.Goal.X, Order.Goal.Y, Order.GoalCount - 1);
	}
	return Line + TEXT(". ") + ToWords(Order.Holdup);
}

static FString DescribeRoute(const FPhalanxSimulation& Simulation, const FPhalanxAgentState& State)
{
	const PhxAgentId Id = ToId(State.Agent);
	std::vector<PhxDebugLine> Legs;
	phx::collect(Legs, [&](PhxDebugLine* Out, size_t Room, size_t* Count) { return phx_world_debug_lines(Simulation.Get(), PHX_DEBUG_ROUTE, &Id, 1, Out, sizeof(PhxDebugLine), Room, Count); });
	double Length = 0.0;
	for (const PhxDebugLine& Leg : Legs)
	{
		Length += FVector::Dist(ToVector(Leg.from), ToVector(Leg.to));
	}
	return Legs.empty() ? FString(TEXT("Route: none")) : FString::Printf(TEXT("Route: %.0f cm in %d legs"), Length, static_cast<int32>(Legs.size()));
}

static FString DescribeTarget(const UObject* WorldContextObject, FPhalanxAgent Agent)
{
	bool bInRange = false;
	const FPhalanxAgent Quarry = UPhalanxQueryLibrary::GetChaseTarget(WorldContextObject, Agent, bInRange);
	return Quarry.IsSet() ? FString::Printf(TEXT("Target: agent %lld, %s"), Quarry.Id, bInRange ? TEXT("in range") : TEXT("out of range")) : FString(TEXT("Target: none"));
}

static FString DescribeMemory(const FPhalanxMemory& Memory, const FVector& From)
{
	static const TCHAR* const Senses[] = {TEXT("sight"), TEXT("hearing"), TEXT("damage"), TEXT("touch"), TEXT("team"), TEXT("a custom sense")};
	return FString::Printf(TEXT("  %s agent %lld by %s, %.0f cm away"), Memory.bIsCurrent ? TEXT("Senses") : TEXT("Remembers"), Memory.Other.Id, Senses[static_cast<int32>(Memory.Sense)], FVector::Dist(From, Memory.Location));
}
}

FPhalanxOrderState UPhalanxDebugLibrary::GetAgentOrder(const UObject* WorldContextObject, FPhalanxAgent Agent)
{
	FPhalanxOrderState Result;
	if (const FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject))
	{
		const PhxOrderState Order = Simulation->World.read_orders({Phalanx::ToId(Agent)})[0];
		Result.Holdup = static_cast<EPhalanxHoldup>(Order.holdup);
		Result.GoalCount = static_cast<int32>(Order.goal_count);
		Result.Goal = Simulation->Space.ToLevel(PhxVec3{Order.goal.x, Order.goal.y, 0.f});
		Result.bAttack = Order.attack != 0;
		Result.bSuspended = Order.suspended != 0;
	}
	return Result;
}

TArray<FString> UPhalanxDebugLibrary::DescribeAgent(const UObject* WorldContextObject, FPhalanxAgent Agent)
{
	if (!UPhalanxQueryLibrary::DoesAgentExist(WorldContextObject, Agent))
	{
		return {FString(TEXT("There is no such agent."))};
	}
	const FPhalanxSimulation& Simulation = *FPhalanxSimulation::Find(WorldContextObject);
	const FPhalanxAgentState State = UPhalanxQueryLibrary::GetAgentStates(WorldContextObject, {Agent})[0];
	const FPhalanxCombatState Combat = UPhalanxCombatLibrary::GetCombatStates(WorldContextObject, {Agent})[0];
	TArray<FString> Lines = {
		FString::Printf(TEXT("Agent %lld of team %d, with health %d of %d"), Agent.Id, State.Team, Combat.Health, Combat.MaxHealth),
		Phalanx::DescribeOrder(WorldContextObject, State),
		Phalanx::DescribeRoute(Simulation, State),
		Phalanx::DescribeTarget(WorldContextObject, Agent),
	};
	const TArray<FPhalanxMemory> Memories = UPhalanxPerceptionLibrary::GetMemories(WorldContextObject, Agent);
	Lines.Add(FString::Printf(TEXT("Senses: %d sensed or remembered"), Memories.Num()));
	for (int32 Index = 0; Index < FMath::Min(Memories.Num(), Phalanx::MostMemoryLines); ++Index)
	{
		Lines.Add(Phalanx::DescribeMemory(Memories[Index], State.Location));
	}
	return Lines;
}

FPhalanxStatistics UPhalanxDebugLibrary::GetStatistics(const UObject* WorldContextObject)
{
	FPhalanxStatistics Result;
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		const FPhalanxCounts Counts(Sim.World);
		Result.Agents = static_cast<int32>(Counts.Agents);
		Result.Squads = static_cast<int32>(Counts.Squads);
		Result.Projectiles = static_cast<int32>(Counts.Projectiles);
		Result.Bytes = static_cast<int64>(Counts.Bytes);

		std::vector<PhxPassTime> Passes;
		const PhxResult Outcome = phx::collect(Passes, [&Sim](PhxPassTime* Out, size_t Room, size_t* Count) { return phx_world_pass_times(Sim.Get(), Out, sizeof(PhxPassTime), Room, Count); });
		for (const PhxPassTime& Pass : Passes)
		{
			Result.PassMilliseconds.Add(FName(UTF8_TO_TCHAR(Pass.name)), static_cast<float>(Pass.nanoseconds) / 1e6f);
		}
		return Outcome;
	});
	return Result;
}

FString UPhalanxDebugLibrary::GetPhalanxVersion(int32& SimulationVersion)
{
	SimulationVersion = static_cast<int32>(phx_simulation_version());
	return UTF8_TO_TCHAR(phx_version_string());
}
