//! Shows the instructor what was learnt of the reference, and where the cases are too few to tell.

use std::collections::{HashMap, HashSet};

use super::Learnt;
use super::page::{Line, Need, Role};
use crate::end_of_input;
use crate::model::assignment::Assignment;
use crate::model::snapshot::Snapshots;
use crate::support::escape::{self, count, quote};

const MOST_WARNINGS: usize = 5;
const MOST_LINES: usize = 30;

fn marked(line: &Line) -> String {
    let mut text = line.text.clone();
    for value in line.answers().collect::<Vec<_>>().into_iter().rev() {
        text.insert(value.range.end, '»');
        text.insert(value.range.start, '«');
    }
    let role = match line.role {
        Role::Prompt => "prompt",
        Role::Message => "choice",
        Role::Figure => "figure",
        Role::Wording if line.has_answer() => "values",
        Role::Wording => "wording",
    };
    format!("{role:<7} | {}", escape::line(&escape::shorten(&text, 120)))
}

fn decides(line: &Line) -> bool {
    line.has_answer() || line.role == Role::Message
}

/// What an instructor reads after `record` and `audit`. It is empty if no criterion looks at values.
pub fn learnt(assignment: &Assignment, snapshots: &Snapshots) -> String {
    if !assignment.compares_values() {
        return String::new();
    }
    let mut snapshots = snapshots.clone();
    let assignment = end_of_input::settle(assignment.clone(), &mut snapshots);
    let runs = snapshots.iter().filter_map(|(name, runs)| assignment.cases.get(name).zip(runs.first()));
    let learnt = Learnt::of(&assignment, runs);
    learnt.warnings().iter().fold(learnt.marked(), |text, warning| format!("{text}warning: {warning}\n"))
}

impl Learnt {
    /// The reference's output with its values marked. Of lines that are alike, the first few stand for all.
    fn marked(&self) -> String {
        let mut shown: HashMap<(bool, &str), HashSet<&str>> = HashMap::new();
        let mut lines: Vec<String> = Vec::new();
        for line in self.pages.iter().flat_map(|page| &page.lines) {
            let is_figure = line.role == Role::Figure;
            let alike = shown.entry((is_figure, if is_figure { "" } else { &line.shape })).or_default();
            let most = if is_figure { 5 } else { 1 + usize::from(line.has_answer()) };
            if alike.len() < most && alike.insert(&line.text) {
                lines.push(format!("  {}\n", marked(line)));
            }
        }
        let more = lines.split_off(lines.len().min(MOST_LINES)).len();
        lines.extend((more > 0).then(|| format!("  and {}\n", count(more, "more line"))));
        format!(
            "Learnt from the reference; «values», choices and figures decide a case:\n{}\
             If that is wrong, add a line such as `wording_lines = [\"Took [..] ms\"]` or `value_lines = [\"Unit: [..]\"]`.\n",
            lines.concat()
        )
    }

    /// Where more cases would make the grading surer.
    fn warnings(&self) -> Vec<String> {
        let outputs: HashSet<Vec<&str>> =
            self.pages.iter().map(|page| page.lines.iter().map(|line| line.text.as_str()).collect()).collect();
        if outputs.len() < 2 {
            return vec![
                "the cases are too few to tell values from wording, as all print the same; add some with other answers"
                    .into(),
            ];
        }
        let mut warnings = Vec::new();
        if self.pages.len() < 3 {
            warnings.push("two cases are too few to tell every value from wording; add a third".into());
        }
        let mut seen = HashSet::new();
        for line in
            self.pages.iter().flat_map(|page| page.lines.iter().filter(|line| line.step > 0 && !line.is_prompt()))
        {
            let is_menu = self.pages[0].lines.iter().any(|it| it.step == 0 && it.shape == line.shape);
            let is_repeated =
                self.pages.iter().all(|page| page.lines.iter().filter(|it| it.shape == line.shape).count() == 1);
            if seen.insert(&line.shape)
                && !is_menu
                && is_repeated
                && line.values.iter().any(|value| value.need == Need::Constant)
            {
                warnings.push(format!("a number in {} is the same in every case, so it counts as wording; if it is an answer, add a case that changes it", quote(&line.text)));
            }
        }
        for page in
            self.pages.iter().filter(|page| page.waits && !page.lines.iter().any(|line| decides(line) || line.step > 0))
        {
            warnings.push(format!("in the case `{}` the reference prints nothing and still waits; if it reads to the end of its input, add `end_input = true` under [run]", page.case));
        }
        warnings.truncate(MOST_WARNINGS);
        warnings
    }
}
