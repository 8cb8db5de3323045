//! A student's program with a person at its keyboard, confined as in grading. Each run has a thread of its own.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::mask::NameMask;
use super::{DeskState, hand};
use crate::commands::author;
use crate::course::class::{self, Origin};
use crate::course::intake;
use crate::grade::Runner;
use crate::load;
use crate::model::transcript::{Ending, Input, Transcript, Turn};
use crate::play::{Choice, Player};
use crate::support::error::{Context, Error, Result};
use crate::support::escape;
use crate::support::files::{File, Files, Key};
use crate::support::sync::lock;

/// A run is ended once `MOST_RUNS` newer ones have started, or when nobody has typed for `PATIENCE`.
const MOST_RUNS: usize = 8;
const PATIENCE: Duration = Duration::from_secs(15 * 60);
/// The most characters of a typed line, and of what is shown of one turn.
const LONGEST_LINE: usize = 4000;
const LONGEST_OUTPUT: usize = 40_000;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub(super) enum PlayRequest {
    /// Starts the student's program with the files of `case`. If `replay` is set, the case's lines are typed first.
    Start {
        student: String,
        case: Option<String>,
        replay: bool,
    },
    /// Types a line. If `line` is `None`, sends end of input.
    Type {
        run: u64,
        line: Option<String>,
    },
    Stop {
        run: u64,
    },
}

/// What the program has done since the last update to the page.
#[derive(Default, Serialize)]
struct PlayUpdate {
    /// What was typed, and what the program then printed.
    turns: Vec<(Option<String>, String)>,
    note: Option<String>,
    /// How the run ended, if it did.
    ended: Option<String>,
}

struct Run {
    keys: Sender<Input>,
    news: Arc<Mutex<Receiver<Result<PlayUpdate>>>>,
    thread: JoinHandle<()>,
    /// What must not be shown.
    mask: Arc<NameMask>,
}

/// The runs under way, by their number, and the last number.
#[derive(Default)]
pub(super) struct Plays(Mutex<(BTreeMap<u64, Run>, u64)>);

impl Plays {
    pub fn ask(&self, view: &DeskState, ask: PlayRequest, blind: bool) -> Result<Value> {
        let over = || Error::input("this run is over").help("start the program again");
        let (number, input) = match ask {
            PlayRequest::Start { student, case, replay } => (self.start(view, &student, case, replay, blind)?, None),
            PlayRequest::Type { line: Some(line), .. }
                if line.chars().count() > LONGEST_LINE || line.contains('\n') =>
            {
                return Err(Error::input(format!("type one line of at most {LONGEST_LINE} characters")));
            }
            PlayRequest::Type { run, line } => (run, Some(line.map_or(Input::End, Input::Line))),
            PlayRequest::Stop { run } => return Ok(json!({"stopped": lock(&self.0).0.remove(&run).is_some()})),
        };
        let run =
            lock(&self.0).0.get(&number).map(|run| (run.keys.clone(), Arc::clone(&run.news), Arc::clone(&run.mask)));
        let (keys, news, mask) = run.ok_or_else(over)?;
        let news = lock(&news);
        // Sending fails if the run has ended. That is ignored, since its last update is still in the channel.
        input.into_iter().for_each(|input| drop(keys.send(input)));
        let heard = news.recv().unwrap_or_else(|_| Err(over()));
        if !heard.as_ref().is_ok_and(|heard| heard.ended.is_none()) {
            lock(&self.0).0.remove(&number);
        }
        let mut heard = heard?;
        heard.turns.iter_mut().for_each(|(_, output)| *output = mask.over(output));
        heard.ended = heard.ended.map(|ended| mask.over(&ended));
        Ok(json!({"run": number, "news": heard}))
    }

    fn start(&self, view: &DeskState, student: &str, case: Option<String>, replay: bool, blind: bool) -> Result<u64> {
        let at = hand::find(view, student)
            .ok_or_else(|| Error::input("there is no such student").help("reload the page"))?;
        let class = &view.scored.results;
        let mask =
            Arc::new(if blind { NameMask::in_class(&class.submissions[at], class) } else { NameMask::default() });
        let ((keys, typed), (tell, news), view) = (mpsc::channel(), mpsc::channel(), view.clone());
        let play = move || {
            let mut keyboard = Keyboard { earlier: Vec::new(), typed, tell, shown: 0, note: None };
            let last = keyboard.play(&view, at, case.as_deref(), replay);
            let _ = keyboard.tell.send(last);
        };
        let thread = std::thread::Builder::new().spawn(play).doing("start a thread")?;
        let (runs, last) = &mut *lock(&self.0);
        *last += 1;
        runs.insert(*last, Run { keys, news: Mutex::new(news).into(), thread, mask });
        if runs.len() > MOST_RUNS {
            runs.pop_first();
        }
        Ok(*last)
    }

    pub fn end_all(&self) {
        let runs = std::mem::take(&mut lock(&self.0).0);
        let threads: Vec<JoinHandle<()>> = runs.into_values().map(|run| run.thread).collect();
        threads.into_iter().for_each(|thread| drop(thread.join()));
    }
}

