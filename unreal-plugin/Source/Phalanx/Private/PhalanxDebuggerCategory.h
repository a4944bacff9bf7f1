#pragma once

#include "CoreMinimal.h"

#if WITH_GAMEPLAY_DEBUGGER

#include "GameplayDebuggerCategory.h"

/** Shows one agent in the Gameplay Debugger. Each peer has the whole world, so nothing is collected or replicated. */
class FPhalanxDebuggerCategory : public FGameplayDebuggerCategory
{
public:
	FPhalanxDebuggerCategory();

	static TSharedRef<FGameplayDebuggerCategory> MakeInstance();

	virtual void DrawData(APlayerController* OwnerPC, FGameplayDebuggerCanvasContext& CanvasContext) override;
};

#endif
