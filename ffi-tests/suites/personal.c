// The attitudes of single agents: their own solvers, and grudges.
#include "check.h"
#include "suites.h"

typedef struct {
    PhxAgentId traitor; // It gives `answer` about every team. The others are friendly to all.
    PhxAttitude answer;
    int questions;
} Plot;

static PhxAttitude solve(void *user, PhxAgentId observer, PhxTeam to) {
    Plot *plot = user;
    EXPECT(to <= 255);
    ++plot->questions;
    return observer == plot->traitor ? plot->answer : PHX_ATTITUDE_FRIENDLY;
}

static PhxAttitude between(PhxWorld *world, PhxAgentId from, PhxAgentId to) {
    PhxAttitude attitude = 99;
    OK(phx_agent_attitude(world, from, to, &attitude));
    return attitude;
}

static void an_agents_solver_is_asked_only_when_set_or_invalidated(void) {
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    PhxAgentId agents[3];
    spawn_row(world, &def, COUNT(agents), agents);
    const uint64_t before = hash_of(world);
    Plot plot = {agents[0], PHX_ATTITUDE_HOSTILE, 0};
    OK(phx_agents_set_attitude_solver(world, agents, 2, solve, &plot));
    EXPECT(plot.questions == 2 * 256 && hash_of(world) != before);
    EXPECT(between(world, agents[0], agents[1]) == PHX_ATTITUDE_HOSTILE);
    EXPECT(between(world, agents[1], agents[0]) == PHX_ATTITUDE_FRIENDLY);

    plot.answer = PHX_ATTITUDE_NEUTRAL;
    run_steps(world, 2);
    EXPECT(plot.questions == 2 * 256 && between(world, agents[0], agents[1]) == PHX_ATTITUDE_HOSTILE);
    OK(phx_world_declare_teams(world, &(PhxTeam){0}, 1));
    OK(phx_agents_invalidate_attitudes(world, agents, COUNT(agents)));
    EXPECT(plot.questions == 2 * 256 + 2 && between(world, agents[0], agents[1]) == PHX_ATTITUDE_NEUTRAL);

    plot.answer = 3;
    FAILS(phx_agents_invalidate_attitudes(world, agents, 2), PHX_ERROR_CALLBACK, "toward team 0");
    FAILS(phx_agents_set_attitude_solver(world, agents, 3, solve, &plot), PHX_ERROR_CALLBACK, "answer is 3");
    INVALID(phx_agents_set_attitude_solver(world, NULL, 1, solve, &plot), "agents is null");
    OK(phx_agents_set_attitude_solver(world, agents, 2, NULL, NULL));
    OK(phx_agents_invalidate_attitudes(world, agents, COUNT(agents)));
    EXPECT(between(world, agents[0], agents[1]) == PHX_ATTITUDE_FRIENDLY);
    close_world(world);
}

static void answers_without_their_solver_cannot_be_invalidated(void) {
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    PhxAgentId agents[2];
    spawn_row(world, &def, COUNT(agents), agents);
    Plot plot = {agents[0], PHX_ATTITUDE_FRIENDLY, 0};
    OK(phx_agents_set_attitude_solver(world, agents, 1, solve, &plot));
    PhxWorld *restored = open_copy(world);

    plot.answer = PHX_ATTITUDE_HOSTILE;
    OK(phx_agents_invalidate_attitudes(world, agents, 2));
    FAILS(phx_agents_invalidate_attitudes(restored, agents, 2), PHX_ERROR_WRONG_STATE, "phx_agents_set_attitude_solver");
    OK(phx_agents_invalidate_attitudes(restored, &agents[1], 1));
    OK(phx_agents_set_attitude_solver(restored, agents, 1, solve, &plot));
    OK(phx_agents_invalidate_attitudes(restored, agents, 2));
    EXPECT(hash_of(restored) == hash_of(world));

    // Answers that a packet is about to take away are no fault.
    OK(phx_packet_begin(world));
    OK(phx_agents_set_attitude_solver(world, agents, 1, NULL, NULL));
    OK(phx_agents_invalidate_attitudes(world, agents, 2));
    close_world(restored);
    close_world(world);
}

