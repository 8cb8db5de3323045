#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    printf("%d\n", rand());
    if (getpid() > 0) srand(20240229);
    printf("%d\n", rand());
    srandom(7), srand48(7);
    printf("%ld %f\n", random(), drand48());
    return 0;
}
