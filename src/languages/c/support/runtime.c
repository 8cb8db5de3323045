/* The `main` of a C or C++ program that makes the calls of one case. `play/calls.rs` has the protocol. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#include <cxxabi.h>
#include <exception>
#include <iostream>
#include <sstream>
#include <typeinfo>
#endif

#include "calls.h"

/* The student's code is linked with this file, and may have a `strlen` of its own, right or wrong. So the C library's
 * functions are asked for by name. `dlsym` is weak, since before glibc 2.34 it is in a library that may not be linked. */
#if defined(__linux__)
extern void *fg_dlsym(void *, const char *) __asm__("dlsym") __attribute__((weak));
static void *real(const char *name, void *linked) {
    void *next = fg_dlsym ? fg_dlsym((void *)-1, name) : NULL;
    return next ? next : linked;
}
#define REAL(name) (__extension__(__typeof__(&name))real(#name, __extension__(void *)name))
#else
#define REAL(name) name
#endif

enum { LONGEST = 256 << 10, MOST_LINES = 10000 };

static char plan[MOST_LINES + 1];
static FILE *results;
/* The line under way, or 0. */
static int line;
/* The value so far. A length above LONGEST means that it did not fit. */
static char shown[LONGEST + 1];
static size_t length;

static void mark(const char *kind, const char *text, int turn) {
#ifdef __cplusplus
    std::cout.flush();
#endif
    REAL(printf)("\x1e%d\x1e", turn);
    REAL(fflush)(stdout);
    REAL(fprintf)(results, "%d %s%s\n", line, kind, text);
    REAL(fflush)(results);
    line = turn;
}

int fg_begin(int number) {
    if (plan[number - 1] != 'r') return 0;
    line = number;
    length = 0;
    mark("began", "", number);
    return 1;
}

void fg_end(void) {
    if (line) mark(length ? "returned " : "done", length > LONGEST ? "<too large>" : length ? shown : "", 0);
}

void fg_put(const char *text) {
    size_t more = REAL(strlen)(text);
    if (length + more <= LONGEST) REAL(memcpy)(shown + length, text, more + 1);
    length += more;
}

static void put_character(unsigned char c, char quote) {
    char text[8];
    if (c == quote || c == '\\') REAL(sprintf)(text, "\\%c", c);
    else if (c == '\n' || c == '\t') REAL(sprintf)(text, "\\%c", c == '\n' ? 'n' : 't');
    else if (c < 32 || c == 127 || (c > 127 && quote == '\'')) REAL(sprintf)(text, "\\x%02x", c);
    else REAL(sprintf)(text, "%c", c);
    fg_put(text);
}

void fg_string(const char *text, size_t size) {
    size_t at;
    fg_put("\"");
    for (at = 0; at < size && length <= LONGEST; at++) put_character((unsigned char)text[at], '"');
    fg_put("\"");
}

/* In the fewest digits that give the number back. */
static void put_real(double number, int is_float) {
    char text[40];
    int digits = is_float ? 6 : 15;
    do REAL(sprintf)(text, "%.*g", digits++, number);
    while (digits <= 17 && (is_float ? (float)REAL(strtod)(text, NULL) : REAL(strtod)(text, NULL)) != number);
    fg_put(text);
    if (!text[REAL(strcspn)(text, ".en")]) fg_put(".0");
    if (is_float && !text[REAL(strcspn)(text, "n")]) fg_put("f");
}

/* Returns the size of the type. */
static size_t put_one(char type, const void *at) {
    char text[40];
#define WHOLE(letter, of, format) \
    case letter: REAL(sprintf)(text, format, *(const of *)at); fg_put(text); return sizeof(of)
    switch (type) {
        WHOLE('y', signed char, "%d");
        WHOLE('z', unsigned char, "%d");
        WHOLE('h', short, "%d");
        WHOLE('k', unsigned short, "%d");
        WHOLE('i', int, "%d");
        WHOLE('u', unsigned, "%u");
        WHOLE('l', long, "%ld");
        WHOLE('m', unsigned long, "%lu");
        WHOLE('q', long long, "%lld");
        WHOLE('r', unsigned long long, "%llu");
    case 'b': fg_put(*(const char *)at ? "true" : "false"); return 1;
    case 'c': fg_put("'"), put_character(*(const unsigned char *)at, '\''), fg_put("'"); return 1;
    case 'f': put_real(*(const float *)at, 1); return sizeof(float);
    case 'd': put_real(*(const double *)at, 0); return sizeof(double);
    case 'e': put_real((double)*(const long double *)at, 0); return sizeof(long double);
    case 'p': fg_put(*(void *const *)at ? "<pointer>" : "NULL"); return 0;
    case 'o': fg_put("<struct>"); return 0;
    default: return 0;
    }
}

void fg_show(char type, const void *at, size_t size) {
    const char *first = type >= 'A' && type <= 'Z' ? *(const char *const *)at : NULL;
    size_t done = 0;
    if (type > 'Z') {
        put_one(type, at);
    } else if (first && type == 'C') {
        while ((!size || done < size) && first[done]) done++;
        fg_string(first, done);
    } else if (first && size) {
        while (done < size) {
            fg_put(done ? ", " : "[");
            done += put_one((char)(type - 'A' + 'a'), first + done);
        }
        fg_put("]");
    } else {
        put_one('p', at);
    }
}

#ifdef __cplusplus
static std::ostringstream streamed;

std::ostream &fg_stream() {
    streamed.str("");
    return streamed;
}

void fg_streamed() {
    fg_put("object(");
    fg_string(streamed.str().data(), streamed.str().size());
    fg_put(")");
}

void fg_threw() {
    const char *mangled = abi::__cxa_current_exception_type()->name();
    char *name = abi::__cxa_demangle(mangled, NULL, NULL, NULL);
    std::string text = std::string(name ? name : mangled) + ": ";
    REAL(free)(name);
    try {
        throw;
    } catch (const std::exception &error) {
        text.append(error.what(), REAL(strcspn)(error.what(), "\t\r\n"));
    } catch (...) {
    }
    if (line) mark("threw ", text.c_str(), 0);
}
#endif

int main(void) {
    int script = 0;
    FILE *given = REAL(fopen)(".calls-plan", "r");
    if (!given || REAL(fscanf)(given, "%d %10000s", &script, plan) != 2) return 1;
    REAL(fclose)(given);
    results = REAL(fopen)(".calls-results", "a");
    if (!results) return 1;
    FG_TRY { fg_script(script); }
    FG_CATCH
    return 0;
}
