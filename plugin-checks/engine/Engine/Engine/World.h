#pragma once

#include "Engine/EngineTypes.h"
#include "UObject/Object.h"

class AActor;
class ULineBatchComponent;
class UWorldSubsystem;
struct FCollisionObjectQueryParams;
struct FCollisionShape;
struct FHitResult;

struct FActorSpawnParameters
{
	EObjectFlags ObjectFlags = RF_NoFlags;
};

struct FWorldDelegates
{
	static inline TStandInNativeDelegates<UWorld*, ELevelTick, float> OnWorldPreActorTick;
};

/** A static box of the level's collision. */
struct FStandInBox
{
	FVector Low, High;
	AActor* Actor = nullptr;
};

class UWorld : public UObject
{
public:
	enum class ELineBatcherType : uint8 { World, WorldPersistent, Foreground, ForegroundPersistent };

	static UWorld* CreateWorld(const EWorldType::Type InWorldType, bool bInformEngineOfWorld);
	static FString RemovePIEPrefix(const FString& Source, int32* OutPIEInstanceID = nullptr) { return Source; }
	void DestroyWorld(bool bInformEngineOfWorld);

	UWorld* GetWorld() const override { return const_cast<UWorld*>(this); }
	const FString GetMapName() const { return StandInMap; }
	ENetMode GetNetMode() const { return StandInNetMode; }
	bool IsGameWorld() const { return StandInType != EWorldType::Editor; }
	bool IsPartitionedWorld() const { return bStandInPartitioned; }
	bool IsPaused() const { return bStandInPaused; }
	double GetTimeSeconds() const { return StandInSeconds; }
	template <class T> T* SpawnActor(const FActorSpawnParameters& SpawnParameters) { return NewObject<T>(this); }
	ULineBatchComponent* GetLineBatcher(ELineBatcherType Type) const { return StandInBatcher; }
	bool LineTraceSingleByObjectType(FHitResult& OutHit, const FVector& Start, const FVector& End, const FCollisionObjectQueryParams& ObjectQueryParams) const;
	bool OverlapAnyTestByObjectType(const FVector& Pos, const FQuat& Rot, const FCollisionObjectQueryParams& ObjectQueryParams, const FCollisionShape& CollisionShape) const;

	template <class T> T* GetSubsystem() const
	{
		const auto Found = std::find_if(StandInSubsystems.begin(), StandInSubsystems.end(), [](UObject* It) { return Cast<T>(It) != nullptr; });
		return Found == StandInSubsystems.end() ? nullptr : Cast<T>(*Found);
	}

	/** In a partitioned world, a box only collides while it touches a loaded region. */
	bool StandInCollides(const FStandInBox& Box) const;
	std::vector<FStandInBox> StandInBoxes;
	std::vector<FBox> StandInLoadedRegions;
	bool bStandInPartitioned = false;

	EWorldType::Type StandInType = EWorldType::None;
	double StandInSeconds = 0;
	bool bStandInPaused = false;
	std::vector<UObject*> StandInSubsystems;
	ULineBatchComponent* StandInBatcher = nullptr;
	ENetMode StandInNetMode = NM_Standalone;
	FString StandInMap = TEXT("Field");
};
