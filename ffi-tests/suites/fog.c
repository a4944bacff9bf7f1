// The fog of war.
#include "check.h"
#include "suites.h"

static const PhxVec2 origin = {0, 0};

static void bad_calls_change_nothing(PhxWorld *world, PhxFogDef def) {
    PhxVisibility cell = 0;
    size_t count = 0;
    FAILS(phx_fog_share(world, 1, 2, 1), PHX_ERROR_WRONG_STATE, "no fog");
    FAILS(phx_fog_reveal(world, 1, origin, 100, 0), PHX_ERROR_WRONG_STATE, "no fog");
    FAILS(phx_fog_read(world, 1, origin, 5000, 1, &cell, 1, &count), PHX_ERROR_LIMIT, "4096");
    INVALID(phx_fog_read_points(world, 300, &origin, 1, &cell), "team is 300");
    INVALID(phx_fog_read_agents(world, 1, NULL, 1, &cell), "agents is null");
    INVALID(phx_fog_def_init(NULL, sizeof def), "def is null");
    INVALID(phx_fog_clear(NULL), "world is null");
    FAILS(phx_fog_read_def(world, &def, sizeof def), PHX_ERROR_WRONG_STATE, "no fog");
    def.cell_size = 1;
    INVALID(phx_fog_set(world, &def), "cell_size");
}

void test_fog(void) {
    PhxWorld *world = open_world();
    PhxFogDef def;
    OK(phx_fog_def_init(&def, sizeof def));
    bad_calls_change_nothing(world, def);
    def.target_height = 90;
    OK(phx_fog_set(world, &def));
    PhxFogDef read;
    OK(phx_fog_read_def(world, &read, sizeof read));
    EXPECT(read.struct_size == sizeof read && read.target_height == 90 && read.cell_size == def.cell_size);
    PhxAgentDef agent = default_agent();
    const PhxAgentId others[] = {spawn_at(world, &agent, 300, 100), spawn_at(world, &agent, 3000, 100)};
    agent.team = 1;
    agent.vision = 400;
    spawn_at(world, &agent, 100, 100);
    OK(phx_fog_share(world, 1, 2, 1));
    OK(phx_fog_reveal(world, 2, (PhxVec2){700, 100}, 0, 0));
    run_steps(world, 30);

    PhxVisibility cells[5];
    size_t count = 0;
    OK(phx_fog_read(world, 2, origin, 5, 1, cells, 5, &count));
    EXPECT(count == 5 && cells[2] == PHX_VISIBILITY_VISIBLE && cells[3] == PHX_VISIBILITY_EXPLORED && !cells[4]);
    OK(phx_fog_read_agents(world, 2, others, 2, cells));
    EXPECT(cells[0] == PHX_VISIBILITY_VISIBLE && cells[1] == PHX_VISIBILITY_HIDDEN);
    OK(phx_fog_clear(world));
    OK(phx_fog_read_points(world, 7, &origin, 1, cells));
    EXPECT(cells[0] == PHX_VISIBILITY_VISIBLE);
    close_world(world);
}
