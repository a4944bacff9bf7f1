#pragma once

#include "CoreMinimal.h"

class FGameplayDebuggerCanvasContext
{
public:
	template <size_t Size, class... Types> void Printf(const TCHAR (&Format)[Size], Types... Args) { StandInText += FString::Printf(Format, Args...) + TEXT("\n"); }

	FString StandInText;
};
