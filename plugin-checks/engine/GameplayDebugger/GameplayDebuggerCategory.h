#pragma once

#include "GameplayDebuggerTypes.h"

class APlayerController;

class FGameplayDebuggerCategory
{
public:
	virtual ~FGameplayDebuggerCategory() = default;
	virtual void DrawData(APlayerController* OwnerPC, FGameplayDebuggerCanvasContext& CanvasContext) {}

	bool bShowOnlyWithDebugActor = true;
};
