//! An audit's report as text for a terminal.

use anstyle::{AnsiColor, Style};

use super::marks::{self, MARKS};
use super::{Fault, FaultStatus, Faults, Report};
use crate::model::assignment::Assignment;
use crate::support::escape::{self, count};

const BOLD: Style = Style::new().bold();
const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
/// The most lines of one side of a fault's diff, and the most unstable cases, that are shown.
const MOST_SHOWN: usize = 6;

impl Report {
    /// The report, with colours. The verdict comes last.
    pub fn text(&self, assignment: &Assignment) -> String {
        let mut parts = Vec::new();
        if let Some(faults) = &self.faults {
            parts.extend(faults.unexplained().map(|(fault, status)| survivor(fault, status)));
            parts.extend(how_to_mark(faults, assignment));
            parts.extend(list("Known holes", known_holes(faults)));
            parts.extend(list(&format!("Stale marks in {MARKS}, which can be removed"), stale_marks(faults)));
        }
        parts.extend(list("Advice", self.advice.clone()));
        let surprises =
            self.samples.iter().filter_map(|(name, surprise)| Some(format!("{name}: {}", surprise.as_ref()?)));
        parts.extend(list("Samples that do not score as samples.toml says", surprises.collect()));
        parts.extend(self.unstable.iter().take(MOST_SHOWN).map(|found| {
            let heading =
                format!("In the case `{}`, the reference's output differs {}.", escape::line(&found.case), found.cause);
            format!("{heading}\n{RED}- {}{RED:#}\n{GREEN}+ {}{GREEN:#}\n", found.lines.0, found.lines.1)
        }));
        parts.push(self.summary());
        parts.join("\n")
    }

    fn summary(&self) -> String {
        let verdict = if self.passed() {
            format!("{GREEN}The audit passed{GREEN:#}")
        } else {
            format!("{RED}The audit failed{RED:#}")
        };
        if !self.unstable.is_empty() {
            return format!(
                "Reference: unstable in {}, so nothing else was checked\n{verdict}.\n",
                count(self.unstable.len(), "case")
            );
        }
        let as_written = self.samples.iter().filter(|(_, surprise)| surprise.is_none()).count();
        let samples = match self.samples.len() {
            0 => "none are listed in samples.toml".into(),
            all => format!("{as_written} of {all} score as written"),
        };
        let no_source = &format!(
            "none were made, since the model solution has no {} code of its own. Name one with `model` under [reference]",
            crate::languages::Language::any_with_syntax()
        );
        let faults = self.faults.as_ref().map_or(no_source.into(), counts);
        let is_partial = self.passed() && self.faults.as_ref().is_none_or(|faults| faults.tried.len() < faults.total);
        let extent = if is_partial { ", as far as it went" } else { "" };
        let known = self.faults.iter().flat_map(Faults::survivors).count();
        let holes =
            if self.passed() && known > 0 { format!(", with {}", count(known, "known hole")) } else { String::new() };
        format!("Reference: stable\nSamples:   {samples}\nFaults:    {faults}\n{verdict}{extent}{holes}.\n")
    }
}

fn counts(faults: &Faults) -> String {
    let with = |test: fn(&FaultStatus) -> bool| faults.tried.iter().filter(|(_, status)| test(status)).count();
    let (caught, survived) = (with(|status| matches!(status, FaultStatus::Caught(_))), faults.survivors().count());
    let share =
        (caught * 1000).checked_div(caught + survived).map(|share| format!(" ({}.{}%)", share / 10, share % 10));
    let resumed = if faults.resumed > 0 { format!(" ({} by an earlier audit)", faults.resumed) } else { String::new() };
    let mut lines = vec![
        format!("{} of {} tried{resumed}", faults.tried.len(), faults.total),
        format!("{caught} caught{}, {survived} survived", share.unwrap_or_default()),
        format!(
            "set aside: {} marked as harmless, {} not building, {} building the same program",
            with(FaultStatus::survived) - survived,
            with(|status| *status == FaultStatus::DoesNotBuild),
            with(|status| *status == FaultStatus::SameProgram)
        ),
    ];
    if faults.tried.len() < faults.chosen {
        lines.push(format!(
            "time ran out with {} left; run the same command again to go on",
            faults.chosen - faults.tried.len()
        ));
    }
    lines.join("\n           ")
}

fn survivor(fault: &Fault, status: &FaultStatus) -> String {
    let function = if fault.function.is_empty() { String::new() } else { format!(" in {}", fault.function) };
    let place = escape::line(&format!("{}:{}{function}", fault.change.file, fault.line));
    let mut text = format!("{BOLD}{place}{BOLD:#}: fault {} keeps full marks\n", fault.id);
    let (before, after) = fault.lines();
    for (sign, style, code) in [('-', RED, before), ('+', GREEN, after.as_str())] {
        for (number, line) in (fault.line..).zip(code.lines()).take(MOST_SHOWN) {
            text += &format!("{number:>5} {style}{sign} {}{style:#}\n", escape::terminal(&escape::shorten(line, 400)));
        }
    }
    text + &match status {
        FaultStatus::Survived(Some(case)) => {
            format!("      It changes the output of the case `{}`, but that costs no points.\n", escape::line(case))
        }
        _ => "      It changes the output of no case.\n".into(),
    }
}

fn how_to_mark(faults: &Faults, assignment: &Assignment) -> Option<String> {
    faults.unexplained().next()?;
    let path = assignment.root.join(MARKS);
    let file = match assignment.builtin {
        true => format!("{MARKS} in a copy (`framegrade init DIR --from {}`)", assignment.name),
        false => path.display().to_string(),
    };
    let lines = marks::to_paste(faults.unexplained().map(|(fault, _)| fault), !path.exists());
    Some(format!(
        "Add a case or a criterion that catches each fault; `framegrade record --generate` looks for such cases.\n\
        If no student should lose points for one,\n\
         give the reason in {}:\n\n{lines}",
        escape::line(&file)
    ))
}

fn known_holes(faults: &Faults) -> Vec<String> {
    let line = |(fault, _): &(Fault, FaultStatus)| {
        Some(format!(
            "{}:{}: {}. {}",
            fault.change.file,
            fault.line,
            fault.summary(),
            faults.marks.get(&fault.id)?.reason
        ))
    };
    faults.survivors().filter_map(line).collect()
}

fn stale_marks(faults: &Faults) -> Vec<String> {
    let needless =
        faults.tried.iter().filter(|(fault, status)| !status.survived() && faults.marks.contains_key(&fault.id));
    let needless = needless.map(|(fault, status)| match status {
        FaultStatus::Caught(Some(case)) => format!("{}: the case `{case}` catches it", fault.id),
        FaultStatus::Caught(None) => format!("{}: it loses points", fault.id),
        _ => format!("{}: it is set aside anyway", fault.id),
    });
    faults.unknown.iter().map(|id| format!("{id}: the model solution has no such fault")).chain(needless).collect()
}

fn list(heading: &str, lines: Vec<String>) -> Option<String> {
    let lines: String = lines.iter().map(|line| format!("  - {}\n", escape::line(line))).collect();
    (!lines.is_empty()).then(|| format!("{BOLD}{heading}{BOLD:#}\n{lines}"))
}
