#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "game.h"

enum { MOST_ITEMS = 64 };

uint32_t below(Game *game, uint32_t bound) {
    if (game->input_left == 0) return 0;
    --game->input_left;
    return *game->input++ % bound;
}

uint32_t draw_word(Game *game) {
    static const uint32_t edges[] = {5,   7,    8,    9,    31,    32,    64,     65,         255,        256,
                                     257, 1000, 1024, 4096, 65535, 65536, 100000, 0x7FFFFFFF, 0xFFFFFFFE, 0xFFFFFFFF};
    const uint32_t pick = below(game, 256);
    return pick < 256 - COUNT(edges) ? pick % 3 : edges[255 - pick];
}

static float draw_extreme(Game *game) {
    static const float edges[] = {0,   -0.0f, 1e-40f, 1e-20f, 1e-3f,    0.5f, 1,    -1,    10,  90,       180,      360,
                                  1e4f, 1e5f, 1e6f,   2e6f,   -1999999, 4e6f, 1e9f, 3e38f, NAN, INFINITY, -INFINITY};
    return edges[below(game, COUNT(edges))];
}

float draw_length(Game *game) {
    const uint32_t pick = below(game, 256);
    return pick < 224 ? (float)(pick * pick) / 16.0f : draw_extreme(game);
}

static float draw_coordinate(Game *game) {
    const uint32_t pick = below(game, 256);
    return pick < 244 ? ((float)pick - 44.0f) * 12.5f : draw_extreme(game);
}

PhxVec2 draw_vec2(Game *game) {
    const float x = draw_coordinate(game);
    return (PhxVec2){x, draw_coordinate(game)};
}

PhxVec3 draw_vec3(Game *game) {
    const PhxVec2 at = draw_vec2(game);
    return (PhxVec3){at.x, at.y, below(game, 8) == 7 ? draw_coordinate(game) : 0};
}

static PhxAgentId known_agent(const Game *game, size_t place) {
    return game->spawned ? game->agents[place % game->spawned % KNOWN_AGENTS] : 0;
}

PhxAgentId draw_agent(Game *game) {
    const uint32_t pick = below(game, 256);
    return pick < 248 ? known_agent(game, pick) : (uint64_t)draw_word(game) << (pick % 2 * 32);
}

PhxFormationHandle draw_handle(Game *game) {
    const uint32_t pick = below(game, 256);
    return pick < 248 ? game->handles[pick % KNOWN_HANDLES] : draw_agent(game);
}

uint32_t draw_tick(Game *game) { return world_state(game->world).tick + draw_word(game); }

size_t draw_count_for(Game *game, size_t count) {
    const uint32_t pick = below(game, 16);
    if (pick == 15) return below(game, 5);
    return pick < 8 ? count : 1;
}

size_t draw_stride(Game *game, size_t size) { return below(game, 8) == 7 ? below(game, 128) : size; }

void *draw_buffer(Game *game, size_t size) {
    if (game->until_null-- == 0 || size == 0) return NULL;
    void *block = malloc(size);
    EXPECT(block && game->block_count < MOST_BLOCKS);
    return game->blocks[game->block_count++] = block;
}

void *draw_copy(Game *game, const void *bytes, size_t size) {
    void *block = draw_buffer(game, size);
    return block ? memcpy(block, bytes, size) : NULL;
}

const PhxAgentId *draw_agents(Game *game, size_t count) {
    PhxAgentId agents[MOST_ITEMS];
    const size_t first = below(game, KNOWN_AGENTS);
    for (size_t i = 0; i < count; ++i) agents[i] = known_agent(game, first + i);
    if (count > 0 && below(game, 4) == 3) agents[count / 2] = draw_agent(game);
    return draw_copy(game, agents, count * sizeof agents[0]);
}

Selection draw_selection(Game *game) {
    const size_t count = below(game, 24);
    return (Selection){draw_agents(game, count), count};
}

// Rows of five, which may also be one point or be far apart.
static void fill_points(Game *game, PhxVec3 *points, size_t count) {
    const PhxVec3 first = draw_vec3(game);
    const float gap = below(game, 4) == 3 ? draw_length(game) : 110.0f;
    for (size_t i = 0; i < count; ++i) {
        const size_t row = i / 5;
        points[i] = (PhxVec3){first.x + gap * (float)(i % 5), first.y + gap * (float)row, first.z};
    }
    if (count > 0 && below(game, 4) == 3) points[count / 2] = draw_vec3(game);
}

const PhxVec3 *draw_points(Game *game, size_t count) {
    PhxVec3 points[MOST_ITEMS];
    fill_points(game, points, count);
    return draw_copy(game, points, count * sizeof points[0]);
}

const PhxVec2 *draw_offsets(Game *game, size_t count) {
    PhxVec3 points[MOST_ITEMS];
    PhxVec2 offsets[MOST_ITEMS];
    fill_points(game, points, count);
    for (size_t i = 0; i < count; ++i) offsets[i] = (PhxVec2){points[i].x, points[i].y};
    return draw_copy(game, offsets, count * sizeof offsets[0]);
}

const PhxVec2 *draw_polygon(Game *game, size_t count) {
    static const PhxVec2 outline[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {-0.3f, 0.7f}, {-0.3f, 0.3f}};
    PhxVec2 corners[COUNT(outline)];
    EXPECT(count <= COUNT(outline));
    const PhxVec2 first = draw_vec2(game);
    const float width = draw_length(game);
    const float height = draw_length(game);
    for (size_t i = 0; i < count; ++i)
        corners[i] = (PhxVec2){first.x + width * outline[i].x, first.y + height * outline[i].y};
    if (count > 0 && below(game, 4) == 3) corners[count / 2] = draw_vec2(game);
    return draw_copy(game, corners, count * sizeof corners[0]);
}

void spoil_word(Game *game, void *fields, size_t size) {
    const size_t block = size > 1024 ? below(game, 256) : 0;
    uint8_t *place = (uint8_t *)fields + (256 * block + below(game, 256)) % (size / 4) * 4;
    const float number = below(game, 2) ? draw_length(game) : draw_extreme(game);
    uint32_t word = 0;
    memcpy(&word, place, sizeof word);
    // The size of the default tells a float from an integer, and a zero may be either.
    if (word > 0xFFFFF || (word == 0 && below(game, 2))) memcpy(&word, &number, sizeof word);
    else word = draw_word(game);
    memcpy(place, &word, sizeof word);
}

void *draw_def(Game *game, const void *def, size_t size, size_t open) {
    uint32_t words[1024];
    EXPECT(size <= sizeof words);
    memcpy(words, def, size);
    for (uint32_t changes = below(game, 4); changes > 0; --changes) spoil_word(game, words + 1, open - 4);
    if (below(game, 16) == 15) words[0] = 4 + 4 * below(game, (uint32_t)size / 4);
    return draw_copy(game, words, words[0]);
}
