#pragma once

#include "CoreMinimal.h"
#include "Engine/EngineBaseTypes.h"
#include "PhalanxTypes.h"
#include "Subsystems/WorldSubsystem.h"
#include "PhalanxSubsystem.generated.h"

class FPhalanxSimulation;
class UMassEntityConfigAsset;
class UPhalanxAsyncAction;
class UPhalanxAttitudeSolver;
enum class EPhalanxWait : uint8;

namespace phx
{
struct Events;
}

DECLARE_DYNAMIC_MULTICAST_DELEGATE(FPhalanxSimpleDelegate);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FPhalanxTickDelegate, int32, SimulationTick);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FPhalanxEventsDelegate, const TArray<FPhalanxEvent>&, Events);

/**
 * Owns the simulation of one game world, and steps it at a fixed rate. Use it on the game thread only.
 *
 * Before each step comes the logic frame: the events, then the async nodes that are due, then OnSimulationTick.
 * It is the same on every peer, so game rules belong there.
 */
UCLASS(BlueprintType)
class PHALANX_API UPhalanxSubsystem : public UTickableWorldSubsystem
{
	GENERATED_BODY()

public:
	/** Null outside game worlds. */
	static UPhalanxSubsystem* Find(const UObject* WorldContextObject);

	virtual void Initialize(FSubsystemCollectionBase& Collection) override;
	virtual void Deinitialize() override;
	virtual void OnWorldBeginPlay(UWorld& InWorld) override;
	virtual void Tick(float DeltaTime) override;
	virtual TStatId GetStatId() const override;

	/** A paused game is still drawn, so that a selection or a spawn shows. */
	virtual bool IsTickableWhenPaused() const override { return true; }

	/** The steps completed so far. */
	UFUNCTION(BlueprintPure, Category = "Phalanx")
	int32 GetSimulationTick() const;

	/** Whether the next step is due, but waits for a peer or a formation. */
	UFUNCTION(BlueprintPure, Category = "Phalanx")
	bool IsStalled() const;

	/** Whether this call comes from the logic frame, as in an event or OnSimulationTick. */
	UFUNCTION(BlueprintPure, Category = "Phalanx")
	bool IsInLogicFrame() const;

	/** Why the latest node that failed did so. The log has it too. */
	UFUNCTION(BlueprintPure, Category = "Phalanx")
	FString GetLastFailure() const;

	/** Replaces the project's origin for this level. Call it on every peer, before any agent, terrain or obstacle is placed. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx")
	bool SetOrigin(FVector Origin);

	/** Lets this peer make entities for the agents of a config that is not in the project settings. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx")
	void RegisterEntityConfig(const UMassEntityConfigAsset* Config);

	/** Ends the logic frame of each tick. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx")
	FPhalanxTickDelegate OnSimulationTick;

	/** The game's own state, such as health. It travels in snapshots, but is not hashed. */
	UPROPERTY(Transient, BlueprintReadWrite, Category = "Phalanx|Snapshots")
	TArray<uint8> GameData;

	/** A snapshot is about to be made, for a save or for another peer. Fill GameData now. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Snapshots")
	FPhalanxSimpleDelegate OnSaving;

	/** A snapshot has replaced the simulation and GameData. Entities match the agents again. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Snapshots")
	FPhalanxSimpleDelegate OnRestored;

	/** Agents entered the world, and have their entities. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnSpawned;

	/** Agents left the world. Their entities are destroyed after this. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnRemoved;

	/** Moves ended at their goals, or in the group packed around them. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnArrived;

	/** Moves ended at the nearest point that can be reached. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnUnreachable;

	/** Moves ended because there was no way through. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnStuck;

	/** Moves ended because of another order, or death. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnInterrupted;

	/** Agents began to walk back to their posts. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnReturnStarted;

	/** Agents are back at their posts. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnReturnFinished;

	/** Agents ran out of time to get back. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnReturnFailed;

	/** Agents began to sense others, or noticed stimuli. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnSensed;

	/** Agents no longer sense others, but remember them. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnLost;

	/** Agents forgot what one sense told them of others. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnForgotten;

	/** Agents took targets. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnChaseStarted;

	/** Agents dropped their targets. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnChaseEnded;

	/** Targets came into range. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnInRange;

	/** Targets left range, or are about to be dropped. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnOutOfRange;

	/** Patrols reached points, or gave up on them. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnPatrolPoint;

	/** Commands in packets were invalid, and changed nothing. The log has the causes. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnRejected;

	/** Agents released blows or launched projectiles. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnAttacked;

	/** Agents charged into others. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnImpact;

	/** Agents were hurt. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnDamaged;

	/** Agents without health were hit, for the game's own rules to deal with. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnStruck;

	/** Agents got health back. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnHealed;

	/** Agents lost the last of their health, and are dying. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnDied;

	/** Packets formed squads, or split some off. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnSquadFormed;

	/** Marches ended because of another order, or with their squads. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnSquadInterrupted;

	/** Marches ended at their goals. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnSquadArrived;

	/** Marches ended at the nearest point that can be reached. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnSquadUnreachable;

	/** Marches ended because there was no way through. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnSquadStuck;

	/** Squads were disbanded, or lost their last members. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx|Events")
	FPhalanxEventsDelegate OnSquadDisbanded;

protected:
	virtual bool DoesSupportWorldType(const EWorldType::Type WorldType) const override;

private:
	friend class FPhalanxEntityBridge;
	friend class FPhalanxRenderer;
	friend class FPhalanxSimulation;
	friend class FPhalanxTeams;
	friend class UPhalanxAsyncAction;

	FPhalanxSimulation* GetSimulation(EPhalanxWait Wait) const;
	void LoadEntityConfigs();
	void HandlePreActorTick(UWorld* TickedWorld, ELevelTick TickType, float DeltaTime);
	void Advance(float DeltaTime);
	void RunDueSteps();
	void TidyUpAfterSteps();
	void AdvanceActionsIfAlone();
	bool TryStep();
	void RunLogicFrame();
	void Broadcast(const phx::Events& Events);
	void ForEachAction(TFunctionRef<void(UPhalanxAsyncAction&)> Visit);
	void FinishRestore();

	TSharedPtr<FPhalanxSimulation> Simulation;
	FDelegateHandle PreActorTickHandle;
	bool bAdvancedInThisFrame = false;

	/** In the order of their activation, which is the same on every peer. */
	UPROPERTY(Transient)
	TArray<TObjectPtr<UPhalanxAsyncAction>> Actions;

	/** By archetype key. */
	UPROPERTY(Transient)
	TMap<int64, TObjectPtr<const UMassEntityConfigAsset>> EntityConfigs;

	UPROPERTY(Transient)
	TObjectPtr<UPhalanxAttitudeSolver> AttitudeSolver;

	/** The meshes, materials and textures that the renderer uses, kept from the garbage collector. */
	UPROPERTY(Transient)
	TArray<TObjectPtr<UObject>> DrawnObjects;
};
