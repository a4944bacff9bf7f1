// Every struct that can grow, at every size that an older caller could have compiled it with.
#include <string.h>

#include "check.h"
#include "suites.h"

enum { GARBAGE = 0xAB, AGENTS = 3 };

typedef union Record {
    uint64_t aligned;
    uint8_t bytes[2 * sizeof(PhxAgentDef)];
} Record;

static const PhxVec3 goal = {900, 0, 0};
static PhxAgentId agents[AGENTS];
static PhxFormationHandle handle;

// Two teams that see each other, with events to drain and a formation to read.
static PhxWorld *open_battle(void) {
    PhxWorld *world = open_world();
    PhxAgentDef def = default_agent();
    def.sight_enable = def.hearing_enable = def.return_enable = 1;
    def.sight_interval = 0;
    spawn_row(world, &def, AGENTS, agents);
    def.team = 1;
    OK(phx_agents_change(world, &def, PHX_FIELD_TEAM, agents + 1, AGENTS - 1));
    OK(phx_map_set(world, &(PhxMapDef){sizeof(PhxMapDef), 20, 20, 100, {-1000, -1000}, 45}, NULL, 0, NULL, 0));
    const PhxFormationDef formation = default_formation();
    OK(phx_formation_request(world, &formation, agents, AGENTS, &handle));
    OK(phx_formation_wait(world, handle));
    run_steps(world, 2);
    return world;
}

typedef enum Kind { WORLD, AGENT, MOVE, STIMULUS, PATROL, MAP, PATCH, FORMATION, FILTER, KINDS } Kind;

static const size_t def_sizes[KINDS] = {
    sizeof(PhxWorldDef), sizeof(PhxAgentDef), sizeof(PhxMoveDef),      sizeof(PhxStimulusDef), sizeof(PhxPatrolDef),
    sizeof(PhxMapDef),   sizeof(PhxPatchDef), sizeof(PhxFormationDef), sizeof(PhxFilterDef),
};

static uint64_t hash_of_new_world(const PhxWorldDef *def) {
    PhxWorld *world = NULL;
    OK(phx_world_create(def, &world));
    const uint64_t hash = hash_of(world);
    OK(phx_world_destroy(world));
    return hash;
}

// Fills the first `size` bytes of a definition, uses it, and gives a number that stands for all that came of it.
static uint64_t use_def(Kind kind, void *def, size_t size) {
    PhxWorld *world = open_battle();
    const uint8_t cost = 3;
    PhxAgentId found[AGENTS];
    size_t count = 0;
    switch (kind) {
    case WORLD:
        OK(phx_world_def_init(def, size));
        OK(phx_world_mix_checksum(world, hash_of_new_world(def)));
        break;
    case AGENT:
        OK(phx_agent_def_init(def, size));
        OK(phx_agents_spawn(world, def, &goal, 1, found));
        break;
    case MOVE:
        OK(phx_move_def_init(def, size));
        OK(phx_agents_move(world, def, agents, AGENTS, &goal, 1));
        break;
    case STIMULUS:
        OK(phx_stimulus_def_init(def, size));
        OK(phx_stimuli_report(world, def, 1));
        break;
    case PATROL:
        OK(phx_patrol_def_init(def, size));
        OK(phx_agents_patrol(world, def, agents, AGENTS, NULL, 0));
        break;
    case MAP:
        OK(phx_map_def_init(def, size));
        ((PhxMapDef *)def)->columns = ((PhxMapDef *)def)->rows = 9;
        OK(phx_map_set(world, def, NULL, 0, NULL, 0));
        break;
    case PATCH:
        OK(phx_patch_def_init(def, size));
        ((PhxPatchDef *)def)->columns = ((PhxPatchDef *)def)->rows = 1;
        OK(phx_map_patch(world, def, &cost, 1, NULL, 0));
        break;
    case FORMATION:
        OK(phx_formation_def_init(def, size));
        OK(phx_formation_request(world, def, agents, AGENTS, &handle));
        OK(phx_formation_wait(world, handle));
        OK(phx_formation_march(world, handle));
        break;
    default:
        OK(phx_filter_def_init(def, size));
        OK(phx_agents_find_in_circle(world, def, (PhxVec2){0, 0}, 300, found, AGENTS, &count));
    }
    const uint64_t outcome = hash_of(world) + count;
    close_world(world);
    return outcome;
}

