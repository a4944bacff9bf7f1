#pragma once

#include "CoreMinimal.h"
#include "PhalanxTypes.h"
#include "PhalanxAgentTypes.generated.h"

/** One setting of an agent, or a group that changes as a whole. */
UENUM(BlueprintType)
enum class EPhalanxSetting : uint8
{
	Team,
	Radius = 3,
	HalfHeight,
	Avoidance,
	Speed,
	Acceleration,
	Deceleration,
	TurnRate,
	Mass = 11,
	Layers,
	LayerMask,
	Movable,
	Stopped,
	HostDriven,
	Flying,
	FlightHeight,
	LockZ,
	ReturnToGoal,
	Sight,
	Hearing,
	DamageSense,
	Touch,
	TeamSense,
	CustomSenses,
	Chase,
	Memory,
	Sources,
	MovementKind,
	Health,
	Regeneration,
	DyingTime,
	Armor,
	Weapons,
	Vision,
	Footprint,
	HillsHide,
	Targeting,
	UsesSpotters,
	BreachCost,
	Steering,
	Charge,
	ClimbRate
};

/** A setting that is on or off. */
UENUM(BlueprintType)
enum class EPhalanxAgentFlag : uint8
{
	Movable,
	Flying,
	LockZ,
	HostDriven,
	Stopped,
	ReturnToGoal,
	DisableReturnOnTimeout,
	CheckGoalSpace
};

/** Where an agent is in a return to its post. */
UENUM(BlueprintType)
enum class EPhalanxReturnPhase : uint8
{
	Resting,
	/** It waits out its delay, or waits for space. */
	Waiting,
	Walking
};

/** An agent's return to its post, as of the latest step. Times are in seconds. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxReturnState
{
	GENERATED_BODY()

	/** Not set if the agent is gone. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FPhalanxAgent Agent;

	/** Whether it returns. A timeout may have turned that off. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	bool bEnabled = false;

	/** Where it is in a return. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	EPhalanxReturnPhase Phase = EPhalanxReturnPhase::Resting;

	/** In cm, with its default and its floor applied. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	float RetriggerRadius = 0.f;

	/** The time spent on this attempt. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	float Timer = 0.f;

	/** The delay that was drawn for it. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	float Delay = 0.f;

	/** Until a far post is probed again. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	float ProbeCooldown = 0.f;

	/** What is left of the oscillation window. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	float Window = 0.f;

	/** What an attempt inside that window inherits. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	float StoredTime = 0.f;

	/** Whether the last probe found the post occupied. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	bool bBlocked = false;

	/** Whether the post was near at the last probe. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	bool bNearGoal = false;

	/** Whether a return succeeded in the last step. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	bool bJustFinished = false;

	/** Whether the next attempt will move the post to the agent instead. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	bool bReanchorPending = false;
};
