// Moves with packets, peers, sessions, snapshots and recordings.
#include <stdlib.h>

#include "game.h"

static void resize(Bytes *bytes, size_t size) {
    free(bytes->first);
    *bytes = (Bytes){malloc(size), size};
    EXPECT(bytes->first);
}

static PhxResult submit(Game *game) {
    PhxPacketInfo info;
    const size_t size = below(game, 16) == 15 ? game->packet.size / 2 : game->packet.size;
    const void *packet = draw_copy(game, game->packet.first, size);
    const PhxResult read = phx_packet_read(packet, size, &info, sizeof info);
    const PhxResult result = phx_packet_submit(game->world, packet, size);
    EXPECT(read == PHX_OK || result == read);
    PhxCommandKind kinds[4];
    size_t count = 0;
    phx_packet_list_commands(packet, size, kinds, COUNT(kinds), &count);
    EXPECT(count == (read == PHX_OK ? info.command_count : 0));
    return result;
}

static PhxResult end_packet(Game *game) {
    const uint32_t tick = draw_tick(game);
    const PhxPeer peer = draw_word(game);
    const uint32_t sequence = below(game, 3);
    size_t size = 0;
    const PhxResult asked = phx_packet_end(game->world, tick, peer, sequence, NULL, 0, &size);
    if (asked != PHX_ERROR_SHORT_BUFFER) return asked;
    resize(&game->packet, size);
    OK(phx_packet_end(game->world, tick, peer, sequence, game->packet.first, size, &size));
    return submit(game);
}

static PhxResult open_or_end_packet(Game *game) {
    const uint32_t pick = below(game, 8);
    if (pick == 7) return phx_packet_cancel(game->world);
    return pick < 2 ? phx_packet_begin(game->world) : end_packet(game);
}

static PhxResult change_peers(Game *game) {
    const PhxPeer peer = draw_word(game);
    const uint32_t tick = draw_tick(game);
    switch (below(game, 6)) {
    case 0: return phx_peer_add(game->world, peer, tick);
    case 1: return phx_peer_remove(game->world, peer, tick);
    case 2: return phx_world_mix_checksum(game->world, tick);
    case 3: OK(phx_world_wait(game->world)); return phx_tick_begin(game->world);
    default: return phx_tick_close(game->world, tick, peer, draw_word(game));
    }
}

static void save_into(PhxWorld *world, PhxSnapshotFlags flags, Bytes *snapshot) {
    size_t size = 0;
    GIVES(phx_snapshot_save(world, flags, "host", 4, NULL, 0, &size), PHX_ERROR_SHORT_BUFFER);
    resize(snapshot, size);
    OK(phx_snapshot_save(world, flags, "host", 4, snapshot->first, size, &size));
}

static PhxResult save(Game *game) {
    PhxSnapshotInfo info;
    save_into(game->world, below(game, 2), &game->snapshot);
    OK(phx_snapshot_read(game->snapshot.first, game->snapshot.size, &info, sizeof info));
    return PHX_OK;
}

static PhxResult restore(Game *game) {
    const PhxResult result = phx_snapshot_restore(game->world, game->snapshot.first, game->snapshot.size);
    EXPECT(result != PHX_ERROR_BAD_DATA || game->snapshot.size == 0);
    return result;
}

static PhxWorld *other_world(const Game *game) {
    PhxWorldDef def;
    PhxWorld *world = NULL;
    OK(phx_world_def_init(&def, sizeof def));
    def.thread_count = 1;
    def.simd = PHX_SIMD_BASELINE;
    def.network = game->network;
    OK(phx_world_create(&def, &world));
    return world;
}

// Whatever calls made the world, a copy of it goes on with the same bits.
static PhxResult step_beside_a_copy(Game *game) {
    PhxWorld *copy = other_world(game);
    Bytes snapshot = {NULL, 0};
    save_into(game->world, 0, &snapshot);
    OK(phx_snapshot_restore(copy, snapshot.first, snapshot.size));
    EXPECT(hash_of(copy) == hash_of(game->world));
    PhxResult result = PHX_OK;
    for (int steps = 0; steps < 3 && result == PHX_OK; ++steps) {
        OK(phx_world_wait(game->world));
        result = phx_world_step(game->world);
        if (result == PHX_OK) run_steps(copy, 1);
        EXPECT(hash_of(copy) == hash_of(game->world));
    }
    OK(phx_world_destroy(copy));
    free(snapshot.first);
    return result;
}

