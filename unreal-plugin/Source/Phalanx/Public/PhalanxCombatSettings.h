#pragma once

#include "CoreMinimal.h"
#include "PhalanxCombatSettings.generated.h"

/** What lessens the hits on an agent. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxArmorSettings
{
	GENERATED_BODY()

	/** Taken off each hit, after the damage table. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1000000000"))
	int32 Flat = 0;

	/** Its column in the damage table. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "63"))
	int32 ArmorClass = 0;
};

/** What a weapon launches. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxProjectileSettings
{
	GENERATED_BODY()

	/** Without a projectile, a blow lands as it is released. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bEnable = false;

	/** Its speed over the ground. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "1", ClampMax = "10000000", ForceUnits = "cm/s"))
	float Speed = 2000.f;

	/** It flies in an arc over walls, and needs no line of fire. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bLobbed = false;

	/** It follows its target, and cannot miss. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bHoming = false;

	/** It is aimed at where a moving target will be. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bLead = true;

	/** It comes down at random within this distance of where it was aimed, unless it homes. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float Scatter = 0.f;

	/** It hits an agent whose edge is this near to where it comes down. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float Radius = 30.f;

	/** None is launched at a target that such projectiles, already in flight, will kill. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bAvoidOverkill = false;
};

/** The area that a weapon hits round the point of impact. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxSplashSettings
{
	GENERATED_BODY()

	/** It hits the agents whose edges are this near. 0 is no splash. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float Radius = 0.f;

	/** The share of the damage and the knock-back that is lost at the rim. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1"))
	float Falloff = 0.f;

	/** Whether it also hits those who are not hostile, as does a projectile that misses. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bFriendlyFire = false;
};

/** A timed effect on whoever is hit. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxEffectSettings
{
	GENERATED_BODY()

	/** How long it lasts. 0 is no effect. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float Duration = 0.f;

	/** Scales the speed: a slow below 1, and a haste above. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "10"))
	float SpeedMultiplier = 1.f;

	/** The agent neither walks nor attacks. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bStun = false;

	/** The damage in each second, of the hit's type. Flat armour does not lessen it. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1000000000"))
	int32 DamagePerSecond = 0;
};

/** One weapon of an agent. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxWeaponSettings
{
	GENERATED_BODY()

	/** The health that a hit takes, before armour. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1000000000"))
	int32 Damage = 10;

	/** Its row in the damage table. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "63"))
	int32 DamageType = 0;

	/** A blow starts within this gap to the target. Less than 10 means 10. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float Range = 50.f;

	/** No blow starts within this gap. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float MinRange = 0.f;

	/** A blow that has started is still released at a gap this much wider than the range. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float RangeMargin = 100.f;

	/** From the start of a blow to its release. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float Windup = 0.3f;

	/** From one start to the next. Less than the wind-up means the wind-up. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float Period = 1.f;

	/** The firing arc, to each side of the facing. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "180", ForceUnits = "deg"))
	float HalfAngle = 60.f;

	/** Whether it hits agents that do not fly. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bHitsGround = true;

	/** Whether it hits flyers. Without a projectile, its range must also span the height between them. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bHitsAir = true;

	/** How far a hit throws an agent of up to 100 kg. Heavier ones go less far. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float Knockback = 0.f;

	/** What it launches. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FPhalanxProjectileSettings Projectile;

	/** Whom else it hits. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FPhalanxSplashSettings Splash;

	/** What a hit leaves behind. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FPhalanxEffectSettings Effect;
};
