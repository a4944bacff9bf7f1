#pragma once

#include "Engine/EngineTypes.h"
#include "UObject/Object.h"

class APawn;
class UActorComponent;
class UNetConnection;
class USceneComponent;

class AActor : public UObject
{
public:
	virtual void Tick(float DeltaSeconds) {}
	virtual void PostInitializeComponents() {}
	void AddInstanceComponent(UActorComponent* Component) {}
	bool ActorHasTag(const FName& Tag) const { return Tags.Contains(Tag); }
	/** The root component is registered by then. */
	void DispatchBeginPlay();
	FVector GetActorLocation() const { return StandInTransform.GetLocation(); }
	FVector GetActorForwardVector() const { return StandInTransform.GetRotation().GetForwardVector(); }
	float GetSimpleCollisionHalfHeight() const { return 88; }
	bool SetRootComponent(USceneComponent* NewRootComponent) { RootComponent = NewRootComponent; return true; }
	virtual UNetConnection* GetNetConnection() const { return StandInConnection; }

	FTickFunction PrimaryActorTick;
	FTransform StandInTransform;
	UNetConnection* StandInConnection = nullptr;

	// For -Wshadow to find.
	TObjectPtr<AActor> Owner;
	TObjectPtr<APawn> Instigator;
	TArray<FName> Tags, Layers;
	TArray<TObjectPtr<AActor>> Children;

#if WITH_EDITORONLY_DATA
	bool bIsSpatiallyLoaded = true;
#endif

protected:
	virtual void BeginPlay() {}
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) {}

	TObjectPtr<USceneComponent> RootComponent;
};
