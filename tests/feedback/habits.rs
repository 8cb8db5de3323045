//! Right programs that read, wait, recurse or draw in their own way.

use predicates::str::contains;

use crate::*;

#[test]
fn ways_to_read_and_to_wait() {
    let c = |first: &str, before_reading: &str| {
        let headers =
            ["stdio", "poll", "signal", "unistd", "locale", "pwd"].map(|name| format!("#include <{name}.h>\n"));
        format!(
            r#"{}void ready(int s) {{ write(1, "Ready\n", 6); }} long sum(long n) {{ return n ? n + sum(n - 1) : 0; }}
            int main() {{ int n; {first} printf("N: "); {before_reading} scanf("%d", &n); printf("%d\n", 2 * n); }}"#,
            headers.concat()
        )
    };
    let programs = [
        ("alarm.c", c("signal(SIGALRM, ready); ualarm(50000, 0); sleep(60);", "")),
        ("deep.c", c("if (sum(3000000)) ready(0);", "")),
        ("fork.c", c("if (!fork()) { ready(0); return 0; } sleep(1);", "")),
        ("poll.c", c("ready(0);", "fflush(stdout); struct pollfd p = {0, POLLIN}; while (poll(&p, 1, 0) < 1);")),
        (
            "user.c",
            c(r#"if (setlocale(LC_ALL, "pt_PT.UTF-8") && *getpwuid(getuid())->pw_dir && getlogin()) ready(0);"#, ""),
        ),
        (
            "fast.cpp",
            r#"#include <iostream>
            int main() { std::ios::sync_with_stdio(false); std::cin.tie(0); std::locale("en_US.UTF-8"); int n;
                         std::cout << "Ready\nN: "; std::cin >> n; std::cout << 2 * n << "\n"; }"#
                .into(),
        ),
        ("readline.py", "import sys\nprint('Ready\\nN: ', end='')\nprint(2 * int(sys.stdin.readline()))".into()),
        (
            "looks.py",
            "import select, time\nprint('Ready\\nN: ', end='', flush=True)\n\
            while not select.select([0], [], [], 0)[0]: time.sleep(0.2)\nprint(2 * int(input()))"
                .into(),
        ),
        (
            "user.py",
            format!(
                "import getpass, locale, os, pwd\nlocale.setlocale(locale.LC_ALL, 'en_US.UTF-8')\n\
            assert getpass.getuser() == os.getlogin() and os.get_terminal_size().columns == 80\n\
            assert os.path.isdir(pwd.getpwuid(os.getuid()).pw_dir)\nprint('Ready')\n{DOUBLE}"
            ),
        ),
    ];
    let programs: Vec<(&str, &str)> = programs.iter().map(|(name, text)| (*name, text.as_str())).collect();
    let folder = lab(("ref.py", &format!("print('Ready')\n{DOUBLE}")), "", &["21"]);
    assert_full_marks(&grade(&folder, &[], &programs));
}

#[test]
fn input_stays_at_its_end() {
    let folder = lab(("ref.py", "import sys\nprint(len(sys.stdin.read()))"), "run = { end_input = true }", &["21"]);
    let chunks = "import sys\nn = 0\nwhile c := sys.stdin.read(4096): n += len(c)\nprint(n + len(sys.stdin.read()))";
    assert_full_marks(&grade(&folder, &[], &[("chunks.py", chunks)]));
}

#[test]
fn ways_to_draw_agree_in_python_and_the_calendar_is_pinned() {
    let reference = "import datetime, random\nprint(random.randint(1, 999), random.Random(5).randint(1, 999), datetime.date.today())";
    let folder = lab(("ref.py", reference), "", &[""]);
    assert!(folder.read("lab/snapshots/c0.snap").contains(" 638 2023-11-14"));
    let programs = [
        ("a.py", "import random, time\nprint(int(random.random() * 999) + 1, 638, time.strftime('%F'))"),
        (
            "b.py",
            "from datetime import *\nimport random\nprint(random.choice(range(1, 1000)), 638, datetime.now().date())",
        ),
    ];
    assert_full_marks(&grade(&folder, &[], &programs));
    folder.command("record lab").assert().stdout(contains("the case `c0` drew "));
}

#[test]
fn snapshots_with_the_draws_of_the_first_release_must_be_recorded_again() {
    let reference = ("ref.py", "import random\nprint(random.randint(1, 999))");
    let folder = lab(reference, "", &[""]);
    let stored = "---\ninput_file: \"cases/c0.in\"\n---\n=== transcript, format 1\n=== turn 0\n814\n=== exited 0\n";
    assert_ne!(folder.read("lab/snapshots/c0.snap"), stored);
    folder.write("lab/snapshots/c0.snap", stored).write("class/same.py", reference.1);
    folder.command("grade lab class --out out").assert().code(2).stderr(contains("framegrade record lab"));
    let said = folder.command("check lab class/same.py").assert().code(3).get_output().clone();
    assert!(String::from_utf8_lossy(&[said.stdout, said.stderr].concat()).contains("framegrade record lab"));
    folder.command("record lab").assert().success();
    std::fs::rename(folder.path().join("lab/snapshots/c0.snap.new"), folder.path().join("lab/snapshots/c0.snap"))
        .unwrap();
    folder.command("check lab class/same.py").assert().success();
    folder
        .write("other.py", "import random\nprint(random.randint(1, 9))")
        .command("check lab other.py")
        .assert()
        .code(1);
}

#[test]
fn java_is_pinned_and_may_poll_and_recurse() {
    let java = |body: &str| {
        format!(
            "import java.util.*; class Main {{ static int deep(int n) {{ return n == 0 ? 0 : 1 + deep(n - 1); }}
             public static void main(String[] a) throws Exception {{ {body} System.out.println(n + \" \" + day); }} }}"
        )
    };
    let reference =
        java("System.in.read(); int n = new Random().nextInt(999) + 638; Object day = java.time.LocalDate.now();");
    let folder = lab(("Main.java", &reference.replace("638", "new Random(5).nextInt(9)")), "", &["x"]);
    assert!(folder.read("lab/snapshots/c0.snap").contains(" 2023-11-14"));
    let other = java(
        "while (System.in.available() == 0) Thread.sleep(500); System.in.read(); deep(400000);
         int n = (int) (Math.random() * 999) + new Random(Long.parseLong(\"5\")) {}.nextInt(9);
         Object day = new java.text.SimpleDateFormat(\"yyyy-MM-dd\").format(new Date());",
    );
    assert_full_marks(&grade(&folder, &[], &[("other.java", &other)]));
}

#[test]
fn all_other_sources_of_chance_repeat() {
    let c = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <time.h>
        #include <unistd.h>
        int main(int count, char **words) { long n, unset[40], h = 0; fread(&n, 8, 1, fopen("/dev/urandom", "r"));
            srand(time(0) ^ getpid()); for (int i = 0; i < 40; i++) h = h * 31 + unset[i];
            printf("%ld %d %ld %s %s\n", n, rand(), h, *words, getcwd(0, 0)); }"#;
    let python = "import os, secrets, time, uuid\nprint(os.urandom(4), secrets.token_hex(), uuid.uuid4(), time.ctime(), __file__)";
    for program in [("a.c", c), ("a.py", python)] {
        let folder = lab(program, "", &[""]);
        let cache = folder.path().join("another-cache");
        let env = [("FRAMEGRADE_WITHHOLD", "namespaces"), ("XDG_CACHE_HOME", cache.to_str().unwrap())];
        assert_full_marks(&grade(&folder, &env, &[program]));
    }
}

#[test]
fn a_line_that_prints_or_throws_its_folder_is_named_without_it() {
    let folder = lab(("ref.py", "print(2 * int(input()))"), "", &["4"]);
    let prints = ("prints.py", "import os\nn = int(input())\nprint(os.getcwd())\nprint(2 * n)");
    let throws = ("throws.py", "import os\nn = int(input())\nraise ValueError(os.getcwd())");
    for result in grade(&folder, DIAGNOSE, &[prints, throws]) {
        let place = result.mistakes[0].place.as_ref().unwrap();
        assert!(place.line == Some(3) && place.message.contains("/home/student"), "{place:?}");
    }
}
