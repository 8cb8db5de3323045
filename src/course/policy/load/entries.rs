//! Checks each entry of `policy.toml`, such as an `[[override]]`, and adds it to the policy.

use toml::Spanned;

use super::loader::{Loader, once};
use crate::course::policy::decisions::{
    AboveMaximum, BankComment, Change, NamedAttempt, Patch, Reviewed, StudentComment,
};
use crate::course::policy::file::{
    AboveMaximumEntry, BankEntry, CommentEntry, CountsEntry, Id, OverrideEntry, PatchEntry, RepairEntry, RulingEntry,
    WrittenScore,
};
use crate::course::policy::location::{PolicyLocation, SourceText};
use crate::course::policy::repair::RepairRuling;
use crate::course::policy::ruling::Ruling;
use crate::course::policy::sources::PolicyFiles;
use crate::model::points::Points;
use crate::model::results::{Comment, MISNAMED, Signature};
use crate::support::error::{Result, suggest};
use crate::support::patch;

/// What the judge calls the mistakes whose cost is spread over all items.
const SPREAD_MISTAKES: [&str; 2] = ["wording", "unset-memory"];

impl Loader<'_> {
    pub fn decisions(&mut self, PolicyFiles { toml, file, diffs, .. }: &PolicyFiles) -> Result<()> {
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
            let reviewed = Reviewed { comment: entry.comment.clone(), saw: entry.saw.clone(), pin };
            self.student(&id, place)?.reviewed.push(reviewed);
        }
        file.repair.iter().try_for_each(|entry| self.repair(toml, entry))?;
        file.bank.iter().try_for_each(|entry| self.bank(toml, entry))?;
        file.comment.iter().try_for_each(|entry| self.comment(toml, entry))?;
        for (entry, diff) in file.patch.iter().zip(diffs) {
            self.patch(toml, entry, diff)?;
        }
        for entry in &file.ruling {
            let ruling = self.ruling(toml, entry)?;
            match &entry.get_ref().student {
                Some(id) => self.student(&id.get_ref().text(), toml.at(id))?.rulings.push(ruling),
                None => self.policy.rulings.push(ruling),
            }
        }
        file.above_maximum.iter().try_for_each(|entry| self.above_maximum(toml, entry))?;
        file.dialect.iter().try_for_each(|entry| self.dialect(entry.get_ref().clone(), toml.at(entry)))
    }

    fn written_override(&mut self, toml: &SourceText, entry: &OverrideEntry) -> Result<()> {
        let (id, place) = (entry.student.get_ref().text(), toml.at(&entry.student));
        self.student(&id, place)?;
        let item = entry.item.as_ref().map(|item| self.item(item.get_ref(), toml.at(item))).transpose()?;
        let change = match (&entry.score, entry.add) {
            (Some(score), None) => match *score.get_ref() {
                WrittenScore::Points(points) => self.score(points, item, toml.at(score))?,
                WrittenScore::Excused => return self.excuse(&id, item, &entry.comment, toml.at(score)),
            },
            (None, Some(points)) => Change::Add(points),
            _ => {
                return Err((place.error("an override needs either `score` or `add`"))
                    .help("write `score = 8` to set the points, or `add = -2` to change them"));
            }
        };
        let item = item.map(|item| item.id.clone());
        self.add_override(&id, item, change, &entry.comment, entry.files.as_deref(), place)
    }

    fn above_maximum(&mut self, toml: &SourceText, entry: &AboveMaximumEntry) -> Result<()> {
        let (place, item) = (toml.at(&entry.student), self.item_id(toml, entry.item.as_ref())?);
        let decided = match (entry.extra_credit, entry.cut) {
            (Some(points), false) => AboveMaximum::ExtraCredit(points),
            (None, true) => AboveMaximum::Cut,
            _ => {
                return Err((place.error("points above the maximum are either extra credit or cut off"))
                    .help("write how many are meant, as in `extra_credit = 2`, or `cut = true`"));
            }
        };
        let all = &mut self.student(&entry.student.get_ref().text(), place)?.above_maximum;
        once(&mut all.insert(item, decided), decided, place, "above_maximum")
    }

    fn patch(&mut self, toml: &SourceText, entry: &PatchEntry, diff: &SourceText) -> Result<()> {
        let (id, place) = (entry.student.get_ref().text(), toml.at(&entry.student));
        patch::parse(&diff.text).map_err(|cause| {
            (toml.at(&entry.file).error(format!("{} is not a unified diff: {cause}", diff.path.display())))
                .help("make it with `diff -u ORIGINAL REPAIRED > FILE` (-ruN for folders), or with `git diff`")
        })?;
        let pin = self.pin(&[&id, "patch", &diff.text, &entry.comment], entry.files.as_deref());
        let patch = Patch { diff: diff.text.clone(), penalty: entry.penalty, comment: entry.comment.clone(), pin };
        once(&mut self.student(&id, place)?.patch, patch, place, "patch")
    }

    fn ruling(&self, toml: &SourceText, entry: &Spanned<RulingEntry>) -> Result<Ruling> {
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
        let is_personal = entry.student.is_some();
        if is_personal && entry.mistake.as_deref() == Some(MISNAMED) {
            return Err(place.error("a ruling on misnamed files holds for the whole class").help("take out `student`"));
        }
        let named = entry.criterion.as_ref().map(|name| (name, self.criterion(name.get_ref(), toml.at(name))));
        let (criterion, signature) = match named {
            None => (None, entry.mistake.clone()),
            Some((_, Ok(criterion))) => (Some(criterion), entry.mistake.clone()),
            // A name such as `account.wording` is not a criterion of the rubric. It means the wording mistake,
            // whichever item that is reported under.
            Some((name, Err(unknown))) => {
                let kind = name.get_ref().rsplit('.').next().unwrap_or("");
                let signature = Signature::of_kind(kind).as_str().to_owned();
                if !SPREAD_MISTAKES.contains(&kind) && entry.mistake.as_ref() != Some(&signature) {
                    return Err(unknown);
                }
                (None, Some(signature))
            }
        };
        Ok(Ruling { is_personal, criterion, signature, cap, comment: entry.comment.clone(), place: place.name() })
    }

    fn dialect(&mut self, mut table: toml::Table, place: PolicyLocation) -> Result<()> {
        let id = table.remove("student").and_then(|id| id.try_into::<Id>().ok());
        let id = id.ok_or_else(|| place.error("this dialect names no student").help("add `student = \"ID\"`"))?;
        table.remove("comment");
        (self.course.check_dialect)(&table).map_err(|cause| {
            place.error(cause.message()).help(cause.next_step().unwrap_or("docs/free-dialogue.md lists the keys"))
        })?;
        once(&mut self.student(&id.text(), place)?.dialect, table, place, "dialect")
    }

    fn criterion(&self, name: &str, place: PolicyLocation) -> Result<(String, String)> {
        let all = || self.course.rubric.iter().flat_map(|item| item.criteria.iter().map(move |c| (&item.id, &c.id)));
        let names: Vec<String> = all().map(|(item, criterion)| format!("{item}.{criterion}")).collect();
        let found = all().zip(&names).find(|(_, known)| *known == name);
        found.map(|((item, criterion), _)| (item.clone(), criterion.clone())).ok_or_else(|| {
            (place.error(format!("the rubric has no criterion `{name}`; write it as ITEM.CRITERION")))
                .help(suggest(name, names.iter().map(String::as_str)))
        })
    }

    pub fn counts(&mut self, toml: &SourceText, entry: &CountsEntry) -> Result<()> {
        let (number, place) = (*entry.attempt.get_ref(), toml.at(&entry.student));
        let named = NamedAttempt {
            number,
            of: entry.of,
            comment: entry.comment.clone(),
            place: toml.at(&entry.attempt).name(),
        };
        once(&mut self.student(&entry.student.get_ref().text(), place)?.attempt, named, place, "counts")
    }

    fn repair(&mut self, toml: &SourceText, entry: &Spanned<RepairEntry>) -> Result<()> {
        let (place, RepairEntry { student, penalty, comment, files }) = (toml.at(entry), entry.get_ref());
        let id = student.as_ref().map(|id| id.get_ref().text());
        let pin =
            self.pin(&[id.as_deref().unwrap_or(""), "repair", comment], files.as_deref().filter(|_| id.is_some()));
        let counted = RepairRuling { penalty: *penalty, comment: comment.clone(), pin };
        match id {
            Some(id) => once(&mut self.student(&id, place)?.repair, counted, place, "repair"),
            None if self.policy.repair.replace(counted).is_none() => Ok(()),
            None => Err(place.error("this is a second [[repair]] for all").help("keep one of the two")),
        }
    }

    fn item_id(&self, toml: &SourceText, item: Option<&Spanned<String>>) -> Result<Option<String>> {
        item.map(|item| Ok(self.item(item.get_ref(), toml.at(item))?.id.clone())).transpose()
    }

    fn bank(&mut self, toml: &SourceText, entry: &BankEntry) -> Result<()> {
        let (id, item) = (entry.id.get_ref().clone(), self.item_id(toml, entry.item.as_ref())?);
        if self.policy.bank.iter().any(|other| other.id == id) {
            return Err(toml.at(&entry.id).error(format!("the bank has a second `{id}`")).help("give it another id"));
        }
        self.policy.bank.push(BankComment { id, text: entry.text.clone(), item, points: entry.points, uses: 0 });
        Ok(())
    }

    fn comment(&mut self, toml: &SourceText, entry: &CommentEntry) -> Result<()> {
        let (id, place) = (entry.student.get_ref().text(), toml.at(&entry.student));
        let (text, item, points) = match (&entry.bank, &entry.text) {
            (Some(name), None) if entry.item.is_none() && entry.points.is_none() => {
                let bank = &mut self.policy.bank;
                let at = bank.iter().position(|banked| banked.id == *name.get_ref()).ok_or_else(|| {
                    (toml.at(name).error(format!("no [[bank]] has the id `{}`", name.get_ref())))
                        .help(suggest(name.get_ref(), bank.iter().map(|banked| banked.id.as_str())))
                })?;
                bank[at].uses += 1;
                (bank[at].text.clone(), bank[at].item.clone(), bank[at].points)
            }
            (None, Some(text)) => {
                (text.clone(), self.item_id(toml, entry.item.as_ref())?, entry.points.unwrap_or_default())
            }
            _ => {
                return Err((place.error("a comment needs either `text` or `bank`"))
                    .help("write `text = \"…\"`; with `bank`, the text, the item and the points are the bank's"));
            }
        };
        let (file, line) = (entry.file.clone(), entry.line);
        let words = entry.bank.as_ref().map_or(&text, Spanned::get_ref);
        let at = format!("{}:{}", file.as_deref().unwrap_or(""), line.unwrap_or(0));
        let pin = self.pin(&[&id, "comment", words, &at], entry.files.as_deref());
        let code = entry.code.as_ref().map(|code| code.trim().to_owned());
        let comment = Comment { text, points, item, file, line, code, ..Comment::default() };
        self.student(&id, place)?.comments.push(StudentComment { comment, pin });
        Ok(())
    }
}
