// Every kind of ground, agent, order and formation, in network mode, with a move to a new world halfway.
#include "golden.h"

enum { SIDE = 128, ARMY = 760, SQUAD = 12, TICKS = 110 };
enum { GIANTS, RIDERS, FLYERS, GHOSTS, TURRETS, HEROES, GUARDS, DIVERS, SQUADS };

static PhxWorld *world;
static PhxAgentId red[ARMY];
static PhxAgentId blue[ARMY];
static PhxAgentId squads[SQUADS][SQUAD];

static PhxAttitude solve(void *user, PhxTeam from, PhxTeam to) {
    (void)user;
    return (PhxAttitude)((from + 2 * to) % 3);
}

static void build_ground(void) {
    static uint8_t costs[SIDE * SIDE];
    static float heights[SIDE * SIDE];
    for (int cell = 0; cell < SIDE * SIDE; ++cell) {
        const int column = cell % SIDE;
        const int row = cell / SIDE;
        const int is_wall = column == SIDE / 2 && row % 16 > 5;
        costs[cell] = (uint8_t)(is_wall ? 0 : row > 90 ? 3 : 1);
        heights[cell] = (float)(column * row % 23 + 4 * row);
    }
    PhxMapDef map;
    OK(phx_map_def_init(&map, sizeof map));
    map.columns = map.rows = SIDE;
    map.origin = (PhxVec2){-6400, -6400};
    OK(phx_map_set(world, &map, costs, COUNT(costs), heights, COUNT(heights)));
    const PhxVec2 keep[] = {{-310, 3000}, {420, 3100}, {500, 3700}, {-200, 3900}};
    OK(phx_obstacle_add(world, 1, keep, COUNT(keep)));
}

static PhxAgentDef squad_def(int squad) {
    PhxAgentDef def = default_agent();
    def.team = (PhxTeam)(squad % 4);
    def.radius = squad == GIANTS ? 130.0f : 35.5f;
    def.speed = squad == RIDERS ? 1100.0f : 600.0f;
    def.avoidance = squad == RIDERS ? (PhxVec2){140, 55} : (PhxVec2){0, 0};
    def.flying = squad == FLYERS;
    def.layers = def.mask = squad == GHOSTS ? 0 : 3;
    def.movable = squad != TURRETS;
    def.host_driven = squad == HEROES;
    def.lock_z = squad == DIVERS;
    def.return_enable = squad == GUARDS;
    def.return_init_delay_max = 0.6f;
    def.return_timeout = 1.2f;
    def.return_oscillation_window = 1;
    def.return_check_goal_space = 1;
    return def;
}

static void muster(void) {
    PhxAgentDef def = default_agent();
    def.team = 1;
    spawn_block(world, &def, at(-2000, 0), ARMY, red);
    def.team = 2;
    def.return_enable = 1;
    def.return_init_delay_max = 0.5f;
    spawn_block(world, &def, at(2000, 0), ARMY, blue);
    for (int squad = 0; squad < SQUADS; ++squad) {
        def = squad_def(squad);
        spawn_block(world, &def, at(1100 * squad - 4400, -2700), SQUAD, squads[squad]);
    }
    const PhxTeam teams[] = {0, 3};
    OK(phx_world_declare_teams(world, teams, COUNT(teams)));
    OK(phx_world_set_attitude_solver(world, solve, NULL));
}

static void order(const PhxAgentId *agents, size_t count, PhxVec3 goal, PhxBool queue) {
    PhxMoveDef def = default_move();
    def.queue = queue;
    def.match_speed = count < ARMY;
    def.facing = (PhxVec2){1, 2};
    def.stuck_time = 1;
    OK(phx_agents_move(world, &def, agents, count, &goal, 1));
}

static PhxFormationHandle form(PhxShape shape, PhxAssignment assignment, const PhxAgentId *agents, size_t count) {
    const PhxVec3 line[] = {at(1000, 2500), at(2500, 3100), at(4000, 2400)};
    PhxFormationDef def = default_formation();
    PhxFormationHandle handle = 0;
    def.shape = shape;
    def.assignment = assignment;
    def.center = at(700 * (int)shape - 900, 1500);
    def.direction = (PhxVec2){3, -1};
    def.keep_rotation = 33;
    def.sector_angle = 290;
    def.segments = 5;
    def.points = line;
    def.point_count = COUNT(line);
    def.max_ticks = 12;
    OK(phx_formation_request(world, &def, agents, count, &handle));
    return handle;
}

static void change_ground(void) {
    const uint8_t rubble[] = {1, 0, 5, 1, 0, 5};
    const PhxVec2 hut[] = {{-1500, -200}, {-1100, -150}, {-1300, 250}};
    PhxPatchDef patch;
    OK(phx_patch_def_init(&patch, sizeof patch));
    patch.first_column = SIDE / 2;
    patch.first_row = 58;
    patch.columns = 3;
    patch.rows = 2;
    OK(phx_map_patch(world, &patch, rubble, COUNT(rubble), NULL, 0));
    OK(phx_obstacle_add(world, 2, hut, COUNT(hut)));
    OK(phx_obstacle_remove(world, 1));
}

