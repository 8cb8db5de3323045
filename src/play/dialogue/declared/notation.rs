//! The ways in which a program may want a square to be named.

use std::sync::LazyLock;

use regex::Regex;

use super::guess::{self, Deviation, Form};
use crate::frames::Cell;
use crate::frames::dialogue::acts::plain;
use crate::frames::dialogue::prompt::Prompt;
use crate::model::assignment::{DialogueInput, GridShape, Pattern, Square};
use crate::play::dialogue::pattern;
use crate::play::dialogue::search::Guess;

/// What may stand in a form's braces in place of a row and a column.
pub const WHOLE: [&str; 3] = ["cell", "tile", "direction"];
/// Where a tile may lie from the empty cell, in the order of a `{direction:…}`.
const SIDES: [((i64, i64), &str); 4] = [((-1, 0), "up"), ((0, -1), "left"), ((1, 0), "down"), ((0, 1), "right")];

/// A notation that costs more than this is only tried counting from 1, and not also from 0.
const RARE: u32 = 7;

static HOLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{([\w-]+)(?::([^}]*))?\}").expect("a valid pattern"));
static ZERO: LazyLock<Pattern> = LazyLock::new(|| pattern(r"\b0\b"));
static LETTERS: LazyLock<Pattern> =
    LazyLock::new(|| pattern(r"\b([a-h][1-9]|[1-9][a-h])\b|\ba\W+(to |or )?[b-h]\b|letter"));
static TILES: LazyLock<Pattern> = LazyLock::new(|| pattern(r"tile|number|piece"));
static DIRECTIONS: LazyLock<Pattern> =
    LazyLock::new(|| pattern(r"direction|\bup\b|\bw\W*a\W*s\W*d\b|\bu\W*[dl]\W*[dlr]\W*[dlr]\b"));

/// An input that asks for a square, with the grid that was last shown.
#[derive(Clone, Copy)]
pub struct Board<'a> {
    pub square: Square,
    pub shape: &'a GridShape,
    pub cells: Option<&'a [Cell]>,
}

/// The names between the braces of a form's line.
pub fn holes(line: &str) -> impl Iterator<Item = &str> {
    HOLE.captures_iter(line).filter_map(|hole| Some(hole.get(1)?.as_str()))
}

/// A line with its holes filled. With `lower`, numbers count from 0.
pub fn fill(line: &str, input: &DialogueInput, values: &[String], board: Option<Board<'_>>, lower: bool) -> String {
    let value = |hole: &regex::Captures<'_>| {
        let names: Vec<&str> = hole.get(2).map_or("", |names| names.as_str()).split_whitespace().collect();
        let (value, counts) = match input.fields.iter().position(|field| field.name == hole[1]) {
            Some(at) => {
                let value = values[at].parse().map_or_else(|_| values[at].clone(), |n| name(n, &names));
                (if names.is_empty() { values[at].clone() } else { value }, input.fields[at].counts)
            }
            None => (board?.whole(&hole[1], values, &names)?, &hole[1] == "cell"),
        };
        let number = value.parse::<i64>().ok().filter(|_| lower && counts);
        Some(number.map_or(value, |number| number.saturating_sub(1).to_string()))
    };
    HOLE.replace_all(line, |hole: &regex::Captures<'_>| value(hole).unwrap_or_else(|| hole[0].to_owned())).into_owned()
}

/// The name of the row or column `place`, counted from 1. `names` lists the names, or gives only the first, such as `0`
/// or `A`. A place off the board gets a name that no row or column has.
fn name(place: i64, names: &[&str]) -> String {
    let numbers: Option<Vec<i64>> = names.iter().map(|name| name.parse().ok()).collect();
    let before = usize::try_from(place.saturating_sub(1)).ok();
    let known = match (names, numbers.as_deref()) {
        ([], _) => Some(place.to_string()),
        (_, Some([first])) => Some(first.saturating_add(place).saturating_sub(1).to_string()),
        ([first], _) => first.chars().next().zip(before).and_then(|(first, n)| (first..='z').nth(n)).map(String::from),
        _ => before.and_then(|at| names.get(at)).map(|name| (*name).to_owned()),
    };
    let beyond = numbers.and_then(|numbers| match before {
        Some(_) => Some(numbers.iter().max()?.saturating_add(1)),
        None => Some(numbers.iter().min()?.saturating_sub(1)),
    });
    let stranger = || if names.contains(&"z") { "k" } else { "z" }.to_owned();
    known.or(beyond.map(|number| number.to_string())).unwrap_or_else(stranger)
}

