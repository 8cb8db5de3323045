/* Linked into a copy of a C or C++ program that has probes, or preloaded into one that has none. Before `main`, it runs
 * each trial of a job in a child, whose standard streams are in memory.
 * src/grade/mutation/job.rs describes the job and the report.
 *
 * A fork costs far more than a small program's run. So a child borrows this process's memory, and what it changed is put
 * back from a copy. Only a program with more writable memory than MOST_SAVED is forked. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <link.h>
#include <malloc.h>
#include <sched.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>
#include <signal.h>

enum { SITES = 1 << 16, ROOM = 1 << 17, READS = 1 << 12, DEEPEST = 20000 };
enum { MOST_SAVED = 2 << 20, MOST_PARTS = 64, OWN_STACK = 1 << 18 };

#ifdef __cplusplus
#include <iostream>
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

static FILE *report;

static void write_report(int status) {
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

/* A copy of all the memory that a program starts with and can change. It is too large if `size` exceeds MOST_SAVED. */
static struct saved {
    size_t count, size;
    struct {
        char *start;
        size_t size;
    } parts[MOST_PARTS];
    char *heap_end, bytes[MOST_SAVED];
} *saved;

static void save(char *start, char *end) {
    if (start >= end) return;
    size_t size = (size_t)(end - start), at = saved->size;
    saved->size += saved->count < MOST_PARTS ? size : (size_t)MOST_SAVED + 1;
    if (saved->size > MOST_SAVED) return;
    saved->parts[saved->count].start = start, saved->parts[saved->count++].size = size;
    memcpy(saved->bytes + at, start, size);
}

/* Saves the variables of the program or of one library. The loader has made the first of them read-only. */
static int save_variables(struct dl_phdr_info *object, size_t size, void *unused) {
    const ElfW(Phdr) *part, *last = object->dlpi_phdr + object->dlpi_phnum;
    char *base = (char *)object->dlpi_addr, *constant_end = NULL, *of_thread = (char *)object->dlpi_tls_data;
    (void)size, (void)unused;
    for (part = object->dlpi_phdr; part < last; part++)
        if (part->p_type == PT_GNU_RELRO) constant_end = base + part->p_vaddr + part->p_memsz;
    for (part = object->dlpi_phdr; part < last; part++) {
        char *start = base + part->p_vaddr, *end = start + part->p_memsz;
        if (part->p_type == PT_LOAD && part->p_flags & PF_W) save(start < constant_end ? constant_end : start, end);
        if (part->p_type == PT_TLS && of_thread) save(of_thread, of_thread + part->p_memsz);
    }
    return 0;
}

/* Its successor `mallinfo2` needs glibc 2.33. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static void save_memory(char *stack_in_use) {
    saved->heap_end = (char *)sbrk(0);
    save(saved->heap_end - mallinfo().arena, saved->heap_end);
    /* The program's own name is the last thing on the stack. */
    char *name = (char *)getauxval(AT_EXECFN);
    save(stack_in_use, name + strlen(name));
    dl_iterate_phdr(save_variables, NULL);
}

/* The argument stands for `saved`, which the trial may have overwritten. */
static void restore_memory(const struct saved *from) {
    const char *bytes = from->bytes;
    syscall(SYS_brk, from->heap_end);
    for (size_t n = 0; n < from->count; bytes += from->parts[n++].size)
        memcpy(from->parts[n].start, bytes, from->parts[n].size);
}

static struct trial {
    int script, traces, first, second;
    long most_steps, most_output;
} *trials, *trials_end;

/* Where a child goes on as the program. */
static ucontext_t program;
static char *program_stack;

static int become_program(void *given) {
    const struct trial *trial = (const struct trial *)given;
    /* A loop without a probe, as in a library or a macro. */
    struct itimerval limit = {{0, 0}, {0, traces ? 500000 : 100000}};
    setitimer(ITIMER_VIRTUAL, &limit, NULL);
    script = scripts[trial->script], most_steps = trial->most_steps, most_output = trial->most_output;
    fg_on[trial->first] = fg_on[trial->second] = 1, fg_on[0] = 0;
    return setcontext(&program);
}

static int run_child(struct trial *trial) {
    const struct saved *volatile copy = saved->size <= MOST_SAVED ? saved : NULL;
    char first_stack[1 << 14] __attribute__((aligned(16)));
    int status, child = clone(become_program, first_stack + sizeof first_stack, SIGCHLD | (copy ? CLONE_VM : 0), trial);
    /* Unlike `waitpid`, this reads no variable of the C library, which the child is using. */
    if (child < 0 || syscall(SYS_wait4, child, &status, 0, NULL) < 0) _exit(1);
    if (copy) restore_memory(copy);
    return status;
}

/* Runs on a stack of its own, since each child uses the program's. */
static void run_all(void) {
    char buffer[BUFSIZ];
    setvbuf(report, buffer, _IOFBF, sizeof buffer);
    save_memory(program_stack);
    mprotect(saved, sizeof *saved, PROT_READ);
    for (struct trial *trial = trials; trial < trials_end; trial++) {
        run->stop = NULL, run->steps = run->length = run->reads = run->prints = run->site = 0;
        if ((traces = trial->traces)) memset(run->depth_at, 0, sizeof run->depth_at);
        int status = run_child(trial);
        traces = trial->traces;
        write_report(status);
        fflush(report);
    }
    _exit(0);
}

static void *new_pages(size_t size, int sharing) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) _exit(1);
    return pages;
}

static void read_job(FILE *job) {
    int count;
    if (fscanf(job, "%d %*d %d", &merges_errors, &count) != 2) _exit(1);
    scripts = (struct script *)calloc((size_t)count, sizeof *scripts);
    for (struct script *one = scripts; one < scripts + count; one++) {
        if (fscanf(job, "%d %ld%*c", &one->ends, &one->length) != 2) _exit(1);
        one->text = (char *)malloc((size_t)one->length + 1);
        if (fread(one->text, 1, (size_t)one->length, job) != (size_t)one->length) _exit(1);
    }
    struct trial it;
    for (count = 0; fscanf(job, "%d %d %ld %ld %d %d", &it.script, &it.traces, &it.most_steps, &it.most_output, &it.first, &it.second) == 6;) {
        trials = (struct trial *)realloc(trials, (size_t)(count + 1) * sizeof it);
        trials[count++] = it;
    }
    trials_end = trials + count;
}

/* Returns only in a child, which goes on as the program. */
__attribute__((constructor(200))) static void run_trials(void) {
    static ucontext_t runner;
    /* A large block would otherwise get pages of its own, which no trial gives back. */
    mallopt(M_MMAP_MAX, 0);
    FILE *job = fopen(".framegrade-job", "r");
    if (!job || !(report = fopen(".framegrade-report", "w"))) _exit(1);
    read_job(job);
    run = (struct shared *)new_pages(sizeof *run, MAP_SHARED);
    saved = (struct saved *)new_pages(sizeof *saved, MAP_PRIVATE);
    take_streams();
    on_exit(leave, NULL);
    getcontext(&runner);
    runner.uc_stack.ss_sp = new_pages(OWN_STACK, MAP_PRIVATE), runner.uc_stack.ss_size = OWN_STACK;
    makecontext(&runner, run_all, 0);
    /* This function's own frame lies within a few words of its address, on one side or the other. */
    program_stack = (char *)__builtin_frame_address(0) - 1024;
    swapcontext(&program, &runner);
}
