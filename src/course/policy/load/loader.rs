//! A policy that is being loaded, and the checks that all its entries share: of students, items and scores.

use std::collections::{BTreeMap, HashMap};

use crate::course::policy::checked::Policy;
use crate::course::policy::decisions::{Change, Override, StudentDecisions};
use crate::course::policy::location::PolicyLocation;
use crate::course::policy::pin::Pin;
use crate::model::points::Points;
use crate::model::results::{Results, RubricItem, Student};
use crate::support::error::{Result, nearest, suggest};
use crate::support::files::Key;

/// The students and the rubric that a policy is checked against.
pub(crate) struct ClassContext<'a> {
    /// The assignment's name.
    pub assignment: &'a str,
    pub rubric: &'a [RubricItem],
    /// Maps a student's roster id, email address or name in the download to the id of their submission.
    pub aliases: HashMap<&'a str, &'a str>,
    /// Those who handed in, and those on the roster who did not, by id.
    pub students: BTreeMap<&'a str, &'a Student>,
    /// The download gives times without a zone.
    pub local_times: bool,
    pub check_dialect: &'a dyn Fn(&toml::Table) -> Result<()>,
}

impl<'a> ClassContext<'a> {
    /// Builds the context from the students in `class`, who handed in. The rubric and the missing students come from
    /// `heading`.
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

pub(super) struct Loader<'a> {
    pub course: &'a ClassContext<'a>,
    pub policy: Policy,
    pub seen: HashMap<String, String>,
}

/// Stores `value` in `slot`. Fails if the slot is filled already, since a student may have only one entry of this
/// `table`.
pub(super) fn once<T>(slot: &mut Option<T>, value: T, place: PolicyLocation, table: &str) -> Result<()> {
    match slot.replace(value) {
        Some(_) => Err(place.error(format!("this student has a second [[{table}]]")).help("keep one of the two")),
        None => Ok(()),
    }
}

impl Loader<'_> {
    /// Checks that `score` lies between 0 and the maximum of `item`, or of the total if `item` is `None`.
    pub fn score(&self, score: Points, item: Option<&RubricItem>, place: PolicyLocation) -> Result<Change> {
        let most = item.map_or_else(|| self.course.rubric.iter().map(|item| item.points).sum(), |item| item.points);
        if (Points::ZERO..=most).contains(&score) {
            return Ok(Change::Set(score));
        }
        let what = item.map_or("the total".into(), |item| format!("`{}`", item.id));
        Err((place.error(format!("{what} goes from 0 to {most}, and this is {score}")))
            .help("correct the score; for extra credit, write an [[override]] with `add`"))
    }

    /// Excuses a student whose score in `item`, or whose total, is given as `EX`.
    pub fn excuse(&mut self, id: &str, item: Option<&RubricItem>, reason: &str, place: PolicyLocation) -> Result<()> {
        if let Some(item) = item {
            return Err((place
                .error(format!("a student can be excused from a whole lab, and not from `{}`", item.id)))
            .help("give `EX` as their total"));
        }
        self.student(id, place)?.excused = Some(reason.into());
        Ok(())
    }

    pub fn add_override(
        &mut self,
        id: &str,
        item: Option<String>,
        change: Change,
        comment: &str,
        files: Option<&str>,
        place: PolicyLocation,
    ) -> Result<()> {
        let amount = match change {
            Change::Set(score) => format!("={score}"),
            Change::Add(points) => format!("+{points}"),
        };
        let pin = self.pin(&[id, "override", item.as_deref().unwrap_or(""), &amount, comment], files);
        let overrides = &mut self.student(id, place)?.overrides;
        let sets = |change| matches!(change, Change::Set(_));
        // Two scores for different versions of the files do not conflict. The one for the current files counts.
        let rivals = |other: &&Override| other.item == item && sets(other.change) && !other.pin.differs_from(&pin);
        if let Some(rival) = overrides.iter().find(rivals).filter(|_| sets(change)) {
            // The same score in two sheets is fine, since two TAs may have started from copies of one sheet.
            if matches!(place, PolicyLocation::Row(..)) && rival.change == change {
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

    pub fn pin(&self, words: &[&str], files: Option<&str>) -> Pin {
        let decision = Key::default().value(&words).finish();
        let written = files.map(str::trim).filter(|files| !files.is_empty()).map(str::to_owned);
        Pin { files: written.or_else(|| self.seen.get(&decision).cloned()), decision }
    }

    pub fn student(&mut self, id: &str, place: PolicyLocation) -> Result<&mut StudentDecisions> {
        let Some(id) = self.course.id_of(id) else {
            let guess = nearest(id, self.course.students.keys().copied());
            let fix = guess.map_or("use the id that `grade` prints".into(), |id| format!("did you mean `{id}`?"));
            return Err((place.error(format!("no submission has the id `{id}`")))
                .help(format!("{fix} (for someone who has not handed in yet, name the class list with --roster)")));
        };
        Ok(self.policy.students.entry(id.into()).or_default())
    }
}

impl<'a> Loader<'a> {
    pub fn item(&self, id: &str, place: PolicyLocation) -> Result<&'a RubricItem> {
        let rubric = self.course.rubric;
        rubric.iter().find(|item| item.id == id).ok_or_else(|| {
            (place.error(format!("the rubric has no item `{id}`")))
                .help(suggest(id, rubric.iter().map(|item| item.id.as_str())))
        })
    }
}
