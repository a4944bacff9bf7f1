// Phalanx for C++17: what a host needs around phalanx.h, whatever its engine. MIT licence. See docs/cpp.md.
// It needs neither exceptions nor RTTI, and one thread at a time uses each object.

#ifndef PHALANX_HPP
#define PHALANX_HPP

#include "phalanx/channel.hpp"
#include "phalanx/combat.hpp"
#include "phalanx/ground.hpp"
#include "phalanx/mirrors.hpp"
#include "phalanx/requests.hpp"
#include "phalanx/session.hpp"
#include "phalanx/squads.hpp"
#include "phalanx/view.hpp"
#include "phalanx/world.hpp"

#endif
