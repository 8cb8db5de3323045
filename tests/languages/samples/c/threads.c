#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

static sem_t ready;
static _Atomic int is_done;

static void *post_later(void *unused) { usleep(10000); sem_post(&ready); return unused; }
static int finish_later(void *unused) { thrd_sleep(&(struct timespec){0, 5000000}, NULL); is_done = 1; return unused != NULL; }

int main(void) {
    thrd_t worker;
    thrd_create(&worker, finish_later, NULL);
    while (!is_done) usleep(1000);
    thrd_join(worker, NULL);
    pthread_t other;
    struct timespec deadline;
    sem_init(&ready, 0, 0);
    pthread_create(&other, NULL, post_later, NULL);
    clock_gettime(CLOCK_REALTIME, &deadline), deadline.tv_sec += 60;
    printf("in time: %d\n", sem_timedwait(&ready, &deadline));
    clock_gettime(CLOCK_REALTIME, &deadline);
    printf("too late: %d\n", sem_timedwait(&ready, &deadline) < 0 && errno == ETIMEDOUT);
    return pthread_join(other, NULL);
}
