//! What changed between a snapshot and a new run, frame by frame and to the byte.
//!
//! `same` decides whether two runs differ. The limits in this file affect only what is shown.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use super::marks::{self, Replacements};
use crate::frames::{Cutter, Grid, Step, TEXT, screen};
use crate::grade::compare::align::align;
use crate::grade::compare::text;
use crate::model::assignment::Leniency;
use crate::model::results::{CaseView, FramePair, TurnView};
use crate::model::snapshot;
use crate::model::transcript::{Ending, Transcript};
use crate::support::escape;
use crate::support::files::Key;

/// How long one case's diff may look for the best alignment.
const BUDGET: Duration = Duration::from_millis(500);
/// After this many frames of one case, the player shows only the steps that bring a new change.
const MOST_FRAMES: usize = 300;
/// In one long frame, at most this many kinds of line change are shown separately. The rest are shown together as one
/// change.
const MOST_WAYS: usize = 5;

/// How one run differs from its snapshot.
#[derive(Debug, Clone, Default)]
pub struct Diff {
    pub view: CaseView,
    pub edits: Vec<Edit>,
}

/// One frame that differs. For a long frame, it is one kind of change to its lines.
#[derive(Debug, Clone)]
pub struct Edit {
    pub step: usize,
    pub typed: Vec<String>,
    pub frame: FramePair,
    /// The difference in words.
    pub words: String,
    /// The same for all frames that changed in the same way.
    signature: String,
}

/// One change, however many frames and snapshots show it.
#[derive(Debug, Clone)]
pub struct Change {
    /// The change as it appears in the first of the snapshots.
    pub example: Edit,
    pub frames: usize,
    /// Indexes into the diffs that were grouped.
    pub snapshots: Vec<usize>,
}

/// The distinct changes in some diffs, the commonest first.
pub fn group<'a>(diffs: impl IntoIterator<Item = &'a Diff>) -> Vec<Change> {
    let mut changes: Vec<Change> = Vec::new();
    let mut known: HashMap<&str, usize> = HashMap::new();
    for (index, diff) in diffs.into_iter().enumerate() {
        for edit in &diff.edits {
            let at = *known.entry(&edit.signature).or_insert_with(|| {
                changes.push(Change { example: edit.clone(), frames: 0, snapshots: Vec::new() });
                changes.len() - 1
            });
            changes[at].frames += 1;
            if changes[at].snapshots.last() != Some(&index) {
                changes[at].snapshots.push(index);
            }
        }
    }
    changes.sort_by_key(|change| std::cmp::Reverse(change.frames));
    changes
}

/// A frame with all its bytes: blank lines and control sequences too.
#[derive(Default)]
struct RawFrame {
    name: String,
    bytes: Vec<u8>,
    grid: Option<Grid>,
}

impl RawFrame {
    fn of(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.to_owned(), bytes: bytes.into(), grid: None }
    }
}

impl Diff {
    /// `old` is `None` where there is no snapshot yet. The two must differ.
    pub fn new(cutter: &Cutter, name: &str, old: Option<&Transcript>, new: &Transcript) -> Self {
        let view = CaseView {
            case: name.to_owned(),
            expected_ending: old.map(Transcript::ending_in_words),
            actual_ending: new.ending_in_words(),
            ..CaseView::default()
        };
        let mut builder = DiffBuilder {
            diff: Self { view, edits: Vec::new() },
            deadline: Instant::now() + BUDGET,
            news: Vec::new(),
            seen: HashSet::new(),
        };
        let (before, after) = (old.map(|old| cutter.read(old)).unwrap_or_default(), cutter.read(new));
        let typed = |steps: &[Step]| steps.iter().map(|step| step.typed.join("\n")).collect::<Vec<_>>();
        let mut last = 0;
        for (a, b) in align(&[(typed(&before), typed(&after))], Some(builder.deadline)) {
            last = b.or(a).unwrap_or(0);
            let (a, b) = (a.map(|at| &before[at]), b.map(|at| &after[at]));
            let typed = b.or(a).map_or(&[][..], |step| &step.typed);
            let typed = typed.iter().take(8).map(|line| escape::line(&escape::shorten(line, 80))).collect();
            builder.diff.view.turns.push(TurnView { typed, ..TurnView::default() });
            let with_input = old.is_some() && a.map(|step| &step.typed) != b.map(|step| &step.typed);
            let [a, b] = [a, b].map(|step| step.map(|step| raw_frames(step, with_input)).unwrap_or_default());
            builder.add(last, &a, &b);
        }
        let [a, b] = [old, Some(new)].map(|run| run.map(|run| frames_after_turns(run, old, new)).unwrap_or_default());
        builder.add(last, &a, &b);
        if builder.diff.edits.is_empty() {
            let body = |run: &Transcript| RawFrame::of("snapshot", snapshot::encode(run));
            builder.add(last, old.map(body).as_slice(), &[body(new)]);
        }
        builder.finish()
    }
}

