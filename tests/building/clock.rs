//! Pinned time. The pauses are far longer than a run may last, so a program ends only if they are skipped.

use super::bench::*;

#[test]
fn pauses_are_skipped_and_the_seed_decides_all_chance() {
    let main = r#"
        #include <chrono>
        #include <cstdio>
        #include <future>
        #include <random>
        #include <thread>
        #include <sys/random.h>
        #include <unistd.h>
        using namespace std::chrono;
        int main() {
            time_t began = time(0);
            std::this_thread::sleep_for(hours(1));
            sleep(3600);
            system("sleep 3600");
            std::promise<int> never;
            never.get_future().wait_for(hours(1));
            for (auto end = steady_clock::now() + seconds(100); steady_clock::now() < end;) {}
            for (clock_t end = clock() + 100 * CLOCKS_PER_SEC; clock() < end;) {}
            unsigned bytes;
            getrandom(&bytes, sizeof bytes, 0);
            printf("%ld %ld %u %u", (time(0) - began) / 100, began, std::random_device()(), bytes);

            // With threads, a timeout still ends, and a pause lets the other thread work.
            std::atomic<bool> done(false);
            std::mutex mutex;
            std::condition_variable nobody;
            std::thread other([&] { std::unique_lock lock(mutex); nobody.wait_for(lock, milliseconds(2)); done = true; });
            while (!done) usleep(1000);
            other.join();
        }"#;
    let bench = Bench::new();
    let build = bench.build(&[("a.cpp", main)]);
    let [first, again, other] = [1, 1, 2].map(|seed| talk(program(&build), seed, &[]));
    assert!(first.starts_with("146 1700000001 "), "{first}");
    assert_eq!(first, again);
    assert!(first.split(' ').zip(other.split(' ')).skip(1).all(|(a, b)| a != b), "{first} {other}");
}

#[test]
fn a_program_may_use_the_names_and_run_other_commands() {
    let main = "#include <cstdlib>\nint sleep = 1, time = 2;\nint main() { system(\"sleep 999\"); system(\"echo x$LD_PRELOAD\"); }";
    let bench = Bench::new();
    let said = output(&bench.build(&[("a.cpp", main)]));
    assert!(said.starts_with('x') && !said.contains("libframegrade"), "{said}");
}

#[test]
fn every_way_to_ask_for_the_date_gives_that_of_the_seed() {
    let main = r#"
        #include <stdio.h>
        #include <stdlib.h>
        #include <sys/time.h>
        #include <sys/timeb.h>
        #include <time.h>
        int main(void) {
            struct timeval day; struct timespec wall, coarse, c11; struct timeb old; long piped;
            gettimeofday(&day, NULL), clock_gettime(CLOCK_REALTIME, &wall), clock_gettime(CLOCK_REALTIME_COARSE, &coarse);
            timespec_get(&c11, TIME_UTC), ftime(&old), fscanf(popen("date +%s", "r"), "%ld", &piped);
            printf("%ld %ld %ld %ld %ld %ld %ld\n", time(0), day.tv_sec, wall.tv_sec, coarse.tv_sec, c11.tv_sec, old.time, piped);
            system("date +%s");
        }"#;
    let said = talk(program(&Bench::new().build(&[("a.c", main)])), 86_400_000, &[]);
    assert_eq!(said.split_whitespace().collect::<Vec<_>>(), ["1786400000"; 8]);
}

