// A castle is stormed: every kind of weapon and hit, fog, surfaces, gates, buildings, breaches and guards.
#include <stdlib.h>

#include "golden.h"

enum { SIDE = 64, TROOP = 9, TICKS = 150 };
enum { GRASS, MOAT, MARSH };
enum { WALKS, WADES };
enum { MAN, WALL };
enum { ATTACKERS = 1, DEFENDERS, ALLIES };
enum { SWORDS, ARCHERS, GUNS, RAMS, WADERS, SALLY, GUARDS, BIRDS, TROOPS };

static PhxWorld *world;
static PhxAgentId troops[TROOPS][TROOP];
static PhxAgentId door, tower, lord;

// The castle lies beyond a wall in column 40, which has a door, and a postern for the defenders.
static void build_ground(void) {
    static uint8_t costs[SIDE * SIDE], surfaces[SIDE * SIDE];
    static float heights[SIDE * SIDE];
    for (int cell = 0; cell < SIDE * SIDE; ++cell) {
        const int column = cell % SIDE;
        const int row = cell / SIDE;
        costs[cell] = column != 40 || row / 4 == 8 || row / 2 == 26;
        surfaces[cell] = (uint8_t)(column / 2 == 17 && row < 24 ? MOAT : column / 4 == 6 ? MARSH : GRASS);
        heights[cell] = (float)(row < 12 ? 35 * abs(column % 12 - 6) : row % 5);
    }
    PhxSurfaceDef types[3];
    for (size_t i = 0; i < COUNT(types); ++i) OK(phx_surface_def_init(&types[i], sizeof types[i]));
    types[MOAT].open_to = 1U << WADES;
    types[MOAT].see_through = 1;
    types[MARSH].speed = 0.7f;
    PhxMapDef map;
    OK(phx_map_def_init(&map, sizeof map));
    map.columns = map.rows = SIDE;
    OK(phx_map_set_with_surfaces(world, &map, costs, COUNT(costs), heights, COUNT(heights), surfaces, COUNT(surfaces),
                                 types, COUNT(types)));

    const PhxVec2 postern[] = {{4000, 5200}, {4100, 5200}, {4100, 5400}, {4000, 5400}};
    const PhxVec2 fence[] = {{3000, 900}, {3020, 900}, {3050, 2100}, {3030, 2100}};
    PhxObstacleDef gate;
    OK(phx_obstacle_def_init(&gate, sizeof gate));
    gate.owner = DEFENDERS;
    OK(phx_obstacle_add_with(world, &gate, 1, postern, COUNT(postern)));
    gate.owner = PHX_TEAM_ANY;
    gate.open_to = 1U << WADES;
    gate.see_through = 1;
    OK(phx_obstacle_add_with(world, &gate, 2, fence, COUNT(fence)));

    PhxWalkerDef wader;
    OK(phx_walker_def_init(&wader, sizeof wader));
    wader.movement_kind = WADES;
    OK(phx_routes_prepare(world, &wader));
}

static PhxAgentDef fighter(PhxTeam team) {
    PhxAgentDef def = default_agent();
    def.team = team;
    def.sight_enable = def.hearing_enable = def.damage_enable = 1;
    def.sight_half_angle = 180;
    def.health = 120;
    def.dying_time = 0.7f;
    def.vision = 1700;
    def.weapons.count = 1;
    return def;
}

static void give_bow(PhxWeapon *bow) {
    bow->range = 1400;
    bow->min_range = 120;
    bow->range_margin = 55;
    bow->windup = 0.2f;
    bow->projectile_enable = bow->projectile_lead = 1;
    bow->projectile_speed = 1333;
    bow->projectile_scatter = 47;
    bow->projectile_radius = 21;
    bow->effect_duration = 1.5f;
    bow->effect_speed_mult = 0.6f;
    bow->effect_damage_per_second = 3;
}

