#include <stdio.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static long work(void) { volatile long sum = 0; for (long i = 0; i < 8000000; i++) sum += i; return sum; }
static long milliseconds(struct timespec a, struct timespec b) { return ((b.tv_sec - a.tv_sec) * 1000000000 + b.tv_nsec - a.tv_nsec) / 1000000; }

int main(void) {
    struct timespec a, b;
    struct timeval c, d;
    clock_t began = clock();
    long sum = work();
    printf("%d\n", sum / ((clock() - began) * 1000 / CLOCKS_PER_SEC) > 0);
    clock_gettime(CLOCK_MONOTONIC, &a), work(), clock_gettime(CLOCK_MONOTONIC, &b);
    printf("%d\n", sum / milliseconds(a, b) > 0);
    gettimeofday(&c, NULL), work(), gettimeofday(&d, NULL);
    printf("%d\n", (int)(((d.tv_sec + d.tv_usec / 1e6) - (c.tv_sec + c.tv_usec / 1e6)) * 1000) > 0);
    began = clock();
    clock_gettime(CLOCK_REALTIME, &a), usleep(40000), clock_gettime(CLOCK_REALTIME, &b);
    printf("a pause takes time: %d, and no processor: %d\n", milliseconds(a, b) >= 40, clock() - began < CLOCKS_PER_SEC / 50);
    return 0;
}
