//! Makes the built-in levels: random caves with random pieces, kept if their shortest solution suits the slot's par.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::board::{Board, CELLS, COLUMNS, EMPTY, ROWS, WALL, neighbours};
use super::levels::par;
use super::solve::{Search, shortest};

/// How many levels `boards.txt` must have. Students' programs read this many without checking for the end of the file.
pub const LEVELS: usize = 118;
/// The first levels are the spec's own.
pub const GIVEN: usize = 3;
/// A candidate that takes more positions to solve is dropped, so `--solve` is quick on every level.
const SEARCH_LIMIT: usize = 3000;

/// The board of a slot. The slot is the seed, so it is always the same one.
pub fn level(slot: usize) -> Board {
    let mut rng = Rng::with_seed(slot as u64);
    let kinds = (par(slot) / 4 + rng.usize(1..=2)).clamp(2, 5);
    loop {
        if let Some(board) = fill(cave(&mut rng), kinds, &mut rng)
            && let Search::Solved(moves) = shortest(&board, SEARCH_LIMIT)
            && lengths(par(slot)).contains(&moves.len())
        {
            return board;
        }
    }
}

/// Three boards to try programs on: nearly empty ones that are soon cleared, or crowded ones full of chains.
pub fn random(seed: u64) -> [Board; 3] {
    let mut rng = Rng::with_seed(seed);
    if rng.u8(..3) == 0 {
        return [(); 3].map(|()| corridor(&mut rng));
    }
    let (kinds, pieces) = [(2, 4), (2, 16), (3, 18), (3, 24), (8, 16)][rng.usize(..5)];
    [(); 3].map(|()| {
        let (mut board, mut all) = (cave(&mut rng), [1, 2, 3, 4, 5, 6, 7, 8]);
        rng.shuffle(&mut all);
        for piece in 0..pieces {
            stand(&mut board, all[piece % kinds], &mut rng);
        }
        board
    })
}

/// A pair at the ends of a flat corridor, which takes one to six moves to clear: under, at or over an early par.
fn corridor(rng: &mut Rng) -> Board {
    let mut board = Board([WALL; CELLS]);
    let length = rng.usize(3..=COLUMNS - 2);
    let start = rng.usize(1..ROWS - 1) * COLUMNS + rng.usize(1..=COLUMNS - 1 - length);
    board.0[start..start + length].fill(EMPTY);
    let kind = rng.u8(1..=8);
    (board.0[start], board.0[start + length - 1]) = (kind, kind);
    board
}

/// How long a shortest solution may be: close to a small par, and at least 11 moves for a large one.
fn lengths(par: usize) -> RangeInclusive<usize> {
    (par - par / 4).min(11)..=par
}

/// A hollow with an uneven floor and roof and a few ledges, all in one piece.
fn cave(rng: &mut Rng) -> Board {
    let mut board = Board([WALL; CELLS]);
    let width = rng.usize(4..=8);
    let left = rng.usize(1..=COLUMNS - 1 - width);
    let roof = rng.usize(1..=2);
    for column in left..left + width {
        let top = roof + usize::from(rng.u8(..4) == 0);
        let bottom = ROWS - 2 - [0, 0, 0, 1, 1, 2][rng.usize(..6)];
        (top..=bottom).for_each(|row| board.0[row * COLUMNS + column] = EMPTY);
    }
    for _ in 0..rng.usize(2..=width + 1) {
        board.0[rng.usize(roof + 1..ROWS - 2) * COLUMNS + rng.usize(left..left + width)] = WALL;
    }
    let mut reached: Vec<usize> = board.0.iter().position(|&value| value == EMPTY).into_iter().collect();
    let mut hollow = Board([WALL; CELLS]);
    while let Some(cell) = reached.pop() {
        hollow.0[cell] = EMPTY;
        reached.extend(neighbours(cell).filter(|&other| board.0[other] == EMPTY && hollow.0[other] == WALL));
    }
    hollow
}

/// Stands two to four pieces of each of `kinds` kinds in the cave, none beside its own kind.
fn fill(mut board: Board, kinds: usize, rng: &mut Rng) -> Option<Board> {
    let mut all: Vec<u8> = (1..=8).collect();
    rng.shuffle(&mut all);
    let mut pieces: Vec<u8> =
        all[..kinds].iter().flat_map(|&kind| vec![kind; [2, 2, 2, 3, 3, 4][rng.usize(..6)]]).collect();
    rng.shuffle(&mut pieces);
    pieces.into_iter().try_for_each(|kind| stand(&mut board, kind, rng))?;
    Some(board)
}

/// Stands one piece somewhere, not beside its own kind; `None` if there is no such place.
fn stand(board: &mut Board, kind: u8, rng: &mut Rng) -> Option<()> {
    let stands = |&cell: &usize| board.0[cell] == EMPTY && board.0[cell + COLUMNS] != EMPTY;
    let apart = |&cell: &usize| neighbours(cell).all(|other| board.0[other] != kind);
    let places: Vec<usize> = (0..CELLS).filter(stands).filter(apart).collect();
    board.0[rng.choice(places)?] = kind;
    Some(())
}

#[cfg(test)]
mod tests {
    use super::super::solve::successors;
    use super::super::{BUILT_IN, Erase, levels};
    use super::*;

    #[test]
    fn the_stored_levels_are_the_generated_ones() {
        let stored = levels::parse(BUILT_IN).unwrap();
        for slot in [5, 6, 14, 47] {
            assert_eq!(level(slot), stored[slot], "level {slot}");
        }
    }

    #[test]
    fn every_level_is_walled_settled_distinct_and_takes_three_moves() {
        let stored = levels::parse(BUILT_IN).unwrap();
        assert_eq!(stored.len(), LEVELS);
        for (slot, board) in stored.iter().enumerate() {
            assert!((0..CELLS).all(|cell| neighbours(cell).count() == 4 || board.0[cell] == WALL), "level {slot}");
            board.clone().settle(Erase::All, |_| panic!("level {slot} is not settled"));
            assert!(!stored[..slot].contains(board), "level {slot}");
            let mut early =
                successors(*board).flat_map(|(_, next)| [next].into_iter().chain(successors(next).map(|(_, b)| b)));
            assert!(!early.any(|board| board.is_clear()), "level {slot}");
        }
        assert!((1..=8).all(|kind| stored[GIVEN..].iter().filter(|board| board.0.contains(&kind)).count() > 20));
    }
}
