//! Holds a student's messages against the reference's: they must split the cases alike, and the right way round.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::english::Sense;
use super::meaning::{Meaning, by_words};
use super::page::{Kind, Line, Page, Role};
use super::roles::Messages;
use super::situation::START;
use super::{Fault, Verdict};

/// The most lines of a case or a step that are tried against each other.
const MOST_LINES: usize = 100;

/// The messages that both programs print in one step, by the index of their lines.
struct Pair {
    at: usize,
    expected: Vec<usize>,
    actual: Vec<usize>,
}

/// How often each of the reference's shapes is met.
type Counts = BTreeMap<String, usize>;

/// All of one student's messages.
pub struct Choices<'a> {
    expected: &'a [&'a Page],
    actual: &'a [Page],
    messages: &'a Messages,
    /// What the reference says in each situation apart from its messages.
    usual: HashMap<u64, BTreeSet<(String, bool)>>,
    pairs: Vec<Vec<Pair>>,
    /// For each situation and each thing that the student says in it, how often that stands for what of the reference's.
    uses: HashMap<u64, BTreeMap<String, (Sense, Counts)>>,
}

fn shape(page: &Page, lines: &[usize]) -> String {
    lines.iter().map(|line| page.lines[*line].shape.as_str()).collect::<Vec<_>>().join("\n")
}

fn sense(page: &Page, lines: &[usize]) -> Sense {
    Sense::of(&lines.iter().map(|line| page.lines[*line].wording()).collect::<Vec<_>>().join("\n"))
}

fn lines_at(page: &Page, at: usize, wanted: impl Fn(&Line) -> bool) -> Vec<usize> {
    let from = page.lines.partition_point(|line| line.at < at);
    (from..from + page.at(at).len()).filter(|index| wanted(&page.lines[*index])).collect()
}

/// Where a student has no message for one of the reference's, a prompt or a constant line may be it, and is one throughout.
pub fn promote(expected: &[&Page], actual: &mut [Page], messages: &Messages) {
    let mut promoted = HashSet::new();
    for (expected, actual) in expected.iter().zip(actual.iter()) {
        for wanted in expected.lines.iter().filter(|line| line.role == Role::Message).take(MOST_LINES) {
            let (lines, situation) = (actual.at(wanted.at), expected.situations[wanted.at]);
            if lines.iter().any(|line| line.role == Role::Message) {
                continue;
            }
            let classes: Vec<&Sense> = messages[&situation].values().map(|message| &message.sense).collect();
            let tells = |line: &&Line| {
                let own = Sense::of(&line.wording());
                let is_sure =
                    by_words(&own, &messages[&situation][&wanted.shape].sense, &classes, &[]) == Meaning::Same;
                line.has_words() && if line.is_prompt() { !line.middle.is_empty() } else { is_sure }
            };
            promoted.extend(lines.iter().take(MOST_LINES).find(tells).map(|line| (situation, line.shape.clone())));
        }
    }
    for page in actual {
        let is_promoted = |line: &&mut Line| promoted.contains(&(page.situations[line.at], line.shape.clone()));
        page.lines.iter_mut().filter(is_promoted).for_each(|line| line.role = Role::Message);
    }
}