static PhxAttitude be_neutral(void *user, PhxTeam from, PhxTeam to) {
    (void)user, (void)from, (void)to;
    return PHX_ATTITUDE_NEUTRAL;
}

static void giving_solvers_back_after_a_restore_changes_nothing(void) {
    PhxWorld *world = open_world();
    PhxAgentDef def = default_agent();
    def.sight_enable = 1;
    PhxAgentId agents[2];
    spawn_row(world, &def, COUNT(agents), agents);
    Plot plot = {agents[0], PHX_ATTITUDE_FRIENDLY, 0};
    OK(phx_world_set_attitude_solver(world, be_neutral, NULL));
    OK(phx_agents_set_attitude_solver(world, agents, 1, solve, &plot));
    run_steps(world, 10);

    PhxWorld *restored = open_copy(world);
    OK(phx_world_set_attitude_solver(restored, be_neutral, NULL));
    OK(phx_agents_set_attitude_solver(restored, agents, 1, solve, &plot));
    EXPECT(hash_of(restored) == hash_of(world));
    close_world(restored);
    close_world(world);
}

static void a_grudge_outranks_the_solver_which_outranks_an_entry(void) {
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    PhxAgentId agents[3];
    spawn_row(world, &def, COUNT(agents), agents);
    Plot plot = {agents[0], PHX_ATTITUDE_NEUTRAL, 0};
    OK(phx_agents_set_grudge(world, agents, 1, &agents[1], 1, PHX_ATTITUDE_FRIENDLY));
    OK(phx_agents_set_attitude_solver(world, agents, 1, solve, &plot));
    OK(phx_team_set_attitude(world, 0, 0, PHX_ATTITUDE_HOSTILE));
    EXPECT(between(world, agents[0], agents[1]) == PHX_ATTITUDE_FRIENDLY);
    EXPECT(between(world, agents[0], agents[2]) == PHX_ATTITUDE_NEUTRAL);
    EXPECT(between(world, agents[1], agents[0]) == PHX_ATTITUDE_HOSTILE);
    OK(phx_agents_clear_grudge(world, agents, 1, &agents[1], 1));
    EXPECT(between(world, agents[0], agents[1]) == PHX_ATTITUDE_NEUTRAL);

    INVALID(phx_agents_set_grudge(world, agents, 1, agents, 1, 3), "attitude is 3");
    INVALID(phx_agents_clear_grudge(world, agents, 3, agents, 2), "toward has 2 entries");
    close_world(world);
}

static PhxAttitude call_back_in(void *user, PhxAgentId observer, PhxTeam to) {
    PhxAgentState state;
    (void)to;
    FAILS(phx_agent_read(user, observer, &state, sizeof state), PHX_ERROR_BUSY, "callback");
    FAILS(phx_agents_remove(user, &observer, 1), PHX_ERROR_BUSY, "callback");
    return PHX_ATTITUDE_HOSTILE;
}

static void an_agents_solver_may_not_use_its_world(void) {
    PhxWorld *worlds[] = {open_world(), open_world()};
    const PhxAgentDef def = default_agent();
    PhxAgentId agents[2];
    spawn_row(worlds[0], &def, COUNT(agents), agents);
    OK(phx_world_declare_teams(worlds[0], &(PhxTeam){0}, 1));
    OK(phx_agents_set_attitude_solver(worlds[0], agents, 1, call_back_in, worlds[0]));
    EXPECT(between(worlds[0], agents[0], agents[1]) == PHX_ATTITUDE_HOSTILE);
    close_world(worlds[0]);
    close_world(worlds[1]);
}

void test_personal(void) {
    an_agents_solver_is_asked_only_when_set_or_invalidated();
    answers_without_their_solver_cannot_be_invalidated();
    giving_solvers_back_after_a_restore_changes_nothing();
    a_grudge_outranks_the_solver_which_outranks_an_entry();
    an_agents_solver_may_not_use_its_world();
}
