//! Holds a student's values against the reference's: each answer, in order, under the right label, and no more.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::fields::{Atom, Fields, atoms};
use super::page::{Kind, Line, Need, Page, Value};
use super::situation::START;
use super::{Fault, Verdict, slots};
use crate::frames::numeral::Numeral;
use crate::model::assignment::Leniency;

/// The search for a match gives up after so many states, or four for each value if that is more.
const MOST_STATES: usize = 200_000;
/// The most values of a case that vote on which of a student's slots holds which answer.
const MOST_VOTERS: usize = 300;
/// The most bytes between a number and the result that it leads to.
const LONGEST_WORKING: usize = 400;

/// Which of a student's slots hold the answers, by how often they agree with the reference's.
#[derive(Default)]
pub struct Serving {
    /// The student's slot that agrees most with each of the reference's.
    partners: HashMap<u64, u64>,
    slots: HashSet<u64>,
    /// The pairs that agree in every case.
    perfect: HashSet<(u64, u64)>,
    /// Most answers were found, so a value elsewhere is an extra, and not a wrong answer.
    is_reliable: bool,
    /// The shapes of the reference's lines.
    known: HashSet<String>,
    /// The situations in which the reference ever prints a value that is an answer. Elsewhere, none can be wrong.
    answered: HashSet<u64>,
    /// The reference shows its working, as a times table does, so a student's must be right too.
    shows_working: bool,
}

impl Serving {
    pub fn learn(expected: &[&Page], actual: &[Page]) -> Self {
        let (mut votes, mut chances) = (BTreeMap::<(u64, u64), (usize, usize)>::new(), HashMap::<u64, usize>::new());
        let mut shows_working = false;
        for (expected, actual) in expected.iter().zip(actual) {
            let (wanted, printed) = (atoms(expected), atoms(actual));
            shows_working = shows_working || wanted.iter().take(MOST_VOTERS).any(is_working);
            let (mut slots, mut pairs) = (HashSet::new(), HashMap::new());
            for a in wanted.iter().filter(|a| a.value.need == Need::Answer).take(MOST_VOTERS) {
                slots.insert(a.value.slot);
                for b in printed
                    .iter()
                    .take(4 * MOST_VOTERS)
                    .filter(|b| b.line.at >= a.line.at && agree(a, b, &Leniency::default()))
                {
                    let likeness =
                        usize::from(b.value.need == Need::Answer) + usize::from(a.value.label == b.value.label);
                    pairs.insert((a.value.slot, b.value.slot), likeness);
                }
            }
            slots.into_iter().for_each(|slot| *chances.entry(slot).or_default() += 1);
            for (pair, likeness) in pairs {
                let votes = votes.entry(pair).or_default();
                *votes = (votes.0 + 1, likeness);
            }
        }
        let mut best: HashMap<u64, ((usize, usize), u64)> = HashMap::new();
        for (&(wanted, printed), &votes) in &votes {
            let best = best.entry(wanted).or_insert((votes, printed));
            *best = (votes, printed).max(*best);
        }
        Self {
            is_reliable: chances.is_empty()
                || 2 * best.values().map(|(votes, _)| votes.0).sum::<usize>() > chances.values().sum(),
            perfect: votes.iter().filter(|(pair, votes)| votes.0 == chances[&pair.0]).map(|(pair, _)| *pair).collect(),
            slots: best.values().map(|(_, printed)| *printed).collect(),
            partners: best.into_iter().map(|(wanted, (_, printed))| (wanted, printed)).collect(),
            shows_working,
            answered: (expected.iter())
                .flat_map(|page| page.lines.iter().filter(|it| it.has_answer()).map(|it| page.situations[it.at]))
                .collect(),
            known: expected.iter().flat_map(|page| &page.lines).map(|line| line.shape.clone()).collect(),
        }
    }
}

fn decimals(number: &str) -> usize {
    number.split_once('.').filter(|_| !number.contains(['e', 'E'])).map_or(0, |(_, decimals)| decimals.len())
}

/// Whether two values are the same, or one is the other with its decimals rounded.
fn agree(a: &Atom<'_>, b: &Atom<'_>, leniency: &Leniency<'_>) -> bool {
    if a.value.kind != Kind::Number || b.value.kind != Kind::Number {
        return a.text() == b.text()
            || a.value.key == b.value.key
            || (leniency.case && a.text().to_lowercase() == b.text().to_lowercase());
    }
    if a.value.key == b.value.key || leniency.numbers {
        return true;
    }
    let (places, other) = (decimals(a.text()), decimals(b.text()));
    if leniency.tolerance.is_none() && places == 0 {
        return false;
    }
    let (wanted, printed) = (Numeral::new(a.text()), Numeral::new(b.text()));
    // Fewer decimals than two are a slip only where more would have said no more.
    let rounding =
        (places != other && (other > places || other >= 2)).then(|| 0.5 * 0.1_f64.powi(places.min(other) as i32));
    // A `float` and a `double` part after seven digits.
    let noise = (places >= 5).then(|| 3e-7 * wanted.to_f64().abs());
    wanted.is_within(leniency.tolerance.or(rounding).or(noise), &printed)
}

