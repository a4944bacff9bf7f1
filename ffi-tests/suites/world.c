// Versions, and the life of a world.
#include <stdio.h>
#include <string.h>

#include "check.h"
#include "suites.h"

static void versions_match_the_header(void) {
    char text[32];
    snprintf(text, sizeof text, "%d.%d.%d", PHX_VERSION_MAJOR, PHX_VERSION_MINOR, PHX_VERSION_PATCH);
    EXPECT(phx_version() == PHX_VERSION);
    EXPECT(strncmp(phx_version_string(), text, strlen(text)) == 0);
    EXPECT(phx_simulation_version() > 0);
    EXPECT(phx_last_error()[0] == '\0');
}

// Two rows of agents change places.
static uint64_t play(uint32_t threads, PhxSimd simd, uint64_t seed) {
    PhxWorldDef def;
    OK(phx_world_def_init(&def, sizeof def));
    def.thread_count = threads;
    def.simd = simd;
    def.seed = seed;
    def.tick_rate = 20;
    PhxWorld *world = NULL;
    OK(phx_world_create(&def, &world));

    const PhxAgentDef agent = default_agent();
    const PhxMoveDef move = default_move();
    const PhxVec3 ends[] = {{8000, 0, 0}, {0, 0, 0}};
    PhxAgentId agents[40];
    spawn_row(world, &agent, 40, agents);
    OK(phx_agents_move(world, &move, agents, 20, &ends[0], 1));
    OK(phx_agents_move(world, &move, agents + 20, 20, &ends[1], 1));
    run_steps(world, 50);

    const PhxWorldState state = world_state(world);
    EXPECT(state.tick == 50 && state.tick_rate == 20 && state.agent_count == 40 && state.stall == PHX_STALL_NONE);
    const uint64_t hash = hash_of(world);
    OK(phx_world_destroy(world));
    return hash;
}

static void only_the_seed_changes_the_hash(void) {
    const uint64_t hash = play(1, PHX_SIMD_AUTO, 7);
    EXPECT(play(3, PHX_SIMD_BASELINE, 7) == hash);
    EXPECT(play(1, PHX_SIMD_AUTO, 8) != hash);
}

static void a_bad_definition_creates_nothing(void) {
    PhxWorldDef good;
    OK(phx_world_def_init(&good, sizeof good));
    PhxWorld *world = NULL;
    INVALID(phx_world_create(NULL, &world), "def is null");
    INVALID(phx_world_create(&good, NULL), "world is null");
    PhxWorldDef def = good;
    def.tick_rate = 0;
    INVALID(phx_world_create(&def, &world), "tick_rate is 0");
    def = good;
    def.thread_count = UINT32_MAX;
    INVALID(phx_world_create(&def, &world), "thread_count is 4294967295");
    def = good;
    def.simd = 7;
    INVALID(phx_world_create(&def, &world), "simd is 7");
    def = good;
    def.max_events = UINT64_MAX;
    INVALID(phx_world_create(&def, &world), "max_events");
    EXPECT(world == NULL);
}

static void bad_pointers_are_refused(void) {
    PhxWorld *world = open_world();
    PhxWorld *misaligned = (PhxWorld *)((char *)world + 1);
    uint64_t room[2] = {0, 0};
    INVALID(phx_world_step(NULL), "world is null");
    INVALID(phx_world_step(misaligned), "aligned");
    INVALID(phx_world_wait(NULL), "world is null");
    INVALID(phx_world_destroy(misaligned), "aligned");
    INVALID(phx_world_hash(world, NULL), "hash is null");
    INVALID(phx_world_hash(world, (uint64_t *)((char *)room + 1)), "aligned");
    INVALID(phx_world_read(world, NULL, sizeof(PhxWorldState)), "state is null");
    INVALID(phx_world_set_log_callback(NULL, NULL, NULL), "world is null");
    EXPECT(is_filled(room, sizeof room, 0));

    OK(phx_world_step(world));
    EXPECT(strstr(phx_last_error(), "phx_world_set_log_callback") != NULL);
    OK(phx_world_destroy(NULL));
    close_world(world);
}

