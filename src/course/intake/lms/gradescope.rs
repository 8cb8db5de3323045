//! Gradescope: a `submission_<id>` folder for each submission, and one YAML file that says whose it is.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};

use jiff::Timestamp;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::course::intake::node::Node;
use crate::course::intake::{Class, Entry, IntakeError, names};
use crate::model::results::Student;
use crate::support::error::{Error, Result};

pub(super) const METADATA: &str = "submission_metadata.yml";

/// What the metadata says about one submission.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Record {
    /// The name of its folder or file.
    pub key: String,
    /// Each with the `id` that the course gave them, if any.
    pub submitters: Vec<Student>,
    pub created: Option<Timestamp>,
}

/// Reads the metadata, or says which submission's record is not YAML.
///
/// The file holds the grader's whole output for every attempt and may be huge, and it may be several YAML documents. So
/// it is cut up by its indentation, and only the submitters go through the YAML parser.
pub fn records(lines: impl Iterator<Item = impl AsRef<str>>) -> std::result::Result<Vec<Record>, String> {
    let mut cut: Vec<(Record, String)> = Vec::new();
    let (mut field_indent, mut in_submitters) = (None, false);
    for line in lines {
        let line = line.as_ref().trim_start_matches('\u{feff}').trim_end();
        let text = line.trim_start_matches(' ');
        let indent = line.len() - text.len();
        if indent == 0 {
            if let Some(key) = text.strip_suffix(':').filter(|key| !key.starts_with('#')) {
                let key = names::decode(key.trim_matches(['"', '\'']).as_bytes());
                cut.push((Record { key, ..Record::default() }, String::new()));
                (field_indent, in_submitters) = (None, false);
            }
            continue;
        }
        let Some((record, submitters)) = cut.last_mut() else { continue };
        if indent == *field_indent.get_or_insert(indent) && !text.starts_with('-') {
            let (field, value) = text.trim_start_matches(':').split_once(':').unwrap_or_default();
            in_submitters = field == "submitters";
            if field == "created_at" {
                record.created = time(value);
            }
        }
        if in_submitters {
            submitters.extend([line, "\n"]);
        }
    }
    let finish = |(record, yaml): (Record, String)| match submitters(&yaml) {
        Ok(submitters) => Ok(Record { submitters, ..record }),
        Err(cause) => Err(format!("the submitters of {} are not valid YAML: {}", record.key, cause.info())),
    };
    cut.into_iter().map(finish).collect()
}

/// A time as Ruby writes it: `2026-02-03 10:15:00.000000000 Z`, perhaps after an anchor or a tag.
fn time(value: &str) -> Option<Timestamp> {
    let mut words = value
        .split_whitespace()
        .filter(|word| !word.starts_with(['&', '!']))
        .map(|word| word.trim_matches(['"', '\'']));
    let (date, rest) = (words.next()?, words.collect::<String>().replace("UTC", "Z"));
    format!("{date} {rest}").trim().parse().ok()
}

/// Reads the submitters from the YAML parser's events. A parsed document would turn the id `0042` into a number.
fn submitters(yaml: &str) -> std::result::Result<Vec<Student>, yaml_rust2::ScanError> {
    let mut parser = Parser::new_from_str(yaml);
    let (mut students, mut depth, mut key) = (Vec::<Student>::new(), 0, None::<String>);
    loop {
        match parser.next_token()?.0 {
            Event::StreamEnd => return Ok(students),
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                (depth, key) = (depth + 1, None);
                students.extend((depth == 3).then(Student::default));
            }
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            Event::Alias(_) => key = None,
            Event::Scalar(text, style, ..) if depth == 3 => {
                let (Some(field), Some(student)) = (key.take(), students.last_mut()) else {
                    key = Some(text);
                    continue;
                };
                let absent =
                    text.trim().is_empty() || (style == TScalarStyle::Plain && ["~", "null"].contains(&&*text));
                let value = (!absent).then(|| names::decode(text.trim().as_bytes()));
                match field.trim_start_matches(':') {
                    "name" => student.name = value,
                    "sid" => student.id = value,
                    "email" => student.email = value,
                    _ => {}
                }
            }
            _ => {}
        }
    }
}

fn read_records(node: &Node) -> Result<Vec<Record>> {
    let read = node.read(|from| {
        let mut failure = None;
        let lines =
            BufReader::new(from).split(b'\n').map_while(|line| line.map_err(|cause| failure = Some(cause)).ok());
        let records = records(lines.map(|line| String::from_utf8_lossy(&line).into_owned()));
        failure.map_or(Ok(records), Err)
    });
    read.map_err(IntakeError::in_download)?.map_err(|cause| {
        Error::input(format!("{METADATA}: {cause}")).help("export the submissions from Gradescope again")
    })
}

pub(super) fn list(children: Vec<Node>, class: &mut Class) -> Result<()> {
    let mut nodes: BTreeMap<String, Node> = children.into_iter().map(|node| (node.name.clone(), node)).collect();
    let mut records = nodes.remove(METADATA).map_or(Ok(Vec::new()), |node| read_records(&node))?;
    class.ignore(METADATA, "Gradescope's list of who handed in what");
    records.sort_by_cached_key(|record| std::cmp::Reverse((record.created, record.key.len(), record.key.clone())));
    let shared = shared_ids(&records);
    let mut entries: BTreeMap<String, Entry> = BTreeMap::new();
    for record in records.iter().filter(|record| !record.submitters.is_empty()) {
        let Some(node) = nodes.remove(&record.key) else {
            class.ignore(&record.key, format!("named in {METADATA}, but not in the download"));
            continue;
        };
        let before = entries.len();
        for submitter in &record.submitters {
            let sid = submitter.id.clone().filter(|id| !shared.contains(id));
            let by_name = || format!("{} ({})", submitter.name.as_deref().unwrap_or("unnamed"), record.key);
            let id = sid.or(submitter.email.clone()).unwrap_or_else(by_name);
            let student = Student {
                id: None,
                submitted: record.created,
                group: (record.submitters.len() > 1).then(|| record.key.clone()),
                came_as: vec![record.key.clone()],
                ..submitter.clone()
            };
            let attempt = Entry { id: id.clone(), student, parts: vec![node.clone().into_part()], ..Entry::default() };
            match entries.get_mut(&id) {
                Some(later) if later.student.came_as != attempt.student.came_as => later.earlier.insert(0, attempt),
                _ => drop(entries.insert(id, attempt)),
            }
        }
        if entries.len() == before {
            class.ignore(&record.key, "an earlier attempt: each of its submitters handed in again");
        }
    }
    for (id, node) in nodes {
        if node.is_folder() && id.starts_with("submission_") && !entries.contains_key(&id) {
            let notes = vec![format!("{METADATA} does not say who handed this in.")];
            entries.insert(id.clone(), Entry { id, parts: vec![node.into_part()], notes, ..Entry::default() });
        } else {
            class.ignore(&id, format!("not named in {METADATA}, so it belongs to no student"));
            class.strays.push(node);
        }
    }
    class.entries.extend(entries.into_values());
    Ok(())
}

/// The student ids that are shared by people with different email addresses. Those people are identified by their
/// addresses instead.
fn shared_ids(records: &[Record]) -> BTreeSet<String> {
    let mut first = BTreeMap::new();
    let people =
        records.iter().flat_map(|record| &record.submitters).filter_map(|who| who.id.as_ref().zip(who.email.as_ref()));
    people.filter(|&(id, email)| *first.entry(id).or_insert(email) != email).map(|(id, _)| id.clone()).collect()
}
