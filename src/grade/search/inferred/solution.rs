//! Runs the solution and its mutants on many inputs.
//!
//! Where the language has a trial runner, one process runs hundreds of inputs and says which lines each reached.
//! Otherwise each input is played like a case, and only the literals that it printed show which way it went.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use regex::Regex;

use super::branches::Spread;
use super::facts::{Facts, is_among};
use super::mutants::{self, Mutants};
use crate::build::{Build, Program};
use crate::frames::screen;
use crate::grade::Runner;
use crate::grade::compare::crash;
use crate::grade::mutation::job::{Job, JobTrial, MOST_REPORTED, Script, Trial};
use crate::grade::mutation::switched::{self, Switched, Switching};
use crate::grade::mutation::{sites, slots};
use crate::languages::syntax::mutants::SlotKind;
use crate::languages::syntax::{Unit, called};
use crate::model::assignment::{Case, Limits};
use crate::model::transcript::{Draw, DrawKind, Ending, Limit, Transcript};
use crate::play::{Session, Stage};
use crate::support::error::Result;
use crate::support::escape;
use crate::support::files::{self, Files, Key};

/// A run that prints more bytes than this is too long for a person to read.
const MOST_OUTPUT: usize = 3000;
/// The most trials of one process, whose report must fit.
pub const MOST_TRIALS: usize = MOST_REPORTED / MOST_OUTPUT / 2;

/// A sign that a source writes files, such as `fopen(name, "a")`.
static WRITES_FILES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"open *\(.*, *(mode *= *)?["'][wa]|ofstream|FileWriter|(write|append)File"#).expect("it is valid")
});

/// A sign that the text on a line is a file's name or goes into a file, and so is never printed.
static USES_FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"open *\(|fprintf|fputs|file *=|[io]fstream|File\w*\(|\.write\w*\(").expect("it is valid")
});

/// Something that a run reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Feature {
    /// A line, by its site.
    Line(usize),
    /// One of [`Facts::messages`] was printed. That tells the arms of `"yes" if even else "no"` apart.
    Message(usize),
    /// One of [`Facts::validating_loops`] refused a value.
    AskedAgain(usize),
}

pub type Features = BTreeSet<Feature>;

/// What the random calls of a run returned.
#[derive(Debug, Clone, Default)]
pub struct Drawn {
    /// As a `=== draws` line says it.
    pub values: Vec<String>,
    /// The last number, as the solution scales it, and the numbers that it was drawn from.
    pub secret: Option<(i64, RangeInclusive<i64>)>,
}

/// What the solution did with one input.
#[derive(Debug, Clone)]
pub struct Run {
    /// An uncaught exception counts as a crash.
    pub ending: Ending,
    exception: Option<String>,
    /// What it printed before each read, and last what it printed after them all.
    pub outputs: Vec<String>,
    /// The site of each read, the one at which it still waits included; 0 where that is not known.
    pub read_sites: Vec<usize>,
    pub features: Features,
    pub drawn: Drawn,
    /// It shuffled a list, whose order the seed decides.
    pub shuffles: bool,
    steps: usize,
}

impl Run {
    /// Whether it printed only text, and no result that is undefined.
    pub fn is_readable(&self) -> bool {
        let output = self.output();
        let is_undefined = |word: &str| is_among("nan NaN inf Infinity undefined", word);
        !output.contains(['\0', char::REPLACEMENT_CHARACTER])
            && !output.split(|c: char| !c.is_alphabetic()).any(is_undefined)
    }

    /// How it ended and what it said last, as a phrase that follows "the solution".
    pub fn last_words(&self) -> String {
        let ending = match &self.exception {
            Some(exception) => format!("threw {}", escape::quote(exception)),
            None => self.ending.to_string(),
        };
        let last = screen::last_lines(self.output().as_bytes()).pop();
        last.map_or(ending.clone(), |last| format!("printed {} and {ending}", escape::quote(&last)))
    }

    /// Whether its exception quotes this text.
    pub fn blames(&self, text: &str) -> bool {
        self.exception
            .as_ref()
            .is_some_and(|said| ['\'', '"'].iter().any(|mark| said.contains(&format!("{mark}{text}{mark}"))))
    }

    pub fn output(&self) -> String {
        self.outputs.concat()
    }

