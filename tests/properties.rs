//! Seeded property tests of snapshots, scripts, grids and comparing.

mod common;
#[path = "properties/readers.rs"]
mod readers;

use std::sync::LazyLock;

use framegrade::internal::assignment::{Assignment, Lenience};
use framegrade::internal::frames::{Cell, Cutter};
use framegrade::internal::grade::Comparer;
use framegrade::internal::grade::{Evidence, at_best};
use framegrade::internal::load;
use framegrade::internal::load::parse_script;
use framegrade::internal::results::Points;
use framegrade::internal::snapshot::{self, Snapshots};
use framegrade::internal::transcript::{DialectNote, Ending, Input, Limit, Lost, Rule, Transcript, Turn, Verdict};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;

static VEXED: LazyLock<(Assignment, Snapshots, Comparer)> = LazyLock::new(|| {
    let assignment = load::assignment(&common::fixture("vexed")).unwrap();
    let snapshots = load::snapshots::read_all(&assignment).unwrap();
    let comparer = Comparer::new(&assignment, &snapshots);
    (assignment, snapshots, comparer)
});

/// Pieces that a format or a reader could trip over.
fn piece() -> impl Strategy<Value = Vec<u8>> {
    let tricky = [
        "\n",
        "\r",
        "\r\n",
        " ",
        "\t",
        "\\",
        "\\n",
        "\\x41",
        "=== waiting",
        "=== turn 1",
        ">>> x",
        "---",
        "\u{feff}",
        "\u{a0}",
        "\u{2028}",
        "\x1b[2J",
        "\x1b[3;3H",
        "\x08",
        "é",
        "Score: 4",
        "Please retry.",
        "1. Your move: ",
        "A | . & @ . . . . . . . | A\n",
        "-1.5",
        "Word",
        ",",
    ];
    prop_oneof![3 => select(tricky.to_vec()).prop_map(|text| text.as_bytes().to_vec()), 1 => vec(any::<u8>(), 0..4)]
}

fn bytes() -> impl Strategy<Value = Vec<u8>> {
    vec(piece(), 0..14).prop_map(|pieces| pieces.concat())
}

