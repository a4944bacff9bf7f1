#pragma once

#include "PhalanxLevel.h"
#include "PhalanxTerrainTypes.h"

/** Traces a box of a level into cells. The result does not depend on the order of the tiles. */
class FPhalanxTerrainBaker
{
public:
	/** A square of cells, by its first one. */
	struct FTile
	{
		int32 Column = 0;
		int32 Row = 0;
	};

	FPhalanxTerrainBaker(const UWorld& World, const FVector& Center, const FPhalanxBakeSettings& InSettings);

	/** None if the settings are bad. */
	TArray<FTile> GetTiles() const;

	/** All that must be loaded to trace a tile. */
	FBox GetBounds(const FTile& Tile) const;

	void Trace(const FTile& Tile);
	void TraceAll();

	/** Call it after the last tile. It says why there is no terrain, or is empty. */
	FString Finish();

	const FPhalanxTerrain& GetTerrain() const { return Terrain; }
	int32 GetMissedCells() const { return MissedCells; }

private:
	void TraceCell(int32 Column, int32 Row);
	uint8 FindSurface(const AActor* Ground) const;

	FPhalanxBakeSettings Settings;
	FPhalanxLevel Level;
	FPhalanxTerrain Terrain;
	FString Failure;
	int32 TileSide = 1;
	int32 MissedCells = 0;
};
