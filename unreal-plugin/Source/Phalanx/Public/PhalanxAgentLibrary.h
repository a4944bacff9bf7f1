#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "PhalanxAgentSettings.h"
#include "PhalanxAgentTypes.h"
#include "PhalanxTypes.h"
#include "PhalanxAgentLibrary.generated.h"

class UMassEntityConfigAsset;

/** Spawning, changing and removing agents. A node that gives false has changed nothing, and has logged why. */
UCLASS()
class PHALANX_API UPhalanxAgentLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/** Spawns agents without entities, for the game to draw. If this travels as a packet, only On Spawned has the agents. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static bool SpawnAgents(const UObject* WorldContextObject, FPhalanxAgentSettings Settings, const TArray<FVector>& Locations, FVector Facing, int64 UserValue, TArray<FPhalanxAgent>& Agents);

	/**
	 * Spawns agents with Mass entities, from a config that has the Phalanx Agent trait. If this travels as a packet, only On Spawned has the agents.
	 * @param Team Replaces the trait's team: 0 to 255, or -1 for none.
	 * @param bKeepTraitTeam Ignores Team, and leaves the agents in the trait's.
	 */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static bool SpawnAgentsFromConfig(const UObject* WorldContextObject, const UMassEntityConfigAsset* Config, const TArray<FVector>& Locations, FVector Facing, int32 Team, int64 UserValue, TArray<FPhalanxAgent>& Agents, bool bKeepTraitTeam = false);

	/** Points in ranks and files around a center, to spawn on. */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Agents")
	static TArray<FVector> MakeGridLocations(FVector Center, int32 Count = 100, float Spacing = 120.f);

	/** Lets agents be dying for a time, in which others walk over them, and then removes them. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static bool KillAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, float DyingTime = 2.f);

	/** Removes agents at once. Their entities go in the next logic frame. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static bool RemoveAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents);

	/** Replaces all settings of living agents. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static bool SetAgentSettings(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxAgentSettings Settings);

	/** Sets the top speed, in cm/s. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static bool SetAgentSpeed(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, float Speed = 600.f);

	/** A stopped agent keeps its order but does not walk, as in a stun. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static bool SetAgentsStopped(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, bool bStopped = true);

	/** Replaces how idle agents walk back to their posts. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static bool SetReturnSettings(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxReturnSettings Settings);

	/** The agent of each entity, which is not set if it has none. */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxAgent> EntitiesToAgents(const UObject* WorldContextObject, const TArray<FPhalanxEntity>& Entities);

	/** The entity of each agent, whose number is zero if it has none. Keep agents, since a restore can replace entities. */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxEntity> AgentsToEntities(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents);

	/** Spawns agents without entities, which Phalanx draws with a look from Register Look. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static bool SpawnAgentsWithLook(const UObject* WorldContextObject, FName LookName, FPhalanxAgentSettings Settings, const TArray<FVector>& Locations, FVector Facing, int64 UserValue, TArray<FPhalanxAgent>& Agents);

	/** As Spawn Agents, with one user value for each location. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static bool SpawnAgentsWithValues(const UObject* WorldContextObject, FPhalanxAgentSettings Settings, const TArray<FVector>& Locations, FVector Facing, const TArray<int64>& UserValues, TArray<FPhalanxAgent>& Agents);

	/**
	 * Spawns an agent that is a wall to others until it dies. A config makes buildings too, if its settings have a footprint.
	 * @param Size Its depth and width in cm, unless the settings have a footprint.
	 * @param LookName A look from Register Look, or none.
	 */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static bool SpawnBuilding(const UObject* WorldContextObject, FPhalanxAgentSettings Settings, FVector Location, FVector Facing, FVector2D Size, FName LookName, int64 UserValue, FPhalanxAgent& Building);

	/** The corners of a building of this depth and width in cm, for the Footprint setting. */
	UFUNCTION(BlueprintPure, Category = "Phalanx|Agents")
	static TArray<FVector2D> MakeBoxFootprint(FVector2D Size);

	/** An agent's present settings. It gives false, without a log line, if the agent is gone. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static bool GetAgentSettings(const UObject* WorldContextObject, FPhalanxAgent Agent, FPhalanxAgentSettings& Settings);

	/** Replaces only the settings that are listed in Which. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static bool ChangeAgentSettings(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxAgentSettings Settings, const TArray<EPhalanxSetting>& Which);

	/**
	 * Turns one setting on or off, and leaves all others as each agent has them.
	 * In a match, a return flag travels with all the return settings as they are now, and so undoes changes to them that are
	 * still under way. To change several at once, use Set Return Settings.
	 */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static bool SetAgentFlag(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, EPhalanxAgentFlag Flag, bool bValue = true);

	/** Where each agent is in a return to its post. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Agents", meta = (WorldContext = "WorldContextObject"))
	static TArray<FPhalanxReturnState> GetReturnStates(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents);
};
