// Every command of squads, a column through a gap, vehicles, a charge, and friends who take turns at a door.
#include "golden.h"

enum { TROOP = 20, TICKS = 150 };
enum { LEFT, RIGHT, LAME, HUNTERS, PREY, SQUADS, WEST = SQUADS, EAST, RIDERS, TROOPS };

static PhxWorld *world;
static PhxAgentId troops[TROOPS][TROOP];
static PhxSquadHandle squads[SQUADS], part;

// A wall across the map, with a gap for the squads at Y = 2000 and a door at Y = 6000.
static void build_ground(void) {
    PhxMapDef map;
    OK(phx_map_def_init(&map, sizeof map));
    map.columns = 80;
    map.rows = 100;
    OK(phx_map_set(world, &map, NULL, 0, NULL, 0));
    add_box(world, 1, 3800, 0, 4200, 1850);
    add_box(world, 2, 3800, 2150, 4200, 5950);
    add_box(world, 3, 3800, 6050, 4200, 10000);
}

static void muster(void) {
    const PhxVec3 starts[TROOPS] = {at(2500, 2000), at(1200, 2300), at(1000, 4300), at(5000, 8500),
                                    at(6800, 8600), at(3100, 6010), at(4900, 5990), at(6700, 5200)};
    static const uint8_t ranks[TROOP] = {1, 0, 2, 1};
    const PhxFormationDef plain = default_formation();
    for (int troop = 0; troop < TROOPS; ++troop) {
        PhxAgentDef def = default_agent();
        def.team = troop == PREY;
        def.health = 40;
        def.sight_enable = def.weapons.count = troop == HUNTERS;
        def.charge_enable = troop == RIDERS;
        def.charge_threshold = 0.4f;
        def.charge_acceleration = 450;
        def.charge_knockback = 1.3f;
        def.charge_damage = 11;
        def.charge_damage_type = 1;
        if (troop == RIDERS) def.mass = def.speed = 1100;
        spawn_block(world, &def, starts[troop], TROOP, troops[troop]);
    }
    for (int squad = 0; squad < SQUADS; ++squad) {
        PhxFormationDef shape = plain;
        shape.shape = squad == RIGHT ? PHX_SHAPE_TRIANGLE : PHX_SHAPE_GRID;
        shape.ranks = ranks;
        shape.rank_count = TROOP;
        OK(phx_squad_form(world, &shape, troops[squad], TROOP, &squads[squad]));
    }
}

static void walk(const PhxAgentId *agents, size_t count, PhxVec3 goal) {
    const PhxMoveDef def = default_move();
    OK(phx_agents_move(world, &def, agents, count, &goal, 1));
}

static void march(PhxSquadHandle squad, PhxVec3 goal, PhxBool queue) {
    PhxMarchDef def;
    OK(phx_march_def_init(&def, sizeof def));
    def.queue = queue;
    def.facing = (PhxVec2){5, 2};
    def.width = 610;
    def.speed = 530;
    def.stuck_time = squad == squads[LAME] ? 1.0f : 10.0f;
    OK(phx_squads_march(world, &def, &squad, 1, &goal, 1));
}

// One must back up, one drives round, and one turns on the spot.
static void drive_carts(void) {
    for (int cart = 0; cart < 3; ++cart) {
        PhxAgentDef def = default_agent();
        def.steering_turn_radius = 270;
        def.steering_reverse = cart == 0 ? 0.6f : 0;
        def.steering_pivot = cart == 2;
        const PhxAgentId agent = spawn_at(world, &def, 2000, at(0, 7400 + 700 * cart).y);
        walk(&agent, 1, at(1600, 7500 + 700 * cart));
    }
}

static void send_scout_off_the_map(void) {
    const PhxAgentDef def = default_agent();
    const PhxFormationDef shape = default_formation();
    const PhxAgentId scout = spawn_at(world, &def, 7400, 500);
    PhxSquadHandle squad = 0;
    OK(phx_squad_form(world, &shape, &scout, 1, &squad));
    march(squad, at(9000, 500), 0);
}

