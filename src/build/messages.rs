//! Turns what compilers and sanitizers print into a short message, or into findings at the student's lines.

use std::sync::LazyLock;

use regex::Regex;

use super::names;
use crate::model::assignment::Limits;
use crate::model::results::Finding;
use crate::model::transcript::Limit;
use crate::support::escape;
use crate::support::files::Files;

const MOST_LINES: usize = 30;
const MOST_COLUMNS: usize = 240;
const MOST_FINDINGS: usize = 100;

/// Why a build failed: the `output` from its first error on, cut short, and the limit that stopped it.
pub fn failure(output: &str, limit: Option<Limit>) -> String {
    static TEMPORARY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^/\S*ld(?:\.[a-z]+)?: |(?:\./|/tmp/)?\bcc[0-9A-Za-z]{6}\.o:? ?|\.framegrade/")
            .expect("a valid pattern")
    });
    let output = TEMPORARY.replace_all(output, "");
    let lines: Vec<&str> =
        output.lines().filter(|line| !line.starts_with("collect2: ") && !line.trim().is_empty()).collect();
    let is_error = |line: &&str| {
        let marks = [": error", ": fatal error", "undefined reference", "multiple definition"];
        !line.starts_with(' ') && (line.starts_with("error") || marks.iter().any(|mark| line.contains(mark)))
    };
    let first = lines.iter().position(is_error).unwrap_or(0);
    // The lines just before an error say in which function or template it is.
    let is_context = |line: &str| {
        !line.contains(": warning: ")
            && !line.contains(": note: ")
            && (line.ends_with([':', ',']) || line.contains("required from"))
            && !line.contains(" | ")
    };
    let lines = &lines[first - lines[..first].iter().rev().take(8).take_while(|line| is_context(line)).count()..];
    let mut kept: Vec<String> =
        lines.iter().take(MOST_LINES).map(|line| escape::shorten(line, MOST_COLUMNS).into()).collect();
    if lines.len() > MOST_LINES {
        kept.push(format!(
            "… and {} more. Fix the first error first.",
            escape::count(lines.len() - MOST_LINES, "line")
        ));
    }
    let out_of_memory =
        ["out of memory allocating", "virtual memory exhausted"].iter().any(|sign| output.contains(sign));
    match limit.or(out_of_memory.then_some(Limit::Memory)) {
        Some(limit) => kept.insert(0, explain(limit)),
        None if kept.is_empty() => kept.push("The build made no program, and gave no reason.".into()),
        None => {}
    }
    kept.join("\n")
}

fn explain(limit: Limit) -> String {
    let Limits { cpu_seconds, memory_mb, processes, output_kb, disk_mb, .. } = Limits::for_build();
    let (what, cause) = match limit {
        Limit::Cpu | Limit::Wall => (format!("took over {cpu_seconds} seconds"), "a template or macro that never ends"),
        Limit::Memory => {
            (format!("needed over {memory_mb} MB of memory"), "a huge array, or an include that never ends")
        }
        Limit::Processes => (format!("started over {processes} processes"), "a Makefile that calls itself"),
        Limit::Output => {
            (format!("printed over {output_kb} kB"), "a file that includes itself, or one that is not source code")
        }
        Limit::Disk => (format!("wrote over {disk_mb} MB"), "a huge array with starting values"),
    };
    format!("The build {what} and was stopped. Look for {cause}.")
}

/// The line of a failed build's output that blames the machine, if there is one.
pub fn machine_trouble(output: &str) -> Option<&str> {
    const SIGNS: [&str; 6] = [
        "No space left on device",
        "Disk quota exceeded",
        "signal terminated program",
        "Resource temporarily unavailable",
        "Input/output error",
        "insufficient memory for the Java Runtime",
    ];
    // Ignore lines that repeat the student's text: quoted source, which is indented or numbered, and `#error`.
    let said_by_tool =
        |line: &&str| !line.starts_with([' ', '\t']) && !line.contains(" | ") && !line.contains("#error");
    let crashed = |line: &&str| line.contains("internal compiler error");
    output.lines().filter(said_by_tool).find(|line| SIGNS.iter().any(|sign| line.contains(sign)) && !crashed(line))
}

/// The source that a tool means by `path`, which may be relative to another folder.
fn locate<'a>(path: &str, sources: &[&'a str]) -> Option<&'a str> {
    let whole = names::normal(path).filter(|_| !path.starts_with('/'));
    let exact = sources.iter().find(|name| Some(**name) == whole.as_deref());
    let tail = names::normal(path.trim_start_matches("../")).filter(|_| !path.starts_with('/'))?;
    exact.or_else(|| sources.iter().find(|name| names::ends_with(name, &tail))).copied()
}

/// Reads `file:line` or `file:line:column`.
fn place(text: &str, sources: &[&str]) -> Option<(String, usize)> {
    let (rest, last) = text.trim().rsplit_once(':')?;
    let with_column = rest.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
    let (file, line) = with_column.or_else(|| Some((rest, last.parse().ok()?)))?;
    Some((locate(file, sources)?.into(), line))
}

