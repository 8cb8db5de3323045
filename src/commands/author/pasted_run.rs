//! Reads a sample run as it is pasted from a handout, and finds what was typed in it.

use std::sync::LazyLock;

use regex::Regex;

/// How similar two lines must be, from 0 to 1, to count as the same line reworded.
const LEAST_SIMILARITY: f64 = 0.6;
/// How many more lines a turn may have in the handout than in the reference's output.
const MOST_EXTRA_LINES: usize = 400;

/// Input that is marked, at the end of a line.
static MARKED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:«(|[^«\s](?:[^«]*[^«\s])?)»|<kbd>(.*)</kbd>)\s*$").expect("a valid pattern"));
/// A shell's prompt with the command that starts the program.
static COMMAND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*(\S*\$|%) +(\./|java |python|cargo )").expect("a valid pattern"));

/// A line of a sample run that is not blank.
pub struct SampleRunLine {
    /// From 1.
    pub number: usize,
    /// The line without the « » or <kbd> around its input.
    pub text: String,
    /// The text as it is compared. See [`normalized_chars`].
    pub normalized: String,
    marked: Option<String>,
}

/// The characters of a text and their offsets, without the changes that a word processor makes: blanks are dropped, and
/// curly quotes and long dashes become plain ones.
fn normalized_chars(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter_map(|(at, c)| match c {
        '‘' | '’' => Some((at, '\'')),
        '“' | '”' => Some((at, '"')),
        '–' | '—' | '−' => Some((at, '-')),
        '\u{200b}' | '\u{feff}' => None,
        c => (!c.is_whitespace()).then_some((at, c)),
    })
}

fn normalized(text: &str) -> String {
    normalized_chars(text).map(|(_, c)| c).collect()
}

fn alike(a: &str, b: &str) -> bool {
    a == b || (a.len().max(b.len()) <= 500 && strsim::normalized_levenshtein(a, b) >= LEAST_SIMILARITY)
}

/// The lines of what the reference printed.
pub fn lines(text: &str) -> Vec<SampleRunLine> {
    let line = |(at, text): (usize, &str)| SampleRunLine {
        number: at + 1,
        text: text.into(),
        normalized: normalized(text),
        marked: None,
    };
    text.lines().enumerate().map(line).filter(|line| !line.normalized.is_empty()).collect()
}

/// A pasted sample run, and how much of it has been matched with the output of the reference.
pub struct PastedRun {
    pub lines: Vec<SampleRunLine>,
    next: usize,
    has_marks: bool,
}

impl PastedRun {
    /// Markdown's fences, and a first line that starts the program, are no part of the run.
    pub fn new(text: &str) -> Self {
        let mut lines = lines(text);
        lines.retain(|line| !line.normalized.starts_with("```"));
        if lines.first().is_some_and(|first| COMMAND.is_match(&first.text)) {
            lines.remove(0);
        }
        for line in &mut lines {
            let Some(found) = MARKED.captures(&line.text) else { continue };
            let typed = found.get(1).or(found.get(2)).map_or("", |typed| typed.as_str()).to_owned();
            line.text = format!("{}{typed}", &line.text[..line.text.len() - found[0].len()]);
            (line.normalized, line.marked) = (normalized(&line.text), Some(typed));
        }
        Self { has_marks: lines.iter().any(|line| line.marked.is_some()), lines, next: 0 }
    }

    /// What was typed after the reference printed `output`; `None` if the sample run does not tell.
    pub fn typed_after(&mut self, output: &str) -> Option<String> {
        let (printed, prompt) = output.rsplit_once('\n').unwrap_or(("", output));
        let (printed, prompt) = (lines(printed), normalized(prompt));
        let rest = &self.lines[self.next..];
        let near = &rest[..rest.len().min(printed.len() + MOST_EXTRA_LINES)];
        let (used, typed) = if self.has_marks {
            rest.iter().enumerate().find_map(|(at, line)| Some((at + 1, line.marked.clone()?)))?
        } else if prompt.is_empty() {
            on_its_own_line(near, &printed)?
        } else {
            after_prompt(near, &printed, &prompt)?
        };
        self.next += used;
        // A sample run that stops at a prompt does not end with Enter.
        (self.has_marks || !typed.is_empty() || self.next < self.lines.len()).then_some(typed)
    }
}

