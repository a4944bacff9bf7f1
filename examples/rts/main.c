// A match between two peers. They share this process, and a buffer stands for the network.
#include "rts.h"

enum { INPUT_DELAY = 3, MOST_FRAMES = 180 * TICKS_PER_SECOND, MESSAGE_BYTES = 1200 };

typedef struct Peer {
    PhxWorld *world;
    PhxSession *session;
    PhxPeer number;
    Game game;
    Plan plan;
    int (*play)(PhxWorld *, const Game *, Plan *);
} Peer;

static void start(Peer *peer) {
    PhxWorldDef def;
    phx_world_def_init(&def, sizeof def);
    def.network = 1;
    check(phx_world_create(&def, &peer->world));
    check(phx_session_create(&peer->session));
}

static void deliver(const Peer *from, Peer *to) {
    unsigned char message[MESSAGE_BYTES];
    for (;;) {
        size_t size = 0;
        PhxBool is_restored = 0;
        check(phx_session_take_message(from->session, to->number, message, sizeof message, &size));
        if (size == 0) return;
        check(phx_session_receive(to->session, to->world, from->number, message, size, &is_restored));
        if (is_restored) check(phx_session_read_host_data(to->session, &to->game, sizeof to->game, &size));
    }
}

// Orders go into a packet, and apply on both peers a few ticks later.
static void take_input(Peer *peer) {
    PhxPacketInfo sent;
    check(phx_packet_begin(peer->world));
    const int has_orders = peer->play(peer->world, &peer->game, &peer->plan);
    check(has_orders ? phx_session_send_packet(peer->session, peer->world, &sent, sizeof sent)
                     : phx_packet_cancel(peer->world));
}

static void run_frame(Peer *peer) {
    if (peer->game.is_over) return;
    take_input(peer);
    check(phx_session_close_turns(peer->session, peer->world));
    const PhxResult begun = phx_tick_begin(peer->world);
    check(begun);
    if (begun == PHX_STALLED) return;
    apply_rules(peer->world, &peer->game);
    check(phx_world_step(peer->world));
}

// Prints how the match has ended for a peer, gives its hash, and frees it.
static uint64_t finish(Peer *peer) {
    PhxWorldState state;
    uint64_t hash = 0;
    check(phx_world_read(peer->world, &state, sizeof state));
    check(phx_world_hash(peer->world, &hash));
    printf("peer %u: the hall %s after %u s, with %u gold mined and %u dead; hash %016llx\n", (unsigned)peer->number,
           peer->game.is_over ? "has fallen" : "stands", (unsigned)(state.tick / TICKS_PER_SECOND),
           (unsigned)peer->game.gold, (unsigned)peer->game.dead, (unsigned long long)hash);
    check(phx_session_destroy(peer->session));
    check(phx_world_destroy(peer->world));
    return hash;
}

int main(void) {
    Peer host = {.number = PHX_HOST_PEER, .play = play_town};
    Peer guest = {.play = play_raiders};
    start(&host);
    start(&guest);
    set_up(host.world, &host.game);
    const PhxCommandKind orders[] = {PHX_COMMAND_MARCH_SQUADS, PHX_COMMAND_ATTACK_WITH_SQUADS};
    check(phx_session_allow_only(host.session, orders, 2));
    check(phx_session_host(host.session, host.world, INPUT_DELAY));
    check(phx_session_admit(host.session, host.world, &host.game, sizeof host.game, &guest.number));

    for (int frame = 0; frame < MOST_FRAMES && !(host.game.is_over && guest.game.is_over); ++frame) {
        deliver(&host, &guest);
        run_frame(&guest);
        deliver(&guest, &host);
        run_frame(&host);
    }
    const uint64_t hash = finish(&host);
    const int is_in_step = finish(&guest) == hash;
    return !(is_in_step && host.game.is_over && host.game.gold > 0);
}
