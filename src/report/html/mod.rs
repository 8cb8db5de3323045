//! The student's page, the staff's view of a student, and the instructor's page, as files and at the desk.
//!
//! Each is one file that asks for nothing from outside and can be read without scripts.

mod class;
mod player;
mod snapshots;
mod source;
mod student;
mod term;

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Serde, Value};
use minijinja::{Environment, context};
use serde::Serialize;

use crate::model::points::Points;
use crate::model::results::{Detail, Results};
use crate::support::error::{Context, Result};
use crate::support::escape;
use crate::support::files::Key;

pub use class::{StudentLinks, who};
pub use snapshots::{SnapshotChange, TestedAssignment, snapshots};
pub use term::term;

/// The templates, styles and scripts.
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/report/html/assets");

/// A kind of page: its template, and the styles and scripts that it adds to the common ones.
struct PageKind<'a> {
    template: &'a str,
    assets: &'a [&'a str],
}

const STUDENT: PageKind = PageKind { template: "student.html", assets: &["student.css", "player.js"] };
const STAFF: PageKind = PageKind { assets: &["student.css", "player.js", "paste.js"], ..STUDENT };
const CLASS: PageKind = PageKind { template: "class.html", assets: &["class.css", "class.js", "paste.js"] };
/// A page about one student, at the desk.
const BENCH: PageKind =
    PageKind { assets: &["student.css", "player.js", "desk/bench.js", "desk/console.js"], ..STUDENT };

/// What the desk adds to a page. `view` names the template of a page that is the desk's own.
type Desk = serde_json::Value;

fn asset(name: &str) -> Option<&'static str> {
    ASSETS.get_file(name)?.contents_utf8()
}

static ENVIRONMENT: LazyLock<Result<Environment<'static>, minijinja::Error>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    environment.set_formatter(|out, state, value| match value.as_str() {
        Some(text) if !value.is_safe() => Ok(out.write_str(&as_text(text))?),
        _ if value.is_none() => Ok(()),
        _ => minijinja::escape_formatter(out, state, value),
    });
    environment.add_filter("prose", |text: &str| Value::from_safe_string(prose(text)));
    environment.add_filter("quoted", |text: &str| toml_text(text));
    environment.add_filter("counted", |n: usize, noun: &str| escape::count(n, noun));
    environment.add_filter("signed", |points: f64| Points::exact(points).map(signed));
    environment.add_filter("for_student", super::text::title_for_student);
    environment.add_filter("link", class::link);
    environment.add_filter("in_url", class::in_url);
    environment.set_loader(|name| Ok(asset(name).map(String::from)));
    Ok(environment)
});

/// The page for a student. Of `course`, only the title and the rubric are used.
pub fn feedback(course: &Results, detail: &Detail) -> Result<String> {
    let shown = detail.for_student(&course.rubric);
    let page = student::Page::new(course, &shown, false);
    render(&STUDENT, &format!("{}: feedback for {}", page.course, page.who), &page, None)
}

/// The staff's view of a student, with the source and the hidden cases.
pub fn staff(course: &Results, detail: &Detail) -> Result<String> {
    staff_page(&STAFF, course, detail, None)
}

pub fn staff_at_desk(course: &Results, detail: &Detail, desk: &Desk) -> Result<String> {
    staff_page(&BENCH, course, detail, Some(desk))
}

/// The desk's page for grading a student by hand.
pub fn by_hand(course: &Results, detail: &Detail, desk: &Desk) -> Result<String> {
    staff_page(&PageKind { template: "desk/hand.html", ..BENCH }, course, detail, Some(desk))
}

fn staff_page(kind: &PageKind, course: &Results, detail: &Detail, desk: Option<&Desk>) -> Result<String> {
    let page = student::Page::new(course, detail, true);
    render(kind, &format!("{}: staff view of {}", page.course, page.who), &page, desk)
}

/// The instructor's page. `detail_of` gives a submission's details, from which examples are taken.
pub fn index(results: &Results, detail_of: &dyn Fn(&str) -> Option<Detail>, desk: Option<&Desk>) -> Result<String> {
    let page = class::Page::new(results, detail_of);
    render(&CLASS, &format!("{}: class results", page.course), &page, desk)
}

/// A page that only the desk has.
pub fn desk(title: &str, desk: &Desk) -> Result<String> {
    let text = |key: &str| desk[key].as_str().unwrap_or("");
    let kind = PageKind { template: &format!("desk/{}.html", text("view")), assets: &["class.css"] };
    render(&kind, &format!("{}: {title}", text("course")), &context! {}, Some(desk))
}

