#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "PhalanxOrderSettings.h"
#include "PhalanxTypes.h"
#include "PhalanxOrderLibrary.generated.h"

/** Orders. Agents that are gone are skipped, each with its own goal. */
UCLASS()
class PHALANX_API UPhalanxOrderLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/**
	 * Orders a walk.
	 * @param Goals One for the group, or one for each agent.
	 * @param bQueue Adds a waypoint after the present move, instead of replacing it.
	 */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Orders", meta = (WorldContext = "WorldContextObject"))
	static bool MoveAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, const TArray<FVector>& Goals, FPhalanxMoveSettings Settings, bool bQueue = false);

	/** Ends any order or hold. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Orders", meta = (WorldContext = "WorldContextObject"))
	static bool StopAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents);

	/** Makes agents stand their ground until the next order. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Orders", meta = (WorldContext = "WorldContextObject"))
	static bool HoldPosition(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents);

	/** Orders a chase. If the target is not set, each agent goes after the nearest hostile that it senses. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Orders", meta = (WorldContext = "WorldContextObject"))
	static bool ChaseAgent(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxAgent Quarry);

	/** Orders a patrol. One waypoint means there and back, and none means random points about each agent's post. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Orders", meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "Waypoints"))
	static bool Patrol(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, const TArray<FVector>& Waypoints, FPhalanxPatrolSettings Settings);

	/** Puts agents on the free ground nearest to one location each, or moves the group's middle to a single one. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Orders", meta = (WorldContext = "WorldContextObject"))
	static bool TeleportAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, const TArray<FVector>& Locations);

	/** Shoves agents at once, as far as walls allow. Their posts stay. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Orders", meta = (WorldContext = "WorldContextObject"))
	static bool DisplaceAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FVector Offset);

	/** Says where host-driven agents are after the next step, with one location each. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Orders", meta = (WorldContext = "WorldContextObject"))
	static bool DriveAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, const TArray<FVector>& Locations);

	/** Orders an escort, until the next order or until the ward dies. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Orders", meta = (WorldContext = "WorldContextObject"))
	static bool GuardAgent(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxAgent Ward, FPhalanxGuardSettings Settings);
};
