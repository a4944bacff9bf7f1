// An hour of game time with constant spawning, fighting, orders and building. Memory must stay flat. It needs glibc.
#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>

#include "check.h"

enum { TICK_RATE = 10, MINUTES = 60, SQUADS = 8, SQUAD = 6, SIDE = 40, BUILDINGS = 6, PATCHES = 100 };

static PhxWorld *world;
static PhxAgentId squads[SQUADS][SQUAD];
static size_t event_counts[64];

static uint32_t below(uint32_t bound) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(state >> 33) % bound;
}

static PhxVec3 anywhere(void) {
    const float x = (float)below(100 * SIDE);
    return (PhxVec3){x, (float)below(100 * SIDE), 0};
}

static PhxAttitude hate_all(void *user, PhxAgentId observer, PhxTeam to) {
    (void)user, (void)observer, (void)to;
    return PHX_ATTITUDE_HOSTILE;
}

static void arm(PhxAgentDef *def) {
    PhxWeapon *weapon = def->weapons.items;
    def->weapons.count = below(3);
    def->health = below(3) * (10 + below(40));
    def->regeneration = (float)below(3);
    def->vision = (float)below(1200);
    def->uses_spotters = below(2);
    def->movement_kind = below(2);
    def->charge_enable = below(4) == 0;
    def->steering_turn_radius = below(6) == 0 ? 200.0f : 0.0f;
    weapon->range = 300.0f + (float)below(700);
    weapon->projectile_enable = 1;
    weapon->projectile_homing = weapon->projectile_avoid_overkill = below(2);
    weapon->splash_radius = (float)below(150);
    weapon->knockback = (float)below(30);
    weapon->effect_duration = (float)below(3);
    weapon->effect_speed_mult = 0.8f;
    weapon->effect_damage_per_second = below(4);
}

// No two squads have the same settings, so nothing that is kept for settings can be shared.
static void replace_squad(PhxAgentId *squad, uint32_t second) {
    PhxVec3 starts[SQUAD];
    PhxFormationDef shape = default_formation();
    shape.center = anywhere();
    OK(phx_formation_lattice(&shape, SQUAD, starts));
    PhxAgentDef def = default_agent();
    def.team = second % 2;
    def.archetype = second;
    def.radius = 25.0f + (float)below(4000) / 100.0f;
    def.speed = 400.0f + (float)below(200000) / 1000.0f;
    def.sight_radius = 400.0f + (float)below(200000) / 1000.0f;
    def.sight_lose_radius = def.chase_leash = 1000;
    def.sight_enable = def.hearing_enable = def.damage_enable = def.chase_enable = def.return_enable = 1;
    arm(&def);
    OK(phx_agents_remove(world, squad, 2));
    OK(phx_agents_kill(world, squad, SQUAD, 2));
    OK(phx_agents_spawn(world, &def, starts, SQUAD, squad));
    OK(phx_agents_set_grudge(world, squads[below(SQUADS)], SQUAD, squad, 1, PHX_ATTITUDE_HOSTILE));
    OK(phx_agents_set_attitude_solver(world, squad, 1, hate_all, NULL));
}

// Many of the results are never taken.
static void form_up(const PhxAgentId *squad, PhxVec3 center) {
    PhxFormationDef def = default_formation();
    PhxFormationHandle handle = 0;
    def.center = center;
    def.max_ticks = below(3);
    // All of them may have fallen.
    if (phx_formation_request(world, &def, squad, SQUAD, &handle) == PHX_ERROR_INVALID_ARGUMENT) return;
    if (phx_formation_wait(world, handle) == PHX_OK && below(2)) OK(phx_formation_march(world, handle));
}

static void send_stop(const PhxAgentId *squad) {
    uint8_t packet[512];
    size_t size = 0;
    OK(phx_packet_begin(world));
    OK(phx_agents_stop(world, squad, SQUAD));
    OK(phx_packet_end(world, world_state(world).tick + 2, 0, 0, packet, sizeof packet, &size));
    OK(phx_packet_submit(world, packet, size));
}

