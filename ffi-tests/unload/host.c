// Loads the guest named on the command line, plays and unloads it, again and again. Nothing may stay behind but
// the few blocks that the thread pools share, which no code may free while another could still use them.
// It needs Linux and glibc. Usage: host GUEST ROUNDS
#include <dirent.h>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { SHARED_BYTES = 32 << 10 };

static const char *guest;
static int rounds_with_work;

static void require(int holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "expected %s\n", what);
    abort();
}

static int count_entries(const char *path) {
    DIR *folder = opendir(path);
    require(folder != NULL, path);
    int count = 0;
    while (readdir(folder)) ++count;
    closedir(folder);
    return count;
}

// The kernel lists a thread for a moment after it was joined.
static int threads_return_to(int count) {
    const struct timespec pause = {0, 1000000};
    for (int tries = 0; tries < 10000 && count_entries("/proc/self/task") != count; ++tries) nanosleep(&pause, NULL);
    return count_entries("/proc/self/task") == count;
}

static int is_mapped(const char *name) {
    FILE *maps = fopen("/proc/self/maps", "r");
    require(maps != NULL, "/proc/self/maps");
    char line[4096];
    int found = 0;
    while (fgets(line, sizeof line, maps)) found |= strstr(line, name) != NULL;
    fclose(maps);
    return found;
}

static int is_loaded(void) { return is_mapped(strrchr(guest, '/')) || is_mapped("/libphalanx.so"); }

// Keys are handed out from the lowest.
static pthread_key_t free_key(void) {
    pthread_key_t key = 0;
    require(pthread_key_create(&key, NULL) == 0 && pthread_key_delete(key) == 0, "a thread key");
    return key;
}

static void *load_play_and_unload(void *unused) {
    void *library = dlopen(guest, RTLD_NOW);
    require(library && is_loaded(), "the guest to load");
    // ISO C has no cast from an object pointer to a function pointer.
    int (*play)(void) = NULL;
    const void *symbol = dlsym(library, "play");
    require(symbol != NULL, "the guest to have play");
    memcpy(&play, &symbol, sizeof play);
    rounds_with_work += play();
    require(dlclose(library) == 0 && !is_loaded(), "the library to leave memory");
    return unused;
}

// A thread that ends after the unloading must have no destructor left in the library.
static void play_on_a_thread(void) {
    pthread_t thread;
    require(pthread_create(&thread, NULL, load_play_and_unload, NULL) == 0, "a thread to start");
    require(pthread_join(thread, NULL) == 0, "it to end");
}

static size_t heap_bytes(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }

int main(int argc, char **argv) {
    require(argc == 3, "the path of a guest and a number of rounds");
    alarm(300); // A deadlock must fail, and not hang.
    guest = argv[1];
    const long rounds = strtol(argv[2], NULL, 10);
    const int threads = count_entries("/proc/self/task"), files = count_entries("/proc/self/fd");
    const pthread_key_t key = free_key();
    // The loader and the allocator set themselves up in the first rounds, and each arena would count as in use.
    const long first_counted = rounds / 5;
    mallopt(M_ARENA_MAX, 1);
    size_t heap = 0;
    for (long round = 0; round < rounds; ++round) {
        if (round == first_counted) heap = heap_bytes();
        if (round % 2) play_on_a_thread();
        else load_play_and_unload(NULL);
        require(threads_return_to(threads), "no thread to stay");
        require(count_entries("/proc/self/fd") == files, "no file to stay open");
        require(free_key() == key, "no thread key to stay taken");
    }
    const size_t last_heap = heap_bytes();
    printf("%d of %ld rounds ended with work pending; the heap went from %zu to %zu bytes\n", rounds_with_work, rounds,
           heap, last_heap);
    fflush(stdout);
    require(rounds_with_work > 0, "work to be pending");
    require(last_heap <= heap + SHARED_BYTES * (size_t)(rounds - first_counted), "no other memory to stay");
    return 0;
}