// The guest gets the world in parts of any size, and passes over damaged copies of them.
static void send_world(Game *game, PhxSession *host, PhxPeer number) {
    PhxWorld *world = other_world(game);
    PhxSession *guest = NULL;
    uint8_t part[PHX_MIN_MESSAGE_BYTES + 256];
    OK(phx_session_create(&guest));
    const size_t room = PHX_MIN_MESSAGE_BYTES + below(game, 256);
    const size_t flipped = below(game, 256);
    for (PhxBool restored = 0; !restored;) {
        size_t size = 0;
        OK(phx_session_take_message(host, number, part, room, &size));
        EXPECT(size > 0);
        part[flipped * size / 256] ^= 1U;
        EXPECT(phx_session_receive(guest, world, PHX_HOST_PEER, part, size, &restored) < 0);
        part[flipped * size / 256] ^= 1U;
        OK(phx_session_receive(guest, world, PHX_HOST_PEER, part, size, &restored));
    }
    EXPECT(hash_of(world) == hash_of(game->world));
    size_t size = 0;
    OK(phx_session_read_host_data(guest, part, sizeof part, &size));
    EXPECT(size == 4 && same_bytes(part, "host", size));
    OK(phx_session_destroy(guest));
    OK(phx_world_destroy(world));
}

// The call may fail, as any other, but must not panic.
static void try_session_call(Game *game, PhxSession *host) {
    const PhxPeer peer = draw_word(game);
    const PhxCommandKind kinds[] = {below(game, 64), draw_word(game)};
    const size_t size = draw_stride(game, sizeof(PhxLinkState));
    void *answer = draw_buffer(game, size);
    uint32_t ticks = 0;
    PhxResult result = PHX_OK;
    switch (below(game, 8)) {
    case 0: result = phx_session_resync(host, game->world, peer, "again", 5); break;
    case 1: result = phx_session_dismiss(host, game->world, peer); break;
    case 2: result = (peer ? phx_session_forbid : phx_session_allow_only)(host, kinds, COUNT(kinds)); break;
    case 3: result = phx_session_send_packet(host, game->world, answer, size); break;
    case 4: result = phx_session_take_desync(host, game->world, answer, size); break;
    case 5: result = phx_session_ticks_behind(host, game->world, &ticks); break;
    case 6: result = phx_session_read(host, answer, size); break;
    default: result = phx_session_read_link(host, peer, answer, size);
    }
    EXPECT(result != PHX_ERROR_PANIC);
}

// Whatever peers and packets a world in network mode has, a match can be hosted from it.
static PhxResult host_a_match(Game *game) {
    PhxSession *host = NULL;
    PhxPeer guest = 0;
    OK(phx_session_create(&host));
    PhxResult result = phx_session_host(host, game->world, draw_word(game));
    if (result == PHX_OK) result = phx_session_close_turns(host, game->world);
    if (result == PHX_OK) result = phx_session_admit(host, game->world, "host", 4, &guest);
    if (result == PHX_OK) {
        PhxSession *copy = NULL;
        OK(phx_session_copy(host, &copy));
        send_world(game, copy, guest);
        OK(phx_session_destroy(copy));
    }
    for (uint32_t calls = below(game, 4); calls > 0; --calls) try_session_call(game, host);
    OK(phx_session_destroy(host));
    return result;
}

static PhxResult record(Game *game) {
    if (below(game, 2)) return phx_recording_stop(game->world);
    return phx_recording_start(game->world, game->recording, draw_word(game) * 4);
}

const Move lockstep_moves[] = {
    open_or_end_packet, submit, change_peers, save, restore, step_beside_a_copy, host_a_match, record, NULL,
};
