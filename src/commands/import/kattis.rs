//! Reads a problem package in Kattis's format: the legacy one, and that of 2023.

use std::collections::BTreeSet;

use toml::Table;
use yaml_rust2::{Yaml, YamlLoader};

use super::{Course, Folder, Test};
use crate::support::error::{Error, Result};
use crate::support::files::{self, File};

const FLAG_KEYS: [&str; 3] = ["validator_flags", "output_validator_flags", "output_validator_args"];

pub(super) fn is_package(folder: &Folder) -> bool {
    folder.names.iter().any(|name| place(name).is_some() && name.ends_with(".ans"))
}

/// A test's path within `data`, and whether it is secret.
fn place(path: &str) -> Option<(&str, bool)> {
    let within = path.strip_prefix("data/").unwrap_or(path);
    ["sample/", "secret/"].iter().position(|group| within.starts_with(group)).map(|group| (within, group == 1))
}

fn yaml(folder: &Folder, name: &str) -> Result<Yaml> {
    if !folder.names.contains(name) {
        return Ok(Yaml::Null);
    }
    let documents = YamlLoader::load_from_str(&folder.text(name)?).map_err(|cause| {
        Error::input(format!("{} is not YAML: {cause}", folder.root.join(name).display())).help("correct that line")
    })?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// The words of a text, a number or a list.
fn words(value: &Yaml) -> Vec<String> {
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

fn flags(settings: &Yaml) -> Vec<String> {
    FLAG_KEYS.iter().flat_map(|key| words(&settings[*key])).collect()
}

/// The flags of the test at `stem`: the package's, then those of the nearest file of settings that has any.
fn flags_of(folder: &Folder, stem: &str, package: &Yaml) -> Result<Vec<String>> {
    let groups = stem
        .rmatch_indices('/')
        .flat_map(|(at, _)| ["testdata.yaml", "test_group.yaml"].map(|name| format!("{}/{name}", &stem[..at])));
    for name in [format!("{stem}.yaml")].into_iter().chain(groups) {
        let own = flags(&yaml(folder, &name)?);
        if !own.is_empty() {
            return Ok([flags(package), own].concat());
        }
    }
    Ok(flags(package))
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
    let package = yaml(folder, "problem.yaml")?;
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
    }
    if let Some(megabytes) = number(&package["limits"]["memory"]) {
        course.set("limits", "memory_mb", megabytes.ceil() as i64);
    }
    let mut unpaired = Vec::new();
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
        test.files.extend(if own.is_dir() {
            files::read(&own)?
        } else {
            std::collections::BTreeMap::<String, File>::new()
        });
        let (mut settings, relative) = comparison(&flags_of(folder, stem, &package)?);
        test.settings.extend(relative.map(|share| ("relative_tolerance".into(), share.into())));
        settings.extend(is_secret.then(|| ("hidden".into(), true.into())));
        // Tests that are compared alike share an item.
        let item = course.items.iter().position(|item| item.settings == settings).unwrap_or_else(|| {
            let (id, title) = if is_secret { ("secret", "Secret tests") } else { ("sample", "Sample tests") };
            let others = course.items.iter().filter(|item| item.title == title).count();
            let id = if others == 0 { id.into() } else { format!("{id}-{}", others + 1) };
            course.items.push(super::Item { id, title: title.into(), settings, ..Default::default() });
            course.items.len() - 1
        });
        course.add(test, item);
    }
    course.leave_out(&unpaired, "no input goes with it");
    let tops: BTreeSet<&str> = folder.names.iter().filter_map(|name| Some(name.split_once('/')?.0)).collect();
    if kinds.iter().any(|kind| kind == "custom") || tops.contains("output_validator") {
        course.left_out.push("the package's own output validator: only the answer in each .ans file will pass".into());
    }
    let unused: Vec<&str> = tops.into_iter().filter(|top| !["data", "sample", "secret"].contains(top)).collect();
    course.leave_out(&unused, "not tests");
    Ok(course)
}
