// Orders, and the other ways to move agents.
#include <math.h>

#include "check.h"
#include "suites.h"

static void a_stale_id_takes_its_own_goal_along(void) {
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    const PhxAgentId agents[] = {stale_id(world), spawn_at(world, &def, 0, 0)};
    const PhxVec3 goals[] = {{-2000, 0, 0}, {2000, 0, 0}};
    PhxMoveDef move = default_move();
    move.acceptance_radius = 10;
    move.facing = (PhxVec2){0, -1};
    OK(phx_agents_move(world, &move, agents, 2, goals, 2));
    run_steps(world, 30);
    PhxAgentState state = agent_state(world, agents[1]);
    EXPECT(state.activity == PHX_ACTIVITY_MOVING && state.velocity.x > 500 && is_within(state.goal, 2000, 0, 0));
    EXPECT(state.previous_position.x < state.position.x);

    EXPECT(run_until(world, PHX_EVENT_ARRIVED).agent == agents[1]);
    run_steps(world, 30);
    state = agent_state(world, agents[1]);
    EXPECT(state.activity == PHX_ACTIVITY_IDLE && is_within(state.position, 2000, 0, 15) && fabsf(state.yaw + 90) < 1);
    close_world(world);
}

static void a_queued_goal_comes_after_the_first(void) {
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    const PhxAgentId agent = spawn_at(world, &def, 0, 0);
    const PhxVec3 goals[] = {{2000, 0, 0}, {2000, 2000, 0}};
    PhxMoveDef move = default_move();
    OK(phx_agents_move(world, &move, &agent, 1, &goals[0], 1));
    move.queue = 1;
    OK(phx_agents_move(world, &move, &agent, 1, &goals[1], 1));
    run_steps(world, 45);
    EXPECT(fabsf(agent_state(world, agent).position.y) < 50);
    run_until(world, PHX_EVENT_ARRIVED);
    EXPECT(is_within(agent_state(world, agent).position, 2000, 2000, 110));
    close_world(world);
}

static void matched_speeds_hold_the_quick_back(void) {
    PhxWorld *world = open_world();
    PhxAgentDef def = default_agent();
    const PhxAgentId quick = spawn_at(world, &def, 0, 0);
    def.speed = 200;
    const PhxAgentId agents[] = {quick, spawn_at(world, &def, 0, 500)};
    const PhxVec3 goals[] = {{3000, 0, 0}, {3000, 500, 0}};
    PhxMoveDef move = default_move();
    move.match_speed = 1;
    OK(phx_agents_move(world, &move, agents, 2, goals, 2));
    run_steps(world, 30);
    EXPECT(agent_state(world, quick).velocity.x < 300);
    close_world(world);
}

static void a_persistent_move_outlasts_its_stuck_time(void) {
    PhxWorld *world = open_world();
    PhxAgentDef def = default_agent();
    def.speed = 0;
    const PhxAgentId agent = spawn_at(world, &def, 0, 0);
    PhxMoveDef move = default_move();
    move.stuck_time = 1;
    move.persist = 1;
    OK(phx_agents_move(world, &move, &agent, 1, &(PhxVec3){5000, 0, 0}, 1));
    run_steps(world, 90);
    EXPECT(agent_state(world, agent).activity == PHX_ACTIVITY_MOVING);
    move.persist = 0;
    OK(phx_agents_move(world, &move, &agent, 1, &(PhxVec3){5000, 0, 0}, 1));
    EXPECT(run_until(world, PHX_EVENT_STUCK).agent == agent);
    close_world(world);
}

static void hold_interrupts_and_stop_releases(void) {
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    const PhxMoveDef move = default_move();
    const PhxAgentId agent = spawn_at(world, &def, 0, 0);
    OK(phx_agents_move(world, &move, &agent, 1, &(PhxVec3){5000, 0, 0}, 1));
    OK(phx_agents_hold(world, &agent, 1));
    EXPECT(run_until(world, PHX_EVENT_INTERRUPTED).agent == agent);
    EXPECT(agent_state(world, agent).activity == PHX_ACTIVITY_HOLDING);
    OK(phx_agents_stop(world, &agent, 1));
    EXPECT(agent_state(world, agent).activity == PHX_ACTIVITY_IDLE);
    close_world(world);
}

static void the_host_places_agents(void) {
    PhxWorld *world = open_world();
    PhxAgentDef def = default_agent();
    const PhxAgentId agent = spawn_at(world, &def, 0, 0);
    OK(phx_agents_teleport(world, &agent, 1, &(PhxVec3){900, 700, 0}, 1));
    EXPECT(agent_state(world, agent).teleported && is_within(agent_state(world, agent).position, 900, 700, 0));
    OK(phx_agents_displace(world, &agent, 1, &(PhxVec2){100, -200}, 1));
    EXPECT(is_within(agent_state(world, agent).position, 1000, 500, 0.1f));

    def.host_driven = 1;
    const PhxAgentId hero = spawn_at(world, &def, 0, 0);
    OK(phx_agents_drive(world, &hero, 1, &(PhxVec3){10, 0, 0}, NULL));
    run_steps(world, 1);
    EXPECT(is_within(agent_state(world, hero).position, 10, 0, 0.01f));
    OK(phx_agents_drive(world, &hero, 1, &(PhxVec3){20, 0, 0}, &(PhxVec2){0, 1}));
    run_steps(world, 1);
    EXPECT(fabsf(agent_state(world, hero).yaw - 90) < 0.1f);
    close_world(world);
}

static void a_bad_order_moves_nobody(void) {
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    const PhxVec3 points[] = {{500, 0, 0}, {600, 0, 0}, {0, INFINITY, 0}};
    PhxMoveDef move = default_move();
    PhxAgentId agents[3];
    spawn_row(world, &def, 3, agents);
    INVALID(phx_agents_move(world, &move, agents, 3, points, 3), "goals[2]");
    INVALID(phx_agents_move(world, &move, agents, 3, points, 2), "goals");
    INVALID(phx_agents_move(world, NULL, agents, 3, points, 1), "def is null");
    move.stuck_time = NAN;
    INVALID(phx_agents_move(world, &move, agents, 3, points, 1), "stuck_time is NaN");
    move.queue = UINT32_MAX;
    INVALID(phx_agents_move(world, &move, agents, 3, points, 1), "queue is 4294967295");
    INVALID(phx_agents_stop(world, NULL, 3), "agents is null");
    FAILS(phx_agents_hold(world, agents, PHX_MAX_AGENTS + 1), PHX_ERROR_LIMIT, "2000001");
    INVALID(phx_agents_teleport(world, agents, 3, points, 3), "positions[2]");
    INVALID(phx_agents_displace(world, agents, 3, &(PhxVec2){NAN, 0}, 1), "NaN");
    INVALID(phx_agents_drive(world, agents, 3, points, NULL), "positions[2]");
    close_world(world);
}

void test_orders(void) {
    a_stale_id_takes_its_own_goal_along();
    a_queued_goal_comes_after_the_first();
    matched_speeds_hold_the_quick_back();
    a_persistent_move_outlasts_its_stuck_time();
    hold_interrupts_and_stop_releases();
    the_host_places_agents();
    a_bad_order_moves_nobody();
}
