#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static PhxWorld *watched;
static uint64_t noted_hash;

void expect_at(int holds, const char *text, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: expected %s\nlast error: %s\n", file, line, text, phx_last_error());
    abort();
}

void gives_at(PhxResult result, PhxResult outcome, const char *call, const char *file, int line) {
    if (result != outcome) fprintf(stderr, "got %d instead of %d\n", (int)result, (int)outcome);
    expect_at(result == outcome, call, file, line);
}

// Inside a callback the world is busy, and has no hash to give.
static uint64_t watched_hash(void) {
    uint64_t hash = 0;
    return watched && phx_world_hash(watched, &hash) == PHX_OK ? hash : 0;
}

void note_hash(void) {
    if (watched) noted_hash = watched_hash();
}

void fails_at(PhxResult result, PhxResult code, const char *words, const char *call, const char *file, int line) {
    const char *message = phx_last_error();
    const size_t name_length = strcspn(call, "(");
    gives_at(result, code, call, file, line);
    expect_at(strncmp(message, call, name_length) == 0 && message[name_length] == ':', "its name first", file, line);
    expect_at(strstr(message + name_length, words) != NULL, words, file, line);
    expect_at(!watched || watched_hash() == noted_hash, "an unchanged hash", file, line);
}

PhxWorld *open_world(void) {
    PhxWorldDef def;
    OK(phx_world_def_init(&def, sizeof def));
    def.thread_count = 1;
    return open_world_with(&def);
}

PhxWorld *open_world_with(const PhxWorldDef *def) {
    OK(phx_world_create(def, &watched));
    return watched;
}

PhxWorld *open_copy(PhxWorld *world) {
    static unsigned char snapshot[1 << 17];
    size_t size = 0;
    OK(phx_snapshot_save(world, 0, NULL, 0, snapshot, sizeof snapshot, &size));
    PhxWorld *copy = open_world();
    OK(phx_snapshot_restore(copy, snapshot, size));
    return copy;
}

void close_world(PhxWorld *world) {
    watched = NULL;
    OK(phx_world_destroy(world));
}

int is_filled(const void *bytes, size_t size, unsigned char value) {
    for (size_t i = 0; i < size; ++i)
        if (((const unsigned char *)bytes)[i] != value) return 0;
    return 1;
}

int same_bytes(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }
