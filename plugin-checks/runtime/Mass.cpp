// The bodies of Mass: entities in arrays, observers, and one phase of processors.
#include "Async/ParallelFor.h"
#include "Engine/World.h"
#include "MassCommonTypes.h"
#include "MassEntityConfigAsset.h"
#include "MassEntitySubsystem.h"
#include "MassEntityTemplateRegistry.h"
#include "MassEntityUtils.h"
#include "MassExecutionContext.h"
#include "MassObserverProcessor.h"
#include "MassSpawnerSubsystem.h"
#include "StandIn.h"

FMassEntityManager& UE::Mass::Utils::GetEntityManagerChecked(const UWorld& World)
{
	return World.GetSubsystem<UMassEntitySubsystem>()->GetMutableEntityManager();
}

void UMassEntitySubsystem::Initialize(FSubsystemCollectionBase& Collection)
{
	EntityManager->StandInWorld = GetWorld();
	for (const StandIn::FClassEntry& Entry : StandIn::Classes())
	{
		if (Entry.Class->IsChildOf(UMassProcessor::StaticClass()))
		{
			// Any other would be missing on some machines, or would use the world from a worker.
			UMassProcessor* Processor = Cast<UMassProcessor>(Entry.Create(this));
			check(Processor->ExecutionFlags == static_cast<uint8>(EProcessorExecutionFlags::AllNetModes) && Processor->bRequiresGameThreadExecution);
			Processor->ConfigureQueries(EntityManager);
			EntityManager->StandInProcessors.push_back(Processor);
		}
	}
}

void FMassEntityManager::StandInRunProcessors(float DeltaTime)
{
	const auto Names = [](const TArray<FName>& List, const UMassProcessor* Processor)
	{
		return List.Contains(Processor->GetClass()->GetFName()) || List.Contains(Processor->ExecutionOrder.ExecuteInGroup);
	};

	// Of those that may run, what reads transforms goes first and what moves them last: the worst case for a missing constraint.
	std::vector<UMassProcessor*> Waiting = StandInProcessors;
	std::erase_if(Waiting, [](UMassProcessor* It) { return Cast<UMassObserverProcessor>(It) != nullptr; });
	std::stable_partition(Waiting.begin(), Waiting.end(), [](UMassProcessor* It) { return It->ExecutionOrder.ExecuteInGroup == FName(); });
	std::stable_partition(Waiting.begin(), Waiting.end(), [](UMassProcessor* It) { return It->ExecutionOrder.ExecuteInGroup == UE::Mass::ProcessorGroupNames::UpdateWorldFromMass; });
	TGuardValue<bool> Processing(bStandInProcessing, true);
	while (!Waiting.empty())
	{
		const auto Next = std::find_if(Waiting.begin(), Waiting.end(), [&](UMassProcessor* It)
		{
			const auto Precedes = [&](UMassProcessor* Other) { return Names(It->ExecutionOrder.ExecuteAfter, Other) || Names(Other->ExecutionOrder.ExecuteBefore, It); };
			return std::none_of(Waiting.begin(), Waiting.end(), Precedes);
		});
		check(Next != Waiting.end());
		FMassExecutionContext Context{this, nullptr, DeltaTime};
		(*Next)->Execute(*this, Context);
		Waiting.erase(Next);
	}
}

void FMassEntityManager::Notify(bool bAdded, TConstArrayView<FMassEntityHandle> Entities)
{
	for (UMassProcessor* Processor : StandInProcessors)
	{
		const UMassObserverProcessor* Observer = Cast<UMassObserverProcessor>(Processor);
		if (Observer == nullptr || !Observer->StandInObserves(bAdded))
		{
			continue;
		}
		TSet<int64> Concerned;
		for (const FMassEntityHandle Entity : Entities)
		{
			if (Places.at(Entity.AsNumber()).first->Has(Observer->StandInType()))
			{
				Concerned.Add(Entity.Index);
			}
		}
		TGuardValue<bool> Processing(bStandInProcessing, true);
		FMassExecutionContext Context{this, &Concerned};
		Processor->Execute(*this, Context);
	}
}

TSharedPtr<FMassEntityManager::FEntityCreationContext> FMassEntityManager::StandInCreate(FStandInArchetype& Archetype, uint32 Count, TArray<FMassEntityHandle>& OutEntities)
{
	check(!IsProcessing() && Count > 0);
	OutEntities.Reset();
	for (uint32 Made = 0; Made < Count; ++Made)
	{
		const FMassEntityHandle Entity{++LastIndex, 7};
		Places[Entity.AsNumber()] = {&Archetype, Archetype.Entities.size()};
		Archetype.Entities.push_back(Entity);
		OutEntities.Add(Entity);
		for (auto& [Type, Column] : Archetype.Columns)
		{
			Column.Rows.insert(Column.Rows.end(), Column.Initial.begin(), Column.Initial.end());
		}
	}
	TSharedRef<FEntityCreationContext> Context = MakeShared<FEntityCreationContext>();
	Context->StandInRelease = [this, OutEntities] { Notify(true, OutEntities); };
	return Context;
}

