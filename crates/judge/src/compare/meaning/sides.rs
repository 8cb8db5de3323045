//! Meanings of a game that two sides play: who has won, and that it is over.

use std::collections::BTreeSet;

use super::{Judge, served};
use crate::compare::{Degree, Difference, Outcome, Quoted, QuotedLine, Reading};
use crate::frames::dialogue::acts::Act;
use crate::frames::dialogue::prompt::Prompt;
use crate::frames::tokens::{Kind, tokens};
use crate::frames::{Cell, board};
use crate::model::assignment::{Check, Criterion, Meaning};
use crate::support::escape::quote;

/// Words with which a sentence names neither side.
const NOBODY: [&str; 4] = ["no", "nobody", "none", "neither"];

type Words = BTreeSet<String>;

/// The words of a text in lower case. A number alone names nobody, so it is joined to the word before it: `player1`.
fn words(text: &str) -> Words {
    let (mut words, mut before) = (Words::new(), String::new());
    for token in tokens(text).filter(|token| matches!(token.kind, Kind::Word | Kind::Number)) {
        let word = token.text.to_lowercase();
        let word = word.strip_suffix("'s").unwrap_or(&word).trim_start_matches('-');
        let number = ["one", "two"].iter().position(|number| *number == word).map(|at| (at + 1).to_string());
        match number.as_deref().or(Some(word).filter(|_| token.kind == Kind::Number)) {
            Some(number) => words.insert(format!("{before}{number}")),
            None => words.insert(word.to_owned()),
        };
        before = word.to_owned();
    }
    words
}

impl Judge<'_> {
    /// The words by which a run names the first player and the second. They come from each side's mark, and from the
    /// words that appear only in that side's prompts.
    fn names(&self, run: &Reading, acts: &[Act]) -> Option<[Words; 2]> {
        let shape = self.look.assignment.marking()?.shape;
        let roles: [Cell; 2] = board::roles(shape, &run.steps).try_into().ok()?;
        let count = |step: usize, mark: Cell| {
            self.standing(run, step).unwrap_or_default().iter().filter(|cell| **cell == mark).count()
        };
        let prompts = roles.map(|mark| {
            let moves = acts.windows(2).filter(|pair| count(pair[1].step, mark) > count(pair[0].step, mark));
            let read = |pair: &[Act]| {
                let prompt = Prompt::read(&pair[0].screen.sentences);
                (pair[0].step, words(&format!("{} . {}", prompt.lead, prompt.text())))
            };
            moves.map(read).collect::<Vec<_>>()
        });
        let mut names = [0, 1].map(|side| {
            let mut own = prompts[side].first().map(|(_, words)| words.clone()).unwrap_or_default();
            own.retain(|word| prompts[side].iter().all(|(_, words)| words.contains(word)));
            own.retain(|word| prompts[1 - side].iter().all(|(step, words)| *step == 0 || !words.contains(word)));
            own
        });
        // Use these words only if both sides have some. Otherwise they may describe the other side's last move.
        if names.iter().any(Words::is_empty) {
            names = Default::default();
        }
        let drawn = roles.map(|mark| {
            let mut frames = run.steps.iter().flat_map(|step| &step.frames);
            frames.find_map(|frame| {
                let grid = frame.grid.as_ref()?;
                let spot = grid.spots[grid.cells.iter().position(|cell| *cell == mark)?];
                Some(frame.lines[spot.line].chars().take(spot.end).skip(spot.start).collect::<String>())
            })
        });
        let usual_start = drawn[0].as_deref().is_some_and(|mark| {
            shape
                .symbols
                .iter()
                .flat_map(|all| all.chars().nth(1))
                .any(|first| mark.eq_ignore_ascii_case(&first.to_string()))
        });
        let numbered = names.iter().flatten().any(|name| name.ends_with(|c: char| c.is_ascii_digit()));
        for side in 0..2 {
            if drawn[0] != drawn[1] {
                names[side].extend(words(&format!("player {}", drawn[side].as_deref()?)));
                names[side].remove("player");
            }
            names[side].extend((usual_start && !numbered).then(|| format!("player{}", side + 1)));
        }
        Some(names)
    }

    pub(super) fn names_side(&self, step: usize) -> Option<Difference> {
        let unannounced = self.announces(step).map(|silence| Difference { degree: Degree::Unseen, ..silence });
        unannounced.or_else(|| self.wrong_side(step))
    }

    /// Checks that an announcement names the right side, unless the rubric has a criterion with the meaning `names` for
    /// that.
    pub(super) fn unowned_side(&self, step: usize) -> Option<Difference> {
        let owns = |(_, criterion): (_, &Criterion)| matches!(&criterion.check, Check::Meaning(check) if check.meaning == Meaning::Names);
        if self.look.assignment.criteria().any(owns) { None } else { self.wrong_side(step) }
    }

    /// A difference if the reference announces one side, and the program names only the other side or says that nobody
    /// won.
    fn wrong_side(&self, step: usize) -> Option<Difference> {
        self.look.assignment.marking()?;
        let named = |run: &Reading, acts: &[Act]| {
            let names = self.names(run, acts)?;
            let news = self.worded_news(acts, step)?;
            let said = words(&news);
            let nobody = NOBODY.iter().any(|word| said.contains(*word));
            Some((names.map(|names| !names.is_disjoint(&said)), nobody, news))
        };
        let (expected, actual) = (self.look.expected, self.look.actual);
        let (wanted, ..) =
            named(expected, &self.reader.acts(&expected.transcript)).filter(|(it, ..)| it[0] != it[1])?;
        let (sides, nobody, news) = named(actual, self.acts())?;
        let side = usize::from(wanted[1]);
        let which = ["first", "second"][side];
        let what = format!("your program should name the player who moved {which}, but it said {}", quote(&news));
        let quoted = Quoted::new(None, Some(QuotedLine::new(&news)));
        (!sides[side] && (sides[1 - side] || nobody)).then(|| self.found(Degree::Wrong, step, &what).quoting(quoted))
    }

    /// Checks that the program makes no move after the game is over. The script must end with such a move. The program
    /// may use it for a new game.
    pub(super) fn stops(&self, last: usize) -> Outcome {
        let (expected, actual) = (self.look.expected, self.look.actual);
        if expected.transcript.unread == 0 {
            return Outcome::CannotCheck("the script has no move after the end of the game");
        }
        let Some(shape) = self.shape() else { return Outcome::CannotCheck("there is no grid") };
        let marks = |step| board::marks(shape, self.standing(actual, step).unwrap_or_default()).count();
        let plays_on = served(actual, last + 1) && marks(last + 1) > marks(last - 1).max(marks(last));
        let what = "the game should have been over, but your program made this move";
        self.astray(last).or_else(|| plays_on.then(|| self.found(Degree::Wrong, last + 1, what))).into()
    }
}
