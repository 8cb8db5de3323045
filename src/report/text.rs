//! One submission's feedback as text. It holds colour codes, which `anstream` drops where they do not belong.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::columns;
use crate::model::points::Points;
use crate::model::results::{
    CaseView, Detail, Edit, Finding, Mistake, Repair, RubricItem, Status, Unchecked, default_title,
};
use crate::support::escape::{self, count};

const BOLD: Style = Style::new().bold();
const GOOD: Style = AnsiColor::Green.on_default();
const BAD: Style = AnsiColor::Red.on_default();
const INDENT: &str = "   ";
/// The most typed lines that are listed before a difference.
const MOST_TYPED: usize = 24;
const MOST_UNCHECKED: usize = 8;
const MOST_CASES: usize = 20;
const MOST_ADVICE: usize = 5;
const LONGEST_CODE: usize = 160;

/// What the student reads. Hidden items show their score and nothing else.
/// `call` is the assignment and the submission as the user named them, for the command that replays a case.
pub fn feedback(detail: &Detail, rubric: &[RubricItem], call: [&str; 2]) -> String {
    let call = call.map(escape::shell).join(" ");
    let detail = detail.for_student(rubric);
    let result = &detail.result;
    let mut text = String::new();
    for note in &result.notes {
        let _ = writeln!(text, "note: {}", escape::terminal(note));
    }
    for finding in detail.advice.iter().take(MOST_ADVICE) {
        let _ = writeln!(text, "warning, at no cost: {}", located(finding));
    }
    if !detail.dialect.is_empty() {
        let _ = writeln!(text, "How your program was played:\n{}", indented(&detail.dialect.join("\n")));
    }
    for (number, mistake) in result.mistakes.iter().enumerate() {
        let _ = write!(text, "{}{}. {}", if text.is_empty() { "" } else { "\n" }, number + 1, entry(mistake, &detail));
        if let Some(case) = &mistake.case {
            let _ = writeln!(text, "{INDENT}Repeat it: framegrade play {call} {}", escape::shell(case));
        }
    }
    let names = |mistake: &Mistake, case: &String| {
        let mut tests = mistake.unchecked.iter().filter(|other| other.is_untitled()).take(MOST_UNCHECKED);
        mistake.case.as_ref() == Some(case) || tests.any(|test| test.criterion == *case)
    };
    let named = |case: &&String| result.mistakes.iter().any(|mistake| names(mistake, case));
    let others: Vec<&str> = result.failed_cases.iter().filter(|case| !named(case)).map(String::as_str).collect();
    if !others.is_empty() {
        let cases = escape::first_few(&others, MOST_CASES);
        let _ = writeln!(text, "\nOther tests that fail: {}", escape::line(&cases));
    }
    if let Some(reason) = &result.reason {
        let heading = match result.status {
            Status::BuildFailed => "The program could not be built:",
            Status::GraderError => "The grader failed, so there is no score. This is not your program's fault:",
            _ => "The score is provisional until a person has looked:",
        };
        let _ =
            writeln!(text, "{}{BAD}{heading}{BAD:#}\n{}", if text.is_empty() { "" } else { "\n" }, indented(reason));
    }
    if let Some(error) = &detail.build_error {
        let _ = write!(text, "\n{BOLD}Start here:{BOLD:#}\n{}", with_source(error, &detail));
    }
    if let Some(repair) = detail.repair_to_tell() {
        let _ = write!(text, "\n{}", self::repair(repair));
    }
    if result.score.is_some() {
        let _ = write!(text, "{}{}", if text.is_empty() { "" } else { "\n" }, scores(&detail, rubric));
    }
    text
}

/// One mistake as plain text, for an export. `detail` must already be what its reader may see.
pub fn mistake(mistake: &Mistake, detail: &Detail) -> String {
    escape::unstyled(&entry(mistake, detail))
}

