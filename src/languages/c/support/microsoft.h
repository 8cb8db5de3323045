/* Stands in for functions of Microsoft's C library. WANT_name asks for one, so that no name of the program's is taken. */
#ifndef FRAMEGRADE_MICROSOFT_H
#define FRAMEGRADE_MICROSOFT_H
#pragma GCC system_header
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int errno_t;
#define _TRUNCATE ((size_t)-1)
#define _countof(array) (sizeof(array) / sizeof *(array))
#define printf_s printf
#define fprintf_s fprintf
#define strtok_s strtok_r
#define _strdup strdup
#define _stricmp strcasecmp
#define _strcmpi strcasecmp
#define _strnicmp strncasecmp
#define __int64 long long

/* After the target of each %s, %c and %[ comes its size, which the usual scanf does not take. */
static __inline__ int framegrade_scan(FILE *file, const char *text, const char *format, ...) {
    void *to[16] = {0};
    const char *at = format;
    int count = 0;
    va_list rest;
    va_start(rest, format);
    while (count < 16 && (at = strchr(at, '%')) && *++at) {
        int stores = *at != '%' && *at != '*';
        at += strspn(at, "*0123456789hlLjzt");
        if (stores) to[count++] = va_arg(rest, void *);
        if (stores && *at && strchr("sc[", *at)) (void)va_arg(rest, size_t);
        if (*at) at++;
    }
    va_end(rest);
#define FRAMEGRADE_ALL to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7], to[8], to[9], to[10], to[11], to[12], to[13], to[14], to[15]
    return text ? sscanf(text, format, FRAMEGRADE_ALL) : fscanf(file, format, FRAMEGRADE_ALL);
}
#define scanf_s(...) framegrade_scan(stdin, NULL, __VA_ARGS__)
#define fscanf_s(file, ...) framegrade_scan(file, NULL, __VA_ARGS__)
#define sscanf_s(text, ...) framegrade_scan(NULL, text, __VA_ARGS__)

static __inline__ char *gets_s(char *to, size_t size) {
    if (!fgets(to, (int)size, stdin)) return NULL;
    to[strcspn(to, "\n")] = 0;
    return to;
}

static __inline__ errno_t strncpy_s(char *to, size_t size, const char *from, size_t most) {
    return snprintf(to, size, "%.*s", (int)(most < size ? most : size), from) < 0;
}

static __inline__ errno_t strcpy_s(char *to, size_t size, const char *from) { return strncpy_s(to, size, from, size); }

static __inline__ errno_t strcat_s(char *to, size_t size, const char *from) {
    return strcpy_s(to + strlen(to), size - strlen(to), from);
}

static __inline__ errno_t fopen_s(FILE **file, const char *name, const char *mode) { return !(*file = fopen(name, mode)); }

#define localtime_s(to, when) (!localtime_r(when, to))
#define ctime_s(to, size, when) (!ctime_r(when, to))

#ifdef __cplusplus
template <size_t N> char *gets_s(char (&to)[N]) { return gets_s(to, N); }
template <size_t N> errno_t strcpy_s(char (&to)[N], const char *from) { return strcpy_s(to, N, from); }
template <size_t N> errno_t strcat_s(char (&to)[N], const char *from) { return strcat_s(to, N, from); }
template <size_t N> errno_t strncpy_s(char (&to)[N], const char *from, size_t most) { return strncpy_s(to, N, from, most); }
template <class... T> int sprintf_s(char *to, size_t size, const char *format, T... rest) { return snprintf(to, size, format, rest...); }
template <size_t N, class... T> int sprintf_s(char (&to)[N], const char *format, T... rest) { return snprintf(to, N, format, rest...); }
#else
#define sprintf_s snprintf
#endif

#ifdef WANT_gets
static __inline__ char *framegrade_gets(char *to) { return gets_s(to, 1 << 30); }
#define gets framegrade_gets
#endif

#ifdef WANT_stricmp
#define stricmp strcasecmp
#endif

#ifdef WANT_strcmpi
#define strcmpi strcasecmp
#endif

static __inline__ char *_strrev(char *text) {
    size_t left = 0, right = strlen(text);
    while (left + 1 < right) {
        char kept = text[left];
        text[left++] = text[--right];
        text[right] = kept;
    }
    return text;
}

static __inline__ char *framegrade_each(char *text, int (*change)(int)) {
    char *at = text;
    for (; *at; at++) *at = (char)change((unsigned char)*at);
    return text;
}
#define _strupr(text) framegrade_each(text, toupper)
#define _strlwr(text) framegrade_each(text, tolower)

static __inline__ char *_itoa(int number, char *to, int base) {
    int negative = number < 0 && base == 10, length = 0;
    unsigned left = negative ? 0 - (unsigned)number : (unsigned)number;
    do to[length++] = "0123456789abcdefghijklmnopqrstuvwxyz"[left % base];
    while (left /= base);
    if (negative) to[length++] = '-';
    to[length] = 0;
    return _strrev(to);
}

#ifdef WANT_strrev
#define strrev _strrev
#endif
#ifdef WANT_strupr
#define strupr _strupr
#endif
#ifdef WANT_strlwr
#define strlwr _strlwr
#endif
#ifdef WANT_itoa
#define itoa _itoa
#endif
#endif
