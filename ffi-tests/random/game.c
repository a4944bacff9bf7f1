#include "game.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Move draw_move(Game *game) {
    static const Move *const lists[] = {agent_moves,  order_moves, ground_moves,
                                        combat_moves, read_moves,  lockstep_moves};
    const Move *moves = lists[below(game, COUNT(lists))];
    uint32_t count = 1;
    while (moves[count]) ++count;
    return moves[below(game, count)];
}

// A stall on a peer lasts, so this may step fewer times.
static PhxResult step(Game *game) {
    PhxResult result = PHX_OK;
    for (uint32_t left = 1 + below(game, 6); left > 0 && result == PHX_OK; --left) {
        OK(phx_world_wait(game->world));
        result = phx_world_step(game->world);
    }
    // In network mode, changes are only allowed in the logic frame.
    if (result == PHX_OK && game->network && below(game, 8) < 7) {
        OK(phx_world_wait(game->world));
        EXPECT(phx_tick_begin(game->world) >= 0);
    }
    return result;
}

static void log_line(void *user, PhxLogLevel level, const char *message) {
    EXPECT(level != PHX_LOG_ERROR && strlen(message) > 0);
    EXPECT(phx_world_step(((Game *)user)->world) == PHX_ERROR_BUSY);
}

static void note_pass(void *user, const char *name) { EXPECT(user && (!name || strlen(name) > 0)); }

static void create_world(Game *game) {
    static const uint32_t tick_rates[] = {30, 30, 10, 60, 1, 1000};
    PhxWorldDef def;
    OK(phx_world_def_init(&def, sizeof def));
    def.tick_rate = tick_rates[below(game, COUNT(tick_rates))];
    def.thread_count = 1;
    def.network = game->network = below(game, 4) == 3;
    if (below(game, 4) == 3) def.route_cache_bytes = draw_word(game);
    if (below(game, 4) == 3) def.max_events = draw_word(game);
    def.hash_history = below(game, 3);
    OK(phx_world_create(&def, &game->world));
    OK(phx_world_set_log_callback(game->world, log_line, game));
    OK(phx_world_set_pass_callback(game->world, note_pass, game));
}

static int is_finite(PhxVec3 point) { return isfinite(point.x) && isfinite(point.y) && isfinite(point.z); }

static void check_agents(const Game *game) {
    PhxAgentState states[KNOWN_AGENTS];
    EXPECT(phx_agents_read(game->world, game->agents, KNOWN_AGENTS, states, sizeof states[0]) >= 0);
    for (const PhxAgentState *state = states; state < states + KNOWN_AGENTS; ++state)
        EXPECT(is_finite(state->position) && is_finite(state->velocity) && is_finite(state->goal) &&
               isfinite(state->yaw));
}

static PhxResult play_move(Game *game, Move move) {
    const uint64_t before = hash_of(game->world);
    game->until_null = below(game, 32) == 31 ? (int)below(game, 3) : -1;
    const PhxResult result = move(game);
    while (game->block_count > 0) free(game->blocks[--game->block_count]);

    EXPECT(result != PHX_ERROR_PANIC && result != PHX_ERROR_SYSTEM && result != PHX_ERROR_BUSY);
    if (result < 0) EXPECT(strncmp(phx_last_error(), "phx_", 4) == 0 && hash_of(game->world) == before);
    else check_agents(game);
    return result;
}

Tally play_game(const uint8_t *input, size_t size, const char *recording) {
    Game game = {.input = input, .input_left = size, .recording = recording};
    Tally tally = {0, 0};
    create_world(&game);
    while (game.input_left > 0) {
        const Move move = below(&game, 6) == 5 ? step : draw_move(&game);
        if (play_move(&game, move) < 0) ++tally.refused;
        else ++tally.accepted;
    }
    OK(phx_world_destroy(game.world));
    free(game.snapshot.first);
    free(game.packet.first);
    return tally;
}
