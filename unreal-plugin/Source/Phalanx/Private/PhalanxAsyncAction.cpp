#include "PhalanxAsyncAction.h"

#include "PhalanxSimulation.h"
#include "PhalanxSubsystem.h"

UPhalanxSubsystem* UPhalanxAsyncAction::FindSubsystem(const UObject* WorldContextObject, int32 AgentCount)
{
	const FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(WorldContextObject);
	if (Simulation == nullptr || AgentCount == 0)
	{
		UE_LOG(LogPhalanx, Warning, TEXT("An async node does nothing, because %s."), Simulation ? TEXT("it has no agents or squads") : TEXT("it is outside a running game world"));
		return nullptr;
	}
	return &Simulation->Subsystem;
}

void UPhalanxAsyncAction::SetSubsystem(UPhalanxSubsystem& Owner)
{
	Subsystem = &Owner;
}

UPhalanxAsyncAction::EProgress UPhalanxAsyncAction::JudgeOrder(FPhalanxSimulation& Simulation, bool bRejected, bool bEnded)
{
	if (bRejected)
	{
		Simulation.Fail(TEXT("An order was rejected when its packet applied. The log has the cause."));
		return EProgress::Failed;
	}
	return bEnded ? EProgress::Completed : EProgress::Pending;
}

void UPhalanxAsyncAction::Activate()
{
	if (Stage != EStage::Created)
	{
		return;
	}
	Stage = EStage::Waiting;
	FPhalanxSimulation* Simulation = GetSimulation();
	if (Simulation == nullptr)
	{
		Finish(false);
		return;
	}

	RegisterWithGameInstance(Subsystem.Get());
	Subsystem->Actions.Add(this);
	bThisPeerOnly = Simulation->GetScope() == phx::Scope::ThisPeer;
	if (!Simulation->bNetworked || Simulation->bInLogicFrame)
	{
		TryStart(*Simulation);
	}
}

void UPhalanxAsyncAction::Cancel()
{
	// BeginDestroy calls this too, on nodes that have ended or never began.
	FPhalanxSimulation* Simulation = GetSimulation();
	if (Simulation && Stage == EStage::Running)
	{
		Abandon(*Simulation);
	}
	Stage = EStage::Ended;
	Super::Cancel();
}

bool UPhalanxAsyncAction::IsActive() const
{
	return Stage == EStage::Waiting || Stage == EStage::Running;
}

FPhalanxSimulation* UPhalanxAsyncAction::GetSimulation() const
{
	return IsActive() && Subsystem.IsValid() ? Subsystem->GetSimulation(EPhalanxWait::Yes) : nullptr;
}

void UPhalanxAsyncAction::TryStart(FPhalanxSimulation& Simulation)
{
	// The game's open packet would swallow the start.
	if (!Simulation.bPacketOpen)
	{
		Stage = EStage::Running;
		if (!Start(Simulation))
		{
			Finish(false);
		}
	}
}

void UPhalanxAsyncAction::Finish(bool bCompleted)
{
	Stage = EStage::Ended;
	Broadcast(bCompleted);
	SetReadyToDestroy();
}

void UPhalanxAsyncAction::Advance()
{
	FPhalanxSimulation& Simulation = *GetSimulation();
	TGuardValue<bool> Scope(Simulation.bThisPeerOnly, bThisPeerOnly);
	if (Stage == EStage::Waiting)
	{
		TryStart(Simulation);
	}
	else if (const EProgress Progress = Poll(Simulation); Progress != EProgress::Pending)
	{
		Finish(Progress == EProgress::Completed);
	}
}

void UPhalanxAsyncAction::See(const phx::Events& Events)
{
	if (Stage == EStage::Running)
	{
		Observe(*GetSimulation(), Events);
	}
}

void UPhalanxAsyncAction::NoteRestore()
{
	FPhalanxSimulation& Simulation = *GetSimulation();
	if (Stage != EStage::Running || !Recover(Simulation))
	{
		return;
	}
	if (Simulation.bNetworked && !bThisPeerOnly)
	{
		// A node of all peers has either had its effect in the snapshot, or will be made again by the same rule.
		Cancel();
	}
	else
	{
		Stage = EStage::Waiting;
	}
}

bool UPhalanxAsyncAction::IsLate() const
{
	return Stage == EStage::Running && IsOverdue(*GetSimulation());
}
