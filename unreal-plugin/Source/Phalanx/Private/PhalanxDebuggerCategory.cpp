#include "PhalanxDebuggerCategory.h"

#if WITH_GAMEPLAY_DEBUGGER

#include "GameFramework/PlayerController.h"
#include "GameplayDebuggerTypes.h"
#include "PhalanxDebugLibrary.h"
#include "PhalanxLevel.h"
#include "PhalanxPerceptionLibrary.h"
#include "PhalanxQueryLibrary.h"
#include "PhalanxSimulation.h"

namespace Phalanx
{
/** The first selected agent, or else the one nearest to where the player looks at the ground. */
static FPhalanxAgent ChooseAgentToDebug(const FPhalanxSimulation& Simulation, const APlayerController& Player)
{
	for (const FPhalanxAgent& Agent : Simulation.Renderer.GetSelection())
	{
		if (UPhalanxQueryLibrary::DoesAgentExist(&Player, Agent))
		{
			return Agent;
		}
	}

	FVector Eye = FVector::ZeroVector;
	FRotator Gaze = FRotator::ZeroRotator;
	Player.GetPlayerViewPoint(Eye, Gaze);
	float GroundZ = 0.f;
	phx_ground_height(Simulation.Get(), Simulation.Space.ToLocal2D(Eye), &GroundZ);
	const FVector Direction = Gaze.Vector();
	const double Height = FMath::Max(Eye.Z - Simulation.Space.Origin.z - GroundZ, 0.0);
	const FVector Spot = Eye + Direction * (Height / FMath::Max(-Direction.Z, 0.1));

	// A camera can be outside the simulation's coordinates, which is nothing to log in each frame.
	PhxAgentId Nearest = 0;
	size_t Count = 0;
	phx_agents_find_nearest(Simulation.Get(), nullptr, Simulation.Space.ToLocal2D(Spot), PHX_MAX_COORDINATE, &Nearest, 1, &Count);
	return ToAgent(Nearest);
}

static void DrawSensesAndTarget(const FPhalanxSimulation& Simulation, const APlayerController& Player, FPhalanxAgent Agent)
{
	bool bInRange = false;
	const FPhalanxAgent Quarry = UPhalanxQueryLibrary::GetChaseTarget(&Player, Agent, bInRange);
	const std::vector<PhxAgentState> States = Simulation.World.read({ToId(Agent), ToId(Quarry)});
	const PhxVec3 Feet = States[0].position;
	const std::vector<PhxDebugLine> ToSensed = ToValues<PhxDebugLine>(UPhalanxPerceptionLibrary::GetMemories(&Player, Agent), [&](const FPhalanxMemory& Memory)
	{
		return PhxDebugLine{Feet, Simulation.Space.ToLocal(Memory.Location), 0};
	});
	FPhalanxLevel::Draw(Simulation, ToSensed, FLinearColor::Green, 0.f, 2.f);

	// A pole, to show which agent it is.
	FPhalanxLevel::Draw(Simulation, {PhxDebugLine{Feet, {Feet.x, Feet.y, Feet.z + 400.f}, 0}}, FLinearColor::Yellow, 0.f, 8.f);
	if (States[1].id != 0)
	{
		FPhalanxLevel::Draw(Simulation, {PhxDebugLine{Feet, States[1].position, 0}}, FLinearColor::Red, 0.f, 6.f);
	}
}
}

FPhalanxDebuggerCategory::FPhalanxDebuggerCategory()
{
	// Agents are not actors.
	bShowOnlyWithDebugActor = false;
}

TSharedRef<FGameplayDebuggerCategory> FPhalanxDebuggerCategory::MakeInstance()
{
	return MakeShared<FPhalanxDebuggerCategory>();
}

void FPhalanxDebuggerCategory::DrawData(APlayerController* OwnerPC, FGameplayDebuggerCanvasContext& CanvasContext)
{
	const FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(OwnerPC);
	const FPhalanxAgent Agent = Simulation ? Phalanx::ChooseAgentToDebug(*Simulation, *OwnerPC) : FPhalanxAgent();
	if (!Agent.IsSet())
	{
		CanvasContext.Printf(TEXT("{yellow}There are no agents."));
		return;
	}
	for (const FString& Line : UPhalanxDebugLibrary::DescribeAgent(OwnerPC, Agent))
	{
		CanvasContext.Printf(TEXT("{white}%s"), *Line);
	}
	UPhalanxQueryLibrary::DrawRoutes(OwnerPC, {Agent}, false);
	Phalanx::DrawSensesAndTarget(*Simulation, *OwnerPC, Agent);
}

#endif
