#include "PhalanxLevel.h"

#include "CollisionQueryParams.h"
#include "CollisionShape.h"
#include "Components/LineBatchComponent.h"
#include "Engine/HitResult.h"
#include "Engine/World.h"
#include "PhalanxSimulation.h"
#include "PhalanxSubsystem.h"

FPhalanxLevel::FSpot FPhalanxLevel::Trace(const FVector& Point, float Radius) const
{
	FSpot Spot;
	Spot.Point = Point;
	double Uprightness = 1.0;
	if (Settings.bTraceGround)
	{
		FHitResult Hit;
		const FCollisionObjectQueryParams Ground(Settings.GroundObjectType.GetValue());
		Spot.bMissed = !World.LineTraceSingleByObjectType(Hit, Point + FVector(0.0, 0.0, Settings.TraceUp), Point - FVector(0.0, 0.0, Settings.TraceDown), Ground);
		if (Spot.bMissed)
		{
			return Spot;
		}
		Spot.Point.Z = Hit.ImpactPoint.Z;
		Spot.Ground = Hit.GetActor();
		Uprightness = Hit.ImpactNormal.Z;
		if (Uprightness < FMath::Cos(FMath::DegreesToRadians(Settings.MaxSlope)))
		{
			return Spot;
		}
	}

	// On a slope the sphere must be higher to clear the ground itself.
	const FVector Middle = Spot.Point + FVector(0.0, 0.0, Settings.StepHeight + Radius / FMath::Max(Uprightness, 0.1));
	const FCollisionObjectQueryParams Obstacles(Settings.ObstacleObjectType.GetValue());
	Spot.bOpen = !Settings.bTraceObstacles || !World.OverlapAnyTestByObjectType(Middle, FQuat::Identity, Obstacles, FCollisionShape::MakeSphere(Radius));
	return Spot;
}

PhxResult FPhalanxLevel::TraceBatch(void* User, const PhxTraceBatch* Batch)
{
	const FPhalanxLevel& Level = *static_cast<const FPhalanxLevel*>(User);
	for (size_t Index = 0; Index < Batch->count; ++Index)
	{
		const FSpot Spot = Level.Trace(Level.Space.ToLevel(Batch->points[Index]), Batch->radius);
		Batch->samples[Index].blocked = !Spot.bOpen;
		Batch->samples[Index].height = Level.Space.ToLocal(Spot.Point).z;
	}
	return PHX_OK;
}

void FPhalanxLevel::Draw(const FPhalanxSimulation& Simulation, const std::vector<PhxDebugLine>& Lines, const FLinearColor& Color, float Duration, float Thickness)
{
	// A dedicated server has no batchers.
	const UWorld::ELineBatcherType Type = Duration > 0.f ? UWorld::ELineBatcherType::WorldPersistent : UWorld::ELineBatcherType::World;
	ULineBatchComponent* Batcher = Simulation.Subsystem.GetWorld()->GetLineBatcher(Type);
	if (Batcher == nullptr)
	{
		return;
	}

	// Off the ground, which would hide them.
	const FVector Lift(0.0, 0.0, 5.0);
	TArray<FBatchedLine> Batch;
	Batch.Reserve(static_cast<int32>(Lines.size()));
	for (const PhxDebugLine& Line : Lines)
	{
		Batch.Add(FBatchedLine(Simulation.Space.ToLevel(Line.from) + Lift, Simulation.Space.ToLevel(Line.to) + Lift, Color, Duration, Thickness, SDPG_World));
	}
	Batcher->DrawLines(Batch);
}
