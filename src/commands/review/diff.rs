//! What changed between a snapshot and a new run, frame by frame and to the byte.
//!
//! `same` decides whether two runs differ. The limits in this file affect only what is shown.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::marks;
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
/// The most frames of one case that the page shows. After that it shows only frames that differ, up to the same number
/// again.
const MOST_FRAMES: usize = 300;

/// How one run differs from its snapshot.
#[derive(Debug, Clone, Default)]
pub struct Diff {
    pub view: CaseView,
    pub edits: Vec<Edit>,
}

/// One frame that differs.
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
        let mut builder =
            DiffBuilder { diff: Self { view, edits: Vec::new() }, deadline: Instant::now() + BUDGET, frames: 0 };
        let (before, after) = (old.map(|old| cutter.read(old)).unwrap_or_default(), cutter.read(new));
        let typed = |steps: &[Step]| steps.iter().map(|step| step.typed.join("\n")).collect::<Vec<_>>();
        let mut last = 0;
        for (a, b) in align(&[(typed(&before), typed(&after))], Some(builder.deadline)) {
            last = b.or(a).unwrap_or(0);
            let (a, b) = (a.map(|at| &before[at]), b.map(|at| &after[at]));
            let typed = b.or(a).map_or(&[][..], |step| &step.typed);
            let typed = typed.iter().take(8).map(|line| escape::line(&escape::shorten(line, 80))).collect();
            builder.diff.view.turns.push(TurnView { typed, frames: Vec::new() });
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
        builder.diff
    }
}

struct DiffBuilder {
    diff: Diff,
    deadline: Instant,
    frames: usize,
}

impl DiffBuilder {
    /// Adds the frames of one step to the last turn of the view.
    fn add(&mut self, step: usize, old: &[RawFrame], new: &[RawFrame]) {
        let by = |key: fn(&RawFrame) -> String| (old.iter().map(key).collect(), new.iter().map(key).collect());
        let keys = [by(|raw| escape::bytes(&raw.bytes)), by(|raw| raw.name.clone())];
        for (a, b) in align(&keys, Some(self.deadline)) {
            let (a, b) = (a.map(|at| &old[at]), b.map(|at| &new[at]));
            let typed = self.diff.view.turns.last().map(|turn| turn.typed.as_slice()).unwrap_or_default();
            let frame = match a.zip(b).filter(|(a, b)| a.bytes == b.bytes) {
                Some((raw, _)) => {
                    let lines = Some(marks::unmarked(&raw.bytes));
                    FramePair { name: raw.name.clone(), expected: lines.clone(), actual: lines, differs: false }
                }
                None => {
                    let edit = edit(step, typed, a, b, self.deadline);
                    self.diff.edits.push(edit.clone());
                    edit.frame
                }
            };
            let fits = self.frames < MOST_FRAMES * (1 + usize::from(frame.differs));
            match self.diff.view.turns.last_mut().filter(|_| fits) {
                Some(turn) => turn.frames.push(frame),
                None => self.diff.view.trimmed = true,
            }
            self.frames += usize::from(fits);
        }
    }
}

fn edit(step: usize, typed: &[String], old: Option<&RawFrame>, new: Option<&RawFrame>, deadline: Instant) -> Edit {
    let none = RawFrame::default();
    let (a, b) = (old.unwrap_or(&none), new.unwrap_or(&none));
    let name = old.unwrap_or(b).name.clone();
    let marked = marks::mark(&a.bytes, &b.bytes, a.grid.is_some() || b.grid.is_some(), deadline);
    // A moved piece gives the same replacements on any board, such as `@` to a blank and back. Such frames must not be
    // grouped as one change, so their whole content goes into the signature.
    let moved = a.grid.as_ref().zip(b.grid.as_ref()).is_some_and(|(a, b)| a.cells != b.cells)
        && marked.edits.iter().any(|(was, _)| escape::bytes(&b.bytes).contains(was));
    let signature = Key::default().part(&name).value(&marked.edits);
    let signature = if moved { signature.part(&a.bytes).part(&b.bytes) } else { signature };
    let words = match (old, new) {
        (None, _) => "this frame is new".into(),
        (_, None) => "this frame is gone".into(),
        _ => in_words(a, b),
    };
    let frame =
        FramePair { name, expected: old.and(Some(marked.old)), actual: new.and(Some(marked.new)), differs: true };
    Edit { step, typed: typed.to_vec(), frame, words, signature: signature.finish() }
}

/// Describes the first visible difference, or else the first difference in spacing.
fn in_words(old: &RawFrame, new: &RawFrame) -> String {
    if let Some((a, b)) = old.grid.as_ref().zip(new.grid.as_ref()).filter(|(a, b)| a.cells != b.cells) {
        let cells = a.cells.iter().zip(&b.cells).filter(|(a, b)| a != b).count();
        return format!("it differs in {}", escape::count(cells, "cell"));
    }
    let (old, new) = (escape::bytes(&old.bytes), escape::bytes(&new.bytes));
    let spacing = !text::same(&old, &new, &Leniency { spacing: true, ..Leniency::default() });
    let words = text::describe(&old, &new, &Leniency { spacing, ..Leniency::default() }, "has");
    words.replacen("but your program", "but the new run", 1)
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
