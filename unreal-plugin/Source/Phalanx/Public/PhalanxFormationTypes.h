#pragma once

#include "CoreMinimal.h"
#include "Engine/EngineTypes.h"
#include "PhalanxTerrainTypes.h"
#include "PhalanxFormationTypes.generated.h"

/** How agents get their goals. */
UENUM(BlueprintType)
enum class EPhalanxAssignmentMode : uint8
{
	/** Moves the agents rigidly, as they stand. The shape is not used. */
	KeepFormation,
	/** Deals out the shape's slots so that the summed squared distance is least. */
	ReformTheLine
};

/** Which of an agent's sizes it needs room for. */
UENUM(BlueprintType)
enum class EPhalanxBoundMode : uint8
{
	/** Its capsule's radius. */
	FromCollider,
	/** The long axis of its avoidance ellipse. */
	FromAvoidance
};

/** How points are checked against the level's collision. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxTraceSettings
{
	GENERATED_BODY()

	/** Takes heights from line traces. A point without ground, or on too steep a slope, is blocked. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bTraceGround = false;

	/** The object type that counts as ground. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bTraceGround"))
	TEnumAsByte<ECollisionChannel> GroundObjectType = ECC_WorldStatic;

	/** A trace starts this far above the point. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bTraceGround", ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float TraceUp = 500.f;

	/** A trace ends this far below the point. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bTraceGround", ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float TraceDown = 2000.f;

	/** The steepest ground that agents can stand on. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bTraceGround", ClampMin = "0", ClampMax = "90", ForceUnits = "deg"))
	float MaxSlope = 45.f;

	/** Blocks a point if a sphere of the agent's size above it overlaps anything. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bTraceObstacles = false;

	/** The object type that counts as an obstacle. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bTraceObstacles"))
	TEnumAsByte<ECollisionChannel> ObstacleObjectType = ECC_WorldStatic;

	/** The gap between the ground and that sphere. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bTraceObstacles", ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float StepHeight = 45.f;
};

/** What all formation shapes have. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxShape
{
	GENERATED_BODY()

	/** Where the formation faces. Z is ignored. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FVector Direction = FVector::ForwardVector;

	/** In cm. In a grid X is between ranks and Y between files. In the other shapes X is along a row or ring, and Y between them. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "1", ClampMax = "100000"))
	FVector2D Spacing = FVector2D(120.0, 120.0);

	/** Shifts every slot, in cm: X along the direction and Y to its right. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FVector2D Offset = FVector2D::ZeroVector;

	/** The yaw by which Keep Formation turns the agents about their middle. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "-360", ClampMax = "360", ForceUnits = "deg"))
	float KeepRotation = 0.f;

	/** Whether a shape with too few usable slots grows outward, or the request fails. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bMayGrow = true;

	/** With both traces off, slots are checked against Phalanx's own terrain and obstacles instead. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FPhalanxTraceSettings Traces;

	/** One for each agent, or none. Lower ranks stand in front. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	TArray<uint8> Ranks;

	/** Chooses and checks the slots in the background too, so that a large request costs the game thread little. Not with traces. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bInBackground = false;
};

/** Ranks and files. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxGridShape : public FPhalanxShape
{
	GENERATED_BODY()

	/** Depth and width between the outermost slots, in cm. An axis of 0 is as large as needed. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "4000000"))
	FVector2D Region = FVector2D::ZeroVector;
};

/** Rings, which may be cut to a sector or a regular polygon. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxCircleShape : public FPhalanxShape
{
	GENERATED_BODY()

	/** The radius of the first ring. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float InnerRadius = 0.f;

	/** The greatest radius. 0 is as large as needed. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float OuterRadius = 0.f;

	/** The part of the circle that is used, centred on the direction. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "1", ClampMax = "360", ForceUnits = "deg"))
	float SectorAngle = 360.f;

	/** Three or more make it a regular polygon with so many sides. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1024"))
	int32 Segments = 0;

	/** The angle from the direction to a vertex of that polygon. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "Segments > 2", ClampMin = "-360", ClampMax = "360", ForceUnits = "deg"))
	float PolygonRotation = 0.f;
};

/** A wedge whose apex points along the direction. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxTriangleShape : public FPhalanxShape
{
	GENERATED_BODY()

	/** Depth and width between the outermost slots, in cm. An axis of 0 is as large as needed. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "4000000"))
	FVector2D Region = FVector2D::ZeroVector;
};

/** Slots of your own. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxCustomShape : public FPhalanxShape
{
	GENERATED_BODY()

	/** In cm from the center, with X along the direction, in the order to fill them. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	TArray<FVector> Slots;
};

/** What a formation node draws when it completes. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxVisualization
{
	GENERATED_BODY()

	/** Marks each slot. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bDrawSlots = false;

	/** Outlines the room that each agent takes on its slot. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bDrawFootprints = false;

	/** Draws a line from each agent to its slot. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bDrawAssignments = false;

	/** The color of the lines. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FLinearColor Color = FLinearColor::Green;

	/** How long they stay. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0.01", ClampMax = "3600", ForceUnits = "s"))
	float Duration = 2.f;

	/** How thick they are. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1000", ForceUnits = "cm"))
	float Thickness = 2.f;
};

/** How the terrain grid is baked from the level. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxBakeSettings
{
	GENERATED_BODY()

	/** Half the size of the box, in cm. Ground is sought from its top to its bottom, and its edge is a wall. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "1", ClampMax = "2000000"))
	FVector Extent = FVector(10000.0, 10000.0, 2000.0);

	/** The side of a cell. There may be 4,096 cells along each axis. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "1", ClampMax = "100000", ForceUnits = "cm"))
	float CellSize = 100.f;

	/** The steepest ground that agents can walk on. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "90", ForceUnits = "deg"))
	float MaxSlope = 45.f;

	/** The object type that counts as ground. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	TEnumAsByte<ECollisionChannel> GroundObjectType = ECC_WorldStatic;

	/** Makes a cell a wall if a sphere of its size above it overlaps anything. That finds walls thinner than a cell. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bTraceObstacles = true;

	/** The object type that counts as an obstacle. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bTraceObstacles"))
	TEnumAsByte<ECollisionChannel> ObstacleObjectType = ECC_WorldStatic;

	/** The gap between the ground and that sphere. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bTraceObstacles", ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float StepHeight = 45.f;

	/** Kinds of ground, such as water or a wood, each under the actors with its tag. Other ground is open to all. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	TArray<FPhalanxSurface> Surfaces;
};
