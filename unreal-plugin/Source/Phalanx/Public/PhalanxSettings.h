#pragma once

#include "CoreMinimal.h"
#include "Engine/DeveloperSettings.h"
#include "PhalanxTypes.h"
#include "PhalanxSettings.generated.h"

class UMassEntityConfigAsset;

/** Project Settings > Plugins > Phalanx. A world reads them once, when it is created. */
UCLASS(Config = Game, DefaultConfig, meta = (DisplayName = "Phalanx"))
class PHALANX_API UPhalanxSettings : public UDeveloperSettings
{
	GENERATED_BODY()

public:
	virtual FName GetCategoryName() const override { return TEXT("Plugins"); }

	/** Steps in a second of game time. */
	UPROPERTY(Config, EditAnywhere, Category = "Simulation", meta = (ClampMin = "1", ClampMax = "1000"))
	int32 TickRate = 30;

	/** The most steps in one frame. Time beyond that is dropped, so a slow frame cannot make the next one slower. */
	UPROPERTY(Config, EditAnywhere, Category = "Simulation", meta = (ClampMin = "1", ClampMax = "1000"))
	int32 MaxCatchUpSteps = 4;

	/** The source of all randomness in the simulation. */
	UPROPERTY(Config, EditAnywhere, Category = "Simulation")
	int64 Seed = 0;

	/** Where the simulation's zero lies in the level. Agents must stay within 20 km of it. */
	UPROPERTY(Config, EditAnywhere, Category = "Simulation")
	FVector Origin = FVector::ZeroVector;

	/** Runs steps on Unreal's worker threads, instead of threads of Phalanx's own. The results are the same. */
	UPROPERTY(Config, EditAnywhere, Category = "Threads")
	bool bUseUnrealWorkers = true;

	/** Threads that share a step, the game thread among them. 0 is one for each core, up to 8. */
	UPROPERTY(Config, EditAnywhere, Category = "Threads", meta = (EditCondition = "!bUseUnrealWorkers", ClampMin = "0", ClampMax = "256"))
	int32 ThreadCount = 0;

	/** Runs each step on a task while the frame goes on. The results are the same, and are drawn one tick later. A node that is called meanwhile waits for the step. */
	UPROPERTY(Config, EditAnywhere, Category = "Threads")
	bool bStepOffGameThread = false;

	/** By team, from 0. Teams that are not listed are blue, red, green, yellow and so on. */
	UPROPERTY(Config, EditAnywhere, Category = "Drawing")
	TArray<FLinearColor> TeamColors;

	/** Has the engine rebuild a mesh's render state after each update. Turning this off is quicker, if your engine version then still shows the changes. */
	UPROPERTY(Config, EditAnywhere, Category = "Drawing")
	bool bMarkRenderStateDirty = true;

	/** Lockstep: every peer runs the same simulation, and only commands travel. Nothing steps until a match starts. */
	UPROPERTY(Config, EditAnywhere, Category = "Network")
	bool bNetworkMode = false;

	/** The configs whose agents may arrive from another peer or in a snapshot, so that this peer can make their entities. */
	UPROPERTY(Config, EditAnywhere, Category = "Mass")
	TArray<TSoftObjectPtr<UMassEntityConfigAsset>> EntityConfigs;

	/** Which way attitudes flow when play begins. */
	UPROPERTY(Config, EditAnywhere, Category = "Teams")
	EPhalanxTeamBridge TeamBridge = EPhalanxTeamBridge::Off;
};
