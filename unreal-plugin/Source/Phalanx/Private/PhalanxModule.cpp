#include "Modules/ModuleManager.h"
#include "PhalanxCore.h"
#include "PhalanxDebuggerCategory.h"

#if WITH_GAMEPLAY_DEBUGGER
#include "GameplayDebugger.h"
#endif

DEFINE_LOG_CATEGORY(LogPhalanx);

class FPhalanxModule : public IModuleInterface
{
#if WITH_GAMEPLAY_DEBUGGER
public:
	virtual void StartupModule() override
	{
		IGameplayDebugger& Debugger = IGameplayDebugger::Get();
		Debugger.RegisterCategory(TEXT("Phalanx"), IGameplayDebugger::FOnGetCategory::CreateStatic(&FPhalanxDebuggerCategory::MakeInstance), EGameplayDebuggerCategoryState::EnabledInGameAndSimulate);
		Debugger.NotifyCategoriesChanged();
	}

	virtual void ShutdownModule() override
	{
		if (IGameplayDebugger::IsAvailable())
		{
			IGameplayDebugger::Get().UnregisterCategory(TEXT("Phalanx"));
			IGameplayDebugger::Get().NotifyCategoriesChanged();
		}
	}
#endif
};

IMPLEMENT_MODULE(FPhalanxModule, Phalanx)
