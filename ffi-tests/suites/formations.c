// Formation requests in both modes of delivery.
#include <math.h>

#include "check.h"
#include "suites.h"

enum { SQUAD = 9 };

static PhxFormationHandle request(PhxWorld *world, const PhxAgentId *agents, size_t count, uint32_t max_ticks) {
    PhxFormationDef def = default_formation();
    def.center = (PhxVec3){800, 2000, 0};
    def.direction = (PhxVec2){0, 5};
    def.spacing = (PhxVec2){200, 200};
    def.max_ticks = max_ticks;
    PhxFormationHandle handle = 0;
    OK(phx_formation_request(world, &def, agents, count, &handle));
    return handle;
}

static void a_timed_result_appears_on_its_tick(PhxWorld *world, const PhxAgentId *agents) {
    const uint32_t start = world_state(world).tick;
    const PhxFormationHandle handle = request(world, agents, SQUAD, 4);
    GIVES(phx_formation_wait(world, handle), PHX_PENDING);
    FAILS(phx_formation_march(world, handle), PHX_ERROR_WRONG_STATE, "pending");
    run_steps(world, 3);
    GIVES(phx_formation_poll(world, handle), PHX_PENDING);
    EXPECT(run_until(world, PHX_EVENT_FORMATION_READY).value == handle && world_state(world).tick == start + 4);
    OK(phx_formation_poll(world, handle));

    PhxFormationState state;
    OK(phx_formation_read(world, handle, &state, sizeof state));
    EXPECT(state.agent_count == SQUAD && !state.grew && state.facing.y == 1.0f);
    OK(phx_formation_march(world, handle));
    FAILS(phx_formation_read(world, handle, &state, sizeof state), PHX_ERROR_STALE, "handle");
    run_steps(world, 300);
    for (int i = 0; i < SQUAD; ++i) {
        const PhxAgentState agent = agent_state(world, agents[i]);
        EXPECT(is_within(agent.position, 800, 2000, 350) && fabsf(agent.yaw - 90) < 1);
    }
}

static void a_local_result_needs_no_step(PhxWorld *world, const PhxAgentId *agents) {
    const PhxAgentId selection[] = {agents[2], stale_id(world), agents[0], agents[2], agents[1]};
    const uint64_t hash = hash_of(world);
    const PhxFormationHandle handle = request(world, selection, COUNT(selection), 0);
    OK(phx_formation_wait(world, handle));

    PhxAgentId placed[3] = {0};
    PhxVec3 goals[3] = {{0, 0, 0}};
    size_t count = 0;
    FAILS(phx_formation_take(world, handle, placed, goals, 2, &count), PHX_ERROR_SHORT_BUFFER, "needs 3");
    INVALID(phx_formation_take(world, handle, placed, NULL, 3, &count), "goals is null");
    EXPECT(count == 3 && is_filled(placed, sizeof placed, 0) && is_filled(goals, sizeof goals, 0));
    OK(phx_formation_take(world, handle, placed, goals, 3, &count));
    EXPECT(count == 3 && placed[0] == agents[2] && placed[1] == agents[0] && placed[2] == agents[1]);
    EXPECT(is_within(goals[2], 800, 2000, 300) && hash_of(world) == hash);
    FAILS(phx_formation_poll(world, handle), PHX_ERROR_STALE, "taken");
}

static void an_empty_result_marches_nobody(PhxWorld *world) {
    const PhxAgentId dead = stale_id(world);
    const PhxFormationHandle handle = request(world, &dead, 1, 0);
    OK(phx_formation_wait(world, handle));
    OK(phx_formation_march(world, handle));
}

static void a_cancelled_request_is_stale(PhxWorld *world, const PhxAgentId *agents) {
    for (uint32_t max_ticks = 0; max_ticks < 2; ++max_ticks) {
        const PhxFormationHandle handle = request(world, agents, SQUAD, max_ticks);
        OK(phx_formation_cancel(world, handle));
        FAILS(phx_formation_cancel(world, handle), PHX_ERROR_STALE, "cancelled");
        FAILS(phx_formation_wait(world, handle), PHX_ERROR_STALE, "cancelled");
    }
    FAILS(phx_formation_poll(world, 0), PHX_ERROR_STALE, "handle 0");
}

static void a_bad_request_gives_no_handle(PhxWorld *world, const PhxAgentId *agents) {
    PhxFormationDef def = default_formation();
    PhxFormationHandle handle = 0;
    def.max_ticks = 1;
    INVALID(phx_formation_request(world, &def, agents, SQUAD, NULL), "handle is null");
    INVALID(phx_formation_request(world, &def, agents, 0, &handle), "");
    FAILS(phx_formation_request(world, &def, agents, PHX_MAX_FORMATION_AGENTS + 1, &handle), PHX_ERROR_LIMIT, "200000");
    def.rank_count = 2;
    INVALID(phx_formation_request(world, &def, agents, SQUAD, &handle), "ranks is null");
    def.ranks = (const uint8_t[]){0, 1};
    INVALID(phx_formation_request(world, &def, agents, SQUAD, &handle), "ranks");
    EXPECT(handle == 0);
}

static void in_the_background_a_lack_of_room_fails_the_poll(PhxWorld *world, const PhxAgentId *agents) {
    PhxFormationDef def = default_formation();
    PhxFormationHandle handle = 0;
    PhxFormationState state;
    def.in_background = 1;
    OK(phx_formation_request(world, &def, agents, SQUAD, &handle));
    OK(phx_formation_wait(world, handle));
    OK(phx_formation_read(world, handle, &state, sizeof state));
    EXPECT(state.agent_count == SQUAD);

    def.region = (PhxVec2){120, 120};
    def.may_grow = 0;
    OK(phx_formation_request(world, &def, agents, SQUAD, &handle));
    INVALID(phx_formation_wait(world, handle), "too few usable slots");
    def.in_background = 2;
    INVALID(phx_formation_request(world, &def, agents, SQUAD, &handle), "in_background");
}

// Whether the worker is late is up to the scheduler, so this checks what must hold either way.
static void a_stall_names_its_cause_and_changes_nothing(void) {
    enum { ARMY = 3000 };
    static PhxAgentId agents[ARMY];
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    spawn_row(world, &def, ARMY, agents);
    const PhxFormationHandle handle = request(world, agents, ARMY, 1);
    const uint64_t hash = hash_of(world);
    if (phx_world_step(world) == PHX_STALLED) {
        const PhxWorldState state = world_state(world);
        EXPECT(state.stall == PHX_STALL_FORMATION && state.stall_value == handle && hash_of(world) == hash);
        run_steps(world, 1);
    }
    EXPECT(world_state(world).tick == 1 && world_state(world).stall == PHX_STALL_NONE);
    OK(phx_formation_poll(world, handle));

    request(world, agents, ARMY, 0);
    close_world(world); // With work pending.
}

void test_formations(void) {
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    PhxAgentId agents[SQUAD];
    spawn_row(world, &def, SQUAD, agents);
    a_timed_result_appears_on_its_tick(world, agents);
    a_local_result_needs_no_step(world, agents);
    an_empty_result_marches_nobody(world);
    a_cancelled_request_is_stale(world, agents);
    a_bad_request_gives_no_handle(world, agents);
    in_the_background_a_lack_of_room_fails_the_poll(world, agents);
    close_world(world);
    a_stall_names_its_cause_and_changes_nothing();
}
