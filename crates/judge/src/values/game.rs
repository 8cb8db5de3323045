//! The rules that apply only to games of chance. The name of a drawn option, such as `paper`, counts as a value. A
//! program may show it as a picture, and may leave out its usual hint or status when the game ends.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::lexicon::{self, fold, stem};
use super::read::{Line, Run};
use super::reference::Reference;
use super::rounds::Round;
use super::rule::Rule;
use super::verdict::{Fault, Verdict};
use crate::model::transcript::{Draw, DrawKind};

/// A drawn number is taken to stand for a named option only if the draw has at most this many outcomes.
const MOST_OPTIONS: u64 = 6;
/// The most lines of a picture that a question quotes.
const MOST_QUOTED: usize = 6;

/// The stems of the words that name what is drawn, such as `rock`, `paper` and `scissor`.
pub fn options(runs: &[Run]) -> HashSet<String> {
    let items = runs.iter().flat_map(|run| &run.draws).flat_map(|draw| draw.options.iter().chain([&draw.value]));
    let is_name = |word: &String| word.len() > 1 && word.chars().all(char::is_alphabetic) && !lexicon::is_polar(word);
    let names = items.map(|item| fold(item)).filter(is_name).map(|name| stem(&name).to_owned());
    names.chain(names_of_numbers(runs).into_iter().flatten()).collect()
}

/// The outcome of a numeric draw, if it has only a few: 1 for `rand() % 3` when `rand()` returns 7.
fn outcome(draw: &Draw) -> Option<i64> {
    let count = draw.outcomes.unwrap_or(draw.count);
    let outcome = match draw.kind {
        DrawKind::Int => draw.value.parse().ok()?,
        DrawKind::Raw => draw.value.parse::<i64>().ok()?.checked_rem(i64::try_from(count).ok()?)?,
        DrawKind::Real => (draw.value.parse::<f64>().ok()? * count as f64) as i64,
        DrawKind::Item | DrawKind::Order => return None,
    };
    (2..=MOST_OPTIONS).contains(&count).then_some(outcome)
}

/// The words that the drawn numbers stand for, as when `randint(0, 2)` gives 1 and the game says `paper`. A number's
/// name is the one word that the game offers to the player, that appears in every reply for that number, and that is
/// missing from some other reply.
fn names_of_numbers(runs: &[Run]) -> Option<BTreeSet<String>> {
    let stems = |line: &Line| {
        let texts = line.values.iter().filter(|it| it.number.is_none()).map(|it| fold(line.text_of(it)));
        let words = line.words.iter().filter(|word| !word.is_filler()).map(|word| word.text.clone());
        words.chain(texts).map(|word| stem(&word).to_owned()).collect::<Vec<_>>()
    };
    let mut offered = BTreeSet::new();
    let mut replies: BTreeMap<i64, Vec<BTreeSet<String>>> = BTreeMap::new();
    for run in runs {
        offered.extend(run.lines.iter().filter(|line| line.step == 0 || !line.is_reply()).flat_map(stems));
        offered.extend(run.typed.iter().map(|line| stem(&fold(line)).to_owned()));
        for (draw, outcome) in run.draws.iter().filter_map(|draw| Some((draw, outcome(draw)?))) {
            let step = run.lines.iter().find(|line| line.is_reply() && line.step >= draw.step.max(1))?.step;
            let reply = run.lines[run.in_step(step)].iter().filter(|line| line.is_reply());
            replies.entry(outcome).or_default().push(reply.flat_map(stems).collect());
        }
    }
    let name = |own: &Vec<BTreeSet<String>>| {
        let is_its_name = |word: &&String| {
            own.iter().all(|reply| reply.contains(*word)) && replies.values().flatten().any(|it| !it.contains(*word))
        };
        match offered.iter().filter(is_its_name).collect::<Vec<_>>()[..] {
            [name] if own.len() > 1 => Some(name.clone()),
            _ => None,
        }
    };
    let names: BTreeSet<String> = replies.values().map(name).collect::<Option<_>>()?;
    (names.len() == replies.len()).then_some(names)
}