void FMassEntityManager::StandInDestroy(TConstArrayView<FMassEntityHandle> Entities)
{
	check(!IsProcessing());
	Notify(false, Entities);
	for (const FMassEntityHandle Entity : Entities)
	{
		// The last row takes its place.
		const auto [Archetype, Row] = Places.at(Entity.AsNumber());
		for (auto& [Type, Column] : Archetype->Columns)
		{
			const size_t Size = Column.Initial.size();
			std::memmove(&Column.Rows[Row * Size], &Column.Rows[Column.Rows.size() - Size], Size);
			Column.Rows.resize(Column.Rows.size() - Size);
		}
		Archetype->Entities[Row] = Archetype->Entities.back();
		Places[Archetype->Entities[Row].AsNumber()].second = Row;
		Archetype->Entities.pop_back();
		Places.erase(Entity.AsNumber());
	}
}

void FMassEntityQuery::ForEachEntityChunk(FMassExecutionContext& ExecutionContext, const TFunction<void(FMassExecutionContext&)>& ExecuteFunction)
{
	constexpr int32 ChunkSize = 16;
	FMassExecutionContext Chunk = ExecutionContext;
	Chunk.StandInQuery = this;
	for (auto& Entry : Chunk.StandInManager->StandInArchetypes)
	{
		FStandInArchetype& Archetype = Entry.second;
		const auto IsMet = [&](const auto& Need) { return Need.second.second == EMassFragmentPresence::Optional || Archetype.Has(Need.first); };
		const int32 Rows = std::all_of(StandInNeeds.begin(), StandInNeeds.end(), IsMet) ? static_cast<int32>(Archetype.Entities.size()) : 0;
		const auto IsConcerned = [&](int32 Row) { return Row < Rows && (Chunk.StandInOnly == nullptr || Chunk.StandInOnly->Contains(Archetype.Entities[Row].Index)); };
		Chunk.StandInArchetype = &Archetype;
		for (Chunk.StandInFirst = 0; Chunk.StandInFirst < Rows; Chunk.StandInFirst += std::max(Chunk.StandInCount, 1))
		{
			Chunk.StandInCount = 0;
			while (Chunk.StandInCount < ChunkSize && IsConcerned(Chunk.StandInFirst + Chunk.StandInCount))
			{
				++Chunk.StandInCount;
			}
			if (Chunk.StandInCount > 0)
			{
				ExecuteFunction(Chunk);
			}
		}
	}
}

void FMassEntityQuery::ParallelForEachEntityChunk(FMassExecutionContext& ExecutionContext, const TFunction<void(FMassExecutionContext&)>& ExecuteFunction)
{
	std::vector<FMassExecutionContext> Chunks;
	ForEachEntityChunk(ExecutionContext, [&Chunks](FMassExecutionContext& Chunk) { Chunks.push_back(Chunk); });
	ParallelFor(static_cast<int32>(Chunks.size()), [&](int32 Index) { ExecuteFunction(Chunks[Index]); });
}

const UMassEntityTraitBase* UMassEntityConfigAsset::FindTrait(UClass* TraitClass, const bool bExactMatch) const
{
	const auto Found = std::find_if(Config.StandInTraits.begin(), Config.StandInTraits.end(), [&](const UObject* Trait) { return Trait->GetClass() == TraitClass; });
	return Found == Config.StandInTraits.end() ? nullptr : *Found;
}

const FMassEntityTemplate& UMassEntityConfigAsset::GetOrCreateEntityTemplate(const UWorld& World) const
{
	if (!Templates.contains(&World))
	{
		FMassEntityTemplateBuildContext Context{UE::Mass::Utils::GetEntityManagerChecked(World).StandInArchetypes[this]};
		for (const UMassEntityTraitBase* Trait : Config.StandInTraits)
		{
			Trait->BuildTemplate(Context, World);
		}
		Templates[&World] = {&Context.StandInArchetype};
	}
	return Templates[&World];
}

TSharedPtr<FMassEntityManager::FEntityCreationContext> UMassSpawnerSubsystem::SpawnEntities(const FMassEntityTemplate& EntityTemplate, const uint32 NumberToSpawn, TArray<FMassEntityHandle>& OutEntities)
{
	return UE::Mass::Utils::GetEntityManagerChecked(*GetWorld()).StandInCreate(*EntityTemplate.StandInArchetype, NumberToSpawn, OutEntities);
}

void UMassSpawnerSubsystem::DestroyEntities(TConstArrayView<FMassEntityHandle> Entities)
{
	UE::Mass::Utils::GetEntityManagerChecked(*GetWorld()).StandInDestroy(Entities);
}