impl<'a> Choices<'a> {
    pub fn new(expected: &'a [&'a Page], actual: &'a [Page], messages: &'a Messages) -> Self {
        let mut choices =
            Self { expected, actual, messages, usual: HashMap::new(), pairs: Vec::new(), uses: HashMap::new() };
        for (expected, actual) in expected.iter().zip(actual) {
            for line in
                expected.lines.iter().filter(|line| line.role == Role::Wording && line.has_answer()).take(MOST_LINES)
            {
                choices
                    .usual
                    .entry(expected.situations[line.at])
                    .or_default()
                    .extend(Sense::of(&line.wording()).claims);
            }
            let pairs = choices.pair(expected, actual);
            for pair in pairs.iter().filter(|pair| !pair.actual.is_empty()) {
                let uses = choices.uses.entry(expected.situations[pair.at]).or_default();
                let (_, stands_for) = uses
                    .entry(shape(actual, &pair.actual))
                    .or_insert_with(|| (sense(actual, &pair.actual), BTreeMap::new()));
                *stands_for.entry(shape(expected, &pair.expected)).or_default() += 1;
            }
            choices.pairs.push(pairs);
        }
        choices
    }

    fn pair(&self, expected: &Page, actual: &Page) -> Vec<Pair> {
        let is_message = |line: &Line| line.role == Role::Message;
        let all = |page: &Page| (0..page.lines.len()).filter(|it| is_message(&page.lines[*it])).collect::<Vec<_>>();
        let one = |(a, b): (usize, usize)| Pair { at: expected.lines[a].at, expected: vec![a], actual: vec![b] };
        let (wanted, printed) = (all(expected), all(actual));
        // A program may read all of its input before it answers any.
        if wanted.len() == printed.len()
            && printed.iter().all(|line| actual.lines[*line].at == actual.lines[printed[0]].at)
            && wanted.len() > 1
            && wanted.iter().any(|line| expected.lines[*line].at != actual.lines[printed[0]].at)
        {
            return wanted.into_iter().zip(printed).map(one).collect();
        }
        let steps: BTreeSet<usize> = wanted
            .iter()
            .map(|it| expected.lines[*it].at)
            .chain(printed.iter().map(|it| actual.lines[*it].at))
            .collect();
        let mut pairs = Vec::new();
        for at in steps {
            let (mut wanted, mut printed) = (lines_at(expected, at, is_message), lines_at(actual, at, is_message));
            if printed.len() > wanted.len() {
                printed.retain(|line| {
                    !actual.lines[*line].has_answer()
                        || wanted.iter().any(|it| expected.lines[*it].has_answer())
                        || self.is_known(expected.situations[at], &actual.lines[*line])
                });
            }
            while wanted.len() != printed.len() && wanted.len().max(printed.len()) < MOST_LINES {
                let same = |(a, line): (usize, &usize)| {
                    Some((a, printed.iter().position(|it| actual.lines[*it].shape == expected.lines[*line].shape)?))
                };
                let Some((a, b)) = wanted.iter().enumerate().find_map(same) else { break };
                pairs.push(one((wanted.remove(a), printed.remove(b))));
            }
            match wanted.len() == printed.len() {
                true => pairs.extend(wanted.into_iter().zip(printed).map(one)),
                false => pairs.push(Pair { at, expected: wanted, actual: printed }),
            }
        }
        pairs
    }

    fn is_known(&self, situation: u64, line: &Line) -> bool {
        self.messages.get(&situation).is_some_and(|messages| messages.contains_key(&line.shape))
    }

    /// The verdict on the messages of the case `page`.
    pub fn compare(&self, page: usize) -> Verdict {
        let mut doubts = Vec::new();
        for pair in &self.pairs[page] {
            match self.meaning(page, pair) {
                Meaning::Same => {}
                Meaning::Unknown => doubts.push((pair.expected.clone(), pair.actual.clone())),
                Meaning::Other => {
                    return Verdict::Wrong(Fault {
                        expected: pair.expected.first().copied(),
                        actual: pair.actual.last().copied(),
                    });
                }
            }
        }
        if doubts.is_empty() { Verdict::Right } else { Verdict::Unsure(doubts) }
    }

    fn meaning(&self, page: usize, pair: &Pair) -> Meaning {
        let (expected, actual) = (self.expected[page], &self.actual[page]);
        let situation = expected.situations[pair.at];
        let (wanted, printed) = (shape(expected, &pair.expected), shape(actual, &pair.actual));
        if wanted == printed {
            return Meaning::Same;
        }
        if pair.actual.is_empty() || pair.actual.iter().all(|line| self.is_known(situation, &actual.lines[*line])) {
            let is_respelt = !pair.actual.is_empty()
                && pair.expected.len() == pair.actual.len()
                && sense(expected, &pair.expected).agrees_with(&sense(actual, &pair.actual));
            return if is_respelt { Meaning::Same } else { Meaning::Other };
        }
        let uses = &self.uses[&situation];
        let (own, stands_for) = &uses[&printed];
        let main = |stands_for: &Counts| {
            let most = stands_for.values().max();
            let mut commonest =
                stands_for.iter().filter(|(_, count)| Some(*count) == most).map(|(shape, _)| shape.clone());
            commonest.next().filter(|_| commonest.next().is_none())
        };
        // What a program says for either answer tells nothing, unless it is one of the answers whole.
        let others = || {
            uses.iter()
                .filter(|(shape, (_, theirs))| {
                    **shape != printed
                        && pair.actual.len() == 1
                        && !shape.contains('\n')
                        && main(theirs) != main(stands_for)
                })
                .map(|(_, other)| other)
        };
        let apart = || others().filter(|(other, _)| !other.claims.is_subset(&own.claims));
        let idle: Vec<_> =
            own.claims.iter().filter(|claim| apart().any(|(other, _)| other.claims.contains(claim))).cloned().collect();
        if pair.expected.is_empty() {
            return self.unasked_for(page, pair, own, &idle);
        }
        let each = pair.expected.iter().map(|line| {
            let messages = &self.messages[&situation];
            let message = &messages[&expected.lines[*line].shape];
            let is_batch =
                messages.values().all(|other| !other.places.is_disjoint(&message.places)) && pair.expected.len() == 1;
            let classes = messages.values().filter(|other| {
                is_batch
                    || std::ptr::eq(*other, message)
                    || (other.places.is_disjoint(&message.places) && !other.places.is_empty())
            });
            let classes: Vec<&Sense> = classes.map(|other| &other.sense).collect();
            let usual = self.usual.get(&situation).into_iter().flatten().filter(|_| classes.len() == 1);
            let idle: Vec<_> = idle.iter().chain(usual).cloned().collect();
            match by_words(own, &message.sense, &classes, &idle) {
                Meaning::Unknown
                    if classes.len() == 2
                        && classes[0].says_no != classes[1].says_no
                        && own.says_no == message.sense.says_no =>
                {
                    // Both programs affirm and deny one thing, in the same cases.
                    let is_denial = |(other, _): &(Sense, _)| other.says_no != own.says_no && other.has_subject_of(own);
                    if others().any(is_denial) && stands_for.len() == 1 { Meaning::Same } else { Meaning::Unknown }
                }
                meaning => meaning,
            }
        });
        let each: Vec<Meaning> = each.collect();
        let repeats = pair.expected.iter().map(|line| &expected.lines[*line].shape).collect::<HashSet<_>>().len()
            < pair.expected.len();
        let says_it_elsewhere = uses.contains_key(&wanted) && uses.len() > self.messages[&situation].len() + 2;
        match () {
            () if each.contains(&Meaning::Other) || repeats => Meaning::Other,
            () if !each.contains(&Meaning::Unknown) => Meaning::Same,
            () if pair.expected.iter().all(|line| expected.lines[*line].has_answer()) => Meaning::Unknown,
            () if main(stands_for) == Some(wanted) && !says_it_elsewhere => Meaning::Unknown,
            () => Meaning::Other,
        }
    }

    /// A student's message where the reference has none.
    fn unasked_for(&self, page: usize, pair: &Pair, own: &Sense, idle: &[(String, bool)]) -> Meaning {
        let (expected, actual) = (self.expected[page], &self.actual[page]);
        let situation = expected.situations[pair.at];
        let classes: Vec<&Sense> = self.messages[&situation].values().map(|message| &message.sense).collect();
        let lines = || pair.actual.iter().map(|line| &actual.lines[*line]);
        let has_message = expected.at(pair.at).iter().any(|line| line.role == Role::Message);
        let is_said_here = |class: &Sense| expected.at(pair.at).iter().any(|line| Sense::of(&line.wording()) == *class);
        let means = |class: &&Sense| !is_said_here(class) && by_words(own, class, &classes, idle) == Meaning::Same;
        if lines().any(|line| self.is_known(situation, line))
            || (lines().any(|line| !line.has_answer()) && classes.iter().any(means))
        {
            return Meaning::Other;
        }
        let shows_nothing =
            !has_message && expected.at(pair.at).iter().all(|line| !line.has_answer() && !line.is_prompt());
        let has_rivals = || {
            self.expected.iter().any(|other| {
                other.lines.iter().any(|line| {
                    other.situations[line.at] == situation && (line.has_answer() || line.role == Role::Message)
                })
            })
        };
        if shows_nothing && has_rivals() && situation != START {
            let has_text = self
                .expected
                .iter()
                .flat_map(|page| &page.lines)
                .flat_map(|line| line.answers())
                .any(|value| value.kind == Kind::Text);
            let is_void = |line: &Line| ["none", "null"].iter().any(|void| line.shape.ends_with(void));
            return if has_text || lines().any(|line| line.has_answer() || is_void(line)) {
                Meaning::Other
            } else {
                Meaning::Unknown
            };
        }
        Meaning::Same
    }
}
