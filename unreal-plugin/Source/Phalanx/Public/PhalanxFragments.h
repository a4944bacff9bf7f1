#pragma once

#include "CoreMinimal.h"
#include "MassEntityTypes.h"
#include "PhalanxAgentSettings.h"
#include "PhalanxFragments.generated.h"

class UMassEntityConfigAsset;
class UPhalanxAgentTrait;

/** An entity's agent. Phalanx keeps it up to date; other processors only read it. */
USTRUCT()
struct PHALANX_API FPhalanxAgentFragment : public FMassFragment
{
	GENERATED_BODY()

	FPhalanxAgent Agent;

	/** In cm/s, for animation. */
	FVector Velocity = FVector::ZeroVector;
	EPhalanxActivity Activity = EPhalanxActivity::Idle;
	int32 Team = 0;

	/** Whether the entity's transform moves the agent, and not the other way round. */
	bool bHostDriven = false;

	/** Whether the fog hides it from the viewing team, for games that draw it themselves. */
	bool bHidden = false;

	/** Until the agent's first step, the game may still place the entity. */
	bool bIsNew = false;

	/** Which of Phalanx's copies of the state it was last filled from, and its row there. */
	uint32 FrameNumber = 0;
	int32 FrameRow = INDEX_NONE;

	/** What the facing is interpolated from. */
	float YawBefore = 0.f;
	float YawNow = 0.f;
	uint32 YawTick = MAX_uint32;
};

/** What other processors want of an entity's agent. Phalanx passes it on in batches, and then clears it. */
USTRUCT()
struct PHALANX_API FPhalanxChangesFragment : public FMassFragment
{
	GENERATED_BODY()

	void MoveTo(const FVector& InGoal) { Goal = InGoal; bMove = true; }
	void TeleportTo(const FVector& InLocation) { Location = InLocation; bTeleport = true; }
	void SetSpeed(float InSpeed) { Speed = InSpeed; bSetSpeed = true; }
	void SetTeam(int32 InTeam) { Team = InTeam; bSetTeam = true; }

	FVector Goal = FVector::ZeroVector;
	FVector Location = FVector::ZeroVector;
	float Speed = 0.f;
	int32 Team = 0;
	bool bMove = false;
	bool bTeleport = false;
	bool bSetSpeed = false;
	bool bSetTeam = false;
};

/** What the trait was set to. */
USTRUCT()
struct PHALANX_API FPhalanxAgentParameters : public FMassConstSharedFragment
{
	GENERATED_BODY()

	UPROPERTY()
	FPhalanxAgentSettings Settings;

	/** The asset that holds the trait, or null if a spawner or a component holds it. */
	UPROPERTY()
	TObjectPtr<const UMassEntityConfigAsset> Config = nullptr;

	UPROPERTY()
	TObjectPtr<const UPhalanxAgentTrait> Trait = nullptr;
};
