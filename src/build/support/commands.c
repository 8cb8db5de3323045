/* Preloaded into compiled programs: stands in for shell commands that only pause or dress the console, and gives
 * `date` the virtual time. */
#include "pinned.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum kind { OTHER, CLEAR, PAUSE, IGNORED };
enum { LONGEST_COMMAND = 1024 };

static int starts_with(const char *command, const char *word) {
    size_t size = REAL(strlen)(word);
    return REAL(strncasecmp)(command, word, size) == 0 && REAL(strchr)(" ;&|>", command[size]);
}

static enum kind kind_of(const char *command) {
    static const char *const ignored[] = {"pause", "color", "title", "chcp", "mode", "read -n", "read -n1", "read -p"};
    if (starts_with(command, "cls") || starts_with(command, "clear")) return CLEAR;
    if (starts_with(command, "sleep") || starts_with(command, "timeout /t")) return PAUSE;
    for (size_t n = 0; n < sizeof ignored / sizeof *ignored; n++)
        if (starts_with(command, ignored[n])) return IGNORED;
    return OTHER;
}

/* The commands that a program starts keep the real clock, so a function of the shell tells `date` the time. */
static const char *with_date(const char *command, char longer[LONGEST_COMMAND]) {
    if (!REAL(strstr)(command, "date")) return command;
    const char *form = "date() { command date -d @%ld \"$@\"; }; %s";
    int size = REAL(snprintf)(longer, LONGEST_COMMAND, form, (long)(current_time() / SECOND), command);
    return size < LONGEST_COMMAND ? longer : command;
}

FILE *popen(const char *command, const char *mode) {
    char longer[LONGEST_COMMAND];
    return REAL(popen)(with_date(command, longer), mode);
}

int system(const char *command) {
    char longer[LONGEST_COMMAND];
    int clears = 0;
    double seconds = 0;
    if (!command) return 1;
    for (const char *part = command; *(part += REAL(strspn)(part, " @;&|")); part += REAL(strcspn)(part, ";&|")) {
        enum kind kind = kind_of(part);
        if (kind == OTHER) return REAL(system)(with_date(command, longer));
        if (kind == PAUSE) seconds += REAL(strtod)(part + REAL(strcspn)(part, "0123456789."), NULL);
        clears |= kind == CLEAR;
    }
    if (clears) REAL(fputs)("\033[H\033[2J", stdout);
    REAL(fflush)(stdout);
    return seconds > 0 && seconds < 1e6 ? pause_for((int64_t)(seconds * 1e9)) : 0;
}
