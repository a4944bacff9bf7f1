#include "PhalanxProcessors.h"

#include "Engine/World.h"
#include "MassCommonFragments.h"
#include "MassCommonTypes.h"
#include "MassEntityManager.h"
#include "MassExecutionContext.h"
#include "MassMovementFragments.h"
#include "PhalanxFragments.h"
#include "PhalanxSimulation.h"

namespace Phalanx
{
/** One frame's changes, gathered into as few calls as they allow. */
class FPushBatch
{
public:
	explicit FPushBatch(FPhalanxSimulation& InSimulation) : Simulation(InSimulation) {}

	void Add(PhxAgentId Id, const FPhalanxChangesFragment& Changes)
	{
		if (Changes.bTeleport)
		{
			Teleports.Agents.push_back(Id);
			Teleports.Points.push_back(Simulation.Space.ToLocal(Changes.Location));
		}
		if (Changes.bMove)
		{
			Moves.Agents.push_back(Id);
			Moves.Points.push_back(Simulation.Space.ToLocal(Changes.Goal));
		}
		if (Changes.bSetSpeed)
		{
			// By its bits, since a NaN has no order.
			uint32 Bits = 0;
			FMemory::Memcpy(&Bits, &Changes.Speed, sizeof(Bits));
			BySpeed[Bits].push_back(Id);
		}
		if (Changes.bSetTeam)
		{
			ByTeam[Changes.Team].push_back(Id);
		}
	}

	bool IsEmpty() const
	{
		return Teleports.Agents.empty() && Moves.Agents.empty() && BySpeed.empty() && ByTeam.empty();
	}

	void Push() const
	{
		PhxWorld* World = Simulation.Get();
		PhxAgentDef Def = phx::defaults(phx_agent_def_init);
		for (const auto& Group : BySpeed)
		{
			FMemory::Memcpy(&Def.speed, &Group.first, sizeof(Def.speed));
			Send(Group.second, [&](const PhxAgentId* Ids, size_t Count) { return phx_agents_change(World, &Def, PHX_FIELD_SPEED, Ids, Count); });
		}
		for (const auto& Group : ByTeam)
		{
			Def.team = ToTeam(Group.first);
			Send(Group.second, [&](const PhxAgentId* Ids, size_t Count) { return phx_agents_change(World, &Def, PHX_FIELD_TEAM, Ids, Count); });
		}
		const PhxMoveDef Move = phx::defaults(phx_move_def_init);
		Send(Teleports.Agents, [&](const PhxAgentId* Ids, size_t Count) { return phx_agents_teleport(World, Ids, Count, Teleports.Points.data(), Count); });
		Send(Moves.Agents, [&](const PhxAgentId* Ids, size_t Count) { return phx_agents_move(World, &Move, Ids, Count, Moves.Points.data(), Count); });
	}

private:
	struct FPairs
	{
		phx::Agents Agents;
		std::vector<PhxVec3> Points;
	};

	void Send(const phx::Agents& Ids, TFunctionRef<PhxResult(const PhxAgentId*, size_t)> Call) const
	{
		if (!Ids.empty())
		{
			Simulation.Input([&](FPhalanxSimulation&) { return Call(Ids.data(), Ids.size()); });
		}
	}

	FPhalanxSimulation& Simulation;
	FPairs Teleports;
	FPairs Moves;
	std::map<uint32, phx::Agents> BySpeed;
	std::map<int32, phx::Agents> ByTeam;
};

/** Fills a fragment from the frame, and gives its row there. It gives INDEX_NONE, and writes nothing, for an agent at rest. */
static int32 FillFragment(FPhalanxAgentFragment& Agent, const FPhalanxFrame& Frame)
{
	const int32 Row = Frame.FindRow(ToId(Agent.Agent), Agent.FrameRow);
	if (Row == INDEX_NONE)
	{
		// A frame from a task can be older than an agent, which is then not gone.
		Agent.Activity = Agent.FrameNumber == 0 ? Agent.Activity : EPhalanxActivity::Gone;
		Agent.Velocity = FVector::ZeroVector;
		return INDEX_NONE;
	}
	if (Row != Agent.FrameRow)
	{
		Agent.FrameRow = Row;
	}
	if (Agent.FrameNumber > Frame.Histories[Row].ChangedInFrame)
	{
		return INDEX_NONE;
	}

	const PhxAgentState& State = Frame.States[Row];
	Agent.FrameNumber = Frame.Number;
	Agent.Activity = static_cast<EPhalanxActivity>(State.activity);
	Agent.Velocity = ToVector(State.velocity);
	Agent.Team = FromTeam(State.team);
	Agent.bHostDriven = State.host_driven != 0;
	Agent.bHidden = Frame.IsHidden(Row);
	Agent.YawBefore = Frame.Histories[Row].YawBefore;
	Agent.YawNow = State.yaw;
	Agent.YawTick = Frame.Tick;
	return Row;
}
}

UPhalanxPushProcessor::UPhalanxPushProcessor()
	: EntityQuery(*this)
{
	ExecutionFlags = static_cast<int32>(EProcessorExecutionFlags::AllNetModes);
	ExecutionOrder.ExecuteAfter.Add(UE::Mass::ProcessorGroupNames::Movement);
	bRequiresGameThreadExecution = true;
}

