/* Preloaded into compiled programs: pins every source of random numbers to FRAMEGRADE_SEED. */
#include "pinned.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint64_t draws;
static int has_read_id;

static uint32_t draw(void) {
    return (uint32_t)scramble(scramble(case_seed()) + ADD(draws, 1) * UINT64_C(0x9e3779b97f4a7c15));
}

size_t fill_randomly(void *buffer, size_t size) {
    for (size_t at = 0; at < size; at++) ((unsigned char *)buffer)[at] = (unsigned char)draw();
    return size;
}

ssize_t getrandom(void *buffer, size_t size, unsigned flags) {
    (void)flags;
    return (ssize_t)fill_randomly(buffer, size);
}

int getentropy(void *buffer, size_t size) {
    fill_randomly(buffer, size);
    return 0;
}

uint32_t arc4random(void) { return (uint32_t)framegrade_draw("raw", 0, UINT64_C(1) << 32, draw()); }

uint32_t arc4random_uniform(uint32_t bound) {
    return (uint32_t)framegrade_draw("int", 0, bound, (int64_t)((uint64_t)draw() * bound >> 32));
}

void arc4random_buf(void *buffer, size_t size) { fill_randomly(buffer, size); }

/* std::random_device, which would ask the processor. */
unsigned random_device(void *device) __asm__("_ZNSt13random_device9_M_getvalEv");
unsigned random_device(void *device) {
    (void)device;
    return draw();
}

pid_t getpid(void) {
    has_read_id = 1;
    return REAL(getpid)();
}

/* A process's id differs from run to run, so `srand(getpid())` and `srand(time(0) ^ getpid())` become `srand(time(0))`. */
static unsigned pinned_seed(unsigned seed) {
    if (!has_read_id || is_child_process()) return seed;
    int is_of_id = seed == (unsigned)REAL(getpid)() || (has_read_clock() && seed > 1000000);
    return is_of_id ? (unsigned)(start_time() / SECOND) : seed;
}

void srand(unsigned seed) { REAL(srand)(pinned_seed(seed)); }

void srandom(unsigned seed) { REAL(srandom)(pinned_seed(seed)); }

static int is_random_device(const char *path) {
    return path && (REAL(strcmp)(path, "/dev/urandom") == 0 || REAL(strcmp)(path, "/dev/random") == 0);
}

/* Stands for /dev/urandom: a nameless file of 256 kB, or -1. */
static int random_file(void) {
    int file = REAL(open)(".", O_TMPFILE | O_RDWR, 0600);
    for (char block[4096], n = 0; file >= 0 && n < 64; n++)
        if (REAL(pwrite)(file, block, fill_randomly(block, sizeof block), n * (off_t)sizeof block) < 0) break;
    return file;
}

/* Under other names, since not every C library declares those that end in 64. */
#define OPENING(name) \
    int opening_##name(const char *path, int flags, int mode) __asm__(#name); \
    int opening_##name(const char *path, int flags, int mode) { \
        int file = is_random_device(path) ? random_file() : -1; \
        return file < 0 ? ((__typeof__(&open))dlsym(RTLD_NEXT, #name))(path, flags, mode) : file; \
    } \
    FILE *opening_f##name(const char *path, const char *mode) __asm__("f" #name); \
    FILE *opening_f##name(const char *path, const char *mode) { \
        int file = is_random_device(path) ? random_file() : -1; \
        return file < 0 ? ((__typeof__(&fopen))dlsym(RTLD_NEXT, "f" #name))(path, mode) : REAL(fdopen)(file, "r"); \
    }
OPENING(open)
OPENING(open64)