/// Where a small change helps. `repair` must already be what its reader may see.
pub fn repair(repair: &Repair) -> String {
    let lines = if repair.edits.len() == 1 { "this line" } else { "these lines" };
    let mut text =
        format!("{BOLD}Where to look:{BOLD:#} we tried a small change to {lines}, and your program did better.\n");
    for Edit { file, line, before, after, .. } in &repair.edits {
        let _ = writeln!(text, "{}", indented(&format!("{file}:{line}: {}", before.trim())));
        if repair.shown {
            let change = if after.trim().is_empty() { "Remove it.".into() } else { format!("Try: {}", after.trim()) };
            let _ = writeln!(text, "{}", indented(&indented(&change)));
        }
    }
    text
}

fn entry(mistake: &Mistake, detail: &Detail) -> String {
    let (shows_in, unchecked) = mistake.also_affects();
    // A crash, a wrong result or other wording can show in many items. So it is not named after the first of them.
    let is_of_item = mistake.heading.is_none()
        && mistake.rule.is_none()
        && shows_in.len() + unchecked.len() == mistake.unchecked.len();
    let cost = match mistake.cost {
        _ if !is_of_item => format!("-{}", mistake.total_cost()),
        Points::ZERO => format!("{}: no points", mistake.item),
        cost => format!("{}: -{cost}", mistake.item),
    };
    let mut text = format!("{BOLD}{}{BOLD:#} {BAD}({}){BAD:#}\n", escape::line(mistake.heading()), escape::line(&cost));
    if mistake.findings.is_empty() {
        let _ = writeln!(text, "{}", indented(&mistake.summary));
    }
    for finding in &mistake.findings {
        let _ = writeln!(text, "{}", indented(&located(finding)));
    }
    if let Some((view, at)) = detail.cases.iter().find(|view| Some(&view.case) == mistake.case.as_ref()).zip(mistake.at)
    {
        text += &evidence(view, at);
    }
    if let Some(place) = &mistake.place {
        text += &with_source(place, detail);
    }
    if let Some(hint) = &mistake.hint {
        let _ = writeln!(text, "{}", indented(&format!("Hint: {hint}")));
    }
    let (free, charged): (Vec<&Unchecked>, Vec<&Unchecked>) = shows_in.iter().partition(|it| it.cost == Points::ZERO);
    for (lead, others) in [("It also shows in", charged), ("It also shows, at no further cost, in", free)] {
        let titles: Vec<String> = others.iter().map(|it| title_for_student(&it.title, &it.criterion)).collect();
        if !titles.is_empty() {
            let titles = escape::line(&escape::first_few(&titles, MOST_UNCHECKED));
            let _ = writeln!(text, "{INDENT}{lead}: {titles}");
        }
    }
    if !unchecked.is_empty() {
        let _ = writeln!(text, "{INDENT}Could not be checked because of this:");
        let (named, more) = unchecked.split_at(unchecked.len().min(MOST_UNCHECKED));
        for Unchecked { title, item, criterion, cost, .. } in named {
            let title = escape::line(&title_for_student(title, criterion));
            let _ = writeln!(text, "{INDENT}  {title} ({}: -{cost})", escape::line(item));
        }
        if !more.is_empty() {
            let cost: Points = more.iter().map(|other| other.cost).sum();
            let _ = writeln!(text, "{INDENT}  and {} more (-{cost})", more.len());
        }
    }
    if is_of_item && mistake.total_cost() != mistake.cost {
        let _ = writeln!(text, "{INDENT}In all, this mistake costs {}.", mistake.total_cost());
    }
    text
}

/// A finding, above the line of source that it is about.
pub fn with_source(finding: &Finding, detail: &Detail) -> String {
    let source = || detail.sources.get(finding.file.as_ref()?)?.lines().nth(finding.line?.checked_sub(1)?);
    let code =
        source().map(|code| format!("{INDENT}  | {}\n", escape::line(&escape::shorten(code.trim(), LONGEST_CODE))));
    format!("{}\n{}", indented(&located(finding)), code.unwrap_or_default())
}

