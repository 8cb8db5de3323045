//! Reads `vpl_evaluate.cases`, of Moodle's Virtual Programming Lab.

use toml::{Table, Value};

use super::{Course, Criterion, Folder, Item, Test, slug};
use crate::build::names;
use crate::model::assignment::Pattern;
use crate::support::error::{Error, Result};
use crate::support::escape::{first_few, quote};

pub const FILE: &str = "vpl_evaluate.cases";
/// VPL's highest grade, unless the activity sets another in Moodle.
const MOST: f64 = 10.0;
const TAGS: [&str; 16] = [
    "case",
    "input",
    "output",
    "gradereduction",
    "inputend",
    "outputend",
    "failmessage",
    "programarguments",
    "programtorun",
    "expectedexitcode",
    "variation",
    "timelimit",
    "passmessage",
    "failoutputmessage",
    "failexitcodemessage",
    "timeoutmessage",
];

/// A case's tags, each with its value. A tag such as `output` may repeat.
#[derive(Default, Clone)]
struct Case(Vec<(String, String)>);

impl Case {
    fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(own, _)| own == tag).map(|(_, value)| value.as_str())
    }

    fn last<'a>(&'a self, tag: &'a str) -> Option<&'a str> {
        self.all(tag).last().map(str::trim).filter(|value| !value.is_empty())
    }
}

/// `Grade reduction = 2` gives `gradereduction` and ` 2`.
fn tag_of(line: &str) -> Option<(String, &str)> {
    let (name, value) = line.split_once('=')?;
    let name = name.split_whitespace().collect::<String>().to_lowercase();
    TAGS.contains(&name.as_str()).then_some((name, value))
}

/// The cases, and the numbers of the lines that mean nothing. Tags before the first case hold for all.
fn parse(text: &str) -> (Vec<Case>, Vec<String>) {
    let (mut cases, mut shared, mut unknown) = (Vec::<Case>::new(), Case::default(), Vec::new());
    let (mut ends, mut lines) = (Case::default(), text.lines().zip(1..).peekable());
    while let Some((line, number)) = lines.next() {
        let Some((tag, value)) = tag_of(line) else {
            unknown
                .extend((line.contains('=') && !line.trim_start().starts_with('#')).then(|| format!("line {number}")));
            continue;
        };
        let mut value = value.to_owned();
        let is_text = tag == "input" || tag == "output";
        if is_text {
            let end_tag = format!("{tag}end");
            let end = ends.last(&end_tag);
            let goes_on = |value: &str, next: &str| end.map_or(tag_of(next).is_none(), |end| !value.contains(end));
            while let Some((next, _)) = lines.next_if(|(next, _)| goes_on(&value, next)) {
                value += &format!("\n{next}");
            }
            match end.and_then(|end| value.find(end)) {
                Some(at) => value.truncate(at),
                None if tag == "input" => value.push('\n'),
                None => {}
            }
        }
        if tag == "case" || is_text && cases.is_empty() {
            cases.push(shared.clone());
        }
        if tag.ends_with("end") { &mut ends } else { cases.last_mut().unwrap_or(&mut shared) }.0.push((tag, value));
    }
    (cases, unknown)
}

/// An entry of `accepts`, as its key and its text. The form of an output says how VPL compares it.
fn comparison(output: &str) -> (&'static str, String) {
    let trimmed = output.trim();
    let (is_tail, rest) = trimmed.strip_prefix('*').map_or((false, trimmed), |rest| (true, rest));
    if let Some(text) = rest.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        return (if is_tail { "ending" } else { "trimmed" }, text.into());
    }
    let pattern = trimmed.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'));
    if let Some((pattern, flags)) = pattern.filter(|(_, flags)| flags.chars().all(|flag| "im ".contains(flag))) {
        let case = if flags.contains('i') { "i" } else { "-i" };
        let lines = if flags.contains('m') { "m" } else { "s" };
        return ("matches", format!("(?{case})(?{lines}){pattern}"));
    }
    let is_number = |word: &str| word.parse::<f64>().is_ok_and(f64::is_finite);
    if !rest.trim().is_empty() && rest.split_whitespace().all(is_number) {
        return (if is_tail { "last_numbers" } else { "numbers" }, rest.trim().into());
    }
    ("last_words", trimmed.into())
}

/// The test of a case, or why it cannot be taken.
fn test_of(case: &Case) -> Result<Test, String> {
    if let Some(program) = case.last("programtorun") {
        return Err(format!("it runs another program, {}", quote(program)));
    }
    if let Some(variation) = case.last("variation") {
        return Err(format!("it is only for the variation {}", quote(variation)));
    }
    let ways: Vec<(&str, String)> = case.all("output").map(comparison).collect();
    let Some((first, expected)) = ways.first() else { return Err("it expects no output".into()) };
    if let Some((_, bad)) = ways.iter().find(|(key, text)| *key == "matches" && Pattern::new(text).is_err()) {
        return Err(format!("{} is not a regular expression that framegrade reads", quote(bad)));
    }
    let mut test = Test { input: case.all("input").collect(), expected: Some(expected.clone()), ..Test::default() };
    let mut set = |key: &str, value: Value| drop(test.settings.insert(key.into(), value));
    if *first == "matches" {
        set("matches", expected.as_str().into());
    }
    let entry = |(key, text): &(&str, String)| Table::from_iter([((*key).into(), text.as_str().into())]);
    set("accepts", ways.iter().map(entry).collect::<Vec<_>>().into());
    if let Some(arguments) = case.last("programarguments") {
        set("args", super::arguments(arguments).into());
    }
    if let Some(message) = case.last("failmessage").or(case.last("failoutputmessage")) {
        set("hint", message.into());
    }
    Ok(test)
}

