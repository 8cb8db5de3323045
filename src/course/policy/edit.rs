//! Changes a policy's text one decision at a time, and keeps its comments and layout.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use toml_edit::{ArrayOfTables, Decor, DocumentMut, Item, RawString, Table, Value};

use crate::support::error::{Context, Error, Result};
use crate::support::files::Key;
use crate::support::saved;

/// Separates the author from the time in the TOML comment above a decision that the desk wrote.
const SIGNED: &str = " at the desk, ";

/// A new policy text is first written to a temporary file. Its name is this prefix and [`DRAFT_LETTERS`] random letters
/// and digits.
const DRAFT_PREFIX: &str = ".policy-";
const DRAFT_LETTERS: usize = 6;

/// One decision: an entry such as `[[override]]`, the table `[late]`, or a key at the top.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Decision {
    pub kind: String,
    pub value: Json,
    /// Who wrote it, and when.
    pub signed: Option<(String, String)>,
}

/// Adds a decision, removes one, or puts one in another's place.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Edit {
    pub old: Option<Decision>,
    pub new: Option<Decision>,
}

impl Decision {
    /// A key of the decision's content. The order of its fields and its signature do not affect it.
    pub fn id(&self) -> String {
        let mut value = self.value.clone();
        value.sort_all_objects();
        Key::default().part(&self.kind).value(&value).finish()[..16].into()
    }

    /// The value of a key as text, since an id may be written as a number.
    pub fn text(&self, key: &str) -> Option<String> {
        self.value.get(key).map(|value| value.as_str().map_or_else(|| value.to_string(), Into::into))
    }

    /// Whether this is an entry such as `[[override]]`, of which a policy can have many, and not a single setting.
    pub fn is_entry(&self) -> bool {
        self.value.is_object() && self.kind != "late"
    }
}

/// The text of a policy. No other desk can change the file while this exists.
pub(crate) struct Draft {
    path: PathBuf,
    /// The file's content when it was read.
    bytes: Vec<u8>,
    document: DocumentMut,
    folder: File,
}

fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    if path.exists() { saved::read_bytes(path) } else { Ok(Vec::new()) }
}

