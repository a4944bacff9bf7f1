#pragma once

#include "CoreMinimal.h"

struct FUpdateTextureRegion2D
{
	FUpdateTextureRegion2D(uint32 InDestX, uint32 InDestY, int32 InSrcX, int32 InSrcY, uint32 InWidth, uint32 InHeight) : Width(InWidth), Height(InHeight) {}

	uint32 Width, Height;
};
