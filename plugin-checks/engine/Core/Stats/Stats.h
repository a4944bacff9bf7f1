#pragma once

#include "CoreMinimal.h"

// As in the engine, a build without stats drops the macros with their arguments.
#if STATS
/** Notes the latest value of a stat, or with a negative one counts an entry into its scope. */
void StandInStat(const TCHAR* Name, int64 Value);

#define DECLARE_STATS_GROUP(Description, Group, Category) struct FStatGroup_##Group
#define STAND_IN_STAT(Description, Stat, Group, Kind) struct FStat_##Stat { FStatGroup_##Group* InGroup; static constexpr const TCHAR* Kind = Description; }
#define DECLARE_CYCLE_STAT(Description, Stat, Group) STAND_IN_STAT(Description, Stat, Group, Cycles)
#define DECLARE_DWORD_ACCUMULATOR_STAT(Description, Stat, Group) STAND_IN_STAT(Description, Stat, Group, Number)
#define DECLARE_MEMORY_STAT(Description, Stat, Group) STAND_IN_STAT(Description, Stat, Group, Memory)
#define SCOPE_CYCLE_COUNTER(Stat) StandInStat(FStat_##Stat::Cycles, -1)
#define SET_DWORD_STAT(Stat, Value) StandInStat(FStat_##Stat::Number, Value)
#define SET_MEMORY_STAT(Stat, Value) StandInStat(FStat_##Stat::Memory, Value)
#else
#define DECLARE_STATS_GROUP(...)
#define DECLARE_CYCLE_STAT(...)
#define DECLARE_DWORD_ACCUMULATOR_STAT(...)
#define DECLARE_MEMORY_STAT(...)
#define SCOPE_CYCLE_COUNTER(...)
#define SET_DWORD_STAT(...)
#define SET_MEMORY_STAT(...)
#endif
