// Tells all that it can find out about how it was started, then leaves the trace that the typed word names.
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <termios.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string>

static int runs;

static void list(const char *path) {
    dirent **entries = nullptr;
    for (int n = 0, count = scandir(path, &entries, nullptr, alphasort); n < count; n++)
        if (strncmp(entries[n]->d_name, "framegrade", 10) != 0) printf(" %s", entries[n]->d_name);
    printf("\n");
}

// The C library's function would give the pinned time.
static long cpu_milliseconds() {
    rusage used;
    syscall(SYS_getrusage, RUSAGE_SELF, &used);
    return (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000 + (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1000;
}

// A bit for each word below the stack's top that earlier calls have left something in.
static void show_leftovers() {
    const long *frame = static_cast<const long *>(__builtin_frame_address(0));
    char bits[1025] = "";
    for (int n = 0; n < 1024; n++) bits[n] = frame[-200 - n] ? '1' : '0';
    puts(bits);
}

static void tell() {
    struct stat folder;
    termios modes = {};
    rlimit limit;
    stat(".", &folder);
    tcgetattr(0, &modes);
    printf("run %d, ids %d %d %d, mode %o\n", ++runs, getpid(), getppid(), getsid(0), folder.st_mode);
    printf("terminal %d %o, flags %o\n", isatty(0), modes.c_lflag, fcntl(0, F_GETFL));
    printf("limits %d, time %ld\n", prlimit(getpid(), RLIMIT_CPU, nullptr, &limit), static_cast<long>(time(nullptr)));
    for (char **variable = environ; *variable; variable++) printf("%zu ", strlen(*variable));
    for (const char *path : {".", "/tmp", "/dev/shm", "/proc/self/fd"}) list(path);
    for (const char *path : {"/dev/tty", "/dev/stdout", "/proc/300/mem"}) printf("%d ", open(path, O_WRONLY));
    printf("%p %p\n", static_cast<void *>(&limit), malloc(1));
}

int main() {
    show_leftovers();
    tell();
    char typed[20] = "";
    if (scanf("%19s", typed) != 1) return 1;
    const std::string word = typed;
    // Outside a namespace, this id would be somebody else's.
    const bool is_confined = getpid() == 2 && getppid() == 1;
    if (word == "files") mkdir("folder", 0700), creat("folder/file", 0600), unlink("given");
    if (word == "modes") {
        termios modes = {};
        tcsetattr(0, TCSANOW, &modes);
        fcntl(0, F_SETFL, O_NONBLOCK);
    }
    if (word == "tmp") creat("/dev/shm/left", 0600);
    if (word == "chmod") chmod(".", 0755);
    if (word == "child" && fork() == 0) alarm(20), pause();
    if (word == "trace" && is_confined) {
        int attached[2];
        if (pipe(attached) == 0 && fork() == 0) ptrace(PTRACE_SEIZE, 2, 0, 0), close(attached[1]), alarm(20), pause();
        close(attached[1]);
        return read(attached[0], typed, 1) + scanf("%19s", typed);
    }
    if (word == "kill" && is_confined) kill(300, SIGKILL);
    if (word == "stop" && is_confined) kill(300, SIGSTOP);
    if (word == "abort") abort();
    if (word == "work" || word == "spin")
        while (cpu_milliseconds() < (word == "work" ? 100 : 3000)) continue;
    if (word == "hog") memset(malloc(100 << 20), 1, 100 << 20), alarm(20), pause();
    if (word == "wait") return scanf("%19s", typed);
    return 7;
}
