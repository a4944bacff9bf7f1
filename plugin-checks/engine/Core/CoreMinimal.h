#pragma once

#include "Containers/Array.h"
#include "Containers/UnrealString.h"
#include "Delegates/Delegate.h"
#include "Math/UnrealMath.h"
#include "Templates/Templates.h"

class UObject;
class UWorld;

template <class T> class TObjectPtr;
template <class T> class TWeakObjectPtr;
template <class T> class TSoftObjectPtr;

struct FMemory
{
	static void* Memcpy(void* Dest, const void* Src, size_t Count) { return std::memcpy(Dest, Src, Count); }
};

struct FPlatformTime
{
	static double Seconds();
};

enum class ELogVerbosity { Error, Warning, Log };
void StandInLog(ELogVerbosity Verbosity, const FString& Line);

#define DECLARE_LOG_CATEGORY_EXTERN(Name, Default, CompileTime) extern const int Name
#define DEFINE_LOG_CATEGORY(Name) const int Name = 0
#define UE_LOG(Category, Verbosity, ...) { static_cast<void>(Category); StandInLog(ELogVerbosity::Verbosity, FString::Printf(__VA_ARGS__)); }
#define UE_CLOG(Condition, ...) { if (Condition) UE_LOG(__VA_ARGS__) }

struct TStatId {};
#define RETURN_QUICK_DECLARE_CYCLE_STAT(Name, Group) return TStatId();
