// The map and the armies, which only the host sets up.
#include "rts.h"

enum { WALL_X = 1500, GATE_Y = -2000, HALF_THICKNESS = 60, MOST_IN_SQUAD = 60 };

static void rectangle(PhxVec2 corners[4], PhxVec2 centre, PhxVec2 half) {
    const PhxVec2 signs[4] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    for (int i = 0; i < 4; ++i)
        corners[i] = (PhxVec2){centre.x + (signs[i].x * half.x), centre.y + (signs[i].y * half.y)};
}

static PhxAgentDef unit(PhxTeam team, uint32_t health) {
    PhxAgentDef def;
    phx_agent_def_init(&def, sizeof def);
    def.team = team;
    def.health = health;
    def.vision = 1800;
    return def;
}

static PhxAgentDef soldier(PhxTeam team, int is_archer) {
    PhxAgentDef def = unit(team, is_archer ? 50 : 100);
    def.weapons.count = 1;
    def.weapons.items[0].damage = is_archer ? 6 : 10;
    def.weapons.items[0].range = is_archer ? 1200 : 50;
    def.weapons.items[0].projectile_enable = (PhxBool)is_archer;
    return def;
}

static PhxAgentId build(PhxWorld *world, PhxVec3 at, PhxVec2 half, uint32_t health) {
    PhxAgentDef def = unit(TOWN, health);
    PhxAgentId building = 0;
    def.footprint.count = 4;
    rectangle(def.footprint.corners, (PhxVec2){0, 0}, half);
    check(phx_agents_spawn(world, &def, &at, 1, &building));
    return building;
}

// From the south: stone, a gate that only the town passes, stone, a palisade that can be broken, and stone.
static PhxAgentId build_wall(PhxWorld *world) {
    const float stones[3][2] = {{-3000, GATE_Y - 200}, {GATE_Y + 200, 400}, {1600, 3000}};
    PhxVec2 corners[4];
    for (uint64_t id = 0; id < 3; ++id) {
        const float half = (stones[id][1] - stones[id][0]) / 2;
        rectangle(corners, (PhxVec2){WALL_X, stones[id][0] + half}, (PhxVec2){HALF_THICKNESS, half});
        check(phx_obstacle_add(world, id, corners, 4));
    }
    PhxObstacleDef gate;
    phx_obstacle_def_init(&gate, sizeof gate);
    gate.owner = TOWN;
    rectangle(corners, (PhxVec2){WALL_X, GATE_Y}, (PhxVec2){HALF_THICKNESS, 200});
    check(phx_obstacle_add_with(world, &gate, 3, corners, 4));
    return build(world, (PhxVec3){WALL_X, 1000, 0}, (PhxVec2){HALF_THICKNESS, 600}, 2000);
}

static void spawn_block(PhxWorld *world, const PhxAgentDef *def, PhxVec3 centre, size_t count, PhxAgentId *agents) {
    PhxFormationDef block;
    PhxVec3 places[MOST_IN_SQUAD];
    phx_formation_def_init(&block, sizeof block);
    block.center = centre;
    check(phx_formation_lattice(&block, count, places));
    check(phx_agents_spawn(world, def, places, count, agents));
}

static PhxSquadHandle muster(PhxWorld *world, PhxAgentDef def, PhxVec3 centre, size_t count) {
    PhxFormationDef shape;
    PhxAgentId members[MOST_IN_SQUAD];
    PhxSquadHandle squad = 0;
    phx_formation_def_init(&shape, sizeof shape);
    spawn_block(world, &def, centre, count, members);
    check(phx_squad_form(world, &shape, members, count, &squad));
    return squad;
}

void set_up(PhxWorld *world, Game *game) {
    PhxMapDef map;
    phx_map_def_init(&map, sizeof map);
    map.origin = (PhxVec2){-6000, -3000};
    map.columns = 110;
    map.rows = 60;
    check(phx_map_set(world, &map, NULL, 0, NULL, 0));
    PhxFogDef fog;
    phx_fog_def_init(&fog, sizeof fog);
    check(phx_fog_set(world, &fog));

    game->wall = build_wall(world);
    game->hall = build(world, HALL, (PhxVec2){300, 300}, 3000);
    const PhxAgentDef worker = unit(TOWN, 30);
    spawn_block(world, &worker, (PhxVec3){2700, -1200, 0}, WORKERS, game->workers);
    for (int i = 0; i < WORKERS; ++i) send_worker(world, game, i);

    game->garrison = muster(world, soldier(TOWN, 0), (PhxVec3){3500, 2000, 0}, 20);
    game->raiders[0] = muster(world, soldier(RAIDERS, 0), (PhxVec3){-3800, 1000, 0}, MOST_IN_SQUAD);
    game->raiders[1] = muster(world, soldier(RAIDERS, 1), (PhxVec3){-5200, 1000, 0}, 30);
}
