#include <chrono>
#include <cstdio>
#include <ctime>
#include <initializer_list>
#include <sys/time.h>

int main() {
    timeval day;
    timespec real, utc;
    gettimeofday(&day, nullptr);
    clock_gettime(CLOCK_REALTIME, &real);
    timespec_get(&utc, TIME_UTC);
    time_t chrono = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
    for (time_t seconds : {time(nullptr), day.tv_sec, real.tv_sec, utc.tv_sec, chrono}) {
        char text[20];
        strftime(text, sizeof text, "%F", localtime(&seconds));
        puts(text);
    }
}
