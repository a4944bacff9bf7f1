#pragma once

#include "Engine/EngineTypes.h"
#include "UObject/Object.h"

class APawn;
class UNetConnection;
class USceneComponent;

class AActor : public UObject
{
public:
	virtual void Tick(float DeltaSeconds) {}
	void DispatchBeginPlay() { BeginPlay(); }
	FVector GetActorLocation() const { return StandInTransform.GetLocation(); }
	FVector GetActorForwardVector() const { return StandInTransform.GetRotation().GetForwardVector(); }
	float GetSimpleCollisionHalfHeight() const { return 88; }
	bool SetRootComponent(USceneComponent* NewRootComponent) { return true; }
	virtual UNetConnection* GetNetConnection() const { return StandInConnection; }

	FTickFunction PrimaryActorTick;
	FTransform StandInTransform;
	UNetConnection* StandInConnection = nullptr;

	// For -Wshadow to find.
	TObjectPtr<AActor> Owner;
	TObjectPtr<APawn> Instigator;
	TArray<FName> Tags, Layers;

protected:
	virtual void BeginPlay() {}
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) {}
};
