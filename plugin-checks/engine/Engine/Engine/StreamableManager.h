#pragma once

#include "UObject/Object.h"

using FStreamableDelegate = TDelegate<void()>;

struct FStreamableManager
{
	void RequestAsyncLoad(const FSoftObjectPath& TargetToStream, const FStreamableDelegate& DelegateToCall) { Requests.emplace_back(TargetToStream, DelegateToCall); }

	/** Ends all loads. An asset that is garbage was deleted, and stays missing. */
	void StandInFinish()
	{
		for (const auto& [Path, Delegate] : std::exchange(Requests, {}))
		{
			Path.StandInObject->bStandInLoaded = !Path.StandInObject->bStandInGarbage;
			Delegate.StandInCall();
		}
	}

private:
	std::vector<std::pair<FSoftObjectPath, FStreamableDelegate>> Requests;
};
