#pragma once

#include "MassEntityTypes.h"

class UMassProcessor;
struct FMassExecutionContext;

enum class EMassFragmentAccess : uint8 { None, ReadOnly, ReadWrite };
enum class EMassFragmentPresence : uint8 { All, Any, None, Optional };

struct FMassEntityQuery
{
	explicit FMassEntityQuery(UMassProcessor& Owner) {}

	template <class T> FMassEntityQuery& AddRequirement(EMassFragmentAccess AccessMode, EMassFragmentPresence Presence = EMassFragmentPresence::All)
	{
		static_assert(std::is_base_of_v<FMassFragment, T>);
		StandInNeeds[T::StaticStruct()] = {AccessMode, Presence};
		return *this;
	}

	template <class T> FMassEntityQuery& AddConstSharedRequirement(EMassFragmentPresence Presence = EMassFragmentPresence::All)
	{
		static_assert(std::is_base_of_v<FMassConstSharedFragment, T>);
		StandInNeeds[T::StaticStruct()] = {EMassFragmentAccess::ReadOnly, Presence};
		return *this;
	}

	void ForEachEntityChunk(FMassExecutionContext& ExecutionContext, const TFunction<void(FMassExecutionContext&)>& ExecuteFunction);
	void ParallelForEachEntityChunk(FMassExecutionContext& ExecutionContext, const TFunction<void(FMassExecutionContext&)>& ExecuteFunction);

	std::map<const UScriptStruct*, std::pair<EMassFragmentAccess, EMassFragmentPresence>> StandInNeeds;
};
