//! Shares out the points of a Kattis problem of the type `scoring` among its groups of tests.

use std::collections::BTreeSet;

use yaml_rust2::Yaml;

use super::Folder;
use super::kattis::{setting, words};
use crate::support::error::Result;

/// Tests that earn their points only if all of them pass.
pub struct Share {
    /// The group's or the test's path.
    pub name: String,
    /// The paths of the tests, without `.in`.
    pub tests: Vec<String>,
    pub points: f64,
}

pub struct Groups<'a> {
    pub folder: &'a Folder,
    /// The paths of all the tests, without `.in`.
    pub tests: Vec<String>,
    /// The package is in the format of 2023 or a later one.
    pub is_recent: bool,
    /// Settings that bear on the score and that the shares do not follow.
    pub lost: BTreeSet<String>,
}

impl Groups<'_> {
    /// The shares of the group at `path`, which is empty or ends with a slash.
    pub fn shares(&mut self, path: &str) -> Result<Vec<Share>> {
        let below: Vec<String> = self.tests.iter().filter(|test| test.starts_with(path)).cloned().collect();
        let child =
            |test: &String| test[path.len()..].find('/').map_or(test.clone(), |at| test[..=path.len() + at].into());
        let children: BTreeSet<String> = below.iter().map(child).collect();
        let mut parts = Vec::new();
        for child in children {
            parts.push(match child.ends_with('/') {
                true => self.shares(&child)?,
                false => vec![Share { points: self.of_test(&child)?, tests: vec![child.clone()], name: child }],
            });
        }
        let whole = Share { name: path.trim_end_matches('/').into(), tests: below, points: 0.0 };
        if self.is_recent { self.recent(path, parts, whole) } else { self.legacy(path, parts, whole) }
    }

    fn of_test(&self, test: &str) -> Result<f64> {
        let written = number(&setting(self.folder, test, &["accept_score"])?);
        Ok(if self.is_recent { 0.0 } else { written.unwrap_or(1.0) })
    }

    fn legacy(&mut self, path: &str, mut parts: Vec<Vec<Share>>, whole: Share) -> Result<Vec<Share>> {
        let own = |key| setting(self.folder, path, &[key]).map(|value| words(&value));
        let (flags, breaks) = (own("grader_flags")?, own("on_reject")? != ["continue"]);
        let mode = flags.iter().rev().find(|flag| ["sum", "avg", "min", "max"].contains(&flag.as_str()));
        let mut lost = Vec::new();
        lost.extend((own("grading")? == ["custom"]).then_some("`grading: custom`"));
        lost.extend(own("reject_score")?.iter().any(|score| score.parse() != Ok(0.0)).then_some("`reject_score`"));
        if flags.iter().any(|flag| flag == "ignore_sample") && ["", "data/"].contains(&path) {
            let samples = parts.iter_mut().flatten().filter(|share| share.name[path.len()..].starts_with("sample"));
            samples.for_each(|share| share.points = 0.0);
            self.lost.extend(lost.into_iter().map(String::from));
            return Ok(parts.into_iter().flatten().collect());
        }
        let totals = || parts.iter().map(|shares| shares.iter().map(|share| share.points).sum::<f64>());
        let is_root = ["", "data/"].contains(&path);
        let scale = match mode.map(String::as_str) {
            // A visible test and a hidden one cannot share their points.
            Some("min" | "max") if is_root => {
                lost.push("the `min` or `max` of the sample and the secret tests");
                1.0
            }
            Some("min") => {
                self.lost.extend(lost.into_iter().map(String::from));
                return Ok(vec![Share { points: totals().reduce(f64::min).unwrap_or(0.0), ..whole }]);
            }
            Some("max") => {
                lost.push("the mode `max`");
                totals().fold(0.0, f64::max) / totals().sum::<f64>().max(f64::MIN_POSITIVE)
            }
            Some("avg") => 1.0 / parts.len().max(1) as f64,
            _ => 1.0,
        };
        let is_worth_something = totals().filter(|total| *total > 0.0).count() > 1;
        lost.extend(
            (breaks && is_worth_something)
                .then_some("`on_reject: break`, by which no test counts after one that fails"),
        );
        self.lost.extend(lost.into_iter().map(String::from));
        Ok(parts.into_iter().flatten().map(|share| Share { points: share.points * scale, ..share }).collect())
    }

    fn recent(&mut self, path: &str, parts: Vec<Vec<Share>>, mut whole: Share) -> Result<Vec<Share>> {
        let within = path.strip_prefix("data/").unwrap_or(path);
        let mut shares: Vec<Share> = parts.into_iter().flatten().collect();
        let file = ["test_group.yaml", "testdata.yaml"]
            .map(|name| format!("{path}{name}"))
            .into_iter()
            .find(|it| self.folder.names.contains(it));
        // A folder without settings of its own is no group.
        if !within.starts_with("secret/") || within != "secret/" && file.is_none() {
            return Ok(shares);
        }
        let own = self.folder.yaml(&file.unwrap_or_default())?;
        let key = |new: &str, of_2023: &str| if own[new].is_badvalue() { &own["scoring"][of_2023] } else { &own[new] };
        let is_top = within == "secret/";
        let mode = key("score_aggregation", "aggregation").as_str().unwrap_or(if is_top { "sum" } else { "pass-fail" });
        let of_groups: f64 = shares.iter().map(|share| share.points).sum();
        let most =
            number(key("max_score", "score")).or((of_groups > 0.0).then_some(of_groups)).or(is_top.then_some(100.0));
        if most.is_none() {
            self.lost.insert(format!("the score of {within}, which has no `max_score`"));
        }
        let required = words(key("require_pass", "require_pass"));
        let is_required = |test: &&String| {
            let test = test.strip_prefix("data/").unwrap_or(test);
            test.starts_with("secret/") && required.iter().any(|group| test.starts_with(&format!("{group}/")))
        };
        let required_tests: Vec<String> = self.tests.iter().filter(is_required).cloned().collect();
        if required.iter().any(|group| group == "sample") {
            self.lost.insert("`require_pass: sample`".into());
        }
        if mode != "sum" {
            let least =
                shares.iter().map(|share| share.points).reduce(f64::min).filter(|it| mode == "min" && *it > 0.0);
            whole.points = least.or(most).unwrap_or(0.0);
            shares = vec![whole];
        } else if of_groups == 0.0 {
            let each = most.unwrap_or(0.0) / shares.len().max(1) as f64;
            shares.iter_mut().for_each(|share| share.points = each);
        }
        shares.iter_mut().for_each(|share| share.tests.extend(required_tests.iter().cloned()));
        Ok(shares)
    }
}

fn number(value: &Yaml) -> Option<f64> {
    words(value).first()?.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
}
