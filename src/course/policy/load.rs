//! Reads a policy and checks it against the class and the rubric. A mistake is shown at its line.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use toml::Spanned;

use super::file::{Id, OverrideEntry, PatchEntry, RulingEntry};
use super::ruling::Ruling;
use super::sources::{Place, Source, Sources};
use super::{Change, Override, Patch, Personal, Pin, Policy, Reviewed, seen, sheet};
use crate::model::points::Points;
use crate::model::results::{Results, RubricItem, Student};
use crate::support::error::{Result, nearest, suggest};
use crate::support::files::Key;
use crate::support::patch;

/// What a policy may name.
pub(crate) struct Course<'a> {
    /// Its name.
    pub assignment: &'a str,
    pub rubric: &'a [RubricItem],
    /// The ids of submissions by what else a student goes by: their id on the roster, their address, their folder's name.
    pub aliases: HashMap<&'a str, &'a str>,
    /// Those who handed in, and those on the roster who did not, by id.
    pub students: BTreeMap<&'a str, &'a Student>,
    /// The download gives times without a zone.
    pub local_times: bool,
    pub check_dialect: &'a dyn Fn(&toml::Table) -> Result<()>,
}

impl<'a> Course<'a> {
    /// The class of the results `heading`, in which these students handed in.
    pub fn of(
        heading: &'a Results,
        class: impl Iterator<Item = (&'a str, &'a Student)> + Clone,
        check_dialect: &'a dyn Fn(&toml::Table) -> Result<()>,
    ) -> Self {
        let mut aliases = HashMap::new();
        for (id, student) in class.clone() {
            for alias in student.id.iter().chain(&student.email).chain(&student.came_as) {
                aliases
                    .entry(alias.as_str())
                    .and_modify(|own| *own = Some(id).filter(|_| *own == Some(id)))
                    .or_insert(Some(id));
            }
        }
        Self {
            assignment: &heading.assignment,
            rubric: &heading.rubric,
            aliases: aliases.into_iter().filter_map(|(alias, id)| Some((alias, id?))).collect(),
            students: heading.missing.iter().map(|one| (one.called(), &one.student)).chain(class.clone()).collect(),
            local_times: class
                .into_iter()
                .any(|(_, student)| student.submitted.is_none() && student.submitted_local.is_some()),
            check_dialect,
        }
    }

    /// The id of the student whom a policy calls `written`.
    pub fn id_of(&self, written: &str) -> Option<&'a str> {
        self.students.get_key_value(written).map(|(id, _)| id).or_else(|| self.aliases.get(written)).copied()
    }
}

impl Policy {
    /// Reads `path` and the `overrides.csv` beside it. Either may be absent. A `draft` stands for the text of `path`.
    pub(crate) fn load(path: &Path, draft: Option<&str>, course: &Course) -> Result<Self> {
        let sources = match draft {
            Some(text) => Sources::of(Source { path: path.into(), text: text.into() })?,
            None => Sources::read(path)?,
        };
        let seen_path = seen::beside(path);
        let seen = seen::read(&seen_path)?;
        let (file, shared) = (&sources.file, sources.shared.as_ref());
        let policy = Self {
            key: sources.key(),
            own_key: sources.own_key(),
            seen_path,
            attempt: file.attempt.or(shared.and_then(|shared| shared.attempt)).unwrap_or_default(),
            missing: file.missing.or(shared.and_then(|shared| shared.missing)).unwrap_or_default(),
            accommodations: shared.map(|shared| shared.accommodations.clone()).unwrap_or_default(),
            course_key: shared.map(|shared| shared.key_for(course.assignment)),
            class_key: sources.class_key(),
            ..Self::default()
        };
        let mut loader = Loader { course, policy, seen };
        if let Some(shared) = shared {
            let students = course.students.iter().map(|(&id, &student)| (id, student));
            loader.policy.warnings.extend(shared.unmatched_accommodations(students));
        }
        loader.times(&sources)?;
        file.counts.iter().try_for_each(|entry| loader.counts(&sources.toml, entry))?;
        loader.decisions(&sources)?;
        sources.sheets.iter().try_for_each(|sheet| sheet::load(sheet, &mut loader))?;
        loader.policy.files = sources.all().map(|source| source.path.clone()).collect();
        Ok(loader.policy)
    }
}

pub(super) struct Loader<'a> {
    pub course: &'a Course<'a>,
    pub policy: Policy,
    seen: HashMap<String, String>,
}