static void give_mortar(PhxWeapon *mortar) {
    give_bow(mortar);
    mortar->range = 3300;
    mortar->period = 2.5f;
    mortar->half_angle = 25;
    mortar->damage_type = 1;
    mortar->hits_air = 0;
    mortar->knockback = 65;
    mortar->projectile_lobbed = mortar->splash_friendly_fire = mortar->effect_stun = 1;
    mortar->effect_duration = 0.3f;
    mortar->splash_radius = 190;
    mortar->splash_falloff = 0.6f;
}

static PhxAgentDef troop_def(int troop) {
    PhxAgentDef def = fighter(troop >= SALLY ? DEFENDERS : troop == WADERS ? ALLIES : ATTACKERS);
    PhxWeapon *weapons = def.weapons.items;
    switch (troop) {
    case ARCHERS:
        def.weapons.count = 2;
        give_bow(&weapons[0]);
        give_bow(&weapons[1]);
        weapons[1].hits_ground = 0;
        weapons[1].projectile_homing = weapons[1].projectile_avoid_overkill = 1;
        def.targeting_ignore = 1U << WALL;
        def.targeting_spread = 0.7f;
        break;
    case GUNS:
        give_mortar(&weapons[0]);
        def.sight_enable = 0;
        def.uses_spotters = def.chase_enable = 1;
        break;
    case RAMS:
        weapons[0].damage = 45;
        def.targeting_prefer = 1U << WALL;
        def.armor_flat = 4;
        def.armor_class = 1;
        def.health = 900;
        break;
    case WADERS:
        def.movement_kind = WADES;
        def.hills_hide = 1;
        break;
    case SALLY:
        def.targeting_investigate = 1;
        def.regeneration = 2.7f;
        break;
    case BIRDS:
        def.flying = 1;
        def.climb_rate = 170;
        break;
    default: break;
    }
    return def;
}

static void raise_buildings(void) {
    PhxAgentDef def = fighter(DEFENDERS);
    def.targeting_kind = WALL;
    def.targeting_priority = 30;
    def.facing = (PhxVec2){3, 1};
    def.footprint = (PhxFootprint){5, {{-150, -140}, {130, -160}, {190, 10}, {120, 150}, {-140, 130}}};
    def.chase_enable = 1;
    def.health = 700;
    give_bow(&def.weapons.items[0]);
    tower = spawn_at(world, &def, 3600, 4100);
    def.facing = (PhxVec2){1, 0};
    def.footprint = (PhxFootprint){4, {{-50, -200}, {50, -200}, {50, 200}, {-50, 200}}};
    def.weapons.count = 0;
    def.breach_cost = 300;
    def.health = 250;
    door = spawn_at(world, &def, 4050, 3400);
}

static void muster(void) {
    const PhxVec3 starts[TROOPS] = {at(2300, 3800), at(2000, 2900), at(900, 3400),  at(3100, 3300),
                                    at(2300, 700),  at(4600, 5300), at(5200, 2500), at(5000, 600)};
    const PhxVec3 goals[TROOPS] = {at(5500, 3400), at(3500, 3000), at(1200, 3400), at(5500, 3400),
                                   at(3800, 1900), at(2300, 3800), at(5200, 2500), at(1900, 2700)};
    const uint32_t percent[] = {100, 35, 130, 220};
    PhxMoveDef move = default_move();
    move.attack = move.persist = 1;
    OK(phx_world_set_damage_table(world, 2, percent, COUNT(percent)));
    OK(phx_team_set_attitude(world, ATTACKERS, ALLIES, PHX_ATTITUDE_FRIENDLY));
    OK(phx_team_set_attitude(world, ALLIES, ATTACKERS, PHX_ATTITUDE_FRIENDLY));
    for (int troop = 0; troop < TROOPS; ++troop) {
        const PhxAgentDef def = troop_def(troop);
        spawn_block(world, &def, starts[troop], TROOP, troops[troop]);
        OK(phx_agents_move(world, &move, troops[troop], TROOP, &goals[troop], 1));
    }

    PhxAgentDef unarmed = default_agent();
    unarmed.team = DEFENDERS;
    PhxGuardDef guard;
    OK(phx_guard_def_init(&guard, sizeof guard));
    guard.distance = 130;
    guard.leash = 900;
    guard.attack = 1;
    lord = spawn_at(world, &unarmed, 5700, 2400);
    OK(phx_agents_move(world, &move, &lord, 1, &goals[RAMS], 1));
    OK(phx_agents_guard(world, &guard, troops[GUARDS], TROOP, &lord, 1));
}

