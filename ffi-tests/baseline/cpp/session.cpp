// phalanx.hpp between peers: channels and sessions.
#include "check.h"
#include "phalanx.hpp"

namespace {

struct Peer {
    phx::World world;
    phx::Session session;
    PhxPeer number = PHX_NO_PEER;
};

Peer make_peer() {
    PhxWorldDef def = phx::defaults(phx_world_def_init);
    def.thread_count = 1;
    def.network = 1;
    Peer peer;
    OK(peer.world.create(def));
    return peer;
}

void send_spawn(Peer &peer) {
    const PhxAgentDef def = default_agent();
    phx::Address address;
    OK(phx_packet_begin(peer.world.get()));
    spawn_at(peer.world.get(), &def, 0, 0);
    EXPECT(peer.session.send_packet(peer.world, address) == nullptr);
}

void try_step(Peer &peer) {
    EXPECT(peer.session.close_turns(peer.world) == nullptr && phx_world_step(peer.world.get()) >= 0);
}

void play(Peer &host, Peer &guest, int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        for (const phx::Bytes &message : host.session.take_messages(guest.number))
            EXPECT(guest.session.receive(guest.world, phx::Session::HOST, message) == nullptr);
        for (const phx::Bytes &message : guest.session.take_messages(phx::Session::HOST))
            EXPECT(host.session.receive(host.world, guest.number, message) == nullptr);
        try_step(host);
        try_step(guest);
    }
}

bool agree(const Peer &a, const Peer &b) {
    const uint32_t tick = std::min(a.world.tick(), b.world.tick());
    uint64_t first = 0;
    uint64_t second = 0;
    OK(phx_world_hash_at(a.world.get(), tick, &first));
    OK(phx_world_hash_at(b.world.get(), tick, &second));
    return first == second;
}

void a_channel_carries_a_large_message_within_its_window() {
    phx::Channel near_end;
    phx::Channel far_end;
    phx::Bytes large(300000);
    for (size_t i = 0; i < large.size(); ++i) large[i] = static_cast<uint8_t>(i % 251);
    const std::vector<phx::Bytes> sent{{1}, large, {}, {2, 3}};
    for (const phx::Bytes &message : sent) near_end.send(message);
    std::vector<phx::Bytes> received;
    phx::Bytes chunk;
    for (int round = 0; round < 5; ++round) {
        uint32_t chunks = 0;
        for (; near_end.take_chunk(chunk); ++chunks) EXPECT(far_end.receive(chunk.data(), chunk.size(), received));
        EXPECT(chunks > 0 && chunks <= phx::Channel::WINDOW);
        while (far_end.take_chunk(chunk)) EXPECT(near_end.receive(chunk.data(), chunk.size(), received));
    }
    EXPECT(received == sent);

    phx::Channel strict(100);
    phx::Channel sender;
    sender.send(large);
    EXPECT(sender.take_chunk(chunk) && !strict.receive(chunk.data(), chunk.size(), received));
}

void a_guest_joins_late_falls_out_of_step_and_leaves() {
    Peer host = make_peer();
    Peer guest = make_peer();
    EXPECT(host.session.host(host.world, 121) != nullptr && host.session.host(host.world, 3) == nullptr);
    send_spawn(host);
    for (int tick = 0; tick < 10; ++tick) try_step(host);
    EXPECT(host.session.admit(host.world, guest.number, {9}) == nullptr);
    play(host, guest, 5);
    send_spawn(guest);
    play(host, guest, 20);
    EXPECT(host.world.agents().size() == 2 && agree(host, guest) && guest.world.restored_host_data() == phx::Bytes{9});
    EXPECT(host.session.take_desyncs(host.world).empty());

    OK(phx_tick_begin(guest.world.get()));
    OK(phx_world_mix_checksum(guest.world.get(), 1));
    play(host, guest, 10);
    EXPECT(host.session.take_desyncs(host.world).size() == 1 && guest.session.take_desyncs(guest.world).size() == 1);
    send_spawn(guest);
    EXPECT(host.session.admit(host.world, guest.number, {}) == nullptr);
    play(host, guest, 20);
    EXPECT(guest.world.agents().size() == 3 && agree(host, guest) && host.session.take_desyncs(host.world).empty());

    EXPECT(host.session.receive(host.world, guest.number, phx::Bytes(32, 0xFF)) != nullptr);
    for (int tick = 0; tick < 20; ++tick) try_step(host);
    const uint32_t stalled = host.world.tick();
    EXPECT(host.world.state().stall == PHX_STALL_PEER && host.session.dismiss(host.world, guest.number) == nullptr);
    try_step(host);
    EXPECT(host.world.tick() == stalled + 1);
}

void a_saved_match_goes_on_with_its_waiting_input() {
    Peer host = make_peer();
    Peer guest = make_peer();
    EXPECT(host.session.host(host.world, 3) == nullptr && host.session.admit(host.world, guest.number, {}) == nullptr);
    play(host, guest, 10);
    send_spawn(host);
    play(host, guest, 1);
    send_spawn(host);
    phx::Bytes snapshot;
    OK(host.world.save({}, snapshot));

    Peer later = make_peer();
    OK(later.world.restore(snapshot.data(), snapshot.size()));
    EXPECT(later.session.host(later.world, 1) == nullptr);
    send_spawn(later);
    for (int tick = 0; tick < 10; ++tick) try_step(later);
    EXPECT(later.world.tick() == host.world.tick() + 10 && later.world.agents().size() == 3);
}

} // namespace

int main() {
    a_channel_carries_a_large_message_within_its_window();
    a_guest_joins_late_falls_out_of_step_and_leaves();
    a_saved_match_goes_on_with_its_waiting_input();
}
