/* Preloaded into compiled programs: skips pauses, and pins the clock and the random numbers to FRAMEGRADE_SEED.
 *
 * Every clock shows one virtual time. It moves by the length of each pause, and by a tick at each look, so that a
 * busy wait ends. Pauses are real where a thread, a child, a parent or an alarm may be what they wait for.
 * Exported functions call only static ones, since a program may have a global of its own called `sleep` or `time`. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SECOND INT64_C(1000000000)
#define LONGEST (SECOND * 86400 * 365)
#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define ADD(counter, amount) __atomic_add_fetch(&(counter), (amount), __ATOMIC_RELAXED)

/* A program that has paused this often may be looking for input in between. */
#define MANY 1000

static int64_t start, elapsed, looks, pauses;
static uint64_t entropy;
static int threaded, is_child, knows_id;

static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

__attribute__((constructor)) static void begin(void) {
    const char *text = getenv("FRAMEGRADE_SEED");
    uint64_t seed = 0;
    while (text && *text >= '0' && *text <= '9') seed = 10 * seed + (uint64_t)(*text++ - '0');
    entropy = scramble(seed);
    start = (int64_t)(1700000000 + seed % 400000000) * SECOND + (int64_t)(entropy % (SECOND / 2));
}

static uint32_t draw(void) { return (uint32_t)scramble(ADD(entropy, UINT64_C(0x9e3779b97f4a7c15))); }

static size_t fill(void *buffer, size_t size) {
    for (size_t at = 0; at < size; at++) ((unsigned char *)buffer)[at] = (unsigned char)draw();
    return size;
}

/* Clocks */

static int64_t look(void) { return ADD(elapsed, ADD(looks, 1) > 1000 ? 1000000 : 1000); }

static struct timespec split(int64_t span) { return (struct timespec){span / SECOND, span % SECOND}; }

time_t time(time_t *out) {
    time_t now = (start + look()) / SECOND;
    if (out) *out = now;
    return now;
}

clock_t clock(void) { return look() / (SECOND / CLOCKS_PER_SEC); }

int clock_gettime(clockid_t which, struct timespec *out) {
    *out = split(look() + (which == CLOCK_PROCESS_CPUTIME_ID || which == CLOCK_THREAD_CPUTIME_ID ? 0 : start));
    return 0;
}

int timespec_get(struct timespec *out, int base) {
    *out = split(start + look());
    return base;
}

/* Under another name, since its declaration differs between releases of glibc. */
int time_of_day(struct timeval *out, void *zone) __asm__("gettimeofday");
int time_of_day(struct timeval *out, void *zone) {
    struct timespec now = split(start + look());
    (void)zone;
    *out = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    return 0;
}

/* Pauses */

static int64_t length(const struct timespec *span) {
    if (span->tv_sec < 0) return 0;
    return span->tv_sec >= LONGEST / SECOND ? LONGEST : span->tv_sec * SECOND + span->tv_nsec;
}

static int64_t until(const struct timespec *deadline) {
    struct timespec now = split(start + ADD(elapsed, 0));
    struct timespec span = {deadline->tv_sec - now.tv_sec, deadline->tv_nsec - now.tv_nsec};
    return length(&span) > 0 ? length(&span) : 0;
}

pid_t fork(void) {
    pid_t id = REAL(fork)();
    is_child |= id == 0;
    return id;
}

