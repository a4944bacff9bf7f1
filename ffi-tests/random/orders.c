// Moves that give orders and ask for formations.
#include "game.h"

static PhxResult walk(Game *game) {
    const Selection them = draw_selection(game);
    const size_t count = draw_count_for(game, them.count);
    const PhxVec3 *goals = draw_points(game, count);
    const uint32_t traits = below(game, 16);
    PhxMoveDef def = default_move();
    def.queue = traits & 1;
    def.match_speed = traits >> 1 & 1;
    def.attack = traits >> 2 & 1;
    def.persist = traits >> 3;
    return phx_agents_move(game->world, DRAW_DEF(game, def), them.agents, them.count, goals, count);
}

static PhxResult stand(Game *game) {
    const Selection them = draw_selection(game);
    return (below(game, 2) ? phx_agents_stop : phx_agents_hold)(game->world, them.agents, them.count);
}

static PhxResult jump(Game *game) {
    const Selection them = draw_selection(game);
    const size_t count = draw_count_for(game, them.count);
    if (below(game, 2))
        return phx_agents_teleport(game->world, them.agents, them.count, draw_points(game, count), count);
    return phx_agents_displace(game->world, them.agents, them.count, draw_offsets(game, count), count);
}

static PhxResult drive(Game *game) {
    const Selection them = draw_selection(game);
    const PhxVec2 *facings = below(game, 2) ? draw_offsets(game, them.count) : NULL;
    return phx_agents_drive(game->world, them.agents, them.count, draw_points(game, them.count), facings);
}

static PhxResult chase(Game *game) {
    const Selection them = draw_selection(game);
    const size_t count = draw_count_for(game, them.count);
    return phx_agents_chase(game->world, them.agents, them.count, draw_agents(game, count), count);
}

static PhxResult patrol(Game *game) {
    const Selection them = draw_selection(game);
    const size_t count = below(game, 4);
    const PhxVec3 *waypoints = draw_points(game, count);
    PhxPatrolDef def;
    OK(phx_patrol_def_init(&def, sizeof def));
    return phx_agents_patrol(game->world, DRAW_DEF(game, def), them.agents, them.count, waypoints, count);
}

static PhxResult guard(Game *game) {
    const Selection them = draw_selection(game);
    const size_t count = draw_count_for(game, them.count);
    const PhxAgentId *wards = draw_agents(game, count);
    PhxGuardDef def;
    OK(phx_guard_def_init(&def, sizeof def));
    return phx_agents_guard(game->world, DRAW_DEF(game, def), them.agents, them.count, wards, count);
}

static PhxResult trace(void *user, const PhxTraceBatch *batch) {
    const uint32_t pattern = below(user, 8);
    const float height = draw_length(user);
    for (size_t i = 0; i < batch->count; ++i) batch->samples[i] = (PhxGroundSample){height, i % 6 < pattern};
    return pattern == 7 ? PHX_ERROR_SYSTEM : PHX_OK;
}

static const PhxFormationDef *draw_formation(Game *game, size_t count) {
    static const uint8_t ranks[24] = {2, 0, 255, 1, 1, 2};
    PhxFormationDef def = default_formation();
    def.shape = below(game, 5);
    def.center = draw_vec3(game);
    def.max_ticks = below(game, 4);
    def.assignment = below(game, 6) == 5;
    if (def.shape >= PHX_SHAPE_SLOTS) def.point_count = below(game, 40);
    def.points = draw_points(game, def.point_count);
    if (below(game, 4) == 3) def.rank_count = draw_count_for(game, count);
    def.ranks = draw_copy(game, ranks, def.rank_count);
    def.trace = below(game, 4) == 3 ? trace : NULL;
    def.in_background = below(game, 4) == 3;
    def.trace_user = game;
    PhxFormationDef *drawn = draw_def(game, &def, sizeof def, offsetof(PhxFormationDef, points));
    // A shorter struct must not part the callback from its pointer.
    if (drawn && drawn->struct_size < sizeof def && drawn->struct_size > offsetof(PhxFormationDef, trace))
        drawn->struct_size = offsetof(PhxFormationDef, trace);
    return drawn;
}

static PhxResult request(Game *game) {
    const Selection them = draw_selection(game);
    PhxFormationHandle *handle = &game->handles[below(game, KNOWN_HANDLES)];
    return phx_formation_request(game->world, draw_formation(game, them.count), them.agents, them.count, handle);
}

