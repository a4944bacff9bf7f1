// Sessions between a host and a guest, and vetting packets.
#include "check.h"
#include "suites.h"

enum { INPUT_DELAY = 3, ROOM = 200 };

typedef struct {
    PhxWorld *world;
    PhxSession *session;
    PhxPeer number;
} Peer;

static Peer open_peer(void) {
    PhxWorldDef def;
    Peer peer = {NULL, NULL, PHX_HOST_PEER};
    OK(phx_world_def_init(&def, sizeof def));
    def.thread_count = 1;
    def.network = 1;
    peer.world = open_world_with(&def);
    OK(phx_session_create(&peer.session));
    return peer;
}

static void close_peer(const Peer *peer) {
    OK(phx_session_destroy(peer->session));
    close_world(peer->world);
}

static PhxSessionState state_of(const Peer *peer) {
    PhxSessionState state;
    OK(phx_session_read(peer->session, &state, sizeof state));
    return state;
}

static uint32_t ticks_behind(const Peer *peer) {
    uint32_t ticks = 0;
    OK(phx_session_ticks_behind(peer->session, peer->world, &ticks));
    return ticks;
}

static PhxResult try_step(const Peer *peer) {
    OK(phx_session_close_turns(peer->session, peer->world));
    return phx_world_step(peer->world);
}

static PhxPacketInfo send_spawn(const Peer *peer) {
    const PhxAgentDef def = default_agent();
    PhxPacketInfo info;
    OK(phx_packet_begin(peer->world));
    spawn_at(peer->world, &def, 0, 0);
    OK(phx_session_send_packet(peer->session, peer->world, &info, sizeof info));
    return info;
}

// Carries up to `most` messages, and gives how many of them restored the world.
static int carry(const Peer *from, const Peer *to, int most) {
    unsigned char message[ROOM];
    int restores = 0;
    for (int i = 0; i < most; ++i) {
        size_t size = 0;
        PhxBool restored = 0;
        OK(phx_session_take_message(from->session, to->number, message, sizeof message, &size));
        if (size == 0) break;
        OK(phx_session_receive(to->session, to->world, from->number, message, size, &restored));
        restores += (int)restored;
    }
    return restores;
}

// The host never stalls in these frames.
static void play(const Peer *host, const Peer *guest, int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        carry(host, guest, 1000);
        EXPECT(try_step(guest) >= 0);
        if (ticks_behind(guest) > 0) OK(try_step(guest));
        carry(guest, host, 1000);
        OK(try_step(host));
    }
}

static PhxDesync take_desync(const Peer *peer) {
    PhxDesync desync;
    OK(phx_session_take_desync(peer->session, peer->world, &desync, sizeof desync));
    return desync;
}

static void a_guest_loads_and_catches_up_while_the_host_plays_on(const Peer *host, Peer *guest) {
    char game_data[4];
    size_t size = 0;
    PhxLinkState link;
    EXPECT(send_spawn(host).tick == 0);
    OK(phx_session_admit(host->session, host->world, "gold", 4, &guest->number));
    EXPECT(guest->number == 1 && carry(host, guest, 1) == 0);
    OK(phx_session_read_link(guest->session, PHX_HOST_PEER, &link, sizeof link));
    EXPECT(link.received_bytes > 0 && link.received_bytes < link.expected_bytes);

    for (int tick = 0; tick < 40; ++tick) OK(try_step(host));
    EXPECT(state_of(guest).peer == PHX_NO_PEER && carry(host, guest, 1000) == 1);
    OK(phx_session_read_host_data(guest->session, game_data, sizeof game_data, &size));
    EXPECT(size == 4 && same_bytes(game_data, "gold", 4));
    EXPECT(state_of(guest).joining && state_of(host).joining_guest_count == 1 && ticks_behind(guest) == 39);

    EXPECT(send_spawn(guest).tick == PHX_FIRST_TICK);
    play(host, guest, 60);
    EXPECT(!state_of(guest).joining && state_of(host).joining_guest_count == 0);
    EXPECT(world_state(host->world).agent_count == 2 && take_desync(host).peer == PHX_NO_PEER);
}

static void a_desync_is_reported_and_healed(const Peer *host, const Peer *guest) {
    carry(host, guest, 1000);
    OK(phx_tick_begin(guest->world));
    OK(phx_world_mix_checksum(guest->world, 1));
    const uint32_t tick = world_state(guest->world).tick + 1;
    play(host, guest, 10);
    EXPECT(take_desync(host).tick == tick && take_desync(guest).peer == 1 && take_desync(host).peer == PHX_NO_PEER);
    OK(phx_session_resync(host->session, host->world, guest->number, NULL, 0));
    play(host, guest, 20);
    EXPECT(!state_of(guest).joining && take_desync(host).peer == PHX_NO_PEER);
}

