//! How the reference's draws become answers to a program's own requests.

use super::game::{Game, Wanted};
use crate::build::Program;
use crate::build::draws::{CaseAnswers, DrawAnswer, Steering};
use crate::model::assignment::Case;
use crate::model::transcript::{Draw, DrawKind, Transcript};

/// A hypothesis of how a program draws. The same mapping applies to all cases, and it gives different outcomes
/// different answers. So no mapping can make a program that names the wrong winner look right.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mapping {
    /// At most one for each source of the game.
    pub links: Vec<Link>,
    pub timing: Timing,
    /// The draws of one step are reversed in groups of this size. With 2, the program rolls for the other player first.
    pub reversed: Option<usize>,
    /// The number of unused draws that the program makes first. For example, a `Die` class may roll once in its
    /// constructor.
    pub unused: usize,
}

/// Which of the reference's draws a request gets.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Timing {
    /// A request gets the next draw. Once all are used, it gets the last one again.
    #[default]
    InOrder,
    /// A request gets the draws of the first step that draws and is at least this many steps after the request. With 1,
    /// the program may draw before it asks for the player's move, and again after an invalid move.
    Ahead(usize),
    /// A request gets the draws of the last step that drew and is at least this many steps before the request. With 0,
    /// the program may draw the secret of a round any number of times.
    Behind(usize),
}

/// The requests that stand for one source of the game, and how an outcome is written as an answer to them.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub source: usize,
    /// One of those requests.
    pub request: Draw,
    /// The link answers all requests of the same kind, whatever their range.
    pub has_any_range: bool,
    pub coding: Coding,
    /// For each outcome of the reference, its position among the program's. Empty if they are in the same order.
    pub positions: Vec<i64>,
    /// The program takes the items of a shuffled list from its end.
    pub is_from_end: bool,
    /// The request itself shows that this link is right, as `randint(1, 100)` does for a secret from 1 to 100.
    pub is_evident: bool,
}

/// How a position becomes an answer.
#[derive(Debug, Clone, PartialEq)]
pub enum Coding {
    /// What the reference's own call returned.
    Same,
    /// The position plus this number: 0 for `rand() % 100 + 1`, and 1 for `randint(1, 100)`.
    Counted(i64),
    /// The number that the game shows, plus this one: 0 for `randint(0, 100)`.
    Shown(i64),
    /// The request's range is split into equal parts, `more` more than there are outcomes. The answer is the middle of
    /// the part whose index is the position plus `shift`. For 1 to 100, both fields are 0 in `int(random() * 100) + 1`,
    /// and both are 1 in `int(random() * 101)`.
    Scaled { shift: i64, more: i64 },
    /// The text at the position, such as the program's own `r`, `p` and `s`.
    Named(Vec<String>),
    /// What the game shows, in the letter case of the program's list. The list need not have it.
    Text,
}

impl Link {
    /// Whether this link answers a request.
    pub fn answers(&self, request: &Draw) -> bool {
        description(request).starts_with(&self.pattern())
    }

    fn pattern(&self) -> String {
        if self.has_any_range { format!("{} ", self.request.kind.name()) } else { description(&self.request) }
    }

    /// Where the outcome with this index stands among the program's.
    pub fn position(&self, index: i64) -> i64 {
        self.positions.get(index as usize).copied().unwrap_or(index)
    }

    /// The answer that stands for a draw of the reference.
    pub fn answer(&self, game: &Game, wanted: &Wanted) -> String {
        let answer = match (&self.coding, wanted.place) {
            (Coding::Text, _) => in_case_of(self.request.options.first().map_or("", |it| it), &game.shown(wanted)),
            (Coding::Same, _) | (_, None) => same_answer(&wanted.draw),
            (_, Some((index, _))) => self.answer_at(game, wanted, self.position(index)),
        };
        if self.is_from_end { format!("$\t{answer}") } else { answer }
    }

    /// An answer that stands for another outcome than `wanted`: that of another case, or the one half the range away.
    pub fn other_answer(&self, game: &Game, wanted: &Wanted) -> Option<String> {
        let of_cases = game.all_of(self.source).map(|other| self.answer(game, other));
        let far = wanted.place.map(|(index, count)| self.answer_at(game, wanted, (index + count / 2) % count));
        let right = self.answer(game, wanted);
        of_cases.chain(far).find(|answer| *answer != right)
    }

    /// The answer for any position, also one outside the range of `wanted`.
    pub fn answer_at(&self, game: &Game, wanted: &Wanted, position: i64) -> String {
        let number = match &self.coding {
            Coding::Named(names) => return names.get(position as usize).cloned().unwrap_or_default(),
            Coding::Scaled { shift, more } => {
                let count = wanted.place.map_or(1, |(_, count)| count);
                return self.fraction(((position + shift) as f64 + 0.5) / (count + more) as f64);
            }
            Coding::Counted(first) => position.saturating_add(*first),
            Coding::Shown(added) => game.first_number(wanted).saturating_add(position + added),
            Coding::Same | Coding::Text => wanted.draw.low.saturating_add(position),
        };
        match self.request.kind {
            DrawKind::Item | DrawKind::Order => format!("#{number}"),
            _ => number.to_string(),
        }
    }

