//! Reads a problem package in Kattis's format: the legacy one, and those of 2023 and 2025.

use std::collections::{BTreeMap, BTreeSet};

use toml::Table;
use yaml_rust2::Yaml;

use super::kattis_groups::Groups;
use super::{Course, Criterion, Folder, Item, Test};
use crate::support::error::{Error, Result};
use crate::support::files;

const FLAG_KEYS: [&str; 3] = ["validator_flags", "output_validator_flags", "output_validator_args"];

pub(super) fn is_package(folder: &Folder) -> bool {
    let has_data = folder.names.contains("problem.yaml") && folder.names.iter().any(|name| place(name).is_some());
    has_data || folder.names.iter().any(|name| place(name).is_some() && name.ends_with(".ans"))
}

/// A test's path within `data`, and whether it is secret.
fn place(path: &str) -> Option<(&str, bool)> {
    let within = path.strip_prefix("data/").unwrap_or(path);
    ["sample/", "secret/"].iter().position(|group| within.starts_with(group)).map(|group| (within, group == 1))
}

/// The words of a text, a number or a list.
pub(super) fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => text.split_whitespace().map(Into::into).collect(),
        Yaml::Integer(number) => vec![number.to_string()],
        Yaml::Array(values) => values.iter().flat_map(words).collect(),
        _ => Vec::new(),
    }
}

fn number(value: &Yaml) -> Option<f64> {
    words(value).first()?.parse().ok().filter(|number: &f64| *number > 0.0 && *number < 80_000.0)
}

/// The value of one of `keys` for a test or a group, from the nearest file of settings that has one.
pub(super) fn setting(folder: &Folder, path: &str, keys: &[&str]) -> Result<Yaml> {
    let groups = path.rmatch_indices('/').map(|(at, _)| &path[..=at]).chain([""]);
    let of_groups = groups.flat_map(|group| ["testdata.yaml", "test_group.yaml"].map(|name| format!("{group}{name}")));
    for name in [format!("{path}.yaml")].into_iter().chain(of_groups) {
        let own = folder.yaml(&name)?;
        if let Some(value) = keys.iter().map(|key| &own[*key]).find(|value| !value.is_badvalue()) {
            return Ok(value.clone());
        }
    }
    Ok(Yaml::Null)
}

/// The validator's flags for the test at `stem`: the package's, then its own.
fn flags_of(folder: &Folder, stem: &str, package: &Yaml) -> Result<Vec<String>> {
    let own = words(&setting(folder, stem, &FLAG_KEYS)?);
    Ok(FLAG_KEYS.iter().flat_map(|key| words(&package[*key])).chain(own).collect())
}

/// The program's arguments for the test at `stem`. One of a list may hold a blank.
fn arguments_of(folder: &Folder, stem: &str) -> Result<Vec<String>> {
    let argument = |value: &Yaml| value.as_str().map_or_else(|| words(value).join(" "), String::from);
    Ok(match setting(folder, stem, &["args"])? {
        Yaml::Array(values) => values.iter().map(argument).collect(),
        other => words(&other),
    })
}

/// Gives the points to the groups of a problem of the type `scoring`. `cases` has each test's case and its item.
fn score_by_groups(
    folder: &Folder,
    package: &Yaml,
    cases: &BTreeMap<String, (String, usize)>,
    course: &mut Course,
) -> Result<()> {
    // A package of the draft of 2023 may still score in the legacy way.
    let scores_as_before = |name| folder.text(name).is_ok_and(|text| text.contains("accept_score"));
    let is_recent = words(&package["problem_format_version"]).iter().any(|version| version.starts_with("20"))
        && !folder.called("testdata.yaml").map(String::as_str).any(scores_as_before);
    let mut groups = Groups { folder, tests: cases.keys().cloned().collect(), is_recent, lost: BTreeSet::new() };
    let root = if cases.keys().all(|path| path.starts_with("data/")) { "data/" } else { "" };
    let (mut exact, mut given) = (0.0, 0.0);
    for share in groups.shares(root)? {
        // Rounding the running total keeps the points adding up to the whole.
        exact += share.points;
        let points = (exact * 100.0).round() / 100.0 - given;
        given += points;
        let name = share.name.strip_prefix(root).unwrap_or(&share.name);
        let names = share.tests.iter().map(|test| cases[test].0.clone()).collect();
        let title = format!("{} `{name}`", if cases.contains_key(&share.name) { "Test" } else { "Group" });
        let item = cases[&share.tests[0]].1;
        if share.tests.iter().any(|test| cases[test].1 != item) {
            groups.lost.insert(format!("the validator's flags within {name}, where those of its first test hold"));
        }
        course.items[item].criteria.push(Criterion::new(name, &title, points, "cases", names));
    }
    course.items.iter_mut().for_each(|item| item.cases.clear());
    course.left_out.extend(groups.lost);
    if ["scoring", "grading"].iter().any(|key| package[*key]["objective"].as_str() == Some("min")) {
        course.left_out.push("`objective: min`: here a higher score is the better one".into());
    }
    Ok(())
}

