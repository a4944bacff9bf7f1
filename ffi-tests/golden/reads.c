// The answers to questions, which game rules may depend on, so that they too must be the same everywhere.
#include "golden.h"

enum { MOST = 256, POINTS = 12, FOG_SIDE = 50 };

#define FOLD(digest, items, count) fold_bytes(digest, items, (count) * sizeof *(items))

static void fold_agents(PhxWorld *world, uint64_t *digest) {
    static PhxAgentId agents[MOST];
    static PhxAgentState states[MOST];
    static PhxCombatState fights[MOST];
    static PhxOrderState orders[MOST];
    static PhxSquadPlace places[MOST];
    static PhxProjectile projectiles[MOST];
    static PhxVisibility seen[MOST];
    size_t count = 0;
    OK(phx_agents_list(world, agents, MOST, &count));
    OK(phx_agents_read(world, agents, count, states, sizeof *states));
    OK(phx_agents_read_combat(world, agents, count, fights, sizeof *fights));
    OK(phx_agents_read_orders(world, agents, count, orders, sizeof *orders));
    OK(phx_agents_read_squads(world, agents, count, places, sizeof *places));
    OK(phx_fog_read_agents(world, 1, agents, count, seen));
    FOLD(digest, states, count);
    FOLD(digest, fights, count);
    FOLD(digest, orders, count);
    FOLD(digest, places, count);
    FOLD(digest, seen, count);

    PhxFilterDef filter;
    OK(phx_filter_def_init(&filter, sizeof filter));
    filter.visible_to = 2;
    OK(phx_agents_find_in_circle(world, &filter, (PhxVec2){3000, 3000}, 1700, agents, MOST, &count));
    FOLD(digest, agents, count);
    OK(phx_projectiles_read(world, projectiles, sizeof *projectiles, MOST, &count));
    FOLD(digest, projectiles, count);
}

static void fold_squads(PhxWorld *world, uint64_t *digest) {
    static PhxSquadHandle squads[MOST];
    static PhxAgentId members[MOST];
    size_t count = 0, member_count = 0;
    OK(phx_squads_list(world, squads, MOST, &count));
    for (size_t i = 0; i < count; ++i) {
        PhxSquadState state;
        OK(phx_squads_read(world, &squads[i], 1, &state, sizeof state));
        OK(phx_squad_list_members(world, squads[i], members, MOST, &member_count));
        FOLD(digest, &state, 1);
        FOLD(digest, members, member_count);
    }
}

static void fold_fog(PhxWorld *world, const PhxVec2 *points, uint64_t *digest) {
    static PhxVisibility cells[FOG_SIDE * FOG_SIDE];
    size_t count = 0;
    PhxFogDef def;
    if (phx_fog_read_def(world, &def, sizeof def) == PHX_OK) FOLD(digest, &def, 1);
    OK(phx_fog_read(world, 1, (PhxVec2){-10, -10}, FOG_SIDE, FOG_SIDE, cells, COUNT(cells), &count));
    FOLD(digest, cells, count);
    OK(phx_fog_read_points(world, 2, points, POINTS, cells));
    FOLD(digest, cells, POINTS);
}

static void fold_ground(PhxWorld *world, const PhxVec2 *from, const PhxVec2 *to, uint64_t *digest) {
    static PhxVec3 corners[MOST];
    PhxPath paths[3];
    PhxBool answers[POINTS];
    float heights[POINTS];
    size_t count = 0;
    PhxWalkerDef walker;
    OK(phx_walker_def_init(&walker, sizeof walker));
    walker.radius = 37;
    walker.team = 2;
    OK(phx_ground_find_paths(world, &walker, from, to, COUNT(paths), paths, sizeof *paths, corners, MOST, &count));
    FOLD(digest, paths, COUNT(paths));
    FOLD(digest, corners, count);
    OK(phx_ground_nearest_free(world, &walker, from, POINTS, corners));
    FOLD(digest, corners, POINTS);
    OK(phx_ground_can_reach(world, &walker, from, to, POINTS, answers));
    FOLD(digest, answers, POINTS);
    PhxSightLineDef line;
    OK(phx_sight_line_def_init(&line, sizeof line));
    line.from_height = 95;
    line.to_height = 33;
    line.hills_hide = 1;
    OK(phx_ground_lines_of_sight(world, &line, from, from + 1, POINTS - 1, answers));
    FOLD(digest, answers, POINTS - 1);
    OK(phx_ground_heights(world, from, POINTS, heights));
    FOLD(digest, heights, POINTS);
}

void fold_reads(PhxWorld *world, uint64_t *digest) {
    PhxVec2 from[POINTS], to[POINTS];
    for (int i = 0; i < POINTS; ++i) {
        from[i] = (PhxVec2){(float)(333 + 461 * i), (float)(170 + 317 * i)};
        to[i] = (PhxVec2){(float)(6100 - 397 * i), (float)(1013 * i % 6000)};
    }
    fold_agents(world, digest);
    fold_squads(world, digest);
    fold_fog(world, from, digest);
    fold_ground(world, from, to, digest);
}
