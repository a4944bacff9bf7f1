// phalanx.hpp when a guest joins: pacing, catching up and vetting. baseline/cpp/ tests the rest of the wrapper.
#include "check.h"
#include "phalanx.hpp"

namespace {

struct Player {
    phx::World world;
    phx::Session session;
};

Player new_player() {
    Player player;
    PhxWorldDef def = phx::defaults(phx_world_def_init);
    def.network = 1;
    def.thread_count = 1;
    OK(player.world.create(def));
    return player;
}

PhxResult step(Player &player) {
    EXPECT(player.session.close_turns(player.world) == nullptr);
    return phx_world_step(player.world.get());
}

// Between the host and peer 1, either way. Gives the bytes that it carried.
size_t carry(Player &from, Player &to, size_t room = SIZE_MAX) {
    size_t total = 0;
    for (const phx::Bytes &message : from.session.take_messages(from.session.is_host() ? 1 : phx::Session::HOST, room)) {
        EXPECT(to.session.receive(to.world, from.session.peer(), message) == nullptr);
        total += message.size();
    }
    return total;
}

// Hosts a row of agents for 10 ticks, and then admits peer 1.
phx::Agents start(Player &host) {
    const PhxAgentDef def = default_agent();
    phx::Agents agents(200);
    spawn_row(host.world.get(), &def, agents.size(), agents.data());
    EXPECT(host.session.host(host.world, 3) == nullptr);
    for (int tick = 0; tick < 10; ++tick) OK(step(host));
    PhxPeer guest = PHX_NO_PEER;
    EXPECT(host.session.admit(host.world, guest, {7}) == nullptr && guest == 1);
    return agents;
}

void a_move_ordered_while_catching_up_is_followed_to_its_end() {
    Player host = new_player();
    Player guest = new_player();
    const phx::Agents walker{start(host)[0]};
    while (!guest.session.is_running()) {
        EXPECT(carry(host, guest, 200) <= 200);
        OK(step(host));
    }
    EXPECT(host.world.tick() > 20 && guest.world.restored_host_data() == phx::Bytes{7});
    EXPECT(guest.world.take_events().items.size() == 200);

    const PhxMoveDef move = default_move();
    const std::vector<PhxVec3> goals{{0, 900, 0}};
    phx::Address address;
    OK(phx_packet_begin(guest.world.get()));
    OK(phx_agents_move(guest.world.get(), &move, walker.data(), 1, goals.data(), 1));
    EXPECT(guest.session.send_packet(guest.world, address) == nullptr && address.tick == PHX_FIRST_TICK);
    phx::MoveWatch watch(guest.world, walker, goals, move.acceptance_radius, &address);

    for (int frame = 0; frame < 300 && !watch.is_done(); ++frame) {
        carry(host, guest);
        for (int steps = guest.session.ticks_behind(guest.world) > 0 ? 3 : 1; steps > 0; --steps) {
            EXPECT(step(guest) >= 0);
            watch.see(guest.world, guest.world.take_events());
        }
        carry(guest, host);
        OK(step(host));
    }
    EXPECT(watch.arrived() == walker && host.session.take_desyncs(host.world).empty());
}

void a_save_just_after_admit_plays_on() {
    Player host = new_player();
    Player later = new_player();
    phx::Bytes snapshot;
    start(host);
    OK(host.world.save({}, snapshot));
    OK(later.world.restore(snapshot.data(), snapshot.size()));
    EXPECT(later.session.host(later.world, 3) == nullptr);
    for (int tick = 0; tick < 20; ++tick) OK(step(later));
}

void a_session_is_a_value() {
    Player host = new_player();
    start(host);
    phx::Session copy = host.session;
    const phx::Session moved = std::move(host.session);
    EXPECT(!copy.take_messages(1).empty() && copy.link(1).queued_bytes == 0 && moved.link(1).queued_bytes > 0);
    copy = phx::Session();
    EXPECT(!copy.is_running() && moved.is_host());
}

void a_host_can_vet_commands() {
    Player host = new_player();
    phx::Bytes packet;
    std::vector<PhxCommandKind> kinds;
    OK(phx_packet_begin(host.world.get()));
    OK(phx_map_clear(host.world.get()));
    OK(phx::collect(packet, [&](uint8_t *buffer, size_t room, size_t *size) {
        return phx_packet_end(host.world.get(), 0, 1, 0, buffer, room, size);
    }));
    OK(phx::list_commands(packet, kinds));
    EXPECT(kinds == std::vector<PhxCommandKind>{PHX_COMMAND_SET_MAP});
    EXPECT(host.session.forbid(kinds) == nullptr && host.session.forbid({999}) != nullptr);
}

} // namespace

int main() {
    a_move_ordered_while_catching_up_is_followed_to_its_end();
    a_save_just_after_admit_plays_on();
    a_session_is_a_value();
    a_host_can_vet_commands();
}