static void set_stopped(PhxBool stopped) {
    PhxAgentDef def = default_agent();
    def.stopped = stopped;
    OK(phx_agents_change(world, &def, PHX_FIELD_STOPPED, troops[LAME], TROOP));
}

static void give_orders(void) {
    march(squads[LEFT], at(6000, 2000), 0);
    march(squads[RIGHT], at(1900, 900), 0);
    march(squads[RIGHT], at(900, 900), 1);
    send_scout_off_the_map();
    march(squads[LAME], at(3000, 4300), 0);
    set_stopped(1);
    OK(phx_squads_attack(world, &squads[HUNTERS], 1, troops[PREY][0]));
    walk(troops[WEST], TROOP, at(5700, 6000));
    walk(troops[EAST], TROOP, at(2000, 6000));
    walk(troops[RIDERS], 4, at(6800, 9800));
    drive_carts();
}

static void form_in_the_background(uint64_t *digest) {
    PhxFormationDef def = default_formation();
    PhxFormationHandle handle = 0;
    PhxSlotNumber slots[TROOP];
    size_t count = 0;
    def.center = at(4300, 4000);
    def.in_background = 1;
    OK(phx_formation_request(world, &def, troops[RIDERS] + 4, TROOP - 4, &handle));
    OK(phx_formation_wait(world, handle));
    OK(phx_formation_read_slots(world, handle, slots, sizeof *slots, TROOP, &count));
    fold_bytes(digest, slots, count * sizeof *slots);
    OK(phx_formation_march(world, handle));
}

static void run_rules(int tick) {
    PhxFormationDef ring = default_formation();
    ring.shape = PHX_SHAPE_CIRCLE;
    switch (tick) {
    case 0: give_orders(); break;
    case 50: set_stopped(0); break;
    case 55: OK(phx_squad_split(world, squads[LAME], troops[LAME], 8, &part)); break;
    case 56: march(part, at(2900, 3400), 0); break;
    case 70: OK(phx_squads_halt(world, &part, 1)); break;
    case 75: OK(phx_agents_leave_squad(world, troops[LAME] + 15, 5)); break;
    case 80: OK(phx_agents_join_squad(world, troops[LAME] + 17, 3, part, NULL)); break;
    case 90: OK(phx_squad_reshape(world, squads[LAME], &ring)); break;
    case 100: OK(phx_squad_merge(world, squads[LAME], part)); break;
    case 140: OK(phx_squads_disband(world, &squads[LAME], 1)); break;
    default: break;
    }
}

static PhxBool is_anybody_queuing(void) {
    PhxOrderState orders[2 * TROOP];
    OK(phx_agents_read_orders(world, troops[WEST], TROOP, orders, sizeof *orders));
    OK(phx_agents_read_orders(world, troops[EAST], TROOP, orders + TROOP, sizeof *orders));
    for (size_t i = 0; i < COUNT(orders); ++i)
        if (orders[i].holdup == PHX_HOLDUP_QUEUING) return 1;
    return 0;
}

uint64_t play_drill(void) {
    uint64_t digest = 0;
    PhxBool has_queued = 0, was_column = 0;
    world = golden_world(10, 0);
    build_ground();
    muster();
    form_in_the_background(&digest);
    for (int tick = 0; tick < TICKS; ++tick) {
        run_rules(tick);
        if (tick % 23 == 0) world = move_to_new_world(world, 0);
        golden_step(world, &digest);
        if (tick % 25 == 5) fold_reads(world, &digest);
        PhxSquadState left;
        OK(phx_squads_read(world, &squads[LEFT], 1, &left, sizeof left));
        was_column |= left.is_column;
        has_queued |= is_anybody_queuing();
    }
    OK(phx_world_destroy(world));
    EXPECT(was_column && has_queued);
    for (PhxEventKind kind = PHX_EVENT_SQUAD_DISBANDED; kind <= PHX_EVENT_IMPACT; ++kind) EXPECT(was_raised(kind));
    return digest;
}