impl Board<'_> {
    /// Names a square with a single value, such as its number or a direction. A square that is off the board, or that
    /// the notation cannot express, gets a name that is invalid in that notation.
    fn whole(&self, kind: &str, values: &[String], names: &[&str]) -> Option<String> {
        let (row, column) = (&values[self.square.row?], &values[self.square.column]);
        let (Ok(row), Ok(column)) = (row.parse::<i64>(), column.parse::<i64>()) else {
            return WHOLE.contains(&kind).then(|| if row.parse::<i64>().is_ok() { column } else { row }.clone());
        };
        let (rows, columns) = (self.shape.rows as i64, self.shape.columns as i64);
        let inside = |(row, column): (i64, i64)| (1..=rows).contains(&row) && (1..=columns).contains(&column);
        let place = match row.min(column) {
            _ if inside((row, column)) => (row - 1) * columns + column,
            ..1 => 0,
            _ => rows * columns + 1,
        };
        let cells = self.cells.unwrap_or_default();
        match kind {
            "cell" => Some(name(place, names)),
            "tile" => {
                let tile = usize::try_from(place - 1).ok().and_then(|at| cells.get(at));
                Some(tile.map_or((if place == 0 { -1 } else { place }).to_string(), |tile| plain(*tile).to_string()))
            }
            "direction" => {
                let blank = cells.iter().position(|cell| plain(*cell) == Cell::Number(0)).unwrap_or(0) as i64;
                let sides = SIDES.map(|((down, right), _)| (blank / columns + 1 + down, blank % columns + 1 + right));
                let into_wall = || sides.iter().position(|side| !inside(*side)).filter(|_| inside((row, column)));
                let side = sides.iter().position(|side| *side == (row, column) && inside(*side)).or_else(into_wall);
                let names = if names.is_empty() { &SIDES.map(|(_, word)| word)[..] } else { names };
                Some(name(side.unwrap_or(SIDES.len()) as i64 + 1, names))
            }
            _ => None,
        }
    }
}

/// The keys of a menu of the four directions.
pub fn direction_keys(prompt: &Prompt) -> Option<[&str; 4]> {
    let key = |word: &str| prompt.entries.iter().find(|entry| entry.label.to_lowercase().contains(word));
    let [up, left, down, right] = SIDES.map(|(_, word)| key(word).map(|entry| entry.key.as_str()));
    Some([up?, left?, down?, right?])
}