static void a_forbidden_command_is_refused(const Peer *host, const Peer *guest) {
    unsigned char message[1024];
    size_t size = 0;
    PhxBool restored = 0;
    OK(phx_session_forbid(host->session, &(PhxCommandKind){PHX_COMMAND_SPAWN}, 1));
    send_spawn(guest);
    OK(phx_session_take_message(guest->session, PHX_HOST_PEER, message, sizeof message, &size));
    INVALID(phx_session_receive(host->session, host->world, 1, message, size, &restored), "Spawn");
    OK(phx_session_forbid(host->session, NULL, 0));
    OK(phx_session_allow_only(host->session, &(PhxCommandKind){PHX_COMMAND_MOVE}, 1));
    INVALID(phx_session_receive(host->session, host->world, 1, message, size, &restored), "Spawn");
    FAILS(phx_session_receive(host->session, host->world, 1, message, 9, &restored), PHX_ERROR_BAD_DATA, "cut short");
    OK(phx_session_dismiss(host->session, host->world, 1));
    for (int tick = 0; tick < 10; ++tick) OK(try_step(host));
    EXPECT(world_state(host->world).agent_count == 2);
}

static void calls_out_of_place_are_refused(void) {
    const Peer peer = open_peer();
    PhxSession *session = peer.session;
    PhxPacketInfo info;
    PhxPeer guest = 0;
    size_t size = 0;
    FAILS(phx_session_admit(session, peer.world, NULL, 0, &guest), PHX_ERROR_WRONG_STATE, "only the host");
    OK(phx_packet_begin(peer.world));
    FAILS(phx_session_send_packet(session, peer.world, &info, sizeof info), PHX_ERROR_WRONG_STATE, "no match");
    OK(phx_packet_cancel(peer.world));
    INVALID(phx_session_host(session, peer.world, 121), "at most 120");
    OK(phx_session_host(session, peer.world, 0));
    FAILS(phx_session_host(session, peer.world, 0), PHX_ERROR_WRONG_STATE, "started already");
    FAILS(phx_session_resync(session, peer.world, 7, NULL, 0), PHX_ERROR_STALE, "peer 7 is no guest");
    FAILS(phx_session_dismiss(session, peer.world, 7), PHX_ERROR_STALE, "peer 7 is no guest");
    INVALID(phx_session_forbid(session, &(PhxCommandKind){999}, 1), "999");
    INVALID(phx_session_allow_only(session, &(PhxCommandKind){999}, 1), "999");
    INVALID(phx_session_take_message(session, PHX_NO_PEER, NULL, 0, &size), "peer is");

    INVALID(phx_session_create(NULL), "session is null");
    INVALID(phx_session_copy(session, NULL), "copy is null");
    INVALID(phx_session_destroy((PhxSession *)((char *)session + 1)), "aligned");
    INVALID(phx_session_close_turns(NULL, peer.world), "session is null");
    INVALID(phx_session_take_desync(session, peer.world, NULL, sizeof(PhxDesync)), "desync is null");
    INVALID(phx_session_ticks_behind(session, peer.world, NULL), "ticks is null");
    INVALID(phx_session_read(session, NULL, sizeof(PhxSessionState)), "state is null");
    INVALID(phx_session_read_link(session, 1, NULL, sizeof(PhxLinkState)), "state is null");
    INVALID(phx_session_read_host_data(session, NULL, 0, NULL), "host_size is null");

    Peer twin = peer;
    OK(phx_session_copy(session, &twin.session));
    EXPECT(state_of(&twin).peer == PHX_HOST_PEER);
    OK(phx_session_destroy(twin.session));
    close_peer(&peer);
}

static void a_packet_lists_its_commands(void) {
    PhxWorld *world = open_world();
    unsigned char packet[256];
    PhxCommandKind kinds[2];
    size_t size = 0, count = 0;
    OK(phx_packet_begin(world));
    OK(phx_obstacle_remove(world, 1));
    OK(phx_agents_hold(world, NULL, 0));
    OK(phx_packet_end(world, 0, 0, 0, packet, sizeof packet, &size));
    FAILS(phx_packet_list_commands(packet, size, kinds, 1, &count), PHX_ERROR_SHORT_BUFFER, "needs 2");
    FAILS(phx_packet_list_commands(packet, size - 1, kinds, 2, &count), PHX_ERROR_BAD_DATA, "cut short");
    OK(phx_packet_list_commands(packet, size, kinds, 2, &count));
    EXPECT(count == 2 && kinds[0] == PHX_COMMAND_REMOVE_OBSTACLE && kinds[1] == PHX_COMMAND_HOLD);
    close_world(world);
}

void test_sessions(void) {
    Peer guest = open_peer();
    const Peer host = open_peer();
    OK(phx_session_host(host.session, host.world, INPUT_DELAY));
    a_guest_loads_and_catches_up_while_the_host_plays_on(&host, &guest);
    a_desync_is_reported_and_healed(&host, &guest);
    a_forbidden_command_is_refused(&host, &guest);
    close_peer(&host);
    close_peer(&guest);

    calls_out_of_place_are_refused();
    a_packet_lists_its_commands();
}
