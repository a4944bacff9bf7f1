#pragma once

#include "UObject/Object.h"

template <class T> class TObjectIterator
{
public:
	TObjectIterator() { Seek(); }
	explicit operator bool() const { return Index < UObject::StandInAll().size(); }
	T* operator*() const { return Cast<T>(UObject::StandInAll()[Index].get()); }
	T* operator->() const { return **this; }
	void operator++() { ++Index; Seek(); }

private:
	void Seek()
	{
		while (*this && (**this == nullptr || (**this)->bStandInGarbage))
		{
			++Index;
		}
	}

	size_t Index = 0;
};
