//! A whole term, as a pure function of the labs' stored results and the course file.

mod people;
mod total;

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;

use super::class;
use super::intake;
use super::policy::{self, CourseFile, MissingScore};
use crate::model::points::Points;
use crate::model::results::{Results, Status};
use crate::model::term::{Cell, Lab, State, Term};
use crate::support::error::{Error, Result};
use crate::support::escape;

/// One lab's output folder.
pub(crate) struct Graded {
    pub dir: PathBuf,
    /// Those who handed in nothing are among its submissions.
    pub results: Results,
}

/// A term's labs in its order, and their course file.
pub(crate) struct Labs {
    pub all: Vec<Graded>,
    course: Option<CourseFile>,
}

/// The course file that the policy of the output folder `dir` names.
fn course_of(dir: &Path) -> Result<Option<CourseFile>> {
    policy::course_file_of(&class::policy_of(dir)?)
}

impl Labs {
    /// Reads the output folders `dirs`. The course file is `named`, or else the one that their policies name.
    pub fn read(dirs: &[PathBuf], named: Option<&Path>) -> Result<Self> {
        let read = |path: &PathBuf| {
            let mut results = class::read_results(path)?;
            if results.shard.is_some() {
                return Err(Error::input(format!("{} holds only a shard", path.display()))
                    .help("join them with `framegrade merge`"));
            }
            results.submissions.extend(results.missing.iter().map(|student| student.row()));
            Ok(Graded { dir: if path.is_file() { path.with_file_name("") } else { path.clone() }, results })
        };
        let all: Vec<Result<Graded>> = dirs.par_iter().map(read).collect();
        let all: Vec<Graded> = all.into_iter().collect::<Result<_>>()?;
        for (at, lab) in all.iter().enumerate() {
            if let Some(twin) = all[..at].iter().find(|other| other.results.assignment == lab.results.assignment) {
                let (first, second, name) = (twin.dir.display(), lab.dir.display(), &lab.results.assignment);
                return Err(Error::input(format!("{first} and {second} both hold `{name}`"))
                    .help("name each lab once; two assignments need different names in their assignment.toml"));
            }
        }
        let course = named.map_or_else(|| one_course(&all), |path| CourseFile::read(path).map(Some))?;
        let mut labs = Self { all, course };
        if labs.all.iter().all(|lab| labs.deadline(lab).is_some()) {
            let mut all = std::mem::take(&mut labs.all);
            all.sort_by_cached_key(|lab| (labs.deadline(lab), lab.results.assignment.clone()));
            labs.all = all;
        }
        Ok(labs)
    }

    fn listed(&self, lab: &Graded) -> Option<&policy::Lab> {
        self.course.as_ref()?.lab(&lab.results.assignment)
    }

    fn deadline(&self, lab: &Graded) -> Option<Timestamp> {
        lab.results.deadline.or_else(|| self.listed(lab)?.deadline)
    }

    /// Works out the term. What the instructor should know is added to `remarks`.
    pub fn term(&self, include_provisional: bool, remarks: &mut Vec<String>) -> Result<Term> {
        let course = self.course.as_ref();
        let roster = course.and_then(|course| course.roster.as_deref()).map(intake::roster).transpose()?;
        let weighted = course.is_some_and(|course| course.labs.iter().any(|lab| lab.weight.is_some()));
        let lab = |graded: &Graded| {
            let (listed, max_score) = (self.listed(graded), graded.results.max_score);
            let usual = if weighted { Points::from_hundredths(100) } else { max_score };
            let weight = if max_score > Points::ZERO {
                listed.and_then(|lab| lab.weight).unwrap_or(usual)
            } else {
                Points::ZERO
            };
            Lab {
                name: graded.results.assignment.clone(),
                max_score,
                weight,
                keep: listed.is_some_and(|lab| lab.keep),
                link: None,
            }
        };
        let mut term = Term {
            title: course.and_then(|course| course.title.clone()).unwrap_or("The term".into()),
            labs: self.all.iter().map(lab).collect(),
            late_days: course.map_or(0, |course| course.late_days),
            drop_lowest: course.map_or(0, |course| course.drop_lowest),
            rows: Vec::new(),
        };
        // Nothing below may depend on the order in which the labs were named.
        let mut order: Vec<usize> = (0..self.all.len()).collect();
        order.sort_by_key(|&at| (self.deadline(&self.all[at]), &self.all[at].results.assignment));
        let zero = course.is_some_and(|course| course.missing == Some(MissingScore::Zero)).then_some(Points::ZERO);
        for (mut row, places) in people::gather(&self.all, &order, roster.unwrap_or_default(), remarks) {
            let mut refunds = Vec::new();
            for (lab, place) in self.all.iter().zip(places) {
                let own = place.submission.map(|at| &lab.results.submissions[at]);
                let score = own.map_or(zero, |own| super::export::settled(own, include_provisional));
                let handed_in = own.filter(|own| own.status != Status::Missing);
                let state = match (handed_in, own.and(score)) {
                    _ if own.is_some_and(|own| own.excused) => State::Excused,
                    (Some(_), Some(_)) => State::Scored,
                    (None, Some(_)) if own.is_some_and(|own| !own.adjustments.is_empty()) => State::Scored,
                    (None, _) if !place.doubtful => State::Missing,
                    _ => State::Pending,
                };
                let score = score.filter(|_| state != State::Pending);
                row.cells.push(Cell {
                    state,
                    score,
                    submission: handed_in.map(|own| own.id.clone()),
                    ..Cell::default()
                });
                refunds.push(handed_in.map_or(&[][..], |own| &own.late_days));
            }
            total::spend_late_days(&mut row, &refunds, &order, term.late_days);
            total::add_up(&mut row, &term.labs, &order, term.drop_lowest);
            row.trend = total::trend(&row, &term.labs);
            term.rows.push(row);
        }
        remarks.extend(self.remarks(&term));
        Ok(term)
    }

