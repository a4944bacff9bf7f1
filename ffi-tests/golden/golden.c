// Prints the golden hashes: golden FIXTURES [threads=N] [simd=N] [serial|reversed|threaded] [flush] [upward|tozero]
#include "golden.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

static uint32_t thread_count = 1;
static PhxSimd simd = PHX_SIMD_AUTO;
static PhxParallelFor executor;
static unsigned tasks;

static uint64_t raised;
static PhxFormationHandle ready[16];
static size_t ready_count;

PhxWorld *golden_world(uint32_t tick_rate, PhxBool network) {
    PhxWorldDef def;
    PhxWorld *world = NULL;
    OK(phx_world_def_init(&def, sizeof def));
    def.seed = 7;
    def.tick_rate = tick_rate;
    def.network = network;
    def.thread_count = thread_count;
    def.simd = simd;
    OK(phx_world_create(&def, &world));
    OK(phx_world_set_parallel_for(world, executor, &tasks));
    return world;
}

static void fold(uint64_t *digest, uint64_t value) {
    *digest = (*digest ^ *digest >> 32U ^ value) * UINT64_C(0x9e3779b97f4a7c15);
}

void fold_bytes(uint64_t *digest, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; ++i) fold(digest, ((const uint8_t *)bytes)[i]);
}

void golden_step(PhxWorld *world, uint64_t *digest) {
    run_steps(world, 1);
    fold(digest, hash_of(world));
    PhxEvent event;
    size_t count = 0;
    while (phx_events_drain(world, &event, sizeof event, 1, &count) == PHX_OK && count == 1) {
        const uint64_t fields[] = {event.kind,  event.tick, event.agent, event.other,
                                   event.value, event.peer, event.amount};
        for (size_t i = 0; i < COUNT(fields); ++i) fold(digest, fields[i]);
        raised |= UINT64_C(1) << event.kind;
        if (event.kind == PHX_EVENT_FORMATION_READY && ready_count < COUNT(ready)) ready[ready_count++] = event.value;
    }
}

void march_ready_formations(PhxWorld *world) {
    for (size_t i = 0; i < ready_count; ++i) OK(phx_formation_march(world, ready[i]));
    ready_count = 0;
}

int was_raised(PhxEventKind kind) { return (raised >> kind & 1U) != 0; }

PhxWorld *move_to_new_world(PhxWorld *world, PhxBool network) {
    static unsigned char snapshot[1U << 21U];
    size_t size = 0;
    OK(phx_snapshot_save(world, 0, NULL, 0, snapshot, sizeof snapshot, &size));
    OK(phx_world_destroy(world));
    world = golden_world(30, network);
    OK(phx_snapshot_restore(world, snapshot, size));
    return world;
}

PhxVec3 at(int x, int y) { return (PhxVec3){(float)x, (float)y, 0}; }

void add_box(PhxWorld *world, uint64_t id, int left, int top, int right, int bottom) {
    const PhxVec3 low = at(left, top), high = at(right, bottom);
    const PhxVec2 corners[] = {{low.x, low.y}, {high.x, low.y}, {high.x, high.y}, {low.x, high.y}};
    OK(phx_obstacle_add(world, id, corners, COUNT(corners)));
}

void spawn_block(PhxWorld *world, const PhxAgentDef *def, PhxVec3 center, size_t count, PhxAgentId *agents) {
    static PhxVec3 positions[4096];
    PhxFormationDef block = default_formation();
    block.center = center;
    EXPECT(count <= COUNT(positions));
    OK(phx_formation_lattice(&block, count, positions));
    OK(phx_agents_spawn(world, def, positions, count, agents));
}

static void load(PhxWorld *world, const char *folder, const char *name,
                 PhxResult (*take)(PhxWorld *, const void *, size_t)) {
    static unsigned char bytes[1U << 18U];
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    EXPECT(file != NULL);
    OK(take(world, bytes, fread(bytes, 1, sizeof bytes, file)));
    fclose(file);
}

// Goes on from files that another platform wrote.
static uint64_t play_fixtures(const char *folder) {
    PhxWorld *world = golden_world(30, 0);
    uint64_t digest = 0;
    load(world, folder, "v1.snapshot", phx_snapshot_restore);
    load(world, folder, "v1.packet", phx_packet_submit);
    for (int tick = 0; tick < 150; ++tick) golden_step(world, &digest);
    OK(phx_world_destroy(world));
    return digest;
}

static void take_option(const char *option) {
    if (strncmp(option, "threads=", 8) == 0) thread_count = (uint32_t)strtoul(option + 8, NULL, 10);
    else if (strncmp(option, "simd=", 5) == 0) simd = (PhxSimd)strtoul(option + 5, NULL, 10);
    else if (strcmp(option, "serial") == 0) executor = run_serially;
    else if (strcmp(option, "reversed") == 0) executor = run_reversed;
    else if (strcmp(option, "threaded") == 0) executor = run_on_threads;
    else if (strcmp(option, "upward") == 0) EXPECT(fesetround(FE_UPWARD) == 0);
    else if (strcmp(option, "tozero") == 0) EXPECT(fesetround(FE_TOWARDZERO) == 0);
    else {
        EXPECT(strcmp(option, "flush") == 0 && !denormals_are_flushed());
        flush_denormals();
        EXPECT(denormals_are_flushed());
    }
}

int main(int argc, char **argv) {
    EXPECT(argc >= 2);
    for (int i = 2; i < argc; ++i) take_option(argv[i]);
    const int rounding = fegetround();
    const int flushes = denormals_are_flushed();
    printf("clash %016" PRIx64 "\n", play_clash());
    printf("siege %016" PRIx64 "\n", play_siege());
    printf("skirmish %016" PRIx64 "\n", play_skirmish());
    printf("melee %016" PRIx64 "\n", play_melee());
    printf("storm %016" PRIx64 "\n", play_storm());
    printf("drill %016" PRIx64 "\n", play_drill());
    printf("raid %016" PRIx64 "\n", play_raid());
    printf("match %016" PRIx64 "\n", play_match());
    printf("fixtures %016" PRIx64 "\n", play_fixtures(argv[1]));
    EXPECT(fegetround() == rounding && denormals_are_flushed() == flushes && (tasks > 0) == (executor != NULL));
    return 0;
}