static void order(const PhxAgentId *squad) {
    const PhxVec3 first = anywhere(), points[] = {first, anywhere()};
    PhxMoveDef move = default_move();
    PhxPatrolDef patrol;
    PhxStimulusDef noise;
    OK(phx_patrol_def_init(&patrol, sizeof patrol));
    OK(phx_stimulus_def_init(&noise, sizeof noise));
    noise.source = squad[0];
    noise.position = first;
    move.queue = below(2);
    move.attack = below(2);
    switch (below(10)) {
    case 0: form_up(squad, first); break;
    case 1: OK(phx_agents_patrol(world, &patrol, squad, SQUAD, points, 2)); break;
    case 2: OK(phx_agents_hold(world, squad, SQUAD)); break;
    case 3: OK(phx_agents_chase(world, squad, SQUAD, squads[below(SQUADS)], 1)); break;
    case 4: OK(phx_stimuli_report(world, &noise, 1)); break;
    case 5: send_stop(squad); break;
    default: OK(phx_agents_move(world, &move, squad, SQUAD, points, 1));
    }
}

// A squad is left to end with its last member. Any of these calls is refused if its men have fallen.
static void drill(const PhxAgentId *men, const PhxAgentId *others) {
    const PhxFormationDef shape = default_formation();
    const PhxVec3 goal = anywhere();
    PhxSquadHandle pair[2] = {0, 0};
    PhxMarchDef march;
    OK(phx_march_def_init(&march, sizeof march));
    march.attack = below(2);
    if (phx_squad_form(world, &shape, men, SQUAD, &pair[0]) != PHX_OK) return;
    if (below(2)) phx_squad_split(world, pair[0], men, 2, &pair[1]);
    if (below(4) == 0) phx_squad_merge(world, pair[0], pair[1]);
    if (below(4) == 0) phx_agents_join_squad(world, others, 2, pair[0], NULL);
    if (below(4) == 0) phx_squads_attack(world, pair, 2, others[3]);
    else OK(phx_squads_march(world, &march, pair, 2, &goal, 1));
}

static void scout(PhxVec2 from, PhxVec2 to) {
    PhxWalkerDef walker;
    PhxPath path;
    OK(phx_walker_def_init(&walker, sizeof walker));
    walker.team = below(2);
    OK(phx_ground_find_paths(world, &walker, &from, &to, 1, &path, sizeof path, NULL, 0, NULL));
    OK(phx_fog_reveal(world, walker.team, to, 500, (float)below(20)));
    OK(phx_fog_share(world, 0, 1, below(2)));
}

static void wage_war(const PhxAgentId *squad) {
    const PhxAgentId *others = squads[below(SQUADS)];
    const PhxVec3 first = anywhere(), second = anywhere();
    PhxGuardDef guard;
    PhxHitDef hit;
    OK(phx_guard_def_init(&guard, sizeof guard));
    OK(phx_hit_def_init(&hit, sizeof hit));
    hit.heals = hit.effect_stun = below(2);
    hit.effect_duration = 1;
    switch (below(6)) {
    case 0: OK(phx_agents_guard(world, &guard, squad, SQUAD, others, 1)); break;
    case 1: OK(phx_area_hit(world, &hit, (PhxVec2){first.x, first.y}, 700, 15)); break;
    case 2: scout((PhxVec2){first.x, first.y}, (PhxVec2){second.x, second.y}); break;
    default: drill(squad, others);
    }
}

// It replaces an earlier one, unless that was broken.
static void raise_wall(uint64_t number) {
    static PhxAgentId walls[BUILDINGS];
    const PhxVec3 at = anywhere();
    PhxAgentDef def = default_agent();
    def.team = below(2);
    def.health = 50;
    def.breach_cost = 10;
    def.footprint = (PhxFootprint){4, {{-50, -150}, {50, -150}, {50, 150}, {-50, 150}}};
    OK(phx_agents_remove(world, &walls[number % BUILDINGS], 1));
    walls[number % BUILDINGS] = spawn_at(world, &def, at.x, at.y);
}