static void a_step_reports_its_passes(void) {
    PhxWorld *world = open_world();
    PhxPassTime times[32];
    size_t count = 1;
    OK(phx_world_pass_times(world, times, sizeof times[0], 32, &count));
    EXPECT(count == 0);

    const PhxAgentDef agent = default_agent();
    PhxAgentId agents[40];
    spawn_row(world, &agent, 40, agents);
    run_steps(world, 1);
    OK(phx_world_pass_times(world, times, sizeof times[0], 32, &count));
    uint64_t total = 0;
    int avoids = 0;
    for (size_t pass = 0; pass < count; pass++) {
        total += times[pass].nanoseconds;
        avoids += strcmp(times[pass].name, "avoid") == 0;
    }
    EXPECT(total > 0 && avoids == 1);

    size_t needed = 0;
    FAILS(phx_world_pass_times(world, times, sizeof times[0], 1, &needed), PHX_ERROR_SHORT_BUFFER, "times");
    EXPECT(needed == count);
    INVALID(phx_world_pass_times(world, NULL, sizeof times[0], 32, &count), "times is null");
    INVALID(phx_world_pass_times(world, times, sizeof times[0], 32, NULL), "count is null");
    INVALID(phx_world_pass_times(NULL, times, sizeof times[0], 32, &count), "world is null");
    close_world(world);
}

typedef struct Passes {
    PhxPassTime begun[32];
    size_t count, ends;
} Passes;

static void note_pass(void *user, const char *name) {
    Passes *passes = user;
    if (name == NULL) passes->ends++;
    else if (passes->count < 32) memcpy(passes->begun[passes->count++].name, name, strlen(name) + 1);
}

static void a_profiler_hears_of_each_pass(void) {
    PhxWorld *world = open_world();
    const PhxAgentDef agent = default_agent();
    PhxAgentId agents[4];
    spawn_row(world, &agent, 4, agents);
    Passes passes = {0};
    OK(phx_world_set_pass_callback(world, note_pass, &passes));
    run_steps(world, 1);

    PhxPassTime times[32];
    size_t count = 0;
    OK(phx_world_pass_times(world, times, sizeof times[0], 32, &count));
    EXPECT(count > 0 && passes.count == count && passes.ends == 1);
    for (size_t pass = 0; pass < count; pass++) EXPECT(strcmp(times[pass].name, passes.begun[pass].name) == 0);

    OK(phx_world_set_pass_callback(world, NULL, NULL));
    run_steps(world, 1);
    EXPECT(passes.ends == 1);
    INVALID(phx_world_set_pass_callback(NULL, note_pass, &passes), "world is null");
    close_world(world);
}

static void a_debugger_learns_why_agents_stand(void) {
    PhxWorld *world = open_world();
    PhxAgentDef agent = default_agent();
    const PhxAgentId walker = spawn_at(world, &agent, 0, 0);
    agent.host_driven = 1;
    const PhxAgentId agents[] = {walker, spawn_at(world, &agent, 0, 900), 0};
    PhxMoveDef move;
    OK(phx_move_def_init(&move, sizeof move));
    move.attack = move.queue = 1;
    for (int leg = 1; leg <= 2; leg++) OK(phx_agents_move(world, &move, &walker, 1, &(PhxVec3){3000.0F * (float)leg, 0, 0}, 1));
    run_steps(world, 10);

    PhxOrderState orders[3];
    GIVES(phx_agents_read_orders(world, agents, 3, orders, sizeof *orders), PHX_SOME_STALE);
    EXPECT(orders[0].holdup == PHX_HOLDUP_NONE && orders[0].goal_count == 2 && orders[0].goal.x == 3000 && orders[0].attack);
    EXPECT(orders[1].holdup == PHX_HOLDUP_HOST_DRIVEN && orders[1].goal_count == 0 && orders[2].id == 0);
    INVALID(phx_agents_read_orders(world, agents, 2, NULL, sizeof *orders), "states is null");

    PhxAgentState states[2];
    OK(phx_agents_read(world, agents, 2, states, sizeof *states));
    EXPECT(!states[0].host_driven && states[1].host_driven);
    close_world(world);
}

void test_world(void) {
    versions_match_the_header();
    only_the_seed_changes_the_hash();
    a_bad_definition_creates_nothing();
    bad_pointers_are_refused();
    a_step_reports_its_passes();
    a_profiler_hears_of_each_pass();
    a_debugger_learns_why_agents_stand();
}
