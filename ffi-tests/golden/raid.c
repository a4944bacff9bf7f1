// Armour in a fight: a convoy merges before a gap, a tank turns to its target, and a squad goes round a yard to its gate.
#include "golden.h"

enum { CARTS = 4, RAIDERS = 6, TICKS = 220 };

static PhxWorld *world;
static PhxAgentId carts[CARTS], gate, lord, sentry;

// Its gate is on the side that is turned away from the raiders. The lord stands behind a servant, and ranks above him.
static void build_yard(void) {
    add_box(world, 1, 2000, 1000, 2100, 2400);
    add_box(world, 2, 2000, 1000, 3400, 1100);
    add_box(world, 3, 2000, 2300, 3400, 2400);
    PhxAgentDef def = default_agent();
    def.team = 1;
    def.health = 30;
    spawn_at(world, &def, 2900, 1650);
    def.targeting_priority = 150;
    lord = spawn_at(world, &def, 2600, 1800);
    def.footprint = (PhxFootprint){4, {{-50, -610}, {50, -610}, {50, 610}, {-50, 610}}};
    def.breach_cost = 400;
    gate = spawn_at(world, &def, 3350, 1700);
}

static void send_raiders(void) {
    PhxAgentDef def = default_agent();
    PhxAgentId raiders[RAIDERS];
    def.weapons.count = def.weapons.items[0].projectile_enable = 1;
    def.weapons.items[0].range = 1100;
    spawn_block(world, &def, at(900, 1500), RAIDERS, raiders);

    const PhxFormationDef shape = default_formation();
    const PhxVec3 goal = at(2400, 1500);
    PhxSquadHandle squad = 0;
    PhxMarchDef march;
    OK(phx_march_def_init(&march, sizeof march));
    march.attack = 1;
    OK(phx_squad_form(world, &shape, raiders, RAIDERS, &squad));
    OK(phx_squads_march(world, &march, &squad, 1, &goal, 1));
}

// Beyond the gap a sentry stands abeam of their way.
static void send_convoy(void) {
    add_box(world, 4, 3000, 3500, 3200, 4800);
    add_box(world, 5, 3000, 5200, 3200, 6500);
    PhxAgentDef def = default_agent();
    def.team = 1;
    def.health = 30;
    sentry = spawn_at(world, &def, 3700, 5900);

    def.team = 0;
    def.radius = 90;
    def.steering_turn_radius = 310;
    def.sight_enable = def.weapons.count = def.weapons.items[0].projectile_enable = 1;
    def.weapons.items[0].range = 1200;
    def.weapons.items[0].half_angle = 20;
    for (int cart = 0; cart < CARTS; ++cart) carts[cart] = spawn_at(world, &def, 700, at(0, 4550 + 300 * cart).y);
    const PhxVec3 goal = at(5600, 5000);
    PhxMoveDef move = default_move();
    move.attack = 1;
    OK(phx_agents_move(world, &move, carts, CARTS, &goal, 1));
}

static PhxBool is_a_cart_giving_way(void) {
    PhxOrderState orders[CARTS];
    OK(phx_agents_read_orders(world, carts, CARTS, orders, sizeof *orders));
    for (size_t i = 0; i < CARTS; ++i)
        if (orders[i].holdup == PHX_HOLDUP_QUEUING) return 1;
    return 0;
}

static PhxBool has_fallen(PhxAgentId agent) {
    PhxAgentState state;
    return phx_agent_read(world, agent, &state, sizeof state) == PHX_ERROR_STALE;
}

uint64_t play_raid(void) {
    uint64_t digest = 0;
    PhxBool has_given_way = 0;
    world = golden_world(10, 0);
    build_yard();
    send_raiders();
    send_convoy();
    for (int tick = 0; tick < TICKS; ++tick) {
        if (tick % 19 == 0) world = move_to_new_world(world, 0);
        golden_step(world, &digest);
        has_given_way |= is_a_cart_giving_way();
    }
    EXPECT(has_given_way);
    EXPECT(has_fallen(sentry) && has_fallen(gate) && has_fallen(lord));
    OK(phx_world_destroy(world));
    return digest;
}