#[test]
fn timed_work_takes_the_same_time_in_every_run_and_never_none() {
    let main = r#"
        #include <signal.h>
        #include <stdio.h>
        #include <sys/resource.h>
        #include <sys/time.h>
        #include <sys/times.h>
        #include <sys/wait.h>
        #include <pthread.h>
        #include <time.h>
        #include <unistd.h>
        long of(clockid_t which) { struct timespec t; clock_gettime(which, &t); return t.tv_sec * 1000000 + t.tv_nsec / 1000; }
        long steady(void) { return of(CLOCK_MONOTONIC); }
        long processor(void) { return of(CLOCK_PROCESS_CPUTIME_ID); }
        long day(void) { struct timeval t; gettimeofday(&t, 0); return t.tv_sec * 1000000 + t.tv_usec; }
        long usage(void) { struct rusage r; getrusage(RUSAGE_SELF, &r); return r.ru_utime.tv_sec * 1000000 + r.ru_utime.tv_usec; }
        long ticks(void) { struct tms t; times(&t); return t.tms_utime * 10000; }
        void ring(int signal) {}
        #define TIME(clock, ...) { long began = clock(); __VA_ARGS__; printf("%ld ", (clock() - began) / 1000); }
        int main(void) {
            TIME(steady, ) TIME(processor, ) TIME(day, ) TIME(usage, ) TIME(ticks, ) TIME(clock, )
            TIME(steady, sleep(100)) TIME(clock, sleep(100))
            signal(SIGALRM, ring);
            TIME(steady, { struct itimerval soon = {{0, 0}, {0, 5000}}, left; setitimer(ITIMER_REAL, &soon, 0);
                           do getitimer(ITIMER_REAL, &left); while (left.it_value.tv_usec); })
            fflush(stdout);
            TIME(steady, if (!fork()) usleep(7000), _exit(0); wait(0))
        }"#;
    let said = output(&Bench::new().build(&[("a.c", main)]));
    assert_eq!(said, "1 1 1 1 10 1 100000 1 5 8 ");
}

#[test]
fn a_program_may_define_any_name_that_our_libraries_use() {
    let support = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/build/support");
    let sources = ["clock.c", "pauses.c", "random.c", "draws.c", "commands.c", "surroundings.c", "announce.c", "tmp.c"];
    let text = sources.map(|name| std::fs::read_to_string(support.join(name)).unwrap()).concat();
    let called = text.split("REAL(").skip(1).filter_map(|rest| rest.split(')').next());
    let used = ["system", "fopen", "time", "usleep", "srand"];
    let mut names: Vec<&str> = called.filter(|name| !used.contains(name)).collect();
    names.sort_unstable();
    names.dedup();
    let main = r#"
        int system(), usleep(), puts(), fgetc(); long time(); void *fopen(), srand();
        int main(void) { system("sleep 0"); system("date >/dev/null"); usleep(1); srand(time(0)); fgetc(fopen("/dev/urandom", "r")); puts("ok"); }"#;
    let bench = Bench::new();
    for names in [names.join(" = 1, "), "dlsym".into()] {
        let build = bench.build_with("flags = ['-std=gnu17']", &[("a.c", &format!("int {names} = 1;{main}"))]);
        assert_eq!(output(&build), "ok\n");
    }
}

#[test]
fn python_is_pinned_too() {
    let main = "import os, random, time\nbegan = time.time()\ntime.sleep(3600)\nwhile time.time() < began + 3700: pass\n\
                os.system('pause')\nprint(int(began), random.random(), hash('a'), random.Random(5).random())";
    let bench = Bench::new();
    let build = bench.build(&[("a.py", main)]);
    let [first, again, other] = [1, 1, u64::MAX - 2].map(|seed| talk(program(&build), seed, &[]));
    assert!(first.starts_with("1700000001 ") && first.ends_with(" 0.6229016948897019\n"), "{first}");
    assert_eq!(first, again);
    assert!(first.split(' ').zip(other.split(' ')).take(3).all(|(a, b)| a != b), "{first} {other}");
}

#[test]
fn our_own_c_has_no_warnings() {
    let support = concat!(env!("CARGO_MANIFEST_DIR"), "/src/languages/c/support");
    for name in ["windows.h", "conio.h"] {
        let strict = ["-Wall", "-Wextra", "-Werror", "-Wsystem-headers", "-fsyntax-only", "-x", "c"];
        let mut gcc = assert_cmd::Command::new("gcc");
        gcc.args(strict).args(["-include", name, "/dev/null"]).current_dir(support).assert().success();
    }
}
