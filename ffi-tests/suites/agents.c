// Spawning, changing, removing and reading agents.
#include <math.h>
#include <string.h>

#include "check.h"
#include "suites.h"

enum { ARMY = 100000 };

// The fields of the first release end here. Those after them are tested from their declarations, in src/ffi.
#define FIRST_RELEASE_BYTES (offsetof(PhxAgentDef, sources) + sizeof(PhxSenseSet))

// A valid definition in which none of those fields has its default, and no two numbers are equal.
static PhxAgentDef unusual_agent(void) {
    const PhxAgentDef unusual = {
        .struct_size = sizeof unusual,
        9, 0x123456789ULL, 77, 31, 90, {120, 45}, 450, 900, 1100, 200, {0, 1}, 80, 6, 5, 0, 1, 1, 1, 320, 1,
        1,          60, 170, 0.5f, 1.5f, 0.75f, 8, 1, 3, 1, 2, 1.25f, 50,
        1, 1200, 1300, 70, 0, 140, 0.125f, 12, 3, 11, // Sight.
        1, 1400, 5, 13, 1, 6, 14, 1, 2, 15,           // Hearing, damage and touch.
        1, 1500, 2.5f, 1, 16, 0x300, 4, 17,           // The team, and custom senses.
        1, 210, 35, 1.75f, 1600, 18, 19, 0x15};       // Chase, memory and sources.
    PhxAgentDef def = default_agent();
    memcpy(&def, &unusual, FIRST_RELEASE_BYTES);
    return def;
}

static void every_setting_comes_back(void) {
    PhxWorld *world = open_world();
    const PhxAgentDef def = unusual_agent();
    PhxAgentDef read;
    const PhxAgentId agent = spawn_at(world, &def, 10, 20);
    OK(phx_agent_read_def(world, agent, &read, sizeof read));
    EXPECT(is_within((PhxVec3){read.facing.x, read.facing.y, 0}, 0, 1, 0.001f));
    read.facing = def.facing;
    EXPECT(same_bytes(&read, &def, sizeof def));

    const PhxAgentState state = agent_state(world, agent);
    EXPECT(state.id == agent && state.team == 9 && state.user == def.user && state.archetype == 77);
    EXPECT(state.radius == 31.0f && fabsf(state.yaw - 90.0f) < 0.1f && is_within(state.position, 10, 20, 0));
    close_world(world);
}

static void each_bit_changes_its_own_field(void) {
#define AT(field) offsetof(PhxAgentDef, field)
    const struct {
        PhxAgentFields bit;
        size_t start;
    } fields[] = {
        {PHX_FIELD_TEAM, AT(team)}, {PHX_FIELD_USER, AT(user)}, {PHX_FIELD_ARCHETYPE, AT(archetype)},
        {PHX_FIELD_RADIUS, AT(radius)}, {PHX_FIELD_HALF_HEIGHT, AT(half_height)}, {PHX_FIELD_AVOIDANCE, AT(avoidance)},
        {PHX_FIELD_SPEED, AT(speed)}, {PHX_FIELD_ACCELERATION, AT(acceleration)},
        {PHX_FIELD_DECELERATION, AT(deceleration)}, {PHX_FIELD_TURN_RATE, AT(turn_rate)},
        {PHX_FIELD_FACING, AT(facing)}, {PHX_FIELD_MASS, AT(mass)}, {PHX_FIELD_LAYERS, AT(layers)},
        {PHX_FIELD_MASK, AT(mask)}, {PHX_FIELD_MOVABLE, AT(movable)}, {PHX_FIELD_STOPPED, AT(stopped)},
        {PHX_FIELD_HOST_DRIVEN, AT(host_driven)}, {PHX_FIELD_FLYING, AT(flying)},
        {PHX_FIELD_FLIGHT_HEIGHT, AT(flight_height)}, {PHX_FIELD_LOCK_Z, AT(lock_z)},
        {PHX_FIELD_RETURN, AT(return_enable)}, {PHX_FIELD_SIGHT, AT(sight_enable)},
        {PHX_FIELD_HEARING, AT(hearing_enable)}, {PHX_FIELD_DAMAGE, AT(damage_enable)},
        {PHX_FIELD_TOUCH, AT(touch_enable)}, {PHX_FIELD_TEAM_SENSE, AT(team_sense_enable)},
        {PHX_FIELD_CUSTOM, AT(custom_senses)}, {PHX_FIELD_CHASE, AT(chase_enable)}, {PHX_FIELD_MEMORY, AT(memory)},
        {PHX_FIELD_SOURCES, AT(sources)}, {0, FIRST_RELEASE_BYTES}};
#undef AT
    PhxWorld *world = open_world();
    const PhxAgentDef plain = default_agent();
    const PhxAgentDef unusual = unusual_agent();
    for (size_t i = 0; fields[i].bit != 0; ++i) {
        const PhxAgentId agent = spawn_at(world, &plain, 0, 0);
        const size_t start = fields[i].start;
        EXPECT(phx_agent_all_fields() & fields[i].bit);
        PhxAgentDef expected = plain;
        PhxAgentDef read;
        memcpy((char *)&expected + start, (const char *)&unusual + start, fields[i + 1].start - start);
        OK(phx_agents_change(world, &unusual, fields[i].bit, &agent, 1));
        OK(phx_agent_read_def(world, agent, &read, sizeof read));
        EXPECT(same_bytes(&read, &expected, sizeof read));
    }
    close_world(world);
}

