//! Finds a shortest solution by breadth-first search.

use std::collections::HashSet;

use super::board::{Board, CELLS, Direction, Erase, Move, is_piece};

#[derive(Debug, PartialEq, Eq)]
pub enum Search {
    Solved(Vec<Move>),
    Impossible,
    /// The limit on positions was reached.
    GaveUp,
}

/// A board at half its size: two cells to a byte.
type Packed = [u8; CELLS / 2];

struct Position {
    board: Packed,
    /// The position before this one, and the move from there.
    came_from: Option<(u32, Move)>,
}

/// Searches at most `limit` positions.
pub fn shortest(start: &Board, limit: usize) -> Search {
    if start.is_clear() {
        return Search::Solved(Vec::new());
    }
    let mut positions = vec![Position { board: pack(start), came_from: None }];
    let mut seen = HashSet::from([pack(start)]);
    let mut index = 0;
    while let Some(position) = positions.get(index as usize) {
        for (step, board) in successors(unpack(&position.board)) {
            if board.is_clear() {
                return Search::Solved(path(&positions, (index, step)));
            }
            if !has_lone_piece(&board) && seen.insert(pack(&board)) {
                positions.push(Position { board: pack(&board), came_from: Some((index, step)) });
            }
        }
        if positions.len() > limit {
            return Search::GaveUp;
        }
        index += 1;
    }
    Search::Impossible
}

/// Every legal move, with the board on which it settles.
pub fn successors(board: Board) -> impl Iterator<Item = (Move, Board)> {
    (0..CELLS as u8)
        .filter(move |&cell| is_piece(board.0[usize::from(cell)]))
        .flat_map(|cell| [Direction::Left, Direction::Right].map(|direction| Move { cell, direction }))
        .filter_map(move |step| {
            let mut next = board;
            next.slide(step).ok()?;
            next.settle(Erase::All, |_| {});
            Some((step, next))
        })
}

/// The last piece of a kind can never vanish.
fn has_lone_piece(board: &Board) -> bool {
    let mut counts = [0u8; 10];
    for value in board.0 {
        counts[usize::from(value)] += 1;
    }
    counts[1..=8].contains(&1)
}

fn path(positions: &[Position], last: (u32, Move)) -> Vec<Move> {
    let steps = std::iter::successors(Some(last), |&(index, _)| positions[index as usize].came_from);
    let mut moves: Vec<Move> = steps.map(|(_, step)| step).collect();
    moves.reverse();
    moves
}

fn pack(board: &Board) -> Packed {
    std::array::from_fn(|index| board.0[2 * index] << 4 | board.0[2 * index + 1])
}

fn unpack(packed: &Packed) -> Board {
    Board(std::array::from_fn(|cell| if cell % 2 == 0 { packed[cell / 2] >> 4 } else { packed[cell / 2] & 15 }))
}

#[cfg(test)]
mod tests {
    use super::super::{BUILT_IN, levels};
    use super::*;

    #[test]
    fn gives_up_at_its_limit() {
        assert_eq!(shortest(&levels::parse(BUILT_IN).unwrap()[2], 10), Search::GaveUp);
    }
}