static int can_end_at(Kind kind, size_t size) {
    // These have no default for their columns and rows.
    if (kind == MAP || kind == PATCH) return size >= 12;
    const int is_among_pointers =
        size > offsetof(PhxFormationDef, points) && size < offsetof(PhxFormationDef, in_background);
    return kind != FORMATION || !is_among_pointers || size % sizeof(void *) == 0;
}

static void definitions_get_the_other_defaults(void) {
    Record def;
    for (int kind = 0; kind < KINDS; ++kind) {
        const uint64_t expected = use_def((Kind)kind, &def, def_sizes[kind]);
        for (size_t size = 4; size < def_sizes[kind]; size += 4) {
            if (!can_end_at((Kind)kind, size)) continue;
            memset(&def, GARBAGE, sizeof def);
            EXPECT(use_def((Kind)kind, &def, size) == expected);
            EXPECT(is_filled(def.bytes + size, sizeof def - size, GARBAGE));
        }
    }
}

enum { OUTPUT_KINDS = 12 };

// Writes records of one kind, `size` bytes apart, and gives their number.
static size_t read_records(int kind, void *out, size_t size) {
    static uint8_t bytes[1 << 16];
    PhxWorld *world = open_battle();
    size_t count = 1, byte_count = 0;
    switch (kind) {
    case 0: OK(phx_world_read(world, out, size)); break;
    case 1: OK(phx_agents_read(world, agents, count = AGENTS, out, size)); break;
    case 2: OK(phx_agents_read_return(world, agents, count = AGENTS, out, size)); break;
    case 3: OK(phx_agents_read_targets(world, agents, count = AGENTS, out, size)); break;
    case 4: OK(phx_agent_read(world, agents[1], out, size)); break;
    case 5: OK(phx_agent_read_memories(world, agents[0], out, size, 8, &count)); break;
    case 6: OK(phx_events_drain(world, out, size, 8, &count)); break;
    case 7: OK(phx_formation_read(world, handle, out, size)); break;
    case 8: OK(phx_formation_debug_lines(world, handle, PHX_DEBUG_ASSIGNMENT, out, size, 8, &count)); break;
    case 9: OK(phx_agents_cast_ray(world, NULL, goal, (PhxVec3){0, 0, 50}, out, size)); break;
    case 10:
        OK(phx_snapshot_save(world, 0, NULL, 0, bytes, sizeof bytes, &byte_count));
        OK(phx_snapshot_read(bytes, byte_count, out, size));
        break;
    default:
        OK(phx_packet_begin(world));
        OK(phx_packet_end(world, 5, 6, 7, bytes, sizeof bytes, &byte_count));
        OK(phx_packet_read(bytes, byte_count, out, size));
    }
    close_world(world);
    return count;
}

static void outputs_are_cut_to_size(void) {
    // More than any of the structs has.
    enum { WHOLE = 128 };
    Record whole, cut;
    for (int kind = 0; kind < OUTPUT_KINDS; ++kind) {
        const size_t count = read_records(kind, &whole, WHOLE);
        EXPECT(count > 0 && !is_filled(&whole, WHOLE, 0));
        for (size_t size = 4; size <= sizeof(PhxAgentState); size += 4) {
            memset(&cut, GARBAGE, sizeof cut);
            EXPECT(read_records(kind, &cut, size) == count);
            for (size_t i = 0; i < count; ++i) EXPECT(same_bytes(cut.bytes + i * size, whole.bytes + i * WHOLE, size));
            EXPECT(is_filled(cut.bytes + count * size, sizeof cut - count * size, GARBAGE));
        }
    }
}

void test_shorter(void) {
    definitions_get_the_other_defaults();
    outputs_are_cut_to_size();
}
