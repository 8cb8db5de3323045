#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>
using namespace std::chrono;

template <class Clock> bool work_takes_time() {
    auto began = Clock::now();
    volatile long sum = 0;
    for (long i = 0; i < 8000000; i++) sum = sum + i;
    return sum / duration_cast<milliseconds>(Clock::now() - began).count() > 0;
}

int main() {
    printf("%d %d\n", work_takes_time<steady_clock>(), work_takes_time<high_resolution_clock>());
    std::timed_mutex held;
    held.lock();
    auto began = steady_clock::now();
    std::thread([&] { printf("%d\n", held.try_lock_for(milliseconds(10))); }).join();
    printf("%d\n", steady_clock::now() - began >= milliseconds(10));
    std::mutex mutex;
    std::condition_variable changed;
    bool is_ready = false;
    std::thread other([&] {
        std::this_thread::sleep_until(system_clock::now() + milliseconds(5));
        std::lock_guard<std::mutex> guard(mutex);
        is_ready = true;
        changed.notify_one();
    });
    std::unique_lock<std::mutex> lock(mutex);
    printf("%d\n", changed.wait_for(lock, seconds(60), [&] { return is_ready; }));
    other.join();
}
