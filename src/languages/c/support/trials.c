/* Linked into a copy of a C or C++ program that has probes. Before `main`, it runs each trial of a job in a child, whose
 * standard streams are in memory. src/grade/mutation/job.rs describes the job and the report. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <signal.h>

enum { SITES = 1 << 16, ROOM = 1 << 17, READS = 1 << 12, DEEPEST = 20000 };

#ifdef __cplusplus
#include <iostream>
/* Unlike `fork`, it does not make the child's pauses real. */
extern "C" pid_t __fork(void);
#else
pid_t __fork(void);
#endif

#ifdef __cplusplus
extern "C" {
#endif
char fg_on[SITES];
void fg_at(int site);
int fg_enter(void);
void fg_leave(int *site);
#ifdef __cplusplus
}
#endif

/* What a child leaves for its parent. */
static struct shared {
    const char *stop;
    long steps, length, reads, prints;
    int site, read_at[READS], read_site[READS], printed[ROOM][2], depth_at[SITES];
    char output[ROOM];
} *run;

static struct script {
    char *text;
    long length;
    int ends;
} *scripts, script;

static long most_steps, most_output, deadline;
static int traces, depth, merges_errors;

static void stop(const char *why) {
    run->stop = why;
    _exit(0);
}

/* A trace goes on for as long again, to see which lines still run. */
static void pass_limit(void) {
    if (!traces) stop("loop");
    if (!deadline) deadline = 2 * run->steps + 1000;
}

void fg_at(int site) {
    run->site = site;
    if (++run->steps > most_steps) pass_limit();
    if (!traces) return;
    int *known = &run->depth_at[site], now = deadline ? depth + 1 : -1;
    if (*known <= 0 || now < *known) *known = now;
    if (deadline && run->steps > deadline) stop("loop");
}

int fg_enter(void) {
    if (++depth > DEEPEST) stop("deep");
    return run->site;
}

void fg_leave(int *site) {
    depth--;
    if (*site) run->site = *site;
}

static ssize_t print(void *kept, const char *text, size_t size) {
    if (kept && run->length + (long)size > most_output) pass_limit();
    if (!kept || deadline || !size) return (ssize_t)size;
    if (traces && (!run->prints || run->printed[run->prints - 1][1] != run->site)) {
        run->printed[run->prints][0] = (int)run->length;
        run->printed[run->prints++][1] = run->site;
    }
    memcpy(run->output + run->length, text, size);
    run->length += (long)size;
    return (ssize_t)size;
}

/* Hands over a line at a time, as a terminal does. */
static ssize_t type(void *unused, char *to, size_t room) {
    static int within_line, ended;
    size_t size = 0;
    (void)unused;
    if (!script.length && !script.ends) stop("wait");
    if (!within_line && !ended && run->reads < READS) {
        run->read_site[run->reads] = run->site;
        run->read_at[run->reads++] = (int)run->length;
    }
    ended = !script.length;
    while (size < room && script.length && (!size || to[size - 1] != '\n')) to[size++] = *script.text++, script.length--;
    within_line = size && to[size - 1] != '\n';
    return (ssize_t)size;
}

static FILE *stream(const char *mode, int kept) {
    cookie_io_functions_t functions = {type, print, NULL, NULL};
    FILE *file = fopencookie(kept ? run : NULL, mode, functions);
    /* An edit that overruns the heap could set the stream's lock, and the trial would wait for ever. */
    __fsetlocking(file, FSETLOCKING_BYCALLER);
    if (*mode == 'w') setvbuf(file, NULL, _IONBF, 0);
    return file;
}

#ifdef __cplusplus
namespace {
struct Stream : std::streambuf {
    FILE *file;
    explicit Stream(FILE *of) : file(of) {}
    int uflow() { return getc(file); }
    int underflow() { return ungetc(getc(file), file); }
    int pbackfail(int c) { return ungetc(c, file); }
    int overflow(int c) { return c == EOF ? 0 : putc(c, file); }
    std::streamsize xsputn(const char *text, std::streamsize size) { return fwrite(text, 1, size, file); }
};
}
#endif

static void take_streams(void) {
    stdin = stream("r", 0), stdout = stream("w", 1), stderr = stream("w", merges_errors);
#ifdef __cplusplus
    new std::ios_base::Init;
    std::cin.rdbuf(new Stream(stdin)), std::cout.rdbuf(new Stream(stdout)), std::cerr.rdbuf(new Stream(stderr));
#endif
}

static void leave(int code, void *unused) { (void)unused, _exit(code); }

static void write_report(FILE *report, int status) {
    for (long n = 0; n < run->prints; n++) fprintf(report, "P %d %d\n", run->printed[n][0], run->printed[n][1]);
    for (long n = 0; traces && n < run->reads; n++) fprintf(report, "W %d\n", run->read_site[n]);
    for (int site = 0; traces && site < SITES; site++)
        if (run->depth_at[site]) fprintf(report, "C %d %d\n", run->depth_at[site] < 0 ? 0 : run->depth_at[site], site);
    int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    const char *how = run->stop ? run->stop : signal == SIGVTALRM ? "loop" : signal ? "signal" : "exit";
    fprintf(report, "S %d\nR %s %d %ld x", run->site, how, signal ? signal : WEXITSTATUS(status), run->steps);
    for (long n = 0; n < run->length; n++) {
        putc_unlocked("0123456789abcdef"[(unsigned char)run->output[n] >> 4], report);
        putc_unlocked("0123456789abcdef"[run->output[n] & 15], report);
    }
    for (long n = 0; n < run->reads; n++) fprintf(report, " %d", run->read_at[n]);
    putc('\n', report);
}

/* Returns only in a child, which goes on as the program. */
__attribute__((constructor(200))) static void run_trials(void) {
    FILE *job = fopen(".framegrade-job", "r"), *report = fopen(".framegrade-report", "w");
    int count, which, first, second, status;
    if (!job || !report || fscanf(job, "%d %*d %d", &merges_errors, &count) != 2) _exit(1);
    scripts = (struct script *)calloc((size_t)count, sizeof *scripts);
    for (struct script *one = scripts; one < scripts + count; one++) {
        if (fscanf(job, "%d %ld%*c", &one->ends, &one->length) != 2) _exit(1);
        one->text = (char *)malloc((size_t)one->length + 1);
        if (fread(one->text, 1, (size_t)one->length, job) != (size_t)one->length) _exit(1);
    }
    run = (struct shared *)mmap(NULL, sizeof *run, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    take_streams();
    on_exit(leave, NULL);
    while (fscanf(job, "%d %d %ld %ld %d %d", &which, &traces, &most_steps, &most_output, &first, &second) == 6) {
        run->stop = NULL, run->steps = run->length = run->reads = run->prints = run->site = 0;
        if (traces) memset(run->depth_at, 0, sizeof run->depth_at);
        pid_t child = __fork();
        if (child == 0) {
            /* A loop without a probe, as in a library or a macro. */
            struct itimerval limit = {{0, 0}, {0, traces ? 500000 : 100000}};
            setitimer(ITIMER_VIRTUAL, &limit, NULL);
            script = scripts[which], fg_on[first] = fg_on[second] = 1, fg_on[0] = 0;
            return;
        }
        if (child < 0 || waitpid(child, &status, 0) < 0) _exit(1);
        write_report(report, status);
        fflush(report);
    }
    _exit(0);
}
