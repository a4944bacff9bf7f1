#pragma once

#include "Components/ActorComponent.h"

class USceneComponent : public UActorComponent
{
public:
	const FTransform& GetComponentTransform() const { return ComponentToWorld; }
	void SetWorldTransform(const FTransform& NewTransform) { ComponentToWorld = NewTransform; }
	virtual void SetMobility(EComponentMobility::Type NewMobility) { Mobility = NewMobility; }

	EComponentMobility::Type Mobility = EComponentMobility::Static;

private:
	FTransform ComponentToWorld;
};