// The game's rules, which run in the logic frame.
static void run_rules(int tick) {
    const PhxVec3 hero = at(1100 - 25 * tick, -2700 + 20 * tick);
    const PhxVec2 shoves[] = {{0, -330}, {-1500, -900}};
    PhxAgentDef turncoat = default_agent();
    turncoat.team = 3;
    turncoat.radius = 55;
    turncoat.stopped = 1;
    march_ready_formations(world);
    OK(phx_agents_drive(world, squads[HEROES], 1, &hero, NULL));
    OK(phx_world_mix_checksum(world, (uint64_t)tick));
    switch (tick) {
    case 3:
        OK(phx_agents_displace(world, squads[GUARDS], 8, &shoves[0], 1));
        OK(phx_agents_displace(world, squads[GUARDS] + 8, 4, &shoves[1], 1));
        break;
    case 20: OK(phx_agents_hold(world, blue, 60)); break;
    case 30: change_ground(); break;
    case 45:
        form(PHX_SHAPE_TRIANGLE, PHX_ASSIGNMENT_REFORM, red, 300);
        form(PHX_SHAPE_CIRCLE, PHX_ASSIGNMENT_REFORM, squads[GIANTS], SQUAD);
        form(PHX_SHAPE_POLYLINE, PHX_ASSIGNMENT_REFORM, blue + 100, 70);
        form(PHX_SHAPE_GRID, PHX_ASSIGNMENT_KEEP, blue + 200, 40);
        OK(phx_formation_cancel(world, form(PHX_SHAPE_GRID, PHX_ASSIGNMENT_REFORM, red, 9)));
        OK(phx_agents_kill(world, red + 290, 30, 0.4f));
        break;
    case 65:
        OK(phx_agents_change(world, &turncoat, PHX_FIELD_TEAM | PHX_FIELD_RADIUS | PHX_FIELD_STOPPED, red + 400, 20));
        OK(phx_team_set_attitude(world, 1, 2, PHX_ATTITUDE_FRIENDLY));
        OK(phx_agents_teleport(world, squads[DIVERS], SQUAD, &hero, 1));
        OK(phx_agents_stop(world, red + 500, 50));
        break;
    default: break;
    }
}

// A player's input, which travels in a packet.
static void send_input(int tick) {
    static unsigned char packet[1U << 15U];
    size_t size = 0;
    OK(phx_packet_begin(world));
    if (tick == 0) {
        order(red, ARMY, at(3000, 300), 0);
        order(blue + 60, ARMY - 60, at(-2500, -400), 0);
        order(squads[FLYERS], SQUAD, at(-2200, -2000), 0);
        order(squads[GHOSTS], SQUAD, at(-900, -2300), 0);
        order(squads[GHOSTS], SQUAD, at(900, -2300), 1);
        order(squads[GIANTS], 3, at(-4400, -9000), 0);
        order(squads[RIDERS], SQUAD, at(-3300, -9000), 0);
    } else if (tick == 50) {
        const PhxAgentDef def = default_agent();
        spawn_at(world, &def, 0, 500);
        OK(phx_agents_remove(world, blue + 700, 10));
        OK(phx_obstacle_remove(world, 99));
    }
    OK(phx_packet_end(world, (uint32_t)tick + 2, 0, 0, packet, sizeof packet, &size));
    OK(phx_packet_submit(world, packet, size));
    OK(phx_tick_close(world, (uint32_t)tick + 2, 0, 1));
}

uint64_t play_siege(void) {
    uint64_t digest = 0;
    world = golden_world(30, 1);
    OK(phx_peer_add(world, 0, 2));
    build_ground();
    muster();
    for (int tick = 0; tick < TICKS; ++tick) {
        send_input(tick);
        if (tick == 51) world = move_to_new_world(world, 1);
        OK(phx_world_wait(world));
        OK(phx_tick_begin(world));
        run_rules(tick);
        golden_step(world, &digest);
    }
    OK(phx_world_destroy(world));

    const PhxEventKind kinds[] = {PHX_EVENT_REMOVED,        PHX_EVENT_ARRIVED,         PHX_EVENT_INTERRUPTED,
                                  PHX_EVENT_RETURN_STARTED, PHX_EVENT_RETURN_FINISHED, PHX_EVENT_RETURN_FAILED,
                                  PHX_EVENT_REJECTED,       PHX_EVENT_FORMATION_READY};
    for (size_t i = 0; i < COUNT(kinds); ++i) EXPECT(was_raised(kinds[i]));
    return digest;
}