static void build(uint64_t number) {
    const PhxVec3 at = anywhere();
    const PhxVec2 corners[] = {{at.x, at.y}, {at.x + 300, at.y}, {at.x + 300, at.y + 200}, {at.x, at.y + 200}};
    PhxObstacleDef gate;
    OK(phx_obstacle_def_init(&gate, sizeof gate));
    if (number % 3 == 0) gate.owner = below(2);
    if (number % 3 == 1) gate.open_to = 2;
    OK(phx_obstacle_add_with(world, &gate, number, corners, COUNT(corners)));
    raise_wall(number);
    if (number >= BUILDINGS) OK(phx_obstacle_remove(world, number - BUILDINGS));

    // Each patch undoes an earlier one. Routes over ever more intricate ground would rightly need ever more room.
    static PhxPatchDef patches[PATCHES];
    const uint8_t plain = 1, cost = (uint8_t)(1 + below(4));
    PhxPatchDef *patch = &patches[number % PATCHES];
    if (number >= PATCHES) OK(phx_map_patch(world, patch, &plain, 1, NULL, 0));
    OK(phx_patch_def_init(patch, sizeof *patch));
    patch->columns = patch->rows = 1;
    patch->first_column = below(SIDE);
    patch->first_row = below(SIDE);
    OK(phx_map_patch(world, patch, &cost, 1, NULL, 0));
}

static void play_second(uint32_t second) {
    replace_squad(squads[second % SQUADS], second);
    if (second % 5 == 0) build(second / 5);
    wage_war(squads[below(second < SQUADS ? second + 1 : SQUADS)]);
    for (int half = 0; half < 2; ++half) {
        order(squads[below(second < SQUADS ? second + 1 : SQUADS)]);
        run_steps(world, TICK_RATE / 2);
    }
    PhxEvent events[256];
    for (size_t count = 1; count > 0;) {
        OK(phx_events_drain(world, events, sizeof events[0], COUNT(events), &count));
        for (size_t i = 0; i < count; ++i) ++event_counts[events[i].kind % COUNT(event_counts)];
    }
}

static void create_world(void) {
    const PhxTeam teams[] = {0, 1};
    PhxWorldDef def;
    PhxMapDef map;
    OK(phx_world_def_init(&def, sizeof def));
    OK(phx_map_def_init(&map, sizeof map));
    def.thread_count = 1;
    def.tick_rate = TICK_RATE;
    // The cache may grow to its budget, which must be reached early for growth to mean a leak.
    def.route_cache_bytes = 128 << 10;
    map.columns = map.rows = SIDE;
    world = open_world_with(&def);
    OK(phx_map_set(world, &map, NULL, 0, NULL, 0));
    OK(phx_world_declare_teams(world, teams, COUNT(teams)));
    PhxFogDef fog;
    OK(phx_fog_def_init(&fog, sizeof fog));
    OK(phx_fog_set(world, &fog));
}

int main(void) {
    // The mean of each ten minutes: what the allocator has handed out, and what the world says that it uses.
    uint64_t heap[MINUTES / 10] = {0}, reported[MINUTES / 10] = {0};
    create_world();
    for (uint32_t second = 0; second < 60 * MINUTES; ++second) {
        uint64_t bytes = 0;
        play_second(second);
        OK(phx_world_memory(world, &bytes));
        reported[second / 600] += bytes / 600;
        heap[second / 600] += (mallinfo2().uordblks + mallinfo2().hblkhd) / 600;
    }
    EXPECT(world_state(world).tick == 60 * MINUTES * TICK_RATE);
    close_world(world);

    for (size_t i = 0; i < COUNT(heap); ++i)
        printf("to minute %zu: heap %" PRIu64 ", reported %" PRIu64 "\n", 10 * i + 10, heap[i], reported[i]);
    fflush(stdout);
    EXPECT(event_counts[PHX_EVENT_REMOVED] > 20000 && event_counts[PHX_EVENT_ARRIVED] > 1000);
    EXPECT(event_counts[PHX_EVENT_CHASE_STARTED] > 1000 && event_counts[PHX_EVENT_FORMATION_READY] > 100);
    for (PhxEventKind kind = PHX_EVENT_ATTACKED; kind <= PHX_EVENT_DIED; ++kind) EXPECT(event_counts[kind] > 50);
    EXPECT(event_counts[PHX_EVENT_SQUAD_DISBANDED] > 500 && event_counts[PHX_EVENT_IMPACT] > 50);
    // Buffers grow to the busiest moment so far, for half an hour. Eight bytes lost with each agent would fail this.
    const size_t last = COUNT(heap) - 1;
    EXPECT(heap[last] < heap[2] + (64 << 10) && reported[last] < reported[2] + (64 << 10));
    return 0;
}
