/* Loaded into a compiled program where the kernel cannot be asked what it waits for: says so in the file that
 * FRAMEGRADE_TURNS names, by `w` when it is about to read and finds no input, and `r` before it takes any. */
#include "real.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#ifndef __APPLE__
/* glibc has had a function of this name only since 2.33. */
#include <sys/syscall.h>
#define fstat(fd, to) REAL(syscall)(SYS_fstat, fd, to)
#endif

/* Far from the numbers that the program's own files get. */
enum { FIRST_HIGH = 200 };

static int turns = -1;
static struct stat input;

static int waits_for_input(int fd) {
    struct stat file;
    struct termios modes;
    if (turns < 0 || fd >= FD_SETSIZE || fstat(fd, &file) || REAL(fcntl)(fd, F_GETFL) & O_NONBLOCK) return 0;
    if (REAL(tcgetattr)(fd, &modes) == 0) return modes.c_lflag & ICANON || modes.c_cc[VMIN] > 0;
    return file.st_dev == input.st_dev && file.st_ino == input.st_ino;
}

static int readable(int fd, struct timeval *patience) {
    fd_set only;
    FD_ZERO(&only);
    FD_SET(fd, &only);
    return REAL(select)(fd + 1, &only, NULL, NULL, patience);
}

static void before_read(int fd) {
    int error = errno;
    if (waits_for_input(fd) && readable(fd, &(struct timeval){0, 0}) <= 0 && REAL(pwrite)(turns, "w", 1, 0) == 1) {
        while (readable(fd, NULL) < 0 && errno == EINTR) continue;
        if (REAL(pwrite)(turns, "r", 1, 0) < 0) turns = -1;
    }
    errno = error;
}

static ssize_t announced_read(int fd, void *to, size_t size) {
    before_read(fd);
    return REAL(read)(fd, to, size);
}

/* The C library's streams do not go through `read`, so each library needs a hook of its own. */
#ifdef __APPLE__
__attribute__((used, section("__DATA,__interpose"))) static const void *const replaced[] = {announced_read, read};

static int (*stream_read)(void *, char *, int);

static int announced_stream_read(void *stream, char *to, int size) {
    before_read(fileno(stdin));
    return stream_read(stream, to, size);
}

static void hook_streams(void) {
    stream_read = stdin->_read;
    stdin->_read = announced_stream_read;
}
#else
ssize_t read(int fd, void *to, size_t size) { return announced_read(fd, to, size); }

static ssize_t (*stream_read)(FILE *, void *, ssize_t);

static ssize_t announced_stream_read(FILE *stream, void *to, ssize_t size) {
    before_read(REAL(fileno)(stream));
    return stream_read(stream, to, size);
}

/* glibc reads through one entry of a table of functions. It has a table for bytes, and one for wide characters. */
static void hook_streams(void) {
    enum { ENTRIES = 21 };
    static const char *const tables[] = {"_IO_file_jumps", "_IO_wfile_jumps"};
    uintptr_t page = (uintptr_t)REAL(getpagesize)();
    stream_read = (__typeof__(stream_read))dlsym(RTLD_NEXT, "_IO_file_read");
    for (size_t which = 0; stream_read && which < 2; which++) {
        void **table = dlsym(RTLD_NEXT, tables[which]);
        for (void **entry = table; table && entry < table + ENTRIES; entry++)
            if (*entry == (void *)stream_read &&
                REAL(mprotect)((void *)((uintptr_t)entry & -page), page, PROT_READ | PROT_WRITE) == 0)
                *entry = (void *)announced_stream_read;
    }
}
#endif

__attribute__((constructor)) static void begin(void) {
    const char *path = REAL(getenv)("FRAMEGRADE_TURNS");
    int low = path ? REAL(open)(path, O_WRONLY) : -1;
    if (low < 0) return;
    if (fstat(0, &input) == 0) turns = REAL(fcntl)(low, F_DUPFD_CLOEXEC, FIRST_HIGH);
    REAL(close)(low);
    hook_streams();
}
