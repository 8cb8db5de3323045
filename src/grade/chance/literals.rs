//! Writes the reference's draws into a copy of the source, for programs that cannot be steered by answering their
//! requests for random values.
//!
//! That applies to a program that indexes its own word list, and to one with a hard-coded secret, which is treated as a
//! list of one. A copy holds as many of the cases' values as the list has items, so one copy often serves all cases.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::game::{Game, Outcomes};
use super::mapping::{Mapping, in_case_of};
use super::search::{Found, Search, passes_enough};
use super::tester::{Attempt, Tester, go_alike};
use super::{DrawFindings, reach, redraw};
use crate::build::{Build, Program};
use crate::grade::score::{DrawFault, DrawFaultKind};
use crate::model::results::Finding;
use crate::model::transcript::DrawKind;
use crate::support::error::Result;
use crate::support::escape::quote;
use crate::support::files::{File, Files};

/// The most lists and values of one program that are tried.
const MOST_LITERALS: usize = 5;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b\d{1,9}\b"));
static DRAWING: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(rand|random|next\w+|[dl]rand48)\s*\("));
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{L}+"));
/// Quoted words with commas between them, or a text of words that is split.
static WORD_LIST: LazyLock<Regex> = LazyLock::new(|| {
    let word = r#"["']\p{L}[\p{L} -]+["']"#;
    pattern(&format!(r#"({word}(?:\s*,\s*{word})+)|["']([\p{{L}}\s,]+)["']+\s*\.split\("#))
});
static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{L}[\p{L} -]*"));
/// A number or a word that is assigned, defined or compared with.
static SINGLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m)(==|!=|[^<>+*/%-]=|#define\s+\w+)\s*(?:(\d{1,9})\b|["'](\p{L}+)["'])"#));

/// The distinct numbers that the sources name, in the order in which they first stand there. Those of a line that
/// draws, such as `rand() % 900 + 100`, come first.
pub fn numbers<'a>(sources: impl Iterator<Item = &'a File>) -> Vec<i64> {
    let (mut all, mut seen) = (Vec::new(), BTreeSet::new());
    let texts: Vec<String> = sources.map(File::text).collect();
    let lines = || texts.iter().flat_map(|text| text.lines());
    for line in lines().filter(|line| DRAWING.is_match(line)).chain(lines()) {
        let found = NUMBER.find_iter(line).filter_map(|number| number.as_str().parse().ok());
        all.extend(found.filter(|number: &i64| seen.insert(*number)));
    }
    all
}

/// A list or a single value in a file of the submission.
struct Literal {
    file: String,
    text: String,
    /// Where each item stands, or each mention of the single value.
    spans: Vec<Range<usize>>,
    is_list: bool,
}

impl Literal {
    fn first(&self) -> &str {
        &self.text[self.spans[0].clone()]
    }

    fn line(&self) -> usize {
        self.text[..self.spans[0].start].matches('\n').count() + 1
    }

    fn as_hard_coded(&self) -> DrawFindings {
        let what = if self.is_list { "the same item of its list".into() } else { quote(self.first()) };
        let summary = format!("Your program always plays with {what}. It must draw this at random.");
        let message = "This is never drawn at random.".into();
        let place = Some(Finding { file: Some(self.file.clone()), line: Some(self.line()), message });
        DrawFindings {
            faults: vec![DrawFault { kind: DrawFaultKind::HardCoded, summary, place }],
            ..DrawFindings::default()
        }
    }

    fn note(&self) -> String {
        let what = if self.is_list { "words" } else { "value" };
        format!("To play each case, its secret was put in place of the {what} at {}:{}.", self.file, self.line())
    }

    /// A copy of the submission in which the list's items are replaced by `values`, repeated as often as needed.
    fn filled(&self, files: &Files, values: &[String]) -> Files {
        let (mut text, mut done) = (String::new(), 0);
        for (span, value) in self.spans.iter().zip(values.iter().cycle()) {
            text += &self.text[done..span.start];
            text += &in_case_of(self.first(), value);
            done = span.end;
        }
        let mut files = files.clone();
        files.insert(self.file.clone(), File::new(text + &self.text[done..]));
        files
    }
}

/// The cases, as a program played them with their values in its source.
pub struct Edited {
    pub attempt: Attempt,
    /// The copy that played each case.
    pub copies: BTreeMap<String, Program>,
    pub findings: DrawFindings,
}

/// Finds a hard-coded secret in a program that uses no draw and still passes, because every case happens to have that
/// secret.
pub fn shared_secret(game: &Game, files: &Files, build: &Build) -> DrawFindings {
    let is_secret =
        |it: &Literal| game.cases.values().flatten().all(|wanted| game.shown(wanted).eq_ignore_ascii_case(it.first()));
    singles(game, files, build).into_iter().find(is_secret).map(|literal| literal.as_hard_coded()).unwrap_or_default()
}

/// Tries the literals of a program whose own draws did not lead to the cases' games.
pub fn search(
    tester: &mut Tester<'_>,
    game: &Game,
    files: &Files,
    build: &Build,
    own: &Found,
) -> Result<Option<Edited>> {
    if game.sources.len() > 1 || game.is_simulation() || !own.plays_at_all {
        return Ok(None);
    }
    let is_open = game.sources[0].outcomes == Outcomes::Open;
    let mut literals = if is_open { lists(files, build) } else { Vec::new() };
    if !own.uses_draws {
        literals.extend(singles(game, files, build));
    }
    let has_signs_of_chance = build.program.as_ref().is_ok_and(|program| program.draws);
    let mut best: Option<Edited> = None;
    for literal in literals.into_iter().take(MOST_LITERALS) {
        // With one value in all places of a list, it does not matter how the program draws.
        let several = (literal.is_list && own.uses_draws).then_some(literal.spans.len());
        for places in several.into_iter().chain([1]) {
            let edited = Filling { game, files, own, literal: &literal, places, has_signs_of_chance }.play(tester)?;
            // Discard any copies that a failed attempt left in the tester.
            tester.take_copies();
            if let Some(edited) = edited {
                best = best.filter(|best| best.attempt.rank() <= edited.attempt.rank()).or(Some(edited));
                break;
            }
        }
        if best.as_ref().is_some_and(|best| best.attempt.wrong.len() <= best.findings.skipped.len()) {
            break;
        }
    }
    Ok(best)
}

/// One way to fill a literal with the cases' values.
struct Filling<'a> {
    game: &'a Game,
    files: &'a Files,
    own: &'a Found,
    literal: &'a Literal,
    /// How many different values one copy holds.
    places: usize,
    has_signs_of_chance: bool,
}

/// The values of one copy, and the cases that it serves.
type Group<'a> = (Vec<String>, Vec<&'a String>);

