// A module that uses the library as a game's would, and leaves work pending when it destroys its world.
#include "guest.h"

#include <stdlib.h>

#include "check.h"

// Enough for a step to use the pool.
enum { SOLDIERS = 1600, REQUESTS = 4 };

static int play_a_match(uint32_t threads) {
    static PhxVec3 starts[SOLDIERS];
    static PhxAgentId army[SOLDIERS];
    PhxWorldDef def;
    OK(phx_world_def_init(&def, sizeof def));
    def.thread_count = threads;
    PhxWorld *world = open_world_with(&def);
    INVALID(phx_world_step(NULL), "null");

    const PhxAgentDef soldier = default_agent();
    PhxFormationDef formation = default_formation();
    OK(phx_formation_lattice(&formation, SOLDIERS, starts));
    OK(phx_agents_spawn(world, &soldier, starts, SOLDIERS, army));
    OK(phx_recording_start(world, "unload.replay", 0));
    OK(phx_agents_move(world, &(PhxMoveDef){.struct_size = 4}, army, SOLDIERS, starts, 1));
    OK(phx_world_step(world));

    PhxFormationHandle handle = 0;
    formation.shape = PHX_SHAPE_CIRCLE;
    for (uint32_t left = REQUESTS; left-- > 0;) {
        formation.max_ticks = left;
        OK(phx_formation_request(world, &formation, army, SOLDIERS, &handle));
    }
    OK(phx_packet_begin(world));
    OK(phx_agents_stop(world, army, SOLDIERS));
    // The last request is local, so it is pending only while its work is not done.
    const int was_working = phx_formation_poll(world, handle) == PHX_PENDING;
    close_world(world);
    return was_working;
}

// A shared library cannot tell that the module which uses it is being unloaded, so there a new world has no pool.
#ifdef USES_SHARED_LIBRARY
static void play_while_unloading(void) { play_a_match(1); }
#else
static void play_while_unloading(void) { play_a_match(3); }
#endif

int play(void) {
    // In a shared module this runs within dlclose, just as the destructor of a C++ static does.
    EXPECT(atexit(play_while_unloading) == 0);
    return play_a_match(3);
}
