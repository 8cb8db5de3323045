#include <stdio.h>

int time = 1, clock = 2, read = 3, write = 4, index = 5, getenv = 6, unsetenv = 7, syscall = 8, poll = 9, access = 10;
double times[3], alarm;

int main(void) {
    scanf("%d %lf", &read, &alarm);
    times[1] = alarm / read;
    printf("%d %.2f\n", time + clock + write + index + getenv + unsetenv + syscall + poll + access, times[1]);
    return 0;
}