void UPhalanxPushProcessor::ConfigureQueries(const TSharedRef<FMassEntityManager>& EntityManager)
{
	EntityQuery.AddRequirement<FPhalanxAgentFragment>(EMassFragmentAccess::ReadOnly);
	EntityQuery.AddRequirement<FPhalanxChangesFragment>(EMassFragmentAccess::ReadWrite);
	EntityQuery.AddRequirement<FTransformFragment>(EMassFragmentAccess::ReadOnly);
}

void UPhalanxPushProcessor::Execute(FMassEntityManager& EntityManager, FMassExecutionContext& Context)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(EntityManager.GetWorld(), EPhalanxWait::No);
	if (Simulation == nullptr)
	{
		return;
	}

	Phalanx::FPushBatch Batch(*Simulation);
	const bool bMayLead = Simulation->IsAuthority();
	Simulation->Entities.Drives.clear();
	EntityQuery.ForEachEntityChunk(Context, [Simulation, bMayLead, &Batch](FMassExecutionContext& Chunk)
	{
		const TConstArrayView<FPhalanxAgentFragment> Agents = Chunk.GetFragmentView<FPhalanxAgentFragment>();
		const TConstArrayView<FTransformFragment> Transforms = Chunk.GetFragmentView<FTransformFragment>();
		const TArrayView<FPhalanxChangesFragment> Changes = Chunk.GetMutableFragmentView<FPhalanxChangesFragment>();
		for (int32 Index = 0; Index < Chunk.GetNumEntities(); ++Index)
		{
			const PhxAgentId Id = Phalanx::ToId(Agents[Index].Agent);
			FPhalanxChangesFragment& Wanted = Changes[Index];
			if (Wanted.bMove || Wanted.bTeleport || Wanted.bSetSpeed || Wanted.bSetTeam)
			{
				Batch.Add(Id, Wanted);
				Wanted = FPhalanxChangesFragment();
			}
			if (bMayLead && Agents[Index].bHostDriven && Id != 0)
			{
				const FTransform& Transform = Transforms[Index].GetTransform();
				Simulation->Entities.Drives.push_back({Id, Simulation->Space.ToLocal(Transform.GetLocation()), Phalanx::ToFacing(Transform.GetRotation().GetForwardVector())});
			}
		}
	});
	if (!Batch.IsEmpty())
	{
		Simulation->Stepper.WhenIdle([Gathered = MoveTemp(Batch)] { Gathered.Push(); });
	}
}

UPhalanxTransformProcessor::UPhalanxTransformProcessor()
	: EntityQuery(*this)
{
	ExecutionFlags = static_cast<int32>(EProcessorExecutionFlags::AllNetModes);
	ExecutionOrder.ExecuteAfter.Add(UE::Mass::ProcessorGroupNames::Movement);
	ExecutionOrder.ExecuteAfter.Add(UPhalanxPushProcessor::StaticClass()->GetFName());
	ExecutionOrder.ExecuteBefore.Add(UE::Mass::ProcessorGroupNames::UpdateWorldFromMass);
	bRequiresGameThreadExecution = true;
}

void UPhalanxTransformProcessor::ConfigureQueries(const TSharedRef<FMassEntityManager>& EntityManager)
{
	EntityQuery.AddRequirement<FPhalanxAgentFragment>(EMassFragmentAccess::ReadWrite);
	EntityQuery.AddRequirement<FTransformFragment>(EMassFragmentAccess::ReadWrite);
	EntityQuery.AddRequirement<FMassVelocityFragment>(EMassFragmentAccess::ReadWrite, EMassFragmentPresence::Optional);
}

void UPhalanxTransformProcessor::Execute(FMassEntityManager& EntityManager, FMassExecutionContext& Context)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(EntityManager.GetWorld(), EPhalanxWait::No);
	if (Simulation == nullptr)
	{
		return;
	}

	// The workers only read the frame, and write their own chunks.
	PHALANX_SCOPE(Entities);
	const FPhalanxFrame& Frame = Simulation->Stepper.GetFrame();
	const float Alpha = Simulation->Clock.alpha();
	const phx::Point Origin = Simulation->Space.Origin;
	const bool bMayLead = Simulation->IsAuthority();
	EntityQuery.ParallelForEachEntityChunk(Context, [&Frame, Alpha, Origin, bMayLead](FMassExecutionContext& Chunk)
	{
		const TArrayView<FPhalanxAgentFragment> Agents = Chunk.GetMutableFragmentView<FPhalanxAgentFragment>();
		const TArrayView<FTransformFragment> Transforms = Chunk.GetMutableFragmentView<FTransformFragment>();
		const TArrayView<FMassVelocityFragment> Velocities = Chunk.GetMutableFragmentView<FMassVelocityFragment>();
		for (int32 Index = 0; Index < Chunk.GetNumEntities(); ++Index)
		{
			FPhalanxAgentFragment& Agent = Agents[Index];
			const int32 Row = Agent.bIsNew ? INDEX_NONE : Phalanx::FillFragment(Agent, Frame);
			if (bMayLead && Agent.bHostDriven)
			{
				continue;
			}
			if (Velocities.Num() > 0 && Velocities[Index].Value != Agent.Velocity)
			{
				Velocities[Index].Value = Agent.Velocity;
			}
			if (Row != INDEX_NONE)
			{
				const FTransform Drawn = Frame.Interpolate(Row, Alpha, Origin);
				Transforms[Index].GetMutableTransform().SetLocation(Drawn.GetLocation());
				Transforms[Index].GetMutableTransform().SetRotation(Drawn.GetRotation());
			}
		}
	});
}
