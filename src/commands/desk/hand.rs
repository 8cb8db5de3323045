//! Grading by hand, one student after another, with or without their names.

use serde::Serialize;
use serde_json::{Value, json};

use super::claims::{self, Claim};
use super::describe::{self, DecisionView};
use super::http::Query;
use super::mask::{KnownName, NameMask};
use super::{DeskState, random_key};
use crate::course::policy::HandGrade;
use crate::course::policy::edit::Decision;
use crate::model::points::Points;
use crate::model::results::{Detail, DoubtKind, Results, RubricItem, Submission};
use crate::support::error::Result;
use crate::support::files::Key;

/// An opaque id for a student, for pages that must not name them.
pub(super) fn handle(results: &Results, id: &str) -> String {
    Key::default().part(&results.assignment).part(id).finish()[..16].into()
}

/// The index in the results of the student with this id or handle.
pub(super) fn find(view: &DeskState, named: &str) -> Option<usize> {
    let results = &view.scored.results;
    view.find(named).or_else(|| results.submissions.iter().position(|result| handle(results, &result.id) == named))
}

/// The items that a person grades.
pub(super) fn items(results: &Results) -> impl Iterator<Item = &RubricItem> {
    results.rubric.iter().filter(|item| item.by_hand && item.points > Points::ZERO)
}

/// Whether `result` waits for a grade in `item`: it has none, or one that was given for other files.
pub(super) fn waits(view: &DeskState, result: &Submission, item: &RubricItem) -> bool {
    match view.scored.policy.hand_grade(result, item) {
        HandGrade { is_given: false, .. } => result.has_doubt(&DoubtKind::NoGrade),
        HandGrade { is_outdated, .. } => is_outdated && result.has_doubt(&DoubtKind::FilesChanged),
    }
}

/// What the comments on the `item` of `result` add up to.
pub(super) fn commented(result: &Submission, item: &RubricItem) -> Points {
    result.comments.iter().filter(|given| given.item.as_ref() == Some(&item.id)).map(|given| given.points).sum()
}

/// A student in the list on the "By hand" page.
#[derive(Serialize)]
pub(super) struct Listed {
    pub handle: String,
    pub called: String,
    waits: bool,
    /// The name of another grader who has this student open.
    with: Option<String>,
    /// Their place in the results.
    #[serde(skip)]
    index: usize,
}

impl Listed {
    /// The class in the order in which it is graded. If `blind`, the students are sorted by handle and numbered, so
    /// that the order reveals nothing about them.
    pub fn all(results: &Results, blind: bool) -> Vec<Self> {
        let listed = results.submissions.iter().enumerate().map(|(index, result)| Self {
            handle: handle(results, &result.id),
            called: result.student.name.as_ref().unwrap_or(&result.id).clone(),
            waits: false,
            with: None,
            index,
        });
        let mut all: Vec<Self> = listed.collect();
        if blind {
            all.sort_by(|a, b| a.handle.cmp(&b.handle));
            (1..).zip(&mut all).for_each(|(number, student)| student.called = format!("Student {number}"));
        }
        all
    }
}

/// One grader's pass through the class, for one item.
#[derive(Serialize)]
pub(super) struct Sitting<'a> {
    item: &'a RubricItem,
    items: Vec<&'a RubricItem>,
    /// Another item in which some student still needs a grade.
    next_item: Option<&'a RubricItem>,
    /// Names the browser's tab in [`claims`].
    tab: String,
    all: Vec<Listed>,
    /// The index in `all` of the student who is shown. `None` if nobody is left for this grader.
    at: Option<usize>,
    done: usize,
}

/// What the "By hand" page shows for one student.
#[derive(Serialize)]
pub(super) struct Turn<'a> {
    #[serde(flatten)]
    sitting: Sitting<'a>,
    handle: String,
    known_name: KnownName,
    grade: HandGrade,
    /// The fields of the decision that a save would replace.
    saw: Value,
    /// The score comes from a sheet, which the desk does not write.
    is_from_sheet: bool,
    bank: Vec<BankOption>,
    comments: Vec<DecisionView>,
    /// What the comments on this item add up to.
    commented: Points,
}

#[derive(Serialize)]
struct BankOption {
    #[serde(flatten)]
    said: DecisionView,
    uses: usize,
    /// The ids of the decisions that give this comment to this student.
    given: Vec<String>,
}

