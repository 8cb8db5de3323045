//! The runner of trials for C and C++ starts each trial afresh, whatever the one before it did.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::common::Folder;

/// Prints what it finds in each kind of memory, changes all of it, and then ends as its input says.
const PROGRAM: &str = r#"#include <stdio.h>
#include <stdlib.h>
int counter = 5, table[SIZE];
__thread int own = 7;
int deeper(int n) { return deeper(n + 1) + 1; }
int main(int count, char **arguments) {
    char near[4], *block = (char *)malloc(1 << 20);
    int way = getchar();
    printf("%d %d %d %d %c %d", counter++, table[9]++, own++, block[99]++, arguments[0][0]++, rand() % 100);
    if (way == 'a') abort();
    if (way == 'd') deeper(0);
    if (way == 'g') for (int at = 0;; at--) table[at] = -1;
    if (way == 's') for (counter = 0;; counter++) near[counter] = 'x';
    return 3;
}"#;

/// How each trial ended, and what it printed.
fn trials(compiler: &str, size: usize) -> Vec<(String, String)> {
    let folder = Folder::new();
    let ways = ["a", "d", "g", "s", "e"];
    let scripts: String = ways.iter().map(|way| format!("1 2\n{way}\n")).collect();
    let order: String = [4, 0, 1, 2, 3, 4].iter().map(|script| format!("{script} 0 1000 1000 0 0\n")).collect();
    folder.write(".framegrade-job", format!("1 0 {}\n{scripts}{order}", ways.len()));
    folder.write("program.c", PROGRAM);
    let runner = concat!(env!("CARGO_MANIFEST_DIR"), "/src/languages/c/support/trials.c");
    let script = format!("{compiler} -w -fno-plt -DSIZE={size} program.c \"$0\" && ./a.out");
    assert!(Command::new("sh").args(["-c", &script, runner]).current_dir(folder.path()).status().unwrap().success());
    let ending = |line: &str| {
        let words: Vec<&str> = line.strip_prefix("R ")?.split(' ').collect();
        Some((words[..2].join(" "), words[3].to_owned()))
    };
    folder.read(".framegrade-report").lines().filter_map(ending).collect()
}

#[test]
fn no_trial_sees_what_an_earlier_one_did_to_its_memory() {
    // The second table is too large to be copied, so that program is forked.
    for (compiler, size) in [("gcc", 10), ("gcc", 1 << 20), ("g++", 10)] {
        let (endings, outputs): (Vec<_>, Vec<_>) = trials(compiler, size).into_iter().unzip();
        assert_eq!(endings, ["exit 3", "signal 6", "signal 11", "signal 11", "signal 11", "exit 3"], "{compiler}");
        assert!(outputs[0].starts_with("x3520302037203020"), "`5 0 7 0 ` in hex: {outputs:?}");
        assert!(outputs.iter().all(|output| *output == outputs[0]), "{compiler} {size}: {outputs:?}");
    }
}
