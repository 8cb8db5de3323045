//! The page of `framegrade test --html` hides no change.

use crate::common::Folder;
use crate::failed_test;

/// Records a program that prints each of `old` in a step of its own, and tests `new` against it. Gives the log and the page.
fn tested(old: &[String], new: &[String]) -> (String, String) {
    let folder = Folder::new();
    let write = |steps: &[String]| {
        let branches: String =
            steps.iter().enumerate().map(|(at, text)| format!("{at}) printf '{text}';;\n")).collect();
        folder.write("a/game.sh", format!("while read n; do case $n in\n{branches}esac; done"));
    };
    let item = "item = [{ id = 'all', title = 'All', points = 1, cases = ['one'] }]";
    folder.write("a/assignment.toml", format!("format = 1\nname = 'a'\nreference.command = ['sh', 'game.sh']\n{item}"));
    folder.write("a/cases/one.in", (0..old.len()).map(|at| format!("{at}\n")).collect::<String>());
    write(old);
    folder.command("record a").assert().success();
    write(new);
    (failed_test(&folder, "test a --html page.html"), folder.read("page.html"))
}

#[test]
fn every_change_is_marked_on_the_page_and_every_change_of_the_log_heads_a_card() {
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        // A few long steps, many short ones, or one long line.
        let (steps, rows, columns) = [(2, 600, 1), (400, 1, 1), (1, 2, 300)][seed as usize % 3];
        let label = if seed < 3 { "Line" } else { "Row" };
        let mut cells: Vec<String> = (0..steps * rows * columns).map(|at| at.to_string()).collect();
        let print = |label: &str, cells: &[String]| -> Vec<String> {
            let lines: Vec<String> = cells.chunks(columns).map(|row| format!("{label} {}\n", row.join(" "))).collect();
            lines.chunks(rows).map(<[String]>::concat).collect()
        };
        let old = print("Row", &cells);
        let changed = random.choose_multiple(0..cells.len(), 1 + 8 * (seed as usize % 2));
        changed.iter().for_each(|at| cells[*at] = format!("9000{at}"));
        let (log, page) = tested(&old, &print(label, &cells));

        let (cards, player) = page.split_once("Step by step").unwrap();
        for (part, at) in [cards, player].into_iter().flat_map(|part| changed.iter().map(move |at| (part, at))) {
            let marked = part.split("<mark>").skip(1).filter_map(|rest| Some(rest.split_once("</mark>")?.0));
            assert!(
                marked.flat_map(str::split_whitespace).any(|word| word == format!("9000{at}")),
                "seed {seed}: 9000{at}"
            );
        }
        let headings: Vec<&str> = log.lines().filter(|line| line.starts_with("Change ")).collect();
        assert!(!headings.is_empty() && headings.iter().all(|heading| cards.contains(heading)), "seed {seed}: {log}");
        assert!(headings.len() <= 2 + changed.len(), "seed {seed}: equal changes are not grouped: {log}");
        assert_eq!(player.matches("Nothing is printed").count(), 1, "seed {seed}: only the start prints nothing");
    }
}

#[test]
fn missing_and_damaged_snapshots_are_named() {
    let folder = crate::changed(&[]);
    std::fs::remove_file(folder.path().join("a/snapshots/one.snap")).unwrap();
    failed_test(folder.write("a/snapshots/two.snap", "<<<<<<< ours"), "test a --html page.html");
    let page = folder.read("page.html");
    assert!(
        page.contains("missing: a/snapshots/one.snap") && page.contains("two.snap") && !page.contains('✓'),
        "{page}"
    );
}
