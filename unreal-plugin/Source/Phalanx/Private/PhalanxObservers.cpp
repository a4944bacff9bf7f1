#include "Engine/World.h"
#include "MassCommonFragments.h"
#include "MassEntityManager.h"
#include "MassExecutionContext.h"
#include "Misc/EngineVersionComparison.h"
#include "PhalanxFragments.h"
#include "PhalanxProcessors.h"
#include "PhalanxSimulation.h"

UPhalanxAddObserver::UPhalanxAddObserver()
	: EntityQuery(*this)
{
#if UE_VERSION_OLDER_THAN(5, 8, 0)
	ObservedType = FPhalanxAgentFragment::StaticStruct();
#else
	ObservedTypes.Add(FPhalanxAgentFragment::StaticStruct());
#endif
#if UE_VERSION_OLDER_THAN(5, 7, 0)
	Operation = EMassObservedOperation::Add;
#else
	ObservedOperations = EMassObservedOperationFlags::Add;
#endif
	ExecutionFlags = static_cast<int32>(EProcessorExecutionFlags::AllNetModes);
	bRequiresGameThreadExecution = true;
}

void UPhalanxAddObserver::ConfigureQueries(const TSharedRef<FMassEntityManager>& EntityManager)
{
	EntityQuery.AddRequirement<FPhalanxAgentFragment>(EMassFragmentAccess::ReadWrite);
	EntityQuery.AddRequirement<FTransformFragment>(EMassFragmentAccess::ReadOnly);
	EntityQuery.AddConstSharedRequirement<FPhalanxAgentParameters>();
}

void UPhalanxAddObserver::Execute(FMassEntityManager& EntityManager, FMassExecutionContext& Context)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(EntityManager.GetWorld());
	if (Simulation == nullptr || Simulation->Entities.IsMatching())
	{
		return;
	}

	EntityQuery.ForEachEntityChunk(Context, [Simulation](FMassExecutionContext& Chunk)
	{
		const TConstArrayView<FTransformFragment> Transforms = Chunk.GetFragmentView<FTransformFragment>();
		const TArrayView<FPhalanxAgentFragment> Agents = Chunk.GetMutableFragmentView<FPhalanxAgentFragment>();
		const FPhalanxAgentParameters& Parameters = Chunk.GetConstSharedFragment<FPhalanxAgentParameters>();

		TArray<int32> Indices;
		TArray<FPhalanxEntityBridge::FNewcomer> Newcomers;
		for (int32 Index = 0; Index < Chunk.GetNumEntities(); ++Index)
		{
			if (!Agents[Index].Agent.IsSet())
			{
				Indices.Add(Index);
				Newcomers.Add(FPhalanxEntityBridge::FNewcomer(Chunk.GetEntity(Index).AsNumber(), Transforms[Index].GetTransform()));
			}
		}

		const phx::Agents Ids = Simulation->Entities.Adopt(Parameters, Newcomers);
		for (int32 Place = 0; Place < Indices.Num(); ++Place)
		{
			FPhalanxAgentFragment& Fragment = Agents[Indices[Place]];
			Fragment.Agent = Phalanx::ToAgent(Ids[Place]);
			Fragment.Team = Parameters.Settings.Team;
			Fragment.bHostDriven = Parameters.Settings.bHostDriven;
			Fragment.bIsNew = true;
		}
	});
}

UPhalanxRemoveObserver::UPhalanxRemoveObserver()
	: EntityQuery(*this)
{
#if UE_VERSION_OLDER_THAN(5, 8, 0)
	ObservedType = FPhalanxAgentFragment::StaticStruct();
#else
	ObservedTypes.Add(FPhalanxAgentFragment::StaticStruct());
#endif
#if UE_VERSION_OLDER_THAN(5, 7, 0)
	Operation = EMassObservedOperation::Remove;
#else
	ObservedOperations = EMassObservedOperationFlags::Remove;
#endif
	ExecutionFlags = static_cast<int32>(EProcessorExecutionFlags::AllNetModes);
	bRequiresGameThreadExecution = true;
}

void UPhalanxRemoveObserver::ConfigureQueries(const TSharedRef<FMassEntityManager>& EntityManager)
{
	EntityQuery.AddRequirement<FPhalanxAgentFragment>(EMassFragmentAccess::ReadOnly);
}

void UPhalanxRemoveObserver::Execute(FMassEntityManager& EntityManager, FMassExecutionContext& Context)
{
	if (FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(EntityManager.GetWorld()))
	{
		TArray<uint64> Entities;
		EntityQuery.ForEachEntityChunk(Context, [&Entities](FMassExecutionContext& Chunk)
		{
			for (const FMassEntityHandle& Entity : Chunk.GetEntities())
			{
				Entities.Add(Entity.AsNumber());
			}
		});
		Simulation->Entities.Release(Entities);
	}
}
