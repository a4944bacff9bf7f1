#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "PhalanxTypes.h"
#include "PhalanxQueryLibrary.generated.h"

class APlayerController;

/** Finding and reading agents. None of this changes the simulation. */
UCLASS()
class PHALANX_API UPhalanxQueryLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/** All agents that pass the filter. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Queries", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxAgent> FindAllAgents(const UObject* WorldContextObject, FPhalanxFilter Filter);

	/** The agents whose centers lie in a circle. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Queries", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxAgent> FindAgentsInCircle(const UObject* WorldContextObject, FVector Center, float Radius, FPhalanxFilter Filter);

	/** The agents whose centers lie in a convex polygon. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Queries", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxAgent> FindAgentsInPolygon(const UObject* WorldContextObject, const TArray<FVector>& Corners, FPhalanxFilter Filter);

	/** Up to Count agents, nearest first. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Queries", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxAgent> FindNearestAgents(const UObject* WorldContextObject, FVector Center, FPhalanxFilter Filter, int32 Count = 1, float MaxDistance = 10000.f);

	/** The agents behind a rectangle on a player's screen, between two opposite corners in pixels. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Queries")
	static TArray<FPhalanxAgent> FindAgentsInScreenRectangle(const APlayerController* Player, FVector2D FirstCorner, FVector2D SecondCorner, FPhalanxFilter Filter);

	/** The first agent whose capsule a segment meets, as for a click. Walls do not stop it. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Queries", meta = (WorldContext = "WorldContextObject"))
	static bool TraceForAgent(const UObject* WorldContextObject, FVector Start, FVector End, FPhalanxFilter Filter, FPhalanxAgent& Agent, FVector& Location);

	/** One state for each agent, as of the latest step. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Queries", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxAgentState> GetAgentStates(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents);

	/** Where to draw each agent in this frame, at its feet. One that is gone has a scale of zero. It never waits for a step. Not for game rules. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Queries", meta = (WorldContext = "WorldContextObject"))
	static TArray<FTransform> GetAgentTransforms(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents);

	/** Whether an agent exists, living or dying. */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Queries", meta = (WorldContext = "WorldContextObject"))
	static bool DoesAgentExist(const UObject* WorldContextObject, FPhalanxAgent Agent);

	/** Whom an agent is after, if anyone. */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Queries", meta = (WorldContext = "WorldContextObject"))
	static FPhalanxAgent GetChaseTarget(const UObject* WorldContextObject, FPhalanxAgent Agent, bool& bInRange);

	/** Draws the goals and routes of agents, and the walls if asked. A duration of 0 is one frame. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Queries", meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "Agents"))
	static void DrawRoutes(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, bool bWalls = true, float Duration = 0.f);

	/** The agents whose centers lie in a box, between its least and its greatest corner. Z is ignored. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Queries", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxAgent> FindAgentsInBox(const UObject* WorldContextObject, FVector Low, FVector High, FPhalanxFilter Filter);
};
