//! What the benchmarks work on: samples, classes of them, and the framegrade binary.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use framegrade::internal::assignment::Case;
use framegrade::internal::grade::Grader;
use framegrade::internal::load;
use framegrade::internal::load::samples::Sample;
use framegrade::internal::{class, files};

use crate::Result;
use crate::measure::run;

/// The samples that spin for their whole CPU limit, which no grader can shorten.
const SPINNING: [&str; 2] = ["endless-chain", "hangs-over-par"];

/// The folder of one run of the benchmarks, with Vexed loaded.
pub struct Course {
    folder: PathBuf,
    pub vexed: Grader,
    /// Vexed's samples, but for those that spin.
    pub samples: Vec<Sample>,
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The binary, looking for no lines and no repairs.
pub fn framegrade() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_framegrade"));
    command.env("FRAMEGRADE_SCORES_ONLY", "1");
    command
}

/// The binary with no flags, as people run it.
pub fn as_typed() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_framegrade"));
    command.env_remove("FRAMEGRADE_SCORES_ONLY");
    command
}

/// A path in the repository.
pub fn own(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn grader(assignment: impl AsRef<Path>) -> Result<Grader> {
    Ok(Grader::new(load::assignment(assignment.as_ref())?)?)
}

/// Compiles the C++ files in `folder` with plain `g++`.
pub fn compile(folder: &Path, program: &Path) -> Result<()> {
    let names = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let sources = names.filter(|path| path.extension().is_some_and(|extension| extension == "cpp"));
    run(Command::new("g++").args(sources).arg("-o").arg(program)).map(drop)
}

impl Course {
    pub fn new(folder: PathBuf) -> Result<Self> {
        let vexed = grader("vexed")?;
        let mut samples = load::samples::read(&vexed.assignment)?;
        samples.retain(|sample| !SPINNING.contains(&sample.name.as_str()));
        Ok(Self { folder, vexed, samples })
    }

    /// A new, empty folder.
    pub fn fresh(&self) -> Result<PathBuf> {
        Ok(tempfile::tempdir_in(&self.folder)?.keep())
    }

    pub fn sample(&self, name: &str) -> Result<&Sample> {
        Ok(self.samples.iter().find(|sample| sample.name == *name).ok_or(format!("there is no sample `{name}`"))?)
    }

    /// A folder with a sample's files.
    pub fn submission(&self, sample: &Sample) -> Result<PathBuf> {
        let folder = self.fresh()?;
        files::write(&sample.files()?, &folder)?;
        Ok(folder)
    }

    /// The executable that plain `g++` makes of the sources in `folder`.
    pub fn compiled(&self, folder: &Path) -> Result<PathBuf> {
        let program = self.fresh()?.join("program");
        compile(folder, &program).map(|()| program)
    }

    /// A class in which student N handed in `samples[N]`.
    pub fn class(&self, samples: &[&Sample]) -> Result<PathBuf> {
        let folder = self.fresh()?;
        for (number, sample) in samples.iter().enumerate() {
            files::write(&sample.files()?, &folder.join(id(number)))?;
        }
        Ok(folder)
    }

    /// Empties the cache of transcripts and results. Builds stay.
    pub fn forget_runs(&self) -> Result<()> {
        let entries = self.vexed.cache.path().join("format-1/entries");
        if !entries.join("runs").is_dir() {
            return Err(format!("no transcripts lie in {}; has the cache's layout changed?", entries.display()).into());
        }
        let kinds = ["runs", "result"].map(|kind| entries.join(kind));
        Ok(kinds.iter().filter(|kind| kind.exists()).try_for_each(fs::remove_dir_all)?)
    }

    /// The time of a whole `framegrade check` that finds the build cached, plays every case and gives full marks.
    pub fn check_built(&self, assignment: &str, submission: &Path) -> Result<Duration> {
        let check = || run(framegrade().arg("check").arg(assignment).arg(submission));
        check()?;
        self.forget_runs()?;
        Ok(check()?.0)
    }

    /// Vexed with the sample case alone, and a criterion for each way of looking at it.
    pub fn sample_case_alone(&self) -> Result<PathBuf> {
        let (folder, vexed) = (self.fresh()?, &self.vexed.assignment);
        let mut settings: toml::Table = vexed.text.parse()?;
        settings.retain(|key, _| !["probe", "alternative", "case"].contains(&key));
        settings.extend(include_str!("sample-rubric.toml").parse::<toml::Table>()?);
        settings.insert("snapshots".into(), vexed.snapshots_folder().display().to_string().into());
        fs::write(folder.join("assignment.toml"), settings.to_string())?;
        fs::create_dir(folder.join("cases"))?;
        for part in ["cases/sample.in", "files", "model"] {
            symlink(vexed.root.join(part), folder.join(part))?;
        }
        Ok(folder)
    }
}

/// A Vexed case as it is run without framegrade: in a folder that is ready, with all its input at once.
pub struct Piped {
    folder: PathBuf,
    input: String,
}

impl Piped {
    pub fn new(course: &Course, case: &Case) -> Result<Self> {
        let folder = course.fresh()?;
        files::write(&case.files, &folder)?;
        Ok(Self { folder, input: case.script.join("\n") + "\nx\n" })
    }

    /// What a correct program prints. It is not confined, and nothing stops it.
    pub fn run(&self, executable: &Path) -> Result<String> {
        let mut command = Command::new(executable);
        command.current_dir(&self.folder).env_clear().stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn()?;
        child.stdin.take().ok_or("there is no pipe")?.write_all(self.input.as_bytes())?;
        Ok(String::from_utf8(child.wait_with_output()?.stdout)?)
    }
}

/// The id of the student with this number. Ids sort as their numbers do.
pub fn id(number: usize) -> String {
    format!("s{number:04}")
}

/// Fails unless student N in `out` got the score that is written down for `samples[N]`.
pub fn check_scores(out: &Path, samples: &[&Sample]) -> Result<()> {
    let results = class::read_results(out)?.submissions;
    if results.len() != samples.len() {
        return Err(format!("{} of {} submissions have a result", results.len(), samples.len()).into());
    }
    let surprise = |(sample, result): (&&Sample, _)| Some(format!("{}: {}", sample.name, sample.surprise(result)?));
    samples.iter().zip(&results).find_map(surprise).map_or(Ok(()), |surprise| Err(surprise.into()))
}
