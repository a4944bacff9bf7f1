// Moves that only look.
#include "game.h"

static PhxResult read_many(Game *game) {
    const Selection them = draw_selection(game);
    const size_t stride = draw_stride(game, sizeof(PhxAgentState));
    void *states = draw_buffer(game, them.count * stride);
    switch (below(game, 5)) {
    case 0: return phx_agents_read(game->world, them.agents, them.count, states, stride);
    case 1: return phx_agents_read_return(game->world, them.agents, them.count, states, stride);
    case 2: return phx_agents_read_orders(game->world, them.agents, them.count, states, stride);
    case 3: return phx_agents_read_squads(game->world, them.agents, them.count, states, stride);
    default: return phx_agents_read_targets(game->world, them.agents, them.count, states, stride);
    }
}

static PhxResult read_one(Game *game) {
    const PhxAgentId agent = draw_agent(game);
    const size_t size = draw_stride(game, sizeof(PhxAgentDef));
    void *record = draw_buffer(game, size);
    uint32_t answer = 0;
    switch (below(game, 6)) {
    case 0: return phx_agent_read(game->world, agent, record, size);
    case 1: return phx_agent_read_def(game->world, agent, record, size);
    case 2: return phx_world_read(game->world, record, size);
    case 3: return phx_agent_exists(game->world, agent, &answer);
    case 4: return phx_agent_attitude(game->world, agent, draw_agent(game), &answer);
    default: return phx_team_attitude(game->world, (PhxTeam)size, draw_word(game), &answer);
    }
}

static PhxResult read_list(Game *game) {
    const Selection them = draw_selection(game);
    const size_t stride = draw_stride(game, sizeof(PhxEvent));
    size_t count = below(game, 256);
    void *records = draw_buffer(game, count * stride);
    switch (below(game, 6)) {
    case 0: return phx_events_drain(game->world, records, stride, count, &count);
    case 1: return phx_agent_read_memories(game->world, draw_agent(game), records, stride, count, &count);
    case 2: return phx_agents_list(game->world, draw_buffer(game, count * sizeof(PhxAgentId)), count, &count);
    case 3: return phx_peers_list(game->world, draw_buffer(game, count * sizeof(PhxPeer)), count, &count);
    case 4: return phx_world_pass_times(game->world, records, stride, count, &count);
    default:
        return phx_world_debug_lines(game->world, below(game, 256), them.agents, them.count, records, stride, count,
                                     &count);
    }
}

static const PhxFilterDef *draw_filter(Game *game) {
    PhxFilterDef def;
    OK(phx_filter_def_init(&def, sizeof def));
    if (below(game, 2)) return NULL;
    def.observer_agent = draw_agent(game);
    def.attitudes = below(game, 8);
    if (below(game, 2)) def.visible_to = draw_word(game);
    return DRAW_DEF(game, def);
}

static PhxResult find(Game *game) {
    const PhxFilterDef *filter = draw_filter(game);
    const PhxVec2 at = draw_vec2(game);
    size_t count = below(game, 64);
    PhxAgentId *found = draw_buffer(game, count * sizeof *found);
    switch (below(game, 4)) {
    case 0: return phx_agents_find_in_circle(game->world, filter, at, draw_length(game), found, count, &count);
    case 1: return phx_agents_find_in_box(game->world, filter, at, draw_vec2(game), found, count, &count);
    case 2: return phx_agents_find_in_polygon(game->world, filter, draw_polygon(game, 4), 4, found, count, &count);
    default: return phx_agents_find_nearest(game->world, filter, at, draw_length(game), found, count, &count);
    }
}

static PhxResult cast_ray(Game *game) {
    const PhxFilterDef *filter = draw_filter(game);
    const PhxVec3 from = draw_vec3(game);
    const PhxVec3 to = draw_vec3(game);
    const size_t size = draw_stride(game, sizeof(PhxRayHit));
    return phx_agents_cast_ray(game->world, filter, from, to, draw_buffer(game, size), size);
}

static PhxResult read_totals(Game *game) {
    uint64_t *answer = draw_buffer(game, sizeof *answer);
    if (below(game, 2)) return phx_world_memory(game->world, answer);
    return phx_world_hash_at(game->world, draw_tick(game) - 1, answer);
}

static PhxResult read_attitudes(Game *game) {
    size_t count = draw_word(game) % 100001;
    return phx_teams_read_attitudes(game->world, draw_buffer(game, count), count, &count);
}

static PhxResult choose_events(Game *game) {
    const PhxEventKind kinds[] = {below(game, 40), draw_word(game)};
    const size_t count = below(game, COUNT(kinds) + 1);
    return (below(game, 2) ? phx_events_enable : phx_events_disable)(game->world, kinds, count);
}

const Move read_moves[] = {
    read_many, read_one, read_list, find, cast_ray, read_totals, read_attitudes, choose_events, NULL,
};