impl Filling<'_> {
    /// Builds and plays the copies. Returns `None` unless there is good evidence that they play the cases' games.
    fn play(&self, tester: &mut Tester<'_>) -> Result<Option<Edited>> {
        let (groups, skipped) = self.groups();
        let mut game = self.game.clone();
        let mut changes_a_run = false;
        for (number, (values, cases)) in groups.iter().enumerate() {
            let Some(copy) = self.build(tester, values)? else { return Ok(None) };
            for case in tester.cases().filter(|case| cases.contains(&&case.name)) {
                let before = (self.places == 1 && !changes_a_run).then(|| tester.play_plainly(case)).transpose()?;
                tester.use_copy(case, copy.clone());
                if let Some(before) = before {
                    changes_a_run = !go_alike(&before, &tester.play_plainly(case)?);
                }
                for wanted in game.cases.get_mut(&case.name).into_iter().flatten() {
                    let index = values.iter().position(|value| *value == self.game.shown(wanted));
                    wanted.place = index.map(|index| (index as i64, self.places as i64));
                }
            }
            // A literal that changes nothing in two copies is not the secret.
            if self.places == 1 && number == 1 && !changes_a_run {
                return Ok(None);
            }
        }
        let mut findings = DrawFindings::default();
        let (attempt, is_established) = if self.places == 1 {
            let attempt = tester.attempt(Mapping::default(), tester.steering(&game, &Mapping::default()))?;
            let ends_by_value = attempt.ending_alike > self.own.attempt.ending_alike
                && 3 * (attempt.ending_alike + skipped.len()) >= 2 * attempt.runs.len();
            let is_established = ends_by_value || passes_enough(self.game, &attempt);
            (attempt, is_established)
        } else {
            // The outcomes are now indices of the program's own list.
            game.sources[0].sample.kind = DrawKind::Int;
            let found = Search::new(tester, &game, &[]).run()?;
            let ends_by_value = found.attempt.ending_alike > self.own.attempt.ending_alike;
            findings.add(reach::past_own_list(tester, &game, &found.attempt)?);
            for link in &found.attempt.mapping.links {
                findings.add(redraw::check(tester, &game, &found.attempt, link)?);
            }
            (found.attempt, found.is_established || ends_by_value)
        };
        if !is_established || attempt.rank() >= self.own.attempt.rank() {
            return Ok(None);
        }
        findings.add(DrawFindings { skipped, note: Some(self.literal.note()), ..DrawFindings::default() });
        // A source that shows signs of chance may pick from its list in a way that no hook sees.
        if !self.literal.is_list || !self.has_signs_of_chance {
            findings.add(self.literal.as_hard_coded());
        }
        Ok(Some(Edited { attempt, copies: tester.take_copies(), findings }))
    }

    /// The values of each copy with the cases that it serves, and the cases that no copy can serve.
    fn groups(&self) -> (Vec<Group<'_>>, Vec<String>) {
        let (mut groups, mut skipped) = (Vec::<Group<'_>>::new(), Vec::new());
        for (case, draws) in &self.game.cases {
            let needed: BTreeSet<String> = draws.iter().map(|wanted| self.game.shown(wanted)).collect();
            let lacking =
                |values: &[String]| needed.iter().filter(|it| !values.contains(it)).cloned().collect::<Vec<_>>();
            if needed.len() > self.places {
                skipped.push(case.clone());
                continue;
            }
            match groups.iter_mut().find(|(values, _)| values.len() + lacking(values).len() <= self.places) {
                Some((values, cases)) => {
                    values.extend(lacking(values));
                    cases.push(case);
                }
                None => groups.push((lacking(&[]), vec![case])),
            }
        }
        (groups, skipped)
    }

    fn build(&self, tester: &Tester<'_>, values: &[String]) -> Result<Option<Program>> {
        // A program may hold the computer's move as a number, where the game names it.
        let is_number = |text: &str| text.parse::<i64>().is_ok();
        let as_written = |value: &String| match self.game.all_of(0).find(|it| self.game.shown(it) == *value) {
            Some(wanted) if is_number(self.literal.first()) && !is_number(value) => wanted.draw.value.clone(),
            _ => value.clone(),
        };
        let values: Vec<String> = values.iter().map(as_written).collect();
        Ok(tester.grader.build(&self.literal.filled(self.files, &values))?.program.ok())
    }
}

