//! The dialogue of the assignment's driver: a typed line is one call, and the answer is a block that starts with `=> `.

use std::fmt;

use super::board::Size;
use super::grid::{At, Cover, Field, Grid};

const MARK: &str = "=> ";

/// One call on the student's `Board`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    /// Makes a fresh Board. The last one is not destroyed.
    New,
    Delete,
    Set(Size),
    Restart,
    Uncover(At),
    Action(At),
    Inside(At),
    Hint,
    Debug,
    /// The driver writes the right counts into the fields.
    Recount,
}

/// How a call came back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Returned,
    Answered(bool),
    Hinted(At),
    /// `hint` gave no position: what it returned, and whether it left `pos` null.
    NoHint {
        returned: bool,
        cleared: bool,
    },
    Threw {
        class: String,
        message: String,
    },
    /// The Board was destroyed, and this many of its blocks of memory were not freed.
    Deleted(i32),
}

/// What the Board's getters say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Getters {
    pub width: i32,
    pub height: i32,
    pub unflagged: i32,
    pub created: bool,
}

/// The driver's answer to a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// What the Board itself printed.
    pub printed: String,
    pub outcome: Outcome,
    /// Only after a call that can change the Board.
    pub getters: Option<Getters>,
    /// With the getters, from the first click on.
    pub grid: Grid,
}

impl Call {
    /// The line that asks the driver for this call.
    pub fn line(self) -> String {
        let (name, arguments) = self.parts();
        arguments.iter().fold(name.into(), |line, argument| format!("{line} {argument}"))
    }

    pub fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let name = words.next()?;
        let numbers: Vec<i32> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        Some(match (name, numbers.as_slice()) {
            ("new", []) => Self::New,
            ("delete", []) => Self::Delete,
            ("set", &[width, height, mines]) => Self::Set(Size::new(width, height, mines)?),
            ("restart", []) => Self::Restart,
            ("uncover", &[x, y]) => Self::Uncover(At(x, y)),
            ("action", &[x, y]) => Self::Action(At(x, y)),
            ("inside", &[x, y]) => Self::Inside(At(x, y)),
            ("hint", []) => Self::Hint,
            ("debug", []) => Self::Debug,
            ("recount", []) => Self::Recount,
            _ => return None,
        })
    }

    fn parts(self) -> (&'static str, Vec<i32>) {
        match self {
            Self::New => ("new", vec![]),
            Self::Delete => ("delete", vec![]),
            Self::Set(size) => ("set", vec![size.width.into(), size.height.into(), size.mines.into()]),
            Self::Restart => ("restart", vec![]),
            Self::Uncover(At(x, y)) => ("uncover", vec![x, y]),
            Self::Action(At(x, y)) => ("action", vec![x, y]),
            Self::Inside(At(x, y)) => ("inside", vec![x, y]),
            Self::Hint => ("hint", vec![]),
            Self::Debug => ("debug", vec![]),
            Self::Recount => ("recount", vec![]),
        }
    }
}

