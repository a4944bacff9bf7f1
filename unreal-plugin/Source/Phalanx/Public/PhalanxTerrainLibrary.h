#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "PhalanxFormationTypes.h"
#include "PhalanxTerrainLibrary.generated.h"

class UPhalanxTerrainAsset;

/** The ground that agents walk on. Until it is baked, it is open and flat at the origin's height. */
UCLASS()
class PHALANX_API UPhalanxTerrainLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/**
	 * Replaces the terrain by tracing a box of the level, once or twice for each cell. Obstacles stay.
	 * It only finds what is loaded, so a partitioned world should use a Phalanx Terrain Actor instead.
	 * In network mode call it on the server, before the match starts.
	 */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Terrain", meta = (WorldContext = "WorldContextObject"))
	static bool BakeTerrain(const UObject* WorldContextObject, FVector Center, FPhalanxBakeSettings Settings);

	/** Leaves open, flat ground. Obstacles stay. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Terrain", meta = (WorldContext = "WorldContextObject"))
	static bool ClearTerrain(const UObject* WorldContextObject);

	/** Adds a convex obstacle, under a name that no other has, and ejects the agents beneath it. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Terrain", meta = (WorldContext = "WorldContextObject"))
	static bool AddObstacle(const UObject* WorldContextObject, FName ObstacleName, const TArray<FVector>& Corners);

	/** Removes the obstacle that was added under this name. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Terrain", meta = (WorldContext = "WorldContextObject"))
	static bool RemoveObstacle(const UObject* WorldContextObject, FName ObstacleName);

	/** The point of the terrain above or below a location. */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Terrain", meta = (WorldContext = "WorldContextObject"))
	static FVector ProjectToGround(const UObject* WorldContextObject, FVector Location);

	/** Whether a circle is on the terrain, and clear of walls and obstacles. Agents do not count. */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Terrain", meta = (WorldContext = "WorldContextObject"))
	static bool IsGroundFree(const UObject* WorldContextObject, FVector Location, float Radius = 40.f);

	/** Replaces the terrain with one that was baked in the editor. All peers can do that in the logic frame, so that it need not travel. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Terrain", meta = (WorldContext = "WorldContextObject"))
	static bool LoadTerrain(const UObject* WorldContextObject, const UPhalanxTerrainAsset* Asset);

	/** Replaces the terrain with cells of your own, as for a generated map. Obstacles stay. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Terrain", meta = (WorldContext = "WorldContextObject"))
	static bool SetTerrain(const UObject* WorldContextObject, const FPhalanxTerrain& Terrain);

	/**
	 * Changes a rectangle of the terrain. Each array has a value for every cell of it, row by row, or is empty to keep the present ones.
	 * @param Heights In cm above BaseHeight, which is a Z of the level.
	 */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Terrain", meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "Costs,Heights"))
	static bool PatchTerrain(const UObject* WorldContextObject, int32 FirstColumn, int32 FirstRow, int32 Columns, int32 Rows, const TArray<uint8>& Costs, const TArray<float>& Heights, double BaseHeight);

	/** Changes the surfaces of a rectangle, as when a river freezes. 0 is plain ground, and 1 is the first of the terrain's surfaces. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Terrain", meta = (WorldContext = "WorldContextObject"))
	static bool PatchSurfaces(const UObject* WorldContextObject, int32 FirstColumn, int32 FirstRow, int32 Columns, int32 Rows, const TArray<uint8>& Surfaces);

	/** As Add Obstacle, for one that lets some through, such as a gate or a fence. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Terrain", meta = (WorldContext = "WorldContextObject"))
	static bool AddPassableObstacle(const UObject* WorldContextObject, FName ObstacleName, const TArray<FVector>& Corners, FPhalanxPassage Passage);
};
