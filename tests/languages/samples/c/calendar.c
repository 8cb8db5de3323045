#include <stdio.h>
#include <sys/time.h>
#include <time.h>

int main(void) {
    char text[40];
    struct tm leap = {.tm_year = 124, .tm_mon = 1, .tm_mday = 30};
    time_t then = mktime(&leap), now = time(NULL);
    struct timeval day;
    struct timezone zone;
    strftime(text, sizeof text, "%A %d %B %Y", localtime(&then));
    gettimeofday(&day, &zone);
    printf("%s, %s%d %d\n", text, ctime(&then), day.tv_sec - now <= 1, gmtime(&now)->tm_year > 100);
    return 0;
}
