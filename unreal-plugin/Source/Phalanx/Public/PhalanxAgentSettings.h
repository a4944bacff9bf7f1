#pragma once

#include "CoreMinimal.h"
#include "PhalanxCombatSettings.h"
#include "PhalanxSenseSettings.h"
#include "PhalanxSteeringSettings.h"
#include "PhalanxAgentSettings.generated.h"

/** How an idle agent walks back to its post after it was shoved. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxReturnSettings
{
	GENERATED_BODY()

	/** Whether it returns. If not, an idle agent's post follows it. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bEnable = false;

	/** The walk stops within this distance of the post. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable", ClampMin = "0", ClampMax = "1000000000", ForceUnits = "cm"))
	float AcceptanceRadius = 100.f;

	/** A return starts only beyond this distance. 0 is 2.5 times the acceptance radius. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable", ClampMin = "0", ClampMax = "1000000000", ForceUnits = "cm"))
	float RetriggerRadius = 0.f;

	/** The least time to stay beyond the retrigger radius first. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable", ClampMin = "0", ClampMax = "1000000000", ForceUnits = "s"))
	float InitDelayMin = 0.f;

	/** The most time to stay there first. Less than the least means the least. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable", ClampMin = "0", ClampMax = "1000000000", ForceUnits = "s"))
	float InitDelayMax = 0.f;

	/** Scales its speed while it returns. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable", ClampMin = "0", ClampMax = "1000000000"))
	float MoveSpeedMult = 1.f;

	/** The time for one attempt, with its delay and its waiting. 0 is no limit. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable", ClampMin = "0", ClampMax = "1000000000", ForceUnits = "s"))
	float Timeout = 0.f;

	/** Whether a timeout turns returning off. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable"))
	bool bDisableOnTimeout = false;

	/** For this long after a success, a new attempt inherits the time already spent. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable", ClampMin = "0", ClampMax = "1000000000", ForceUnits = "s"))
	float OscillationWindow = 0.f;

	/** Whether an occupied post holds or pauses the walk. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable"))
	bool bCheckGoalSpace = false;

	/** The time between probes of a far post. 0 is every tick. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable && bCheckGoalSpace", EditConditionHides, ClampMin = "0", ClampMax = "1000000000", ForceUnits = "s"))
	float SpaceQueryInterval = 1.f;

	/** Scales the agent's own size in a probe. 0 is a point. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable && bCheckGoalSpace", EditConditionHides, ClampMin = "0", ClampMax = "10"))
	float SpaceProbeMult = 1.f;

	/** For a near post, points within this distance of it are tried too. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable && bCheckGoalSpace", EditConditionHides, ClampMin = "0", ClampMax = "1000000000", ForceUnits = "cm"))
	float SpaceProbeTolerance = 100.f;
};

/** Every setting of an agent. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxAgentSettings
{
	GENERATED_BODY()

	/** 0 to 255, or -1 for no team, which is neutral both ways. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body", meta = (ClampMin = "-1", ClampMax = "255"))
	int32 Team = 0;

	/** The capsule's radius. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body", meta = (ClampMin = "1", ClampMax = "10000", ForceUnits = "cm"))
	float Radius = 40.f;

	/** Half the capsule's height. Less than the radius means the radius. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body", meta = (ClampMin = "0", ClampMax = "10000", ForceUnits = "cm"))
	float HalfHeight = 0.f;

	/** Half axes of the avoidance ellipse in cm, X along the facing and Y across. Less than the radius means the radius. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body", meta = (ClampMin = "0", ClampMax = "10000"))
	FVector2D Avoidance = FVector2D::ZeroVector;

	/** Heavy agents push light ones. 0 is 2.5 kg for each cm of radius. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body", meta = (ClampMin = "0", ClampMax = "1000000000", ForceUnits = "kg"))
	float Mass = 0.f;

	/** The layers that it is on, one bit each. Only the first 16 count. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body", meta = (Bitmask))
	int32 Layers = 1;

	/** The layers whose agents it avoids and is pushed by. Only the first 16 count. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Body", meta = (Bitmask))
	int32 LayerMask = 65535;

	/** If off, it is a prop or a turret, which takes no orders and is never pushed. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Movement")
	bool bMovable = true;

	/** Its top speed. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Movement", meta = (EditCondition = "bMovable", ClampMin = "0", ClampMax = "100000", ForceUnits = "cm/s"))
	float Speed = 600.f;

	/** How fast it speeds up, in cm/s^2. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Movement", meta = (EditCondition = "bMovable", ClampMin = "1", ClampMax = "1000000000"))
	float Acceleration = 2048.f;

	/** How fast it slows down, in cm/s^2. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Movement", meta = (EditCondition = "bMovable", ClampMin = "1", ClampMax = "1000000000"))
	float Deceleration = 2048.f;

	/** How fast its facing turns, in degrees a second. 0 is never. It does not limit the walk. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Movement", meta = (ClampMin = "0", ClampMax = "1000000"))
	float TurnRate = 540.f;

	/** It keeps its order but does not walk, and can still be pushed. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Movement", meta = (EditCondition = "bMovable"))
	bool bStopped = false;

	/** The game moves it, and the crowd avoids it. A Mass entity then leads its agent by its transform. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Movement")
	bool bHostDriven = false;

	/** It flies over walls and obstacles. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Movement")
	bool bFlying = false;

	/** Its height above the ground. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Movement", meta = (EditCondition = "bFlying", ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float FlightHeight = 500.f;

	/** How fast a flyer climbs and sinks. 0 is its speed, and at least 100 cm/s. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Movement", meta = (ClampMin = "0", ForceUnits = "cm/s"))
	float ClimbRate = 0.f;

	/** It keeps the Z at which it was spawned or teleported. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Movement")
	bool bLockZ = false;

	/** Which surfaces and obstacles are open to it, such as 0 for foot and 1 for boats. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Movement", meta = (ClampMin = "0", ClampMax = "15"))
	int32 MovementKind = 0;

	/** A convex outline of up to 32 corners in cm, with X along the facing, which makes it a building. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Movement")
	TArray<FVector2D> Footprint;

	/** Whether walkable slopes block its sight and its shots, as cliffs always do. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Behavior")
	bool bHillsHide = false;

	/** How it walks back to its post. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Behavior")
	FPhalanxReturnSettings ReturnToGoal;

	/** How it goes after hostiles. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Behavior")
	FPhalanxChaseSettings Chase;

	/** What kind of target it is, and how it chooses its own. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Behavior")
	FPhalanxTargetingSettings Targeting;

	/** How it sees. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Perception")
	FPhalanxSightSettings Sight;

	/** Its other senses, and its memory. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Perception")
	FPhalanxSenseSettings Senses;

	/** How far it lifts its team's fog. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Perception", meta = (ClampMin = "0", ClampMax = "50000", ForceUnits = "cm"))
	float Vision = 0.f;

	/** Its full health. With 0 it cannot be hurt. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Combat", meta = (ClampMin = "0", ClampMax = "1000000000"))
	int32 Health = 0;

	/** The health that it regains in a second. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Combat", meta = (ClampMin = "0", ClampMax = "1000000000"))
	float Regeneration = 0.f;

	/** How long it is dying once it has no health left. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Combat", meta = (ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float DyingTime = 1.f;

	/** What lessens the hits on it. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Combat")
	FPhalanxArmorSettings Armor;

	/** What it attacks its target with, up to 8. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Combat")
	TArray<FPhalanxWeaponSettings> Weapons;

	/** It knows of the nearest hostile within its weapons' range that its team sees, without senses of its own. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Combat")
	bool bUsesSpotters = false;

	/** For a building: attack-moves break through it rather than take a detour of more than this. 0 is never. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Combat", meta = (ClampMin = "0", ClampMax = "1000000000", ForceUnits = "cm"))
	float BreachCost = 0.f;

	/** What makes it a vehicle. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Movement")
	FPhalanxSteeringSettings Steering;

	/** How it charges. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Combat")
	FPhalanxChargeSettings Charge;
};
