/* Preloaded into compiled programs: every clock shows one virtual time, which FRAMEGRADE_SEED starts.
 *
 * It moves by the length of each pause, and by a tick at each look. So a busy wait ends, and work that a program times
 * takes the same time in every run, and never none. */
#include "pinned.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

/* A little over a millisecond, so that it is still a whole one after rounding down. */
#define TICK INT64_C(1100000)
#define SMALL_TICK INT64_C(1000)
/* `times` counts hundredths of a second. */
#define HUNDREDTH (SECOND / 100)
/* The clock stops after a century, long before it would overflow. */
#define CENTURY (SECOND * 86400 * 36500)
/* A program that has looked this often is waiting for the time to pass. */
#define MANY_LOOKS 1000

static int64_t own_elapsed, *elapsed = &own_elapsed;
static int64_t worked, looks, alarm_time;
static int has_paused;

uint64_t case_seed(void) {
    static uint64_t seed;
    static int is_known;
    if (is_known) return seed;
    const char *text = REAL(getenv)("FRAMEGRADE_SEED");
    while (text && *text >= '0' && *text <= '9') seed = 10 * seed + (uint64_t)(*text++ - '0');
    is_known = 1;
    return seed;
}

/* Before the program can change its variables or start a thread. */
__attribute__((constructor)) static void read_seed(void) { case_seed(); }

int64_t start_time(void) {
    return (int64_t)(1700000000 + case_seed() % 400000000) * SECOND + (int64_t)(scramble(case_seed()) % (SECOND / 2));
}

int64_t current_time(void) { return start_time() + ADD(*elapsed, 0); }

int has_read_clock(void) { return looks > 0; }

void advance_to(int64_t time) {
    int64_t wanted = time - start_time(), now = ADD(*elapsed, 0);
    while (now < wanted && now < CENTURY)
        if (__atomic_compare_exchange_n(elapsed, &now, wanted, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
            has_paused |= wanted - now >= MILLISECOND;
            return;
        }
}

void share_clock(void) {
    if (elapsed != &own_elapsed) return;
    int64_t *shared = REAL(mmap)(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) return;
    *shared = own_elapsed;
    elapsed = shared;
}

/* Alarms are real. Once one has gone off, its time has come on this clock too. */

static void catch_up_with_alarm(void) {
    struct itimerval left;
    if (!alarm_time || REAL(getitimer)(ITIMER_REAL, &left) != 0 || timerisset(&left.it_value)) return;
    advance_to(alarm_time);
    alarm_time = 0;
}

static void expect_alarm(int64_t span) {
    catch_up_with_alarm();
    alarm_time = span > 0 ? current_time() + span : 0;
}

unsigned alarm(unsigned seconds) {
    expect_alarm(seconds * SECOND);
    return REAL(alarm)(seconds);
}

/* Functions whose declarations differ between C libraries are defined under another name. */
int set_timer(int which, const struct itimerval *timer, struct itimerval *before) __asm__("setitimer");
int set_timer(int which, const struct itimerval *timer, struct itimerval *before) {
    if (which == ITIMER_REAL && timer) expect_alarm(timer->it_value.tv_sec * SECOND + timer->it_value.tv_usec * 1000);
    return REAL(setitimer)(which, timer, before);
}

/* Looks */

/* The first look has nothing to measure, and one after a pause should measure just that pause. */
static int64_t look(int64_t tick) {
    catch_up_with_alarm();
    if (ADD(looks, 1) == 1 || has_paused) tick = SMALL_TICK;
    has_paused = 0;
    ADD(worked, tick);
    return start_time() + ADD(*elapsed, tick);
}

/* Processor time leaves pauses out, so it needs its tick after one too. */
static int64_t look_at_processor(int64_t tick) {
    catch_up_with_alarm();
    has_paused = 0;
    look(tick);
    return ADD(worked, 0);
}

/* Calls of `srand(time(0))` in a loop get the same second, as they do on a real clock. */
time_t time(time_t *out) {
    int had_paused = has_paused;
    time_t now = look(looks < MANY_LOOKS ? SMALL_TICK : TICK) / SECOND;
    has_paused = had_paused && looks < MANY_LOOKS;
    if (out) *out = now;
    return now;
}

clock_t clock(void) { return look_at_processor(TICK) / (SECOND / CLOCKS_PER_SEC); }

/* A negative id is one that `clock_getcpuclockid` gave. */
int clock_gettime(clockid_t which, struct timespec *out) {
    int is_processor = which == CLOCK_PROCESS_CPUTIME_ID || which == CLOCK_THREAD_CPUTIME_ID || which < 0;
    *out = split(is_processor ? look_at_processor(TICK) : look(TICK));
    return 0;
}

int timespec_get(struct timespec *out, int base) {
    *out = split(look(TICK));
    return base;
}

static struct timeval in_microseconds(int64_t span) { return (struct timeval){span / SECOND, span % SECOND / 1000}; }

int time_of_day(struct timeval *out, struct timezone *zone) __asm__("gettimeofday");
int time_of_day(struct timeval *out, struct timezone *zone) {
    if (out) *out = in_microseconds(look(TICK));
    if (zone) *zone = (struct timezone){0, 0};
    return 0;
}

/* `struct timeb`, whose header is deprecated. */
struct time_with_milliseconds {
    time_t seconds;
    unsigned short milliseconds;
    short zone, is_summer;
};

int ftime(struct time_with_milliseconds *out) {
    int64_t now = look(TICK);
    *out = (struct time_with_milliseconds){now / SECOND, (unsigned short)(now % SECOND / MILLISECOND), 0, 0};
    return 0;
}

clock_t times(struct tms *out) {
    int64_t used = look_at_processor(HUNDREDTH);
    if (out) *out = (struct tms){.tms_utime = used / HUNDREDTH};
    return ADD(*elapsed, 0) / HUNDREDTH;
}

int resource_usage(int who, struct rusage *out) __asm__("getrusage");
int resource_usage(int who, struct rusage *out) {
    int result = REAL(getrusage)(who, out);
    if (result == 0 && who != RUSAGE_CHILDREN) {
        out->ru_utime = in_microseconds(look_at_processor(TICK));
        out->ru_stime = in_microseconds(0);
    }
    return result;
}