/// Every way in which a square may be typed. `page` is all that the program has printed so far, and the ways that it
/// hints at come first.
pub fn forms(input: &DialogueInput, prompt: &Prompt, board: Board<'_>, page: &str) -> Vec<Guess<Form>> {
    let asked = format!("{} {}", prompt.lead, prompt.text());
    let named = !guess::mentions(input, &asked).is_empty();
    let mut guesses = guess::forms(input, prompt);
    guesses.retain(|guess| !guess.value.from_zero);
    let mut add = |lines: String, cost: u32, deviation: Option<Deviation>| {
        let lines = lines.split('\n').map(str::to_owned).collect();
        guesses.push(Guess::worded(Form { deviation, ..Form::of(lines) }, cost));
    };
    let letters = if LETTERS.is_match(page) { 1 } else { 7 };
    let column = &input.fields[board.square.column].name;
    let by_letter = Some(Deviation::Letter);
    if let Some(row) = board.square.row.map(|row| &input.fields[row].name) {
        let (rows, columns) = (board.shape.rows, board.shape.columns);
        let listed = |numbers: Vec<usize>| numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
        let upwards = format!("{{{row}:{}}}", listed((1..=rows).rev().collect()));
        add(format!("{{{row}}}, {{{column}}}"), 5, None);
        add(format!("({{{row}}},{{{column}}})"), 8, None);
        for (between, cost) in [("", 0), (" ", 1), ("\n", 1), (",", 4)] {
            let deviation = Some(Deviation::RowsFromBottom);
            add(format!("{{{column}}}{between}{upwards}"), 7 + cost / 2, deviation);
            for (a, cost) in [('a', letters + cost), ('A', letters + cost + 1)] {
                add(format!("{{{row}:{a}}}{between}{{{column}}}"), cost, by_letter);
                add(format!("{{{column}:{a}}}{between}{{{row}}}"), cost, by_letter);
                add(format!("{{{row}}}{between}{{{column}:{a}}}"), cost + 1, by_letter);
                add(format!("{{{column}}}{between}{{{row}:{a}}}"), cost + 2, by_letter);
                add(format!("{{{column}:{a}}}{between}{upwards}"), cost + 2, by_letter);
            }
        }
        let one = |likely: bool| if likely && !named { 0 } else { 5 };
        let deviation = Some(Deviation::SquareNumber);
        let cell = one(board.shape.symbols.is_some());
        let keypad = (0..rows).rev().flat_map(|row| row * columns + 1..=(row + 1) * columns);
        add("{cell}".into(), cell, deviation);
        add(format!("{{cell:{}}}", listed(keypad.collect())), cell + 2, deviation);
        ["a", "A"].into_iter().for_each(|a| add(format!("{{cell:{a}}}"), letters + 2, deviation));
        if board.shape.symbols.is_none() {
            let deviation = Some(Deviation::TileNumber);
            add("{tile}".into(), one(TILES.is_match(&asked)), deviation);
            let sets = ["w a s d", "u l d r", "up left down right", "W A S D", "U L D R"];
            let own = direction_keys(prompt).map(|keys| keys.join(" "));
            let cost = if own.is_some() || DIRECTIONS.is_match(&asked) { 0 } else { 6 };
            for (rank, keys) in (0..).zip(own.as_deref().into_iter().chain(sets)) {
                // A direction may be that in which the empty cell goes, or the tile.
                let mut keys: Vec<&str> = keys.split(' ').collect();
                for _ in 0..2 {
                    let deviation = Some(Deviation::Direction);
                    add(format!("{{direction:{}}}", keys.join(" ")), cost + rank / 2, deviation);
                    keys.rotate_left(2);
                }
            }
        }
    } else {
        ["a", "A"].into_iter().for_each(|a| add(format!("{{{column}:{a}}}"), letters, by_letter));
    }
    let counts = |line: &String| holes(line).all(|hole| !WHOLE[1..].contains(&hole)) && !line.starts_with("{cell:");
    let lower = |guess: &Guess<Form>| {
        let deviation = guess.value.deviation.filter(|it| it.is_other_notation()).or(Some(Deviation::CountsFromZero));
        let dearer = if ZERO.is_match(&asked) { 0 } else { 3 };
        Guess::worded(Form { from_zero: true, deviation, ..guess.value.clone() }, guess.cost + dearer)
    };
    let counted = guesses.iter().filter(|guess| guess.value.lines.iter().all(counts) && guess.cost <= RARE);
    guesses.extend(counted.map(lower).collect::<Vec<_>>());
    guesses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_off_the_board_is_off_it_in_every_notation() {
        let fields =
            "field = [{ name = 'row', words = 'r', counts = true }, { name = 'column', words = 'c', counts = true }]";
        let input: DialogueInput = toml::from_str(&format!("name = 'q'\nabout = 'q'\n{fields}")).unwrap();
        let shape = GridShape { rows: 2, columns: 3, ..GridShape::default() };
        let cells = [5, 4, 3, 2, 0, 1].map(Cell::Number);
        let board = Board { square: input.square().unwrap(), shape: &shape, cells: Some(&cells) };
        for (line, lower, typed) in [
            ("{row} {column}", true, ["0 1", "1 2", "0 3", "-1 1"]),
            ("{column:A}{row:2 1}", false, ["B2", "C1", "D2", "B0"]),
            ("{cell}", false, ["2", "6", "7", "0"]),
            ("{cell}", true, ["1", "5", "6", "-1"]),
            ("{cell:q w e z x c}", false, ["w", "c", "k", "k"]),
            ("{tile}", false, ["4", "1", "7", "-1"]),
            ("{direction:w a s d}", false, ["w", "d", "z", "z"]),
        ] {
            let squares = [["1", "2"], ["2", "3"], ["1", "4"], ["0", "2"]].map(|square| square.map(String::from));
            assert_eq!(squares.map(|square| fill(line, &input, &square, Some(board), lower)), typed, "{line}");
        }
    }
}
