#include "PhalanxStepper.h"

#include "Engine/World.h"
#include "PhalanxSimulation.h"
#include "PhalanxSubsystem.h"

FPhalanxStepper::~FPhalanxStepper()
{
	if (bHasTask)
	{
		Task.Wait();
	}
}

PhxResult FPhalanxStepper::Start(bool bInUseTask)
{
	bUseTask = bInUseTask;
	return Profiler.Attach(Simulation.World);
}

bool FPhalanxStepper::Step()
{
	if (!bUseTask)
	{
		NoteChange();
		const FString Failure = RunStep();
		return Failure.IsEmpty() || Simulation.Fail(Failure);
	}

	if (!bSpareIsNext)
	{
		CaptureSpareFrame();
	}
	SwapFrames();
	NoteChange();
	bSpareIsNext = true;
	bHasTask = true;
	TickAfterTask = Simulation.World.tick() + 1;
	Task = UE::Tasks::Launch(UE_SOURCE_LOCATION, [this]
	{
		TaskFailure = RunStep();
		CaptureSpareFrame();
	});
	return true;
}

FString FPhalanxStepper::RunStep()
{
	PHALANX_SCOPE(Step);
	if (phx_world_step(Simulation.Get()) < 0)
	{
		return UTF8_TO_TCHAR(phx_last_error());
	}
	FPhalanxProfiler::ReportCounts(Simulation.World);
	return FString();
}

void FPhalanxStepper::Wait()
{
	if (!bHasTask)
	{
		return;
	}
	{
		PHALANX_SCOPE(Wait);
		Task.Wait();
	}
	bHasTask = false;
	if (!TaskFailure.IsEmpty())
	{
		Simulation.Fail(TaskFailure);
	}
	for (const TFunction<void()>& Change : std::exchange(Postponed, {}))
	{
		Change();
	}
}

void FPhalanxStepper::WhenIdle(TFunction<void()> Change)
{
	if (bHasTask)
	{
		Postponed.Add(MoveTemp(Change));
	}
	else
	{
		Change();
	}
}

uint32 FPhalanxStepper::GetTick() const
{
	return bHasTask ? TickAfterTask : Simulation.World.tick();
}

const FPhalanxFrame& FPhalanxStepper::GetFrame()
{
	if (bFrameIsStale && !bSpareIsNext)
	{
		bFrameIsStale = false;
		CaptureSpareFrame();
		SwapFrames();
	}
	return Frames[Drawn];
}

void FPhalanxStepper::CaptureSpareFrame()
{
	Frames[1 - Drawn].Capture(Simulation.World, View, Frames[Drawn]);
}

void FPhalanxStepper::SetView(const FPhalanxView& NewView)
{
	// The frame that waits to be drawn would show what the old view saw.
	Wait();
	View = NewView;
	bSpareIsNext = false;
	NoteChange();
}

void FPhalanxStepper::NoteChange()
{
	bFrameIsStale = true;

	// In a pause no step comes to bring a newer frame.
	if (!bHasTask && Simulation.Subsystem.GetWorld()->IsPaused())
	{
		bSpareIsNext = false;
	}
}

void FPhalanxStepper::NoteRestore()
{
	Frames[Drawn].Forget();
	bSpareIsNext = false;
	NoteChange();
}
