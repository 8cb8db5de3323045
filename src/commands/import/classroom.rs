//! Reads GitHub Classroom's `autograding.json`.

use std::path::Path;

use serde_json::Value;

use super::{Course, Folder, Item, Test, slug, suites};
use crate::languages::Language;
use crate::model::assignment::Pattern;
use crate::support::error::{Error, Result};
use crate::support::escape::quote;
use crate::support::files::{self, File};
use crate::support::saved;

const INTERPRETERS: [&str; 4] = ["python", "python3", "py", "java"];

pub(super) fn read(folder: &Folder, path: &Path) -> Result<Course> {
    let text = saved::read(path)?;
    let json: Value = serde_json::from_str(&text).map_err(|cause| {
        let offset = text.split_inclusive('\n').take(cause.line().saturating_sub(1)).map(str::len).sum::<usize>();
        Error::at(path, &text, offset + cause.column().saturating_sub(1), format!("this is not JSON: {cause}"))
            .help("correct this line")
    })?;
    let tests = json["tests"].as_array().ok_or_else(|| {
        Error::input(format!("{} has no list `tests`", path.display()))
            .help("name GitHub Classroom's own autograding.json")
    })?;
    let points_of = |test: &Value| test["points"].as_f64().or_else(|| test["points"].as_str()?.trim().parse().ok());
    let has_points = tests.iter().any(|test| points_of(test).is_some_and(|points| points > 0.0));
    let mut course = Course { kind: "GitHub Classroom's autograding.json".into(), ..Course::default() };
    for (test, number) in tests.iter().zip(1..) {
        let title =
            test["name"].as_str().filter(|name| !name.trim().is_empty()).map_or(format!("Test {number}"), Into::into);
        let mut id = slug(&title).to_lowercase();
        if course.items.iter().any(|item| item.id == id) {
            id += &format!("-{number}");
        }
        let points = if has_points { points_of(test).unwrap_or(0.0).max(0.0) } else { 1.0 };
        let mut item =
            Item { id: id.clone(), title, points: Some((points * 100.0).round() / 100.0), ..Item::default() };
        let run = test["run"].as_str().unwrap_or("");
        if let Some(keys) = suites::of_command(folder, run, &mut course)? {
            item.settings = keys;
            course.items.push(item);
            continue;
        }
        match read_test(folder, test, &mut item)? {
            Ok(test) => {
                course.items.push(item);
                course.add(Test { name: id, ..test }, course.items.len() - 1);
            }
            Err(why) => course.left_out.push(format!("{} ({points} points): {why}", quote(&item.title))),
        }
    }
    course.notes.push(
        "the commands in `setup` and `run` are not run: a submission is built and started in the usual way".into(),
    );
    Ok(course)
}

/// A test of input and output, or why it cannot be taken.
fn read_test(folder: &Folder, json: &Value, item: &mut Item) -> Result<Result<Test, String>> {
    let text = |key: &str| {
        json[key]
            .as_str()
            .map(|text| text.replace("\r\n", "\n"))
            .or(json[key].as_number().map(ToString::to_string))
            .unwrap_or_default()
    };
    let (run, output) = (text("run"), text("output"));
    if output.is_empty() {
        return Ok(Err(format!("it expects no output, only that {} succeeds", quote(&run))));
    }
    let mut test = Test { input: text("input"), expected: Some(output.clone()), ..Test::default() };
    let words = shlex::split(&run).unwrap_or_default();
    let mut words = words.rsplit(|word| word == "&&" || word == ";").next().unwrap_or_default().to_vec();
    let own = |word: &String| files::normal(word).filter(|name| folder.names.contains(name));
    if let Some((at, name)) =
        words.windows(2).enumerate().find_map(|(at, pair)| Some((at, own(&pair[1]).filter(|_| pair[0] == "<")?)))
    {
        test.input = folder.text(&name)?;
        words.drain(at..at + 2);
    }
    let is_interpreted = words.first().is_some_and(|first| INTERPRETERS.contains(&first.as_str()));
    let program = (1..words.len())
        .find(|&at| !words[at].starts_with('-') && !["-cp", "-classpath"].contains(&words[at - 1].as_str()));
    let program = if is_interpreted {
        program
    } else {
        words
            .first()
            .filter(|first| first.contains('/') && !first.ends_with(".sh") || words == ["make", "run"])
            .map(|_| 0)
    };
    let is_plain = !words.iter().any(|word| {
        ["-c", "-m"].contains(&word.as_str()) && is_interpreted || ["|", "<", ">", "||"].contains(&word.as_str())
    });
    let Some(program) = program.filter(|_| is_plain) else {
        return Ok(Err(format!("{} does more than start the student's program", quote(&run))));
    };
    let args = if words[0] == "make" { &[][..] } else { &words[program + 1..] };
    test.settings.extend((!args.is_empty()).then(|| ("args".into(), args.to_vec().into())));
    for name in args.iter().filter_map(own).filter(|name| Language::of(name).is_none()) {
        test.files.insert(name.clone(), File::new(saved::read_bytes(&folder.root.join(name))?));
    }
    match text("comparison").to_lowercase().as_str() {
        "exact" => {
            test.settings.insert("strict".into(), true.into());
            item.settings.insert("leniency".into(), vec!["line-ends"].into());
        }
        "included" | "contains" | "" => drop(test.settings.insert("includes".into(), output.trim().into())),
        "regex" => {
            let pattern = format!("(?-i){output}");
            if Pattern::new(&pattern).is_err() {
                return Ok(Err(format!("{} is not a regular expression that framegrade reads", quote(&output))));
            }
            test.settings.insert("matches".into(), pattern.into());
        }
        other => return Ok(Err(format!("the comparison {} is not known", quote(other)))),
    }
    Ok(Ok(test))
}