static int is_alone(void) {
    struct itimerval alarm;
    siginfo_t child;
    int before = errno, has_child = REAL(waitid)(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
    errno = before;
    return !threaded && !is_child && !has_child && getitimer(ITIMER_REAL, &alarm) == 0 && !timerisset(&alarm.it_value);
}

/* Sleeps a little while there is no input, so that a program that keeps looking for some is seen to wait. */
static void doze(void) {
    struct pollfd input = {0, POLLIN, 0};
    if (ADD(pauses, 1) > MANY && REAL(poll)(&input, 1, 0) == 0) REAL(nanosleep)(&(struct timespec){0, 1000000}, NULL);
}

/* Returns -1 if a signal cut it short. */
static int pause_with(int64_t span, struct timespec *left) {
    struct timespec real = split(span), rest = {0, 0};
    int result = is_alone() ? (doze(), 0) : REAL(nanosleep)(&real, &rest);
    if (result < 0 && left) *left = rest;
    if (ADD(elapsed, 0) < 100 * LONGEST) ADD(elapsed, span - (result < 0 ? length(&rest) : 0));
    return result;
}

static int pause_for(int64_t span) { return pause_with(span, NULL); }

unsigned sleep(unsigned seconds) {
    struct timespec left = {0, 0};
    pause_with(length(&(struct timespec){seconds, 0}), &left);
    return (unsigned)left.tv_sec;
}

int usleep(useconds_t microseconds) { return pause_for((int64_t)microseconds * 1000); }

int nanosleep(const struct timespec *span, struct timespec *left) { return pause_with(length(span), left); }

int clock_nanosleep(clockid_t which, int flags, const struct timespec *span, struct timespec *left) {
    return (void)which, pause_with(flags & TIMER_ABSTIME ? until(span) : length(span), left) ? errno : 0;
}

int poll(struct pollfd *files, nfds_t count, int milliseconds) {
    if (count == 0 && milliseconds >= 0) return pause_for((int64_t)milliseconds * 1000000);
    if (milliseconds == 0) doze();
    return REAL(poll)(files, count, milliseconds);
}

int select(int count, fd_set *restrict in, fd_set *restrict out, fd_set *restrict odd, struct timeval *restrict span) {
    if (count == 0 && span) return pause_for(length(&(struct timespec){span->tv_sec, span->tv_usec * 1000}));
    if (span && !timerisset(span)) doze();
    return REAL(select)(count, in, out, odd, span);
}

/* Under another name, since its declaration differs between C libraries. */
int control(int file, unsigned long request, void *with) __asm__("ioctl");
int control(int file, unsigned long request, void *with) {
    if (request == FIONREAD) doze();
    return REAL(ioctl)(file, request, with);
}

/* Threads: the kernel must be given deadlines in real time. */

int pthread_create(pthread_t *restrict thread, const pthread_attr_t *restrict how, void *(*run)(void *),
                   void *restrict with) {
    threaded = 1;
    return REAL(pthread_create)(thread, how, run, with);
}

static struct timespec real_deadline(clockid_t which, const struct timespec *deadline) {
    struct timespec now;
    REAL(clock_gettime)(which, &now);
    return split(now.tv_sec * SECOND + now.tv_nsec + (threaded ? until(deadline) : 0));
}

static int wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline) {
    int (*wait)(pthread_cond_t *, pthread_mutex_t *, clockid_t, const struct timespec *) =
        dlsym(RTLD_NEXT, "pthread_cond_clockwait");
    if (wait) {
        struct timespec real = real_deadline(CLOCK_MONOTONIC, deadline);
        int result = wait(condition, mutex, CLOCK_MONOTONIC, &real);
        if (result == ETIMEDOUT) ADD(elapsed, until(deadline));
        return result;
    }
    /* Before glibc 2.30 there is no way to name the clock, so wait a little; callers must expect to wake for no reason. */
    pthread_mutex_unlock(mutex);
    pause_for(threaded ? 1000000 : until(deadline));
    pthread_mutex_lock(mutex);
    return until(deadline) ? 0 : ETIMEDOUT;
}

int pthread_cond_timedwait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex,
                           const struct timespec *restrict deadline) {
    return wait_until(condition, mutex, deadline);
}

int pthread_cond_clockwait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex, clockid_t which,
                           const struct timespec *restrict deadline) {
    return (void)which, wait_until(condition, mutex, deadline);
}