    pub fn lines_read(&self) -> usize {
        self.outputs.len() - 1
    }

    pub fn has_crashed(&self) -> bool {
        matches!(self.ending, Ending::Crashed(_) | Ending::Stopped(_))
    }

    pub fn has_asked_again(&self) -> bool {
        self.features.iter().any(|feature| matches!(feature, Feature::AskedAgain(_)))
    }

    fn is_like(&self, other: &Self) -> bool {
        self.ending == other.ending && self.output() == other.output()
    }
}

/// The reference of an assignment, ready for many runs.
pub struct Solution<'a> {
    pub runner: &'a Runner,
    pub source: Spread,
    pub facts: Facts,
    program: Program,
    session: Session<'a>,
    limits: Limits,
    /// The copy that runs trials. It holds the mutants too, if they are wanted.
    copy: Option<Switched>,
    /// The mutants, where there is no such copy.
    mutants: Mutants,
    runs: HashMap<String, Arc<Run>>,
}

/// The files of the reference, if it has a source.
pub fn reference_files(runner: &Runner) -> Result<Option<Files>> {
    let source = runner.assignment.reference.as_ref().and_then(|reference| reference.source.as_ref());
    source.map(|source| files::read(&runner.assignment.path(source))).transpose()
}

/// The build of the reference's `files`. It has the settings of [`Runner::reference`], so both share one compile.
pub fn reference_build(runner: &Runner, files: &Files) -> Result<Build> {
    runner.builder.build(files, &runner.assignment.build.for_reference(), &runner.assignment.root)
}

impl<'a> Solution<'a> {
    pub fn new(runner: &'a Runner, files: &Files, wants_mutants: bool) -> Result<Self> {
        let program = runner.reference(None)?;
        let source = Spread::of(&reference_build(runner, files)?.sources);
        let units = &source.units;
        let changes = if wants_mutants { mutants::changes(units) } else { Vec::new() };
        // A trial neither steers random numbers nor answers by the assignment's rules.
        let can_use_trials = !program.draws && runner.assignment.reply_rules.is_empty();
        // Trials also share one folder, so each would find the files that the one before it wrote.
        let can_use_trials = can_use_trials && !units.iter().any(|unit| WRITES_FILES.is_match(&unit.text));
        let copy = can_use_trials.then(|| switched::build(runner, files, units, &changes, Switching::ByTrials));
        let copy = copy.transpose()?.flatten();
        let mutants = Mutants::build(runner, files, units, if copy.is_some() { &[] } else { &changes })?;
        Ok(Self {
            runner,
            facts: Facts::of(units),
            source,
            program,
            session: runner.session(None)?,
            limits: mutants::short_limits(&runner.assignment.limits),
            copy,
            mutants,
            runs: HashMap::new(),
        })
    }

    /// Whether a run costs so little that thousands can be made.
    pub fn is_quick(&self) -> bool {
        self.copy.is_some()
    }

    pub fn draws(&self) -> bool {
        self.program.draws
    }

    /// Whether it draws with C's `rand()`.
    pub fn draws_raw_numbers(&self) -> bool {
        self.source.units.iter().flat_map(Unit::nodes).filter_map(called).any(|name| name.text() == "rand")
    }

    /// How many different inputs the solution has been run on.
    pub fn tried(&self) -> usize {
        self.runs.len()
    }

    /// All that a run could be seen to reach, each with its site.
    pub fn all_features(&self) -> Vec<(Feature, usize)> {
        if self.copy.is_none() {
            let uses_file = |site| self.source.finding(site).is_some_and(|line| USES_FILE.is_match(&line.message));
            let shown = self.facts.messages.iter().enumerate().filter(|(_, message)| !uses_file(message.site));
            return shown.map(|(at, message)| (Feature::Message(at), message.site)).collect();
        }
        let has_probe = |kind: SlotKind| {
            switched::of(&self.source.units)
                .is_some_and(|switches| !switches.with_probe(kind, 1, "", String::new()).is_empty())
        };
        let of_unit = |unit| {
            let slots = slots::of(unit).into_iter().filter(|it| has_probe(it.kind));
            let probed = slots.filter(|it| !matches!(it.kind, SlotKind::FunctionStart | SlotKind::MissingInitialValue));
            probed.map(move |slot| sites::at(&self.source.units, unit, slot.bytes.start))
        };
        self.source.units.iter().flat_map(of_unit).map(|site| (Feature::Line(site), site)).collect()
    }

