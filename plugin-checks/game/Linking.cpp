// The sealed library, beside a second Rust library and the game's own maths.
#include <dlfcn.h>

#include "Game.h"

/** Of the second library. It unwinds, and gives twice the cube root. */
extern "C" double other_probe(double Value);

GAME_CHECK(TwoRustLibrariesWorkInOneProgram)
{
	const FGame Game;
	const FAgents One = Game.Spawn(1, At(0, 0));
	UPhalanxOrderLibrary::MoveAgents(Game.World, One, {At(900, 0)}, {});
	check(std::abs(other_probe(27) - 6) < 1e-9);
	Game.Run(100);
	check(IsNear(Game.State(One[0]).Location, At(900, 0), 110));
}

GAME_CHECK(TheGameKeepsItsOwnMaths)
{
	using FRoot = double (*)(double);
	using FRemainder = double (*)(double, double);
	for (void* Function : {reinterpret_cast<void*>(FRoot(sqrt)), reinterpret_cast<void*>(FRoot(cbrt)), reinterpret_cast<void*>(FRemainder(fmod))})
	{
		Dl_info Place{};
		check(dladdr(Function, &Place) != 0 && std::strstr(Place.dli_fname, "libm.so") != nullptr);
	}
}
