#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "PhalanxPathLibrary.generated.h"

/** The body that a question about the ground is asked for. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxWalker
{
	GENERATED_BODY()

	/** Its capsule's radius. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "1", ClampMax = "10000", ForceUnits = "cm"))
	float Radius = 40.f;

	/** Which surfaces and obstacles are open to it. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "15"))
	int32 MovementKind = 0;

	/** It passes the obstacles that this team owns. -1 is none. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "-1", ClampMax = "255"))
	int32 Team = 0;
};

/** The way that a lone agent would take. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxPath
{
	GENERATED_BODY()

	/** Whether it ends at the goal. If not, it ends where an agent would stop. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	bool bReachable = false;

	/** As seen from above, in cm. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	float Length = 0.f;

	/** Its corners, with both ends. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	TArray<FVector> Points;
};

/** Questions about the ground. Agents do not count in them, but buildings do. */
UCLASS()
class PHALANX_API UPhalanxPathLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/** The way that a lone agent would take. It starts at the nearest free ground. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Paths", meta = (WorldContext = "WorldContextObject"))
	static FPhalanxPath FindPath(const UObject* WorldContextObject, FVector From, FVector To, FPhalanxWalker Walker);

	/** The path from each point of From to that of To. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Paths", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxPath> FindPaths(const UObject* WorldContextObject, const TArray<FVector>& From, const TArray<FVector>& To, FPhalanxWalker Walker);

	/** Whether the walker can get from each point of From to that of To, and stand there. It costs far less than the paths. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Paths", meta = (WorldContext = "WorldContextObject"))
	static TArray<bool> CanReach(const UObject* WorldContextObject, const TArray<FVector>& From, const TArray<FVector>& To, FPhalanxWalker Walker);

	/** Whether each point of To can be seen from that of From, by the rule that agents' sight follows. The heights are in cm above the ground; an agent's is the top of its capsule. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Paths", meta = (WorldContext = "WorldContextObject"))
	static TArray<bool> HasLinesOfSight(const UObject* WorldContextObject, const TArray<FVector>& From, const TArray<FVector>& To, float FromHeight = 80.f, float ToHeight = 80.f, bool bHillsHide = false);

	/** For each location, the nearest at which the walker can stand. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Paths", meta = (WorldContext = "WorldContextObject"))
	static TArray<FVector> FindNearestFreeGround(const UObject* WorldContextObject, const TArray<FVector>& Locations, FPhalanxWalker Walker);

	/** The terrain's Z at each location. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Paths", meta = (WorldContext = "WorldContextObject"))
	static TArray<double> GetGroundHeights(const UObject* WorldContextObject, const TArray<FVector>& Locations);

	/** Builds the routes for walkers like this one while the game loads, so that their first far order need not wait. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Paths", meta = (WorldContext = "WorldContextObject"))
	static bool PrepareRoutes(const UObject* WorldContextObject, FPhalanxWalker Walker);
};
