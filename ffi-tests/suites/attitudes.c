// Attitudes between teams, and the solver callback.
#include "check.h"
#include "suites.h"

typedef struct {
    PhxAttitude answer; // Of a lower team toward a higher one. All other pairs are friendly.
    int questions;
} Diplomacy;

static PhxAttitude solve(void *user, PhxTeam from, PhxTeam to) {
    Diplomacy *diplomacy = user;
    ++diplomacy->questions;
    return from < to ? diplomacy->answer : PHX_ATTITUDE_FRIENDLY;
}

static PhxAttitude between(PhxWorld *world, PhxTeam from, PhxTeam to) {
    PhxAttitude attitude = 99;
    OK(phx_team_attitude(world, from, to, &attitude));
    return attitude;
}

static void the_solver_is_asked_only_when_set_or_invalidated(void) {
    PhxWorld *world = open_world();
    Diplomacy diplomacy = {PHX_ATTITUDE_NEUTRAL, 0};
    OK(phx_world_set_attitude_solver(world, solve, &diplomacy));
    diplomacy.answer = PHX_ATTITUDE_HOSTILE;
    run_steps(world, 2);
    EXPECT(between(world, 1, 255) == PHX_ATTITUDE_NEUTRAL && between(world, 255, 1) == PHX_ATTITUDE_FRIENDLY);
    EXPECT(diplomacy.questions == 256 * 256);
    OK(phx_world_invalidate_attitudes(world));
    EXPECT(between(world, 1, 255) == PHX_ATTITUDE_HOSTILE);

    const PhxTeam teams[] = {5, 2, 5};
    diplomacy.questions = 0;
    OK(phx_world_declare_teams(world, teams, COUNT(teams)));
    EXPECT(diplomacy.questions == 4);
    EXPECT(between(world, 5, 2) == PHX_ATTITUDE_FRIENDLY && between(world, 255, 1) == PHX_ATTITUDE_HOSTILE);

    OK(phx_world_set_attitude_solver(world, NULL, NULL));
    OK(phx_world_invalidate_attitudes(world));
    EXPECT(between(world, 2, 2) == PHX_ATTITUDE_NEUTRAL && between(world, 255, 1) == PHX_ATTITUDE_NEUTRAL);
    OK(phx_world_set_attitude_solver(world, solve, &diplomacy));
    OK(phx_world_reset_attitude_solver(world));
    OK(phx_world_invalidate_attitudes(world));
    EXPECT(between(world, 2, 2) == PHX_ATTITUDE_FRIENDLY && between(world, 5, 2) == PHX_ATTITUDE_HOSTILE);
    EXPECT(between(world, PHX_TEAM_UNAFFILIATED, 2) == PHX_ATTITUDE_NEUTRAL && diplomacy.questions == 8);
    close_world(world);
}

static void a_restored_world_needs_its_solver_again(void) {
    PhxWorld *world = open_world();
    Diplomacy diplomacy = {PHX_ATTITUDE_NEUTRAL, 0};
    OK(phx_team_set_attitude(world, 1, 1, PHX_ATTITUDE_HOSTILE));
    PhxWorld *restored = open_copy(world);
    OK(phx_world_invalidate_attitudes(restored));
    close_world(restored);

    OK(phx_world_set_attitude_solver(world, solve, &diplomacy));
    restored = open_copy(world);
    diplomacy.answer = PHX_ATTITUDE_HOSTILE;
    OK(phx_world_invalidate_attitudes(world));
    FAILS(phx_world_invalidate_attitudes(restored), PHX_ERROR_WRONG_STATE, "phx_world_set_attitude_solver");
    OK(phx_world_set_attitude_solver(restored, solve, &diplomacy));
    EXPECT(hash_of(restored) == hash_of(world));

    // Answers that a packet is about to take away are no fault.
    OK(phx_packet_begin(world));
    OK(phx_world_reset_attitude_solver(world));
    OK(phx_world_invalidate_attitudes(world));
    close_world(restored);
    close_world(world);
}