/// The call as a student would write it.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self, self.parts()) {
            (Self::New, _) => f.write_str("Board()"),
            (Self::Delete, _) => f.write_str("~Board()"),
            (Self::Hint, _) => f.write_str("hint(pos)"),
            (_, (name, arguments)) => {
                write!(f, "{name}({})", arguments.iter().map(i32::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl Outcome {
    /// An exception with any message.
    pub fn of_class(class: &str) -> Self {
        Self::Threw { class: class.into(), message: String::new() }
    }

    pub fn threw(&self) -> bool {
        matches!(self, Self::Threw { .. })
    }

    pub fn threw_a(&self, wanted: &str) -> bool {
        matches!(self, Self::Threw { class, .. } if class == wanted)
    }

    fn parse(line: &str) -> Option<Self> {
        if let Some(thrown) = line.strip_prefix("threw ") {
            let (class, message) = thrown.split_once(':').unwrap_or((thrown, ""));
            let short = |text: &str| text.trim().chars().take(100).collect();
            return Some(Self::Threw { class: short(class), message: short(message) });
        }
        Some(match words(line)[..] {
            ["returned"] => Self::Returned,
            ["returned", answer] => Self::Answered(answer.parse().ok()?),
            ["returned", answer, "pos", "is", "NULL"] => Self::NoHint { returned: answer.parse().ok()?, cleared: true },
            ["returned", "false", "pos", "is", "not", "NULL"] => Self::NoHint { returned: false, cleared: false },
            ["returned", "true", "pos", "is", x, y] => Self::Hinted(At(x.parse().ok()?, y.parse().ok()?)),
            ["deleted", "blocks", "not", "freed", blocks] => Self::Deleted(blocks.parse().ok()?),
            _ => return None,
        })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Returned => f.write_str("returned"),
            Self::Answered(answer) => write!(f, "returned {answer}"),
            Self::Hinted(at) => write!(f, "returned true, pos is {at}"),
            Self::NoHint { returned, cleared: true } => write!(f, "returned {returned}, pos is NULL"),
            Self::NoHint { returned, cleared: false } => write!(f, "returned {returned}, pos is not NULL"),
            Self::Threw { class, message } if message.is_empty() => write!(f, "threw {class}"),
            Self::Threw { class, message } => write!(f, "threw {class}: {message}"),
            Self::Deleted(blocks) => write!(f, "deleted, blocks not freed: {blocks}"),
        }
    }
}

impl Answer {
    /// Reads the last block of `output`. Whatever the Board printed comes before it.
    pub fn parse(output: &str) -> Option<Self> {
        let (printed, block) = output.rsplit_once(MARK)?;
        let mut lines = block.lines().take_while(|line| !line.starts_with('>'));
        let outcome = Outcome::parse(lines.next()?)?;
        let getters = match lines.next() {
            Some(line) => Some(parse_getters(line)?),
            None => None,
        };
        let rows = lines.map(|line| line.split_whitespace().map(parse_field).collect::<Option<Vec<Field>>>());
        let rows = rows.collect::<Option<Vec<_>>>()?;
        let width = rows.first().map_or(0, Vec::len);
        let grid = Grid { width: width.try_into().ok()?, fields: rows.concat() };
        rows.iter().all(|row| row.len() == width).then(|| Self { printed: printed.into(), outcome, getters, grid })
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}{MARK}{}", self.printed, self.outcome)?;
        if let Some(Getters { width, height, unflagged, created }) = self.getters {
            writeln!(f, "   w {width}, h {height}, noFlaggedMines {unflagged}, created {created}")?;
        }
        for row in self.grid.rows() {
            f.write_str("  ")?;
            for field in row {
                let cover = match field.cover {
                    Cover::Covered => '#',
                    Cover::Flagged => 'F',
                    Cover::Uncovered => '.',
                };
                write!(f, " {cover}{}", field.value)?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

fn words(line: &str) -> Vec<&str> {
    line.split([' ', ',', ':', '(', ')']).filter(|word| !word.is_empty()).collect()
}

fn parse_getters(line: &str) -> Option<Getters> {
    let ["w", width, "h", height, "noFlaggedMines", unflagged, "created", created] = words(line)[..] else {
        return None;
    };
    let (width, height) = (width.parse().ok()?, height.parse().ok()?);
    Some(Getters { width, height, unflagged: unflagged.parse().ok()?, created: created.parse().ok()? })
}

fn parse_field(word: &str) -> Option<Field> {
    let (cover, value) = word.split_at_checked(1)?;
    let cover = match cover {
        "#" => Cover::Covered,
        "F" => Cover::Flagged,
        "." => Cover::Uncovered,
        _ => return None,
    };
    Some(Field { value: value.parse::<i32>().ok()?.try_into().unwrap_or(u8::MAX), cover })
}
