// Plays any string of bytes as a sequence of calls. The fuzzer and suites/random.c supply the bytes.
//
// C leaves the order of arguments open, so no expression draws twice: the same bytes must give the same calls.
#ifndef PHALANX_GAME_H
#define PHALANX_GAME_H

#include "check.h"

enum { KNOWN_AGENTS = 64, KNOWN_HANDLES = 4, MOST_BLOCKS = 16 };

typedef struct Bytes {
    uint8_t *first;
    size_t size;
} Bytes;

typedef struct Game {
    const uint8_t *input;
    size_t input_left;
    const char *recording;
    PhxWorld *world;
    PhxBool network;
    // The latest ids and handles, live or stale.
    PhxAgentId agents[KNOWN_AGENTS];
    size_t spawned;
    PhxFormationHandle handles[KNOWN_HANDLES];
    Bytes snapshot, packet;
    // The buffers of the present move. Each has exactly its size, so that a memory checker sees any overrun.
    void *blocks[MOST_BLOCKS];
    size_t block_count;
    // Counts down to the buffer of this move that is passed as null.
    int until_null;
} Game;

// Makes a call, and gives its result. A move that fails must have changed nothing.
typedef PhxResult (*Move)(Game *game);

// Each list ends with null.
extern const Move agent_moves[], order_moves[], ground_moves[], combat_moves[], read_moves[], lockstep_moves[];

typedef struct Tally {
    size_t accepted, refused;
} Tally;

// Ends the program if the library breaks a promise. It may write a recording to the file `recording`.
Tally play_game(const uint8_t *input, size_t size, const char *recording);

// The draws give mostly what a game would pass, and now and then an extreme or a mistake.
uint32_t below(Game *game, uint32_t bound);
uint32_t draw_word(Game *game);
float draw_length(Game *game);
PhxVec2 draw_vec2(Game *game);
PhxVec3 draw_vec3(Game *game);
PhxAgentId draw_agent(Game *game);
PhxFormationHandle draw_handle(Game *game);
uint32_t draw_tick(Game *game);
// The length of a list that goes with `count` agents.
size_t draw_count_for(Game *game, size_t count);
size_t draw_stride(Game *game, size_t size);

// These last until the end of the move, and may be null.
void *draw_buffer(Game *game, size_t size);
void *draw_copy(Game *game, const void *bytes, size_t size);
const PhxAgentId *draw_agents(Game *game, size_t count);
const PhxVec3 *draw_points(Game *game, size_t count);
const PhxVec2 *draw_offsets(Game *game, size_t count);
const PhxVec2 *draw_polygon(Game *game, size_t count);
// Changes one of the first `size` bytes' words, which may hold a float or an integer.
void spoil_word(Game *game, void *fields, size_t size);
// A copy of a definition with a few of its first `open` bytes changed, and perhaps cut short as an older one is.
void *draw_def(Game *game, const void *def, size_t size, size_t open);
#define DRAW_DEF(game, def) draw_def(game, &(def), sizeof(def), sizeof(def))

typedef struct Selection {
    const PhxAgentId *agents;
    size_t count;
} Selection;

Selection draw_selection(Game *game);

#endif
