#pragma once

#include "CoreMinimal.h"

class AActor;

struct FHitResult
{
	AActor* GetActor() const { return StandInActor; }

	AActor* StandInActor = nullptr;
	FVector ImpactPoint = FVector::ZeroVector;
	FVector ImpactNormal = FVector::ZeroVector;
};
