/* A stand-in for a student's program: the first argument names what it does.
 * Whatever runs away here is bounded, so that it is harmless even if nothing stops it. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

static const char *verb, *object;

static int is(const char *name) { return strcmp(verb, name) == 0; }

static void *compute(void *milliseconds) {
    clock_t end = clock() + atol(milliseconds) * (CLOCKS_PER_SEC / 1000);
    while (clock() < end) {
    }
    return NULL;
}

static void *rest(void *unused) {
    sleep(60);
    return unused;
}

/* Answers each line in three writes, then prompts. */
static int converse(const char *prompt) {
    char *line = NULL;
    size_t room = 0;
    ssize_t length;
    while (fputs(prompt, stdout), fflush(stdout), (length = getline(&line, &room, stdin)) > 0) {
        puts("got");
        fwrite(line, 1, length, stdout);
        puts("done");
    }
    free(line);
    puts("end");
    return 0;
}

static int reach(int kind) {
    struct sockaddr_in to = {.sin_family = AF_INET, .sin_port = htons(atoi(object))};
    to.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    int fd = socket(AF_INET, kind, 0);
    return connect(fd, (struct sockaddr *)&to, sizeof to) == 0 && write(fd, "x", 1) == 1;
}

static int reach_by_path(int from_pair) {
    struct sockaddr_un to = {.sun_family = AF_UNIX};
    strncpy(to.sun_path, object, sizeof to.sun_path - 1);
    int fds[2] = {socket(AF_UNIX, SOCK_DGRAM, 0), -1};
    if (from_pair && socketpair(AF_UNIX, SOCK_DGRAM, 0, fds) != 0) return 0;
    return sendto(fds[0], "x", 1, 0, (struct sockaddr *)&to, sizeof to) == 1;
}

static int can_read(const char *path) {
    char byte;
    return read(open(path, O_RDONLY), &byte, 1) == 1;
}

/* 1 if it worked, 0 if it was refused, -1 if the verb is not an attempt. */
static int attempt(void) {
    struct rlimit no_core = {0, 0};
    if (is("read")) return can_read(object);
    if (is("link")) return symlink(object, "soft") == 0 && can_read("soft");
    if (is("hard-link")) return link(object, "hard") == 0 && can_read("hard");
    if (is("write")) return write(open(object, O_WRONLY | O_CREAT, 0644), "x", 1) == 1;
    if (is("chmod")) return chmod(object, 0640) == 0;
    if (is("tcp")) return reach(SOCK_STREAM);
    if (is("udp")) return reach(SOCK_DGRAM);
    if (is("unix")) return reach_by_path(0);
    if (is("pair")) return reach_by_path(1);
    if (is("signal")) return kill(atoi(object), SIGCONT) == 0;
    if (is("prlimit")) return prlimit(atoi(object), RLIMIT_CORE, &no_core, NULL) == 0;
    return -1;
}

static void fill_files(int files, int megabytes) {
    static char block[1 << 20];
    for (int file = 0; file < files; file++) {
        char name[16];
        snprintf(name, sizeof name, "file%d", file);
        int fd = open(name, O_WRONLY | O_CREAT, 0644);
        for (int done = 0; done < megabytes && write(fd, block, sizeof block) > 0; done++) {
        }
        close(fd);
    }
}

/* Uses something up. */
static void consume(int amount) {
    pthread_t thread;
    if (is("compute")) compute((void *)object);
    if (is("share-work")) {
        for (int child = 0; child < 4; child++)
            if (fork() == 0) _exit(compute((void *)object) != NULL);
        while (wait(NULL) > 0) {
        }
    }
    if (is("grow")) {
        for (int done = 0; done < amount; done++) memset(malloc(1 << 20), 1, 1 << 20);
        usleep(200000);
    }
    if (is("fork"))
        for (int done = 0; done < amount; done++)
            if (fork() == 0) _exit(rest(NULL) != NULL);
    if (is("threads")) {
        for (int done = 0; done < amount; done++) pthread_create(&thread, NULL, rest, NULL);
        getchar();
    }
    if (is("big-file")) fill_files(1, amount);
    if (is("many-files")) fill_files(amount, 1);
    if (is("flood") || is("flood-errors"))
        for (int done = 0; done < amount; done++) fprintf(is("flood") ? stdout : stderr, "%0999d\n", 0);
}

int main(int count, char **args) {
    alarm(600);
    verb = args[1];
    object = count > 2 ? args[2] : "0";
    int worked = attempt();
    if (worked >= 0) return puts(worked ? "yes" : "no") < 0;
    if (is("talk")) return converse("> ");
    if (is("silent")) return converse("");
    if (is("think")) {
        compute("150");
        return converse("> ");
    }
    if (is("spin")) {
        pthread_t thread;
        pthread_create(&thread, NULL, compute, "5000");
        return converse("> ");
    }
    if (is("echo")) {
        struct termios modes;
        tcgetattr(0, &modes);
        modes.c_lflag |= ECHO;
        tcsetattr(0, TCSANOW, &modes);
        return converse("> ");
    }
    if (is("pause")) {
        for (char line[99]; fgets(line, sizeof line, stdin); printf("second %s", line)) {
            puts("first");
            usleep(atoi(object) * 1000);
        }
        return 0;
    }
    if (is("one-byte")) return read(0, &worked, 1) != 1;
    if (is("address")) return printf("%p %p\n", (void *)&worked, malloc(1)) < 0;
    if (is("latin")) return putchar(0xE9) < 0;
    if (is("abort")) abort();
    if (is("leave")) {
        /* The child tries to slip away. */
        if (fork() == 0) {
            setsid();
            puts("left");
            _exit(rest(NULL) != NULL);
        }
        return converse("");
    }
    puts("start");
    consume(atoi(object));
    return 0;
}
