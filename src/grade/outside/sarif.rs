//! Reads what a linter found: SARIF, or the lines of one that writes none.

use regex::{Captures, Regex};
use serde_json::Value;

use crate::model::results::Finding;
use crate::support::escape::shorten;
use crate::support::files::Files;

/// A finding, and its rule.
pub type Remark = (String, Finding);

/// The findings in `sources`; `None` if this is no report of a run that worked.
pub fn read(report: &str, sources: &Files) -> Option<Vec<Remark>> {
    let log: Value = serde_json::from_str(report).ok()?;
    let mut remarks = Vec::new();
    for run in log["runs"].as_array().filter(|runs| !runs.is_empty())? {
        if run["invocations"][0]["executionSuccessful"] == false {
            return None;
        }
        for result in
            run["results"].as_array()?.iter().filter(|result| result["kind"].as_str().is_none_or(|kind| kind == "fail"))
        {
            let place = &result["locations"][0]["physicalLocation"];
            let file = place["artifactLocation"]["uri"].as_str().map(|uri| source_at(&decoded(uri), sources));
            let line = place["region"]["startLine"].as_u64().map(|line| line as usize);
            let (rule, text) =
                (result["ruleId"].as_str().unwrap_or(""), result["message"]["text"].as_str().unwrap_or(""));
            // A finding in a file of the course's is not the student's.
            remarks.extend((file != Some(None)).then(|| remark(rule, text, file.flatten(), line)));
        }
    }
    Some(remarks)
}

/// The same of lines such as `a.c:3:5: warning: text [rule]` and `[WARN] A.java:3: text [rule]`.
pub fn read_lines(report: &str, sources: &Files) -> Vec<Remark> {
    let pattern = Regex::new(r"(?m)^(?:\[[A-Z]+\] )?(.+?):(\d+)(?::\d+)?: (?:warning: )?(.*) \[([\w.,-]+)\]$");
    let read = |found: Captures<'_>| {
        Some(remark(&found[4], &found[3], Some(source_at(&found[1], sources)?), found[2].parse().ok()))
    };
    pattern.expect("it is valid").captures_iter(report).filter_map(read).collect()
}

fn remark(rule: &str, text: &str, file: Option<String>, line: Option<usize>) -> Remark {
    let text = shorten(text.lines().next().unwrap_or(""), 240);
    let message = if rule.is_empty() {
        text.into()
    } else {
        format!("{text} ({})", rule.rsplit(".checks.").next().unwrap_or(rule))
    };
    (rule.into(), Finding { file, line, message })
}

fn source_at(path: &str, sources: &Files) -> Option<String> {
    let is_it =
        |name: &&String| path.strip_suffix(*name).is_some_and(|rest| rest.is_empty() || rest.ends_with(['/', ':']));
    sources.keys().filter(is_it).max_by_key(|name| name.len()).cloned()
}

/// A URI without its percent escapes.
fn decoded(uri: &str) -> String {
    let mut parts = uri.split('%');
    let mut bytes = parts.next().unwrap_or("").as_bytes().to_vec();
    for part in parts {
        match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(part[2..].bytes())),
            None => bytes.extend(b"%".iter().copied().chain(part.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into()
}
