//! Runs Checkstyle. Its plain report names a rule as its configuration does, in every release; its SARIF does not.

use quick_xml::Reader;
use quick_xml::events::Event;

use super::{LintReport, LintRun, read_lines};
use crate::build::outside::junit_xml::attribute;
use crate::build::outside::rewrite;
use crate::support::error::Result;
use crate::support::files::File;

/// The modules through which a comment or an annotation switches a rule off.
const FILTERS: [&str; 5] = [
    "SuppressWarningsFilter",
    "SuppressionCommentFilter",
    "SuppressWithNearbyCommentFilter",
    "SuppressWithNearbyTextFilter",
    "SuppressWithPlainTextCommentFilter",
];
/// The words by which a comment or an annotation switches a rule off, in Checkstyle's built-in configuration.
const SWITCHES: &str = "CHECKSTYLE|SuppressWarnings";

/// A `<module>` of the configuration.
#[derive(Default)]
struct Module {
    name: String,
    /// The report names a module by this, if it has one.
    id: Option<String>,
    is_ignored: bool,
    place: std::ops::Range<usize>,
}

impl Module {
    fn names(&self) -> Vec<String> {
        let short = self.name.rsplit('.').next().unwrap_or("").trim_end_matches("Check");
        [short.into(), format!("{short}Check"), self.name.clone()].into_iter().chain(self.id.clone()).collect()
    }

    fn is_rule(&self) -> bool {
        let is_frame = ["Checker", "TreeWalker"].contains(&self.name.as_str());
        !is_frame && !self.is_ignored && !self.name.ends_with("Filter")
    }
}

pub(super) fn run(mut run: LintRun<'_>) -> Result<LintReport> {
    let mut modules = Vec::new();
    match run.config_name().and_then(|name| run.settings.get_mut(&name)) {
        Some(config) => {
            let text = config.text();
            modules = modules_in(&text).unwrap_or_default();
            let filters = modules.iter().filter(|module| FILTERS.contains(&module.names()[0].as_str()));
            *config = File::new(rewrite::apply(&text, filters.map(|it| (it.place.clone(), String::new())).collect()));
        }
        None => run.disarm(SWITCHES),
    }
    let config = run.config().unwrap_or("/google_checks.xml".into());
    let command = format!(": java; checkstyle -c {config} -f plain -o $out/report {}\"$@\"", run.args());
    let reported = run.run(&command, |_| true)?;
    let report = reported.written.get("report").filter(|report| report.trim_end().ends_with("Audit done."));
    let mut remarks = report.map(|report| read_lines(report, run.sources));
    for remark in remarks.iter_mut().flatten() {
        let reported_as = |module: &&Module| *module.id.as_ref().unwrap_or(&module.names()[0]) == remark.rules[0];
        remark.rules.extend(modules.iter().find(reported_as).map(Module::names).unwrap_or_default());
    }
    let enabled = modules.iter().filter(|module| module.is_rule()).flat_map(Module::names).collect();
    Ok(LintReport::new(&reported, remarks, Some(enabled)))
}

/// `None` if the text is not XML, which Checkstyle will then say.
fn modules_in(config: &str) -> Option<Vec<Module>> {
    let (mut reader, mut open, mut all) = (Reader::from_str(config), Vec::<Module>::new(), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    loop {
        let start = reader.buffer_position() as usize;
        match reader.read_event().ok()? {
            Event::Start(tag) if tag.name().as_ref() == b"module" => {
                let is_ignored = open.last().is_some_and(|parent| parent.is_ignored);
                open.push(Module { name: attribute(&tag, "name"), id: None, is_ignored, place: start..start });
            }
            Event::Start(tag) if tag.name().as_ref() == b"property" => match attribute(&tag, "name").as_str() {
                "id" => open.last_mut()?.id = Some(attribute(&tag, "value")),
                "severity" => open.last_mut()?.is_ignored = attribute(&tag, "value") == "ignore",
                _ => {}
            },
            Event::End(tag) if tag.name().as_ref() == b"module" => {
                let module = open.pop()?;
                all.push(Module { place: module.place.start..reader.buffer_position() as usize, ..module });
            }
            Event::Eof => return Some(all),
            _ => {}
        }
    }
}
