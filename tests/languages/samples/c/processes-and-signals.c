#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static sigjmp_buf back;
static void jump(int number) { siglongjmp(back, number); }
static void farewell(void) { puts("bye"); }

int main(void) {
    int ends[2], number = 6, status;
    char line[20];
    pipe(ends);
    if (fork() == 0) number *= 7, write(ends[1], &number, sizeof number), _exit(3);
    read(ends[0], &number, sizeof number), wait(&status);
    printf("%d %d\n", number, WEXITSTATUS(status));
    printf("%s", fgets(line, sizeof line, popen("echo up-to-date | tr a-z A-Z", "r")));
    printf("%d\n", WEXITSTATUS(system("exit 5")));
    signal(SIGALRM, jump), signal(SIGUSR1, jump);
    if (!sigsetjmp(back, 1)) raise(SIGUSR1);
    if (!sigsetjmp(back, 1)) setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 5000}}, NULL), sleep(60), puts("overslept");
    return atexit(farewell);
}
