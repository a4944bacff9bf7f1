#pragma once

#include "Async/ParallelFor.h"
#include "CoreMinimal.h"

namespace Phalanx
{
/** A ParallelFor for work that is too little to be a task of its own for each index. */
template <class FBody>
void ParallelForInBlocks(int32 Count, const FBody& Body)
{
	static constexpr int32 BlockSize = 1024;
	ParallelFor((Count + BlockSize - 1) / BlockSize, [Count, &Body](int32 Block)
	{
		const int32 End = FMath::Min(Count, (Block + 1) * BlockSize);
		for (int32 Index = Block * BlockSize; Index < End; ++Index)
		{
			Body(Index);
		}
	});
}
}
