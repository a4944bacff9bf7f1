#pragma once

#include "CoreMinimal.h"

class IModuleInterface
{
public:
	virtual ~IModuleInterface() = default;
	virtual void StartupModule() {}
	virtual void ShutdownModule() {}
};

IModuleInterface& StandInModule();

#define IMPLEMENT_MODULE(Class, Name) IModuleInterface& StandInModule() { static Class Module; return Module; }
