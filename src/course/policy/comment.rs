//! Comments by course staff, and the bank of those that are used again and again.

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::Pin;
use super::file::Id;
use super::load::Loader;
use super::sources::Source;
use crate::model::points::Points;
use crate::model::results::Comment;
use crate::support::error::{Result, suggest};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BankEntry {
    id: Spanned<String>,
    text: String,
    item: Option<Spanned<String>>,
    #[serde(default)]
    points: Points,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CommentEntry {
    student: Spanned<Id>,
    bank: Option<Spanned<String>>,
    text: Option<String>,
    item: Option<Spanned<String>>,
    points: Option<Points>,
    file: Option<String>,
    line: Option<usize>,
    code: Option<String>,
    files: Option<String>,
}

/// A comment that many get. Each of them gets what it says now.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Banked {
    pub id: String,
    pub text: String,
    pub item: Option<String>,
    pub points: Points,
    /// How many times it was given.
    pub uses: usize,
}

/// A comment that one student was given.
#[derive(Debug)]
pub(super) struct Given {
    pub comment: Comment,
    pub pin: Pin,
}

impl Loader<'_> {
    fn item_id(&self, toml: &Source, item: Option<&Spanned<String>>) -> Result<Option<String>> {
        item.map(|item| Ok(self.item(item.get_ref(), toml.at(item))?.id.clone())).transpose()
    }

    pub fn bank(&mut self, toml: &Source, entry: &BankEntry) -> Result<()> {
        let (id, item) = (entry.id.get_ref().clone(), self.item_id(toml, entry.item.as_ref())?);
        if self.policy.bank.iter().any(|other| other.id == id) {
            return Err(toml.at(&entry.id).error(format!("the bank has a second `{id}`")).help("give it another id"));
        }
        self.policy.bank.push(Banked { id, text: entry.text.clone(), item, points: entry.points, uses: 0 });
        Ok(())
    }

    pub fn comment(&mut self, toml: &Source, entry: &CommentEntry) -> Result<()> {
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
        let comment = Comment { text, points, item, file, line, code, earlier: false };
        self.student(&id, place)?.comments.push(Given { comment, pin });
        Ok(())
    }
}
