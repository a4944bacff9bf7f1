// Moves that hurt, heal and change the fog, and those that look at either.
#include "game.h"

static const PhxHitDef *draw_hit(Game *game) {
    PhxHitDef def;
    OK(phx_hit_def_init(&def, sizeof def));
    const uint32_t traits = below(game, 32);
    def.heals = traits & 1;
    def.effect_stun = traits >> 1 & 1;
    def.effect_duration = (float)(traits >> 2 & 1);
    def.effect_damage_per_second = draw_word(game);
    if (traits & 8) def.source = draw_agent(game);
    if (traits & 16) def.knockback = draw_length(game);
    return DRAW_DEF(game, def);
}

static PhxResult hit(Game *game) {
    const Selection them = draw_selection(game);
    const size_t count = draw_count_for(game, them.count);
    const uint32_t amount = draw_word(game);
    uint32_t *amounts = draw_buffer(game, count * sizeof *amounts);
    for (size_t i = 0; amounts && i < count; ++i) amounts[i] = amount * (uint32_t)(1 + 9 * i);
    return phx_agents_hit(game->world, draw_hit(game), them.agents, them.count, amounts, count);
}

static PhxResult hit_area(Game *game) {
    const PhxHitDef *def = draw_hit(game);
    const PhxVec2 center = draw_vec2(game);
    const float radius = draw_length(game);
    return phx_area_hit(game->world, def, center, radius, 15 * draw_word(game));
}

static PhxResult set_damage_table(Game *game) {
    const uint32_t classes = draw_word(game);
    const size_t count = below(game, 9);
    const uint32_t last = draw_word(game);
    uint32_t *percent = draw_buffer(game, count * sizeof *percent);
    for (size_t i = 0; percent && i < count; ++i) percent[i] = i + 1 < count ? 100 + 50 * (uint32_t)i : last;
    return phx_world_set_damage_table(game->world, classes, percent, count);
}

static PhxResult read_fight(Game *game) {
    const Selection them = draw_selection(game);
    size_t count = below(game, 64);
    const size_t stride = draw_stride(game, sizeof(PhxProjectile));
    if (count % 2) return phx_projectiles_read(game->world, draw_buffer(game, count * stride), stride, count, &count);
    return phx_agents_read_combat(game->world, them.agents, them.count, draw_buffer(game, them.count * stride), stride);
}

static PhxResult set_fog(Game *game) {
    const uint32_t traits = below(game, 16);
    if (traits == 15) return phx_fog_clear(game->world);
    PhxFogDef def;
    OK(phx_fog_def_init(&def, sizeof def));
    def.limits_targets = traits & 1;
    if (traits & 2) def.interval = 0;
    return phx_fog_set(game->world, DRAW_DEF(game, def));
}

static PhxResult lift_fog(Game *game) {
    const PhxTeam team = draw_word(game);
    const PhxTeam other = draw_word(game);
    if (below(game, 2)) return phx_fog_share(game->world, team, other, draw_word(game));
    const PhxVec2 center = draw_vec2(game);
    const float radius = draw_length(game);
    return phx_fog_reveal(game->world, team, center, radius, draw_length(game) / 1000.0f);
}

static PhxResult read_fog_cells(Game *game, PhxTeam team) {
    const PhxVec2 corner = draw_vec2(game);
    const uint32_t columns = draw_word(game);
    const uint32_t rows = below(game, 8);
    size_t count = below(game, 256);
    return phx_fog_read(game->world, team, corner, columns, rows, draw_buffer(game, count), count, &count);
}

static PhxResult read_fog(Game *game) {
    const PhxTeam team = draw_word(game);
    const size_t count = below(game, 48);
    void *answers = draw_buffer(game, count);
    switch (below(game, 4)) {
    case 0: return phx_fog_read_def(game->world, answers, count);
    case 1: return phx_fog_read_points(game->world, team, draw_offsets(game, count), count, answers);
    case 2: return phx_fog_read_agents(game->world, team, draw_agents(game, count), count, answers);
    default: return read_fog_cells(game, team);
    }
}

const Move combat_moves[] = {hit, hit_area, set_damage_table, read_fight, set_fog, lift_fog, read_fog, NULL};
