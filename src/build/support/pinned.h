/* What the parts of the library that pins time and chance share. Only `framegrade_draw` is visible to the program. */
#include "real.h"

#include <stdint.h>
#include <time.h>

#define SECOND INT64_C(1000000000)
#define MILLISECOND INT64_C(1000000)
#define ADD(counter, amount) __atomic_add_fetch(&(counter), (amount), __ATOMIC_RELAXED)

static inline struct timespec split(int64_t span) { return (struct timespec){span / SECOND, span % SECOND}; }

static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* draws.c. Gives the answer to a request for a whole number, or else `usual`. */
int64_t framegrade_draw(const char *kind, int64_t low, uint64_t count, int64_t usual);

#pragma GCC visibility push(hidden)

/* clock.c. Times are nanoseconds since 1970. */
uint64_t case_seed(void);
int64_t start_time(void);
/* The time, without moving the clock. */
int64_t current_time(void);
int has_read_clock(void);
/* Ends a pause: moves the clock on to `time`, unless another thread or process has moved it further. */
void advance_to(int64_t time);
/* Gives the processes that are forked from now on the same clock as this one. */
void share_clock(void);

/* pauses.c */
int is_child_process(void);
/* Returns -1 if a signal cut the pause short. */
int pause_for(int64_t span);

/* random.c */
size_t fill_randomly(void *buffer, size_t size);

#pragma GCC visibility pop
