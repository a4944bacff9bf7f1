#pragma once

#include "CoreMinimal.h"
#include "PhalanxTypes.generated.h"

/** Names one agent, on every peer and across snapshots. The id of a removed agent never reaches another. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxAgent
{
	GENERATED_BODY()

	/** Zero is no agent. */
	UPROPERTY(VisibleAnywhere, BlueprintReadWrite, SaveGame, Category = "Phalanx")
	int64 Id = 0;

	bool IsSet() const { return Id != 0; }
	bool operator==(const FPhalanxAgent& Other) const { return Id == Other.Id; }
	friend uint32 GetTypeHash(const FPhalanxAgent& Agent) { return ::GetTypeHash(Agent.Id); }
};

template<>
struct TStructOpsTypeTraits<FPhalanxAgent> : public TStructOpsTypeTraitsBase2<FPhalanxAgent>
{
	enum
	{
		WithIdenticalViaEquality = true
	};
};

/** Names one squad, on every peer and across snapshots. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxSquad
{
	GENERATED_BODY()

	/** Zero is no squad. */
	UPROPERTY(VisibleAnywhere, BlueprintReadWrite, SaveGame, Category = "Phalanx")
	int64 Id = 0;

	bool IsSet() const { return Id != 0; }
	bool operator==(const FPhalanxSquad& Other) const { return Id == Other.Id; }
};

/** A Mass entity on this peer. Blueprints cannot hold an FMassEntityHandle before Unreal 5.8. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxEntity
{
	GENERATED_BODY()

	/** FMassEntityHandle::AsNumber(), or zero for no entity. */
	UPROPERTY(VisibleAnywhere, BlueprintReadWrite, Category = "Phalanx")
	int64 Number = 0;
};

/** How one side regards another. The values are those of ETeamAttitude. */
UENUM(BlueprintType)
enum class EPhalanxAttitude : uint8
{
	Friendly,
	Neutral,
	Hostile
};

/** What an agent is doing. */
UENUM(BlueprintType)
enum class EPhalanxActivity : uint8
{
	/** There is no such agent. */
	Gone,
	Idle,
	Moving,
	Holding,
	Returning,
	Dying,
	Chasing,
	Patrolling,
	Withdrawing,
	Guarding,
	InRank
};

UENUM(BlueprintType)
enum class EPhalanxSense : uint8
{
	Sight,
	Hearing,
	Damage,
	Touch,
	Team,
	/** One of the game's own senses, which are numbered from 0 to 23. */
	Custom
};

/** Which way attitudes flow between Phalanx and the solver of FGenericTeamId. */
UENUM(BlueprintType)
enum class EPhalanxTeamBridge : uint8
{
	/** Each keeps its own attitudes. */
	Off,
	/** Phalanx asks Unreal's solver now, and again on Invalidate Attitudes. */
	FromUnreal,
	/** Unreal's solver becomes a copy of Phalanx's table, which is replaced when the table changes. */
	ToUnreal
};

/** Some of the three attitudes, as in FAISenseAffiliationFilter. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxAffiliation
{
	GENERATED_BODY()

	FPhalanxAffiliation() = default;
	explicit FPhalanxAffiliation(bool bAll) : bDetectNeutrals(bAll), bDetectFriendlies(bAll) {}

	/** Includes those whom the observer regards as hostile. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bDetectEnemies = true;

	/** Includes those whom the observer regards as neutral. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bDetectNeutrals = false;

	/** Includes those whom the observer regards as friendly. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bDetectFriendlies = false;
};

/** An agent as of the latest step. Game rules read this, and not the interpolated transform. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxAgentState
{
	GENERATED_BODY()

	/** Not set if the agent is gone. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FPhalanxAgent Agent;

	/** Its feet. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FVector Location = FVector::ZeroVector;

	/** Its facing, in degrees. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	float Yaw = 0.f;

	/** In cm/s. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FVector Velocity = FVector::ZeroVector;

	/** Where it is going, or its post while it is idle. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FVector Goal = FVector::ZeroVector;

	/** What it is doing. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	EPhalanxActivity Activity = EPhalanxActivity::Gone;

	/** 0 to 255, or -1 for none. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 Team = 0;

	/** Its capsule's radius, in cm. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	float Radius = 0.f;

	/** The game's own value, from when it was spawned. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int64 UserValue = 0;
};

/** One thing that happened. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxEvent
{
	GENERATED_BODY()

	/** To whom. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FPhalanxAgent Agent;

	/** Who was sensed, chased or attacked, or who dealt the hit. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FPhalanxAgent Other;

	/** The tick that raised it. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 Tick = 0;

	/** For sensed, lost and forgotten: by which sense. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	EPhalanxSense Sense = EPhalanxSense::Sight;

	/** A spawned or removed agent's user value, a custom sense's number, a patrol point's index, a weapon's index, or a damage type. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int64 Value = 0;

	/** The peer whose packet raised it, or -1. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 Peer = -1;

	/** The health that was taken or given back, or the speed of an impact in cm/s. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 Amount = 0;

	/** For a squad's event: which. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FPhalanxSquad Squad;
};

/** What a listener knows of one source through one sense. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxMemory
{
	GENERATED_BODY()

	/** The source. Not set for a stimulus that had none. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FPhalanxAgent Other;

	/** Where it was last sensed. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FVector Location = FVector::ZeroVector;

	/** By which sense. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	EPhalanxSense Sense = EPhalanxSense::Sight;

	/** The number of a custom sense. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 CustomSense = 0;

	/** Whether it is still sensed. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	bool bIsCurrent = false;

	/** When it was last sensed, or was lost. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 Tick = 0;

	/** The strength of a reported stimulus, or 1. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	float Strength = 0.f;

	/** The tag of a reported stimulus. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 Tag = 0;
};

/** Which agents a query finds. The default finds all that live. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxFilter
{
	GENERATED_BODY()

	/** Finds only the agents of Team. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bOnlyTeam = false;

	/** 0 to 255, or -1 for none. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (EditCondition = "bOnlyTeam", ClampMin = "-1", ClampMax = "255"))
	int32 Team = 0;

	/** If set, the agent whose attitudes count. It never finds itself. */
	UPROPERTY(BlueprintReadWrite, Category = "Phalanx")
	FPhalanxAgent Observer;

	/** Without an observer, the team whose attitudes count, or -1 to ignore attitudes. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "-1", ClampMax = "255"))
	int32 ObserverTeam = -1;

	/** Whom the observer looks for. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FPhalanxAffiliation Affiliation = FPhalanxAffiliation(true);

	/** Finds dying agents too. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	bool bIncludeDying = false;

	/** Finds only those whom this team's fog does not hide, or with -1 ignores the fog. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "-1", ClampMax = "255"))
	int32 VisibleToTeam = -1;
};