    /// The numbers of its mutants.
    pub fn mutants(&self) -> Vec<usize> {
        self.copy.as_ref().map_or_else(|| self.mutants.numbers().collect(), |it| it.switches.iter().copied().collect())
    }

    /// Runs each case. One that was run before is not run again.
    pub fn run(&mut self, cases: &[Case]) -> Result<Vec<Arc<Run>>> {
        let keys: Vec<String> = cases.iter().map(Case::key).collect();
        let new: BTreeMap<&String, &Case> = keys.iter().zip(cases).filter(|it| !self.runs.contains_key(it.0)).collect();
        let fresh: Vec<&Case> = new.values().copied().collect();
        let runs = if self.facts.reads_everything() { self.as_if_by_lines(&fresh)? } else { self.trace(&fresh)? };
        for (key, mut run) in new.into_keys().zip(runs) {
            run.features.extend(self.repeated_questions(&run));
            self.runs.insert(key.clone(), Arc::new(run));
        }
        Ok(keys.iter().map(|key| Arc::clone(&self.runs[key])).collect())
    }

    /// Runs the solution itself on each case, as it is.
    pub fn trace(&self, cases: &[&Case]) -> Result<Vec<Run>> {
        let steps = switched::of(&self.source.units).map_or(0, |switches| switches.steps_of_a_trace());
        self.run_all(&cases.iter().map(|case| Request { case, mutant: 0, steps }).collect::<Vec<_>>())
    }

    /// For each case with the solution's run of it, and a mutant: whether that mutant does something else there.
    pub fn kills(&self, tries: &[(&Case, &Run, usize)]) -> Result<Vec<bool>> {
        let requests: Vec<Request> =
            tries.iter().map(|&(case, run, mutant)| Request { case, mutant, steps: 5 * run.steps + 200 }).collect();
        Ok(self.run_all(&requests)?.iter().zip(tries).map(|(mutated, (_, run, _))| !mutated.is_like(run)).collect())
    }

