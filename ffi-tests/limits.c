// Each limit is refused before the work begins: under these caps, a call that tried it would end the process.
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "check.h"

static const PhxVec3 origin = {0, 0, 0};

static void cap(int resource, rlim_t most) {
    const struct rlimit limit = {most, most};
    EXPECT(setrlimit(resource, &limit) == 0);
}

// An array that cannot be read, for counts that must be refused unseen.
static void *untouchable(void) {
    void *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(page != MAP_FAILED);
    return page;
}

static void agents(PhxWorld *world) {
    const PhxAgentDef def = default_agent();
    FAILS(phx_agents_spawn(world, &def, untouchable(), PHX_MAX_AGENTS + 1, untouchable()), PHX_ERROR_LIMIT, "2000000");
    FAILS(phx_agents_stop(world, untouchable(), PHX_MAX_AGENTS + 1), PHX_ERROR_LIMIT, "2000000");

    spawn_at(world, &def, 0, 0);
    PhxVec3 *positions = calloc(PHX_MAX_AGENTS, sizeof *positions);
    EXPECT(positions);
    FAILS(phx_agents_spawn(world, &def, positions, PHX_MAX_AGENTS, untouchable()), PHX_ERROR_LIMIT, "2000000");
    free(positions);
}

static void formations(PhxWorld *world) {
    PhxFormationDef def = default_formation();
    PhxFormationHandle handle = 0;
    const size_t count = PHX_MAX_FORMATION_AGENTS + 1;
    PhxAgentId *ids = calloc(count, sizeof *ids);
    EXPECT(ids);
    FAILS(phx_formation_request(world, &def, ids, count, &handle), PHX_ERROR_LIMIT, "200000");
    FAILS(phx_formation_lattice(&def, count, untouchable()), PHX_ERROR_LIMIT, "200000");
    def.shape = PHX_SHAPE_SLOTS;
    def.points = untouchable();
    def.point_count = 1 << 30;
    FAILS(phx_formation_request(world, &def, ids, 1, &handle), PHX_ERROR_LIMIT, "limit");
    free(ids);
}

static void coordinates(PhxWorld *world) {
    const PhxAgentDef def = default_agent();
    const PhxMoveDef move = default_move();
    const PhxVec3 beyond = {PHX_MAX_COORDINATE + 1, 0, 0};
    const PhxVec2 corners[] = {{0, 0}, {beyond.x, 0}, {0, 100}};
    PhxAgentId agent = spawn_at(world, &def, 0, 0);
    INVALID(phx_agents_spawn(world, &def, &beyond, 1, &agent), "2000000");
    INVALID(phx_agents_move(world, &move, &agent, 1, &beyond, 1), "2000000");
    INVALID(phx_agents_teleport(world, &agent, 1, &beyond, 1), "2000000");
    INVALID(phx_obstacle_add(world, 1, corners, COUNT(corners)), "2000000");
}

static void maps(PhxWorld *world) {
    const uint32_t sides[] = {PHX_MAX_MAP_SIDE + 1, 65536, UINT32_MAX};
    PhxMapDef def;
    OK(phx_map_def_init(&def, sizeof def));
    for (size_t i = 0; i < COUNT(sides); ++i) {
        def.columns = def.rows = sides[i];
        FAILS(phx_map_set(world, &def, NULL, 0, NULL, 0), PHX_ERROR_LIMIT, "4096");
    }
    def.columns = def.rows = PHX_MAX_MAP_SIDE;
    const size_t cells = (size_t)def.columns * def.rows;
    FAILS(phx_map_set(world, &def, untouchable(), cells + 1, NULL, 0), PHX_ERROR_LIMIT, "limit");
}

static void snapshots(PhxWorld *world) {
    size_t size = 0;
    FAILS(phx_snapshot_save(world, 0, untouchable(), (1u << 30) + 1, NULL, 0, &size), PHX_ERROR_LIMIT, "limit");
}