    fn remarks(&self, term: &Term) -> Vec<String> {
        let mut remarks = Vec::new();
        for (at, lab) in self.all.iter().enumerate() {
            let name = escape::line(&lab.results.assignment);
            let changes = class::Inputs::read(&lab.dir).changes(&lab.results, None);
            remarks.extend(changes.into_iter().map(|change| format!("{name}: {change}")));
            let pending: Vec<String> = term
                .rows
                .iter()
                .filter(|row| row.cells[at].state == State::Pending)
                .map(|row| escape::line(&row.id))
                .collect();
            remarks.extend(super::export::above_maximum(&lab.results).map(|remark| format!("{name}: {remark}")));
            if !pending.is_empty() {
                remarks.push(format!("{name}: no settled score, and so no total: {}", escape::first_few(&pending, 20)));
            }
        }
        let Some(course) = &self.course else { return remarks };
        let everyone = self.all.iter().flat_map(|lab| &lab.results.submissions);
        // With a roster, the course file is refused if it names someone who is not on it.
        if course.roster.is_none() {
            remarks.extend(course.unmatched_accommodations(everyone.map(|one| (one.id.as_str(), &one.student))));
        }
        let mut remark = |what: String, test: &dyn Fn(&Results) -> bool| {
            let dirs = self
                .all
                .iter()
                .filter(|lab| test(&lab.results))
                .map(|lab| escape::line(&lab.dir.display().to_string()));
            let dirs: Vec<String> = dirs.collect();
            remarks.extend((!dirs.is_empty()).then(|| format!("{what}: {}", dirs.join(", "))));
        };
        let path = escape::line(&course.path().display().to_string());
        remark(format!("Graded before {path} changed; run `framegrade regrade` on each"), &|lab| {
            lab.course_key.as_ref().is_some_and(|key| *key != course.key_for(&lab.assignment))
        });
        remark(format!("Graded without the deadlines of {path}; name it as `course` in their policies"), &|lab| {
            lab.course_key.is_none() && course.gives_time_for(&lab.assignment)
        });
        let is_absent = |listed: &&policy::Lab| self.all.iter().all(|lab| lab.results.assignment != listed.name);
        let absent: Vec<String> = course.labs.iter().filter(is_absent).map(|lab| escape::line(&lab.name)).collect();
        remarks.extend(
            (!absent.is_empty()).then(|| format!("In the course file, and not in this export: {}", absent.join(", "))),
        );
        remarks
    }
}

/// The one course file that the labs' policies name. A lab that was graded without a course file is ignored.
fn one_course(labs: &[Graded]) -> Result<Option<CourseFile>> {
    let mut found: Option<CourseFile> = None;
    for lab in labs.iter().filter(|lab| lab.results.course_key.is_some()) {
        let name_it = "name the one to use with --course FILE";
        let course = course_of(&lab.dir)?.ok_or_else(|| {
            Error::input(format!("{} was graded with a course file that its policy no longer names", lab.dir.display()))
                .help(name_it)
        })?;
        if let Some(other) =
            found.as_ref().filter(|other| other.path().canonicalize().ok() != course.path().canonicalize().ok())
        {
            let (first, second) = (other.path().display(), course.path().display());
            return Err(
                Error::input(format!("the labs have different course files: {first} and {second}")).help(name_it)
            );
        }
        found = Some(course);
    }
    Ok(found)
}
