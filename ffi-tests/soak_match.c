// An hour of a match, in which guests keep joining, playing and leaving. Memory must stay flat. It needs glibc.
#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>

#include "check.h"

enum { TICK_RATE = 10, MINUTE = 60 * TICK_RATE, MINUTES = 60, TROOP = 4, STAY = 50 };

typedef struct Peer {
    PhxWorld *world;
    PhxSession *session;
    PhxPeer number;
} Peer;

static Peer host;
static PhxAgentId troop[TROOP];

static Peer create_peer(void) {
    Peer peer = {NULL, NULL, PHX_HOST_PEER};
    PhxWorldDef def;
    OK(phx_world_def_init(&def, sizeof def));
    def.thread_count = def.network = 1;
    def.tick_rate = TICK_RATE;
    OK(phx_world_create(&def, &peer.world));
    OK(phx_session_create(&peer.session));
    return peer;
}

static void destroy_peer(const Peer *peer) {
    OK(phx_session_destroy(peer->session));
    OK(phx_world_destroy(peer->world));
}

static Peer admit_guest(void) {
    Peer guest = create_peer();
    OK(phx_session_admit(host.session, host.world, NULL, 0, &guest.number));
    return guest;
}

static void carry(const Peer *from, const Peer *to) {
    uint8_t message[1200];
    size_t size = 0;
    PhxBool restored = 0;
    while (phx_session_take_message(from->session, to->number, message, sizeof message, &size) == PHX_OK && size > 0)
        OK(phx_session_receive(to->session, to->world, from->number, message, size, &restored));
}

static void send_order(const Peer *peer, uint32_t frame) {
    const PhxMoveDef move = default_move();
    const PhxVec3 goal = {(float)(frame * 37 % 2000), (float)(frame * 91 % 2000), 0};
    PhxPacketInfo info;
    OK(phx_packet_begin(peer->world));
    OK(phx_agents_move(peer->world, &move, troop, TROOP, &goal, 1));
    OK(phx_session_send_packet(peer->session, peer->world, &info, sizeof info));
}

static void play_frame(const Peer *peer, uint32_t frame) {
    uint32_t behind = 0;
    if (frame % 7 == peer->number % 7) send_order(peer, frame);
    OK(phx_session_ticks_behind(peer->session, peer->world, &behind));
    for (uint32_t tick = 0; tick <= behind; ++tick) {
        OK(phx_session_close_turns(peer->session, peer->world));
        if (phx_tick_begin(peer->world) == PHX_OK) OK(phx_world_step(peer->world));
    }
    PhxDesync desync;
    PhxEvent events[64];
    OK(phx_session_take_desync(peer->session, peer->world, &desync, sizeof desync));
    EXPECT(desync.peer == PHX_NO_PEER);
    for (size_t count = 1; count > 0;) OK(phx_events_drain(peer->world, events, sizeof *events, COUNT(events), &count));
}

int main(void) {
    // The mean of each ten minutes.
    uint64_t heap[MINUTES / 10] = {0};
    const PhxAgentDef def = default_agent();
    host = create_peer();
    spawn_row(host.world, &def, TROOP, troop);
    OK(phx_session_host(host.session, host.world, 2));
    // The first stays to the end, and the second is replaced all the time.
    Peer guests[2];
    for (size_t i = 0; i < COUNT(guests); ++i) guests[i] = admit_guest();
    for (uint32_t frame = 1; frame < MINUTES * MINUTE; ++frame) {
        if (frame % STAY == 0) {
            OK(phx_session_dismiss(host.session, host.world, guests[1].number));
            destroy_peer(&guests[1]);
            guests[1] = admit_guest();
        }
        if (frame % STAY == STAY / 2) OK(phx_session_resync(host.session, host.world, guests[1].number, NULL, 0));
        play_frame(&host, frame);
        for (const Peer *guest = guests; guest < guests + COUNT(guests); ++guest) {
            carry(&host, guest);
            play_frame(guest, frame);
            carry(guest, &host);
        }
        if (frame % MINUTE == 0) heap[frame / MINUTE / 10] += (mallinfo2().uordblks + mallinfo2().hblkhd) / 10;
    }
    EXPECT(world_state(guests[0].world).tick > (MINUTES - 1) * MINUTE);

    for (size_t i = 0; i < COUNT(heap); ++i) printf("to minute %zu: heap %" PRIu64 "\n", 10 * i + 10, heap[i]);
    fflush(stdout);
    // One byte lost on each tick would fail this, and so would fifty with each guest.
    EXPECT(heap[COUNT(heap) - 1] < heap[2] + (16 << 10));
    return 0;
}
