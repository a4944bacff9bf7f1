// Moves that change the map and the obstacles, and ask about the ground.
#include "game.h"

typedef struct Cells {
    uint8_t *costs;
    size_t cost_count;
    float *heights;
    size_t height_count;
} Cells;

static Cells draw_cells(Game *game, size_t count) {
    const uint32_t present = below(game, 16);
    const size_t period = 2 + below(game, 60);
    const uint8_t cost = (uint8_t)draw_word(game);
    const float height = draw_length(game);
    Cells cells = {NULL, present & 3 ? count + (present == 15) : 0, NULL, present & 4 ? count : 0};
    cells.costs = draw_buffer(game, cells.cost_count);
    cells.heights = draw_buffer(game, cells.height_count * sizeof height);
    for (size_t i = 0; cells.costs && i < cells.cost_count; ++i) cells.costs[i] = i % period ? 1 : cost;
    for (size_t i = 0; cells.heights && i < cells.height_count; ++i) cells.heights[i] = i % period == 1 ? height : 0;
    return cells;
}

// Stripes of the first three types, and now and then a cell of any.
static const uint8_t *draw_surfaces(Game *game, size_t count) {
    const size_t width = 1 + below(game, 12);
    const uint8_t first = (uint8_t)draw_word(game);
    uint8_t *surfaces = draw_buffer(game, count);
    for (size_t i = 0; surfaces && i < count; ++i) surfaces[i] = i ? (uint8_t)(i / width % 3) : first;
    return surfaces;
}

static const PhxSurfaceDef *draw_surface_types(Game *game, size_t count) {
    PhxSurfaceDef types[4];
    EXPECT(count <= COUNT(types));
    for (size_t i = 0; i < COUNT(types); ++i) OK(phx_surface_def_init(&types[i], sizeof types[i]));
    types[1].speed = 0.5f;
    types[2].open_to = draw_word(game);
    types[2].see_through = below(game, 2);
    if (below(game, 4) == 3) spoil_word(game, &types[1].open_to, sizeof types[1] - sizeof types[1].struct_size);
    return draw_copy(game, types, count * sizeof types[0]);
}

static PhxResult set_map(Game *game) {
    if (below(game, 8) == 7) return phx_map_clear(game->world);
    PhxMapDef def;
    OK(phx_map_def_init(&def, sizeof def));
    def.columns = below(game, 70);
    def.rows = below(game, 70);
    def.origin = (PhxVec2){-600, -600};
    const size_t count = (size_t)def.columns * def.rows;
    const Cells cells = draw_cells(game, count);
    const PhxMapDef *drawn = DRAW_DEF(game, def);
    if (below(game, 2))
        return phx_map_set(game->world, drawn, cells.costs, cells.cost_count, cells.heights, cells.height_count);
    const size_t type_count = below(game, 4) == 3 ? below(game, 5) : 3;
    const PhxSurfaceDef *types = draw_surface_types(game, type_count);
    return phx_map_set_with_surfaces(game->world, drawn, cells.costs, cells.cost_count, cells.heights,
                                     cells.height_count, draw_surfaces(game, count), count, types, type_count);
}

static PhxResult patch_map(Game *game) {
    PhxPatchDef def;
    OK(phx_patch_def_init(&def, sizeof def));
    def.columns = below(game, 16);
    def.rows = below(game, 16);
    def.first_column = below(game, 32);
    def.first_row = below(game, 32);
    const size_t count = (size_t)def.columns * def.rows;
    const PhxPatchDef *drawn = DRAW_DEF(game, def);
    if (below(game, 3) == 2) return phx_map_patch_surfaces(game->world, drawn, draw_surfaces(game, count), count);
    const Cells cells = draw_cells(game, count);
    return phx_map_patch(game->world, drawn, cells.costs, cells.cost_count, cells.heights, cells.height_count);
}

static PhxResult add_obstacle(Game *game) {
    const size_t count = below(game, 2) ? 4 : below(game, 7);
    const PhxVec2 *polygon = draw_polygon(game, count);
    const uint64_t id = below(game, 8);
    if (below(game, 2)) return phx_obstacle_add(game->world, id, polygon, count);
    PhxObstacleDef def;
    OK(phx_obstacle_def_init(&def, sizeof def));
    def.open_to = draw_word(game);
    def.owner = draw_word(game);
    return phx_obstacle_add_with(game->world, DRAW_DEF(game, def), id, polygon, count);
}

static PhxResult remove_obstacle(Game *game) { return phx_obstacle_remove(game->world, below(game, 8)); }

static PhxResult probe(Game *game) {
    const PhxVec2 at = draw_vec2(game);
    void *answer = draw_buffer(game, 4);
    if (below(game, 2)) return phx_ground_height(game->world, at, answer);
    return phx_ground_is_free(game->world, at, draw_length(game), answer);
}

static const PhxWalkerDef *draw_walker(Game *game) {
    PhxWalkerDef def;
    OK(phx_walker_def_init(&def, sizeof def));
    def.movement_kind = draw_word(game);
    def.team = draw_word(game);
    return DRAW_DEF(game, def);
}

static const PhxSightLineDef *draw_sight_line(Game *game) {
    PhxSightLineDef def;
    OK(phx_sight_line_def_init(&def, sizeof def));
    return DRAW_DEF(game, def);
}

static PhxResult prepare_routes(Game *game) { return phx_routes_prepare(game->world, draw_walker(game)); }

static PhxResult find_paths(Game *game, const PhxVec2 *from, const PhxVec2 *to, size_t count) {
    const PhxWalkerDef *walker = draw_walker(game);
    const size_t stride = draw_stride(game, sizeof(PhxPath));
    size_t room = below(game, 64);
    PhxPath *paths = draw_buffer(game, count * stride);
    PhxVec3 *points = draw_buffer(game, room * sizeof *points);
    return phx_ground_find_paths(game->world, walker, from, to, count, paths, stride, points, room,
                                 room ? &room : NULL);
}

static PhxResult survey(Game *game) {
    const size_t count = below(game, 6);
    const PhxVec2 *from = draw_offsets(game, count);
    const PhxVec2 *to = draw_offsets(game, count);
    const uint32_t pick = below(game, 6);
    void *answers = draw_buffer(game, count * (pick == 0 ? sizeof(PhxVec3) : sizeof(uint32_t)));
    switch (pick) {
    case 0: return phx_ground_nearest_free(game->world, draw_walker(game), from, count, answers);
    case 1: return phx_ground_can_reach(game->world, draw_walker(game), from, to, count, answers);
    case 2: return phx_ground_heights(game->world, from, count, answers);
    case 3: return phx_ground_lines_of_sight(game->world, draw_sight_line(game), from, to, count, answers);
    default: return find_paths(game, from, to, count);
    }
}

const Move ground_moves[] = {
    set_map, patch_map, add_obstacle, add_obstacle, remove_obstacle, probe, prepare_routes, survey, NULL,
};
