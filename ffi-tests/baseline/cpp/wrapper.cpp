// phalanx.hpp on one peer: ownership, time, space, mirrors and requests.
#include "check.h"
#include "phalanx.hpp"

namespace {

phx::World make_world() {
    PhxWorldDef def = phx::defaults(phx_world_def_init);
    def.thread_count = 1;
    phx::World world;
    OK(world.create(def));
    return world;
}

phx::Agents spawn(const phx::World &world, size_t count, uint32_t archetype = 0) {
    PhxAgentDef def = default_agent();
    def.archetype = archetype;
    phx::Agents agents(count);
    spawn_row(world.get(), &def, count, agents.data());
    return agents;
}

int spend_all(phx::TickClock &clock) {
    int ticks = 0;
    for (; clock.is_due(); ++ticks) clock.spend();
    return ticks;
}

void the_clock_keeps_fractions_and_drops_what_passes_the_cap() {
    phx::TickClock clock(32, 4);
    int ticks = 0;
    for (int frame = 0; frame < 129; ++frame) {
        clock.add(1.0 / 128);
        ticks += spend_all(clock);
    }
    EXPECT(ticks == 32 && clock.alpha() == 0.25F);
    clock.add(10);
    EXPECT(clock.alpha() == 1 && spend_all(clock) == 4 && clock.alpha() == 0.25F);
    clock.add(-1);
    clock.add(std::nan(""));
    EXPECT(!clock.is_due() && clock.alpha() == 0.25F);
}

void agents_are_drawn_between_ticks_and_far_from_zero() {
    const phx::Point origin{1e12, 0, 0};
    PhxAgentState state{};
    state.previous_position = phx::to_simulation({1e12 + 0.25, 0, 0}, origin);
    state.position = phx::to_simulation({1e12 + 1.25, 0, 0}, origin);
    EXPECT(phx::interpolate(state, 0.5F, origin).x == 1e12 + 0.75);

    phx::YawHistory history;
    state.yaw = 170;
    EXPECT(phx::interpolate_yaw(history, state, 5, 0) == 170);
    state.yaw = -170;
    EXPECT(phx::interpolate_yaw(history, state, 6, 0.25F) == 175 && phx::interpolate_yaw(history, state, 6, 0.5F) == 180);
    state.teleported = 1;
    state.yaw = 0;
    EXPECT(phx::interpolate_yaw(history, state, 7, 0) == 0 && phx::interpolate(state, 0, origin).x == 1e12 + 1.25);
}

void a_frustum_holds_what_is_behind_the_rectangle() {
    const phx::Point down{0, 0, -1};
    std::array<phx::Ray, 4> rays{{{{0, 0, 100}, down}, {{10, 0, 100}, down}, {{10, 10, 100}, down}, {{0, 10, 100}, down}}};
    for (int winding = 0; winding < 2; ++winding, std::reverse(rays.begin(), rays.end())) {
        const phx::Frustum frustum(rays);
        EXPECT(frustum.contains({5, 5, 0}) && !frustum.contains({11, 5, 0}) && !frustum.contains({5, 5, 200}));
    }
}

void a_snapshot_carries_untaken_events_and_host_data() {
    phx::World world = make_world();
    const phx::Agents agents = spawn(world, 3);
    phx::Bytes snapshot;
    OK(world.save({1, 2, 3}, snapshot));
    EXPECT(world.take_events().items.size() == 3);
    spawn(world, 1);
    EXPECT(world.restore(snapshot.data(), snapshot.size() - 1) == PHX_ERROR_BAD_DATA && world.agents().size() == 4);
    OK(world.restore(snapshot.data(), snapshot.size()));
    const phx::Events events = world.take_events();
    EXPECT(events.items.size() == 3 && events.items[2].agent == agents[2] && world.agents() == agents);
    EXPECT((world.restored_host_data() == phx::Bytes{1, 2, 3}) && world.restore_count() == 1);
}

void the_attitude_table_notices_changes() {
    const phx::World world = make_world();
    phx::AttitudeTable table;
    EXPECT(table.update(world) && !table.update(world) && table.get(1, 2) == PHX_ATTITUDE_HOSTILE);
    OK(phx_team_set_attitude(world.get(), 1, 2, PHX_ATTITUDE_NEUTRAL));
    EXPECT(table.update(world) && table.get(1, 2) == PHX_ATTITUDE_NEUTRAL && table.get(2, 1) == PHX_ATTITUDE_HOSTILE);
}

void the_roster_plans_entities_to_match_agents() {
    const phx::World world = make_world();
    spawn(world, 1);
    const phx::Agents agents = spawn(world, 4, 7);
    phx::Roster roster;
    roster.link(agents[0], 7, 100);
    roster.link(agents[1], 7, 101);
    roster.link(agents[2], 8, 102);
    OK(phx_agents_remove(world.get(), &agents[1], 1));
    phx::Agents all = world.agents();
    all.insert(all.end(), agents.begin(), agents.end());
    const phx::Roster::Plan plan = roster.match(world, all);
    EXPECT((plan.destroy == std::vector<uint64_t>{101, 102}) && plan.create.size() == 1 && plan.create.at(7).size() == 2);
    EXPECT(roster.unlink(101) == 0 && roster.entity_of(agents[0]) == 100 && roster.size() == 1);
}

void a_formation_takes_its_ticks_in_every_scope() {
    for (const phx::Scope scope : {phx::Scope::Alone, phx::Scope::AllPeers, phx::Scope::ThisPeer}) {
        const phx::World world = make_world();
        const phx::Agents agents = spawn(world, 9);
        PhxFormationDef def = default_formation();
        def.max_ticks = 3;
        const uint64_t before = hash_of(world.get());
        phx::FormationRequest request;
        OK(request.start(world, def, agents, scope));
        EXPECT((hash_of(world.get()) == before) == (scope == phx::Scope::ThisPeer));
        phx_formation_wait(world.get(), request.handle());
        run_steps(world.get(), 2);
        GIVES(request.poll(world), PHX_PENDING);
        run_steps(world.get(), 1);
        OK(request.poll(world));
        phx::FormationRequest copy = request;
        EXPECT(copy.survives_restore(world) == (scope == phx::Scope::AllPeers));
        phx::Agents placed;
        std::vector<PhxVec3> goals;
        OK(request.take(world, placed, goals));
        EXPECT(placed == agents && goals.size() == 9 && request.handle() == 0);
    }
}

void a_watch_ends_with_the_move_and_ignores_the_one_before() {
    phx::World world = make_world();
    const phx::Agents agents = spawn(world, 3);
    const std::vector<PhxVec3> goals{{0, 900, 0}, {200, 900, 0}, {400, 900, 0}};
    const PhxMoveDef def = default_move();
    for (int order = 0; order < 2; ++order) OK(phx_agents_move(world.get(), &def, agents.data(), 3, goals.data(), 3));
    phx::MoveWatch watch(world, agents, goals, def.acceptance_radius, nullptr);
    OK(phx_agents_remove(world.get(), &agents[1], 1));
    for (int tick = 0; tick < 300 && !watch.is_done(); ++tick) {
        run_steps(world.get(), 1);
        watch.see(world, world.take_events());
    }
    EXPECT(watch.is_done() && (watch.arrived() == phx::Agents{agents[0], agents[2]}));
}

} // namespace

int main() {
    the_clock_keeps_fractions_and_drops_what_passes_the_cap();
    agents_are_drawn_between_ticks_and_far_from_zero();
    a_frustum_holds_what_is_behind_the_rectangle();
    a_snapshot_carries_untaken_events_and_host_data();
    the_attitude_table_notices_changes();
    the_roster_plans_entities_to_match_agents();
    a_formation_takes_its_ticks_in_every_scope();
    a_watch_ends_with_the_move_and_ignores_the_one_before();
}
