#include "PhalanxObstacleComponent.h"

#include "PhalanxSimulation.h"

void UPhalanxObstacleComponent::BeginPlay()
{
	Super::BeginPlay();
	Place(bBlocking);
}

void UPhalanxObstacleComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	// For the other reasons the whole simulation ends.
	if (EndPlayReason == EEndPlayReason::Destroyed || EndPlayReason == EEndPlayReason::RemovedFromWorld)
	{
		Place(false);
	}
	Super::EndPlay(EndPlayReason);
}

void UPhalanxObstacleComponent::SetBlocking(bool bNewBlocking)
{
	bBlocking = bNewBlocking;
	UpdateObstacle();
}

void UPhalanxObstacleComponent::UpdateObstacle()
{
	if (HasBegunPlay())
	{
		Place(bBlocking);
	}
}

void UPhalanxObstacleComponent::Place(bool bPresent)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(this);
	if (Simulation == nullptr || !Simulation->IsAuthority() || (!bPresent && !bAdded && Simulation->bNetworked))
	{
		return;
	}

	TArray<FVector> Corners;
	for (const FVector2D& Sign : {FVector2D(1.0, 1.0), FVector2D(-1.0, 1.0), FVector2D(-1.0, -1.0), FVector2D(1.0, -1.0)})
	{
		Corners.Add(GetComponentTransform().TransformPosition(FVector(Sign.X * Extent.X, Sign.Y * Extent.Y, 0.0)));
	}

	// By its path, so that it finds itself in a snapshot from an earlier run. Only a packet cannot try the removal and see.
	const uint64 Id = Phalanx::KeyOf(GetPathName());
	const bool bDone = Simulation->Input([&](FPhalanxSimulation& Sim)
	{
		const PhxResult Removed = bAdded || !Sim.Session.is_running() ? Phalanx::UnlessStale(phx_obstacle_remove(Sim.Get(), Id)) : PHX_OK;
		return Removed >= 0 && bPresent ? Phalanx::AddObstacle(Sim.Get(), Id, Sim.Space.ToLocal2D(Corners), Passage) : Removed;
	});
	bAdded = bDone && bPresent;
}
