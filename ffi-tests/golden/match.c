// A guest joins a host, plays, is put back in step and leaves. Every byte between the two counts.
#include "golden.h"

enum { TROOP = 12, FRAMES = 40, GUEST = 1 };

typedef struct Peer {
    PhxWorld *world;
    PhxSession *session;
} Peer;

static void carry(const Peer *sender, PhxPeer from, const Peer *receiver, PhxPeer to, uint64_t *digest) {
    uint8_t message[700];
    size_t size = 0;
    PhxBool restored = 0;
    while (phx_session_take_message(sender->session, to, message, sizeof message, &size) == PHX_OK && size > 0) {
        fold_bytes(digest, message, size);
        OK(phx_session_receive(receiver->session, receiver->world, from, message, size, &restored));
    }
}

static void play_frame(const Peer *peer, uint64_t *digest) {
    uint32_t behind = 0;
    OK(phx_session_ticks_behind(peer->session, peer->world, &behind));
    for (uint32_t tick = 0; tick <= behind; ++tick) {
        OK(phx_session_close_turns(peer->session, peer->world));
        if (phx_tick_begin(peer->world) == PHX_OK) golden_step(peer->world, digest);
    }
    PhxDesync desync;
    OK(phx_session_take_desync(peer->session, peer->world, &desync, sizeof desync));
    EXPECT(desync.peer == PHX_NO_PEER);
}

static void send_squad(const Peer *peer, const PhxAgentId *agents) {
    const PhxFormationDef shape = default_formation();
    PhxSquadHandle squad = 0;
    PhxPacketInfo info;
    OK(phx_packet_begin(peer->world));
    OK(phx_squad_form(peer->world, &shape, agents, TROOP / 2, &squad));
    OK(phx_session_send_packet(peer->session, peer->world, &info, sizeof info));
}

uint64_t play_match(void) {
    const PhxAgentDef def = default_agent();
    PhxAgentId agents[TROOP];
    Peer host = {golden_world(30, 1), NULL}, guest = {golden_world(30, 1), NULL};
    PhxPeer number = 0;
    uint64_t digest = 0;
    OK(phx_session_create(&host.session));
    OK(phx_session_create(&guest.session));
    spawn_block(host.world, &def, at(0, 0), TROOP, agents);
    OK(phx_session_host(host.session, host.world, 2));
    for (int frame = 0; frame < FRAMES; ++frame) {
        if (frame == 3) OK(phx_session_admit(host.session, host.world, "rules", 5, &number));
        if (frame == 6) send_squad(&host, agents);
        if (frame == 15) send_squad(&guest, agents + 3);
        if (frame == 16) OK(phx_session_resync(host.session, host.world, GUEST, "rules", 5));
        if (frame == 35) OK(phx_session_dismiss(host.session, host.world, GUEST));
        play_frame(&host, &digest);
        if (frame < 3 || frame >= 35) continue;
        carry(&host, PHX_HOST_PEER, &guest, GUEST, &digest);
        play_frame(&guest, &digest);
        carry(&guest, GUEST, &host, PHX_HOST_PEER, &digest);
    }
    EXPECT(number == GUEST && world_state(guest.world).tick > 25 && was_raised(PHX_EVENT_SQUAD_FORMED));
    OK(phx_session_destroy(host.session));
    OK(phx_session_destroy(guest.session));
    OK(phx_world_destroy(host.world));
    OK(phx_world_destroy(guest.world));
    return digest;
}
