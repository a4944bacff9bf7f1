#pragma once

#include "CoreMinimal.h"
#include "PhalanxOrderSettings.generated.h"

/** How a move order is carried out. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxMoveSettings
{
	GENERATED_BODY()

	/** An agent has arrived within this distance of its goal. About 20 cm suits formation slots. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float AcceptanceRadius = 100.f;

	/** The direction to face at the end, or zero for none. Z is ignored. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FVector Facing = FVector::ZeroVector;

	/** Slows the quicker agents so that the group arrives together. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bMatchSpeed = false;

	/** The move ends as stuck after this long without a way through. 0 is never. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float StuckTime = 10.f;

	/** Agents chase the hostiles that they sense on the way, and then go on. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bAttack = false;

	/** The move never ends as unreachable or stuck. Agents wait at the wall that they came to, and go on when a way opens. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bPersist = false;
};

/** How a patrol is walked. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxPatrolSettings
{
	GENERATED_BODY()

	/** Without waypoints, agents walk to random points within this distance of their posts. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float Radius = 1000.f;

	/** The least time to stay at each point. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float PauseMin = 0.f;

	/** The most time to stay there. Less than the least means the least. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float PauseMax = 0.f;

	/** Scales their speed. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "100"))
	float SpeedMultiplier = 1.f;

	/** A point is reached within this distance. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float AcceptanceRadius = 50.f;

	/** Turns round at the last waypoint, instead of going on to the first. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bBackAndForth = false;

	/** Whether they chase the hostiles that they sense. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bAttack = true;
};

/** How agents escort another, their ward. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxGuardSettings
{
	GENERATED_BODY()

	/** The gap that they keep to it. A large group forms further ranks beyond that. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float Distance = 200.f;

	/** Whether they take on the hostiles that they or the ward sense. If not, they only follow. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bAttack = true;

	/** How far beyond their distance they go to fight. 0 is no limit. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float Leash = 1500.f;
};

/** How a squad's march is carried out. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxMarchSettings
{
	GENERATED_BODY()

	/** The direction to face at the end, or zero for the one that it arrives in. Z is ignored. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FVector Facing = FVector::ZeroVector;

	/** The distance between the outermost files of a grid or a triangle from now on. 0 leaves it as it is. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float Width = 0.f;

	/** The most speed. 0 is that of the slowest member. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "100000", ForceUnits = "cm/s"))
	float Speed = 0.f;

	/** The march ends as stuck after this long without a way through. 0 is never. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float StuckTime = 10.f;

	/** The squad fights the hostiles that come into its reach, and then goes on. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bAttack = false;
};