static PhxResult lattice(Game *game) {
    const size_t count = below(game, 24);
    PhxVec3 *slots = draw_buffer(game, count * sizeof *slots);
    return phx_formation_lattice(draw_formation(game, count), count, slots);
}

static PhxResult take(Game *game, PhxFormationHandle handle) {
    size_t count = below(game, 48);
    PhxAgentId *agents = draw_buffer(game, count * sizeof *agents);
    return phx_formation_take(game->world, handle, agents, draw_buffer(game, count * sizeof(PhxVec3)), count, &count);
}

static PhxResult look_at(Game *game, PhxFormationHandle handle) {
    size_t count = below(game, 256);
    const size_t stride = draw_stride(game, sizeof(PhxDebugLine));
    if (count % 2) return phx_formation_read(game->world, handle, draw_buffer(game, stride), stride);
    void *lines = draw_buffer(game, count * stride);
    if (count % 4) return phx_formation_read_slots(game->world, handle, lines, stride, count, &count);
    return phx_formation_debug_lines(game->world, handle, 255, lines, stride, count, &count);
}

static PhxResult follow_up(Game *game) {
    const PhxFormationHandle handle = draw_handle(game);
    const uint32_t pick = below(game, 6);
    if (pick == 5) return phx_formation_cancel(game->world, handle);
    // Without the wait, what follows would depend on timing.
    const PhxResult waited = phx_formation_wait(game->world, handle);
    EXPECT(phx_formation_poll(game->world, handle) == waited);
    if (pick == 4) return take(game, handle);
    return pick == 3 ? look_at(game, handle) : phx_formation_march(game->world, handle);
}

static PhxSquadHandle draw_squad(Game *game) {
    PhxSquadHandle all[256] = {0};
    size_t count = 0;
    phx_squads_list(game->world, all, COUNT(all), &count);
    return all[below(game, count < COUNT(all) ? (uint32_t)count + 1 : 1)];
}

static PhxResult organise(Game *game) {
    const Selection them = draw_selection(game);
    PhxSquadHandle squad = draw_squad(game);
    switch (below(game, 8)) {
    case 0: return phx_agents_join_squad(game->world, them.agents, them.count, squad, NULL);
    case 1: return phx_agents_leave_squad(game->world, them.agents, them.count);
    case 2: return phx_squad_split(game->world, squad, them.agents, them.count, &squad);
    case 3: return phx_squad_merge(game->world, squad, draw_squad(game));
    case 4: return phx_squad_reshape(game->world, squad, draw_formation(game, 0));
    default: return phx_squad_form(game->world, draw_formation(game, them.count), them.agents, them.count, &squad);
    }
}

static PhxResult march(Game *game) {
    PhxSquadHandle squads[2];
    for (size_t i = 0; i < COUNT(squads); ++i) squads[i] = draw_squad(game);
    const uint32_t pick = below(game, 6);
    if (pick < 2) return (pick ? phx_squads_halt : phx_squads_disband)(game->world, squads, COUNT(squads));
    if (pick == 2) return phx_squads_attack(game->world, squads, COUNT(squads), draw_agent(game));
    const size_t count = draw_count_for(game, COUNT(squads));
    const PhxVec3 *goals = draw_points(game, count);
    PhxMarchDef def;
    OK(phx_march_def_init(&def, sizeof def));
    def.queue = pick == 3;
    def.attack = pick == 4;
    return phx_squads_march(game->world, DRAW_DEF(game, def), squads, COUNT(squads), goals, count);
}

static PhxResult read_squad(Game *game) {
    const PhxSquadHandle squad = draw_squad(game);
    const size_t stride = draw_stride(game, sizeof(PhxSquadState));
    size_t count = below(game, 32);
    if (count % 2) return phx_squads_read(game->world, &squad, 1, draw_buffer(game, stride), stride);
    return phx_squad_list_members(game->world, squad, draw_buffer(game, count * sizeof(PhxAgentId)), count, &count);
}

const Move order_moves[] = {
    walk,    walk,      stand,    jump,     drive, chase, patrol,     guard, request,
    lattice, follow_up, organise, organise, march, march, read_squad, NULL,
};
