// Each field of a definition in turn holds all ones: a NaN, or an integer past any range. It must be refused.
#include <stdio.h>
#include <string.h>

#include "check.h"
#include "suites.h"

static PhxWorld *world;
static PhxAgentId agents[2];
static PhxSquadHandle squad;

// Spoils the words of `def` from byte `first` to byte `end`, and then makes the call unspoilt.
static void spoil_each_word(PhxResult (*call)(const void *def), void *def, size_t first, size_t end, int line) {
    for (size_t offset = first; offset < end; offset += sizeof(uint32_t)) {
        uint8_t *word = (uint8_t *)def + offset, sound[sizeof(uint32_t)];
        const uint64_t hash = hash_of(world);
        memcpy(sound, word, sizeof sound);
        memset(word, 0xFF, sizeof sound);
        const PhxResult result = call(def);
        const int is_refused = result == PHX_ERROR_INVALID_ARGUMENT || result == PHX_ERROR_LIMIT;
        if (!is_refused) fprintf(stderr, "got %d with all ones at byte %zu\n", (int)result, offset);
        expect_at(is_refused && hash_of(world) == hash, "a refusal that changes nothing", __FILE__, line);
        memcpy(word, sound, sizeof sound);
    }
    gives_at(call(def), PHX_OK, "the sound call", __FILE__, line);
}

#define OFFSET(def, field) (size_t)((char *)&(def).field - (char *)&(def))
#define SPOIL(call, def, first, last) \
    spoil_each_word(call, &(def), OFFSET(def, first), OFFSET(def, last) + sizeof((def).last), __LINE__)
#define SPOIL_FROM(call, def, first) spoil_each_word(call, &(def), OFFSET(def, first), sizeof(def), __LINE__)

static PhxResult spawn(const void *def) {
    PhxAgentId agent = 0;
    return phx_agents_spawn(world, def, &(PhxVec3){700, 700, 0}, 1, &agent);
}

static PhxResult change(const void *def) { return phx_agents_change(world, def, phx_agent_all_fields(), agents, 1); }

static void agent_settings(PhxResult (*call)(const void *def)) {
    PhxAgentDef def = default_agent();
    def.weapons.count = 2;
    SPOIL(call, def, movement_kind, weapons.items[1]);
    SPOIL(call, def, hills_hide, targeting_priority);
    // Between them lie two masks, of which every bit is a kind.
    SPOIL_FROM(call, def, targeting_spread);
    def.footprint = (PhxFootprint){3, {{-50, -50}, {50, -50}, {0, 50}}};
    SPOIL(call, def, vision, footprint.corners[2]);
}

static PhxResult hit(const void *def) { return phx_area_hit(world, def, (PhxVec2){0, 0}, 100, 1); }
static PhxResult set_fog(const void *def) { return phx_fog_set(world, def); }
static PhxResult guard(const void *def) { return phx_agents_guard(world, def, agents, 1, agents + 1, 1); }
static PhxResult march(const void *def) { return phx_squads_march(world, def, &squad, 1, &(PhxVec3){0, 0, 0}, 1); }

static void orders(void) {
    const PhxFormationDef shape = default_formation();
    PhxHitDef hit_def;
    PhxFogDef fog_def;
    PhxGuardDef guard_def;
    PhxMarchDef march_def;
    OK(phx_hit_def_init(&hit_def, sizeof hit_def));
    OK(phx_fog_def_init(&fog_def, sizeof fog_def));
    OK(phx_guard_def_init(&guard_def, sizeof guard_def));
    OK(phx_march_def_init(&march_def, sizeof march_def));
    // Any id will do as the source.
    SPOIL(hit, hit_def, heals, heals);
    SPOIL_FROM(hit, hit_def, damage_type);
    SPOIL_FROM(set_fog, fog_def, cell_size);
    SPOIL_FROM(guard, guard_def, distance);
    OK(phx_squad_form(world, &shape, agents, 2, &squad));
    SPOIL_FROM(march, march_def, facing);
}

static PhxResult set_surface(const void *def) {
    PhxMapDef map;
    OK(phx_map_def_init(&map, sizeof map));
    map.columns = map.rows = 20;
    return phx_map_set_with_surfaces(world, &map, NULL, 0, NULL, 0, NULL, 0, def, 1);
}

static PhxResult add_gate(const void *def) {
    const PhxVec2 corners[] = {{900, 900}, {1100, 900}, {1000, 1100}};
    return phx_obstacle_add_with(world, def, 1, corners, COUNT(corners));
}

static PhxResult prepare_routes(const void *def) { return phx_routes_prepare(world, def); }

static PhxResult look(const void *def) {
    const PhxVec2 point = {50, 50};
    PhxBool is_visible = 0;
    return phx_ground_lines_of_sight(world, def, &point, &point, 1, &is_visible);
}

static void ground(void) {
    PhxSurfaceDef surface;
    PhxObstacleDef gate;
    PhxWalkerDef walker;
    PhxSightLineDef line;
    OK(phx_surface_def_init(&surface, sizeof surface));
    OK(phx_obstacle_def_init(&gate, sizeof gate));
    OK(phx_walker_def_init(&walker, sizeof walker));
    OK(phx_sight_line_def_init(&line, sizeof line));
    SPOIL_FROM(look, line, from_height);
    SPOIL_FROM(set_surface, surface, open_to);
    SPOIL_FROM(add_gate, gate, open_to);
    SPOIL_FROM(prepare_routes, walker, radius);
}

void test_fields(void) {
    const PhxAgentDef def = default_agent();
    world = open_world();
    spawn_row(world, &def, COUNT(agents), agents);
    orders();
    ground();
    agent_settings(spawn);
    agent_settings(change);
    close_world(world);
}