/// What an action of the desk would change, as part of a page.
pub fn effect(effect: &impl Serialize) -> Result<String> {
    fill("desk/effect.html", Serde(effect).into())
}

fn fill(template: &str, values: Value) -> Result<String> {
    let environment = ENVIRONMENT.as_ref().doing("load the pages' templates")?;
    environment.get_template(template).and_then(|template| template.render(values)).doing("write a page")
}

fn render(kind: &PageKind, title: &str, page: &impl Serialize, desk: Option<&Desk>) -> Result<String> {
    let (page, served) = (Value::from(Serde(page)), desk.is_some());
    let body = match desk {
        Some(desk) => {
            fill("desk/frame.html", context! { template => kind.template, desk => Value::from(Serde(desk)), ..page })?
        }
        None => fill(kind.template, page)?,
    };
    // The nonce is a hash of the page. Text in the page cannot contain that hash, so an injected script cannot carry
    // it.
    let nonce = Key::default().part(title).part(&body).finish();
    let added = ["desk/desk.css", "desk/desk.js"].iter().filter(|_| served);
    let names = ["common.css"].iter().chain(kind.assets).chain(added);
    let of =
        |extension| names.clone().filter(|name| name.ends_with(extension)).filter_map(|name| asset(name)).collect();
    let (styles, scripts): (Vec<&str>, Vec<&str>) = (of(".css"), of(".js"));
    fill("shell.html", context! { title, nonce, styles, scripts, body, served })
}

/// A change of points, with a real minus sign.
pub fn signed(change: Points) -> String {
    if change < Points::ZERO { format!("−{}", -change) } else { format!("+{change}") }
}

/// `text` as it may stand in an element or a quoted attribute, with what is invisible spelt out.
fn as_text(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    text.chars().for_each(|c| push_char(c, &mut html));
    html
}

/// Like [`as_text`], with what stands between backticks set as code. An odd number of them is left as it is.
fn prose(text: &str) -> String {
    let parts: Vec<String> = text.split('`').map(as_text).collect();
    if parts.len().is_multiple_of(2) {
        return parts.join("`");
    }
    let set = |pair: &[String]| match pair {
        [words, code] if code.is_empty() => format!("{words}``"),
        [words, code] => format!("{words}<code class=\"quote\">{code}</code>"),
        _ => pair.concat(),
    };
    parts.chunks(2).map(set).collect()
}

fn push_char(c: char, html: &mut String) {
    match c {
        '&' => html.push_str("&amp;"),
        '<' => html.push_str("&lt;"),
        '>' => html.push_str("&gt;"),
        '"' => html.push_str("&quot;"),
        '\'' => html.push_str("&#39;"),
        ' '..='~' | '\n' | '\t' => html.push(c),
        c if escape::is_steering(c) => escape::spell(c, html),
        c => html.push(c),
    }
}

/// `text` as a TOML value, for lines that are pasted into a policy.
fn toml_text(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            c if escape::is_steering(c) => quoted.push_str(&format!("\\u{:04x}", c as u32)),
            c => quoted.push(c),
        }
    }
    quoted + "\""
}

/// `part` of `whole` in whole percent, for a bar's length or a histogram's bin. It is rounded down, so that only the
/// whole gives 100.
fn percent(part: i64, whole: i64) -> i64 {
    if whole <= 0 { 100 } else { (part * 100 / whole).clamp(0, 100) }
}

/// `part` of `whole` in whole percent, to be shown as a number. It is rounded to the nearest, except that only none
/// gives 0 and only all give 100.
fn rounded_percent(part: usize, whole: usize) -> usize {
    match part {
        0 => 0,
        _ if part >= whole => 100,
        _ => ((part * 100 + whole / 2) / whole).clamp(1, 99),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shown_percentage_is_rounded_but_never_to_none_or_all() {
        let shares = [(0, 0), (0, 3), (1, 3), (2, 3), (3, 3), (1, 8), (1, 250), (249, 250)];
        assert_eq!(shares.map(|(part, whole)| rounded_percent(part, whole)), [0, 0, 33, 67, 100, 13, 1, 99]);
    }

    #[test]
    fn quoted_output_is_set_as_code_and_stays_text() {
        assert_eq!(prose("not `<b>\x1b` & so"), "not <code class=\"quote\">&lt;b&gt;\\x1b</code> &amp; so");
        assert_eq!(prose("printed `a`b`"), "printed `a`b`");
    }

    #[test]
    fn any_id_can_be_pasted_into_a_policy() {
        let id = "a\"\\\n\u{202e}é";
        let pasted: toml::Table = format!("student = {}", toml_text(id)).parse().unwrap();
        assert_eq!(pasted["student"].as_str(), Some(id));
    }
}