static void one_call_reads_an_army_with_its_dead(void) {
    static PhxVec3 positions[ARMY];
    static uint64_t users[ARMY];
    static PhxAgentId agents[ARMY];
    static PhxAgentState states[ARMY];
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    for (int i = 0; i < ARMY; ++i) {
        const int row = i / 400;
        positions[i] = (PhxVec3){100.0f * (float)(i % 400), 100.0f * (float)row, 0};
        users[i] = 5000U + (unsigned)i;
    }
    OK(phx_agents_spawn_with_users(world, &def, positions, users, ARMY, agents));
    OK(phx_agents_read(world, agents, ARMY, states, sizeof states[0]));
    for (int i = 0; i < ARMY; ++i) EXPECT(states[i].user == users[i] && states[i].position.y == positions[i].y);

    OK(phx_agents_remove(world, &agents[3], 1));
    GIVES(phx_agents_read(world, agents, ARMY, states, sizeof states[0]), PHX_SOME_STALE);
    EXPECT(is_filled(&states[3], sizeof states[3], 0) && states[3].activity == PHX_ACTIVITY_NONE);
    EXPECT(states[4].id == agents[4] && states[4].activity == PHX_ACTIVITY_IDLE);

    size_t count = 0;
    FAILS(phx_agents_list(world, NULL, 0, &count), PHX_ERROR_SHORT_BUFFER, "needs 99999");
    EXPECT(count == ARMY - 1);
    OK(phx_agents_list(world, agents, count, &count));
    OK(phx_agents_read(world, agents, count, states, sizeof states[0]));
    close_world(world);
}

static void a_dead_agent_s_id_reaches_nobody(void) {
    PhxWorld *world = open_world();
    PhxAgentDef def = default_agent();
    const PhxAgentId agent = spawn_at(world, &def, 0, 0);
    PhxBool exists = 0;
    OK(phx_agents_kill(world, &agent, 1, 1.0f));
    run_steps(world, 15);
    OK(phx_agent_exists(world, agent, &exists));
    EXPECT(exists && agent_state(world, agent).activity == PHX_ACTIVITY_DYING);
    EXPECT(run_until(world, PHX_EVENT_REMOVED).agent == agent);

    const PhxAgentId heir = spawn_at(world, &def, 0, 0);
    OK(phx_agents_remove(world, &agent, 1));
    OK(phx_agent_exists(world, agent, &exists));
    EXPECT(!exists && agent_state(world, heir).id == heir);

    PhxAgentState state;
    memset(&state, 0xAB, sizeof state);
    FAILS(phx_agent_read(world, agent, &state, sizeof state), PHX_ERROR_STALE, "");
    FAILS(phx_agent_read(world, 0, &state, sizeof state), PHX_ERROR_STALE, "");
    FAILS(phx_agent_read_def(world, UINT64_MAX, &def, sizeof def), PHX_ERROR_STALE, "");
    EXPECT(is_filled(&state, sizeof state, 0xAB));
    close_world(world);
}

static void a_bad_spawn_adds_nobody(void) {
    PhxWorld *world = open_world();
    const PhxVec3 positions[] = {{0, 0, 0}, {NAN, 0, 0}};
    PhxAgentId agents[2] = {0, 0};
    PhxAgentDef def = default_agent();
    INVALID(phx_agents_spawn(world, &def, positions, 2, agents), "positions[1]");
    INVALID(phx_agents_spawn(world, &def, NULL, 1, agents), "positions is null");
    INVALID(phx_agents_spawn(world, &def, positions, 1, NULL), "agents is null");
    INVALID(phx_agents_spawn_with_users(world, &def, positions, NULL, 1, agents), "users is null");
    FAILS(phx_agents_spawn(world, &def, positions, SIZE_MAX, agents), PHX_ERROR_LIMIT, "2000000");
    def.radius = NAN;
    INVALID(phx_agents_spawn(world, &def, positions, 1, agents), "radius is NaN");
    def.team = 65536;
    INVALID(phx_agents_spawn(world, &def, positions, 1, agents), "team is 65536");
    def = default_agent();
    def.flying = 2;
    INVALID(phx_agents_spawn(world, &def, positions, 1, agents), "flying is 2");
    EXPECT(is_filled(agents, sizeof agents, 0) && world_state(world).event_count == 0);
    close_world(world);
}

static void other_bad_arguments_are_refused(void) {
    PhxWorld *world = open_world();
    PhxAgentDef def = default_agent();
    PhxAgentId agents[2];
    size_t count = 0;
    spawn_row(world, &def, 2, agents);
    def.speed = -1;
    def.movable = 9;
    INVALID(phx_agents_change(world, &def, PHX_FIELD_SPEED | PHX_FIELD_MASS, agents, 2), "speed is -1");
    INVALID(phx_agents_change(world, &def, 1ULL << 63, agents, 2), "fields is 0x8000000000000000");
    OK(phx_agents_change(world, &def, PHX_FIELD_MASS, agents, 2));
    INVALID(phx_agents_kill(world, agents, 2, NAN), "seconds");
    INVALID(phx_agents_remove(world, (const PhxAgentId *)((char *)agents + 1), 1), "aligned");
    INVALID(phx_agents_read(world, agents, 2, NULL, sizeof(PhxAgentState)), "states is null");
    INVALID(phx_agents_list(world, agents, SIZE_MAX, &count), "capacity");
    INVALID(phx_agent_exists(world, agents[0], NULL), "exists is null");
    OK(phx_agents_remove(world, NULL, 0));
    OK(phx_agents_read(world, NULL, 0, NULL, sizeof(PhxAgentState)));
    close_world(world);
}

void test_agents(void) {
    every_setting_comes_back();
    each_bit_changes_its_own_field();
    one_call_reads_an_army_with_its_dead();
    a_dead_agent_s_id_reaches_nobody();
    a_bad_spawn_adds_nobody();
    other_bad_arguments_are_refused();
}
