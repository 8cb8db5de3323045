//! What changed between a snapshot and a new run, frame by frame and to the byte.
//!
//! Whether they differ is decided elsewhere, so the bounds here touch only what is shown.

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
/// The most frames of one case that a page's player holds; past them it holds as many more that differ.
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
    /// As the first of the snapshots has it.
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
struct Piece {
    name: String,
    bytes: Vec<u8>,
    grid: Option<Grid>,
}

impl Piece {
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
        let mut work = Work { diff: Self { view, edits: Vec::new() }, deadline: Instant::now() + BUDGET, frames: 0 };
        let (before, after) = (old.map(|old| cutter.read(old)).unwrap_or_default(), cutter.read(new));
        let typed = |steps: &[Step]| steps.iter().map(|step| step.typed.join("\n")).collect::<Vec<_>>();
        let mut last = 0;
        for (a, b) in align(&[(typed(&before), typed(&after))], Some(work.deadline)) {
            last = b.or(a).unwrap_or(0);
            let (a, b) = (a.map(|at| &before[at]), b.map(|at| &after[at]));
            let typed = b.or(a).map_or(&[][..], |step| &step.typed);
            let typed = typed.iter().take(8).map(|line| escape::line(&escape::shorten(line, 80))).collect();
            work.diff.view.turns.push(TurnView { typed, frames: Vec::new() });
            let with_input = old.is_some() && a.map(|step| &step.typed) != b.map(|step| &step.typed);
            let [a, b] = [a, b].map(|step| step.map(|step| pieces(step, with_input)).unwrap_or_default());
            work.add(last, &a, &b);
        }
        let [a, b] = [old, Some(new)].map(|run| run.map(|run| closing(run, old, new)).unwrap_or_default());
        work.add(last, &a, &b);
        if work.diff.edits.is_empty() {
            let body = |run: &Transcript| Piece::of("snapshot", snapshot::encode(run));
            work.add(last, old.map(body).as_slice(), &[body(new)]);
        }
        work.diff
    }
}

struct Work {
    diff: Diff,
    deadline: Instant,
    frames: usize,
}

impl Work {
    /// Adds the frames of one step to the last turn of the view.
    fn add(&mut self, step: usize, old: &[Piece], new: &[Piece]) {
        let by = |key: fn(&Piece) -> String| (old.iter().map(key).collect(), new.iter().map(key).collect());
        let keys = [by(|piece| escape::bytes(&piece.bytes)), by(|piece| piece.name.clone())];
        for (a, b) in align(&keys, Some(self.deadline)) {
            let (a, b) = (a.map(|at| &old[at]), b.map(|at| &new[at]));
            let typed = self.diff.view.turns.last().map(|turn| turn.typed.as_slice()).unwrap_or_default();
            let frame = match a.zip(b).filter(|(a, b)| a.bytes == b.bytes) {
                Some((piece, _)) => {
                    let lines = Some(marks::unmarked(&piece.bytes));
                    FramePair { name: piece.name.clone(), expected: lines.clone(), actual: lines, differs: false }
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

fn edit(step: usize, typed: &[String], old: Option<&Piece>, new: Option<&Piece>, deadline: Instant) -> Edit {
    let none = Piece::default();
    let (a, b) = (old.unwrap_or(&none), new.unwrap_or(&none));
    let name = old.unwrap_or(b).name.clone();
    let marked = marks::mark(&a.bytes, &b.bytes, a.grid.is_some() || b.grid.is_some(), deadline);
    // Two boards on which a piece stands elsewhere have the same edits, yet each needs a look of its own.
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

/// The first difference that can be seen, or else the first that cannot.
fn in_words(old: &Piece, new: &Piece) -> String {
    if let Some((a, b)) = old.grid.as_ref().zip(new.grid.as_ref()).filter(|(a, b)| a.cells != b.cells) {
        let cells = a.cells.iter().zip(&b.cells).filter(|(a, b)| a != b).count();
        return format!("it differs in {}", escape::count(cells, "cell"));
    }
    let (old, new) = (escape::bytes(&old.bytes), escape::bytes(&new.bytes));
    let spacing = !text::same(&old, &new, &Leniency { spacing: true, ..Leniency::default() });
    let words = text::describe(&old, &new, &Leniency { spacing, ..Leniency::default() }, "has");
    words.replacen("but your program", "but the new run", 1)
}

/// Shares a step's bytes out among its frames. A blank line goes with the frame that follows it.
fn pieces(step: &Step, with_input: bool) -> Vec<Piece> {
    let mut pieces = Vec::from_iter(with_input.then(|| Piece::of("typed input", step.typed.join("\n") + "\n")));
    let mut lines = step.output.split_inclusive(|&byte| byte == b'\n');
    let (mut owed, mut seen) = (0, 0);
    let printed = &step.frames[..step.frames.len() - usize::from(step.result.is_some())];
    for (at, frame) in printed.iter().enumerate() {
        let mut piece = Piece { grid: frame.grid.clone(), ..Piece::of(&frame.name, "") };
        owed += frame.lines.len();
        while (seen < owed || at + 1 == printed.len())
            && let Some(line) = lines.next()
        {
            piece.bytes.extend(line);
            seen += screen::lines(line).len();
        }
        pieces.push(piece);
    }
    pieces.push(Piece::of(TEXT, lines.flatten().copied().collect::<Vec<u8>>()));
    pieces.extend(step.result.iter().map(|result| Piece::of(crate::frames::RESULT, format!("{result}\n"))));
    pieces.push(Piece::of("standard error", step.errors.clone()));
    pieces.retain(|piece| !piece.bytes.is_empty());
    pieces
}

/// What a run holds beside its turns. The ending is among them if it changed.
fn closing(run: &Transcript, old: Option<&Transcript>, new: &Transcript) -> Vec<Piece> {
    let files = run.files.iter().map(|(name, bytes)| Piece::of(&format!("file {name}"), bytes.clone()));
    let verdicts = run.verdicts.iter().map(|verdict| {
        let word = if verdict.passed { "passed" } else { "failed" };
        Piece::of("verdict", format!("{} {word} in turn {}\n{}", verdict.check, verdict.turn, verdict.message))
    });
    let dialect = (!run.dialect.is_empty()).then(|| Piece::of("dialect", run.dialect.join("\n")));
    let lost = run.lost.as_ref().map(|why| Piece::of("lost", why.as_str()));
    let end = |run: &Transcript| -> (Ending, usize) { (run.ending, run.unread) };
    let ending = (old.map(end) != Some(end(new))).then(|| Piece::of("ending", run.ending_in_words()));
    files.chain(verdicts).chain(dialect).chain(lost).chain(ending).collect()
}