/// Removes the drafts that killed desks left in `folder`. The caller holds the lock, so no desk is writing one.
fn remove_abandoned_drafts(folder: &Path) {
    let is_random = |rest: &str| rest.len() == DRAFT_LETTERS && rest.bytes().all(|byte| byte.is_ascii_alphanumeric());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().strip_prefix(DRAFT_PREFIX).is_some_and(is_random) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn parse(path: &Path, bytes: &[u8]) -> Result<DocumentMut> {
    let text = Some(saved::decode(bytes)).filter(|text| !text.trim().is_empty());
    text.as_deref().unwrap_or("format = 1\n").parse().reading(path)
}

/// The decisions in the policy at `path`.
pub(crate) fn decisions(path: &Path) -> Result<Vec<Decision>> {
    Ok(decisions_of(&parse(path, &bytes_of(path)?)?))
}

fn decisions_of(document: &DocumentMut) -> Vec<Decision> {
    let mut decisions = Vec::new();
    for (kind, item) in document.iter().filter(|(kind, _)| *kind != "format") {
        let decision =
            |value, decor: Option<&Decor>| Decision { kind: kind.into(), value, signed: decor.and_then(signature) };
        match (item, json(item)) {
            (Item::ArrayOfTables(tables), Json::Array(values)) => {
                decisions.extend(tables.iter().zip(values).map(|(table, value)| decision(value, Some(table.decor()))));
            }
            (_, Json::Array(values)) if values.iter().all(Json::is_object) => {
                decisions.extend(values.into_iter().map(|value| decision(value, None)));
            }
            (Item::Table(table), value) => decisions.push(decision(value, Some(table.decor()))),
            (_, value) => decisions.push(decision(value, document.key(kind).map(|key| key.leaf_decor()))),
        }
    }
    decisions
}

impl Draft {
    pub fn open(path: &Path) -> Result<Self> {
        // Resolve a symbolic link, so that saving replaces its target and not the link. The lock is on the folder,
        // because saving replaces the file.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path)).reading(path)?;
        let folder = File::open(path.parent().unwrap_or(&path)).reading(&path)?;
        // Where there are no locks, `save` still notices another writer.
        if folder.lock().is_ok() {
            remove_abandoned_drafts(path.parent().unwrap_or(&path));
        }
        let bytes = bytes_of(&path)?;
        Ok(Self { document: parse(&path, &bytes)?, path, bytes, folder })
    }

    pub fn decisions(&self) -> Vec<Decision> {
        decisions_of(&self.document)
    }

    pub fn text(&self) -> String {
        self.document.to_string()
    }

    /// Makes the edits. An old decision that is not there is passed over.
    pub fn apply(&mut self, edits: &[Edit]) {
        for Edit { old, new } in edits {
            match (old, new) {
                (Some(decision), _) | (_, Some(decision)) if !decision.is_entry() => {
                    self.set(&decision.kind, new.as_ref())
                }
                (Some(old), new) => self.replace(old, new.as_ref()),
                (None, Some(new)) => {
                    let table = self.table_at_end(new);
                    self.entries(&new.kind).push(table);
                }
                (None, None) => {}
            }
        }
    }

    /// Replaces the file in one step, unless someone has changed it since it was read.
    pub fn save(self) -> Result<()> {
        let crlf = self.bytes.windows(2).any(|pair| pair == b"\r\n");
        let text = if crlf { self.text().replace('\n', "\r\n") } else { self.text() };
        // `saved::write` is not used, because the check for another writer must come between writing the draft and
        // renaming it.
        let path = &self.path;
        let mut draft = tempfile::Builder::new();
        draft.prefix(DRAFT_PREFIX).rand_bytes(DRAFT_LETTERS).permissions(fs::Permissions::from_mode(0o666));
        let mut draft = draft.tempfile_in(path.parent().unwrap_or(path)).writing(path)?;
        fs::metadata(path).map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions())).writing(path)?;
        draft.write_all(text.as_bytes()).and_then(|()| draft.as_file().sync_all()).writing(path)?;
        if bytes_of(path)? != self.bytes {
            return Err(Error::input("the policy was edited at the same moment").help("try again"));
        }
        draft.persist(path).writing(path)?;
        let _ = self.folder.sync_all();
        Ok(())
    }

    fn entries(&mut self, kind: &str) -> &mut ArrayOfTables {
        let item = self.document.entry(kind).or_insert(Item::None);
        let tables = std::mem::take(item).into_array_of_tables().unwrap_or_default();
        *item = Item::ArrayOfTables(tables);
        item.as_array_of_tables_mut().expect("it was just made one")
    }

    /// The tables at the top, whatever their kind.
    fn tables(&mut self) -> impl Iterator<Item = &mut Table> {
        self.document.iter_mut().flat_map(|(_, item)| match item {
            Item::Table(table) => vec![table],
            Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
            _ => Vec::new(),
        })
    }

    fn table_at_end(&mut self, decision: &Decision) -> Table {
        let mut table = Table::new();
        table.set_position(Some(last_position(&self.document) + 1));
        table.decor_mut().set_prefix(format!("{}\n", raw(Some(self.document.trailing()))));
        self.document.set_trailing("");
        fill(&mut table, decision);
        table
    }

    fn replace(&mut self, old: &Decision, new: Option<&Decision>) {
        let tables = self.entries(&old.kind);
        let is_theirs = |table: &Table| table.get("student").is_none_or(|id| json(id) == old.value["student"]);
        let is_it = |table: &Table| is_theirs(table) && table_json(table) == old.value;
        let Some(at) = (0..tables.len()).rfind(|&at| tables.get(at).is_some_and(is_it)) else { return };
        match (new, tables.get_mut(at)) {
            (Some(new), Some(table)) => fill(table, new),
            _ => {
                let table = tables.remove(at);
                self.keep_comments(&table);
            }
        }
    }

    /// Sets or removes a setting that a policy has only one of, such as `[late]`.
    fn set(&mut self, kind: &str, new: Option<&Decision>) {
        match (new, self.document.get_mut(kind)) {
            (Some(new), Some(Item::Table(table))) => fill(table, new),
            (Some(new), _) if new.value.is_object() => self.document[kind] = Item::Table(self.table_at_end(new)),
            (Some(new), _) => {
                put(&mut self.document, kind, &new.value);
                self.document.key_mut(kind).into_iter().for_each(|mut key| sign(key.leaf_decor_mut(), new));
            }
            (None, _) => match self.document.remove_entry(kind) {
                Some((_, Item::Table(table))) => self.keep_comments(&table),
                Some((key, item)) => self.keep_comments(&Table::from_iter([(key, item)])),
                None => {}
            },
        }
    }

    /// Keeps the TOML comments that people wrote above and inside a removed table. They stay where the table was.
    fn keep_comments(&mut self, gone: &Table) {
        let inner = gone.iter().flat_map(|(name, item)| {
            [gone.key(name).and_then(|key| key.leaf_decor().prefix()), item.as_value().and_then(|v| v.decor().suffix())]
        });
        let inner = inner.chain([gone.decor().suffix()]).flat_map(|text| raw(text).lines());
        let inner =
            inner.filter(|line| line.contains('#') && !line.contains(SIGNED)).map(|line| format!("{}\n", line.trim()));
        let above = unsigned(gone.decor());
        let above = above.strip_suffix('\n').filter(|rest| rest.is_empty() || rest.ends_with('\n')).unwrap_or(&above);
        let kept: String = [above.to_owned()].into_iter().chain(inner).collect();
        if kept.is_empty() {
            return;
        }
        match self.tables().filter(|table| table.position() > gone.position()).min_by_key(|table| table.position()) {
            Some(next) => {
                let prefix = kept + raw(next.decor().prefix());
                next.decor_mut().set_prefix(prefix);
            }
            None => {
                let trailing = kept + raw(Some(self.document.trailing()));
                self.document.set_trailing(trailing);
            }
        }
    }
}