/// Types what a case typed, and then what comes from the page.
struct Keyboard {
    earlier: Vec<Turn>,
    typed: Receiver<Input>,
    tell: Sender<Result<PlayUpdate>>,
    shown: usize,
    note: Option<String>,
}

impl Keyboard {
    fn play(&mut self, view: &DeskState, at: usize, case: Option<&str>, replay: bool) -> Result<PlayUpdate> {
        let origin = Origin::require(&view.folder.dir)?;
        let runner = crate::grade::Grader::new(load::assignment(&origin.assignment)?)?;
        let (assignment, id) = (&runner.assignment, &view.scored.results.submissions[at].id);
        let secrets =
            [&assignment.root, &assignment.snapshots_folder(), &origin.class, &view.folder.dir, runner.cache.path()];
        if !origin.unconfined && !runner.sandbox.exposed(&secrets).is_empty() {
            return Err(Error::grader("this machine cannot confine the program").help("`framegrade doctor` says why"));
        }
        let case = case.map_or(assignment.graded_cases().first().copied(), |name| assignment.cases.get(name));
        let case = case.ok_or_else(|| Error::input("the assignment has no such case").help("grade again"))?;
        let (files, _) = view.scored.policy.patch(id, self.files(view, at, &origin, &runner)?);
        let program =
            match crate::grade::chance::build_as_graded(&runner, &files, case, view.scored.policy.dialect(id))? {
                Ok(program) => program,
                Err(why) => {
                    let turns = vec![(None, escape::shorten(&author::plain(why.as_bytes()), LONGEST_OUTPUT).into())];
                    return Ok(PlayUpdate { turns, ended: Some("could not be built".into()), ..self.news(&[]) });
                }
            };
        let stage = runner.stage(&program, &[]);
        if replay || case.calls {
            // With a dialogue or a referee, only the case's own player knows what to type.
            let run = runner.session(view.scored.policy.dialect(id))?.play(&stage, case)?;
            if run.ending != Ending::Waiting || case.calls || case.restart().is_some() {
                return Ok(self.last_news(&run));
            }
            self.earlier = run.turns;
        }
        let run = stage.play(case, self)?;
        Ok(self.last_news(&run))
    }

    fn last_news(&mut self, run: &Transcript) -> PlayUpdate {
        let ended = if run.ending == Ending::Waiting { "was stopped".into() } else { run.ending.to_string() };
        PlayUpdate { ended: Some(ended), ..self.news(&run.turns) }
    }

    /// The files that were graded: from the class if it still has them, or else the stored source.
    fn files(&mut self, view: &DeskState, at: usize, origin: &Origin, runner: &Runner) -> Result<Files> {
        let result = &view.scored.results.submissions[at];
        let own: Vec<PathBuf> = view.folder.dir.canonicalize().into_iter().collect();
        let handed_in = || {
            let class = intake::class_without(&origin.class, &own).ok()?;
            let entry = class.entries.into_iter().find(|entry| entry.id == result.id)?;
            let names = runner.assignment.build.expected_names();
            let mut attempts = entry.attempts().into_iter().filter_map(|attempt| attempt.open(&names).ok()?.files.ok());
            attempts.find(|files| Key::default().files(files).finish() == result.files_key)
        };
        if let Some(files) = handed_in().filter(|_| result.misnamed.iter().all(|file| !file.taken)) {
            return Ok(files);
        }
        self.note =
            Some("This is the source as it was stored in grading, without other files that came with it.".into());
        let sources = class::read_detail(&view.folder.dir, &result.id)?.sources;
        Ok(sources.into_iter().map(|(name, text)| (name, File::new(text))).collect())
    }

    fn news(&mut self, turns: &[Turn]) -> PlayUpdate {
        let shown = |turn: &Turn| {
            let typed = turn.input.as_ref().map(|input| match input {
                Input::Line(line) => escape::line(line),
                Input::End => "Ctrl-D".into(),
            });
            (
                typed,
                escape::shorten(&(author::plain(&turn.errors) + &author::plain(&turn.output)), LONGEST_OUTPUT).into(),
            )
        };
        let new = turns.iter().skip(self.shown).map(shown).collect();
        self.shown = turns.len();
        PlayUpdate { turns: new, note: self.note.take(), ended: None }
    }
}

impl Player for Keyboard {
    fn choose(&mut self, turns: &[Turn]) -> Result<Option<Choice>> {
        let input = self.earlier.get(turns.len()).and_then(|turn| turn.input.clone()).or_else(|| {
            let news = self.news(turns);
            self.tell.send(Ok(news)).ok()?;
            self.typed.recv_timeout(PATIENCE).ok()
        });
        Ok(input.map(|input| Choice { input, step: turns.len(), rule: None }))
    }

    fn finish(&mut self, _: &mut Transcript) -> Result<()> {
        Ok(())
    }
}
