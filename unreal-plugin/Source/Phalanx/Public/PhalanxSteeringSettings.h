#pragma once

#include "CoreMinimal.h"
#include "PhalanxSteeringSettings.generated.h"

/** How a vehicle steers. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxSteeringSettings
{
	GENERATED_BODY()

	/** Above 0 it is a vehicle, which moves only along its facing and turns no tighter. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float TurnRadius = 0.f;

	/** The part of its speed at which a vehicle reverses. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1"))
	float Reverse = 0.5f;

	/** Whether a vehicle may turn on the spot, at its turn rate. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bPivot = false;
};

/** How an agent charges. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxChargeSettings
{
	GENERATED_BODY()

	/** At speed it does not swerve from enemies, and throws lighter ones aside. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bEnable = false;

	/** The part of its speed from which it charges. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0.05", ClampMax = "1"))
	float Threshold = 0.5f;

	/** How fast it gains speed beyond that. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "1", ClampMax = "1000000000"))
	float Acceleration = 300.f;

	/** Scales the speed at which it throws those it hits. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "10"))
	float Knockback = 1.f;

	/** The health that an impact at its full speed takes, before armour. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1000000000"))
	int32 Damage = 0;

	/** The row of that in the damage table. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "63"))
	int32 DamageType = 0;
};
