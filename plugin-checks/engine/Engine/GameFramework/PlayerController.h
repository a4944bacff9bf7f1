#pragma once

#include "GameFramework/Controller.h"

class APlayerController : public AController
{
public:
	/** The camera looks straight down from the actor. A pixel is a centimetre, 1,000 cm below it. */
	bool DeprojectScreenPositionToWorld(float ScreenX, float ScreenY, FVector& WorldLocation, FVector& WorldDirection) const
	{
		const FVector Ray(ScreenX, ScreenY, -1000);
		WorldDirection = Ray * (1 / FVector::Dist(Ray, FVector::ZeroVector));
		WorldLocation = GetActorLocation() + Ray * 0.01;
		return true;
	}

	virtual void GetPlayerViewPoint(FVector& Location, FRotator& Rotation) const
	{
		Location = GetActorLocation();
		Rotation = FRotator(-90, 0, 0);
	}
};
