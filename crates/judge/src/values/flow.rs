//! What else can be wrong with a run whose values are right: it asks again or stops when it should not, or garbles a text.

use std::collections::{HashMap, HashSet};

use super::Fault;
use super::page::{Kind, Line, Page, Role};
use super::situation::START;

/// The habits of one student's program, beside the reference's.
pub struct Flow<'a> {
    expected: &'a [&'a Page],
    actual: &'a [Page],
    /// For each of the reference's shapes, the situations in which it stands.
    known: HashMap<&'a str, HashSet<u64>>,
    /// In how many cases the student prints each shape.
    cases_with: HashMap<&'a str, usize>,
    /// In how many shapes the reference prints text that is a value.
    text_shapes: usize,
    /// The reference has answers and the student none at all, so even its silence is right only by chance.
    pub never_answers: bool,
}

fn has_text(line: &Line) -> bool {
    line.answers().any(|value| value.kind != Kind::Number)
}

impl<'a> Flow<'a> {
    pub fn new(expected: &'a [&'a Page], actual: &'a [Page]) -> Self {
        let answers = |page: &Page| page.lines.iter().any(|line| line.has_answer() || line.role == Role::Message);
        let never_answers = expected.iter().any(|page| answers(page)) && !actual.iter().any(answers);
        let texts = expected.iter().flat_map(|page| &page.lines).filter(|line| has_text(line));
        let text_shapes = texts.map(|line| &line.shape).collect::<HashSet<_>>().len();
        let mut flow =
            Self { text_shapes, expected, actual, known: HashMap::new(), cases_with: HashMap::new(), never_answers };
        for (expected, actual) in expected.iter().zip(actual) {
            for line in &expected.lines {
                flow.known.entry(&line.shape).or_default().insert(expected.situations[line.at]);
            }
            let shapes: HashSet<&str> = actual.lines.iter().map(|line| line.shape.as_str()).collect();
            shapes.into_iter().for_each(|shape| *flow.cases_with.entry(shape).or_default() += 1);
        }
        flow
    }

    /// Whether the program reads as the reference does. One that always waits at the end only has a habit.
    pub fn reads_alike(&self, page: usize) -> bool {
        let (expected, actual) = (self.expected[page], &self.actual[page]);
        let last_read = expected.typed.len().saturating_sub(actual.unread + 1);
        let shows_answer = expected.lines.iter().any(|line| line.has_answer() || line.role == Role::Message);
        let stops_early = actual.unread > expected.unread || (expected.waits && !actual.waits);
        let mut ended = self.expected.iter().zip(self.actual).filter(|(expected, _)| !expected.waits);
        match () {
            () if stops_early => {
                shows_answer && expected.lines.iter().all(|line| line.step < last_read || !line.is_prompt())
            }
            () if actual.unread < expected.unread => false,
            () if actual.waits && !expected.waits => {
                shows_answer && !self.starts_over(page) && ended.all(|(_, actual)| actual.waits)
            }
            () if actual.waits => self.asks_alike(page),
            () => true,
        }
    }

    /// Whether the program asks its first question once more at the end, where asking again has a meaning.
    fn starts_over(&self, page: usize) -> bool {
        let asks_again =
            |page: &Page, step: usize| page.prompt(step).zip(page.prompt(0)).is_some_and(|(a, b)| a.shape == b.shape);
        let actual = &self.actual[page];
        asks_again(actual, actual.lines.last().map_or(0, |line| line.step))
            && self
                .expected
                .iter()
                .any(|page| page.waits || (1..page.situations.len()).any(|step| asks_again(page, step)))
    }

    /// At the end of the script, a program must not ask what it asks where the reference asks for something else.
    fn asks_alike(&self, page: usize) -> bool {
        let (expected, actual) = (self.expected[page], &self.actual[page]);
        let last = expected.situations.len() - 1;
        let asked = |page: &'a Page, step: usize| page.prompt(step).map(|line| line.shape.as_str());
        let Some(own) = asked(actual, last) else { return true };
        let steps = self
            .expected
            .iter()
            .zip(self.actual)
            .flat_map(|(a, b)| (0..a.situations.len().min(200)).map(move |step| (a, b, step)));
        let others: Vec<_> = steps
            .filter(|(a, _, step)| !a.waits || step + 1 < a.situations.len())
            .filter_map(|(a, b, step)| asked(a, step).zip(asked(b, step)))
            .collect();
        let wanted = asked(expected, last);
        let is_usual = others.iter().all(|(theirs, _)| Some(*theirs) != wanted)
            || others.iter().any(|it| (Some(it.0), it.1) == (wanted, own));
        is_usual || others.iter().all(|(_, mine)| *mine != own)
    }

    /// A line that does not belong: the reference's words for another occasion, or litter in a text that is a value.
    pub fn stray(&self, page: usize) -> Option<Fault> {
        let (expected, actual) = (self.expected[page], &self.actual[page]);
        let with_text = self.expected.iter().filter(|page| page.lines.iter().any(has_text)).count();
        let is_stray = |line: &Line| {
            let (here, situation) = (expected.at(line.at), expected.situations[line.at]);
            if line.is_prompt() || line.role == Role::Figure || here.iter().any(|it| it.shape == line.shape) {
                return false;
            }
            match self.known.get(line.shape.as_str()) {
                Some(situations) if line.has_words() => {
                    let is_missing =
                        |it: &Line| !it.is_prompt() && actual.at(line.at).iter().all(|own| own.shape != it.shape);
                    !situations.contains(&START)
                        && !situations.contains(&situation)
                        && self.cases_with[line.shape.as_str()] < self.actual.len()
                        && here.iter().any(is_missing)
                }
                Some(_) => false,
                None => {
                    let is_all_text = here.iter().any(has_text)
                        && here
                            .iter()
                            .all(|it| it.role != Role::Message && it.answers().all(|value| value.kind != Kind::Number));
                    is_all_text
                        && self.text_shapes == 1
                        && 2 * self.cases_with[line.shape.as_str()] <= with_text
                        && (line.role == Role::Message || has_text(line) || !line.has_words())
                }
            }
        };
        let index = actual.lines.iter().position(is_stray)?;
        let wanted = expected
            .lines
            .iter()
            .position(|line| line.at == actual.lines[index].at && (has_text(line) || !line.is_prompt()));
        Some(Fault { expected: wanted, actual: Some(index) })
    }
}