/// What was typed, and the frame that differs beside the expected one.
fn evidence(view: &CaseView, (turn, frame): (usize, usize)) -> String {
    let turns = &view.turns[..view.turns.len().min(turn + 1)];
    // Of a long run, only the steps after the last gap are listed, and the others are counted.
    let (earlier, turns) = turns.split_at(turns.iter().rposition(|turn| turn.left_out > 0).unwrap_or(0));
    let typed: Vec<&String> = turns.iter().flat_map(|turn| &turn.typed).collect();
    let skipped = typed.len().saturating_sub(MOST_TYPED);
    let earlier: usize = earlier.iter().map(|turn| turn.left_out + turn.typed.len()).sum();
    let earlier = earlier + turns.first().map_or(0, |turn| turn.left_out) + skipped;
    let mut lines: Vec<String> = typed[skipped..]
        .iter()
        .map(|line| if line.is_empty() { "Enter".into() } else { format!("`{line}`") })
        .collect();
    if earlier > 0 {
        lines.insert(0, format!("({})", count(earlier, "earlier line")));
    }
    let typed =
        if lines.is_empty() { "Before anything was typed:".into() } else { format!("We typed: {}", lines.join(" ")) };
    let shown = differing_frame(view, (turn, frame));
    if lines.is_empty() && shown.is_empty() { shown } else { format!("{INDENT}{}\n{shown}", escape::line(&typed)) }
}

/// The frame at a place of a view, beside the expected one, if they differ.
pub fn differing_frame(view: &CaseView, (turn, frame): (usize, usize)) -> String {
    let pair = view.turns.get(turn).and_then(|turn| turn.frames.get(frame)).filter(|pair| pair.differs);
    pair.map(|pair| columns::pair(pair, ["expected:", "your program:"], "     ")).unwrap_or_default()
}

fn scores(detail: &Detail, rubric: &[RubricItem]) -> String {
    let result = &detail.result;
    let width = rubric.iter().map(|item| item.id.chars().count()).chain(["total".len()]).max().unwrap_or(0);
    let mut text = String::new();
    for (item, earned) in rubric.iter().zip(&result.items) {
        let score = earned.score.unwrap_or_default();
        let style = if score == item.points { GOOD } else { BAD };
        let (score, remark) = match (item.by_hand, item.hidden) {
            (true, true) => ("-".into(), " (hidden: graded later)"),
            (true, _) => ("-".into(), " (graded by hand, later)"),
            (_, true) => (score.to_string(), " (hidden: it counts, but its tests are not shown)"),
            _ => (score.to_string(), ""),
        };
        let _ = writeln!(
            text,
            "{:width$}  {style}{score:>5} / {:<4}{style:#}  {}{remark}",
            escape::line(&item.id),
            item.points,
            escape::line(&item.title)
        );
    }
    let withheld = || rubric.iter().filter(|item| item.hidden && item.by_hand).map(|item| item.points);
    let most = rubric.iter().map(|item| item.points).sum::<Points>() - withheld().sum();
    let _ = writeln!(text, "{BOLD}{:width$}  {:>5} / {most}{BOLD:#}", "total", result.score.unwrap_or_default());
    if withheld().next().is_some() {
        let points: Points = withheld().sum();
        let _ = writeln!(
            text,
            "Hidden items are not in the score shown. They are worth {points} more, and are graded later."
        );
    }
    text
}

/// A criterion that has no title of its own is named after its case, which students know as a test.
pub fn title_for_student(title: &str, criterion: &str) -> String {
    if title == default_title(criterion) { format!("Test `{criterion}`") } else { title.into() }
}

fn located(finding: &Finding) -> String {
    let place = match (&finding.file, finding.line) {
        (Some(file), Some(line)) => format!("{file}:{line}: "),
        (Some(file), None) => format!("{file}: "),
        _ => String::new(),
    };
    escape::terminal(&(place + &finding.message)).into_owned()
}

fn indented(text: &str) -> String {
    escape::terminal(text.trim_end()).lines().map(|line| format!("{INDENT}{line}")).collect::<Vec<_>>().join("\n")
}