struct DiffBuilder {
    diff: Diff,
    deadline: Instant,
    /// The signatures of the edits so far. `news` has the index of the turn in which each first appears.
    seen: HashSet<String>,
    news: Vec<usize>,
}

impl DiffBuilder {
    /// Adds the frames of one step to the last turn of the view.
    fn add(&mut self, step: usize, old: &[RawFrame], new: &[RawFrame]) {
        let by = |key: fn(&RawFrame) -> String| (old.iter().map(key).collect(), new.iter().map(key).collect());
        let keys = [by(|raw| escape::bytes(&raw.bytes)), by(|raw| raw.name.clone())];
        let turns = &mut self.diff.view.turns;
        let Some(at) = turns.len().checked_sub(1) else { return };
        for (a, b) in align(&keys, Some(self.deadline)) {
            let (a, b) = (a.map(|at| &old[at]), b.map(|at| &new[at]));
            let frame = match a.zip(b).filter(|(a, b)| a.bytes == b.bytes) {
                Some((raw, _)) => {
                    let lines = Some(marks::unmarked(&raw.bytes));
                    FramePair { name: raw.name.clone(), expected: lines.clone(), actual: lines, differs: false }
                }
                None => {
                    let (frame, edits) = compare(step, &turns[at].typed, a, b, self.deadline);
                    self.news.extend(edits.iter().filter(|edit| self.seen.insert(edit.signature.clone())).map(|_| at));
                    self.diff.edits.extend(edits);
                    frame
                }
            };
            turns[at].frames.push(frame);
        }
    }

    /// Shortens a long case by leaving out whole steps. A step that is the first to show some change is always kept.
    fn finish(mut self) -> Diff {
        let (view, mut frames, mut left_out) = (&mut self.diff.view, 0, 0);
        let last = view.turns.len().saturating_sub(1);
        for (at, turn) in std::mem::take(&mut view.turns).into_iter().enumerate() {
            if frames < MOST_FRAMES || at == last || self.news.binary_search(&at).is_ok() {
                frames += turn.frames.len();
                view.turns.push(TurnView { left_out: std::mem::take(&mut left_out), ..turn });
            } else {
                (view.trimmed, left_out) = (true, left_out + 1);
            }
        }
        self.diff
    }
}

/// Two versions of a frame side by side, and the edits that turn one into the other.
fn compare(
    step: usize,
    typed: &[String],
    old: Option<&RawFrame>,
    new: Option<&RawFrame>,
    deadline: Instant,
) -> (FramePair, Vec<Edit>) {
    let none = RawFrame::default();
    let (a, b) = (old.unwrap_or(&none), new.unwrap_or(&none));
    let name = &old.unwrap_or(b).name;
    let is_grid = a.grid.is_some() || b.grid.is_some();
    let marked = marks::mark(&a.bytes, &b.bytes, is_grid, deadline);
    let frame = |ways: &[&Replacements]| {
        let [before, after] = marked.lines(ways);
        FramePair { name: name.clone(), expected: old.and(Some(before)), actual: new.and(Some(after)), differs: true }
    };
    let edit = |frame, words, signature: Key| Edit {
        step,
        typed: typed.to_vec(),
        frame,
        words,
        signature: signature.finish(),
    };
    let ways = marked.ways();
    let whole = frame(&ways);
    if ways.len() > 1 && !is_grid {
        // Make one edit for each kind of line change. If every row of a table is reworded, the one row whose value also
        // changed is then shown separately.
        let (apart, others) = ways.split_at(ways.len().min(MOST_WAYS));
        let groups = apart.chunks(1).chain((!others.is_empty()).then_some(others));
        let edits = groups.map(|ways| edit(frame(ways), ways_in_words(ways), Key::default().part(name).value(&ways)));
        return (whole, edits.collect());
    }
    let replacements = marked.replacements();
    // A moved piece gives the same replacements on any board, such as `@` to a blank and back. Such frames must not be
    // grouped as one change, so their whole content goes into the signature.
    let moved = a.grid.as_ref().zip(b.grid.as_ref()).is_some_and(|(a, b)| a.cells != b.cells)
        && replacements.iter().any(|(was, _)| escape::bytes(&b.bytes).contains(was));
    let signature = Key::default().part(name).value(&[replacements]);
    let signature = if moved { signature.part(&a.bytes).part(&b.bytes) } else { signature };
    let words = match (old, new) {
        (None, _) => "this frame is new".into(),
        (_, None) => "this frame is gone".into(),
        _ => in_words(a, b),
    };
    (whole.clone(), vec![edit(whole, words, signature)])
}

