#pragma once

#include "CoreMinimal.h"
#include "Engine/CancellableAsyncAction.h"
#include "PhalanxAsyncAction.generated.h"

class FPhalanxSimulation;
class UPhalanxSubsystem;

namespace phx
{
struct Events;
}

/**
 * The life of an async node: it starts, is polled by the subsystem, broadcasts once, and destroys itself.
 * In network mode it starts and broadcasts in the logic frame only.
 */
UCLASS(Abstract)
class PHALANX_API UPhalanxAsyncAction : public UCancellableAsyncAction
{
	GENERATED_BODY()

public:
	virtual void Activate() override;

	/** Ends the node without firing any pin. */
	virtual void Cancel() override;
	virtual bool IsActive() const override;

protected:
	enum class EProgress : uint8
	{
		Pending,
		Completed,
		Failed
	};

	/** Finds the subsystem for a factory, or logs why there is no node. */
	static UPhalanxSubsystem* FindSubsystem(const UObject* WorldContextObject, int32 AgentCount);

	/** Makes a node for a factory, or gives null. */
	template <class FAction>
	static FAction* Make(const UObject* WorldContextObject, int32 AgentCount)
	{
		UPhalanxSubsystem* Owner = FindSubsystem(WorldContextObject, AgentCount);
		FAction* Action = Owner ? NewObject<FAction>() : nullptr;
		if (Action)
		{
			Action->SetSubsystem(*Owner);
		}
		return Action;
	}

	/** The progress of a node that waits for an order to end. */
	static EProgress JudgeOrder(FPhalanxSimulation& Simulation, bool bRejected, bool bEnded);

	/** Gives false if the library refuses. */
	virtual bool Start(FPhalanxSimulation& Simulation) { return false; }
	virtual EProgress Poll(FPhalanxSimulation& Simulation) { return EProgress::Failed; }
	virtual void Broadcast(bool bCompleted) {}
	virtual void Abandon(FPhalanxSimulation& Simulation) {}

	/** Gives whether the node must start again. */
	virtual bool Recover(FPhalanxSimulation& Simulation) { return false; }
	virtual void Observe(FPhalanxSimulation& Simulation, const phx::Events& Events) {}
	virtual bool IsOverdue(FPhalanxSimulation& Simulation) const { return false; }

	/** Whether the step itself can complete the node, and not only an event in the next logic frame. */
	virtual bool CompletesWithStep() const { return false; }

	TWeakObjectPtr<UPhalanxSubsystem> Subsystem;

private:
	friend class UPhalanxSubsystem;

	enum class EStage : uint8
	{
		Created,
		Waiting,
		Running,
		Ended
	};

	/** Null unless the node is active. */
	FPhalanxSimulation* GetSimulation() const;

	void SetSubsystem(UPhalanxSubsystem& Owner);
	void TryStart(FPhalanxSimulation& Simulation);
	void Finish(bool bCompleted);

	/** The subsystem's calls. */
	void Advance();
	void See(const phx::Events& Events);
	void NoteRestore();
	bool IsLate() const;

	EStage Stage = EStage::Created;

	/** Whether other peers made no such node, so that what it orders must travel. */
	bool bThisPeerOnly = false;
};
