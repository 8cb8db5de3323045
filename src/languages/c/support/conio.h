/* Stands in for the <conio.h> of Windows. A typed line is so many key presses; an empty one is Enter. */
#ifndef FRAMEGRADE_CONIO_H
#define FRAMEGRADE_CONIO_H
#pragma GCC system_header
#include <stdio.h>

/* Under another name, since <unistd.h> would claim names that programs use, such as `pause`. */
extern long framegrade_read(int, void *, unsigned long) __asm__("read");

/* Like the real one, it ignores what scanf or cin has left in its buffer. */
static __inline__ int _getch(void) {
    static char line[256];
    static long at, length;
    fflush(stdout);
    if (at == length) {
        at = 0;
        length = framegrade_read(0, line, sizeof line);
        if (length <= 0) {
            length = 0;
            return EOF;
        }
        if (length > 1 && line[length - 1] == '\n') length--;
    }
    at++;
    return line[at - 1] == '\n' ? '\r' : (unsigned char)line[at - 1];
}

static __inline__ int getch(void) { return _getch(); }
static __inline__ int _getche(void) { return _getch(); }
static __inline__ int getche(void) { return _getch(); }
static __inline__ int _putch(int key) { return putchar(key); }
static __inline__ int putch(int key) { return putchar(key); }

/* A key is on its way at every other look, so both waiting for one and draining them end. */
static __inline__ int _kbhit(void) {
    static int looks;
    return looks++ % 2;
}

static __inline__ int kbhit(void) { return _kbhit(); }
#endif