/// Fills a slot that a student has only one of.
pub(super) fn once<T>(slot: &mut Option<T>, value: T, place: Place, table: &str) -> Result<()> {
    match slot.replace(value) {
        Some(_) => Err(place.error(format!("this student has a second [[{table}]]")).help("keep one of the two")),
        None => Ok(()),
    }
}

impl Loader<'_> {
    fn decisions(&mut self, Sources { toml, file, diffs, .. }: &Sources) -> Result<()> {
        for item in &file.release {
            let id = self.item(item.get_ref(), toml.at(item))?.id.clone();
            self.policy.release.push(id);
        }
        for entry in &file.overrides {
            self.written_override(toml, entry)?;
        }
        for entry in &file.reviewed {
            let (id, place) = (entry.student.get_ref().text(), toml.at(&entry.student));
            let pin = self.pin(&[&id, "reviewed", &entry.comment], entry.files.as_deref());
            self.student(&id, place)?.reviewed.push(Reviewed { comment: entry.comment.clone(), pin });
        }
        file.repair.iter().try_for_each(|entry| self.repair(toml, entry))?;
        file.bank.iter().try_for_each(|entry| self.bank(toml, entry))?;
        file.comment.iter().try_for_each(|entry| self.comment(toml, entry))?;
        for (entry, diff) in file.patch.iter().zip(diffs) {
            self.patch(toml, entry, diff)?;
        }
        for entry in &file.answer {
            let place = toml.at(&entry.question);
            let earlier = self.policy.answers.insert(entry.question.get_ref().clone(), (entry.same, place.name()));
            if earlier.is_some_and(|(same, _)| same != entry.same) {
                return Err(place.error("this question has the opposite answer above").help("keep one of the two"));
            }
        }
        for entry in &file.ruling {
            let ruling = self.ruling(toml, entry)?;
            self.policy.rulings.push(ruling);
        }
        file.dialect.iter().try_for_each(|entry| self.dialect(entry.get_ref().clone(), toml.at(entry)))
    }

    fn written_override(&mut self, toml: &Source, entry: &OverrideEntry) -> Result<()> {
        let (id, place) = (entry.student.get_ref().text(), toml.at(&entry.student));
        self.student(&id, place)?;
        let item = entry.item.as_ref().map(|item| self.item(item.get_ref(), toml.at(item))).transpose()?;
        let change = match (&entry.score, entry.add) {
            (Some(score), None) => self.score(*score.get_ref(), item, toml.at(score))?,
            (None, Some(points)) => Change::Add(points),
            _ => {
                return Err((place.error("an override needs either `score` or `add`"))
                    .help("write `score = 8` to set the points, or `add = -2` to change them"));
            }
        };
        let item = item.map(|item| item.id.clone());
        self.add_override(&id, item, change, &entry.comment, entry.files.as_deref(), place)
    }

    /// A score that an item, or the total, can have.
    pub fn score(&self, score: Points, item: Option<&RubricItem>, place: Place) -> Result<Change> {
        let most = item.map_or_else(|| self.course.rubric.iter().map(|item| item.points).sum(), |item| item.points);
        if (Points::ZERO..=most).contains(&score) {
            return Ok(Change::Set(score));
        }
        let what = item.map_or("the total".into(), |item| format!("`{}`", item.id));
        Err((place.error(format!("{what} goes from 0 to {most}, and this is {score}")))
            .help("correct the score; for extra credit, write an [[override]] with `add`"))
    }

    pub fn add_override(
        &mut self,
        id: &str,
        item: Option<String>,
        change: Change,
        comment: &str,
        files: Option<&str>,
        place: Place,
    ) -> Result<()> {
        let amount = match change {
            Change::Set(score) => format!("={score}"),
            Change::Add(points) => format!("+{points}"),
        };
        let pin = self.pin(&[id, "override", item.as_deref().unwrap_or(""), &amount, comment], files);
        let overrides = &mut self.student(id, place)?.overrides;
        let sets = |change| matches!(change, Change::Set(_));
        // A score for other files is no rival: the one for the files at hand counts.
        let rivals = |other: &&Override| other.item == item && sets(other.change) && !other.pin.differs_from(&pin);
        if let Some(rival) = overrides.iter().find(rivals).filter(|_| sets(change)) {
            // Two TAs' sheets may have started as copies of one.
            if matches!(place, Place::Row(..)) && rival.change == change {
                return Ok(());
            }
            let what = item.map_or("the total".into(), |item| format!("`{item}`"));
            return Err((place.error(format!("{what} of `{id}` is set a second time")))
                .help("keep one of the two; look in the policy and in its sheets"));
        }
        // What is added comes on top of what is set, in whichever order they were written.
        let position = if sets(change) { 0 } else { overrides.len() };
        overrides.insert(position, Override { item, change, comment: comment.into(), pin });
        Ok(())
    }

    fn patch(&mut self, toml: &Source, entry: &PatchEntry, diff: &Source) -> Result<()> {
        let (id, place) = (entry.student.get_ref().text(), toml.at(&entry.student));
        patch::parse(&diff.text).map_err(|cause| {
            (toml.at(&entry.file).error(format!("{} is not a unified diff: {cause}", diff.path.display())))
                .help("make it with `diff -u ORIGINAL REPAIRED > FILE` (-ruN for folders), or with `git diff`")
        })?;
        let pin = self.pin(&[&id, "patch", &diff.text, &entry.comment], entry.files.as_deref());
        let patch = Patch { diff: diff.text.clone(), penalty: entry.penalty, comment: entry.comment.clone(), pin };
        once(&mut self.student(&id, place)?.patch, patch, place, "patch")
    }

    fn ruling(&self, toml: &Source, entry: &Spanned<RulingEntry>) -> Result<Ruling> {
        let (place, entry) = (toml.at(entry), entry.get_ref());
        if entry.criterion.is_none() && entry.mistake.is_none() {
            return Err((place.error("this ruling names no `mistake` and no `criterion`"))
                .help("copy its lines from the class's mistakes in index.html"));
        }
        let cap = match (entry.accept, entry.cap) {
            (true, None) => Points::ZERO,
            (false, Some(cap)) if cap >= Points::ZERO => cap,
            _ => {
                return Err((place.error("a ruling either accepts a mistake or caps its cost"))
                    .help("write `accept = true`, or the most that it may cost, as in `cap = 2`"));
            }
        };
        let criterion =
            entry.criterion.as_ref().map(|name| self.criterion(name.get_ref(), toml.at(name))).transpose()?;
        Ok(Ruling {
            criterion,
            signature: entry.mistake.clone(),
            cap,
            comment: entry.comment.clone(),
            place: place.name(),
        })
    }

    fn dialect(&mut self, mut table: toml::Table, place: Place) -> Result<()> {
        let id = table.remove("student").and_then(|id| id.try_into::<Id>().ok());
        let id = id.ok_or_else(|| place.error("this dialect names no student").help("add `student = \"ID\"`"))?;
        table.remove("comment");
        (self.course.check_dialect)(&table).map_err(|cause| {
            place.error(cause.message()).help(cause.next_step().unwrap_or("docs/free-dialogue.md lists the keys"))
        })?;
        once(&mut self.student(&id.text(), place)?.dialect, table, place, "dialect")
    }

    pub fn pin(&self, words: &[&str], files: Option<&str>) -> Pin {
        let decision = Key::default().value(&words).finish();
        let written = files.map(str::trim).filter(|files| !files.is_empty()).map(str::to_owned);
        Pin { files: written.or_else(|| self.seen.get(&decision).cloned()), decision }
    }

    pub fn student(&mut self, id: &str, place: Place) -> Result<&mut Personal> {
        let Some(id) = self.course.id_of(id) else {
            let guess = nearest(id, self.course.students.keys().copied());
            let fix = guess.map_or("use the id that `grade` prints".into(), |id| format!("did you mean `{id}`?"));
            return Err((place.error(format!("no submission has the id `{id}`")))
                .help(format!("{fix} (for someone who has not handed in yet, name the class list with --roster)")));
        };
        Ok(self.policy.students.entry(id.into()).or_default())
    }

    fn criterion(&self, name: &str, place: Place) -> Result<(String, String)> {
        let all = || self.course.rubric.iter().flat_map(|item| item.criteria.iter().map(move |c| (&item.id, &c.id)));
        let names: Vec<String> = all().map(|(item, criterion)| format!("{item}.{criterion}")).collect();
        let found = all().zip(&names).find(|(_, known)| *known == name);
        found.map(|((item, criterion), _)| (item.clone(), criterion.clone())).ok_or_else(|| {
            (place.error(format!("the rubric has no criterion `{name}`; write it as ITEM.CRITERION")))
                .help(suggest(name, names.iter().map(String::as_str)))
        })
    }
}

impl<'a> Loader<'a> {
    pub fn item(&self, id: &str, place: Place) -> Result<&'a RubricItem> {
        let rubric = self.course.rubric;
        rubric.iter().find(|item| item.id == id).ok_or_else(|| {
            (place.error(format!("the rubric has no item `{id}`")))
                .help(suggest(id, rubric.iter().map(|item| item.id.as_str())))
        })
    }
}