/// Whether a number only shows the working, as all but the last in `1 + 2 + 3 = 6` do.
fn is_working(atom: &Atom<'_>) -> bool {
    let rest = &atom.line.text[atom.value.range.end..];
    let is_sum = |c: char| c.is_ascii_digit() || " .+-*/^()x×÷".contains(c);
    let result =
        rest.get(..rest.len().min(LONGEST_WORKING)).and_then(|rest| rest.trim_start_matches(is_sum).strip_prefix('='));
    atom.value.kind == Kind::Number && result.is_some_and(|result| result.contains(|c: char| c.is_ascii_digit()))
}

/// One case of one student.
pub struct Matcher<'a> {
    pub expected: &'a Page,
    pub actual: &'a Page,
    pub serving: &'a Serving,
    pub leniency: Leniency<'a>,
}

impl<'a> Matcher<'a> {
    pub fn compare(&self) -> Verdict {
        let (wanted, printed) = (atoms(self.expected), atoms(self.actual));
        let fields = Fields::of(&wanted, &printed);
        let Err(fault) = self.in_order(&wanted, &printed, &fields, true) else { return Verdict::Right };
        if fields.labels.len() < 2 {
            return Verdict::Wrong(fault);
        }
        // Labelled values may come in another order: first by what the labels say, then by where the values agree.
        let sorted = |atoms: &[Atom<'a>], field: &dyn Fn(&Atom<'_>) -> Option<usize>| {
            let mut atoms = atoms.to_vec();
            atoms.sort_by_cached_key(|atom| (atom.line.at, field(atom)));
            atoms
        };
        let in_fields = sorted(&wanted, &|atom| fields.place(atom).filter(|_| atom.value.need == Need::Answer));
        let by_partner = |atom: &Atom<'_>| {
            let mut served =
                wanted.iter().filter(|it| self.serving.partners.get(&it.value.slot) == Some(&atom.value.slot));
            fields.meant(atom).or_else(|| fields.place(served.next().filter(|_| !atom.value.label.is_empty())?))
        };
        let unnamed: HashSet<_> = printed
            .iter()
            .filter(|it| fields.meant(it).is_none() && by_partner(it).is_some())
            .map(|it| &it.value.label)
            .collect();
        match self.in_order(&in_fields, &sorted(&printed, &by_partner), &fields, false) {
            Err(_) => Verdict::Wrong(fault),
            Ok(()) if unnamed.len() < 2 => Verdict::Right,
            Ok(()) => {
                let answers =
                    |page: &Page| (0..page.lines.len()).filter(|it| page.lines[*it].has_answer()).take(6).collect();
                Verdict::Unsure(vec![(answers(self.expected), answers(self.actual))])
            }
        }
    }

    /// Whether the reference has a line like this one after the start. Then its values are what the reference's are.
    fn is_known(&self, atom: &Atom<'_>) -> bool {
        !atom.line.is_prompt()
            && self.actual.situations[atom.line.at] != START
            && atom.line.has_words()
            && self.serving.known.contains(&atom.line.shape)
    }

    /// Whether a student's value is wrong if the reference has none like it.
    fn must_match(&self, atom: &Atom<'_>, fields: &Fields<'_>) -> bool {
        let is_serving = || self.serving.slots.contains(&atom.value.slot);
        let is_extra = || {
            let is_beside =
                atom.line.values.iter().any(|it| it.label == atom.value.label && self.serving.slots.contains(&it.slot));
            let is_labelled_apart = atom.line.has_words() && !is_beside && fields.meant(atom).is_none();
            let is_out_of_turn = !self.serving.answered.contains(&self.actual.situations[atom.line.at]);
            self.serving.is_reliable && !is_serving() && (is_labelled_apart || is_out_of_turn)
        };
        let is_reply = !atom.line.is_prompt() && self.actual.situations[atom.line.at] != START;
        let is_needed = (is_reply && atom.value.need == Need::Constant && is_serving())
            || (atom.value.need == Need::Answer && !is_extra());
        (self.is_known(atom) || is_needed) && (self.serving.shows_working || !is_working(atom))
    }

    fn matches(&self, a: &Atom<'_>, b: &Atom<'_>, fields: &Fields<'_>) -> bool {
        if !agree(a, b, &self.leniency) {
            return false;
        }
        if a.value.need != Need::Answer {
            return true;
        }
        let is_always_right = self.serving.perfect.contains(&(a.value.slot, b.value.slot)) && b.line.at >= a.line.at;
        let is_rare = !b.value.is_everywhere
            && b.value.need == Need::Echo
            && !b.line.is_prompt()
            && b.line.answers().next().is_none();
        let may_answer = b.value.need == Need::Answer
            || is_rare
            || self.is_known(b)
            || (is_always_right && (!b.line.is_prompt() || a.line.is_prompt()));
        // Where the reference drops the zeros that were typed before a number, that is the exercise.
        let is_padded = |text: &str| text.len() > 1 && text.starts_with('0') && !text.contains('.');
        let mut typed = self.actual.typed.iter().flat_map(|line| line.split(|c: char| !c.is_ascii_digit() && c != '.'));
        let keeps_zeros = is_padded(b.text())
            && b.text().len() > a.text().len()
            && typed.any(|it| is_padded(it) && Numeral::new(it).value == a.value.key);
        may_answer && !keeps_zeros && fields.meant(b).is_none_or(|meant| fields.place(a) == Some(meant))
    }

    /// Searches for a way to match all that must be, in order. If there is none, says where the best try stopped.
    fn in_order(
        &self,
        wanted: &[Atom<'_>],
        printed: &[Atom<'_>],
        fields: &Fields<'_>,
        laid_out: bool,
    ) -> Result<(), Fault> {
        let must: Vec<bool> = printed.iter().map(|atom| self.must_match(atom, fields)).collect();
        let rows = if laid_out { self.rows(wanted) } else { vec![false; wanted.len()] };
        let (mut open, mut seen, mut farthest) = (vec![(0, 0, 0)], HashSet::new(), (0, 0, 0));
        while let Some((matched, i, j)) = open.pop() {
            if (i, j) == (wanted.len(), printed.len()) {
                return Ok(());
            }
            if !seen.insert((i, j)) || seen.len() > MOST_STATES.max(4 * (wanted.len() + printed.len())) {
                continue;
            }
            farthest = farthest.max((matched, i, j));
            let (a, b) = (wanted.get(i), printed.get(j));
            open.extend(b.filter(|_| !must[j]).map(|_| (matched, i, j + 1)));
            open.extend(a.filter(|a| a.value.need != Need::Answer).map(|_| (matched, i + 1, j)));
            let fits =
                |(a, b): &(&Atom<'_>, &Atom<'_>)| self.matches(a, b, fields) && (!rows[i] || self.is_laid_alike(a, b));
            open.extend(
                a.zip(b).filter(fits).map(|(a, _)| (matched + usize::from(a.value.need == Need::Answer), i + 1, j + 1)),
            );
        }
        let expected = wanted[farthest.1..].iter().find(|atom| atom.value.need == Need::Answer);
        let actual = printed.iter().zip(&must).skip(farthest.2).find(|(_, must)| **must).map(|(atom, _)| atom.index);
        Err(Fault { expected: expected.map(|atom| atom.index), actual })
    }

    /// For each value, whether it stands in a table or a text of several rows, where a line break means something.
    fn rows(&self, wanted: &[Atom<'_>]) -> Vec<bool> {
        let is_row = |line: &&Line| !line.has_words() && line.has_answer();
        let is_spaced = |line: &Line| {
            line.values
                .iter()
                .enumerate()
                .skip(1)
                .any(|(nth, it)| it.kind == Kind::Text && slots::gap(line, nth).trim().is_empty())
        };
        let mut tables = HashSet::new();
        for lines in self.expected.lines.chunk_by(|a, b| a.at == b.at) {
            let rows: Vec<&Line> = lines.iter().filter(is_row).collect();
            let is_table = rows.len() > 1 && rows.iter().any(|row| row.values.len() > 1);
            tables.extend((is_table || lines.iter().any(is_spaced)).then_some(lines[0].at));
        }
        wanted.iter().map(|atom| tables.contains(&atom.line.at) && atom.value.need == Need::Answer).collect()
    }

    fn is_laid_alike(&self, a: &Atom<'_>, b: &Atom<'_>) -> bool {
        let opens =
            |atom: &Atom<'_>, answers: &dyn Fn(&Value) -> bool| !atom.line.values[..atom.nth].iter().rev().any(answers);
        let opens_alike = opens(a, &|value| value.need == Need::Answer)
            == opens(b, &|value| value.need == Need::Answer || self.serving.slots.contains(&value.slot));
        let (wanted, printed) = (slots::gap(a.line, a.nth), slots::gap(b.line, b.nth));
        let is_text = a.value.kind == Kind::Text
            && a.nth > 0
            && b.nth > 0
            && wanted.trim().is_empty()
            && printed.trim().is_empty();
        let blanks_differ = is_text && wanted != printed && self.has_typed_blanks(a);
        (opens_alike || a.line.has_words()) && !blanks_differ
    }

    /// Whether the blanks in a text are data: the input has some to keep or to squeeze, or the answer is one typed
    /// line that was changed letter by letter.
    fn has_typed_blanks(&self, atom: &Atom<'_>) -> bool {
        let typed = || self.expected.typed.iter().map(|line| line.trim());
        let is_alone = || self.expected.at(atom.line.at).iter().filter(|line| line.has_answer()).take(2).count() == 1;
        let is_respelt = || {
            let text = |value: &Value| &atom.line.text[value.range.clone()];
            let pair = &atom.line.values[atom.nth - 1..=atom.nth];
            pair.iter().all(|value| value.kind == Kind::Text)
                && pair.iter().any(|value| typed().all(|line| !line.split(' ').any(|word| word == text(value))))
        };
        typed().any(|line| line.contains("  "))
            || (typed().any(|line| line.contains(' ')) && is_alone() && is_respelt())
    }
}
