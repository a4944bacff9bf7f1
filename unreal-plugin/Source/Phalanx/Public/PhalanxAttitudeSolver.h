#pragma once

#include "CoreMinimal.h"
#include "PhalanxTypes.h"
#include "UObject/Object.h"
#include "PhalanxAttitudeSolver.generated.h"

/** Decides how teams regard each other. Subclass it in Blueprint or C++, and pass one to Set Attitude Solver. */
UCLASS(Blueprintable, BlueprintType)
class PHALANX_API UPhalanxAttitudeSolver : public UObject
{
	GENERATED_BODY()

public:
	/** Asked once for each pair of teams, when the solver is set or invalidated. It must not call Phalanx's nodes. */
	UFUNCTION(BlueprintNativeEvent, Category = "Phalanx")
	EPhalanxAttitude GetAttitude(int32 FromTeam, int32 ToTeam) const;
	virtual EPhalanxAttitude GetAttitude_Implementation(int32 FromTeam, int32 ToTeam) const;
};

/** Decides how single agents regard each team. Subclass it in Blueprint or C++, and pass one to Set Agent Attitude Solver. */
UCLASS(Blueprintable, BlueprintType)
class PHALANX_API UPhalanxAgentAttitudeSolver : public UObject
{
	GENERATED_BODY()

public:
	/** Asked once for each agent and team, when the solver is set. It must not call Phalanx's nodes. */
	UFUNCTION(BlueprintNativeEvent, Category = "Phalanx")
	EPhalanxAttitude GetAttitudeOfAgent(FPhalanxAgent Observer, int32 ToTeam) const;
	virtual EPhalanxAttitude GetAttitudeOfAgent_Implementation(FPhalanxAgent Observer, int32 ToTeam) const;
};
