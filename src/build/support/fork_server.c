/* Preloaded into a program so that it can be a fork server: loaded, and stopped before any of its own code has run.
 *
 * For each request on REQUESTS it makes a copy of itself, which goes on as the program with the request's three streams.
 * Without namespaces, a request also brings Landlock rules and a seccomp filter, with which the copy confines itself.
 * A program that is started plainly has no such descriptor, and goes on at once. The two must not differ even in
 * what their uninitialised variables hold, so nothing here calls a function or keeps a value on the stack. */
#include "real.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>

/* The sandbox has these numbers too. In a filter, OWN_ID stands for the process id of the copy. */
enum { REQUESTS = 6, COPY_ID = 2, OWN_ID = 0x7ead1d1d };
/* Older headers do not name this call. Its number is the same on every processor. */
enum { LANDLOCK_RESTRICT_SELF = 446 };

#define INLINE static inline __attribute__((always_inline))
#define CALL(name, ...) CALL_WITH(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0)
#define CALL_WITH(number, a, b, c, d, e, ...) call(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e))

INLINE long call(long number, long a, long b, long c, long d, long e) {
#if defined(__x86_64__)
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e;
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8) : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b;
    register long x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4) : "memory");
    return x0;
#endif
}

static struct sock_filter filter[512];
static struct sock_fprog program = {0, filter};
static struct iovec text = {filter, sizeof filter};
static struct {
    struct {
        size_t length;
        int level, kind;
    } head;
    int streams[3], rules;
} parcel;
static struct msghdr request = {.msg_iov = &text, .msg_iovlen = 1, .msg_control = &parcel};

/* Where the C library keeps what the kernel knows of this thread. */
static void *thread_id, *robust_list;
static size_t robust_size;
static long dumpable, received;
static int own_id;

INLINE int has_rules(void) { return parcel.head.length == CMSG_LEN(sizeof parcel.streams + sizeof parcel.rules); }

INLINE void close_parcel(void) {
    for (int n = 0; n < 3; n++) CALL(close, parcel.streams[n]);
    if (has_rules()) CALL(close, parcel.rules);
}

/* Returns only in a copy, which is the supervisor's child as a plainly started program is. */
INLINE void await_request(void) {
    for (;; close_parcel()) {
        request.msg_controllen = sizeof parcel;
        received = CALL(recvmsg, REQUESTS, &request);
        if (received < 1 || (parcel.head.length != CMSG_LEN(sizeof parcel.streams) && !has_rules())) break;
        /* The place of the thread's id among the arguments differs between processors. */
        long id = CALL(clone, CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID, 0, 0, thread_id, thread_id);
        if (id == 0) return;
        if (id < 0) break;
    }
    CALL(exit_group, 0);
}

INLINE int confine_copy(void) {
    program.len = received / sizeof *filter;
    for (int n = 0; n < program.len; n++)
        if (filter[n].k == OWN_ID) filter[n].k = own_id;
    CALL(prctl, PR_SET_PDEATHSIG, SIGKILL);
    /* Without the flag, some kernels slow every filtered program down; others do not know it. */
    return call(LANDLOCK_RESTRICT_SELF, parcel.rules, 0, 0, 0, 0) == 0 &&
           (CALL(seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) == 0 ||
            CALL(seccomp, SECCOMP_SET_MODE_FILTER, 0, &program) == 0);
}

INLINE int become_program(void) {
    for (int n = 0; n < 3; n++)
        if (CALL(dup3, parcel.streams[n], n) < 0) return 0;
    own_id = CALL(setsid, 0);
    CALL(ioctl, 0, TIOCSCTTY);
    if (has_rules() ? own_id < 0 || !confine_copy() : own_id != COPY_ID) return 0;
    close_parcel();
    CALL(set_robust_list, robust_list, robust_size);
    CALL(prctl, PR_SET_DUMPABLE, dumpable);
    return CALL(write, REQUESTS, &own_id, sizeof own_id) == sizeof own_id && CALL(close, REQUESTS) == 0;
}

#ifndef FOR_TOOLS
__attribute__((constructor(101)))
#endif
static void serve_forks(void) {
    if (CALL(write, REQUESTS, &own_id, 0) < 0) return;
    /* No copy may read or write this process's memory. */
    dumpable = CALL(prctl, PR_GET_DUMPABLE);
    if (CALL(prctl, PR_SET_DUMPABLE, 0) < 0 || CALL(prctl, PR_GET_TID_ADDRESS, &thread_id) < 0) CALL(exit_group, 0);
    CALL(get_robust_list, 0, &robust_list, &robust_size);
    await_request();
    if (!become_program()) CALL(exit_group, 0);
}

#ifdef FOR_TOOLS
/* Python becomes a fork server once it has started, when `fork_server.py` imports this. */
void *PyInit_fork_server(void) { return serve_forks(), NULL; }

/* A compiler or a linker becomes a fork server as it is about to open the file that FRAMEGRADE_WAITS_AT names. */
static void look_at(const char *path) {
    static int is_copy;
    const char *wanted = is_copy ? NULL : REAL(getenv)("FRAMEGRADE_WAITS_AT");
    if (!wanted || REAL(strcmp)(path, wanted) != 0) return;
    is_copy = 1;
    serve_forks();
}

/* Their other arguments are passed on as they lie in the registers. */
#define OPENING(name, Result) \
    Result opening_##name(const char *path, long how, long mode) __asm__(#name); \
    Result opening_##name(const char *path, long how, long mode) { \
        return look_at(path), ((__typeof__(&opening_##name))dlsym(RTLD_NEXT, #name))(path, how, mode); \
    }
OPENING(open, int)
OPENING(open64, int)
OPENING(fopen, void *)
OPENING(fopen64, void *)
#else
/* What the program starts may be a runtime that keeps time in its own way. It gets only the library of `tmp.c`, which
 * is the last in the list if it is there. */
__attribute__((constructor(102))) static void leave_the_list(void) {
    char *list = REAL(getenv)("LD_PRELOAD"), *last = list ? REAL(strrchr)(list, ':') : NULL;
    if (last && REAL(strstr)(last, "libtmp.so")) REAL(memmove)(list, last + 1, REAL(strlen)(last));
    else REAL(unsetenv)("LD_PRELOAD");
}
#endif
