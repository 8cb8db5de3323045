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
    assert_eq!(output(&bench.build(&[("a.cpp", main)])), "x\n");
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
