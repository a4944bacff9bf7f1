#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "PhalanxTypes.h"
#include "PhalanxDebugLibrary.generated.h"

/** Why an agent is not on its way. */
UENUM(BlueprintType)
enum class EPhalanxHoldup : uint8
{
	/** It is on its way. */
	None,
	/** It is dying. */
	Dying,
	/** It is a building, or not movable. */
	Immovable,
	/** It moves only when the host drives it. */
	HostDriven,
	/** It was told to hold its ground. */
	Holding,
	/** Its stop latch is set. */
	Stopped,
	/** It is stunned. */
	Stunned,
	/** Its speed is 0. */
	NoSpeed,
	/** Its target is in range. */
	InRange,
	/** It waits for a place in range of its target. */
	NoPlace,
	/** It waits for a way to open. */
	ShutOut,
	/** It waits for its turn at a narrow passage. */
	Queuing,
	/** Its route has not been found yet. */
	RoutePending,
	/** No route leads nearer to its goal. */
	Unreachable,
	/** Others are in its way. */
	Blocked,
	/** It stands in its place. */
	InPlace,
	/** It has no order. */
	NoOrder
};

/** An agent's move order, and what keeps it from walking. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxOrderState
{
	GENERATED_BODY()

	/** Why it is not on its way, whatever its order. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	EPhalanxHoldup Holdup = EPhalanxHoldup::None;

	/** The present goal and those that are queued. With 0 it has no move. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 GoalCount = 0;

	/** The present goal as the order gave it, at the origin's height. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FVector Goal = FVector::ZeroVector;

	/** Whether it is an attack-move. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	bool bAttack = false;

	/** Whether the move waits for a chase to end. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	bool bSuspended = false;
};

/** What the simulation holds. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxStatistics
{
	GENERATED_BODY()

	/** With the dying. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 Agents = 0;

	/** Of all teams. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 Squads = 0;

	/** Those in flight. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 Projectiles = 0;

	/** The memory in use, with caches. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int64 Bytes = 0;

	/** The time of each pass of the latest step. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	TMap<FName, float> PassMilliseconds;
};

/** Looking inside the simulation. */
UCLASS()
class PHALANX_API UPhalanxDebugLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/** An agent's move order, and why it is not on its way. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Debugging", meta = (WorldContext = "WorldContextObject"))
	static FPhalanxOrderState GetAgentOrder(const UObject* WorldContextObject, FPhalanxAgent Agent);

	/** An agent's order, route, target and senses in words, as the Gameplay Debugger shows them. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Debugging", meta = (WorldContext = "WorldContextObject"))
	static TArray<FString> DescribeAgent(const UObject* WorldContextObject, FPhalanxAgent Agent);

	/** What the simulation holds, and where the latest step's time went. It differs between peers, so it is not for game rules. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Debugging", meta = (WorldContext = "WorldContextObject"))
	static FPhalanxStatistics GetStatistics(const UObject* WorldContextObject);

	/**
	 * The library's release, such as 1.2.3.
	 * @param SimulationVersion It changes whenever results do, so the peers of a match must have the same.
	 */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Debugging")
	static FString GetPhalanxVersion(int32& SimulationVersion);
};
