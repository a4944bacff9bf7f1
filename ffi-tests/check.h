// Checks and fixtures for the C and C++ test programs. A failed check ends the program.
#ifndef PHALANX_CHECK_H
#define PHALANX_CHECK_H

#include "phalanx.h"

#ifdef __cplusplus
extern "C" {
#endif

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define EXPECT(condition) expect_at(!!(condition), #condition, __FILE__, __LINE__)

// The call gives this outcome, which is not an error.
#define GIVES(call, outcome) gives_at((call), (outcome), #call, __FILE__, __LINE__)
#define OK(call) GIVES(call, PHX_OK)

// The call gives this error, with a message that starts with the function's name and holds `words`, and it leaves
// the hash of the world from open_world() as it was.
#define FAILS(call, code, words) (note_hash(), fails_at((call), (code), (words), #call, __FILE__, __LINE__))
#define INVALID(call, words) FAILS(call, PHX_ERROR_INVALID_ARGUMENT, words)

void expect_at(int holds, const char *text, const char *file, int line);
void gives_at(PhxResult result, PhxResult outcome, const char *call, const char *file, int line);
void fails_at(PhxResult result, PhxResult code, const char *words, const char *call, const char *file, int line);
void note_hash(void);

// A world with one thread, which FAILS watches until it is closed.
PhxWorld *open_world(void);
PhxWorld *open_world_with(const PhxWorldDef *def);
// A new world, restored from a snapshot of a small one.
PhxWorld *open_copy(PhxWorld *world);
void close_world(PhxWorld *world);

PhxAgentDef default_agent(void);
PhxMoveDef default_move(void);
PhxFormationDef default_formation(void);

// Spawns agents 200 cm apart along X, from the origin.
void spawn_row(PhxWorld *world, const PhxAgentDef *def, size_t count, PhxAgentId *agents);
PhxAgentId spawn_at(PhxWorld *world, const PhxAgentDef *def, float x, float y);
PhxAgentId stale_id(PhxWorld *world);

void run_steps(PhxWorld *world, int steps);
// Steps, for up to a minute of game time, until an event of this kind comes. Earlier events are dropped.
PhxEvent run_until(PhxWorld *world, PhxEventKind kind);

uint64_t hash_of(PhxWorld *world);
PhxWorldState world_state(PhxWorld *world);
PhxAgentState agent_state(PhxWorld *world, PhxAgentId agent);

int is_within(PhxVec3 point, float x, float y, float distance);
// Whether every byte has this value.
int is_filled(const void *bytes, size_t size, unsigned char value);
int same_bytes(const void *a, const void *b, size_t size);

#ifdef __cplusplus
}
#endif

#endif
