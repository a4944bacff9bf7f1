#pragma once

#include "CoreMinimal.h"
#include "PhalanxTypes.h"
#include "PhalanxSenseSettings.generated.h"

/** How an agent sees. Distances are between centres, in XY. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxSightSettings
{
	GENERATED_BODY()

	/** Whether it sees. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bEnable = false;

	/** It notices agents within this distance. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable", ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float SightRadius = 3000.f;

	/** It keeps seeing them within this distance, or the sight radius if that is more. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable", ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float LoseSightRadius = 3500.f;

	/** The angle that it sees to each side of its facing. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable", ClampMin = "0", ClampMax = "180", ForceUnits = "deg"))
	float PeripheralVisionHalfAngle = 90.f;

	/** Whether walls and obstacles hide agents. They never hide flyers, nor from flyers. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable"))
	bool bLineOfSight = true;

	/** A seen agent stays seen this near to where it was last in view. 0 is off. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable", ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float AutoSuccessRange = 0.f;

	/** The time between checks. 0 is every tick. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable", ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float Interval = 0.5f;

	/** It sees only the nearest so many. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable", ClampMin = "1", ClampMax = "64"))
	int32 MaxSeen = 8;

	/** Whom it sees. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable"))
	FPhalanxAffiliation DetectionByAffiliation;

	/** How long it remembers what it no longer senses. 0 is no limit. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bEnable", ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float MaxAge = 0.f;
};

/** An agent's senses other than sight, and its memory. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxSenseSettings
{
	GENERATED_BODY()

	/** Whether it hears reported noises. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Hearing")
	bool bHearing = false;

	/** It hears a noise of loudness 1 within this distance. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Hearing", meta = (EditCondition = "bHearing", ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float HearingRange = 3000.f;

	/** Whom it hears. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Hearing", meta = (EditCondition = "bHearing"))
	FPhalanxAffiliation HearingAffiliation;

	/** How long it remembers what it no longer senses. 0 is no limit. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Hearing", meta = (EditCondition = "bHearing", ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float HearingMaxAge = 0.f;

	/** Whether it notices reported hits. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Damage")
	bool bDamage = false;

	/** Whose hits it notices. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Damage", meta = (EditCondition = "bDamage"))
	FPhalanxAffiliation DamageAffiliation = FPhalanxAffiliation(true);

	/** How long it remembers what it no longer senses. 0 is no limit. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Damage", meta = (EditCondition = "bDamage", ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float DamageMaxAge = 0.f;

	/** Whether it notices those who touch it. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Touch")
	bool bTouch = false;

	/** Whom it feels. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Touch", meta = (EditCondition = "bTouch"))
	FPhalanxAffiliation TouchAffiliation = FPhalanxAffiliation(true);

	/** How long it remembers what it no longer senses. 0 is no limit. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Touch", meta = (EditCondition = "bTouch", ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float TouchMaxAge = 0.f;

	/** Whether it learns what the agents of its own team see. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Team")
	bool bTeam = false;

	/** It learns from teammates within this distance. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Team", meta = (EditCondition = "bTeam", ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float TeamRange = 3000.f;

	/** The time between checks. 0 is every tick. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Team", meta = (EditCondition = "bTeam", ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float TeamInterval = 0.5f;

	/** Whom it learns of. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Team", meta = (EditCondition = "bTeam"))
	FPhalanxAffiliation TeamAffiliation;

	/** How long it remembers what it no longer senses. 0 is no limit. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Team", meta = (EditCondition = "bTeam", ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float TeamMaxAge = 0.f;

	/** The game's own senses that it listens with: bit N is custom sense N, from 0 to 23. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Custom", meta = (Bitmask))
	int32 CustomSenses = 0;

	/** Whose custom stimuli it notices. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Custom", meta = (EditCondition = "CustomSenses != 0"))
	FPhalanxAffiliation CustomAffiliation = FPhalanxAffiliation(true);

	/** How long it remembers what it no longer senses. 0 is no limit. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Custom", meta = (EditCondition = "CustomSenses != 0", ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float CustomMaxAge = 0.f;

	/** How many lost agents and reported stimuli it remembers. The oldest make room. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Memory", meta = (ClampMin = "0", ClampMax = "256"))
	int32 Memory = 8;

	/** The senses by which others notice it: bits 0 to 4 are sight, hearing, damage, touch and team, and bit 8 + N is custom sense N. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Source", meta = (Bitmask))
	int32 Sources = -1;
};

/** How an agent goes after hostiles. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxChaseSettings
{
	GENERATED_BODY()

	/** Whether it takes on the hostiles that it senses while it is idle or holds. The other settings also serve ordered chases. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bEnable = false;

	/** It is in range within this gap between the capsules, but at least 5 cm. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float Range = 50.f;

	/** It is out of range again only when the gap is this much wider. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float RangeMargin = 50.f;

	/** Scales its speed while it chases. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "100"))
	float SpeedMultiplier = 1.f;

	/** It gives up this far from its post, or from where it left its order. 0 is no limit. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float Leash = 0.f;

	/** How long it goes after a hostile that it has lost, heard or been hit by. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1000000", ForceUnits = "s"))
	float GiveUpTime = 3.f;
};

/** What kind of target an agent is, and which kinds it goes for. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxTargetingSettings
{
	GENERATED_BODY()

	/** Its own kind, such as 0 for troops and 1 for walls. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "15"))
	int32 Kind = 0;

	/** Attackers take it before any target of a lower priority. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "255"))
	int32 Priority = 100;

	/** The kinds that it takes before all others, whatever their priority, one bit each. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "65535"))
	int32 Prefer = 0;

	/** The kinds that it takes only on an order, one bit each. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "65535"))
	int32 Ignore = 0;

	/** Attackers spread over targets that are up to this share farther than the nearest. 0 is always the nearest. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "10"))
	float Spread = 0.3f;

	/** Whether it goes to where a noise was, instead of after whoever made it. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bInvestigate = false;
};
