// Bulk reads of combat and the fog, into vectors that a host keeps between frames. An error leaves them empty.

#ifndef PHALANX_COMBAT_HPP
#define PHALANX_COMBAT_HPP

#include <vector>

#include "world.hpp"

namespace phx {

// Gives `def` one more weapon, with the defaults, or gives null if it has the most already.
inline PhxWeapon *add_weapon(PhxAgentDef &def) {
    return def.weapons.count < PHX_MAX_WEAPONS ? &def.weapons.items[def.weapons.count++] : nullptr;
}

inline PhxResult read_combat(WorldRef world, const Agents &agents, std::vector<PhxCombatState> &states) {
    states.resize(agents.size());
    const PhxResult result =
        phx_agents_read_combat(world.get(), agents.data(), agents.size(), states.data(), sizeof(PhxCombatState));
    if (result < 0) states.clear();
    return result;
}

inline PhxResult read_projectiles(WorldRef world, std::vector<PhxProjectile> &projectiles) {
    return collect(projectiles, [&](PhxProjectile *items, size_t room, size_t *count) {
        return phx_projectiles_read(world.get(), items, sizeof(PhxProjectile), room, count);
    });
}

// One byte for each cell of a rectangle, row by row from the cell that holds `corner`.
inline PhxResult read_fog(WorldRef world, PhxTeam team, PhxVec2 corner, uint32_t columns, uint32_t rows, Bytes &cells) {
    return collect(cells, [&](PhxVisibility *items, size_t room, size_t *count) {
        return phx_fog_read(world.get(), team, corner, columns, rows, items, room, count);
    });
}

} // namespace phx

#endif
