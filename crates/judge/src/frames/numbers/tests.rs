use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::frames::screen;

fn read(text: &str) -> Vec<Vec<Cell>> {
    let shape = GridShape { rows: 4, columns: 4, ..GridShape::default() };
    find(&shape, &screen::lines(text.as_bytes())).into_iter().map(|found| found.grid.cells).collect()
}

fn cells(tiles: &[i64]) -> Vec<Cell> {
    tiles.iter().copied().map(Cell::Number).collect()
}

/// A way to draw a board. `#` in a label stands for the row's number.
#[derive(Debug, Clone)]
struct Layout {
    ruler: &'static str,
    rule: &'static str,
    label: (&'static str, &'static str),
    cell: (&'static str, usize, &'static str),
    backspaces: bool,
}

impl Layout {
    fn draw(&self, tiles: &[i64], blank: &str) -> String {
        let mut text = format!("{}\n{}\n", self.ruler, self.rule);
        for (number, row) in (1..).zip(tiles.chunks(4)) {
            text += &self.label.0.replace('#', &format!("{number}"));
            for &tile in row {
                let (before, width, after) = self.cell;
                let drawn = if tile == 0 { blank.to_owned() } else { tile.to_string() };
                let back = if self.backspaces && tile > 9 { " \x08" } else { "" };
                text += &format!("{before}{back}{drawn:>width$}{after}");
            }
            text += &format!("{}\n{}\n", self.label.1.replace('#', &format!("{number}")), self.rule);
        }
        text
    }
}

fn layouts() -> impl Strategy<Value = Layout> {
    let rulers =
        select(&["", "  1 2 3 4", "\t1\t2\t3\t4", "0 1 2 3 4", "  C1 C2 C3 C4", "Board 7:", "Col 1 2 3 4"][..]);
    let rules = select(&["", "+----+----+", "├────┼────┤", "______"][..]);
    let labels = select(
        &[
            ("", ""),
            ("# |", ""),
            ("#. ", ""),
            ("Row #: ", ""),
            ("R# ", ""),
            ("", " #"),
            ("# ", " #"),
            ("", " <- row #"),
        ][..],
    );
    let cells = select(
        &[("", 0, " "), ("\t", 0, ""), (" ", 3, ""), ("[", 2, "]"), ("", 3, " |"), ("│", 2, " "), ("", 0, ", ")][..],
    );
    (rulers, rules, labels, cells, any::<bool>()).prop_map(|(ruler, rule, label, cell, backspaces)| Layout {
        ruler,
        rule,
        label,
        cell,
        backspaces,
    })
}

/// Half of them start with 1 2 3 4, which looks like a ruler.
fn boards() -> impl Strategy<Value = Vec<i64>> {
    let rest = Just([0].into_iter().chain(5..16).collect::<Vec<i64>>()).prop_shuffle();
    prop_oneof![
        Just((0..16).collect::<Vec<i64>>()).prop_shuffle(),
        rest.prop_map(|rest| [vec![1, 2, 3, 4], rest].concat())
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_layout_gives_the_tiles(layout in layouts(), tiles in boards()) {
        let text = format!("Move 12\n{}Row (1, 2, 3, 4): ", layout.draw(&tiles, "0"));
        prop_assert_eq!(read(&text), [cells(&tiles)], "{}", text);
    }

    #[test]
    fn boards_that_touch_are_told_apart(layout in layouts(), first in boards(), second in boards()) {
        let text = layout.draw(&first, "0") + &layout.draw(&second, "0");
        prop_assert_eq!(read(&text), [cells(&first), cells(&second)], "{}", text);
    }

    #[test]
    fn a_mark_for_the_blank_keeps_its_place(layout in layouts(), tiles in boards(), mark in select(&['_', '*', 'X'][..])) {
        let marked = |&tile: &i64| if tile == 0 { Cell::Symbol(mark) } else { Cell::Number(tile) };
        let text = layout.draw(&tiles, &mark.to_string());
        prop_assert_eq!(read(&text), [tiles.iter().map(marked).collect::<Vec<_>>()], "{}", text);
    }

    #[test]
    fn any_text_gives_whole_grids_within_its_lines(lines in prop::collection::vec("[0-4 |_é-]{0,9}", 0..12)) {
        let shape = GridShape { rows: 2, columns: 2, ..GridShape::default() };
        for Found { lines: range, grid } in find(&shape, &lines) {
            prop_assert_eq!((grid.cells.len(), grid.spots.len()), (4, 4));
            for spot in grid.spots {
                prop_assert!(spot.line < range.len() && spot.end <= lines[range.start + spot.line].chars().count());
            }
        }
    }
}

#[test]
fn an_undrawn_blank_is_placed_by_the_columns() {
    let grids = read("  1  2  3  4\n  5     7  8\n  9  6 10 12\n 13 14 11 15\n");
    assert_eq!(grids[0][4..8], [Cell::Number(5), Cell::Symbol(' '), Cell::Number(7), Cell::Number(8)]);
}

#[test]
fn garbage_in_a_cell_is_read_with_its_sign() {
    assert_eq!(read("1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 -858993460 15\n")[0][14], Cell::Number(-858_993_460));
}

#[test]
fn prose_and_a_grid_of_another_size_are_no_board() {
    assert!(read(&"Enter a row (1-4) and a column (1-4)\n".repeat(4)).is_empty());
    assert!(read("1 2 3\n4 5 6\n7 8 0\n").is_empty());
    assert!(read("7 1 2 3 4\n9 5 6 7 8\n3 9 10 11 12\n5 13 14 0 15\n").is_empty());
}

#[test]
fn a_ruler_below_is_no_row() {
    let board = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 0 15\n";
    assert_eq!(read(&format!("{board}1 2 3 4\n")), read(board));
    assert_eq!(read(&format!("1 2 3 4\n{board}1 2 3 4\n")), read(board));
}
