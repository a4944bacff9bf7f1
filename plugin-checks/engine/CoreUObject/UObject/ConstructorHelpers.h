#pragma once

#include "UObject/Object.h"

struct ConstructorHelpers
{
	template <class T> struct FObjectFinder
	{
		explicit FObjectFinder(const TCHAR* ObjectToFind) : Object(LoadObject<T>(nullptr, ObjectToFind)) {}
		TObjectPtr<T> Object;
	};
};
