use super::*;

const SQUARES: [usize; 4] = [2, 0, 4, 8];

/// A board drawn by `form`, in which each `@` is a cell. An `empty` of `#` is the cell's own number.
fn draw(form: &str, empty: &str, marks: [&str; 2], squares: &[usize]) -> Vec<u8> {
    let mut pieces = form.split('@');
    let mut text = pieces.next().unwrap().to_owned();
    for (square, piece) in pieces.enumerate() {
        match squares.iter().position(|marked| *marked == square) {
            Some(turn) => text += marks[turn % 2],
            None => text += &empty.replace('#', &(square + 1).to_string()),
        }
        text += piece;
    }
    let remark = if squares.len().is_multiple_of(2) { "Well played.\n" } else { "" };
    format!("{remark}Move {}\n{text}\nPlayer {}: ", squares.len(), squares.len() % 2 + 1).into()
}

#[test]
fn every_cell_is_read_in_any_drawing_that_four_moves_have_shown() {
    let shape = GridShape { rows: 3, columns: 3, symbols: Some(" XO".into()), ..GridShape::default() };
    let forms = [
        " @ | @ | @\n---+---+---\n @ | @ | @\n---+---+---\n @ | @ | @",
        "   |   |\n @ | @ | @\n___|___|___\n   |   |\n @ | @ | @\n___|___|___\n   |   |\n @ | @ | @\n   |   |",
        "   |   |\n @ | @ | @\n @ | @ | @\n @ | @ | @\n   |   |",
        "  1 2 3\na|@|@|@|\nb|@|@|@|\nc|@|@|@|",
        "['@', '@', '@']\n['@', '@', '@']\n['@', '@', '@']",
        "| @ | @ | @ |\n| @ | @ | @ |\n  | @ | @ | @ |",
        "[@][@][@]   1 2 3\n[@][@][@]   4 5 6\n[@][@][@]   7 8 9",
        "|@|@|@|\n|@|@|@|\n|@|@|@|\n\n|1|2|3|\n|4|5|6|\n|7|8|9|",
    ];
    let tints = ["\x1b[31mO\x1b[0m", "\x1b[1;33mO\x1b[0m"];
    let cells = [(" ", ["X", "O"]), ("#", ["o", "x"]), ("\0", ["A", "B"]), ("", ["X", "O"]), ("O", tints)];
    let bare = [(" @   @   @\n - - -\n @   @   @\n - - -\n @   @   @", (" ", ["X", "O"]))];
    let others = [
        ("0 1 2\n@ @ @\n@ @ @\n@ @ @", ("0", ["1", "2"])),
        ("@@@\n@@@\n@@@", (".", ["🔴", "🟡"])),
        ("@\t@\t@\n\n@\t@\t@\n\n@\t@\t@", ("#", ["X", "O"])),
        ("_@_|_@_|_@_\n_@_|_@_|_@_\n @ | @ | @ ", (" ", ["X", "O"])),
        ("[@, @, @]\n[@, @, @]\n[@, @, @]", ("None", ["'X'", "'O'"])),
    ];
    let all = forms.into_iter().flat_map(|form| cells.map(|cells| (form, cells))).chain(bare).chain(others);
    for (form, (empty, own)) in all {
        let outputs: Vec<_> = (1..=4).map(|moves| draw(form, empty, own, &SQUARES[..moves])).collect();
        let mut layout = learn::layout(&shape, &outputs, &SQUARES).unwrap_or_else(|| panic!("{form}\n{empty:?}"));
        if learn::is_labelled(&layout) {
            learn::relabel(&mut layout, &shape, SQUARES[0], &draw(form, empty, own, &[6]));
        }
        for (first, second) in (0..81).map(|both| (both / 9, both % 9)).filter(|(a, b)| a != b) {
            let cells = last(&layout, &shape, &draw(form, empty, own, &[first, second])).unwrap_or_default();
            let marked: BTreeSet<usize> = (0..cells.len()).filter(|at| cells[*at] != Cell::Symbol(' ')).collect();
            assert_eq!(marked, [first, second].into(), "{form}\n{empty:?}");
            assert_ne!(cells[first], cells[second], "{form}\n{empty:?}");
        }
    }
}

#[test]
fn no_layout_fits_marks_on_other_squares() {
    let shape = GridShape { rows: 3, columns: 3, symbols: Some(" XO".into()), ..GridShape::default() };
    for played in [[6, 0, 4, 8], [8, 6, 4, 2], [0, 2, 4, 6], [1, 0, 4, 8]] {
        let outputs: Vec<_> =
            (1..=4).map(|moves| draw("@|@|@\n@|@|@\n@|@|@", " ", ["X", "O"], &played[..moves])).collect();
        assert_eq!(learn::layout(&shape, &outputs, &SQUARES), None, "{played:?}");
    }
}
