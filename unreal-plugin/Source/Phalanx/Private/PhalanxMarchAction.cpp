#include "PhalanxMarchAction.h"

#include "PhalanxSimulation.h"
#include "PhalanxSquadLibrary.h"
#include "PhalanxSubsystem.h"

UPhalanxMarchAction* UPhalanxMarchAction::MarchSquadsTo(const UObject* WorldContextObject, const TArray<FPhalanxSquad>& Squads, const TArray<FVector>& Goals, FPhalanxMarchSettings Settings)
{
	UPhalanxMarchAction* Action = Make<UPhalanxMarchAction>(WorldContextObject, Squads.Num());
	if (Action)
	{
		Action->Marchers = Squads;
		Action->Centers = Goals;
		Action->March = Settings;
	}
	return Action;
}

bool UPhalanxMarchAction::Start(FPhalanxSimulation& Simulation)
{
	if (!UPhalanxSquadLibrary::MarchSquads(&Simulation.Subsystem, Marchers, Centers, March))
	{
		return false;
	}

	// It only judges a squad whose event a restore has skipped.
	constexpr float AcceptanceRadius = 100.f;
	Watch = MakeShared<phx::MarchWatch>(Simulation.World, Phalanx::ToHandles(Marchers), Simulation.Space.ToLocal(Centers), AcceptanceRadius, Simulation.GetLastPacket());
	return true;
}

void UPhalanxMarchAction::Observe(FPhalanxSimulation& Simulation, const phx::Events& Events)
{
	Watch->see(Simulation.World, Events);
}

UPhalanxAsyncAction::EProgress UPhalanxMarchAction::Poll(FPhalanxSimulation& Simulation)
{
	return JudgeOrder(Simulation, Watch->was_rejected(), Watch->is_done());
}

bool UPhalanxMarchAction::Recover(FPhalanxSimulation& Simulation)
{
	Watch->note_restore();
	return false;
}

void UPhalanxMarchAction::Broadcast(bool bCompleted)
{
	const TArray<FPhalanxSquad> Arrived = bCompleted ? Phalanx::ToSquads(Watch->arrived()) : TArray<FPhalanxSquad>();
	TArray<FPhalanxSquad> Others = Marchers;
	Others.RemoveAll([&Arrived](const FPhalanxSquad& Squad) { return Arrived.Contains(Squad); });
	(bCompleted ? OnCompleted : OnFailed).Broadcast(Arrived, Others);
}
