/* Preloaded into compiled programs: skips pauses, and moves the virtual clock of `clock.c` on by their length.
 *
 * A pause is real where a thread, a child, a parent or an alarm may be what it waits for. */
#include "pinned.h"

#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define LONGEST (SECOND * 86400 * 365)
/* A program that has paused this often may be looking for input in between. */
#define MANY_PAUSES 1000

static int64_t pauses;
static int has_threads, is_child;

int is_child_process(void) { return is_child; }

pid_t fork(void) {
    share_clock();
    pid_t id = REAL(fork)();
    is_child |= id == 0;
    return id;
}

int pthread_create(pthread_t *restrict thread, const pthread_attr_t *restrict how, void *(*run)(void *),
                   void *restrict with) {
    has_threads = 1;
    return REAL(pthread_create)(thread, how, run, with);
}

/* The functions of C11's threads are declared here, since older C libraries lack their header. */
int thrd_create(void *thread, int (*run)(void *), void *with) {
    has_threads = 1;
    return REAL(thrd_create)(thread, run, with);
}

static int is_alone(void) {
    struct itimerval alarm;
    siginfo_t child;
    int before = errno, has_child = REAL(waitid)(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0;
    errno = before;
    if (has_threads || is_child || has_child) return 0;
    return REAL(getitimer)(ITIMER_REAL, &alarm) == 0 && !timerisset(&alarm.it_value);
}

static int64_t length(const struct timespec *span) {
    if (span->tv_sec < 0) return 0;
    return span->tv_sec >= LONGEST / SECOND ? LONGEST : span->tv_sec * SECOND + span->tv_nsec;
}

static int64_t until(const struct timespec *deadline) {
    struct timespec now = split(current_time());
    struct timespec span = {deadline->tv_sec - now.tv_sec, deadline->tv_nsec - now.tv_nsec};
    return length(&span) > 0 ? length(&span) : 0;
}

/* Sleeps a little while there is no input, so that a program that keeps looking for some is seen to wait. */
static void yield_to_input(void) {
    struct pollfd input = {0, POLLIN, 0};
    if (ADD(pauses, 1) > MANY_PAUSES && REAL(poll)(&input, 1, 0) == 0)
        REAL(nanosleep)(&(struct timespec){0, MILLISECOND}, NULL);
}

/* Pauses that run side by side end together: two threads that each sleep for a second take one second. */
static int pause_with(int64_t span, struct timespec *left) {
    struct timespec real = split(span), rest = {0, 0};
    int64_t began = current_time();
    int result = 0;
    if (is_alone()) yield_to_input();
    else result = REAL(nanosleep)(&real, &rest);
    if (result < 0 && left) *left = rest;
    advance_to(began + span - (result < 0 ? length(&rest) : 0));
    return result;
}

int pause_for(int64_t span) { return pause_with(span, NULL); }

unsigned sleep(unsigned seconds) {
    struct timespec left = {0, 0};
    pause_with(length(&(struct timespec){seconds, 0}), &left);
    return (unsigned)left.tv_sec;
}

int usleep(useconds_t microseconds) { return pause_for((int64_t)microseconds * 1000); }

int nanosleep(const struct timespec *span, struct timespec *left) { return pause_with(length(span), left); }

int thrd_sleep(const struct timespec *span, struct timespec *left) { return pause_with(length(span), left); }

int clock_nanosleep(clockid_t which, int flags, const struct timespec *span, struct timespec *left) {
    (void)which;
    return pause_with(flags & TIMER_ABSTIME ? until(span) : length(span), left) ? errno : 0;
}

/* Waits for files */

int poll(struct pollfd *files, nfds_t count, int milliseconds) {
    if (count == 0 && milliseconds >= 0) return pause_for(milliseconds * MILLISECOND);
    if (milliseconds == 0) yield_to_input();
    int64_t end = current_time() + milliseconds * MILLISECOND;
    int ready = REAL(poll)(files, count, milliseconds);
    if (ready == 0) advance_to(end);
    return ready;
}

int select(int count, fd_set *restrict in, fd_set *restrict out, fd_set *restrict odd, struct timeval *restrict span) {
    int64_t wanted = span ? length(&(struct timespec){span->tv_sec, span->tv_usec * 1000}) : 0;
    if (span && (count == 0 || !(in || out || odd))) return pause_for(wanted);
    if (span && wanted == 0) yield_to_input();
    int64_t end = current_time() + wanted;
    int ready = REAL(select)(count, in, out, odd, span);
    if (ready == 0) advance_to(end);
    return ready;
}

/* Under another name, since its declaration differs between C libraries. */
int control(int file, unsigned long request, void *with) __asm__("ioctl");
int control(int file, unsigned long request, void *with) {
    if (request == FIONREAD) yield_to_input();
    return REAL(ioctl)(file, request, with);
}

/* Waits with a deadline. The program gives it in virtual time, and the kernel needs it in real time. */

static struct timespec real_deadline(clockid_t which, const struct timespec *deadline) {
    struct timespec now;
    REAL(clock_gettime)(which, &now);
    return split(now.tv_sec * SECOND + now.tv_nsec + (is_alone() ? 0 : until(deadline)));
}

static void reach(const struct timespec *deadline) { advance_to(current_time() + until(deadline)); }

/* Defines `timed`, whose deadline is on the wall's clock, and `clocked`, whose caller names the clock. */
#define WITH_DEADLINE(timed, clocked, has_timed_out) \
    int waiting_##timed(void *lock, const struct timespec *deadline) __asm__(#timed); \
    int waiting_##timed(void *lock, const struct timespec *deadline) { \
        struct timespec real = real_deadline(CLOCK_REALTIME, deadline); \
        int result = ((__typeof__(&waiting_##timed))dlsym(RTLD_NEXT, #timed))(lock, &real); \
        if (has_timed_out) reach(deadline); \
        return result; \
    } \
    int waiting_##clocked(void *lock, clockid_t which, const struct timespec *deadline) __asm__(#clocked); \
    int waiting_##clocked(void *lock, clockid_t which, const struct timespec *deadline) { \
        struct timespec real = real_deadline(which, deadline); \
        int result = ((__typeof__(&waiting_##clocked))dlsym(RTLD_NEXT, #clocked))(lock, which, &real); \
        if (has_timed_out) reach(deadline); \
        return result; \
    }
WITH_DEADLINE(pthread_mutex_timedlock, pthread_mutex_clocklock, result == ETIMEDOUT)
WITH_DEADLINE(pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock, result == ETIMEDOUT)
WITH_DEADLINE(pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock, result == ETIMEDOUT)
WITH_DEADLINE(sem_timedwait, sem_clockwait, result < 0 && errno == ETIMEDOUT)

static int wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline) {
    int (*wait)(pthread_cond_t *, pthread_mutex_t *, clockid_t, const struct timespec *) =
        dlsym(RTLD_NEXT, "pthread_cond_clockwait");
    if (wait) {
        struct timespec real = real_deadline(CLOCK_MONOTONIC, deadline);
        int result = wait(condition, mutex, CLOCK_MONOTONIC, &real);
        if (result == ETIMEDOUT) reach(deadline);
        return result;
    }
    /* Before glibc 2.30 there is no way to name the clock, so wait a little; callers must expect to wake for no reason. */
    REAL(pthread_mutex_unlock)(mutex);
    pause_for(has_threads ? MILLISECOND : until(deadline));
    REAL(pthread_mutex_lock)(mutex);
    return until(deadline) ? 0 : ETIMEDOUT;
}

int pthread_cond_timedwait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex,
                           const struct timespec *restrict deadline) {
    return wait_until(condition, mutex, deadline);
}

int pthread_cond_clockwait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex, clockid_t which,
                           const struct timespec *restrict deadline) {
    (void)which;
    return wait_until(condition, mutex, deadline);
}

/* C11's results, as both glibc and musl number them. */
enum { THREAD_SUCCESS = 0, THREAD_ERROR = 2, THREAD_TIMED_OUT = 4 };

static int in_c11_terms(int error) { return !error ? THREAD_SUCCESS : error == ETIMEDOUT ? THREAD_TIMED_OUT : THREAD_ERROR; }

int cnd_timedwait(void *condition, void *mutex, const struct timespec *deadline) {
    return in_c11_terms(wait_until(condition, mutex, deadline));
}

int mtx_timedlock(void *mutex, const struct timespec *deadline) {
    struct timespec real = real_deadline(CLOCK_REALTIME, deadline);
    int result = REAL(mtx_timedlock)(mutex, &real);
    if (result == THREAD_TIMED_OUT) reach(deadline);
    return result;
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
    if (number == SYS_getrandom) return (long)fill_randomly((void *)word[0], (size_t)word[1]);
    if (number != SYS_futex || (word[1] & FUTEX_CMD_MASK) != FUTEX_WAIT_BITSET || !word[3])
        return real(number, word[0], word[1], word[2], word[3], word[4], word[5]);
    const struct timespec *deadline = (const struct timespec *)word[3];
    struct timespec due = real_deadline(word[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC, deadline);
    long result = real(number, word[0], word[1], word[2], &due, word[4], word[5]);
    if (result < 0 && errno == ETIMEDOUT) reach(deadline);
    return result;
}
