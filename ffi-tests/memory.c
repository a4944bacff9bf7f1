// Each large request is tried with ever more memory until it works. Before that it must fail cleanly, and not abort.
// It needs Linux and glibc.
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "check.h"

enum { ARMY = 100000, FORMATION = 20000, SIDE = 1024, MEBIBYTE = 1 << 20 };

static PhxWorld *world;
static PhxSession *host, *guest_session;
static PhxAgentId army[ARMY];
static PhxVec3 places[ARMY];
static uint8_t costs[SIDE * SIDE];
static float heights[SIDE * SIDE];
static char bytes[32 * MEBIBYTE];
static size_t size;

static rlim_t mapped_bytes(void) {
    char line[256];
    FILE *file = fopen("/proc/self/statm", "r");
    EXPECT(file && fgets(line, sizeof line, file));
    fclose(file);
    return strtoul(line, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

static PhxResult with_room(rlim_t room, PhxResult (*request)(void)) {
    struct rlimit before;
    EXPECT(getrlimit(RLIMIT_AS, &before) == 0);
    const struct rlimit capped = {mapped_bytes() + room, before.rlim_max};
    EXPECT(setrlimit(RLIMIT_AS, &capped) == 0);
    const PhxResult result = request();
    EXPECT(setrlimit(RLIMIT_AS, &before) == 0);
    return result;
}

static void fails_cleanly_until_it_works(PhxResult (*request)(void)) {
    const uint64_t hash = hash_of(world);
    rlim_t room = MEBIBYTE;
    PhxResult result = with_room(room, request);
    EXPECT(result == PHX_ERROR_SYSTEM);
    while (result == PHX_ERROR_SYSTEM) {
        EXPECT(strstr(phx_last_error(), "not enough memory"));
        EXPECT(hash_of(world) == hash && room < 1024 * (rlim_t)MEBIBYTE);
        room += room / 8;
        result = with_room(room, request);
    }
    OK(result);
}

static PhxResult set_map(void) {
    PhxMapDef def;
    OK(phx_map_def_init(&def, sizeof def));
    def.columns = def.rows = SIDE;
    def.origin = (PhxVec2){-50.0f * SIDE, -50.0f * SIDE};
    return phx_map_set(world, &def, costs, COUNT(costs), heights, COUNT(heights));
}

static PhxResult lay_out(void) {
    const PhxFormationDef def = default_formation();
    return phx_formation_lattice(&def, ARMY, places);
}

static PhxResult spawn(void) {
    const PhxAgentDef soldier = default_agent();
    return phx_agents_spawn(world, &soldier, places, ARMY, army);
}

static PhxResult spawn_armed(void) {
    PhxAgentDef soldier = default_agent();
    soldier.health = soldier.sight_enable = soldier.chase_enable = soldier.charge_enable = 1;
    soldier.weapons.count = PHX_MAX_WEAPONS;
    return phx_agents_spawn(world, &soldier, places, ARMY, army);
}

static PhxResult form_squad(void) {
    const PhxFormationDef def = default_formation();
    PhxSquadHandle squad = 0;
    return phx_squad_form(world, &def, army, PHX_MAX_SQUAD_MEMBERS, &squad);
}

static PhxResult reveal(void) { return phx_fog_reveal(world, 0, (PhxVec2){0, 0}, 400000, 1); }

static PhxResult read_fog(void) {
    return phx_fog_read(world, 0, (PhxVec2){0, 0}, 4096, 4096, (PhxVisibility *)bytes, sizeof bytes, &size);
}

static PhxResult admit(void) {
    PhxPeer guest = 0;
    return phx_session_admit(host, world, NULL, 0, &guest);
}

static PhxResult join(void) {
    PhxBool restored = 0;
    return phx_session_receive(guest_session, world, PHX_HOST_PEER, bytes, size, &restored);
}

static PhxResult form(void) {
    const PhxFormationDef def = default_formation();
    PhxFormationHandle handle = 0;
    const PhxResult result = phx_formation_request(world, &def, army, FORMATION, &handle);
    return result < 0 ? result : phx_formation_wait(world, handle);
}

static PhxResult save(void) { return phx_snapshot_save(world, 0, NULL, 0, bytes, sizeof bytes, &size); }
static PhxResult restore(void) { return phx_snapshot_restore(world, bytes, size); }
static PhxResult end_packet(void) { return phx_packet_end(world, 5, 0, 0, bytes, sizeof bytes, &size); }
static PhxResult submit(void) { return phx_packet_submit(world, bytes, size); }

static void wage_war(void) {
    PhxWorldDef def;
    PhxFogDef fog;
    OK(phx_world_def_init(&def, sizeof def));
    OK(phx_fog_def_init(&fog, sizeof fog));
    def.thread_count = def.network = 1;
    world = open_world_with(&def);
    OK(phx_fog_set(world, &fog));
    fails_cleanly_until_it_works(spawn_armed);
    fails_cleanly_until_it_works(form_squad);
    fails_cleanly_until_it_works(reveal);
    fails_cleanly_until_it_works(read_fog);
    OK(phx_fog_clear(world));

    OK(phx_session_create(&host));
    OK(phx_session_create(&guest_session));
    OK(phx_session_host(host, world, 2));
    fails_cleanly_until_it_works(admit);
    OK(phx_session_take_message(host, 1, bytes, sizeof bytes, &size));
    fails_cleanly_until_it_works(join);
    OK(phx_session_destroy(host));
    OK(phx_session_destroy(guest_session));
    close_world(world);
}

int main(void) {
    // Blocks that were freed must go back to the system, or they would serve the next request.
    mallopt(M_MMAP_THRESHOLD, 64 << 10);
    mallopt(M_ARENA_MAX, 1);
    world = open_world();
    memset(costs, 1, sizeof costs);
    fails_cleanly_until_it_works(set_map);
    fails_cleanly_until_it_works(lay_out);
    fails_cleanly_until_it_works(spawn);
    fails_cleanly_until_it_works(form);

    fails_cleanly_until_it_works(save);
    OK(phx_map_clear(world));
    fails_cleanly_until_it_works(restore);

    OK(phx_packet_begin(world));
    fails_cleanly_until_it_works(set_map);
    fails_cleanly_until_it_works(end_packet);
    fails_cleanly_until_it_works(submit);
    close_world(world);
    wage_war();
    return 0;
}
