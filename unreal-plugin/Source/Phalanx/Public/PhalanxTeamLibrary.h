#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "PhalanxTypes.h"
#include "PhalanxTeamLibrary.generated.h"

class AActor;
class UPhalanxAgentAttitudeSolver;
class UPhalanxAttitudeSolver;

/** Teams and attitudes. A team is 0 to 255, or -1 for none, which is neutral both ways. */
UCLASS()
class PHALANX_API UPhalanxTeamLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/** Moves agents to a team. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Teams", meta = (WorldContext = "WorldContextObject"))
	static bool SetAgentTeam(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, int32 Team);

	/** Sets the team of an actor that has IGenericTeamAgentInterface, such as an AI controller. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Teams")
	static bool SetActorTeam(AActor* Actor, uint8 Team);

	/** The team of an actor that has IGenericTeamAgentInterface, or else -1. */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Teams")
	static int32 GetActorTeam(const AActor* Actor);

	/** Sets how one team regards another, whatever the solver says. It works one way only. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Teams", meta = (WorldContext = "WorldContextObject"))
	static bool SetTeamAttitude(const UObject* WorldContextObject, int32 FromTeam, int32 ToTeam, EPhalanxAttitude Attitude);

	/** Leaves a pair of teams to the solver again. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Teams", meta = (WorldContext = "WorldContextObject"))
	static bool ClearTeamAttitude(const UObject* WorldContextObject, int32 FromTeam, int32 ToTeam);

	/** How one team regards another. */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Teams", meta = (WorldContext = "WorldContextObject"))
	static EPhalanxAttitude GetTeamAttitude(const UObject* WorldContextObject, int32 FromTeam, int32 ToTeam);

	/** How one agent regards another. It is neutral if either is gone. */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Teams", meta = (WorldContext = "WorldContextObject"))
	static EPhalanxAttitude GetAgentAttitude(const UObject* WorldContextObject, FPhalanxAgent From, FPhalanxAgent To);

	/** Sets how agents regard one other, whatever their teams. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Teams", meta = (WorldContext = "WorldContextObject"))
	static bool SetGrudge(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxAgent Toward, EPhalanxAttitude Attitude = EPhalanxAttitude::Hostile);

	/** Undoes Set Grudge. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Teams", meta = (WorldContext = "WorldContextObject"))
	static bool ClearGrudge(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxAgent Toward);

	/**
	 * Asks a solver about each pair of teams, at once. No solver brings the default back: friendly to one's own team, hostile to others.
	 * @param Teams The teams to ask about. None means all 256, which takes 65,536 calls.
	 */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Teams", meta = (WorldContext = "WorldContextObject", AutoCreateRefTerm = "Teams"))
	static bool SetAttitudeSolver(const UObject* WorldContextObject, UPhalanxAttitudeSolver* Solver, const TArray<int32>& Teams);

	/** Asks the solver again, or Unreal's if attitudes come from there, because its answers have changed. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Teams", meta = (WorldContext = "WorldContextObject"))
	static bool InvalidateAttitudes(const UObject* WorldContextObject);

	/** Chooses which way attitudes flow between Phalanx and FGenericTeamId. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Teams", meta = (WorldContext = "WorldContextObject"))
	static bool SetTeamBridge(const UObject* WorldContextObject, EPhalanxTeamBridge Bridge);

	/** Asks a solver how each agent regards each team, at once. That outranks attitudes between teams. Call it again when the answers change, or without a solver to end it. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Teams", meta = (WorldContext = "WorldContextObject"))
	static bool SetAgentAttitudeSolver(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, UPhalanxAgentAttitudeSolver* Solver);
};