/// Finds the prompt in the handout. Returns how many lines the turn takes, and what follows the prompt: `4` for `Pick
/// 1-9: 4`.
fn after_prompt(handout: &[SampleRunLine], printed: &[SampleRunLine], prompt: &str) -> Option<(usize, String)> {
    let as_printed = handout.iter().zip(printed).take_while(|(a, b)| a.normalized == b.normalized).count();
    let is_output =
        |at: usize| at < printed.len() && printed[as_printed..].iter().any(|l| l.normalized == handout[at].normalized);
    let mut candidates = (as_printed..handout.len()).filter(|&at| !is_output(at));
    let length = prompt.chars().count();
    let closing = prompt.chars().next_back().filter(|c| !c.is_alphanumeric());
    let split = |at: usize, any_wording: bool| {
        let line = &handout[at];
        let ends =
            normalized_chars(&line.text).enumerate().filter(|(_, (_, c))| Some(*c) == closing).map(|(n, _)| n + 1);
        let cut = match line.normalized.starts_with(prompt) {
            true => length,
            false => ends.min_by_key(|end| end.abs_diff(length)).or((!any_wording).then_some(length))?,
        };
        let typed = normalized_chars(&line.text).nth(cut).map_or("", |(from, _)| line.text[from..].trim());
        let asked: String = line.normalized.chars().take(cut).collect();
        let longer = prompt.contains(char::is_alphanumeric) && asked.to_lowercase().ends_with(&prompt.to_lowercase());
        (any_wording || longer || alike(&asked, prompt)).then(|| (at + 1, typed.to_owned()))
    };
    // If all the output before it agrees, the next line is the prompt, even if it is worded differently.
    let next_line = (as_printed == printed.len() && as_printed < handout.len()).then_some(as_printed);
    let exact = candidates.clone().take(printed.len() + 3).find(|&at| handout[at].normalized.starts_with(prompt));
    (next_line.and_then(|at| split(at, false)))
        .or_else(|| exact.and_then(|at| split(at, false)))
        .or_else(|| next_line.and_then(|at| split(at, true)))
        .or_else(|| candidates.find_map(|at| split(at, false)))
}

/// Like [`after_prompt`], for a program that asks on one line and reads from the next.
fn on_its_own_line(handout: &[SampleRunLine], printed: &[SampleRunLine]) -> Option<(usize, String)> {
    let Some(question) = printed.last() else { return Some((1, handout.first()?.text.trim().to_owned())) };
    let distance = |at: &usize| (handout[*at].normalized != question.normalized, at.abs_diff(printed.len() - 1));
    let near = 0..handout.len().min(2 * printed.len() + 2);
    let at = near.filter(|&at| alike(&handout[at].normalized, &question.normalized)).min_by_key(distance)?;
    let next = handout.get(at + 1)?;
    let pauses = question.normalized.to_lowercase().contains("press") && next.number > handout[at].number + 1;
    Some(if pauses { (at + 1, String::new()) } else { (at + 2, next.text.trim().to_owned()) })
}

#[cfg(test)]
mod tests {
    use super::PastedRun;

    fn typed(handout: &str, turns: &[&str]) -> Vec<String> {
        let mut pasted = PastedRun::new(handout);
        turns.iter().map_while(|output| pasted.typed_after(output)).collect()
    }

    #[test]
    fn input_follows_the_prompt_whatever_the_spacing() {
        let handout = "$ ./a.out\nPick\u{a0}1-9:  4 \n\n8\nPick 1-9:\nPick 1-9: a b\nPick 1-9: ";
        assert_eq!(typed(handout, &["Pick 1-9: ", "8\nPick 1-9: ", "Pick 1-9: ", "Pick 1-9: "]), ["4", "", "a b"]);
    }

    #[test]
    fn a_line_that_disagrees_shifts_nothing() {
        let handout = "Sample run\nHello\nYour name: Ada\nHi!\nextra\nHow old? 7\nCity: Rome\n";
        assert_eq!(typed(handout, &["Welcome\nName: ", "Hi!\nHow old? ", "Where do you live: "]), ["Ada", "7", "Rome"]);
    }

    #[test]
    fn input_may_stand_on_its_own_line() {
        let handout = "Two numbers?\n1\n2\n3\nPress Enter\n\nTwo numbers?\n5\n";
        assert_eq!(typed(handout, &["Two numbers?\n", "", "3\nPress Enter\n", "Two numbers?\n"]), ["1", "2", "", "5"]);
    }

    #[test]
    fn marks_decide_where_there_are_any() {
        assert_eq!(typed("a «1»\n« Bonjour »\nb <kbd> 2</kbd>\n«»\n", &["x", "y", "z", "z"]), ["1", " 2", ""]);
    }
}
