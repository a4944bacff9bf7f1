#pragma once

#include "Components/InstancedStaticMeshComponent.h"
#include "Engine/World.h"
#include "MassEntityConfigAsset.h"
#include "MassEntityManager.h"
#include "PhalanxAgentLibrary.h"
#include "PhalanxCombatLibrary.h"
#include "PhalanxDrawingLibrary.h"
#include "PhalanxFormationAction.h"
#include "PhalanxLockstepLibrary.h"
#include "PhalanxMoveAction.h"
#include "PhalanxOrderLibrary.h"
#include "PhalanxQueryLibrary.h"
#include "PhalanxSettings.h"
#include "PhalanxSquadLibrary.h"
#include "PhalanxSubsystem.h"
#include "PhalanxTeamLibrary.h"
#include "PhalanxTerrainLibrary.h"

class UActorComponent;
class AActor;

using FAgents = TArray<FPhalanxAgent>;
using FInstances = std::vector<UInstancedStaticMeshComponent::FStandInInstance>;

/** Far enough from zero that a float could not hold a position, so every check also tests the shift. */
inline const FVector Far(3e9, -2e9, 5000);

inline FVector At(double X, double Y, double Z = 0) { return Far + FVector(X, Y, Z); }

/** One running game, used as a game's code would: through the plugin's public headers. */
class FGame
{
public:
	/** Two frames for each tick. */
	static constexpr float FrameTime = 1.F / 64;

	explicit FGame(ENetMode NetMode = NM_Standalone);
	FGame(const FGame&) = delete;
	~FGame() { World->DestroyWorld(false); }

	/** In the engine's order: the world's delegate, Mass, actors and components, the subsystem, and the render thread. */
	void Frame(float Seconds = FrameTime) const;
	void Run(int32 Ticks) const;

	/** Gives whether it came true within two minutes of game time. */
	bool RunUntil(TFunctionRef<bool()> Condition) const;

	FAgents Spawn(int32 Count, const FVector& Center, const FPhalanxAgentSettings& Settings = {}) const;
	FAgents Spawn(const UMassEntityConfigAsset* Config, int32 Count, const FVector& Center, int32 Team = 0) const;
	FAgents All() const { return UPhalanxQueryLibrary::FindAllAgents(World, {}); }
	FPhalanxAgentState State(FPhalanxAgent Agent) const { return UPhalanxQueryLibrary::GetAgentStates(World, {Agent})[0]; }
	FPhalanxCombatState Combat(FPhalanxAgent Agent) const { return UPhalanxCombatLibrary::GetCombatStates(World, {Agent})[0]; }
	FMassEntityHandle Entity(FPhalanxAgent Agent) const;
	FTransform& TransformOf(FMassEntityHandle Handle) const;

	/** Makes entities as a game's own spawner does. Their observers have run when this returns. */
	TArray<FMassEntityHandle> SpawnEntities(const UMassEntityConfigAsset* Config, int32 Count) const;
	int32 Tick() const { return Subsystem->GetSimulationTick(); }
	int64 Hash() const { return UPhalanxLockstepLibrary::GetSimulationHash(World); }

	/** Whether the agents, the dying too, and the entities are pairs. */
	bool EntitiesMatch() const;

	/** The components that draw a mesh, and what they have on the screen. */
	std::vector<UInstancedStaticMeshComponent*> Drawers(const UStaticMesh* Mesh) const;
	FInstances Shown(const UStaticMesh* Mesh) const;

	UWorld* World;
	UPhalanxSubsystem* Subsystem;
	FMassEntityManager* Mass;
	std::vector<UActorComponent*> Components;
	std::vector<AActor*> Actors;
};

/** A config with the Phalanx trait, and a velocity that Mass's own movement integrates. Without a look, Draw is off. */
UMassEntityConfigAsset* MakeConfig(const FPhalanxAgentSettings& Settings = {}, const std::optional<FPhalanxLook>& Look = {});

/** A look with a mesh of its own, and nothing else. */
FPhalanxLook MakeLook();

/** One with health and the default weapon, who goes after the enemies that he sees. */
FPhalanxAgentSettings MakeSoldier(int32 Team);

inline bool IsNear(const FVector& A, const FVector& B, double Tolerance = 0.01) { return FVector::Dist(A, B) <= Tolerance; }

/** Gives whether the log holds one complaint, with these words, and clears it. */
bool Complained(const TCHAR* Words);

/** What a formation node did. */
struct FFormationOutcome
{
	void Watch(const FGame& Game, UPhalanxFormationAction* Action);

	FAgents Agents;
	TArray<FVector> Slots;
	int32 Completions = 0;
	int32 Failures = 0;
	int32 Tick = -1;
	bool bInLogicFrame = false;
};

bool AddCheck(const char* Name, void (*Body)());

#define GAME_CHECK(Name) \
	static void Name(); \
	[[maybe_unused]] static const bool b##Name = AddCheck(#Name, Name); \
	static void Name()
