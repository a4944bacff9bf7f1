// Moves that make and change agents, their attitudes and their senses.
#include "game.h"

static void draw_weapon(Game *game, PhxWeapon *weapon) {
    const uint32_t traits = below(game, 256);
    weapon->range = draw_length(game);
    weapon->windup = 0.05f;
    weapon->period = 0.1f;
    weapon->half_angle = 180;
    weapon->projectile_enable = traits & 1;
    weapon->projectile_lobbed = traits >> 1 & 1;
    weapon->projectile_homing = weapon->projectile_avoid_overkill = traits >> 2 & 1;
    weapon->effect_duration = (float)(traits >> 3 & 1);
    weapon->effect_stun = weapon->splash_friendly_fire = traits >> 4 & 1;
    if (traits & 32) weapon->splash_radius = draw_length(game);
    if (traits & 64) weapon->knockback = draw_length(game);
    if (traits & 128) spoil_word(game, weapon, offsetof(PhxWeapon, reserved));
}

static void draw_footprint(Game *game, PhxFootprint *footprint) {
    const float x = draw_length(game) / 8;
    const float y = draw_length(game) / 8;
    *footprint = (PhxFootprint){4, {{-x, -y}, {x, -y}, {x, y}, {-x, y}}};
    if (below(game, 4) == 3) spoil_word(game, footprint, sizeof(uint32_t) + 4 * sizeof(PhxVec2));
}

// Most words of a definition belong to weapons and corners that are not in use, so the others get a draw of their own.
static void arm(Game *game, PhxAgentDef *def) {
    const uint32_t traits = below(game, 256);
    def->health = 20 * draw_word(game);
    def->vision = draw_length(game);
    def->movement_kind = def->targeting_investigate = traits & 1;
    def->uses_spotters = def->hills_hide = traits >> 1 & 1;
    def->charge_enable = traits >> 2 & 1;
    def->weapons.count = below(game, 3);
    for (uint32_t i = 0; i < def->weapons.count; ++i) draw_weapon(game, &def->weapons.items[i]);
    if (traits >> 5 == 7) draw_footprint(game, &def->footprint);
    if (traits >> 5 == 7) def->breach_cost = draw_length(game);
    if (traits >> 5 == 6) def->steering_turn_radius = draw_length(game);
    if (traits >> 3 & 1) spoil_word(game, &def->team, offsetof(PhxAgentDef, weapons) - offsetof(PhxAgentDef, team));
    if (traits >> 4 & 1) spoil_word(game, &def->hills_hide, sizeof *def - offsetof(PhxAgentDef, hills_hide));
}

static const PhxAgentDef *draw_agent_def(Game *game) {
    PhxAgentDef def = default_agent();
    const uint32_t traits = below(game, 256);
    def.team = traits & 1;
    def.sight_enable = def.chase_enable = traits >> 1 & 1;
    def.hearing_enable = def.damage_enable = def.touch_enable = def.team_sense_enable = traits >> 2 & 1;
    def.custom_senses = def.hearing_enable << PHX_SENSE_FIRST_CUSTOM;
    def.return_enable = traits >> 3 & 1;
    def.return_check_goal_space = traits >> 4 & 1;
    def.host_driven = traits >> 5 == 7;
    def.flying = traits >> 5 == 6;
    def.movable = traits >> 5 != 5;
    if (traits >> 5 == 4) def.radius = draw_length(game);
    if (traits >> 5 == 3) def.avoidance.x = draw_length(game);
    if (below(game, 3) > 0) arm(game, &def);
    return DRAW_DEF(game, def);
}

static PhxResult spawn(Game *game) {
    const size_t count = below(game, 16);
    const PhxAgentDef *def = draw_agent_def(game);
    const PhxVec3 *positions = draw_points(game, count);
    const uint64_t *users = below(game, 4) == 3 ? draw_agents(game, count) : NULL;
    PhxAgentId *agents = draw_buffer(game, count * sizeof *agents);
    const PhxResult result = users ? phx_agents_spawn_with_users(game->world, def, positions, users, count, agents)
                                   : phx_agents_spawn(game->world, def, positions, count, agents);
    for (size_t i = 0; result == PHX_OK && i < count; ++i) game->agents[game->spawned++ % KNOWN_AGENTS] = agents[i];
    return result;
}

