#pragma once

#include "PhalanxFrame.h"
#include "PhalanxStats.h"
#include "Tasks/Task.h"

class FPhalanxSimulation;

/**
 * Runs steps, on the game thread or on a task, and keeps the frame that is drawn.
 *
 * A task owns the library's world and the spare frame until Wait. The frame that it captures is drawn from the start of
 * the step after it, so drawing never waits, and is one tick behind.
 */
class FPhalanxStepper
{
public:
	explicit FPhalanxStepper(FPhalanxSimulation& InSimulation) : Simulation(InSimulation) {}
	~FPhalanxStepper();

	PhxResult Start(bool bInUseTask);

	/** Steps a tick that has begun. A step on a task is taken to succeed, and Wait logs it if it did not. */
	bool Step();

	/** Takes the world back from the task, if one has it. */
	void Wait();

	/** Whether Wait must come before any use of the world. */
	bool HasTask() const { return bHasTask; }
	bool WouldWait() const { return bHasTask && !Task.IsCompleted(); }

	/** Makes a change now, or else as soon as Wait has the world back, and so before any later change. */
	void WhenIdle(TFunction<void()> Change);

	/** The steps completed, with one that is under way. */
	uint32 GetTick() const;

	const FPhalanxFrame& GetFrame();
	const FPhalanxView& GetView() const { return View; }
	void SetView(const FPhalanxView& NewView);

	/** The world differs from the frame. */
	void NoteChange();

	/** The world has nothing to do with the frames any more. */
	void NoteRestore();

private:
	/** On any thread. The library's message is only there on that one, so this gives a copy, or nothing. */
	FString RunStep();
	void SwapFrames() { Drawn = 1 - Drawn; }
	void CaptureSpareFrame();

	FPhalanxSimulation& Simulation;
	FPhalanxProfiler Profiler;
	FPhalanxView View;
	FPhalanxFrame Frames[2];
	int32 Drawn = 0;
	bool bFrameIsStale = true;

	/** Whether a task has captured the spare frame, or will. */
	bool bSpareIsNext = false;

	bool bUseTask = false;
	bool bHasTask = false;
	UE::Tasks::FTask Task;
	uint32 TickAfterTask = 0;
	FString TaskFailure;
	TArray<TFunction<void()>> Postponed;
};