/// "`Row` became `Line`, `550` became `551`", or how many ways there are.
fn ways_in_words(ways: &[&Replacements]) -> String {
    let [replacements] = ways else { return format!("other lines changed in {} more ways", ways.len()) };
    let shown = |text: &str| if text.trim().is_empty() { "spacing".into() } else { escape::quote(text) };
    let clause = |(was, is): &(String, String)| match (was.is_empty(), is.is_empty()) {
        (true, _) => format!("{} is new", shown(is)),
        (_, true) => format!("{} is gone", shown(was)),
        _ => format!("{} became {}", shown(was), shown(is)),
    };
    escape::first_few(&replacements.iter().map(clause).collect::<Vec<_>>(), MOST_WAYS)
}

/// Describes the first visible difference, or else the first difference in spacing.
fn in_words(old: &RawFrame, new: &RawFrame) -> String {
    if let Some((a, b)) = old.grid.as_ref().zip(new.grid.as_ref()).filter(|(a, b)| a.cells != b.cells) {
        let cells = a.cells.iter().zip(&b.cells).filter(|(a, b)| a != b).count();
        return format!("it differs in {}", escape::count(cells, "cell"));
    }
    let (old, new) = (escape::bytes(&old.bytes), escape::bytes(&new.bytes));
    let spacing = !text::same(&old, &new, &Leniency { spacing: true, ..Leniency::default() });
    text::describe(&old, &new, &Leniency { spacing, ..Leniency::default() }, text::Origin::NewRun).clause
}

/// Splits a step's output into its frames. A blank line belongs to the frame that follows it.
fn raw_frames(step: &Step, with_input: bool) -> Vec<RawFrame> {
    let mut raw_frames = Vec::from_iter(with_input.then(|| RawFrame::of("typed input", step.typed.join("\n") + "\n")));
    let mut lines = step.output.split_inclusive(|&byte| byte == b'\n');
    let (mut lines_due, mut seen) = (0, 0);
    let printed = &step.frames[..step.frames.len() - usize::from(step.result.is_some())];
    for (at, frame) in printed.iter().enumerate() {
        let mut raw = RawFrame { grid: frame.grid.clone(), ..RawFrame::of(&frame.name, "") };
        lines_due += frame.lines.len();
        while (seen < lines_due || at + 1 == printed.len())
            && let Some(line) = lines.next()
        {
            raw.bytes.extend(line);
            seen += screen::lines(line).len();
        }
        raw_frames.push(raw);
    }
    raw_frames.push(RawFrame::of(TEXT, lines.flatten().copied().collect::<Vec<u8>>()));
    raw_frames.extend(step.result.iter().map(|result| RawFrame::of(crate::frames::RESULT, format!("{result}\n"))));
    raw_frames.push(RawFrame::of("standard error", step.errors.clone()));
    raw_frames.retain(|raw| !raw.bytes.is_empty());
    raw_frames
}

/// The rest of a run, as frames: its files, verdicts and dialect, and its ending if that changed.
fn frames_after_turns(run: &Transcript, old: Option<&Transcript>, new: &Transcript) -> Vec<RawFrame> {
    let files = run.files.iter().map(|(name, bytes)| RawFrame::of(&format!("file {name}"), bytes.clone()));
    let verdicts = run.verdicts.iter().map(|verdict| {
        let word = if verdict.passed { "passed" } else { "failed" };
        RawFrame::of("verdict", format!("{} {word} in turn {}\n{}", verdict.check, verdict.turn, verdict.message))
    });
    let dialect = (!run.dialect.is_empty())
        .then(|| RawFrame::of("dialect", run.dialect.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")));
    let lost = run.lost.as_ref().map(|why| RawFrame::of("lost", why.to_string()));
    let end = |run: &Transcript| -> (Ending, usize) { (run.ending, run.unread) };
    let ending = (old.map(end) != Some(end(new))).then(|| RawFrame::of("ending", run.ending_in_words()));
    files.chain(verdicts).chain(dialect).chain(lost).chain(ending).collect()
}
