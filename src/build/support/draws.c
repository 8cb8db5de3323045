/* Preloaded into compiled programs: reports each request for a random number, and takes its answer from framegrade.
 * `src/build/draws.rs` describes the two files. */
#include "pinned.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_DRAWS = 200 };

static int draws_left = MOST_DRAWS;
/* Not on the stack, where they would change what the program's unset variables hold. */
static char answers[1 << 16], request[64], entry[128];

/* The answer to `request`, or NULL. Outside a game of chance there is no file, and no later draw looks for one. */
static const char *take_answer(void) {
    int file = REAL(open)(".framegrade-answers", O_RDWR);
    if (file < 0) return draws_left = 0, NULL;
    ssize_t size = REAL(pread)(file, answers, sizeof answers - 1, 0);
    answers[size < 0 ? 0 : size] = 0;
    char *found = NULL;
    for (char *line = answers, *end; !found && (end = REAL(strchr)(line, '\n')); line = end + 1) {
        char *tab = REAL(memchr)(line, '\t', (size_t)(end - line));
        if (!tab || tab == line || *line == '-' || REAL(strncmp)(line + 1, request, (size_t)(tab - line - 1))) continue;
        if (*line == '1') REAL(pwrite)(file, "-", 1, line - answers);
        *end = 0;
        found = tab + 1;
    }
    REAL(close)(file);
    return found;
}

static void write_entry(int length) {
    if (draws_left <= 0) return;
    draws_left--;
    int file = REAL(open)(".framegrade-draws", O_WRONLY | O_CREAT | O_APPEND, 0666);
    if (file < 0) return;
    REAL(write)(file, entry, (size_t)length);
    REAL(close)(file);
}

/* Visible to the program, since `draws.cpp` calls it for the engines and distributions of <random>. */
int64_t framegrade_draw(const char *kind, int64_t low, uint64_t count, int64_t usual) {
    if (draws_left <= 0) return usual;
    int saved = errno;
    REAL(snprintf)(request, sizeof request, "%s %" PRId64 " %" PRIu64 " ", kind, low, count);
    const char *answer = take_answer();
    char *end = NULL;
    int64_t value = answer ? REAL(strtoll)(answer, &end, 10) : usual;
    if (answer && (end == answer || *end)) value = usual;
    write_entry(REAL(snprintf)(entry, sizeof entry, "%s\t%" PRId64 "\n", request, value));
    errno = saved;
    return value;
}

static double draw_fraction(double usual) {
    if (draws_left <= 0) return usual;
    int saved = errno;
    REAL(strcpy)(request, "real 0 0 ");
    const char *answer = take_answer();
    char *end = NULL;
    double value = answer ? REAL(strtod)(answer, &end) : usual;
    if (answer && (end == answer || *end)) value = usual;
    write_entry(REAL(snprintf)(entry, sizeof entry, "%s\t%.17g\n", request, value));
    errno = saved;
    return value;
}

/* A simulation calls these millions of times, so each looks the real function up only once. */
#define ONCE(name) \
    static __typeof__(&name) real; \
    if (!real) real = REAL(name)
#define WHOLE(Result, name) \
    Result name(void) { \
        ONCE(name); \
        return draws_left > 0 ? (Result)framegrade_draw("raw", 0, UINT64_C(1) << 31, real()) : real(); \
    }

WHOLE(int, rand)
WHOLE(long, random)
WHOLE(long, lrand48)

double drand48(void) {
    ONCE(drand48);
    return draw_fraction(real());
}
