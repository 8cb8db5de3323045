#include <stdio.h>
#include <stdlib.h>

static long depth(int n) { char frame[40]; frame[n % 40] = 1; return n ? frame[n % 40] + depth(n - 1) : 0; }

int main(void) {
    char is_composite[4000000] = {0};
    int primes = 0, *far = calloc(100000000, sizeof *far);
    for (long n = 2; n < 400000; n++)
        if (!is_composite[n] && ++primes) for (long m = n * n; m < 400000; m += n) is_composite[m] = 1;
    printf("%d %ld %d\n", primes, depth(30000), far[99999999]);
    return 0;
}
