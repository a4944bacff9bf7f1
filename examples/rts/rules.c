// The rules of the game. Every peer applies them in the logic frame, so they need no packets.
#include "rts.h"

void send_worker(PhxWorld *world, const Game *game, int worker) {
    PhxMoveDef trip;
    phx_move_def_init(&trip, sizeof trip);
    // The hall's centre is inside it, so a worker is there once it has come up to the wall.
    trip.acceptance_radius = game->is_laden[worker] ? 450 : 150;
    check(phx_agents_move(world, &trip, &game->workers[worker], 1, game->is_laden[worker] ? &HALL : &MINE, 1));
}

static void on_arrival(PhxWorld *world, Game *game, PhxAgentId agent) {
    for (int worker = 0; worker < WORKERS; ++worker) {
        if (game->workers[worker] != agent) continue;
        game->gold += game->is_laden[worker];
        game->is_laden[worker] = !game->is_laden[worker];
        send_worker(world, game, worker);
    }
}

static void on_death(Game *game, PhxAgentId agent) {
    game->dead += 1;
    game->is_breached |= agent == game->wall;
    game->is_over |= agent == game->hall;
}

void apply_rules(PhxWorld *world, Game *game) {
    PhxEvent events[64];
    size_t count = 0;
    do {
        check(phx_events_drain(world, events, sizeof events[0], 64, &count));
        for (size_t i = 0; i < count; ++i) {
            if (events[i].kind == PHX_EVENT_ARRIVED) on_arrival(world, game, events[i].agent);
            if (events[i].kind == PHX_EVENT_DIED) on_death(game, events[i].agent);
        }
    } while (count > 0);
    // A difference in the game's own state then shows as a desync too.
    check(phx_world_mix_checksum(world, game->gold));
}