fn add(findings: &mut Vec<Finding>, place: Option<(String, usize)>, message: &str) {
    let (file, line) = place.unzip();
    let finding = Finding { file, line, message: escape::shorten(message.trim(), MOST_COLUMNS).into() };
    if findings.len() < MOST_FINDINGS && !findings.contains(&finding) {
        findings.push(finding);
    }
}

/// The warnings about `sources` in a compiler's output.
pub fn warnings(output: &str, sources: &[&str]) -> Vec<Finding> {
    let (mut findings, mut lines) = (Vec::new(), output.lines().peekable());
    while let Some(line) = lines.next() {
        let found = match line.strip_prefix("warning: ") {
            Some(message) => lines.peek().and_then(|next| next.trim().strip_prefix("--> ")).zip(Some(message)),
            None => line.split_once(": warning: ").filter(|_| !line.starts_with(' ')),
        };
        if let Some((at, message)) = found.and_then(|(at, message)| Some((place(at, sources)?, message))) {
            add(&mut findings, Some(at), message);
        }
    }
    findings
}

/// The memory errors, leaks and undefined behaviour that a sanitized program reported, each at the innermost line of
/// `sources` that led to it.
pub fn memory_findings(stderr: &[u8], sources: &Files) -> Vec<Finding> {
    let text = String::from_utf8_lossy(stderr);
    let lines: Vec<&str> = text.lines().collect();
    let sources: Vec<&str> = sources.keys().map(String::as_str).collect();
    let mut findings = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let (at, message) = if let Some((at, what)) = line.split_once(": runtime error: ") {
            (frame(at, &sources), format!("undefined behaviour: {}", without_addresses(what)))
        } else if let Some((_, what)) = line.split_once("ERROR: AddressSanitizer: ") {
            (None, memory_error(what))
        } else if line.starts_with("Direct leak of ") || line.starts_with("Indirect leak of ") {
            (None, "memory leak: what is allocated here is never freed".into())
        } else {
            continue;
        };
        let is_frame = |line: &&&str| line.trim_start().starts_with('#');
        let stack = lines[index + 1..].iter().take(300).enumerate().skip_while(|(n, line)| *n < 5 && !is_frame(line));
        let at = at.or_else(|| stack.map(|(_, line)| line).take_while(is_frame).find_map(|line| frame(line, &sources)));
        add(&mut findings, at, &message);
    }
    findings
}

/// The place at the end of `line`, whose file name may hold spaces and may follow other text.
fn frame(line: &str, sources: &[&str]) -> Option<(String, usize)> {
    let starts = std::iter::once(0).chain(line.match_indices(' ').map(|(at, _)| at + 1));
    starts.take(200).find_map(|at| place(&line[at..], sources))
}

/// Replaces memory addresses in `text`, since they differ from run to run.
fn without_addresses(text: &str) -> String {
    let words = text.split(' ').map(|word| if word.starts_with("0x") { "(an address)" } else { word });
    words.collect::<Vec<_>>().join(" ")
}

fn memory_error(report: &str) -> String {
    let kind = report.trim_start_matches("attempting ").split([' ', ':']).next().unwrap_or(report);
    let words = match kind {
        "heap-buffer-overflow" => "uses memory outside the block that was allocated",
        "stack-buffer-overflow" | "stack-buffer-underflow" | "dynamic-stack-buffer-overflow" => {
            "uses memory outside a local array"
        }
        "global-buffer-overflow" => "uses memory outside a global array",
        "heap-use-after-free" => "uses memory after it was freed",
        "stack-use-after-return" | "stack-use-after-scope" => "uses a local variable that no longer exists",
        "double-free" => "frees the same memory twice",
        "free" => "frees memory that was never allocated",
        "alloc-dealloc-mismatch" | "new-delete-type-mismatch" => {
            "frees memory in a way that does not match how it was allocated"
        }
        "stack-overflow" => "runs out of stack, as in endless recursion",
        "SEGV" => "follows a null or invalid pointer",
        "FPE" => "divides by zero",
        _ => "misuses memory",
    };
    format!("{words} ({kind})")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_starts_at_its_first_error_and_is_short() {
        let output = format!(
            "{}a.cpp: In function 'int main()':\n{}",
            "a.cpp:1:2: warning: unused\n    1 | case 1:\n".repeat(50),
            "a.cpp:9:1: error: expected ';'\n".repeat(50)
        );
        let message = failure(&output, None);
        assert!(message.starts_with("a.cpp: In function 'int main()':\na.cpp:9:1: error"), "{message}");
        assert!(message.ends_with("… and 21 lines more. Fix the first error first."), "{message}");
    }

    #[test]
    fn a_limit_is_explained() {
        assert!(failure("", Some(Limit::Cpu)).starts_with("The build took over 60 seconds"));
        assert!(failure("cc1plus: out of memory allocating 9 bytes", None).starts_with("The build needed over"));
    }

    #[test]
    fn a_full_disk_is_not_the_students_fault() {
        assert!(machine_trouble("a.cpp:9:1: fatal error: error writing to a.s: No space left on device").is_some());
        assert!(machine_trouble("a.cpp:1:1: error: x\n    1 | puts(\"No space left on device\")").is_none());
    }
}