static void combat(PhxWorld *world) {
    PhxAgentDef def = default_agent();
    const uint32_t amount = 1;
    PhxHitDef hit;
    OK(phx_hit_def_init(&hit, sizeof hit));
    def.weapons.count = PHX_MAX_WEAPONS + 1;
    FAILS(phx_agents_spawn(world, &def, &origin, 1, untouchable()), PHX_ERROR_LIMIT, "8");
    def = default_agent();
    def.footprint.count = PHX_MAX_FOOTPRINT_CORNERS + 1;
    INVALID(phx_agents_spawn(world, &def, &origin, 1, untouchable()), "32");
    FAILS(phx_agents_hit(world, &hit, untouchable(), PHX_MAX_AGENTS + 1, &amount, 1), PHX_ERROR_LIMIT, "2000000");
    INVALID(phx_area_hit(world, &hit, (PhxVec2){0, 0}, 100, 1000000001), "1000000000");
    static const uint32_t percent[64 * 65];
    FAILS(phx_world_set_damage_table(world, 64, percent, COUNT(percent)), PHX_ERROR_LIMIT, "64");
    FAILS(phx_world_set_damage_table(world, 64, untouchable(), 1U << 30U), PHX_ERROR_LIMIT, "limit");
}

static void fog(PhxWorld *world) {
    const PhxVec2 center = {0, 0};
    size_t count = 0;
    PhxFogDef def;
    OK(phx_fog_def_init(&def, sizeof def));
    def.cell_size = 49;
    INVALID(phx_fog_set(world, &def), "50");
    def.cell_size = 50;
    OK(phx_fog_set(world, &def));
    PhxAgentDef hawk = default_agent();
    hawk.vision = 50001;
    INVALID(phx_agents_spawn(world, &hawk, &origin, 1, untouchable()), "50000");
    FAILS(phx_fog_read(world, 0, center, 4097, 4097, untouchable(), 1U << 30U, &count), PHX_ERROR_LIMIT, "4096");
    INVALID(phx_fog_reveal(world, 0, center, 4097 * def.cell_size, 0), "204800");
    for (int reveal = 0; reveal < 4096; ++reveal) OK(phx_fog_reveal(world, 0, center, 100, 1));
    FAILS(phx_fog_reveal(world, 0, center, 100, 1), PHX_ERROR_LIMIT, "4096");
    OK(phx_fog_clear(world));
    OK(phx_fog_set(world, &def));
    for (int reveal = 0; reveal < 4; ++reveal) OK(phx_fog_reveal(world, 0, center, 4096 * def.cell_size, 1));
    FAILS(phx_fog_reveal(world, 0, center, 100, 1), PHX_ERROR_LIMIT, "67108864");
    OK(phx_fog_clear(world));
}

static void ground(PhxWorld *world) {
    const size_t count = PHX_MAX_AGENTS + 1;
    void *any = untouchable();
    PhxMapDef map;
    PhxWalkerDef walker;
    OK(phx_map_def_init(&map, sizeof map));
    OK(phx_walker_def_init(&walker, sizeof walker));
    map.columns = map.rows = 1;
    FAILS(phx_map_set_with_surfaces(world, &map, NULL, 0, NULL, 0, NULL, 0, any, 257), PHX_ERROR_LIMIT, "256");
    FAILS(phx_ground_find_paths(world, &walker, any, any, count, any, sizeof(PhxPath), NULL, 0, NULL), PHX_ERROR_LIMIT,
          "2000000");
    FAILS(phx_ground_can_reach(world, &walker, any, any, count, any), PHX_ERROR_LIMIT, "2000000");
    walker.movement_kind = 16;
    INVALID(phx_routes_prepare(world, &walker), "less than 16");
}

