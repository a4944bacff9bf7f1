// A small, whole RTS: workers, a wall with a gate, squads, a siege under fog, and two peers.
//
//     cargo build --release
//     cc -Iinclude examples/rts/*.c target/release/libphalanx.a -lpthread -ldl -lm -o rts && ./rts
#ifndef RTS_H
#define RTS_H

#include <stdio.h>
#include <stdlib.h>

#include "phalanx.h"

enum { TOWN = 1, RAIDERS = 2 };
enum { WORKERS = 8, RAIDER_SQUADS = 2, TICKS_PER_SECOND = 30 };

// The game's own state. It is equal on all peers, and a guest gets it with the host's snapshot.
typedef struct Game {
    PhxAgentId hall, wall, workers[WORKERS];
    PhxSquadHandle garrison, raiders[RAIDER_SQUADS];
    uint8_t is_laden[WORKERS];
    uint32_t gold, dead;
    uint32_t is_breached, is_over;
} Game;

// What one player has ordered so far. Only its own peer knows it.
typedef struct Plan {
    PhxAgentId target;
    int has_marched, is_inside;
} Plan;

static const PhxVec3 HALL = {3500, 0, 0}, MINE = {300, -2200, 0}, YARD = {2400, 1000, 0};

static inline void check(PhxResult result) {
    if (result >= 0) return;
    fprintf(stderr, "%s\n", phx_last_error());
    exit(1);
}

// scenario.c
void set_up(PhxWorld *world, Game *game);

// rules.c
void send_worker(PhxWorld *world, const Game *game, int worker);
void apply_rules(PhxWorld *world, Game *game);

// players.c: each tells whether it has put an order into the open packet.
int play_town(PhxWorld *world, const Game *game, Plan *plan);
int play_raiders(PhxWorld *world, const Game *game, Plan *plan);

#endif
