#pragma once

#include "Templates/Templates.h"

struct FDelegateHandle
{
	int32 StandInNumber = 0;
};

template <class Signature> class TDelegate
{
public:
	static TDelegate CreateStatic(Signature* Function) { return {Function}; }
	template <class User, class Functor> static TDelegate CreateWeakLambda(User* Object, Functor Lambda)
	{
		return {[Object, Lambda] { Object->bStandInGarbage ? void() : Lambda(); }};
	}

	TFunction<Signature> StandInCall;
};

template <class... Params> class TStandInNativeDelegates
{
public:
	template <class User> FDelegateHandle AddUObject(User* Object, void (User::*Method)(Params...))
	{
		StandInBindings[++LastNumber] = [Object, Method](Params... Args) { (Object->*Method)(Args...); };
		return {LastNumber};
	}
	bool Remove(FDelegateHandle Handle) { return StandInBindings.erase(Handle.StandInNumber) > 0; }
	void Broadcast(Params... Args) const
	{
		for (const auto& Binding : StandInBindings)
		{
			Binding.second(Args...);
		}
	}

	std::map<int32, TFunction<void(Params...)>> StandInBindings;

private:
	int32 LastNumber = 0;
};