static PhxResult change(Game *game) {
    const Selection them = draw_selection(game);
    const PhxAgentFields fields = below(game, 2) ? 1ull << below(game, 48) : phx_agent_all_fields();
    return phx_agents_change(game->world, draw_agent_def(game), fields, them.agents, them.count);
}

static PhxResult remove_or_kill(Game *game) {
    const size_t count = below(game, 4);
    const PhxAgentId *agents = draw_agents(game, count);
    if (below(game, 2)) return phx_agents_remove(game->world, agents, count);
    return phx_agents_kill(game->world, agents, count, draw_length(game) / 1000.0f);
}

static PhxAttitude solve_teams(void *user, PhxTeam from, PhxTeam to) { return user ? (from + 2 * to) % 3 : 3; }

static PhxAttitude solve_agent(void *user, PhxAgentId observer, PhxTeam to) {
    return solve_teams(user, (PhxTeam)observer, to);
}

static PhxResult change_solver(Game *game) {
    const PhxTeam teams[] = {0, 1, draw_word(game)};
    void *user = below(game, 8) < 7 ? game : NULL;
    switch (below(game, 6)) {
    case 0: return phx_world_set_attitude_solver(game->world, solve_teams, user);
    case 1: return phx_world_set_attitude_solver(game->world, NULL, NULL);
    case 2: return phx_world_reset_attitude_solver(game->world);
    case 3: return phx_world_invalidate_attitudes(game->world);
    default: return phx_world_declare_teams(game->world, teams, below(game, 4));
    }
}

static PhxResult change_own_solvers(Game *game) {
    const Selection them = draw_selection(game);
    const uint32_t pick = below(game, 5);
    if (pick == 4) return phx_agents_invalidate_attitudes(game->world, them.agents, them.count);
    const PhxAgentAttitudeSolver solver = pick == 3 ? NULL : solve_agent;
    return phx_agents_set_attitude_solver(game->world, them.agents, them.count, solver, pick == 2 ? NULL : game);
}

static PhxResult change_attitude(Game *game) {
    const PhxTeam from = draw_word(game);
    const PhxTeam to = draw_word(game);
    if (below(game, 4) == 3) return phx_team_clear_attitude(game->world, from, to);
    return phx_team_set_attitude(game->world, from, to, draw_word(game));
}

static PhxResult change_grudge(Game *game) {
    const Selection them = draw_selection(game);
    const size_t count = draw_count_for(game, them.count);
    const PhxAgentId *toward = draw_agents(game, count);
    if (below(game, 4) == 3) return phx_agents_clear_grudge(game->world, them.agents, them.count, toward, count);
    return phx_agents_set_grudge(game->world, them.agents, them.count, toward, count, draw_word(game));
}

static PhxResult report(Game *game) {
    static const PhxSense senses[] = {PHX_SENSE_HEARING, PHX_SENSE_DAMAGE, PHX_SENSE_FIRST_CUSTOM};
    PhxStimulusDef def;
    OK(phx_stimulus_def_init(&def, sizeof def));
    def.sense = senses[below(game, COUNT(senses))];
    def.source = draw_agent(game);
    def.receiver = below(game, 2) ? draw_agent(game) : 0;
    def.position = draw_vec3(game);
    def.range = draw_length(game);
    return phx_stimuli_report(game->world, DRAW_DEF(game, def), 1);
}

static PhxResult change_sources(Game *game) {
    const Selection them = draw_selection(game);
    const PhxSenseSet senses = draw_word(game);
    if (below(game, 2)) return phx_agents_register_sources(game->world, them.agents, them.count, senses);
    return phx_agents_unregister_sources(game->world, them.agents, them.count, senses);
}

const Move agent_moves[] = {
    spawn,           spawn,         spawn,  change,         remove_or_kill, change_solver, change_own_solvers,
    change_attitude, change_grudge, report, change_sources, NULL,
};
