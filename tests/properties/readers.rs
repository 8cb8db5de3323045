//! Counts in snapshots, grids of numbers, the screen, a dialogue's scripts and menus, and tables.

use std::path::Path;
use std::sync::LazyLock;

use framegrade::internal::assignment::Assignment;
use framegrade::internal::assignment::intention::{self, Line, Reply};
use framegrade::internal::frames::Prompt;
use framegrade::internal::frames::Reader;
use framegrade::internal::frames::screen;
use framegrade::internal::intake::table::Table;
use framegrade::internal::load;
use framegrade::internal::snapshot;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::common::fixture;

static FIFTEEN: LazyLock<Assignment> = LazyLock::new(|| load::assignment(&fixture("fifteen")).unwrap());

#[test]
fn a_count_in_a_snapshot_that_no_run_could_reach_is_refused() {
    for marker in ["turn 0, step #", "unread #", "failed # check"] {
        let body = |count: u64| {
            format!("=== transcript, format 1\n=== {marker}\n=== waiting").replace('#', &count.to_string())
        };
        assert!(snapshot::decode(&body(20_000)).is_ok());
        assert_eq!(snapshot::decode(&body(u64::MAX)), Err((25, "this line is damaged or out of place".into())));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn numbers_are_read_out_of_any_frame(
        tiles in Just(Vec::from_iter(0..16)).prop_shuffle(),
        between in select(vec![" ", "\t", "|", " | ", "]["]),
        width in 1..4_usize,
        label in select(vec!["", "| ", "# | ", "Row #: "]),
        above in select(vec!["", "Moves: 3\n", "  1  2  3  4\n", "  1  2  3  4\n------------\n"]),
    ) {
        let row = |(at, row): (usize, &[i32])| {
            let cells: Vec<String> = row.iter().map(|tile| format!("{tile:width$}")).collect();
            format!("{}{}\n", label.replace('#', &(at + 1).to_string()), cells.join(between))
        };
        let output = above.to_owned() + &tiles.chunks(4).enumerate().map(row).collect::<String>();
        let read = Reader::new(&FIFTEEN).screen(output.as_bytes()).grid.unwrap_or_default();
        prop_assert!(read.iter().map(ToString::to_string).eq(tiles.iter().map(i32::to_string)), "{output}{read:?}");
    }

    #[test]
    fn colours_change_no_line_on_the_screen(pieces in vec(("[a-zé\n]{0,6}", 0..50_u8), 0..12)) {
        let plain: String = pieces.iter().map(|(text, _)| text.as_str()).collect();
        let coloured: String = pieces.iter().map(|(text, colour)| format!("\x1b[{colour}m{text}")).collect();
        prop_assert_eq!(screen::lines(coloured.as_bytes()), screen::lines(plain.as_bytes()));
    }

    #[test]
    fn an_intention_keeps_its_values(values in vec("[ -~é]{0,6}", 0..4)) {
        let line = format!("slide {}", shlex::try_join(values.iter().map(String::as_str)).unwrap());
        match intention::parse(FIFTEEN.dialogue.as_ref().unwrap(), &line, 1, 0) {
            Ok(Line::Tell(told)) => prop_assert_eq!(&told[0].reply, &Reply::Values(values)),
            _ => prop_assert_ne!(values.len(), 2),
        }
    }

    #[test]
    fn a_menu_offers_its_keys_and_none_of_them_is_tried_as_invalid(
        keys in select(vec!["123", "012", "abc", "zkj"]),
        count in 2..4_usize,
        style in select(vec!["#. ", "#) ", "(#) ", "[#] ", "# - ", "  #: "]),
    ) {
        let keys: Vec<String> = keys.chars().take(count).map(String::from).collect();
        let entries = keys.iter().zip(["Play", "Load a file", "Quit"]);
        let menu: String = entries.map(|(key, label)| format!("{}{label}\n", style.replace('#', key))).collect();
        let prompt = Prompt::read(&Reader::new(&FIFTEEN).screen((menu + "Your choice: ").as_bytes()).sentences);
        prop_assert!(prompt.entries.iter().map(|entry| &entry.key).eq(&keys), "{prompt:?}");
        prop_assert!(prompt.invalid_keys(&keys[0]).iter().all(|key| !keys.contains(key)));
    }

    #[test]
    fn a_table_reads_back_with_one_cell_changed_and_no_other(
        mut rows in vec(vec("[a-z]([a-zé ,;\t\"\n]{0,4}[a-z])?", 3), 1..5),
        separator in select(vec![",", ";", "\t"]),
        end in select(vec!["\n", "\r\n"]),
        wide: bool,
        (row, column, value) in (any::<Index>(), 0..3_usize, "[a-z][é,;\"\n]{0,3}[0-9]"),
    ) {
        rows.insert(0, ["id", "name", "grade"].map(String::from).into());
        let quoted = |cell: &String| match cell.contains([',', ';', '\t', '"', '\n']) {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell.clone(),
        };
        let line = |row: &Vec<String>| row.iter().map(quoted).collect::<Vec<_>>().join(separator) + end;
        let text = "\u{feff}".to_owned() + &rows.iter().map(line).collect::<String>();
        let saved = if wide { text.encode_utf16().flat_map(u16::to_le_bytes).collect() } else { text.into_bytes() };
        let row = row.index(rows.len() - 1) + 1;
        let edits = [(row, [(column, value.clone())].into())].into();
        let edited = Table::parse(Path::new("t.csv"), &saved).unwrap().edited(&edits);
        rows[row][column] = value;
        let table = Table::parse(Path::new("t.csv"), &edited).unwrap();
        prop_assert_eq!(table.rows.iter().map(|row| row.iter().collect()).collect::<Vec<Vec<&str>>>(), rows);
    }
}