/// The keys of an item that compares as the default validator does with these flags, and the relative tolerance.
fn comparison(flags: &[String]) -> (Table, Option<f64>) {
    let has = |flag: &str| flags.iter().any(|own| own == flag);
    let value = |flag: &str| {
        let mut pairs = flags.windows(2).rev().filter(|pair| pair[0] == flag || pair[0] == "float_tolerance");
        pairs.next()?[1].parse::<f64>().ok().filter(|tolerance| *tolerance >= 0.0)
    };
    let spacing = if has("space_change_sensitive") { "line-ends" } else { "spacing" };
    let leniency: Vec<&str> = [spacing].into_iter().chain((!has("case_sensitive")).then_some("case")).collect();
    let mut keys = Table::from_iter([("leniency".into(), leniency.into())]);
    keys.extend(value("float_absolute_tolerance").map(|tolerance| ("tolerance".into(), tolerance.into())));
    (keys, value("float_relative_tolerance"))
}

pub(super) fn read(folder: &Folder) -> Result<Course> {
    let package = folder.yaml("problem.yaml")?;
    let kinds = [words(&package["validation"]), words(&package["type"])].concat();
    if let Some(kind) =
        kinds.iter().find(|kind| ["interactive", "multi-pass", "submit-answer"].contains(&kind.as_str()))
    {
        return Err(Error::input(format!(
            "{} is a problem of the type `{kind}`, which has no expected outputs",
            folder.root.display()
        ))
        .help("start it with `framegrade init`, and write its validator as a [referee]"));
    }
    let mut course = Course { kind: "a Kattis problem package".into(), ..Course::default() };
    course.set("run", "strict", true);
    let title = package["name"].as_str().or(package["name"]["en"].as_str());
    course.settings.extend(title.map(|title| ("title".into(), title.into())));
    let written_limit = std::fs::read_to_string(folder.root.join(".timelimit")).map_or(Yaml::Null, Yaml::String);
    if let Some(seconds) = number(&package["limits"]["time_limit"]).or(number(&written_limit)) {
        course.set("limits", "cpu_seconds", seconds);
    } else {
        course
            .notes
            .push("Kattis works out the time limit from the accepted solutions; set [limits] `cpu_seconds`".into());
    }
    let limits = package["limits"].as_hash().into_iter().flatten().filter_map(|(key, _)| key.as_str());
    let unread: Vec<&str> = limits.filter(|key| !["time_limit", "memory"].contains(key)).collect();
    course.leave_out(&unread, "this limit of problem.yaml");
    if let Some(megabytes) = number(&package["limits"]["memory"]) {
        course.set("limits", "memory_mb", megabytes.ceil() as i64);
    }
    let (mut unpaired, mut cases) = (Vec::new(), BTreeMap::new());
    for (path, (within, is_secret)) in folder.names.iter().filter_map(|path| Some((path, place(path)?))) {
        let Some(stem) = path.strip_suffix(".in").filter(|_| !path.contains(".files/")) else {
            unpaired.extend(
                path.strip_suffix(".ans").filter(|stem| !folder.names.contains(&format!("{stem}.in"))).map(|_| path),
            );
            continue;
        };
        let answer = format!("{stem}.ans");
        let expected = folder.names.contains(&answer).then(|| folder.text(&answer)).transpose()?;
        let mut test = Test {
            name: within.trim_end_matches(".in").into(),
            input: folder.text(path)?,
            expected,
            ..Test::default()
        };
        let own = folder.root.join(format!("{stem}.files"));
        if own.is_dir() {
            test.files = files::read(&own)?;
        }
        let arguments = arguments_of(folder, stem)?;
        test.settings.extend((!arguments.is_empty()).then(|| ("args".into(), arguments.into())));
        let (mut settings, relative) = comparison(&flags_of(folder, stem, &package)?);
        test.settings.extend(relative.map(|share| ("relative_tolerance".into(), share.into())));
        settings.extend(is_secret.then(|| ("hidden".into(), true.into())));
        // Tests that are compared alike share an item.
        let item = course.items.iter().position(|item| item.settings == settings).unwrap_or_else(|| {
            let (id, title) = if is_secret { ("secret", "Secret tests") } else { ("sample", "Sample tests") };
            let others = course.items.iter().filter(|item| item.title == title).count();
            let id = if others == 0 { id.into() } else { format!("{id}-{}", others + 1) };
            course.items.push(Item { id, title: title.into(), settings, ..Default::default() });
            course.items.len() - 1
        });
        cases.insert(stem.to_owned(), (course.add(test, item), item));
    }
    if !cases.keys().any(|path| place(path).is_some_and(|(_, is_secret)| is_secret)) {
        course.left_out.push("data/secret: it has no tests; if a script makes them, run that first".into());
    }
    if kinds.iter().any(|kind| kind == "scoring") {
        score_by_groups(folder, &package, &cases, &mut course)?;
    } else {
        course.notes.push("Kattis accepts a program only if it passes every test; here each test has a point".into());
    }
    course.name_unknown_encodings(folder, cases.keys().map(|stem| format!("{stem}.in")));
    course.leave_out(&unpaired, "no input goes with it");
    let tops: BTreeSet<&str> = folder.names.iter().filter_map(|name| Some(name.split_once('/')?.0)).collect();
    if kinds.iter().any(|kind| kind == "custom")
        || tops.contains("output_validator")
        || package["validation"].is_badvalue() && tops.contains("output_validators")
    {
        course.left_out.push("the package's own output validator: only the answer in each .ans file will pass".into());
    }
    if tops.contains("include") {
        course
            .left_out
            .push("include: Kattis adds these files to each submission; name them in [build] `replace`".into());
    }
    let unused: Vec<&str> =
        tops.into_iter().filter(|top| !["data", "sample", "secret", "include"].contains(top)).collect();
    course.leave_out(&unused, "not tests");
    Ok(course)
}