static void set_fog(float cell_size) {
    PhxFogDef fog;
    OK(phx_fog_def_init(&fog, sizeof fog));
    fog.cell_size = cell_size;
    fog.interval = 0.3f;
    fog.target_height = 55;
    fog.walls_hide = fog.heights_hide = fog.limits_targets = 1;
    OK(phx_fog_set(world, &fog));
    OK(phx_fog_share(world, ALLIES, ATTACKERS, 1));
}

static void cast_spells(void) {
    const uint32_t amount = 33;
    PhxHitDef hit;
    OK(phx_hit_def_init(&hit, sizeof hit));
    hit.source = tower;
    hit.damage_type = 1;
    hit.knockback = 140;
    hit.effect_duration = 0.8f;
    hit.effect_speed_mult = 1.3f;
    hit.effect_stun = 1;
    hit.effect_damage_per_second = 7;
    OK(phx_agents_hit(world, &hit, troops[SWORDS], TROOP, &amount, 1));
    OK(phx_agents_hit(world, &hit, &lord, 1, &amount, 1));
    hit.source = 0;
    hit.heals = hit.ignores_armor = hit.hits_ground = 1;
    hit.effect_stun = hit.hits_air = 0;
    hit.team = ATTACKERS;
    hit.affects = 1U << PHX_ATTITUDE_FRIENDLY;
    hit.falloff = 0.45f;
    OK(phx_area_hit(world, &hit, (PhxVec2){2700, 3700}, 2100, 19));
}

static void flood(void) {
    const uint8_t water[] = {MOAT, MOAT, MARSH, MOAT, MOAT, MARSH};
    PhxPatchDef patch;
    OK(phx_patch_def_init(&patch, sizeof patch));
    patch.first_column = 29;
    patch.first_row = 30;
    patch.columns = 3;
    patch.rows = 2;
    OK(phx_map_patch_surfaces(world, &patch, water, COUNT(water)));
}

static void run_rules(int tick) {
    switch (tick) {
    case 0: set_fog(200); break;
    case 12: cast_spells(); break;
    case 20: OK(phx_fog_reveal(world, ATTACKERS, (PhxVec2){5300, 2700}, 777, 3)); break;
    case 25: flood(); break;
    case 60: OK(phx_fog_share(world, ALLIES, ATTACKERS, 0)); break;
    case 80: set_fog(130); break;
    case 135: OK(phx_fog_clear(world)); break;
    default: break;
    }
}

uint64_t play_storm(void) {
    uint64_t digest = 0;
    world = golden_world(10, 0);
    build_ground();
    raise_buildings();
    muster();
    for (int tick = 0; tick < TICKS; ++tick) {
        run_rules(tick);
        if (tick % 29 == 0) world = move_to_new_world(world, 0);
        golden_step(world, &digest);
        if (tick % 10 == 5) fold_reads(world, &digest);
    }
    PhxBool door_stands = 1;
    OK(phx_agent_exists(world, door, &door_stands));
    EXPECT(!door_stands);
    OK(phx_world_destroy(world));
    for (PhxEventKind kind = PHX_EVENT_ATTACKED; kind <= PHX_EVENT_DIED; ++kind) EXPECT(was_raised(kind));
    return digest;
}
