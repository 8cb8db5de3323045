//! Grids of symbols and of numbers, of any shape, are whole, and cutting output into frames loses no line.
//!
//! The first three bytes choose the rows, the columns and the symbols. The rest is what a program printed.

#![no_main]

use std::sync::LazyLock;

use framegrade::internal::assignment::{Assignment, GridShape};
use framegrade::internal::frames::{Cutter, screen};

const SYMBOLS: [Option<&str>; 5] = [None, Some(" &@+%^#=*."), Some(" XO"), Some("-|12345678*"), Some("·█é")];

/// Vexed's frames, without the cases that would be slow to copy.
static VEXED: LazyLock<Assignment> = LazyLock::new(|| {
    framegrade_fuzz::fixture("vexed").with(|vexed| {
        vexed.cases.clear();
        vexed.file.items.clear();
    })
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [rows, columns, symbols, output @ ..] = bytes else { return };
    let (rows, columns) = (usize::from(rows % 12).max(1), usize::from(columns % 12).max(1));
    let symbols = SYMBOLS[usize::from(*symbols) % SYMBOLS.len()].map(str::to_owned);
    let assignment = VEXED.clone().with(|vexed| {
        let shape = vexed.file.frames.iter_mut().find_map(|rule| rule.grid.as_mut()).unwrap();
        *shape = GridShape { rows, columns, symbols, ..GridShape::default() };
    });
    let lines = screen::lines(output);
    let frames = Cutter::new(&assignment, []).cut(lines.clone(), true);

    assert!(frames.iter().flat_map(|frame| &frame.lines).eq(&lines));
    for frame in &frames {
        let Some(grid) = &frame.grid else { continue };
        assert!((1..=rows * columns).contains(&grid.cells.len()) && grid.cells.len().is_multiple_of(columns));
        assert_eq!(grid.spots.len(), grid.cells.len());
        assert!(grid.spots.iter().all(|spot| spot.line < frame.lines.len() && spot.start <= spot.end));
    }
});
