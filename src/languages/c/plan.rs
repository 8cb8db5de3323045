//! Decides which of the C and C++ files make up the program.

use super::repair::Sources;
use crate::build::choose::{self, Candidate};
use crate::build::given::Merged;
use crate::build::{Work, names};

/// Three lists of translation units, to be tried in turn. Each starts with the one whose `main` is meant.
pub struct Plan<'a> {
    pub likely: Vec<&'a str>,
    /// The list to try if a stray file does not compile, or defines something a second time.
    pub fewest: Vec<&'a str>,
    /// The list to try if the linker reports an undefined reference.
    pub most: Vec<&'a str>,
    /// The student's units that are worth a note if they are left out.
    pub others: Vec<&'a str>,
}

impl<'a> Plan<'a> {
    pub fn new(work: &mut Work, sources: &Sources<'a>) -> Result<Self, String> {
        let (merged, link) = (work.merged, &work.settings.link);
        let picker = Picker { sources, merged };
        let candidates = sources.units.iter().filter(|unit| picker.starts(unit)).map(|&name| {
            let whole = picker.with_companions(vec![name], |unit| !picker.starts(unit));
            let size = sources.reach(&whole).iter().map(|name| sources.all[*name].text.len()).sum();
            Candidate { name, size, minor: sources.all[name].main_is_conditional }
        });
        // Where we see no `main`, a macro may make one; if not, the linker says so.
        let main = choose::main(work, candidates.collect()).or(sources.units.first().copied());
        let main = main.ok_or("The submission has header files, but no source file to compile.")?;

        let mut core = vec![main];
        core.extend(sources.units.iter().filter(|unit| **unit != main && merged.driver.contains(**unit)));
        let linked = link.iter().filter_map(|name| merged.find(name));
        let linked = linked.filter_map(|name| sources.units.iter().copied().find(|unit| *unit == name));
        let core = picker.plus(core, linked.filter(|unit| !merged.ours.contains(*unit)));
        if let Some(own) = core.iter().find(|unit| !merged.ours.contains(**unit)) {
            work.outcome.main = (*own).into();
        }

        let fits = |unit: &str| !picker.starts(unit) && !picker.is_mismatched(unit);
        let rest = || sources.units.iter().copied().filter(|unit| link.is_empty() || merged.ours.contains(*unit));
        let needed = picker.with_companions(core.clone(), fits);
        let plain = rest().filter(|unit| fits(unit) && names::doubt(unit) <= names::doubt(main));
        let likely = picker.plus(needed.clone(), plain);
        let fewest = if link.is_empty() {
            needed
        } else {
            picker.with_companions(core, |unit| fits(unit) && merged.ours.contains(unit))
        };
        let most =
            picker.plus(picker.with_companions(likely.clone(), |_| true), rest().filter(|unit| !picker.starts(unit)));
        let noted = |unit: &&str| !merged.ours.contains(*unit) && (!merged.driver.is_empty() || !picker.starts(unit));
        let others = sources.units.iter().copied().filter(noted).collect();
        let [likely, fewest, most] = [likely, fewest, most].map(|units| picker.without_included(&units));
        Ok(Self { likely, fewest, most, others })
    }
}

struct Picker<'a, 'b> {
    sources: &'b Sources<'a>,
    merged: &'b Merged,
}

impl<'a> Picker<'a, '_> {
    fn starts(&self, unit: &str) -> bool {
        self.sources.reach(&[unit]).iter().any(|name| self.sources.all[*name].has_main)
    }

    /// Whether `unit` is the assignment's, and includes the student's header of the same name. That header may already
    /// define all that the unit does.
    fn is_mismatched(&self, unit: &str) -> bool {
        let ours = |name: &str| self.merged.ours.contains(name);
        let mut headers = self.sources.all[unit].includes.iter().filter(|header| names::same_stem(header, unit));
        ours(unit) && headers.any(|header| !ours(header))
    }

    /// `units` with `more` added. Of several files with the same name, only the one nearest to the main file is added.
    fn plus(&self, mut units: Vec<&'a str>, more: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let mut more: Vec<&str> = more.collect();
        more.sort_by_key(|unit| (choose::doubt(self.merged, unit), names::distance(unit, units[0])));
        for unit in more {
            let twin = |other: &&str| {
                *other == unit || (names::same_base(other, unit) && !self.merged.driver.contains(*other))
            };
            if !units.iter().any(twin) {
                units.push(unit);
            }
        }
        units
    }

    /// `units` and, for each header that they include, the `allowed` unit of the same name.
    fn with_companions(&self, mut units: Vec<&'a str>, allowed: impl Fn(&str) -> bool) -> Vec<&'a str> {
        loop {
            let reached = self.sources.reach(&units);
            let companions = reached.iter().filter(|name| names::is_header(name)).filter_map(|header| {
                let named =
                    self.sources.units.iter().copied().filter(|unit| names::same_stem(unit, header) && allowed(unit));
                named.min_by_key(|unit| (choose::doubt(self.merged, unit), names::distance(unit, header)))
            });
            let more = self.plus(units.clone(), companions);
            if more.len() == units.len() {
                return units;
            }
            units = more;
        }
    }

    /// `units` without those that another of them includes.
    fn without_included(&self, units: &[&'a str]) -> Vec<&'a str> {
        let mut kept = units.to_vec();
        for unit in &units[1..] {
            let others: Vec<&str> = kept.iter().copied().filter(|other| other != unit).collect();
            if self.sources.reach(&others).contains(unit) {
                kept = others;
            }
        }
        kept
    }
}