impl Drop for Draft {
    /// Unlocks explicitly. A child process that has just been forked may still hold the folder open, which would keep
    /// the lock.
    fn drop(&mut self) {
        let _ = self.folder.unlock();
    }
}

fn last_position(table: &Table) -> isize {
    let within = table.iter().filter_map(|(_, item)| match item {
        Item::Table(table) => Some(last_position(table)),
        Item::ArrayOfTables(tables) => tables.get(tables.len().checked_sub(1)?).map(last_position),
        _ => None,
    });
    within.chain(table.position()).max().unwrap_or(0)
}

/// Updates `table` to match `decision`. A key whose value is unchanged keeps its formatting.
fn fill(table: &mut Table, decision: &Decision) {
    table.retain(|key, _| decision.value.get(key).is_some());
    decision.value.as_object().into_iter().flatten().for_each(|(key, value)| put(table, key, value));
    sign(table.decor_mut(), decision);
}

fn put(table: &mut Table, key: &str, value: &Json) {
    let item = table.entry(key).or_insert(Item::None);
    if json(item) != *value {
        let mut new = toml(value);
        item.as_value().into_iter().for_each(|old| *new.decor_mut() = old.decor().clone());
        *item = Item::Value(new);
    }
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or("")
}

fn signature(decor: &Decor) -> Option<(String, String)> {
    let (who, when) = raw(decor.prefix()).lines().find_map(|line| line.strip_prefix("# ")?.rsplit_once(SIGNED))?;
    Some((who.into(), when.into()))
}

fn unsigned(decor: &Decor) -> String {
    raw(decor.prefix()).split_inclusive('\n').filter(|line| !line.contains(SIGNED)).collect()
}

fn sign(decor: &mut Decor, decision: &Decision) {
    let comment = decision.signed.as_ref().map(|(who, when)| format!("# {who}{SIGNED}{when}\n"));
    decor.set_prefix(unsigned(decor) + comment.as_deref().unwrap_or(""));
}

fn table_json(table: &Table) -> Json {
    table.iter().map(|(key, item)| (key, json(item))).collect()
}

fn json(item: &Item) -> Json {
    match item {
        Item::None => Json::Null,
        Item::Table(table) => table_json(table),
        Item::ArrayOfTables(tables) => tables.iter().map(table_json).collect(),
        Item::Value(value) => value_json(value),
    }
}

fn value_json(value: &Value) -> Json {
    match value {
        Value::String(text) => text.value().as_str().into(),
        Value::Integer(number) => (*number.value()).into(),
        Value::Float(number) => (*number.value()).into(),
        Value::Boolean(flag) => (*flag.value()).into(),
        Value::Datetime(time) => time.value().to_string().into(),
        Value::Array(values) => values.iter().map(value_json).collect(),
        Value::InlineTable(table) => table.iter().map(|(key, value)| (key, value_json(value))).collect(),
    }
}

fn toml(value: &Json) -> Value {
    match value {
        Json::Null => "".into(),
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().unwrap_or(0.0).into(), Into::into),
        Json::String(text) => text.into(),
        Json::Array(values) => values.iter().map(toml).collect(),
        Json::Object(values) => values.iter().map(|(key, value)| (key.as_str(), toml(value))).collect(),
    }
}
