// Two armies run through each other on open ground. They are large enough for the work to be shared out.
#include "golden.h"

enum { ARMY = 2050 };

uint64_t play_clash(void) {
    static PhxAgentId armies[2][ARMY];
    PhxWorld *world = golden_world(30, 0);
    PhxAgentDef def = default_agent();
    const PhxMoveDef move = default_move();
    for (int side = 0; side < 2; ++side) {
        const int x = side == 0 ? -2950 : 2950;
        const PhxVec3 goal = at(-2 * x, 170);
        def.team = (PhxTeam)side;
        spawn_block(world, &def, at(x, 37 * side), ARMY, armies[side]);
        OK(phx_agents_move(world, &move, armies[side], ARMY, &goal, 1));
    }

    // Only a denormal moves it off zero, which a thread that flushes them would miss.
    const PhxVec2 nudge = {1e-40f, 0};
    const PhxAgentId loner = spawn_at(world, &def, 0, 9000);
    OK(phx_agents_displace(world, &loner, 1, &nudge, 1));

    uint64_t digest = 0;
    for (int tick = 0; tick < 40; ++tick) golden_step(world, &digest);
    OK(phx_world_destroy(world));
    return digest;
}