static void squads(PhxWorld *world) {
    static PhxAgentId men[PHX_MAX_SQUADS + 1];
    static PhxVec3 places[COUNT(men)];
    const PhxAgentDef def = default_agent();
    const PhxFormationDef shape = default_formation();
    PhxSquadHandle squad = 0;
    OK(phx_formation_lattice(&shape, COUNT(men), places));
    OK(phx_agents_spawn(world, &def, places, COUNT(men), men));
    FAILS(phx_squad_form(world, &shape, men, PHX_MAX_SQUAD_MEMBERS + 1, &squad), PHX_ERROR_LIMIT, "10000");
    PhxFormationDef intricate = shape;
    intricate.points = places;
    intricate.point_count = PHX_MAX_SQUAD_MEMBERS + 1;
    FAILS(phx_squad_form(world, &intricate, men, 1, &squad), PHX_ERROR_LIMIT, "points");

    // A squad that is named again and again costs no more.
    static PhxSquadHandle repeats[100000];
    OK(phx_squad_form(world, &shape, men, PHX_MAX_SQUAD_MEMBERS, &squad));
    FAILS(phx_squad_reshape(world, squad, &intricate), PHX_ERROR_LIMIT, "points");
    for (size_t i = 0; i < COUNT(repeats); ++i) repeats[i] = squad;
    OK(phx_squads_disband(world, repeats, COUNT(repeats)));

    for (size_t i = 0; i < PHX_MAX_SQUADS; ++i) OK(phx_squad_form(world, &shape, &men[i], 1, &squad));
    FAILS(phx_agents_join_squad(world, men, PHX_MAX_SQUAD_MEMBERS, squad, NULL), PHX_ERROR_LIMIT, "10000");
    FAILS(phx_squad_form(world, &shape, &men[PHX_MAX_SQUADS], 1, &squad), PHX_ERROR_LIMIT, "65536");
    FAILS(phx_squads_halt(world, untouchable(), PHX_MAX_AGENTS + 1), PHX_ERROR_LIMIT, "limit");

    PhxMarchDef march;
    OK(phx_march_def_init(&march, sizeof march));
    march.queue = 1;
    for (int leg = 0; leg <= PHX_MAX_SQUAD_WAYPOINTS; ++leg)
        OK(phx_squads_march(world, &march, &squad, 1, &places[leg], 1));
    FAILS(phx_squads_march(world, &march, &squad, 1, &origin, 1), PHX_ERROR_LIMIT, "4096");
}

static void sessions(void) {
    PhxWorldDef def;
    PhxSession *host = NULL;
    PhxPeer guest = 0;
    OK(phx_world_def_init(&def, sizeof def));
    def.thread_count = def.network = 1;
    PhxWorld *world = open_world_with(&def);
    OK(phx_session_create(&host));
    INVALID(phx_session_host(host, world, 121), "120");
    OK(phx_session_host(host, world, 120));
    FAILS(phx_session_admit(host, world, untouchable(), (1U << 30U) + 1, &guest), PHX_ERROR_LIMIT, "limit");
    while (guest < 1023) OK(phx_session_admit(host, world, NULL, 0, &guest));
    FAILS(phx_session_admit(host, world, NULL, 0, &guest), PHX_ERROR_LIMIT, "1024");
    OK(phx_session_destroy(host));
    close_world(world);
}

static uint64_t bytes_for_a_pair(float reach) {
    const PhxAgentDef def = default_agent();
    const PhxMoveDef move = default_move();
    PhxWorld *world = open_world();
    const PhxAgentId pair[] = {spawn_at(world, &def, -reach, -reach), spawn_at(world, &def, reach, reach)};
    OK(phx_agents_move(world, &move, pair, 2, &origin, 1));
    run_steps(world, 300);
    uint64_t bytes = 0;
    OK(phx_world_memory(world, &bytes));
    close_world(world);
    return bytes;
}

int main(void) {
    cap(RLIMIT_AS, 128u << 20);
    cap(RLIMIT_CPU, 10);
    PhxWorld *world = open_world();
    agents(world);
    formations(world);
    coordinates(world);
    maps(world);
    snapshots(world);
    combat(world);
    fog(world);
    ground(world);
    squads(world);
    close_world(world);
    sessions();
    // Below the limits, cost follows the work and not the extent.
    EXPECT(bytes_for_a_pair(PHX_MAX_COORDINATE) <= 2 * bytes_for_a_pair(100));
    return 0;
}
