#pragma once

#include "Components/ActorComponent.h"
#include "CoreMinimal.h"
#include "PhalanxAgentSettings.h"
#include "PhalanxTypes.h"
#include "PhalanxPawnComponent.generated.h"

class AActor;
class FPhalanxSimulation;

/**
 * Makes an ordinary pawn a host-driven agent, which the crowd avoids and senses, and which senses the crowd.
 *
 * As in Unreal's perception, others judge it by the team of the pawn's IGenericTeamAgentInterface, and it judges them
 * by that of its AI controller. An override of GetTeamAttitudeTowards counts toward other pawns. In network mode the server drives it.
 */
UCLASS(ClassGroup = Phalanx, meta = (BlueprintSpawnableComponent))
class PHALANX_API UPhalanxPawnComponent : public UActorComponent
{
	GENERATED_BODY()

public:
	UPhalanxPawnComponent();

	virtual void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override;

	/** Not set until the first tick of play, or in network mode until its spawn has applied. */
	UFUNCTION(BlueprintPure, Category = "Phalanx")
	FPhalanxAgent GetAgent() const;

	/** Its size and senses. It is always host-driven, and Team only counts for a pawn without IGenericTeamAgentInterface. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Phalanx")
	FPhalanxAgentSettings Settings;

protected:
	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

private:
	UFUNCTION()
	void HandleSimulationTick(int32 SimulationTick);

	UFUNCTION()
	void HandleSpawned(const TArray<FPhalanxEvent>& Events);

	UFUNCTION()
	void HandleRestored();

	void Spawn(FPhalanxSimulation& Simulation);
	void SetAgent(FPhalanxAgent NewAgent);
	void UpdateTeam(FPhalanxSimulation& Simulation);
	void UpdateAttitudes(FPhalanxSimulation& Simulation);
	void UpdateGrudges(FPhalanxSimulation& Simulation);
	const AActor* GetListener() const;
	int32 GetSourceTeam() const;
	FVector GetFeet() const;

	FPhalanxAgent Agent;

	/** Apart from Agent, because outside network mode each machine has its own simulation. */
	UPROPERTY(Replicated)
	FPhalanxAgent ServerAgent;

	/** The agent's user value, by which it is found in an event or a snapshot. */
	int64 Key = 0;
	bool bSpawned = false;

	/** What the agent was last told. The attitudes are toward each team, or empty where it goes by its own team. */
	TOptional<int32> SentTeam;
	TOptional<TArray<uint8>> SentAttitudes;

	/** By the other agent, where an override differs from what the teams say. */
	TMap<int64, EPhalanxAttitude> SentGrudges;
	int32 TicksUntilGrudges = 0;
};
