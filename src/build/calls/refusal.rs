//! Finds the lines of `.calls` cases that made a build fail, and says what is wrong with each.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::lines::words;
use super::{DriverWriter, Form, Line, Outline};
use crate::support::error::nearest;
use crate::support::escape::{quote, shorten};

/// The line of the driver's file that holds line `at` of the script `number`. A compiler's error is traced back by it.
pub fn place(scripts: &[Vec<Line>], number: usize, at: usize) -> usize {
    scripts[..number].iter().map(Vec::len).sum::<usize>() + at + FIRST_LINE
}

/// The line of a driver that holds the first line of the first script.
pub const FIRST_LINE: usize = 2;

static UNLINKED: LazyLock<Regex> = LazyLock::new(|| pattern(r"undefined reference to [`'](?:[^(']*::)?(\w+)"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

/// The sentence for a name that the submission lacks. It suggests the nearest of the `known` names, which are those
/// that the submission defines and no case uses.
pub fn not_found<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(name, known.into_iter().filter(|known| *known != name)) {
        Some(near) => format!("{} was not found; you have {}.", quote(name), quote(near)),
        None => format!("{} was not found.", quote(name)),
    }
}

fn missing(name: &str, outline: &Outline<'_>, scripts: &[Vec<Line>]) -> String {
    let is_asked_for = |known: &str| scripts.iter().flatten().any(|line| words(&line.text).any(|word| word == known));
    not_found(name, outline.defined().filter(|known| !is_asked_for(known)))
}

/// Leaves out the lines that call a function which the linker could not find. Returns whether `why` has such an error.
pub fn unlinked(why: &str, outline: &Outline<'_>, scripts: &mut [Vec<Line>]) -> bool {
    for found in UNLINKED.captures_iter(why).filter(|found| !outline.defined().any(|name| *name == found[1])) {
        let sentence = missing(&found[1], outline, scripts);
        for line in scripts.iter_mut().flatten().filter(|line| words(&line.text).any(|word| *word == found[1])) {
            line.refused.get_or_insert_with(|| sentence.clone());
        }
    }
    UNLINKED.is_match(why)
}

/// Leaves out, or writes in another form, the lines at which `why` has errors. Returns whether anything changed.
pub fn leave_out(why: &str, writer: &dyn DriverWriter, outline: &Outline<'_>, scripts: &mut [Vec<Line>]) -> bool {
    let errors = errors(why, writer);
    let places: Vec<(usize, usize)> =
        scripts.iter().enumerate().flat_map(|(number, lines)| (0..lines.len()).map(move |at| (number, at))).collect();
    let mut changed = false;
    for (line_number, error) in errors {
        let Some(&(number, at)) = line_number.checked_sub(FIRST_LINE).and_then(|index| places.get(index)) else {
            continue;
        };
        let line = &mut scripts[number][at];
        if line.refused.is_some() {
            continue;
        }
        changed = true;
        match (writer.other_form(line.form, &error), writer.unknown_name(&error)) {
            (Some(form), _) => line.form = form,
            (_, Some(name)) => leave_out_all(name, outline, scripts, (number, at)),
            (_, None) => {
                let said = shorten(error.lines().next().unwrap_or(""), 200);
                line.refused = Some(format!("{} does not compile with your code: {said}.", quote(&line.text)));
            }
        }
    }
    changed
}

/// Leaves out the line at which `name` is unknown. Other lines that use the same name are left out too, to save builds.
fn leave_out_all(name: &str, outline: &Outline<'_>, scripts: &mut [Vec<Line>], (number, at): (usize, usize)) {
    let sentence = missing(name, outline, scripts);
    let mut chains = scripts[number][at].text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
    let chain = chains.find(|chain| chain.rsplit('.').next() == Some(name)).unwrap_or(name).to_owned();
    let head = chain.split('.').next().unwrap_or(name);
    // A variable that the case declares means something else in other cases, so their lines stay.
    let is_local = scripts[number].iter().any(|line| line.form == Form::Declaration && line.mentions(head));
    let is_chain = scripts[number][at].mentions(&chain);
    for (other, lines) in scripts.iter_mut().enumerate().filter(|(other, _)| *other == number || !is_local) {
        for (index, line) in lines.iter_mut().enumerate() {
            if (other, index) == (number, at) || is_chain && line.mentions(&chain) {
                line.refused.get_or_insert_with(|| sentence.clone());
            }
        }
    }
}

/// The first error at each line of the driver, with the lines that explain it. The map is empty if the compiler's first
/// error is in the submission itself.
fn errors(why: &str, writer: &dyn DriverWriter) -> BTreeMap<usize, String> {
    let in_driver = pattern(&format!(r"^(?:\S*/)?{}:(\d+):", regex::escape(writer.file_in_errors())));
    let (mut errors, mut cause) = (BTreeMap::new(), None);
    let lines: Vec<&str> = why.lines().collect();
    for (index, line) in lines.iter().enumerate() {
        let ours = in_driver.captures(line).and_then(|found| found[1].parse::<usize>().ok());
        let Some((_, said)) = line.split_once(" error: ").filter(|_| !line.starts_with(' ')) else {
            // An error within a template or a macro is that of the line which used it.
            cause = ours.filter(|_| line.contains("required from")).or(cause);
            continue;
        };
        let rest = || lines[index + 1..].iter().take_while(|line| !line.contains(" error: "));
        let noted = || {
            rest()
                .filter(|line| line.contains("expansion of") || line.contains("in instantiation"))
                .find_map(|line| in_driver.captures(line)?[1].parse().ok())
        };
        match ours.or(cause.take()).or_else(noted) {
            Some(number) => {
                let symbol: String = rest().filter(|line| line.starts_with("  symbol:")).copied().collect();
                errors.entry(number).or_insert(format!("{said}\n{symbol}"));
            }
            None if errors.is_empty() => break,
            None => {}
        }
    }
    errors
}

/// The compiler's message `why`, cut off before it first mentions our driver. That part may quote a hidden call.
pub fn without_ours(why: &str) -> String {
    let is_ours = |line: &&str| line.to_lowercase().contains("framegrade");
    let kept: Vec<&str> = why.lines().skip_while(is_ours).take_while(|line| !is_ours(line)).collect();
    if kept.iter().any(|line| line.contains("error") || line.contains("defin"))
        || !why.lines().any(|line| is_ours(&line))
    {
        return kept.join("\n");
    }
    "The source does not compile when other code follows it. Look for a brace, a comment or an `#if` left open.".into()
}