/// The word lists of a submission, the longest first: in its sources, and as files that hold a word a line.
fn lists(files: &Files, build: &Build) -> Vec<Literal> {
    let mut all = Vec::new();
    for (name, text) in files.iter().map(|(name, file)| (name, file.text())) {
        let within = |part: Range<usize>, item: &Regex| {
            let spans = item.find_iter(&text[part.clone()]).map(|it| part.start + it.start()..part.start + it.end());
            Literal { file: name.clone(), text: text.clone(), spans: spans.collect(), is_list: true }
        };
        if build.sources.contains_key(name) {
            for found in WORD_LIST.captures_iter(&text) {
                all.extend(found.get(1).map(|list| within(list.range(), &QUOTED)));
                all.extend(found.get(2).map(|list| within(list.range(), &WORD)));
            }
        } else if text.lines().all(|line| !line.trim().contains(' ')) && !text.contains('\0') {
            all.push(within(0..text.len(), &WORD));
        }
    }
    all.retain(|list| list.spans.len() > 1);
    all.sort_by_key(|list| std::cmp::Reverse(list.spans.len()));
    all
}

/// The literals in a source that could be a hard-coded secret. Those that could have another purpose, such as 1, come
/// last.
fn singles(game: &Game, files: &Files, build: &Build) -> Vec<Literal> {
    let Some(wanted) = game.all_of(0).next() else { return Vec::new() };
    let (first, count) = (game.first_number(wanted), wanted.place.map_or(0, |(_, count)| count));
    let outcomes = &game.sources[0].outcomes;
    let mut all: BTreeMap<(bool, &String, usize), Literal> = BTreeMap::new();
    for (name, file) in files.iter().filter(|(name, _)| build.sources.contains_key(*name)) {
        let text = file.text();
        for found in SINGLE.captures_iter(&text) {
            let Some(value) = found.get(2).or(found.get(3)) else { continue };
            let number = value.as_str().parse::<i64>().ok();
            let fits = match (outcomes, number) {
                (Outcomes::Open, number) => number.is_none() && value.len() > 2,
                (Outcomes::Options(names), None) => names.iter().any(|name| name.eq_ignore_ascii_case(value.as_str())),
                (_, number) => number.is_some_and(|number| (first..first.saturating_add(count)).contains(&number)),
            };
            // A value such as 42 has no other use, so all its mentions are the secret. 1 may also start a count.
            let is_distinctive = matches!(outcomes, Outcomes::Numbers { .. })
                && number.is_some_and(|number| number > 10 && number < first.saturating_add(count) - 1);
            let is_comparison = matches!(&found[1], "==" | "!=");
            if fits && (is_distinctive || !is_comparison) {
                let mentions = NUMBER.find_iter(&text).filter(|it| it.as_str() == value.as_str()).map(|it| it.range());
                let spans: Vec<_> = if is_distinctive { mentions.collect() } else { vec![value.range()] };
                let key = (!is_distinctive, name, spans[0].start);
                all.insert(key, Literal { file: name.clone(), text: text.clone(), spans, is_list: false });
            }
        }
    }
    all.into_values().collect()
}
