#include "PhalanxMoveAction.h"

#include "PhalanxSimulation.h"
#include "PhalanxSubsystem.h"

UPhalanxMoveAction* UPhalanxMoveAction::MoveAgentsTo(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, const TArray<FVector>& Goals, FPhalanxMoveSettings Settings)
{
	UPhalanxMoveAction* Action = Make<UPhalanxMoveAction>(WorldContextObject, Agents.Num());
	if (Action)
	{
		Action->Selection = Agents;
		Action->Destinations = Goals;
		Action->Move = Settings;
	}
	return Action;
}

bool UPhalanxMoveAction::Start(FPhalanxSimulation& Simulation)
{
	const PhxMoveDef Def = Phalanx::ToDef(Move);
	const phx::Agents Ids = Phalanx::ToIds(Selection);
	const std::vector<PhxVec3> Goals = Simulation.Space.ToLocal(Destinations);
	if (!Simulation.Change([&](FPhalanxSimulation& Sim) { return phx_agents_move(Sim.Get(), &Def, Ids.data(), Ids.size(), Goals.data(), Goals.size()); }))
	{
		return false;
	}
	Watch = MakeShared<phx::MoveWatch>(Simulation.World, Ids, Goals, Def.acceptance_radius, Simulation.GetLastPacket());
	return true;
}

void UPhalanxMoveAction::Observe(FPhalanxSimulation& Simulation, const phx::Events& Events)
{
	Watch->see(Simulation.World, Events);
}

UPhalanxAsyncAction::EProgress UPhalanxMoveAction::Poll(FPhalanxSimulation& Simulation)
{
	return JudgeOrder(Simulation, Watch->was_rejected(), Watch->is_done());
}

bool UPhalanxMoveAction::Recover(FPhalanxSimulation& Simulation)
{
	Watch->note_restore();
	return false;
}

void UPhalanxMoveAction::Broadcast(bool bCompleted)
{
	const TArray<FPhalanxAgent> Arrived = Phalanx::ToAgents(bCompleted ? Watch->arrived() : phx::Agents());
	const TSet<FPhalanxAgent> ArrivedSet(Arrived);
	TArray<FPhalanxAgent> Others = Selection;
	Others.RemoveAll([&ArrivedSet](const FPhalanxAgent& Agent) { return ArrivedSet.Contains(Agent); });
	(bCompleted ? OnCompleted : OnFailed).Broadcast(Arrived, Others);
}
