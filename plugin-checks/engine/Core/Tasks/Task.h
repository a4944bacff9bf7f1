#pragma once

#include "CoreMinimal.h"

#define UE_SOURCE_LOCATION TEXT("A task")

namespace UE::Tasks
{
class FTask
{
public:
	bool IsCompleted() const;
	bool Wait() const;

	std::shared_ptr<struct FStandInWork> StandInWork;
};

FTask Launch(const TCHAR* DebugName, TFunction<void()> TaskBody);
}
