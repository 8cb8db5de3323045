//! What `framegrade corpus` prints.

use super::{GradedExercise, GradedSample, fairness};
use crate::support::escape::{self, count};

/// The verdicts of a whole corpus.
pub struct Report {
    pub(super) exercises: Vec<GradedExercise>,
    /// There is an earlier run to compare with.
    pub(super) has_earlier: bool,
}

impl Report {
    /// Whether every label holds and no score has moved.
    pub fn passed(&self) -> bool {
        self.broken_labels().is_empty() && self.moved().is_empty()
    }

    /// The figures, and each sample that needs attention. With `lists_all`, every sample's verdict comes first.
    pub fn text(&self, lists_all: bool) -> String {
        let mut sections = Vec::new();
        if lists_all {
            sections.push(section("Verdicts", &self.lines(|_, sample| Some(sample.verdict.to_string()))));
        }
        let unfair = self.lines(|exercise, sample| {
            Some(format!("{}; {}", fairness::silent_unfairness(exercise, sample)?, sample.verdict))
        });
        let known =
            self.lines(|_, sample| sample.label.known_failure.as_ref().and(sample.label.mismatch(&sample.verdict)));
        let lists = [("Silently unfair", unfair), ("Known failures", known)];
        sections
            .extend(lists.iter().filter(|(_, lines)| !lines.is_empty()).map(|(title, lines)| section(title, lines)));
        sections.push(self.figures());

        let checked = self.lines(|_, sample| sample.label.is_checked().then(String::new)).len();
        let broken = self.broken_labels();
        if !broken.is_empty() {
            sections.push(section("Labels that do not hold", &broken));
        } else if checked > 0 {
            sections.push(format!("Labels checked: {checked}. All hold or are known failures.\n"));
        }
        if self.has_earlier {
            sections.push(self.comparison());
        }
        sections.join("\n")
    }

    fn figures(&self) -> String {
        let samples = self.exercises.iter().map(|exercise| exercise.samples.len()).sum();
        let mut text = format!("{} of {}\n", count(samples, "program"), count(self.exercises.len(), "exercise"));
        for (title, figure) in fairness::figures(&self.exercises) {
            text += &format!("  {title:56}{}\n", escape::line(&figure));
        }
        text
    }

    fn comparison(&self) -> String {
        let moved = self.moved();
        let mut text = if moved.is_empty() {
            "No score or status differs from the earlier run.\n".into()
        } else {
            section("Different from the earlier run", &moved)
        };
        let new = self.lines(|exercise, sample| {
            (!exercise.earlier.contains_key(&sample.name)).then(|| sample.verdict.to_string())
        });
        if !new.is_empty() {
            text += &format!("\n{}", section("Not in the earlier run", &new));
        }
        text
    }

    /// The samples whose labels do not hold. A known failure that now passes is listed too, so that its `known_failure`
    /// gets removed.
    fn broken_labels(&self) -> Vec<String> {
        self.lines(|_, sample| match (sample.label.mismatch(&sample.verdict), &sample.label.known_failure) {
            (Some(mismatch), None) => Some(mismatch),
            (None, Some(_)) => Some("it passes now, so remove its `known_failure`".into()),
            _ => None,
        })
    }

    fn moved(&self) -> Vec<String> {
        self.lines(|exercise, sample| {
            let (before, now) = (exercise.earlier.get(&sample.name)?, &sample.verdict);
            if (before.status, before.score) == (now.status, now.score) {
                return None;
            }
            let why = now.mistakes.first().and_then(|summary| summary.lines().next());
            let why = why.map_or(String::new(), |why| format!(": {}", escape::shorten(why, 120)));
            Some(format!("{before} -> {now}{why}"))
        })
    }

    /// A line for each sample about which `remark` has something to say.
    fn lines(&self, remark: impl Fn(&GradedExercise, &GradedSample) -> Option<String>) -> Vec<String> {
        let mut lines = Vec::new();
        for exercise in &self.exercises {
            for sample in &exercise.samples {
                lines.extend(remark(exercise, sample).map(|text| format!("{}/{}: {text}", exercise.name, sample.name)));
            }
        }
        lines
    }
}

fn section(title: &str, lines: &[String]) -> String {
    let body: String = lines.iter().map(|line| format!("  {}\n", escape::line(line))).collect();
    format!("{title} ({})\n{body}", lines.len())
}
