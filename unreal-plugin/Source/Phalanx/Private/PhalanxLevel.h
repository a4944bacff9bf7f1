#pragma once

#include "PhalanxConvert.h"
#include "PhalanxFormationTypes.h"

class AActor;
class FPhalanxSimulation;
class UWorld;

/** What Phalanx asks of the level: traces against its collision, and lines drawn into it. */
class FPhalanxLevel
{
public:
	/** What a trace found. */
	struct FSpot
	{
		/** On the ground, if there is any. */
		FVector Point = FVector::ZeroVector;
		const AActor* Ground = nullptr;

		/** Whether an agent can stand there. */
		bool bOpen = false;

		/** Whether ground was sought, and none was found. */
		bool bMissed = false;
	};

	FPhalanxLevel(const UWorld& InWorld, const FPhalanxSpace& InSpace, const FPhalanxTraceSettings& InSettings) : World(InWorld), Space(InSpace), Settings(InSettings) {}

	FSpot Trace(const FVector& Point, float Radius) const;

	/** A PhxGroundTrace, whose user pointer is one of these. */
	static PhxResult TraceBatch(void* User, const PhxTraceBatch* Batch);

	/** Draws by the line batcher, which unlike DrawDebugLine is also in Shipping builds. */
	static void Draw(const FPhalanxSimulation& Simulation, const std::vector<PhxDebugLine>& Lines, const FLinearColor& Color, float Duration, float Thickness);

private:
	const UWorld& World;
	FPhalanxSpace Space;
	FPhalanxTraceSettings Settings;
};
