#pragma once

#include "UObject/Object.h"

/** What the stand-in engine offers to the checks. The plugin never sees it. */
namespace StandIn
{
struct FClassEntry
{
	const UClass* Class;
	UObject* (*Create)(UObject* Outer);
};

/** The classes that a world makes one of, if they are subsystems or processors. */
std::vector<FClassEntry>& Classes();

template <class T> bool Register()
{
	Classes().push_back({T::StaticClass(), [](UObject* Outer) -> UObject* { return NewObject<T>(Outer); }});
	return true;
}

/** The warnings and errors that no check has taken yet. */
std::vector<FString>& Complaints();

/** The calls of ParallelFor that had work for more than one thread. */
inline std::atomic<int32> ParallelForCalls = 0;

/** When a task runs. Each is an order of events that the engine may choose. */
enum class ETasks
{
	/** On a thread of its own, beside the game thread. */
	AtOnce,
	/** Not before it is waited for, as when all workers are busy. */
	Late,
};
inline ETasks Tasks = ETasks::AtOnce;
inline int32 TasksLaunched = 0;
inline int32 TasksWaitedFor = 0;

/** The latest value of each stat, or how often its scope was entered. */
inline std::map<std::wstring, int64> Stats;

/** The scopes that Insights has seen, each behind those that it lay in, as in "Outer/Inner". */
inline std::unordered_set<std::string> TracedScopes;

/** Does what the render thread was asked to. */
void Render();
}