static void an_entry_outranks_the_solver(void) {
    PhxWorld *world = open_world();
    PhxAgentDef def = default_agent();
    const PhxAgentId first = spawn_at(world, &def, 0, 0);
    def.team = 1;
    const PhxAgentId second = spawn_at(world, &def, 500, 0);
    PhxAttitude attitude = 99;
    OK(phx_team_set_attitude(world, 0, 1, PHX_ATTITUDE_FRIENDLY));
    OK(phx_world_set_attitude_solver(world, NULL, NULL));
    OK(phx_agent_attitude(world, first, second, &attitude));
    EXPECT(attitude == PHX_ATTITUDE_FRIENDLY && between(world, 1, 0) == PHX_ATTITUDE_NEUTRAL);
    OK(phx_team_clear_attitude(world, 0, 1));
    EXPECT(between(world, 0, 1) == PHX_ATTITUDE_NEUTRAL);

    FAILS(phx_agent_attitude(world, first, 0, &attitude), PHX_ERROR_STALE, "");
    INVALID(phx_team_attitude(world, 257, 0, &attitude), "from is 257");
    INVALID(phx_team_set_attitude(world, 0, 1, 3), "attitude is 3");
    INVALID(phx_team_clear_attitude(world, 0, PHX_TEAM_UNAFFILIATED), "to is 256");
    INVALID(phx_world_declare_teams(world, &(PhxTeam){65536}, 1), "65536");
    INVALID(phx_world_reset_attitude_solver(NULL), "world is null");
    close_world(world);
}

static void a_bad_answer_keeps_the_old_solver(void) {
    PhxWorld *world = open_world();
    Diplomacy good = {PHX_ATTITUDE_NEUTRAL, 0};
    Diplomacy bad = {3, 0};
    OK(phx_world_set_attitude_solver(world, solve, &good));
    FAILS(phx_world_set_attitude_solver(world, solve, &bad), PHX_ERROR_CALLBACK, "team 0 toward team 1");
    OK(phx_world_invalidate_attitudes(world));
    EXPECT(bad.questions == 2 && good.questions == 2 * 256 * 256);
    good.answer = 256;
    FAILS(phx_world_invalidate_attitudes(world), PHX_ERROR_CALLBACK, "answer is 256");
    EXPECT(between(world, 0, 1) == PHX_ATTITUDE_NEUTRAL);
    close_world(world);
}

static PhxAttitude call_back_in(void *user, PhxTeam from, PhxTeam to) {
    PhxWorld **worlds = user;
    PhxAttitude attitude = 99;
    FAILS(phx_team_attitude(worlds[0], from, to, &attitude), PHX_ERROR_BUSY, "callback");
    FAILS(phx_world_step(worlds[0]), PHX_ERROR_BUSY, "callback");
    FAILS(phx_world_destroy(worlds[0]), PHX_ERROR_BUSY, "callback");
    return between(worlds[1], from, to);
}

static void a_solver_may_use_another_world_but_not_its_own(void) {
    PhxWorld *worlds[] = {open_world(), open_world()};
    OK(phx_team_set_attitude(worlds[1], 3, 3, PHX_ATTITUDE_HOSTILE));
    OK(phx_world_declare_teams(worlds[0], &(PhxTeam){3}, 1));
    OK(phx_world_set_attitude_solver(worlds[0], call_back_in, worlds));
    EXPECT(between(worlds[0], 3, 3) == PHX_ATTITUDE_HOSTILE && world_state(worlds[0]).tick == 0);
    close_world(worlds[0]);
    close_world(worlds[1]);
}

static void the_whole_table_is_one_call(void) {
    static uint8_t table[256 * 256];
    size_t count = 0;
    PhxWorld *world = open_world();
    OK(phx_team_set_attitude(world, 2, 255, PHX_ATTITUDE_NEUTRAL));
    FAILS(phx_teams_read_attitudes(world, table, 256, &count), PHX_ERROR_SHORT_BUFFER, "attitudes");
    OK(phx_teams_read_attitudes(world, table, COUNT(table), &count));
    EXPECT(count == COUNT(table) && table[2 * 256 + 255] == PHX_ATTITUDE_NEUTRAL);
    EXPECT(table[255 * 256 + 2] == PHX_ATTITUDE_HOSTILE && table[count - 1] == PHX_ATTITUDE_FRIENDLY);
    close_world(world);
}

void test_attitudes(void) {
    the_whole_table_is_one_call();
    the_solver_is_asked_only_when_set_or_invalidated();
    a_restored_world_needs_its_solver_again();
    an_entry_outranks_the_solver();
    a_bad_answer_keeps_the_old_solver();
    a_solver_may_use_another_world_but_not_its_own();
}
