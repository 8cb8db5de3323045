/* Stands in for the console calls of <windows.h> that beginners use: pauses, colours, titles and the cursor. */
#ifndef FRAMEGRADE_WINDOWS_H
#define FRAMEGRADE_WINDOWS_H
#pragma GCC system_header
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void *HANDLE;
typedef int BOOL;
typedef short SHORT;
typedef unsigned short WORD;
typedef unsigned int DWORD, UINT;
typedef struct { SHORT X, Y; } COORD;
typedef struct { DWORD dwSize; BOOL bVisible; } CONSOLE_CURSOR_INFO;

#define TRUE 1
#define FALSE 0
#define CP_UTF8 65001
#define STD_INPUT_HANDLE ((DWORD)-10)
#define STD_OUTPUT_HANDLE ((DWORD)-11)
#define ENABLE_VIRTUAL_TERMINAL_PROCESSING 4
#define FOREGROUND_BLUE 1
#define FOREGROUND_GREEN 2
#define FOREGROUND_RED 4
#define FOREGROUND_INTENSITY 8
#define BACKGROUND_BLUE 16
#define BACKGROUND_GREEN 32
#define BACKGROUND_RED 64
#define BACKGROUND_INTENSITY 128
#define TEXT(text) text

/* Under another name, since <unistd.h> would claim names that programs use, such as `pause`. */
extern int framegrade_usleep(unsigned) __asm__("usleep");

static __inline__ void Sleep(DWORD milliseconds) { framegrade_usleep(milliseconds * 1000); }
static __inline__ BOOL Beep(DWORD pitch, DWORD milliseconds) { return (void)pitch, Sleep(milliseconds), TRUE; }
static __inline__ HANDLE GetStdHandle(DWORD which) { return (void)which, stdout; }
static __inline__ BOOL SetConsoleTextAttribute(HANDLE console, WORD colour) { return (void)console, (void)colour, TRUE; }
static __inline__ BOOL SetConsoleOutputCP(UINT page) { return (void)page, TRUE; }
static __inline__ BOOL SetConsoleCP(UINT page) { return (void)page, TRUE; }
static __inline__ BOOL SetConsoleTitle(const void *title) { return (void)title, TRUE; }
static __inline__ BOOL SetConsoleTitleA(const char *title) { return (void)title, TRUE; }
static __inline__ BOOL GetConsoleMode(HANDLE console, DWORD *mode) { return (void)console, *mode = 0, TRUE; }
static __inline__ BOOL SetConsoleMode(HANDLE console, DWORD mode) { return (void)console, (void)mode, TRUE; }

static __inline__ BOOL SetConsoleCursorInfo(HANDLE console, const CONSOLE_CURSOR_INFO *cursor) {
    return (void)console, (void)cursor, TRUE;
}

static __inline__ BOOL SetConsoleCursorPosition(HANDLE console, COORD to) {
    return (void)console, printf("\033[%d;%dH", to.Y + 1, to.X + 1) > 0;
}
#endif
