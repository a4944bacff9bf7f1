// Battles that use every feature, and must give the hashes in tests/golden.txt on every platform.
// tests/ffi/coverage.rs fails if they lack a call or a setting that came after the first release.
//
// Their numbers are integers or literals, so that no arithmetic of this program can differ between platforms.
#ifndef PHALANX_GOLDEN_H
#define PHALANX_GOLDEN_H

#include "check.h"

// Creates a world in the way that the command line asks for.
PhxWorld *golden_world(uint32_t tick_rate, PhxBool network);
// Steps once, and folds the hash and the events into `digest`. Formations that are ready march on the next tick.
void golden_step(PhxWorld *world, uint64_t *digest);
void fold_bytes(uint64_t *digest, const void *bytes, size_t size);
// Folds in what can be read of a world of up to 256 agents, and of the ground from the origin to (6100, 6000).
void fold_reads(PhxWorld *world, uint64_t *digest);
void march_ready_formations(PhxWorld *world);
// Destroys the world, and gives a new one that is restored from it.
PhxWorld *move_to_new_world(PhxWorld *world, PhxBool network);
// Whether a battle so far has raised an event of this kind.
int was_raised(PhxEventKind kind);

PhxVec3 at(int x, int y);
void add_box(PhxWorld *world, uint64_t id, int left, int top, int right, int bottom);
void spawn_block(PhxWorld *world, const PhxAgentDef *def, PhxVec3 center, size_t count, PhxAgentId *agents);

uint64_t play_clash(void);
uint64_t play_siege(void);
uint64_t play_skirmish(void);
uint64_t play_melee(void);
uint64_t play_storm(void);
uint64_t play_drill(void);
uint64_t play_raid(void);
uint64_t play_match(void);

#endif
