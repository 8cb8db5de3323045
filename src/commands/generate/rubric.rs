//! Edits `assignment.toml` for new cases. Its comments and its layout stay.

use std::collections::BTreeSet;
use std::path::PathBuf;

use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value, value};

use crate::commands::review::{self, Recording};
use crate::grade::search::inferred::{Findings, Inferred, Purpose};
use crate::model::assignment::{Assignment, Case, Criterion, CriterionId, Name};
use crate::support::error::{Context, Error, Result};
use crate::support::escape;

/// The points of a new rubric, which its cases share about equally.
const POINTS: usize = 100;
/// The most points that the item for unusual input gets. A spec that asks for such input at all seldom gives it more.
const MOST_UNUSUAL_POINTS: usize = 10;
/// One case in this many is hidden.
const HIDDEN_SHARE: usize = 3;

/// An item of a new rubric.
struct NewItem {
    id: &'static str,
    title: &'static str,
    /// The purpose of its cases; `None` for the hidden ones.
    purpose: Option<Purpose>,
    comment: &'static str,
}

const ITEMS: [NewItem; 4] = [
    NewItem { id: "ordinary", title: "Ordinary input", purpose: Some(Purpose::Ordinary), comment: "" },
    NewItem { id: "boundaries", title: "Boundaries, zeros and ties", purpose: Some(Purpose::Boundary), comment: "" },
    NewItem {
        id: "unusual",
        title: "Unusual or wrong input",
        purpose: Some(Purpose::Unusual),
        comment: "# Your solution has code for this input. If your spec does not ask for that, delete the case or this item.\n",
    },
    NewItem {
        id: "hidden",
        title: "Further input",
        purpose: None,
        comment: "# Students see neither the input nor the output of these cases.\n",
    },
];

pub struct Rubric<'a> {
    assignment: &'a Assignment,
    document: DocumentMut,
    /// The snapshots of alternatives that do not list their case.
    unlisted: BTreeSet<PathBuf>,
}

impl<'a> Rubric<'a> {
    pub fn of(assignment: &'a Assignment) -> Result<Self> {
        Ok(Self {
            assignment,
            document: assignment.text.parse().doing("read assignment.toml")?,
            unlisted: BTreeSet::new(),
        })
    }

    pub fn text(&self) -> String {
        self.document.to_string()
    }

    /// Whether the edited assignment has this snapshot.
    pub fn needs(&self, recording: &Recording) -> bool {
        !self.unlisted.contains(&recording.path)
    }

    /// Makes the items of a new assignment out of its generated cases.
    pub fn replace_items(&mut self, findings: &Findings) -> Result<()> {
        let cases = &findings.cases;
        // Hide the last cases, which are variations. The first ones reach every line and show students what is asked,
        // so they stay visible.
        let usual = (0..cases.len()).rev().filter(|&at| at > 0 && cases[at].purpose != Purpose::Unusual);
        let hidden: Vec<usize> = usual.take(cases.len() / HIDDEN_SHARE).collect();
        let names_of = |item: &NewItem| {
            let is_own = |(at, it): &(usize, &Inferred)| item.purpose == (!hidden.contains(at)).then_some(it.purpose);
            cases.iter().enumerate().filter(is_own).map(|(_, it)| it.case.name.as_str()).collect::<Vec<_>>()
        };
        let mut text = "\n# Each [[item]] is one line of the rubric, and its cases share its points equally.\n\
            # These cases were generated from your solution. Change the titles and the points as you like.\n\
            # To add a case, write cases/NAME.in, name it in an item, and run `framegrade record .`.\n"
            .to_owned();
        text.extend(findings.unreached.iter().map(|it| format!("# No case reaches {}\n", super::text::place(it))));
        let unusual = cases.iter().filter(|it| it.purpose == Purpose::Unusual).count();
        let unusual_points = match POINTS * unusual / cases.len() {
            POINTS => POINTS,
            share => share.min(MOST_UNUSUAL_POINTS),
        };
        let (mut shared, mut given) = (0, 0);
        for (item, names) in ITEMS.iter().map(|item| (item, names_of(item))).filter(|(_, names)| !names.is_empty()) {
            let mut points = unusual_points;
            if item.purpose != Some(Purpose::Unusual) {
                shared += names.len();
                points = (POINTS - unusual_points) * shared / (cases.len() - unusual) - given;
                given += points;
            }
            let NewItem { id, title, comment, .. } = item;
            let list: String = names.into_iter().map(|name| format!("  {},\n", Value::from(name))).collect();
            let hidden = if item.purpose.is_none() { "hidden = true\n" } else { "" };
            text += &format!(
                "\n{comment}[[item]]\nid = \"{id}\"\ntitle = \"{title}\"\npoints = {points}\n{hidden}cases = [\n{list}]\n"
            );
        }
        self.document.remove("item");
        self.document.set_trailing("");
        self.document = (self.text() + &text).parse().doing("write the rubric")?;
        Ok(())
    }

