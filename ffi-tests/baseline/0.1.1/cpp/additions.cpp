// What release 0.1.1 added to phalanx.hpp. No later release changes this program.
#include "check.h"
#include "phalanx.hpp"

namespace {

phx::World make_world(PhxBool network = 0) {
    PhxWorldDef def = phx::defaults(phx_world_def_init);
    def.thread_count = 1;
    def.network = network;
    phx::World world;
    OK(world.create(def));
    return world;
}

void the_ground_answers() {
    const phx::World world = make_world();
    const PhxVec2 wall[] = {{0, -1000}, {200, -1000}, {200, 1000}, {0, 1000}};
    OK(phx_obstacle_add(world.get(), 1, wall, COUNT(wall)));
    const phx::Ground ground(world, phx::defaults(phx_walker_def_init));
    const std::vector<phx::Trip> trips = {{{-500, 0}, {700, 0}}, {{-500, 0}, {150, 0}}};
    std::vector<phx::Path> paths;
    std::vector<PhxBool> reachable;
    std::vector<PhxBool> visible;
    std::vector<PhxVec3> nearest;
    std::vector<float> heights;
    OK(ground.find_paths(trips, paths));
    OK(ground.can_reach(trips, reachable));
    OK(ground.lines_of_sight(trips, visible, phx::defaults(phx_sight_line_def_init)));
    OK(ground.nearest_free({{150, 0}}, nearest));
    OK(ground.heights({{150, 0}}, heights));
    EXPECT(paths[0].reachable && paths[0].length > 2000 && paths[0].points.back().x == 700 && !paths[1].reachable);
    EXPECT(reachable[0] && !reachable[1] && !visible[0] && nearest[0].x > 200 && heights[0] == 0);
}

void a_fight_is_read() {
    const phx::World world = make_world();
    const PhxFogDef fog = phx::defaults(phx_fog_def_init);
    OK(phx_fog_set(world.get(), &fog));
    PhxAgentDef def = default_agent();
    def.health = 25;
    def.vision = 500;
    PhxWeapon *bow = phx::add_weapon(def);
    bow->range = 1500;
    bow->projectile_enable = 1;
    const PhxAgentId archer = spawn_at(world.get(), &def, 0, 0);
    def.team = 1;
    const PhxAgentId target = spawn_at(world.get(), &def, 1000, 0);
    OK(phx_agents_chase(world.get(), &archer, 1, &target, 1));

    std::vector<PhxProjectile> arrows;
    std::vector<PhxCombatState> states;
    phx::Bytes cells;
    run_until(world.get(), PHX_EVENT_ATTACKED);
    OK(phx::read_projectiles(world, arrows));
    run_until(world.get(), PHX_EVENT_DAMAGED);
    OK(phx::read_combat(world, {archer, target}, states));
    EXPECT(arrows.size() == 1 && states[1].health == 15 && world.read_orders({archer})[0].holdup == PHX_HOLDUP_IN_RANGE);
    run_steps(world.get(), 30);
    OK(phx::read_fog(world.get(), 0, {0, 0}, 10, 1, cells));
    EXPECT(cells.front() == PHX_VISIBILITY_VISIBLE && cells.back() == PHX_VISIBILITY_HIDDEN);
}

void a_squad_marches() {
    phx::World world = make_world();
    const PhxAgentDef def = default_agent();
    phx::Agents men(4);
    spawn_row(world.get(), &def, men.size(), men.data());
    phx::Squad squad(world);
    phx::Squad part(world.get(), 0);
    OK(squad.form(default_formation(), {men[0], men[1]}));
    OK(squad.add({men[2], men[3]}, 1));
    OK(squad.split({men[0]}, part));
    EXPECT(phx::read_squads(world).size() == 2 && part.members() == phx::Agents{men[0]});
    OK(squad.absorb(part));
    OK(squad.reshape(default_formation()));

    const PhxVec3 goal = {2000, 0, 0};
    OK(squad.march(goal, phx::defaults(phx_march_def_init)));
    phx::MarchWatch watch(world, {squad.handle()}, {goal}, 100, nullptr);
    for (int tick = 0; tick < 1800 && !watch.is_done(); ++tick) {
        OK(phx_world_step(world.get()));
        watch.see(world, world.take_events());
    }
    EXPECT(watch.arrived().size() == 1 && !watch.was_rejected() && squad.state().member_count == 4);
    OK(squad.attack(spawn_at(world.get(), &def, 5000, 0)));
    OK(squad.halt());
    OK(squad.disband());
}

void a_host_paces_a_snapshot_and_vets_packets() {
    phx::World host_world = make_world(1);
    phx::World guest_world = make_world(1);
    phx::Session host;
    phx::Session guest;
    PhxPeer number = PHX_NO_PEER;
    EXPECT(host.forbid({PHX_COMMAND_KILL}) == nullptr && host.allow_only({PHX_COMMAND_MOVE}) == nullptr);
    EXPECT(host.host(host_world, 3) == nullptr && host.admit(host_world, number, {7}) == nullptr);
    EXPECT(host.state().joining_guest_count == 1 && host.get() != nullptr);
    while (host.link(number).queued_bytes > 0)
        for (const phx::Bytes &message : host.take_messages(number, PHX_MIN_MESSAGE_BYTES))
            EXPECT(message.size() <= PHX_MIN_MESSAGE_BYTES && guest.receive(guest_world, 0, message) == nullptr);
    EXPECT(guest_world.restored_host_data() == phx::Bytes{7} && guest.ticks_behind(guest_world) <= 3);

    phx::Bytes packet;
    std::vector<PhxCommandKind> kinds;
    OK(phx_packet_begin(guest_world.get()));
    OK(phx_fog_clear(guest_world.get()));
    OK(phx::collect(packet, [&](uint8_t *buffer, size_t room, size_t *size) {
        return phx_packet_end(guest_world.get(), 9, number, 0, buffer, room, size);
    }));
    OK(phx::list_commands(packet, kinds));
    EXPECT(kinds == std::vector<PhxCommandKind>{PHX_COMMAND_SET_FOG});
}

} // namespace

int main() {
    the_ground_answers();
    a_fight_is_read();
    a_squad_marches();
    a_host_paces_a_snapshot_and_vets_packets();
}
