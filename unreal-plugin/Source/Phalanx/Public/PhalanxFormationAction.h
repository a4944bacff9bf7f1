#pragma once

#include "CoreMinimal.h"
#include "PhalanxAsyncAction.h"
#include "PhalanxFormationTypes.h"
#include "PhalanxTypes.h"
#include "PhalanxFormationAction.generated.h"

struct FPhalanxFormationJob;

DECLARE_DYNAMIC_MULTICAST_DELEGATE_TwoParams(FPhalanxFormationDelegate, const TArray<FPhalanxAgent>&, ValidAgents, const TArray<FVector>&, Locations);

/** Works out a slot for each agent in the background. It moves nobody: pass its results to Move Agents. */
UCLASS()
class PHALANX_API UPhalanxFormationAction : public UPhalanxAsyncAction
{
	GENERATED_BODY()

public:
	/**
	 * Works out a slot for each agent, in ranks and files.
	 * @param MaxTicksToComplete The result comes after so many steps, which wait for it if need be. 0 is whenever it is ready.
	 */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Formations", meta = (BlueprintInternalUseOnly = "true", WorldContext = "WorldContextObject", DisplayName = "Generate Grid Formation (Async)"))
	static UPhalanxFormationAction* GenerateGridFormation(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FVector Center, FPhalanxGridShape Shape, FPhalanxVisualization Visualization,
		EPhalanxAssignmentMode AssignmentMode = EPhalanxAssignmentMode::ReformTheLine, int32 MaxTicksToComplete = 3, EPhalanxBoundMode BoundMode = EPhalanxBoundMode::FromCollider, float SizeMultiplier = 1.f);

	/**
	 * Works out a slot for each agent, in rings.
	 * @param MaxTicksToComplete The result comes after so many steps, which wait for it if need be. 0 is whenever it is ready.
	 */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Formations", meta = (BlueprintInternalUseOnly = "true", WorldContext = "WorldContextObject", DisplayName = "Generate Circular Formation (Async)"))
	static UPhalanxFormationAction* GenerateCircularFormation(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FVector Center, FPhalanxCircleShape Shape, FPhalanxVisualization Visualization,
		EPhalanxAssignmentMode AssignmentMode = EPhalanxAssignmentMode::ReformTheLine, int32 MaxTicksToComplete = 3, EPhalanxBoundMode BoundMode = EPhalanxBoundMode::FromCollider, float SizeMultiplier = 1.f);

	/**
	 * Works out a slot for each agent, in a wedge.
	 * @param MaxTicksToComplete The result comes after so many steps, which wait for it if need be. 0 is whenever it is ready.
	 */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Formations", meta = (BlueprintInternalUseOnly = "true", WorldContext = "WorldContextObject", DisplayName = "Generate Triangle Formation (Async)"))
	static UPhalanxFormationAction* GenerateTriangleFormation(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FVector Center, FPhalanxTriangleShape Shape, FPhalanxVisualization Visualization,
		EPhalanxAssignmentMode AssignmentMode = EPhalanxAssignmentMode::ReformTheLine, int32 MaxTicksToComplete = 3, EPhalanxBoundMode BoundMode = EPhalanxBoundMode::FromCollider, float SizeMultiplier = 1.f);

	/** Deals out slots of your own. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Formations", meta = (BlueprintInternalUseOnly = "true", WorldContext = "WorldContextObject", DisplayName = "Generate Custom Formation (Async)"))
	static UPhalanxFormationAction* GenerateCustomFormation(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FVector Center, FPhalanxCustomShape Shape, FPhalanxVisualization Visualization,
		EPhalanxAssignmentMode AssignmentMode = EPhalanxAssignmentMode::ReformTheLine, int32 MaxTicksToComplete = 3, EPhalanxBoundMode BoundMode = EPhalanxBoundMode::FromCollider, float SizeMultiplier = 1.f);

	/** Spreads the agents along a line through points of the level, as a player draws it. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Formations", meta = (BlueprintInternalUseOnly = "true", WorldContext = "WorldContextObject", DisplayName = "Generate Line Formation (Async)"))
	static UPhalanxFormationAction* GenerateLineFormation(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, const TArray<FVector>& Line, FPhalanxShape Shape, FPhalanxVisualization Visualization,
		EPhalanxAssignmentMode AssignmentMode = EPhalanxAssignmentMode::ReformTheLine, int32 MaxTicksToComplete = 3, EPhalanxBoundMode BoundMode = EPhalanxBoundMode::FromCollider, float SizeMultiplier = 1.f);

	/** The agents that got a slot, in the selection's order, and the slot of each. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx")
	FPhalanxFormationDelegate OnCompleted;

	/** Both arrays are empty. The subsystem's Get Last Failure says why. */
	UPROPERTY(BlueprintAssignable, Category = "Phalanx")
	FPhalanxFormationDelegate OnFailed;

	/** Once it has completed: each slot's row, from 0 at the front. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	TArray<int32> SlotRows;

	/** Each slot's file, from 0 at the formation's left. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	TArray<int32> SlotFiles;

	/** Whether the shape had too few usable slots, and grew outward. */
	UPROPERTY(BlueprintReadOnly, Category = "Phalanx")
	bool bGrew = false;

protected:
	virtual bool Start(FPhalanxSimulation& Simulation) override;
	virtual EProgress Poll(FPhalanxSimulation& Simulation) override;
	virtual void Broadcast(bool bCompleted) override;
	virtual void Abandon(FPhalanxSimulation& Simulation) override;
	virtual bool Recover(FPhalanxSimulation& Simulation) override;
	virtual bool IsOverdue(FPhalanxSimulation& Simulation) const override;
	virtual bool CompletesWithStep() const override { return true; }

private:
	static UPhalanxFormationAction* Create(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, const FVector& Center, const FPhalanxShape& Shape, const FPhalanxVisualization& Visualization,
		EPhalanxAssignmentMode AssignmentMode, int32 MaxTicksToComplete, EPhalanxBoundMode BoundMode, float SizeMultiplier);

	void Describe(FPhalanxSimulation& Simulation);
	void Draw(FPhalanxSimulation& Simulation) const;

	TSharedPtr<FPhalanxFormationJob> Job;
};