    fn run_all(&self, requests: &[Request]) -> Result<Vec<Run>> {
        let Some(copy) = &self.copy else { return requests.par_iter().map(|request| self.play(request)).collect() };
        // The trials of one process share its files and its arguments.
        let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, Request { case, .. }) in requests.iter().enumerate() {
            let key = Key::default().files(&case.files).value(&(&case.settings.args, &case.settings.env));
            groups.entry(key.finish()).or_default().push(index);
        }
        let jobs: Vec<&[usize]> = groups.values().flat_map(|group| group.chunks(MOST_TRIALS)).collect();
        let run_job = |job: &&[usize]| {
            let runs =
                self.run_trials(&copy.program, &job.iter().map(|&index| &requests[index]).collect::<Vec<_>>())?;
            Ok(job.iter().copied().zip(runs).collect::<Vec<_>>())
        };
        let runs: BTreeMap<usize, Run> =
            jobs.par_iter().map(run_job).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        Ok(runs.into_values().collect())
    }

    fn run_trials(&self, program: &Program, requests: &[&Request]) -> Result<Vec<Run>> {
        /// After this many trials have killed their process, the remaining ones are counted as endless without being
        /// run.
        const MOST_RESTARTS: usize = 2;
        let mut runs = Vec::new();
        for restarts in 0.. {
            let left = &requests[runs.len()..];
            let Some(first) = left.first() else { break };
            let script = |&&Request { case, .. }: &&Request| {
                let ends = case.settings.end_input == Some(true) || self.facts.reads_everything();
                let mut text: String = case.script.iter().map(|line| format!("{line}\n")).collect();
                if ends && case.open_end {
                    text.pop();
                }
                Script { text, ends }
            };
            let trial = |(script, request): (usize, &&Request)| JobTrial {
                script,
                switches: [request.mutant, 0],
                most_steps: request.steps,
                most_output: MOST_OUTPUT,
            };
            if restarts <= MOST_RESTARTS {
                let (scripts, trials) =
                    (left.iter().map(script).collect(), left.iter().enumerate().map(trial).collect());
                let done = Job { scripts, trials, traces: first.mutant == 0 }.run(
                    self.runner,
                    program,
                    &self.source.units,
                    first.case,
                )?;
                runs.extend(done.into_iter().take(left.len()).map(|trial| self.of_trial(trial)));
            }
            if runs.len() < requests.len() {
                runs.push(self.new_run(Ending::Stopped(Limit::Cpu), vec![String::new()]));
            }
        }
        Ok(runs)
    }

    fn of_trial(&self, trial: Trial) -> Run {
        let mut start = 0;
        let until = |end: usize| {
            let range = start..end.clamp(start, trial.output.len());
            start = range.end;
            String::from_utf8_lossy(&trial.output[range]).into_owned()
        };
        let outputs = trial.reads.iter().copied().chain([trial.output.len()]).map(until).collect();
        let mut run = self.new_run(trial.ending, outputs);
        run.features.extend(trial.sites.keys().copied().map(Feature::Line));
        let read_sites = trial.read_sites.into_iter().chain([trial.last_site]).collect();
        Run { read_sites, steps: trial.steps, exception: trial.exception, ..run }
    }

    fn play(&self, request: &Request) -> Result<Run> {
        let program = self.mutants.get(request.mutant).unwrap_or(&self.program);
        let stage = Stage { limits: &self.limits, ..self.runner.stage(program, &[]) };
        // A batch case is typed line by line here, so that its prompts show.
        let mut case = request.case.clone();
        case.settings.batch = None;
        if self.facts.reads_everything() {
            case.settings.end_input = Some(true);
        }
        Ok(self.of_transcript(&self.session.play(&stage, &case)?))
    }

    fn of_transcript(&self, transcript: &Transcript) -> Run {
        let steps = transcript.turns.chunk_by(|before, after| before.step == after.step);
        let outputs: Vec<String> =
            steps.map(|turns| turns.iter().map(|turn| String::from_utf8_lossy(&turn.output)).collect()).collect();
        let has_thrown = crash::traceback(transcript).is_some();
        let exception = has_thrown.then(|| screen::last_lines(outputs.concat().as_bytes()).pop()).flatten();
        let ending = if has_thrown {
            Ending::Crashed(0)
        } else if outputs.iter().map(String::len).sum::<usize>() > MOST_OUTPUT {
            Ending::Stopped(Limit::Output)
        } else {
            transcript.ending
        };
        let draws = &transcript.draws.0;
        Run {
            exception,
            drawn: Drawn {
                values: draws.iter().map(|draw| draw.value.clone()).collect(),
                secret: draws.iter().rev().find_map(|draw| self.secret(draw)),
            },
            shuffles: draws.iter().any(|draw| draw.kind == DrawKind::Order),
            ..self.new_run(ending, outputs)
        }
    }

    fn secret(&self, draw: &Draw) -> Option<(i64, RangeInclusive<i64>)> {
        let (value, outcomes) = (draw.value.parse::<f64>().ok()?, self.facts.outcomes_of_a_draw);
        match draw.kind {
            DrawKind::Int => {
                Some((value as i64, draw.low..=draw.low.checked_add_unsigned(draw.count.checked_sub(1)?)?))
            }
            DrawKind::Raw => outcomes.map(|count| (value as i64 % count, 0..=count - 1)),
            DrawKind::Real => outcomes.map(|count| ((value * count as f64) as i64, 0..=count - 1)),
            DrawKind::Item | DrawKind::Order => None,
        }
    }

    fn new_run(&self, ending: Ending, outputs: Vec<String>) -> Run {
        let output = outputs.concat();
        let printed = self.facts.messages.iter().enumerate().filter(|(_, message)| output.contains(&message.text));
        let features = printed.map(|(index, _)| Feature::Message(index)).collect();
        Run {
            ending,
            outputs,
            read_sites: Vec::new(),
            features,
            drawn: Drawn::default(),
            shuffles: false,
            exception: None,
            steps: 0,
        }
    }
}

/// A run to make: of the solution itself if `mutant` is 0. In a trial it may pass `steps` probes.
struct Request<'a> {
    case: &'a Case,
    mutant: usize,
    steps: usize,
}
