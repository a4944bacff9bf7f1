// Kinds of movement, and questions about the ground.
#include <math.h>

#include "check.h"
#include "suites.h"

enum { COLUMNS = 30, ROWS = 10, CELLS = COLUMNS * ROWS, FOOT = 0, BOAT = 1, AMPHIBIAN = 2, LAND = 0, WATER = 1 };

static const PhxVec2 west = {500, 500}, east = {2500, 500};

static PhxWalkerDef walker_of(uint32_t kind) {
    PhxWalkerDef walker;
    OK(phx_walker_def_init(&walker, sizeof walker));
    walker.movement_kind = kind;
    return walker;
}

static PhxBool can_cross(PhxWorld *world, PhxWalkerDef walker) {
    PhxBool answer = 99;
    OK(phx_ground_can_reach(world, &walker, &west, &east, 1, &answer));
    return answer;
}

static PhxBool sees_across(PhxWorld *world) {
    PhxBool answer = 99;
    PhxSightLineDef line;
    OK(phx_sight_line_def_init(&line, sizeof line));
    OK(phx_ground_lines_of_sight(world, &line, &west, &east, 1, &answer));
    return answer;
}

typedef struct River {
    PhxMapDef def;
    uint8_t surfaces[CELLS];
    PhxSurfaceDef types[2];
} River;

// The water runs from X 1,000 to 2,000.
static River river(void) {
    River map;
    OK(phx_map_def_init(&map.def, sizeof map.def));
    map.def.columns = COLUMNS;
    map.def.rows = ROWS;
    for (int i = 0; i < CELLS; ++i) map.surfaces[i] = i % COLUMNS / 10 == 1 ? WATER : LAND;
    OK(phx_surface_def_init(&map.types[LAND], sizeof map.types[LAND]));
    map.types[WATER] = map.types[LAND];
    map.types[LAND].open_to = 1U << FOOT | 1U << AMPHIBIAN;
    map.types[WATER].open_to = 1U << BOAT | 1U << AMPHIBIAN;
    return map;
}

static PhxPatchDef ford(void) {
    PhxPatchDef def;
    OK(phx_patch_def_init(&def, sizeof def));
    def.first_column = def.columns = 10;
    def.rows = 1;
    return def;
}

static void a_river_parts_foot_from_boats(void) {
    PhxWorld *world = open_world();
    const River map = river();
    OK(phx_map_set_with_surfaces(world, &map.def, NULL, 0, NULL, 0, map.surfaces, CELLS, map.types, 2));
    EXPECT(!can_cross(world, walker_of(FOOT)) && can_cross(world, walker_of(AMPHIBIAN)) && sees_across(world));

    const PhxWalkerDef boat = walker_of(BOAT);
    PhxAgentDef def = default_agent();
    PhxVec3 afloat;
    def.movement_kind = BOAT;
    OK(phx_routes_prepare(world, &boat));
    OK(phx_ground_nearest_free(world, &boat, &west, 1, &afloat));
    EXPECT(is_within(afloat, 1040, 500, 1));
    EXPECT(is_within(agent_state(world, spawn_at(world, &def, west.x, west.y)).position, 1040, 500, 1));

    const PhxPatchDef patch = ford();
    const uint8_t land[10] = {LAND};
    OK(phx_map_patch_surfaces(world, &patch, land, COUNT(land)));
    const PhxWalkerDef foot = walker_of(FOOT);
    const uint64_t hash = hash_of(world);
    PhxPath path;
    PhxVec3 points[16];
    size_t count = 0;
    float height = 1;
    FAILS(phx_ground_find_paths(world, &foot, &west, &east, 1, &path, sizeof path, points, 2, &count),
          PHX_ERROR_SHORT_BUFFER, "points");
    OK(phx_ground_find_paths(world, &foot, &west, &east, 1, &path, sizeof path, points, count, &count));
    EXPECT(path.reachable && path.point_count == count && path.length > 2300 && path.length < 2400);
    EXPECT(is_within(points[0], west.x, west.y, 0.01F) && is_within(points[count - 1], east.x, east.y, 0.01F));
    OK(phx_ground_heights(world, &west, 1, &height));
    EXPECT(height == 0 && hash_of(world) == hash);
    close_world(world);
}

static void a_gate_opens_to_its_owner(void) {
    PhxWorld *world = open_world();
    const River map = river();
    const PhxVec2 bar[] = {{1400, 0}, {1500, 0}, {1500, 1000}, {1400, 1000}};
    PhxObstacleDef gate;
    OK(phx_map_set(world, &map.def, NULL, 0, NULL, 0));
    OK(phx_obstacle_def_init(&gate, sizeof gate));
    gate.owner = 256;
    INVALID(phx_obstacle_add_with(world, &gate, 1, bar, COUNT(bar)), "owner is 256");
    gate.owner = 3;
    OK(phx_obstacle_add_with(world, &gate, 1, bar, COUNT(bar)));
    PhxWalkerDef owner = walker_of(FOOT);
    owner.team = 3;
    EXPECT(can_cross(world, owner) && !can_cross(world, walker_of(FOOT)) && !sees_across(world));
    close_world(world);
}

static void bad_input_is_named(void) {
    PhxWorld *world = open_world();
    River map = river();
    INVALID(phx_map_set_with_surfaces(world, &map.def, NULL, 0, NULL, 0, map.surfaces, CELLS, map.types, 1),
            "surfaces[10] is 1");
    map.types[WATER].speed = 0;
    INVALID(phx_map_set_with_surfaces(world, &map.def, NULL, 0, NULL, 0, NULL, 0, map.types, 2), "[1].speed is 0");
    OK(phx_map_set(world, &map.def, NULL, 0, NULL, 0));
    const PhxPatchDef patch = ford();
    INVALID(phx_map_patch_surfaces(world, &patch, map.surfaces + 5, 10), "surfaces[5] is 1");

    const PhxVec2 points[] = {{0, 0}, {NAN, 0}};
    PhxWalkerDef walker = walker_of(16);
    PhxBool answers[2];
    PhxVec3 nearest;
    float heights[2];
    INVALID(phx_routes_prepare(world, &walker), "movement_kind is 16");
    walker = walker_of(FOOT);
    INVALID(phx_ground_can_reach(world, &walker, points, points, 2, answers), "from[1]");
    PhxSightLineDef line;
    INVALID(phx_sight_line_def_init(NULL, sizeof line), "def is null");
    OK(phx_sight_line_def_init(&line, sizeof line));
    INVALID(phx_ground_lines_of_sight(world, &line, points, points, 2, answers), "from[1]");
    line.to_height = -1;
    INVALID(phx_ground_lines_of_sight(world, &line, points, points, 1, answers), "to_height is -1");
    INVALID(phx_ground_heights(world, points, 2, heights), "points[1]");
    walker.radius = 600;
    INVALID(phx_ground_nearest_free(world, &walker, points, 1, &nearest), "no free ground for radius 600");
    INVALID(phx_walker_def_init(NULL, sizeof walker), "def is null");
    INVALID(phx_surface_def_init(NULL, sizeof(PhxSurfaceDef)), "def is null");
    INVALID(phx_obstacle_def_init(NULL, sizeof(PhxObstacleDef)), "def is null");
    close_world(world);
}

void test_ground(void) {
    a_river_parts_foot_from_boats();
    a_gate_opens_to_its_owner();
    bad_input_is_named();
}
