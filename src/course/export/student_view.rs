//! What the exports say to a student. Hidden content is removed here, before any format sees it.

use crate::model::points::Points;
use crate::model::results::{Adjustment, Detail, ItemScore, Results, RubricItem, Status};
use crate::report::text;
use crate::support::escape;

/// The characters that the feedback on one submission may have in all. PrairieLearn refuses a file over 1 MiB.
const BUDGET: usize = 120_000;
/// The characters of a comment in a sheet.
const COMMENT: usize = 900;

/// One submission as its student may see it.
pub(crate) struct StudentView<'a> {
    pub results: &'a Results,
    pub detail: Detail,
    /// None while there is no settled score.
    pub score: Option<Points>,
}

impl<'a> StudentView<'a> {
    pub fn new(results: &'a Results, detail: &Detail, include_provisional: bool) -> Self {
        let score = super::settled(&detail.result, include_provisional);
        Self { results, detail: detail.for_student(&results.rubric), score }
    }

    pub fn items(&self) -> &[ItemScore] {
        &self.detail.result.items
    }

    fn rubric(&self, item: &ItemScore) -> Option<&RubricItem> {
        self.results.rubric.iter().find(|line| line.id == item.id)
    }

    pub fn title(&self, item: &ItemScore) -> String {
        escape::line(self.rubric(item).map(|line| &line.title).filter(|title| !title.is_empty()).unwrap_or(&item.id))
    }

    pub fn is_hidden(&self, item: &ItemScore) -> bool {
        self.rubric(item).is_some_and(|line| line.hidden)
    }

    /// Whether the item waits for a person to grade it.
    pub fn awaits_a_person(&self, item: &ItemScore) -> bool {
        self.rubric(item).is_some_and(|line| line.by_hand) && self.adjustments(Some(&item.id)).next().is_none()
    }

    /// Whether the item has full marks. An item that is worth no points passes only if the program built and made no
    /// mistake in it.
    pub fn passed(&self, item: &ItemScore) -> bool {
        let result = &self.detail.result;
        let faultless =
            result.status != Status::BuildFailed && !result.mistakes.iter().any(|mistake| mistake.item == item.id);
        item.score >= Some(item.max_score) && (item.max_score > Points::ZERO || faultless)
    }

    fn adjustments(&self, item: Option<&str>) -> impl Iterator<Item = &Adjustment> {
        self.detail.result.adjustments.iter().filter(move |adjustment| adjustment.item.as_deref() == item)
    }

    /// Why the status is not `graded`. Only a compiler's message is quoted: other reasons may tell of hidden cases.
    pub fn status(&self) -> Option<String> {
        let result = &self.detail.result;
        Some(match (result.status, self.score) {
            (Status::NeedsReview, None) => {
                "There is no score yet: the course staff need to look at this submission.".into()
            }
            (_, None) => NO_SCORE.into(),
            (Status::NeedsReview, _) => "This score is provisional until the course staff have looked at it.".into(),
            (Status::BuildFailed, _) => {
                let reason = result.reason.as_deref().unwrap_or("");
                trimmed(format!("The submission could not be built.\n{reason}").trim_end(), BUDGET / 8)
            }
            _ => return None,
        })
    }

    /// What concerns the submission as a whole. It never gives the total, which would give away a hidden item's score.
    pub fn overview(&self) -> String {
        let mut lines: Vec<String> = self.status().into_iter().collect();
        if self.score.is_some() {
            lines.extend(self.adjustments(None).map(adjustment));
        }
        lines.extend(self.detail.result.notes.iter().cloned());
        trimmed(&lines.join("\n"), BUDGET / 4)
    }

    /// Why the item got its score.
    pub fn feedback(&self, item: &ItemScore) -> String {
        let mistakes = &self.detail.result.mistakes;
        let own = mistakes.iter().filter(|mistake| mistake.item == item.id);
        let mut parts: Vec<String> =
            own.map(|mistake| text::mistake(mistake, &self.detail).trim_end().to_owned()).collect();
        for mistake in mistakes.iter().filter(|mistake| mistake.item != item.id) {
            let unchecked = mistake.unchecked.iter().filter(|criterion| criterion.item == item.id);
            parts.extend(unchecked.map(|criterion| match mistake.rule {
                Some(_) => format!("\"{}\" has the same mistake as \"{}\".", criterion.title, mistake.title),
                None => format!("\"{}\" could not be checked until \"{}\" works.", criterion.title, mistake.title),
            }));
        }
        parts.extend(self.adjustments(Some(&item.id)).map(adjustment));
        if self.is_hidden(item) {
            parts.push("This item's cases are hidden.".into());
        }
        trimmed(&parts.join("\n\n"), BUDGET * 3 / 4 / self.items().len().max(1))
    }

    /// All the feedback as plain text, for where no page can be shown.
    pub fn plain_text(&self) -> String {
        let title = escape::line(self.results.title());
        let total = self.score.map(|score| format!(": {score} of {}", self.results.max_score)).unwrap_or_default();
        let mut parts = vec![format!("Feedback on {title}{total}"), self.overview()];
        for item in self.items() {
            let score = match item.score.filter(|_| !self.awaits_a_person(item)) {
                Some(score) => format!("{score} of {}", item.max_score),
                None => "not graded yet".into(),
            };
            parts.push(format!("{}: {score}\n{}", self.title(item), self.feedback(item)));
        }
        parts.extend(self.detail.build_error.iter().map(|error| text::with_source(error, &self.detail)));
        parts.extend(self.detail.repair_to_tell().map(|repair| escape::unstyled(&text::repair(repair))));
        let parts: Vec<&str> = parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).collect();
        parts.join("\n\n") + "\n"
    }

    /// One line for a sheet: the items, then what cost points.
    pub fn comment(&self) -> String {
        let result = &self.detail.result;
        let scored = self.items().iter().filter(|item| item.max_score > Points::ZERO);
        let items: Vec<String> = scored
            .filter_map(|item| Some(format!("{} {} of {}", self.title(item), item.score?, item.max_score)))
            .collect();
        let status = self.status().unwrap_or_default();
        let mut parts: Vec<String> =
            status.lines().take(2).map(|line| escape::shorten(line, 200).into_owned()).collect();
        parts.extend((!items.is_empty()).then(|| items.join(", ") + "."));
        parts.extend(result.adjustments.iter().map(adjustment));
        let costly = result.mistakes.iter().filter(|mistake| mistake.total_cost() > Points::ZERO);
        parts.extend(costly.map(|mistake| {
            format!("{} (-{}): {}", mistake.title, mistake.total_cost(), escape::shorten(&mistake.summary, 160))
        }));
        let words: Vec<&str> = parts.iter().flat_map(|part| part.split_whitespace()).collect();
        escape::shorten(&escape::line(&words.join(" ")), COMMENT).into_owned()
    }
}

/// What a student reads after a fault of the grader.
pub(crate) const NO_SCORE: &str =
    "There is no score: the grader failed. This is not your fault and not a zero. Please tell the course staff.";

fn adjustment(adjustment: &Adjustment) -> String {
    format!("Adjustment ({}, {}): {}", adjustment.kind.name(), adjustment.change.signed(), adjustment.comment)
}

fn trimmed(text: &str, most: usize) -> String {
    let text = escape::terminal(text);
    let rest = if text.chars().count() > most { "\n[The rest was left out to keep this report small.]" } else { "" };
    format!("{}{rest}", escape::shorten(&text, most))
}