/* std::future and all of Rust wait through this. */
long syscall(long number, ...) {
    static long (*real)(long, ...);
    long word[6];
    va_list words;
    va_start(words, number);
    for (int n = 0; n < 6; n++) word[n] = va_arg(words, long);
    va_end(words);
    if (!real) real = REAL(syscall);
    if (number == SYS_getrandom) return (long)fill((void *)word[0], (size_t)word[1]);
    if (number != SYS_futex || (word[1] & FUTEX_CMD_MASK) != FUTEX_WAIT_BITSET || !word[3])
        return real(number, word[0], word[1], word[2], word[3], word[4], word[5]);
    const struct timespec *deadline = (const struct timespec *)word[3];
    struct timespec due = real_deadline(word[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC, deadline);
    long result = real(number, word[0], word[1], word[2], &due, word[4], word[5]);
    if (result < 0 && errno == ETIMEDOUT) ADD(elapsed, until(deadline));
    return result;
}

/* Random numbers */

ssize_t getrandom(void *buffer, size_t size, unsigned flags) { return (void)flags, (ssize_t)fill(buffer, size); }

int getentropy(void *buffer, size_t size) { return fill(buffer, size), 0; }

uint32_t arc4random(void) { return draw(); }

uint32_t arc4random_uniform(uint32_t bound) { return (uint32_t)((uint64_t)draw() * bound >> 32); }

/* A process's id differs from run to run, so a seed that is made of it becomes that of srand(time(0)). */
pid_t getpid(void) { return knows_id = 1, REAL(getpid)(); }

static unsigned pinned_seed(unsigned seed) {
    int is_of_id = knows_id && !is_child && (seed > 1000000 || seed == (unsigned)REAL(getpid)());
    return is_of_id ? (unsigned)(start / SECOND) : seed;
}

void srand(unsigned seed) { REAL(srand)(pinned_seed(seed)); }

void srandom(unsigned seed) { REAL(srandom)(pinned_seed(seed)); }

static int is_random(const char *path) { return path && (!strcmp(path, "/dev/urandom") || !strcmp(path, "/dev/random")); }

/* Stands for /dev/urandom: a nameless file of 256 kB, or -1. */
static int random_file(void) {
    int file = REAL(open)(".", O_TMPFILE | O_RDWR, 0600);
    for (char block[4096], n = 0; file >= 0 && n < 64; n++)
        if (REAL(pwrite)(file, block, fill(block, sizeof block), n * (off_t)sizeof block) < 0) break;
    return file;
}

/* Under other names, since not every C library declares those that end in 64. */
#define OPENING(name) \
    int opening_##name(const char *path, int flags, int mode) __asm__(#name); \
    int opening_##name(const char *path, int flags, int mode) { \
        int file = is_random(path) ? random_file() : -1; \
        return file < 0 ? ((__typeof__(&open))dlsym(RTLD_NEXT, #name))(path, flags, mode) : file; \
    } \
    FILE *opening_f##name(const char *path, const char *mode) __asm__("f" #name); \
    FILE *opening_f##name(const char *path, const char *mode) { \
        int file = is_random(path) ? random_file() : -1; \
        return file < 0 ? ((__typeof__(&fopen))dlsym(RTLD_NEXT, "f" #name))(path, mode) : fdopen(file, "r"); \
    }
OPENING(open)
OPENING(open64)

/* std::random_device, which would ask the processor. */
unsigned random_device(void *device) __asm__("_ZNSt13random_device9_M_getvalEv");
unsigned random_device(void *device) { return (void)device, draw(); }

/* Shell commands that only pause or dress the console */

enum kind { OTHER, CLEAR, PAUSE, IGNORED };

static int starts_with(const char *command, const char *word) {
    size_t size = strlen(word);
    return strncasecmp(command, word, size) == 0 && strchr(" ;&|>", command[size]);
}

static enum kind kind_of(const char *command) {
    static const char *const ignored[] = {"pause", "color", "title", "chcp", "mode", "read -n", "read -n1", "read -p"};
    if (starts_with(command, "cls") || starts_with(command, "clear")) return CLEAR;
    if (starts_with(command, "sleep") || starts_with(command, "timeout /t")) return PAUSE;
    for (size_t n = 0; n < sizeof ignored / sizeof *ignored; n++)
        if (starts_with(command, ignored[n])) return IGNORED;
    return OTHER;
}

int system(const char *command) {
    int clears = 0;
    double seconds = 0;
    if (!command) return 1;
    for (const char *part = command; *(part += strspn(part, " @;&|")); part += strcspn(part, ";&|")) {
        enum kind kind = kind_of(part);
        if (kind == OTHER) return REAL(system)(command);
        if (kind == PAUSE) seconds += strtod(part + strcspn(part, "0123456789."), NULL);
        clears |= kind == CLEAR;
    }
    if (clears) fputs("\033[H\033[2J", stdout);
    fflush(stdout);
    return seconds > 0 && seconds < 1e6 ? pause_for((int64_t)(seconds * 1e9)) : 0;
}
