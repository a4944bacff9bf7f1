#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "PhalanxCombatSettings.h"
#include "PhalanxTypes.h"
#include "PhalanxCombatLibrary.generated.h"

/** What an agent last did or suffered in a fight. */
UENUM(BlueprintType)
enum class EPhalanxCombatAction : uint8
{
	None,
	WindUp,
	Release,
	Hit,
	Dying
};

/** The kinds of event that a game may do without. */
UENUM(BlueprintType)
enum class EPhalanxFrequentEvent : uint8
{
	Attacked,
	Damaged,
	Struck,
	Healed,
	Impact,
	Sensed,
	Lost,
	Forgotten,
	ChaseStarted,
	ChaseEnded,
	InRange,
	OutOfRange
};

/** How the game's own hits hurt or heal. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxHitSettings
{
	GENERATED_BODY()

	/** Whom events name as the attacker or the healer, if anybody. */
	UPROPERTY(BlueprintReadWrite, Category = "Phalanx")
	FPhalanxAgent Source;

	/** Its row in the damage table. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "63"))
	int32 DamageType = 0;

	/** Neither the table nor flat armor lessens the amount. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bIgnoresArmor = false;

	/** How far it throws an agent of up to 100 kg from the source, or from an area's center. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float Knockback = 0.f;

	/** What it leaves behind. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FPhalanxEffectSettings Effect;
};

/** Whom a hit on an area reaches. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxAreaSettings
{
	GENERATED_BODY()

	/** The share of the amount and the knock-back that is lost at the rim. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1"))
	float Falloff = 0.f;

	/** Whose attitudes count if the hit has no source, or -1 for nobody, to whom all are neutral. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "-1", ClampMax = "255"))
	int32 Team = -1;

	/** Only those whom the source, or else the team, regards in these ways. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FPhalanxAffiliation Affects = FPhalanxAffiliation(true);

	/** Whether it hits agents that do not fly. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bHitsGround = true;

	/** Whether it hits flyers, at any height. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bHitsAir = true;
};

/** An agent's part in a fight. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxCombatState
{
	GENERATED_BODY()

	/** Not set if the agent is gone. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FPhalanxAgent Agent;

	/** What it has left: 0 if it is dying, or cannot be hurt. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 Health = 0;

	/** Its full health. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 MaxHealth = 0;

	/** It stays until the next. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	EPhalanxCombatAction Action = EPhalanxCombatAction::None;

	/** The tick on which that began. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 ActionTick = 0;

	/** The index of the weapon that it last wound up or released. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 Weapon = 0;

	/** The factor of its slow and its haste together. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	float SpeedMultiplier = 1.f;

	/** Whether it is stunned. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	bool bStunned = false;

	/** The damage over time that it suffers. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 DamagePerSecond = 0;
};

/** A projectile in flight. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxProjectile
{
	GENERATED_BODY()

	/** It counts the world's launches. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int64 Id = 0;

	/** Who launched it, and may be gone by now. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FPhalanxAgent Source;

	/** Whom it was aimed at, likewise. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FPhalanxAgent Target;

	/** The source's team. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 Team = 0;

	/** The index of the source's weapon. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 Weapon = 0;

	/** Where it is. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FVector Location = FVector::ZeroVector;

	/** Where it will come down, as things stand. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FVector Destination = FVector::ZeroVector;

	/** The tick of its launch. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 LaunchTick = 0;

	/** The tick of its hits. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 LandingTick = 0;
};

/** Health, hits and effects. Weapons are settings of an agent, and need no node. */
UCLASS()
class PHALANX_API UPhalanxCombatLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/** Hurts agents at once, by one amount before armor. With 0 there is only the knock-back and the effect. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Combat", meta = (WorldContext = "WorldContextObject"))
	static bool DamageAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, int32 Amount, FPhalanxHitSettings Settings);

	/** Gives health back at once. The dying are skipped. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Combat", meta = (WorldContext = "WorldContextObject"))
	static bool HealAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, int32 Amount, FPhalanxHitSettings Settings);

	/** Slows, hastens, stuns or poisons agents for a time. Of two effects of a kind, the stronger counts. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Combat", meta = (WorldContext = "WorldContextObject"))
	static bool ApplyEffect(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxEffectSettings Effect, FPhalanxAgent Source);

	/** As Damage Agents, for those whose edges lie in a circle. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Combat", meta = (WorldContext = "WorldContextObject"))
	static bool DamageArea(const UObject* WorldContextObject, FVector Center, float Radius, int32 Amount, FPhalanxHitSettings Settings, FPhalanxAreaSettings Area);

	/** As Heal Agents, for those whose edges lie in a circle. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Combat", meta = (WorldContext = "WorldContextObject"))
	static bool HealArea(const UObject* WorldContextObject, FVector Center, float Radius, int32 Amount, FPhalanxHitSettings Settings, FPhalanxAreaSettings Area);

	/**
	 * Says how much of each damage type gets through to each armor class. With no entries, all of it does.
	 * @param Percent A row for each damage type, of one entry for each class.
	 */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Combat", meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "Percent"))
	static bool SetDamageTable(const UObject* WorldContextObject, int32 ClassCount, const TArray<int32>& Percent);

	/** Each agent's health, action and effects, as of the latest step. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Combat", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxCombatState> GetCombatStates(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents);

	/** The projectiles in flight, as of the latest step. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Combat", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxProjectile> GetProjectiles(const UObject* WorldContextObject);

	/** Stops or resumes some kinds of event on this peer. A large battle raises thousands on each tick. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Combat", meta = (WorldContext = "WorldContextObject"))
	static bool SetEventsEnabled(const UObject* WorldContextObject, const TArray<EPhalanxFrequentEvent>& Kinds, bool bEnabled = false);
};