/// Removes the faults that are harmless in a game, and turns the doubtful ones into questions.
///
/// `verdicts` has one list for each case. The result also has one list for each case, with the indexes of the
/// reference's lines that the program may leave out.
pub fn soften(reference: &Reference, rounds: &[Round<'_>], verdicts: &mut [Vec<Verdict>]) -> Vec<Vec<usize>> {
    if !reference.is_game() {
        return vec![Vec::new(); verdicts.len()];
    }
    read_pictures(rounds, verdicts);
    allow_brief_turns(reference, rounds, verdicts)
}

/// The option that a line of the reference shows in a group of values.
pub fn option_in(line: &Line, group: u64) -> Option<&str> {
    line.values.iter().find(|value| value.is_option && value.group == group).map(|value| line.text_of(value))
}

/// Judges a program that does not name the computer's move, but shows it as a picture, as a number or in another
/// language. A line may stand for `paper` if it is printed whenever paper is drawn, and is missing from some other round.
///
/// That line is accepted if the program also prints it whenever the player types `paper`, which shows what it means.
/// Otherwise it raises a question.
fn read_pictures(rounds: &[Round<'_>], verdicts: &mut [Vec<Verdict>]) {
    let prints = |round: &Round<'_>, line: &Line| round.printed_lines().any(|(_, own)| own.text == line.text);
    let mut right_less_wrong: BTreeMap<u64, isize> = BTreeMap::new();
    for verdict in verdicts.iter().flatten() {
        *right_less_wrong.entry(verdict.topic).or_default() += if verdict.faults.is_empty() { 1 } else { -1 };
    }
    for round in rounds {
        for verdict in verdicts[round.pair].iter_mut().filter(|verdict| right_less_wrong[&verdict.topic] < 0) {
            let Verdict { topic, faults, right, .. } = verdict;
            faults.retain_mut(|fault| {
                let wanted = fault.expected.first().filter(|line| round.wanted.contains(line));
                let Some(option) = wanted.and_then(|line| option_in(&round.expected.lines[*line], *topic)) else {
                    return true;
                };
                let is_drawn = |it: &Round<'_>| it.wanted_lines().any(|it| option_in(it.1, *topic) == Some(option));
                let is_typed = |it: &Round<'_>| {
                    let mut typed = it.steps.clone().filter_map(|step| it.expected.typed.get(step));
                    typed.any(|line| line.eq_ignore_ascii_case(option))
                };
                let shows_it = |(_, line): &(usize, &Line)| {
                    line.is_reply()
                        && line.values.iter().all(|value| !value.is_option)
                        && rounds.iter().all(|other| !is_drawn(other) || prints(other, line))
                        && !rounds.iter().all(|other| prints(other, line))
                };
                let lines: Vec<(usize, &Line)> = round.printed_lines().filter(shows_it).collect();
                let shows_both = |(_, line): &(usize, &Line)| {
                    rounds.iter().all(|other| prints(other, line) == (is_drawn(other) || is_typed(other)))
                };
                if rounds.iter().any(|other| is_typed(other) && !is_drawn(other)) && lines.iter().any(shows_both) {
                    right.push(fault.step);
                    return false;
                }
                if !lines.is_empty() {
                    fault.rule = Rule::UnknownMessage;
                    fault.actual = lines.iter().take(MOST_QUOTED).map(|(index, _)| *index).collect();
                }
                true
            });
        }
    }
}

/// Lets a program leave out a line in the last turn of a game, if it prints that line rightly in all other turns.
/// Examples are the hint after the last guess, and the letters of hangman beside `You win!`.
///
/// A line with a number raises a question instead, since the number may be the final score. So does a number that is
/// missing only before the first move. Returns the lines that are excused in each case.
fn allow_brief_turns(reference: &Reference, rounds: &[Round<'_>], verdicts: &mut [Vec<Verdict>]) -> Vec<Vec<usize>> {
    let during_play = reference.runs.iter().flat_map(|run| run.lines.iter().filter(|line| line.step < run.last_step));
    let running: HashSet<u64> = during_play.map(|line| line.shape).collect();
    let mut brief: Vec<(usize, usize, usize)> = Vec::new();
    let (mut shown, mut faulty) = (BTreeSet::new(), BTreeSet::new());
    for own in rounds.chunk_by(|a, b| a.pair == b.pair) {
        let Round { pair, expected, actual, .. } = own[0];
        let (last, all) = (expected.last_step, &verdicts[pair]);
        let is_announced = |it: &Verdict| {
            let asks_there = |fault: &Fault| fault.rule.asks() && fault.step == last;
            it.is_all_or_nothing && !it.is_wrong() && (it.right.contains(&last) || it.faults.iter().any(asks_there))
        };
        let is_over = !expected.waits && actual.crash.is_none() && all.iter().any(is_announced);
        for (index, verdict) in all.iter().enumerate() {
            shown.extend((!verdict.right.is_empty()).then_some(verdict.topic));
            for (nth, fault) in verdict.faults.iter().enumerate().filter(|(_, fault)| !fault.rule.asks()) {
                let line = fault.expected.first().map(|line| &expected.lines[*line]);
                let is_at_an_end = |line: &Line| {
                    let first = expected.lines.iter().find(|other| other.shape == line.shape).map(|first| first.step);
                    let is_before_play =
                        fault.rule == Rule::MissingValue && has_number(line) && first == Some(line.step);
                    running.contains(&line.shape) && if line.step == last { is_over } else { is_before_play }
                };
                if matches!(fault.rule, Rule::MissingValue | Rule::MissingMessage) && line.is_some_and(is_at_an_end) {
                    brief.push((pair, index, nth));
                } else {
                    faulty.insert(verdict.topic);
                }
            }
        }
    }
    let mut excused = vec![Vec::new(); verdicts.len()];
    for (pair, index, nth) in brief.into_iter().rev() {
        let verdict = &mut verdicts[pair][index];
        if faulty.contains(&verdict.topic) || !shown.contains(&verdict.topic) {
            continue;
        }
        let expected = rounds[rounds.partition_point(|round| round.pair < pair)].expected;
        let fault = &mut verdict.faults[nth];
        if has_number(&expected.lines[fault.expected[0]]) {
            (fault.rule, fault.actual) = (Rule::UnknownMessage, Vec::new());
        } else {
            excused[pair].extend(verdict.faults.remove(nth).expected);
        }
    }
    excused
}

fn has_number(line: &Line) -> bool {
    line.values.iter().any(|value| value.number.is_some())
}
