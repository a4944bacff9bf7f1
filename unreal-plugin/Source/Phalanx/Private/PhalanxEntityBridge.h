#pragma once

#include "PhalanxCore.h"

class FPhalanxSimulation;
class UMassEntityConfigAsset;
class UPhalanxAgentTrait;
struct FMassEntityManager;
struct FPhalanxAgentParameters;

/** Keeps Mass entities and agents in pairs. Entities are held as FMassEntityHandle::AsNumber(). */
class FPhalanxEntityBridge
{
public:
	/** An entity that the game made, and where it stood when Phalanx last looked. */
	struct FNewcomer
	{
		FNewcomer(uint64 InEntity, const FTransform& Transform) : Entity(InEntity), Location(Transform.GetLocation()), Facing(Transform.GetRotation().GetForwardVector()) {}

		uint64 Entity;
		FVector Location;
		FVector Facing;
	};

	/** Where a host-driven entity stands. */
	struct FDrive
	{
		PhxAgentId Id;
		PhxVec3 Position;
		PhxVec2 Facing;
	};

	explicit FPhalanxEntityBridge(FPhalanxSimulation& InSimulation) : Simulation(InSimulation) {}

	/** Gives the archetype key by which all peers and snapshots name the config. */
	uint32 Register(const UMassEntityConfigAsset& Config);

	/** A config that was loading has arrived, or is null. */
	void FinishLoad(const UMassEntityConfigAsset* Config, const FString& Path);

	/** Agents of this archetype are meant to have no entities. */
	void Exempt(uint32 Key) { WarnedKeys.Add(Key); }

	/** The game made these entities. Gives an agent for each, or zero where the entity is to be replaced. */
	phx::Agents Adopt(const FPhalanxAgentParameters& Parameters, const TArray<FNewcomer>& Entities);

	/** Moves new agents to where the game has put their entities since it made them. */
	void PlaceNewcomers();

	/** Their first step is next, so from now on the agents lead. */
	void TakeOverNewcomers();

	/** Passes on Drives, once for each tick. */
	void SendDrives();
	void NoteRestore() { SentDrives.clear(); }

	/** These entities are being destroyed. */
	void Release(const TArray<uint64>& Entities);

	/** Notes agents whose entities may have to be made or destroyed. */
	void Mark(const phx::Agents& Ids);
	void Mark(const phx::Events& Events, PhxEventKind Kind);
	void MarkAll();

	/** Makes and destroys entities to match the marked agents, unless Mass is busy. */
	void Flush();

	bool IsMatching() const { return bMatching; }
	const phx::Roster& GetRoster() const { return Roster; }

	/** The latest pose of each host-driven entity. */
	std::vector<FDrive> Drives;

	/** The listed configs that have yet to arrive. */
	int32 PendingLoads = 0;

private:
	/** Entities of one trait that the server made in a match. Their spawn travels, so it waits until they are placed. */
	struct FUnsent
	{
		PhxAgentDef Def;
		TArray<FNewcomer> Entities;
	};

	FMassEntityManager& GetManager() const;
	void RegisterLook(uint32 Key, const UPhalanxAgentTrait& Trait, const FString& Name);

	/** Looks at the entities again, and drops those that are gone. Gives the ones that have moved. */
	TArray<FNewcomer> Refresh(TArray<FNewcomer>& Entities) const;
	phx::Agents Spawn(PhxAgentDef Def, const TArray<FNewcomer>& Entities);
	void Move(const TArray<FNewcomer>& Entities);

	/** It waits for a listed config that is still loading, since On Restored and On Spawned promise the entities. */
	const UMassEntityConfigAsset* FindOrLoad(uint32 Key);
	void WarnOfUnknownKey(uint32 Key);
	void Create(FMassEntityManager& Manager, uint32 Key, const std::vector<PhxAgentState>& States);

	FPhalanxSimulation& Simulation;
	phx::Roster Roster;
	phx::Agents Marked;

	/** Entities that the game made in a match. Their agents arrive by packet, and get new ones. */
	std::vector<uint64_t> Placeholders;

	/** The keys that were met without a config. */
	TSet<uint32> UnknownKeys;
	TSet<uint32> WarnedKeys;
	TArray<FNewcomer> Newcomers;
	TArray<FUnsent> Unsent;
	std::vector<FDrive> SentDrives;
	bool bMatching = false;
};
