#pragma once

#include "GameplayDebuggerCategory.h"

enum class EGameplayDebuggerCategoryState : uint8 { EnabledInGameAndSimulate, Disabled };

class IGameplayDebugger
{
public:
	using FOnGetCategory = TDelegate<TSharedRef<FGameplayDebuggerCategory>()>;

	static IGameplayDebugger& Get() { static IGameplayDebugger Debugger; return Debugger; }
	static bool IsAvailable() { return true; }
	void RegisterCategory(const FName& CategoryName, const FOnGetCategory& MakeInstanceDelegate, EGameplayDebuggerCategoryState CategoryState) { Pending.Add(CategoryName, MakeInstanceDelegate); }
	void UnregisterCategory(const FName& CategoryName) { Pending.Reset(); }
	void NotifyCategoriesChanged() { StandInCategories = Pending; }

	TMap<FName, FOnGetCategory> StandInCategories;

private:
	TMap<FName, FOnGetCategory> Pending;
};
