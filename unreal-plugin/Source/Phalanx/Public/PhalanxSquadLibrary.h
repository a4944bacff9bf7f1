#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "PhalanxFormationTypes.h"
#include "PhalanxOrderSettings.h"
#include "PhalanxTypes.h"
#include "PhalanxSquadLibrary.generated.h"

/** A squad's outline. */
UENUM(BlueprintType)
enum class EPhalanxSquadOutline : uint8
{
	Grid,
	Circle,
	Triangle,
	/** The slots that are listed. */
	Slots,
	/** The way that its agents stand now. */
	AsTheyStand
};

/** What a squad is doing. */
UENUM(BlueprintType)
enum class EPhalanxSquadActivity : uint8
{
	/** There is no such squad. */
	Gone,
	Standing,
	Forming,
	Marching,
	/** It lets another squad pass. */
	Waiting,
	Fighting
};

/** How a squad stands. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxSquadShape
{
	GENERATED_BODY()

	/** Its outline. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	EPhalanxSquadOutline Outline = EPhalanxSquadOutline::Grid;

	/** Where it faces when it forms. Z is ignored. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	FVector Direction = FVector::ForwardVector;

	/** In cm. In a grid X is between ranks and Y between files. In the other shapes X is along a row or ring, and Y between them. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "1", ClampMax = "100000"))
	FVector2D Spacing = FVector2D(120.0, 120.0);

	/**
	 * How many stand side by side in a grid or a triangle. 0 is as many as suit the shape.
	 * It sets the width at Spacing, so fewer fit if the agents are wider than that. Give large agents a Spacing of at least their width.
	 */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "10000"))
	int32 Files = 0;

	/** The radius of a circle's first ring. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "2000000", ForceUnits = "cm"))
	float InnerRadius = 0.f;

	/** The part of a circle that is used, centred on the direction. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "1", ClampMax = "360", ForceUnits = "deg"))
	float SectorAngle = 360.f;

	/** Three or more make a circle a regular polygon with so many sides. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0", ClampMax = "1024"))
	int32 Segments = 0;

	/** In cm from its center, with X along the direction, in the order to fill them. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	TArray<FVector> Slots;

	/** Which of an agent's sizes it needs room for. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx")
	EPhalanxBoundMode BoundMode = EPhalanxBoundMode::FromCollider;

	/** Scales that size. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Phalanx", meta = (ClampMin = "0.01", ClampMax = "100"))
	float SizeMultiplier = 1.f;
};

/** A squad as of the latest step. */
USTRUCT(BlueprintType)
struct PHALANX_API FPhalanxSquadState
{
	GENERATED_BODY()

	/** Not set if the squad is gone. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FPhalanxSquad Squad;

	/** The center of its shape, on the ground. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FVector Center = FVector::ZeroVector;

	/** Where its present leg ends, or its center without a march. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FVector Goal = FVector::ZeroVector;

	/** Where its front looks, as a unit vector. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FVector Facing = FVector::ZeroVector;

	/** Its depth and width between the outermost places, in cm. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FVector2D Size = FVector2D::ZeroVector;

	/** In cm/s. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	FVector Velocity = FVector::ZeroVector;

	/** What it is doing. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	EPhalanxSquadActivity Activity = EPhalanxSquadActivity::Gone;

	/** Whether it has dropped files for a gap. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	bool bIsColumn = false;

	/** How many members it has. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 MemberCount = 0;

	/** The legs that are queued after the present one. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	int32 Queued = 0;

	/** The mean distance by which its members trail their places, in cm. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	float Lag = 0.f;
};

/** Lasting groups that stay in formation while they move. Of several squads, those that are gone are skipped. */
UCLASS()
class PHALANX_API UPhalanxSquadLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/**
	 * Makes agents a squad, which forms where they stand. If this travels as a packet, only On Squad Formed has the squad.
	 * @param Ranks One for each agent, or none. Lower ranks stand in front.
	 */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Squads", meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "Ranks"))
	static bool FormSquad(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxSquadShape Shape, const TArray<uint8>& Ranks, FPhalanxSquad& Squad);

	/** Ends squads, and leaves their members idle. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Squads", meta = (WorldContext = "WorldContextObject"))
	static bool DisbandSquads(const UObject* WorldContextObject, const TArray<FPhalanxSquad>& Squads);

	/**
	 * Orders a march.
	 * @param Goals One center for each squad, or that of one line in which all draw up side by side.
	 * @param bQueue Adds a waypoint after the present march, instead of replacing it.
	 */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Squads", meta = (WorldContext = "WorldContextObject"))
	static bool MarchSquads(const UObject* WorldContextObject, const TArray<FPhalanxSquad>& Squads, const TArray<FVector>& Goals, FPhalanxMarchSettings Settings, bool bQueue = false);

	/** Orders squads to attack an agent as a body, and with it any squad that it is in. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Squads", meta = (WorldContext = "WorldContextObject"))
	static bool AttackWithSquads(const UObject* WorldContextObject, const TArray<FPhalanxSquad>& Squads, FPhalanxAgent Quarry);

	/** Ends any march. The squads keep their ranks. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Squads", meta = (WorldContext = "WorldContextObject"))
	static bool HaltSquads(const UObject* WorldContextObject, const TArray<FPhalanxSquad>& Squads);

	/** Gives a squad another shape. Its center, its facing and any march stay. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Squads", meta = (WorldContext = "WorldContextObject"))
	static bool ReshapeSquad(const UObject* WorldContextObject, FPhalanxSquad Squad, FPhalanxSquadShape Shape);

	/** Adds members to a squad, all with one rank. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Squads", meta = (WorldContext = "WorldContextObject"))
	static bool JoinSquad(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxSquad Squad, uint8 Rank = 0);

	/** Takes agents out of their squads, and leaves them idle. Any order to a member takes it out too. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Squads", meta = (WorldContext = "WorldContextObject"))
	static bool LeaveSquad(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents);

	/** Makes some members a new squad of the same shape. If this travels as a packet, only On Squad Formed has that. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Squads", meta = (WorldContext = "WorldContextObject"))
	static bool SplitSquad(const UObject* WorldContextObject, FPhalanxSquad Squad, const TArray<FPhalanxAgent>& Agents, FPhalanxSquad& Part);

	/** Adds all members of From to Into, which keeps its shape and its march. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Squads", meta = (WorldContext = "WorldContextObject"))
	static bool MergeSquads(const UObject* WorldContextObject, FPhalanxSquad Into, FPhalanxSquad From);

	/** All squads, in an order that is equal on all peers. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Squads", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxSquad> GetAllSquads(const UObject* WorldContextObject);

	/** One state for each squad, as of the latest step. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Squads", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxSquadState> GetSquadStates(const UObject* WorldContextObject, const TArray<FPhalanxSquad>& Squads);

	/** A squad's members, or none if it is gone. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Squads", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxAgent> GetSquadMembers(const UObject* WorldContextObject, FPhalanxSquad Squad);

	/**
	 * An agent's squad, if it has one.
	 * @param Place From the squad's center in cm, with X along its facing.
	 */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Squads", meta = (WorldContext = "WorldContextObject"))
	static FPhalanxSquad GetAgentSquad(const UObject* WorldContextObject, FPhalanxAgent Agent, FVector2D& Place);

	/** The squads that any of these agents are in, each once, as for a selection. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Squads", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxSquad> GetSquadsOfAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents);
};
