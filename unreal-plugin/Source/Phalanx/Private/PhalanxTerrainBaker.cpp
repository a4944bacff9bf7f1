#include "PhalanxTerrainBaker.h"

#include "GameFramework/Actor.h"

namespace Phalanx
{
/** In cm. It is about a cell of World Partition's default grid. */
static constexpr double BakeTileSize = 25600.0;

static FPhalanxTraceSettings ToTraces(const FPhalanxBakeSettings& Settings)
{
	FPhalanxTraceSettings Traces;
	Traces.bTraceGround = true;
	Traces.GroundObjectType = Settings.GroundObjectType;
	Traces.TraceUp = static_cast<float>(Settings.Extent.Z);
	Traces.TraceDown = Traces.TraceUp;
	Traces.MaxSlope = Settings.MaxSlope;
	Traces.bTraceObstacles = Settings.bTraceObstacles;
	Traces.ObstacleObjectType = Settings.ObstacleObjectType;
	Traces.StepHeight = Settings.StepHeight;
	return Traces;
}
}

FPhalanxTerrainBaker::FPhalanxTerrainBaker(const UWorld& World, const FVector& Center, const FPhalanxBakeSettings& InSettings)
	: Settings(InSettings)
	, Level(World, FPhalanxSpace(), Phalanx::ToTraces(InSettings))
{
	const double Columns = FMath::CeilToDouble(2.0 * Settings.Extent.X / Settings.CellSize);
	const double Rows = FMath::CeilToDouble(2.0 * Settings.Extent.Y / Settings.CellSize);
	if (!FMath::IsFinite(Columns + Rows) || FMath::Min(Columns, Rows) < 1.0 || FMath::Max(Columns, Rows) > PHX_MAX_MAP_SIDE)
	{
		Failure = FString::Printf(TEXT("The terrain would have %.0f by %.0f cells, but each side must have 1 to 4,096."), Columns, Rows);
		return;
	}
	if (Settings.Surfaces.Num() > 255)
	{
		Failure = FString::Printf(TEXT("The terrain has %d surfaces, but may have 255."), Settings.Surfaces.Num());
		return;
	}

	TileSide = static_cast<int32>(FMath::Clamp(Phalanx::BakeTileSize / Settings.CellSize, 1.0, static_cast<double>(PHX_MAX_MAP_SIDE)));
	Terrain.Corner = Center - FVector(Columns, Rows, 0.0) * (Settings.CellSize / 2.0);
	Terrain.CellSize = Settings.CellSize;
	Terrain.MaxSlope = Settings.MaxSlope;
	Terrain.Surfaces = Settings.Surfaces;

	FPhalanxCells& Cells = Terrain.Cells;
	Cells.Columns = static_cast<int32>(Columns);
	Cells.Rows = static_cast<int32>(Rows);
	Cells.Costs.SetNumZeroed(Cells.Columns * Cells.Rows);
	Cells.Heights.SetNumZeroed(Cells.Costs.Num());
	Cells.Surfaces.SetNumZeroed(Settings.Surfaces.IsEmpty() ? 0 : Cells.Costs.Num());
}

TArray<FPhalanxTerrainBaker::FTile> FPhalanxTerrainBaker::GetTiles() const
{
	TArray<FTile> Tiles;
	for (int32 Row = 0; Row < Terrain.Cells.Rows; Row += TileSide)
	{
		for (int32 Column = 0; Column < Terrain.Cells.Columns; Column += TileSide)
		{
			Tiles.Add(FTile{Column, Row});
		}
	}
	return Tiles;
}

FBox FPhalanxTerrainBaker::GetBounds(const FTile& Tile) const
{
	// The sphere that finds obstacles reaches past its cell, and on a steep slope far above it.
	const double Cell = Settings.CellSize;
	const FVector Margin(Cell, Cell, Settings.Extent.Z + Settings.StepHeight + 6.0 * Cell);
	const FVector First = Terrain.Corner + FVector(Tile.Column * Cell, Tile.Row * Cell, 0.0);
	return FBox(First - Margin, First + FVector(TileSide * Cell, TileSide * Cell, 0.0) + Margin);
}

void FPhalanxTerrainBaker::Trace(const FTile& Tile)
{
	for (int32 Row = Tile.Row; Row < FMath::Min(Tile.Row + TileSide, Terrain.Cells.Rows); ++Row)
	{
		for (int32 Column = Tile.Column; Column < FMath::Min(Tile.Column + TileSide, Terrain.Cells.Columns); ++Column)
		{
			TraceCell(Column, Row);
		}
	}
}

void FPhalanxTerrainBaker::TraceAll()
{
	for (const FTile& Tile : GetTiles())
	{
		Trace(Tile);
	}
}

void FPhalanxTerrainBaker::TraceCell(int32 Column, int32 Row)
{
	const FPhalanxLevel::FSpot Spot = Level.Trace(Terrain.Corner + FVector(Column + 0.5, Row + 0.5, 0.0) * Settings.CellSize, Settings.CellSize / 2.f);
	FPhalanxCells& Cells = Terrain.Cells;
	const int32 Index = Row * Cells.Columns + Column;
	MissedCells += Spot.bMissed ? 1 : 0;
	Cells.Costs[Index] = Spot.bOpen ? 1 : 0;
	Cells.Heights[Index] = static_cast<float>(Spot.Point.Z - Terrain.Corner.Z);
	if (!Cells.Surfaces.IsEmpty())
	{
		Cells.Surfaces[Index] = FindSurface(Spot.Ground);
	}
}

uint8 FPhalanxTerrainBaker::FindSurface(const AActor* Ground) const
{
	for (int32 Index = 0; Ground && Index < Settings.Surfaces.Num(); ++Index)
	{
		if (Ground->ActorHasTag(Settings.Surfaces[Index].ActorTag))
		{
			return static_cast<uint8>(Index + 1);
		}
	}
	return 0;
}

FString FPhalanxTerrainBaker::Finish()
{
	FPhalanxCells& Cells = Terrain.Cells;
	if (Failure.IsEmpty() && !Cells.Costs.Contains(static_cast<uint8>(1)))
	{
		Failure = TEXT("The terrain was not baked, because the box holds no open ground of that object type.");
	}

	// A wall takes the height of the open cell before it, so that agents beside it stay on the ground.
	float Height = 0.f;
	for (int32 Index = 0; Index < Cells.Costs.Num(); ++Index)
	{
		Height = Cells.Costs[Index] != 0 ? Cells.Heights[Index] : Height;
		Cells.Heights[Index] = Height;
	}
	return Failure;
}