/// What failing a case costs, if it says so in a form that can be read.
fn reduction(case: &Case) -> Option<f64> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0);
    let written = case.last("gradereduction");
    written.and_then(|text| text.strip_suffix('%').map_or(number(text), |it| Some(number(it)? * MOST / 100.0)))
}

pub(super) fn read(folder: &Folder, name: &str) -> Result<Course> {
    let (cases, unknown) = parse(&folder.text(name)?);
    let mut course = Course { kind: "VPL's cases".into(), ..Course::default() };
    course.set("run", "strict", true);
    course.settings.insert("leniency".into(), vec!["line-ends"].into());
    course.items.push(Item { id: "tests".into(), title: "The tests".into(), ..Item::default() });
    let reductions: Vec<f64> = cases.iter().map(|case| reduction(case).unwrap_or(MOST / cases.len() as f64)).collect();
    let sum: f64 = reductions.iter().sum();
    let is_all_or_nothing = reductions.iter().all(|reduction| *reduction >= MOST);
    let (mut criteria, mut shared_out) = (Vec::new(), 0.0);
    let title_of = |(case, number): (&Case, u32)| case.last("case").map_or(format!("Case {number}"), String::from);
    let titles: Vec<String> = cases.iter().zip(1..).map(title_of).collect();
    for ((case, reduction), title) in cases.iter().zip(&reductions).zip(&titles) {
        // Rounding the running total keeps the points adding up to the whole.
        let rounded = |total: f64| (total / sum.max(f64::MIN_POSITIVE) * MOST * 100.0).round() / 100.0;
        let points = rounded(shared_out + reduction) - rounded(shared_out);
        shared_out += reduction;
        match test_of(case) {
            Ok(test) => {
                let name = course.add(Test { name: slug(title).to_lowercase(), ..test }, 0);
                criteria.push(Criterion::new(&name, title, points, "cases", vec![name.clone()]));
            }
            Err(why) => course.left_out.push(format!("{} ({points:.2} points): {why}", quote(title))),
        }
    }
    let names = std::mem::take(&mut course.items[0].cases);
    if is_all_or_nothing && !names.is_empty() {
        criteria = vec![Criterion::new("all", "All the cases", MOST, "cases", names)];
    } else if (sum - MOST).abs() > 0.01 {
        course.left_out.push(format!(
            "the grade reductions as written: they add up to {sum:.2} of a grade of {MOST}, so each case has its share of that grade"
        ));
    }
    course.items[0].criteria = criteria;
    for (tag, what) in [("expectedexitcode", "its exit code"), ("timelimit", "its time limit")] {
        let with_it = cases.iter().zip(&titles).filter(|(case, _)| case.last(tag).is_some());
        let with_it: Vec<&String> = with_it.map(|(_, title)| title).collect();
        course.leave_out(&with_it, what);
    }
    let unread = cases.iter().filter(|case| reduction(case).is_none()).filter_map(|case| case.last("gradereduction"));
    let unread: Vec<String> = unread.map(quote).collect();
    course.leave_out(&unread, "this grade reduction is no number of 0 or more, so its case has an equal share");
    course.leave_out(&unknown, "it has a setting that framegrade does not know");
    let scripts = ["vpl_run.sh", "vpl_evaluate.sh"].map(|script| format!("{}{script}", names::folder(name)));
    let scripts: Vec<&String> =
        scripts.iter().filter(|it| folder.text(it).is_ok_and(|text| !text.trim().is_empty())).collect();
    course.leave_out(&scripts, "a submission is built and started in the usual way");
    for path in folder.names.iter().filter(|path| names::folder(path) == names::folder(name)) {
        let base = names::base(path);
        if !names::is_source(base) && !base.starts_with("vpl_") && !names::has_extension(base, &["md", "pdf"]) {
            // VPL lays such files in the program's working folder.
            course.files.insert(format!("files/{base}"), folder.file(path)?);
        }
    }
    course.notes.push(format!("the highest grade is set in Moodle; it is taken to be {MOST}"));
    Ok(course)
}

/// The folder's file of cases, if it has one.
pub(super) fn find(folder: &Folder) -> Result<Option<&String>> {
    let all: Vec<&String> = folder.called(FILE).collect();
    match all[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        _ => {
            Err(Error::input(format!("{} holds several VPL activities: {}", folder.root.display(), first_few(&all, 4)))
                .help("name the folder of one"))
        }
    }
}