impl<'a> Sitting<'a> {
    /// Chooses a student and claims them for this tab. That is the student whom the query's `at` names. Without `at`,
    /// it is the next student after the query's `after` who needs a grade and whom no other grader has open.
    ///
    /// Returns `None` if nothing is graded by hand, or nobody handed in.
    pub fn open(view: &'a DeskState, query: &Query, blind: bool) -> Result<Option<Self>> {
        let results = &view.scored.results;
        let items: Vec<&RubricItem> = items(results).collect();
        let is_open = |item: &&RubricItem| results.submissions.iter().any(|result| waits(view, result, item));
        let named = items.iter().copied().find(|item| Some(&item.id) == query.get("item"));
        let item = named.or_else(|| items.iter().copied().find(is_open)).or(items.first().copied());
        let Some(item) = item.filter(|_| !results.submissions.is_empty()) else { return Ok(None) };
        let mut all = Listed::all(results, blind);
        all.iter_mut().for_each(|student| student.waits = waits(view, &results.submissions[student.index], item));
        let place = |key| {
            let index = find(view, query.get(key)?)?;
            all.iter().position(|student| student.index == index)
        };
        let (asked, after) = (place("at"), place("after"));
        let tab = query.get("tab").cloned().map_or_else(random_key, Ok)?;
        let at = claims::update(&view.folder.dir, |claims| {
            let own = claims.extract_if(.., |claim| claim.tab == tab).last();
            for student in &mut all {
                let claim = claims.iter().find(|claim| claim.item == item.id && claim.student == student.handle);
                student.with = claim.map(|claim| claim.by.clone());
            }
            let mut in_turn = (0..all.len()).cycle().skip(after.map_or(0, |at| at + 1)).take(all.len());
            let next = in_turn.find(|&at| all[at].waits && all[at].with.is_none());
            // If the whole class is graded already, start at the first student, so that the grader can look through the
            // grades.
            let looks = after.is_none() && all.iter().all(|student| !student.waits);
            let at = asked.or(next).or(looks.then_some(0))?;
            let by = own.map_or_else(describe::user, |own| own.by);
            let (tab, item, student) = (tab.clone(), item.id.clone(), all[at].handle.clone());
            claims.push(Claim { tab, item, student, by, heard: claims::now() });
            Some(at)
        });
        let next_item = items.iter().copied().filter(|other| other.id != item.id).find(is_open);
        let done = all.iter().filter(|student| !student.waits).count();
        Ok(Some(Self { item, items, next_item, tab, all, at, done }))
    }

    /// Where the student who is shown stands in the list.
    pub fn at(&self) -> Option<usize> {
        self.at
    }

    /// The page's data for the student at index `at` of the list, with their details.
    pub fn turn(self, view: &DeskState, at: usize, blind: bool) -> Result<(Turn<'a>, Detail)> {
        let (student, item, scored) = (&self.all[at], self.item, &view.scored);
        let result = &scored.results.submissions[student.index];
        let mut detail = view.folder.detail(scored, student.index)?;
        let mask = if blind { NameMask::in_class(result, &scored.results) } else { NameMask::default() };
        let own = || view.decisions_on(&result.id);
        let offered = view.decisions.iter().filter(|decision| decision.kind == "bank").zip(&scored.policy.bank);
        let offered = offered.filter(|(_, banked)| banked.item.as_ref().is_none_or(|own| *own == item.id));
        let bank = offered.map(|(decision, banked)| BankOption {
            said: describe::decision(decision, scored),
            uses: banked.uses,
            given: own().filter(|own| own.text("bank").as_ref() == Some(&banked.id)).map(Decision::id).collect(),
        });
        let file_names = mask.file_names(detail.sources.keys());
        let comment = |decision: &Decision| {
            let mut placed = view.with_current_place(decision, &detail);
            let file = placed.text("file").and_then(|file| file_names.get(&file));
            placed.value["file"] = json!(file);
            let said = describe::decision(&placed, scored);
            DecisionView { id: decision.id(), what: mask.over(&said.what), student: None, value: Value::Null, ..said }
        };
        let comments = own().filter(|decision| decision.kind == "comment").map(comment).collect();
        let grade = scored.policy.hand_grade(result, item);
        let is_set = |own: &&Decision| {
            let score = own.value["score"].as_f64().and_then(Points::exact);
            own.text("item").as_ref() == Some(&item.id) && score.is_some() && score == grade.score
        };
        let saw = own().find(is_set).map(|set| json!({"score": set.value["score"]}));
        if blind {
            detail = mask.over_detail(detail, student.called.clone())?;
        }
        let turn = Turn {
            handle: student.handle.clone(),
            known_name: KnownName::of(&result.student),
            is_from_sheet: saw.is_none() && grade.score.is_some() && !grade.is_outdated,
            saw: saw.unwrap_or(json!({"score": null})),
            grade,
            bank: bank.collect(),
            comments,
            commented: commented(result, item),
            sitting: self,
        };
        Ok((turn, detail))
    }
}
