// Chases, attack-moves, patrols, guards and buildings.
#include "check.h"
#include "suites.h"

static void an_ordered_chase_ends_back_at_the_post(void) {
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    const PhxAgentId agents[] = {spawn_at(world, &def, 0, 0), spawn_at(world, &def, 1500, 0)};
    OK(phx_agents_chase(world, agents, 1, &agents[1], 1));
    EXPECT(run_until(world, PHX_EVENT_IN_RANGE).other == agents[1]);
    EXPECT(agent_state(world, agents[0]).activity == PHX_ACTIVITY_CHASING);
    PhxTargetState states[2];
    OK(phx_agents_read_targets(world, agents, 2, states, sizeof *states));
    EXPECT(states[0].target == agents[1] && states[0].in_range && states[1].id == agents[1] && !states[1].target);

    INVALID(phx_agents_chase(world, agents, 1, agents, 2), "targets has 2 entries");
    INVALID(phx_agents_read_targets(world, agents, 2, NULL, sizeof *states), "states is null");
    OK(phx_agents_remove(world, &agents[1], 1));
    run_until(world, PHX_EVENT_CHASE_ENDED);
    EXPECT(agent_state(world, agents[0]).activity == PHX_ACTIVITY_WITHDRAWING);
    run_steps(world, 150);
    EXPECT(is_within(agent_state(world, agents[0]).position, 0, 0, 20));
    GIVES(phx_agents_read_targets(world, agents, 2, states, sizeof *states), PHX_SOME_STALE);
    EXPECT(!states[0].target && !states[0].in_range && !states[1].id);
    close_world(world);
}

static void an_attack_move_fights_and_goes_on(void) {
    PhxWorld *world = open_world();
    PhxAgentDef def = default_agent();
    def.sight_enable = 1;
    const PhxAgentId soldier = spawn_at(world, &def, 0, 0);
    def.team = 1;
    const PhxAgentId enemy = spawn_at(world, &def, 2000, 1000);
    PhxMoveDef move = default_move();
    move.attack = 1;
    OK(phx_agents_move(world, &move, &soldier, 1, &(PhxVec3){4000, 0, 0}, 1));
    EXPECT(run_until(world, PHX_EVENT_IN_RANGE).other == enemy);
    OK(phx_agents_kill(world, &enemy, 1, 1));
    EXPECT(run_until(world, PHX_EVENT_ARRIVED).agent == soldier);
    close_world(world);
}

static void a_patrol_goes_round(void) {
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    const PhxAgentId guard = spawn_at(world, &def, 0, 0);
    const PhxVec3 waypoints[] = {{500, 0, 0}, {500, 500, 0}};
    PhxPatrolDef patrol;
    OK(phx_patrol_def_init(&patrol, sizeof patrol));
    OK(phx_agents_patrol(world, &patrol, &guard, 1, waypoints, COUNT(waypoints)));
    for (uint64_t stage = 0; stage < 4; ++stage) EXPECT(run_until(world, PHX_EVENT_PATROL_POINT).value == stage % 2);
    EXPECT(agent_state(world, guard).activity == PHX_ACTIVITY_PATROLLING);

    patrol.pause_min = -1;
    INVALID(phx_agents_patrol(world, &patrol, &guard, 1, NULL, 0), "pause's minimum is -1");
    INVALID(phx_patrol_def_init(&patrol, 0), "size is 0");
    close_world(world);
}

static void a_guard_goes_to_its_ward(void) {
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    const PhxAgentId agents[] = {spawn_at(world, &def, 0, 0), spawn_at(world, &def, 1500, 0)};
    PhxGuardDef guard;
    INVALID(phx_guard_def_init(NULL, sizeof guard), "null");
    OK(phx_guard_def_init(&guard, sizeof guard));
    OK(phx_agents_guard(world, &guard, agents, 1, &agents[1], 1));
    run_steps(world, 120);
    EXPECT(agent_state(world, agents[0]).activity == PHX_ACTIVITY_GUARDING);
    EXPECT(is_within(agent_state(world, agents[0]).position, 1220, 0, 60));

    INVALID(phx_agents_guard(world, &guard, agents, 1, agents, 2), "wards has 2 entries");
    guard.distance = -1;
    INVALID(phx_agents_guard(world, &guard, agents, 1, &agents[1], 1), "distance is -1");
    close_world(world);
}

static void a_building_is_struck_at_its_outline(void) {
    PhxWorld *world = open_world();
    PhxAgentDef def = default_agent();
    const PhxAgentId soldier = spawn_at(world, &def, -1500, 500);
    def.footprint = (PhxFootprint){4, {{-300, -800}, {300, -800}, {300, 800}, {-300, 800}}};
    PhxAgentId hall = spawn_at(world, &def, 0, 0);
    OK(phx_agents_chase(world, &soldier, 1, &hall, 1));
    run_until(world, PHX_EVENT_IN_RANGE);
    EXPECT(is_within(agent_state(world, soldier).position, -375, 500, 30));

    def.footprint.count = PHX_MAX_FOOTPRINT_CORNERS + 1;
    INVALID(phx_agents_spawn(world, &def, &(PhxVec3){0, 0, 0}, 1, &hall), "footprint.count is 33");
    close_world(world);
}

void test_chase(void) {
    an_ordered_chase_ends_back_at_the_post();
    an_attack_move_fights_and_goes_on();
    a_patrol_goes_round();
    a_guard_goes_to_its_ward();
    a_building_is_struck_at_its_outline();
}