    /// Chooses the criterion for a new case. The first choice is in the item that `init` makes for this `purpose`.
    /// After that, a criterion that looks at whole runs is preferred, then a visible one, and then one that has the
    /// case `like`.
    pub fn place_for(&self, case: &Case, purpose: Purpose, like: &str) -> Option<CriterionId> {
        let assignment = self.assignment;
        let own_item = ITEMS.iter().find(|item| item.purpose == Some(purpose)).map_or("", |item| item.id);
        let is_kin = |name: &Name| assignment.cases.get(name.as_str()).is_some_and(|it| it.calls == case.calls);
        let fits = |(_, it): &(_, &Criterion)| {
            it.check.is_played() && it.check.file().is_none() && it.cases.iter().any(is_kin)
        };
        let rank = |(id, criterion): &(CriterionId, &Criterion)| {
            let item = &assignment.items[id.item];
            (
                item.id != *own_item,
                !self.looks_at_whole_runs(*id),
                item.hidden,
                criterion.cases.iter().all(|it| it != like),
            )
        };
        assignment.criteria().filter(fits).min_by_key(rank).map(|(id, _)| id)
    }

    fn looks_at_whole_runs(&self, id: CriterionId) -> bool {
        self.assignment.items[id.item].written.is_empty() || self.assignment.criterion(id).steps.is_none()
    }

    /// Adds a case to the criterion `wanted`. If that looks only at some steps, the case goes to the nearest one that
    /// makes the same check on all.
    pub fn add_case(&mut self, case: &Case, wanted: Option<CriterionId>) -> Result<()> {
        let assignment = self.assignment;
        let check = |id: CriterionId| format!("{:?}", assignment.criterion(id).check);
        let nearest = |wanted: CriterionId| {
            let alike = assignment
                .criteria()
                .map(|(id, _)| id)
                .filter(|id| self.looks_at_whole_runs(*id) && check(*id) == check(wanted));
            alike.min_by_key(|id| (id.item != wanted.item, *id != wanted))
        };
        let id = wanted.and_then(nearest).ok_or_else(|| {
            Error::input(format!(
                "no criterion of {} can take the new case `{}`",
                assignment.called,
                escape::line(&case.name)
            ))
            .help("add an item or a criterion that has no `steps`, so that it looks at whole runs")
        })?;
        let (item, criterion) = (&assignment.items[id.item], assignment.criterion(id));
        let mut table = nth(self.document.get_mut("item"), id.item);
        let mut names: Vec<&Name> = item.cases.iter().collect();
        if !item.written.is_empty() {
            table = table.and_then(|item| nth(item.get_mut("criterion"), id.index));
            names = criterion.cases.iter().filter(|name| !criterion.hidden_cases.contains(name)).collect();
        }
        let table = table.ok_or_else(|| Error::grader("an item of the rubric is not in assignment.toml"))?;
        // A criterion with no `cases` has those of its item, or the one that is named like itself.
        let listed =
            table.entry("cases").or_insert_with(|| value(names.iter().map(|it| it.as_str()).collect::<Array>()));
        push(listed, &case.name);
        self.add_settings(case)
    }

    /// Writes `[case.NAME]`, if the case is not run like all others.
    pub fn add_settings(&mut self, case: &Case) -> Result<()> {
        let plain = crate::load::cases::without_script(self.assignment, &case.name)?;
        let as_table = |case: &Case| toml::Table::try_from(&case.settings).doing("write a case's settings");
        let (usual, mut own) = (as_table(&plain)?, as_table(case)?);
        own.retain(|key, value| usual.get(key) != Some(value));
        own.extend(
            case.settings.strict.filter(|_| plain.settings.strict.is_none()).map(|it| ("strict".into(), it.into())),
        );
        if own.is_empty() {
            return Ok(());
        }
        let own: DocumentMut = own.to_string().parse().doing("write a case's settings")?;
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        let all = self.document.entry("case").or_insert(Item::Table(implicit));
        let own: Table = own.as_table().clone().into_inline_table().into_table().into_iter().collect();
        all.as_table_like_mut().map(|all| all.insert(&case.name, Item::Table(own)));
        Ok(())
    }

    /// Lists each new case in the alternatives that name their cases and that differ from the reference in it.
    pub fn add_to_alternatives(&mut self, recordings: &[Recording]) {
        let assignment = self.assignment;
        for (index, alternative) in assignment.alternatives.iter().enumerate().filter(|(_, it)| it.cases.is_some()) {
            for own in recordings.iter().filter(|it| it.path == assignment.snapshot_path(&it.case, Some(alternative))) {
                let reference = recordings.iter().find(|it| it.case == own.case);
                let listed = nth(self.document.get_mut("alternative"), index).and_then(|it| it.get_mut("cases"));
                match listed.filter(|_| reference.is_some_and(|it| !review::same(&it.transcript, &own.transcript))) {
                    Some(listed) => push(listed, &own.case),
                    None => drop(self.unlisted.insert(own.path.clone())),
                }
            }
        }
    }
}

/// A table of a list of tables, whether that is written with `[[...]]` or inline.
fn nth(list: Option<&mut Item>, index: usize) -> Option<&mut dyn TableLike> {
    list?.get_mut(index)?.as_table_like_mut()
}

/// Appends a name to a list, on a line of its own if the last one has that.
fn push(list: &mut Item, name: &str) {
    let Some(list) = list.as_array_mut() else { return };
    let before = list.iter().last().and_then(|last| last.decor().prefix()?.as_str()?.rsplit_once('\n'));
    let prefix = before.map_or(" ".into(), |(_, indent)| format!("\n{indent}"));
    list.push_formatted(Value::from(name).decorated(prefix, ""));
}
