//! A site names a line of a program with one number, by counting lines through all its files.
//!
//! If the first file has 40 lines, line 3 of the second file is site 43. Site 0 stands for no line.

use std::collections::BTreeSet;
use std::path::Path;

use crate::languages::Language;
use crate::languages::syntax::Unit;
use crate::model::results::Finding;
use crate::support::files::Files;

/// The most lines that a program may have in all.
const MOST_SITES: usize = 60_000;

/// The sources that can be parsed. The list is empty if together they have too many lines.
pub fn parse(sources: &Files) -> Vec<Unit> {
    // A header is read in the language of the sources that include it, if they have only one.
    let languages: BTreeSet<Language> = sources.keys().filter_map(|name| Language::of(name)).collect();
    let includer = |name: &str| languages.first().copied().filter(|one| languages.len() == 1 && one.has_header(name));
    let unit = |name: &String, text| Unit::new(name, text, includer(name).or(Language::to_parse(name))?).ok();
    let units: Vec<Unit> = sources.iter().filter_map(|(name, file)| unit(name, file.text())).collect();
    if units.iter().map(length).sum::<usize>() > MOST_SITES { Vec::new() } else { units }
}

fn length(unit: &Unit) -> usize {
    unit.line_at(unit.text.len())
}

/// The site of the line that holds a byte of `unit`.
pub fn at(units: &[Unit], unit: &Unit, byte: usize) -> usize {
    of_line(units, unit, unit.line_at(byte))
}

/// The site of a line of `unit`.
pub fn of_line(units: &[Unit], unit: &Unit, line: usize) -> usize {
    units.iter().take_while(|other| other.name != unit.name).map(length).sum::<usize>() + line
}

/// Reads a site that is written as its number or as `FILE:LINE`.
/// The file may lack its folders.
pub fn read(units: &[Unit], text: &str) -> Option<usize> {
    let Some((file, line)) = text.rsplit_once(':') else { return text.parse().ok() };
    let named = units.iter().find(|unit| Path::new(&unit.name).ends_with(file.trim_start_matches("./")));
    let is_meant = |unit: &&Unit| unit.syntax.mutants().switches().is_some_and(|it| it.is_known_as(unit, file));
    Some(of_line(units, named.or_else(|| units.iter().find(is_meant))?, line.parse().ok()?))
}

/// The file and the line of a site.
pub fn line_of(units: &[Unit], mut site: usize) -> Option<(&Unit, usize)> {
    for unit in units {
        if site <= length(unit) {
            return (site > 0).then_some((unit, site));
        }
        site -= length(unit);
    }
    None
}

/// A remark on the line of a site.
pub fn finding(units: &[Unit], site: usize, message: String) -> Option<Finding> {
    line_of(units, site).map(|(unit, line)| Finding { file: Some(unit.name.clone()), line: Some(line), message })
}