    /// The answer that lies this far through the request's range.
    pub fn fraction(&self, fraction: f64) -> String {
        match self.request.kind {
            DrawKind::Real => fraction.to_string(),
            _ => (i128::from(self.request.low) + (fraction * self.request.count as f64).floor() as i128).to_string(),
        }
    }

    pub fn line(&self, value: String) -> DrawAnswer {
        DrawAnswer { request: self.pattern(), value, repeats: false }
    }
}

/// A request as the hooks describe it.
fn description(request: &Draw) -> String {
    format!("{} {} {} ", request.kind.name(), request.low, request.count)
}

/// The answer that makes the same call return the same again.
pub fn same_answer(draw: &Draw) -> String {
    let indices: Vec<String> = draw.indices.iter().map(|index| format!("#{index}")).collect();
    if indices.is_empty() { draw.value.clone() } else { indices.join("\t") }
}

/// `program`, steered so that in `case` it draws what a build of the same source drew in `run`.
pub fn repeating(program: &Program, case: &Case, run: &Transcript) -> Program {
    if run.draws.0.is_empty() {
        return program.clone();
    }
    let answer = |(at, draw): (usize, &Draw)| {
        let request = description(draw);
        let is_last = run.draws.0[at + 1..].iter().all(|later| description(later) != request);
        DrawAnswer { request, value: same_answer(draw), repeats: is_last }
    };
    let answers = CaseAnswers::from([(0, run.draws.0.iter().enumerate().map(answer).collect())]);
    program.steered(Steering::from([(case.name.clone(), answers)]))
}

/// `word` in capitals or with a capital, if `model` is written so, and otherwise in lower case.
pub fn in_case_of(model: &str, word: &str) -> String {
    let mut letters = word.chars();
    if !model.chars().any(char::is_uppercase) {
        word.to_lowercase()
    } else if !model.chars().any(char::is_lowercase) {
        word.to_uppercase()
    } else {
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }
}

impl Mapping {
    /// The answers for one case.
    pub fn answers(&self, game: &Game, case: &Case) -> CaseAnswers {
        self.answers_with(game, case, &|link, wanted| vec![link.answer(game, wanted)])
    }

    /// Like `answers`, but `values` supplies the answers that stand for each draw of the reference.
    pub fn answers_with(
        &self,
        game: &Game,
        case: &Case,
        values: &dyn Fn(&Link, &Wanted) -> Vec<String>,
    ) -> CaseAnswers {
        let mut draws: Vec<&Wanted> = game.cases.get(&case.name).into_iter().flatten().collect();
        if let Some(size) = self.reversed {
            let of_steps = draws.chunk_by_mut(|a, b| a.draw.step == b.draw.step);
            of_steps.flat_map(|step| step.chunks_mut(size)).for_each(<[_]>::reverse);
        }
        let lines_at = |step: usize| {
            let mut lines: Vec<DrawAnswer> = Vec::new();
            for wanted in draws.iter().filter(|wanted| self.is_due(game, case, wanted, step)) {
                let link = self.links.iter().find(|link| link.source == wanted.source);
                lines.extend(link.iter().flat_map(|link| values(link, wanted).into_iter().map(|it| link.line(it))));
            }
            if let Some(first) = lines.first().cloned() {
                lines.splice(0..0, std::iter::repeat_n(first, self.unused));
            }
            // A further draw gets the last answer again, so that a secret which is drawn anew stays the same.
            for link in self.links.iter().filter(|_| !game.is_simulation()) {
                if let Some(last) = lines.iter_mut().rfind(|line| line.request == link.pattern()) {
                    last.repeats = true;
                }
            }
            (step, lines)
        };
        let last_step = if self.timing == Timing::InOrder || draws.len() < 2 { 0 } else { case.script.len() };
        (0..=last_step).map(lines_at).collect()
    }

    /// Whether a draw of the reference is among those that the requests of `step` get.
    fn is_due(&self, game: &Game, case: &Case, wanted: &Wanted, step: usize) -> bool {
        let steps = || game.drawn(&case.name, wanted.source).map(|other| other.draw.step);
        let due = match self.timing {
            Timing::InOrder => return true,
            Timing::Ahead(lead) => steps().find(|drawn| *drawn >= step + lead).or(steps().last()),
            Timing::Behind(lag) => steps().filter(|drawn| drawn + lag <= step).last().or(steps().next()),
        };
        due == Some(wanted.draw.step)
    }
}
