#pragma once

#include "CoreMinimal.h"
#include "PhalanxTerrainTypes.generated.h"

/** A kind of ground, such as water or a wood. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxSurface
{
	GENERATED_BODY()

	/** A bake gives this surface to the cells on an actor with this tag. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FName ActorTag;

	/** The kinds of movement that may enter it, one bit each. It is a wall to the others. Only the first 16 count. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (Bitmask))
	int32 OpenTo = 65535;

	/** The share of their speed that walkers keep on it. Routes weigh the time lost. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0.05", ClampMax = "1"))
	float Speed = 1.f;

	/** Whether it blocks feet only, even where it is a wall. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bSeeThrough = false;
};

/** Whom an obstacle lets through, as a gate or a fence does. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxPassage
{
	GENERATED_BODY()

	/** The kinds of movement that pass it, one bit each. Only the first 16 count. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (Bitmask))
	int32 OpenTo = 0;

	/** The team whose agents pass it, or -1 for none. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "-1", ClampMax = "255"))
	int32 OwnerTeam = -1;

	/** Whether it blocks feet only. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bSeeThrough = false;
};

/** A rectangle of cells. Each array has a value for every cell, at row * Columns + column, or is empty. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxCells
{
	GENERATED_BODY()

	/** Cells along X. */
	UPROPERTY(VisibleAnywhere, BlueprintReadWrite, Category = "Phalanx")
	int32 Columns = 0;

	/** Cells along Y. */
	UPROPERTY(VisibleAnywhere, BlueprintReadWrite, Category = "Phalanx")
	int32 Rows = 0;

	/** 0 is a wall, and 1 to 255 multiply the length of a route. */
	UPROPERTY(BlueprintReadWrite, Category = "Phalanx")
	TArray<uint8> Costs;

	/** In cm above the terrain's corner. */
	UPROPERTY(BlueprintReadWrite, Category = "Phalanx")
	TArray<float> Heights;

	/** 0 is plain ground, and 1 is the first of the terrain's surfaces. */
	UPROPERTY(BlueprintReadWrite, Category = "Phalanx")
	TArray<uint8> Surfaces;
};

/** A whole terrain. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxTerrain
{
	GENERATED_BODY()

	/** The corner with the least X and Y, in the level. Heights count from its Z. */
	UPROPERTY(VisibleAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FVector Corner = FVector::ZeroVector;

	/** The side of a cell. */
	UPROPERTY(VisibleAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ForceUnits = "cm"))
	float CellSize = 100.f;

	/** Steeper cells are walls. */
	UPROPERTY(VisibleAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ForceUnits = "deg"))
	float MaxSlope = 45.f;

	/** Its kinds of ground, up to 255. */
	UPROPERTY(VisibleAnywhere, BlueprintReadWrite, Category = "Phalanx")
	TArray<FPhalanxSurface> Surfaces;

	/** Its cells, up to 4,096 along each side. */
	UPROPERTY(VisibleAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FPhalanxCells Cells;
};
