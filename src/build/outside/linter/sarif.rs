//! Reads SARIF.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{Remark, source_at};
use crate::support::files::Files;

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
            let file = place["artifactLocation"]["uri"]
                .as_str()
                .map(|uri| source_at(&percent_decode_str(uri).decode_utf8_lossy(), sources));
            let line = place["region"]["startLine"].as_u64().map(|line| line as usize);
            let (rule, text) =
                (result["ruleId"].as_str().unwrap_or(""), result["message"]["text"].as_str().unwrap_or(""));
            // A finding in a file of the course's is not the student's.
            remarks.extend((file != Some(None)).then(|| Remark::new(rule, text, file.flatten(), line)));
        }
    }
    Some(remarks)
}
