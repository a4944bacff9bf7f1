// Draining events.
#include "check.h"
#include "suites.h"

static void a_small_buffer_gets_them_in_parts(void) {
    PhxWorld *world = open_world();
    PhxAgentDef def = default_agent();
    PhxAgentId agents[3];
    def.user = 42;
    run_steps(world, 5);
    spawn_row(world, &def, 3, agents);

    PhxEvent events[2];
    size_t count = 99;
    INVALID(phx_events_drain(world, NULL, sizeof events[0], 2, &count), "events is null");
    INVALID(phx_events_drain(world, events, sizeof events[0], 2, NULL), "count is null");
    INVALID(phx_events_drain(world, events, 0, 2, &count), "stride is 0");
    EXPECT(count == 99 && world_state(world).event_count == 3);

    OK(phx_events_drain(world, events, sizeof events[0], 2, &count));
    EXPECT(count == 2 && events[0].agent == agents[0] && events[1].agent == agents[1]);
    EXPECT(events[0].kind == PHX_EVENT_SPAWNED && events[0].tick == 5 && events[0].value == 42 && !events[0].other);
    OK(phx_events_drain(world, events, sizeof events[0], 2, &count));
    EXPECT(count == 1 && events[0].agent == agents[2] && world_state(world).event_count == 0);
    close_world(world);
}

static void overflow_is_counted(void) {
    PhxWorldDef def;
    OK(phx_world_def_init(&def, sizeof def));
    def.max_events = 4;
    PhxWorld *world = NULL;
    OK(phx_world_create(&def, &world));
    const PhxAgentDef agent = default_agent();
    PhxAgentId agents[10];
    spawn_row(world, &agent, 10, agents);
    EXPECT(world_state(world).event_count == 4 && world_state(world).events_dropped == 6);
    OK(phx_world_destroy(world));
}

static void the_host_chooses_the_kinds(void) {
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    const PhxEventKind all[] = {PHX_ALL_EVENTS}, removed[] = {PHX_EVENT_REMOVED}, unknown[] = {PHX_EVENT_SPAWNED, 999};
    OK(phx_events_disable(world, all, 1));
    OK(phx_events_enable(world, removed, 1));
    INVALID(phx_events_enable(world, unknown, 2), "kinds[1] is 999");
    INVALID(phx_events_disable(world, NULL, 1), "kinds is null");

    PhxAgentId agents[3];
    spawn_row(world, &def, 3, agents);
    OK(phx_agents_remove(world, agents, 1));
    PhxEvent events[4];
    size_t count = 0;
    OK(phx_events_drain(world, events, sizeof events[0], 4, &count));
    EXPECT(count == 1 && events[0].kind == PHX_EVENT_REMOVED && world_state(world).events_dropped == 0);
    close_world(world);
}

void test_events(void) {
    a_small_buffer_gets_them_in_parts();
    overflow_is_counted();
    the_host_chooses_the_kinds();
}