fn text() -> impl Strategy<Value = String> {
    bytes().prop_map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

fn transcript() -> impl Strategy<Value = Transcript> {
    let input = proptest::option::of(prop_oneof![text().prop_map(Input::Line), Just(Input::End)]);
    // Names may hold the words that mark a kind of rule in a snapshot.
    let name = || prop_oneof![text(), "(then|aside|,| |but|x){0,6}"];
    let rule = prop_oneof![
        (name(), proptest::option::of(text())).prop_map(|(name, deviation)| Rule::Begins { name, deviation }),
        name().prop_map(Rule::Continues),
        name().prop_map(Rule::Aside),
    ];
    let note = prop_oneof![text().prop_map(DialectNote::Prompt), text().prop_map(DialectNote::Remark)];
    let lost = (text(), proptest::option::of(text())).prop_map(|(reason, prompt)| Lost { reason, prompt });
    let turn = (input, 0..4_usize, proptest::option::of(rule), bytes(), bytes());
    let turn =
        turn.prop_map(|(input, step, rule, output, errors)| Turn { input, step, rule, output, errors, result: None });
    let endings = vec![
        Ending::Exited(0),
        Ending::Exited(255),
        Ending::Crashed(11),
        Ending::Waiting,
        Ending::Stopped(Limit::Output),
    ];
    let verdict = (text(), any::<bool>(), text(), proptest::option::of(text()))
        .prop_map(|(check, passed, message, expected)| Verdict { check, passed, message, turn: 1, expected });
    let extras = (btree_map(text(), bytes(), 0..2), vec(note, 0..2), vec(verdict, 0..2), proptest::option::of(lost));
    (vec(turn, 1..4), select(endings), 0..3_usize, any::<bool>(), extras).prop_map(
        |(turns, ending, unread, inexact, (files, dialect, verdicts, lost))| Transcript {
            turns,
            ending,
            unread,
            inexact,
            files,
            dialect,
            layout: None,
            verdicts,
            lost,
            draws: Default::default(),
        },
    )
}

/// Replaces a few bytes at some places of a transcript's output.
fn damaged(mut transcript: Transcript, edits: &[(Index, Index, usize, Vec<u8>)]) -> Transcript {
    for (turn, place, removed, inserted) in edits {
        let output = &mut turn.get_mut(&mut transcript.turns).output;
        let start = place.index(output.len() + 1);
        output.splice(start..(start + removed).min(output.len()), inserted.iter().copied());
    }
    transcript
}

fn points(assignment: &Assignment, case: &str, transcript: &Transcript) -> Option<Points> {
    let cases = [(case.to_owned(), VEXED.2.compare(assignment, case, transcript.clone()))].into();
    at_best(assignment, &Evidence { cases, ..Evidence::default() }).score
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_snapshot_loses_no_byte_even_through_insta_and_an_editor(transcript in transcript()) {
        let folder = common::Folder::new();
        let text = snapshot::file_text("case", &transcript);
        prop_assert!(text.lines().all(|line| line == line.trim_end()));
        let path = folder.write("case.snap", text.replace('\n', "\r\n")).path().join("case.snap");
        prop_assert_eq!(&load::snapshots::read(&path).unwrap(), &transcript);
        let by_insta = insta::Snapshot::from_file(&path).unwrap();
        prop_assert_eq!(snapshot::decode(&by_insta.as_text().unwrap().to_string()).unwrap(), transcript);
    }

    #[test]
    fn a_snapshot_that_is_cut_short_is_refused(transcript in transcript(), keep in any::<Index>()) {
        let body = snapshot::encode(&transcript);
        let lines: Vec<&str> = body.lines().collect();
        prop_assert!(snapshot::decode(&lines[..keep.index(lines.len())].join("\n")).is_err());
    }

    #[test]
    fn a_script_is_its_lines_however_it_was_saved(lines in vec("[ -~é]{0,8}", 0..6), end in select(vec!["\n", "\r\n", "\r"]), wide: bool) {
        let text = lines.iter().fold("\u{feff}".to_owned(), |text, line| text + line + end);
        let saved = if wide { text.encode_utf16().flat_map(u16::to_le_bytes).collect() } else { text.into_bytes() };
        prop_assert_eq!(parse_script(&saved), lines);
    }

    #[test]
    fn a_grid_is_read_out_of_any_frame(
        inside in vec(select(" &@+%^#=*.".chars().collect::<Vec<_>>()), 80),
        between in select(vec!["", " ", "  ", "|", " | "]),
        (left, right) in select(vec![("", ""), ("| ", " |"), ("  R | ", "  | R"), ("R ", "")]),
        above in select(vec!["", "Board 3\n", "  0 1 2 3 4 5 6 7 8 9\n -------\n"]),
    ) {
        let on_edge = |at: usize| matches!(at % 10, 0 | 9) || matches!(at / 10, 0 | 7);
        let cells: Vec<char> = inside.iter().enumerate().map(|(at, c)| if on_edge(at) { '.' } else { *c }).collect();
        let row = |row: &[char]| format!("{left}{}{right}", row.iter().map(char::to_string).collect::<Vec<_>>().join(between));
        let lines = above.lines().map(str::to_owned).chain(cells.chunks(10).map(row)).collect();
        let frames = Cutter::new(&VEXED.0, []).cut(lines, false);
        let read: Vec<&Vec<Cell>> = frames.iter().filter_map(|frame| Some(&frame.grid.as_ref()?.cells)).collect();
        prop_assert_eq!(read, [&cells.into_iter().map(Cell::Symbol).collect::<Vec<_>>()]);
    }

    #[test]
    fn a_transcript_matches_itself(transcript in transcript(), mark: bool) {
        let (assignment, _, comparer) = &*VEXED;
        let criteria: Vec<_> = assignment.criteria().map(|(id, _)| id).collect();
        let accepted = [comparer.read(Transcript { lost: None, ..transcript.clone() })];
        // Another dialect keeps the comparer from seeing at a glance that the two are equal.
        let again = Transcript { lost: None, dialect: vec![DialectNote::Remark(mark.to_string())], ..transcript };
        let differences = comparer.compare_with(assignment, "any", &criteria, &accepted, again).differences;
        prop_assert!(differences.is_empty(), "{differences:?}");
    }

    #[test]
    fn more_leniency_never_lowers_a_score(
        case in select(vec!["start", "error-wall", "move-right", "chain", "under-par", "over-par"]),
        edits in vec((any::<Index>(), any::<Index>(), 0..3_usize, piece()), 1..4),
        more in subsequence(vec![Lenience::Spacing, Lenience::Case, Lenience::Punctuation, Lenience::Numbers, Lenience::Symbols], 1..=5),
        dropped in any::<Index>(),
    ) {
        let transcript = damaged(VEXED.1[case][0].clone(), &edits);
        let mut less = more.clone();
        less.remove(dropped.index(more.len()));
        let [strict, lenient] = [less, more].map(|leniency| {
            let assignment = VEXED.0.clone().with(|contents| {
                let criteria = contents.file.items.iter_mut().flat_map(|item| &mut item.criteria);
                criteria.for_each(|criterion| criterion.leniency = Some(leniency.clone()));
            });
            points(&assignment, case, &transcript)
        });
        prop_assert!(lenient >= strict);
    }
}
