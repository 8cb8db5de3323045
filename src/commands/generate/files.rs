//! The files of new cases: their scripts, their own data files and their snapshots.

use super::rubric::Rubric;
use crate::commands::review::{self, Recording};
use crate::grade::Runner;
use crate::grade::search::inferred::Inferred;
use crate::grade::search::{is_fit, with_cases};
use crate::model::assignment::{Assignment, Case, Check, FILE_NAME, Name};
use crate::model::snapshot;
use crate::support::error::Result;
use crate::support::files::{File, Files};

/// Names the cases, and plays them for their snapshots. A case is dropped unless the reference gets through it when it
/// is played like any other, since the search has seen most of them only in trials.
pub fn keep_fit(assignment: &Assignment, cases: &mut Vec<Inferred>) -> Result<Vec<Recording>> {
    if cases.is_empty() {
        return Ok(Vec::new());
    }
    super::name_apart(assignment, cases);
    let new: Vec<Case> =
        cases.iter().map(|it| Case { hidden: false, written: Vec::new(), ..it.case.clone() }).collect();
    let names = || new.iter().map(|case| Name::from(case.name.as_str()));
    let assignment = with_cases(assignment.clone(), &new).with(|contents| {
        // Add the new cases to every alternative for now. The recordings then show which alternatives differ from the
        // reference and must list them.
        contents.file.alternatives.iter_mut().flat_map(|it| &mut it.cases).for_each(|cases| cases.extend(names()));
        // Add the new cases to a criterion that checks values, since the rubric decides whether a run gets end of
        // input.
        let criteria = contents.file.items.iter_mut().flat_map(|item| &mut item.criteria);
        criteria.filter(|it| matches!(it.check, Check::Values)).take(1).for_each(|it| it.cases.extend(names()));
    });
    let mut recordings = review::play_chosen(&Runner::new(assignment)?, &new.iter().collect::<Vec<_>>())?;
    cases.retain(|it| recordings.iter().all(|run| run.case != it.case.name || is_fit(&run.transcript)));
    recordings.retain(|run| cases.iter().any(|it| it.case.name == run.case));
    Ok(recordings)
}

/// All that is to be written, by its path from the assignment's folder.
pub fn of(assignment: &Assignment, cases: &[Inferred], recordings: Vec<Recording>, rubric: &Rubric) -> Files {
    let mut files = Files::from([(FILE_NAME.to_owned(), File::new(rubric.text()))]);
    for Inferred { case, .. } in cases {
        files.insert(case.path(), File::new(case.script_text()));
        let own = own_files(case, &assignment.shared_files).into_iter();
        files.extend(own.map(|(name, file)| (format!("cases/{}.files/{name}", case.name), file)));
    }
    let folder = assignment.snapshots.as_deref().unwrap_or("snapshots");
    for Recording { case, path, transcript } in recordings.iter().filter(|it| rubric.needs(it)) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        files.insert(format!("{folder}/{name}"), File::new(snapshot::file_text(case, transcript)));
    }
    files
}

/// The files in which a case differs from the shared ones. If only some lines of a text were replaced, just those are
/// kept, as `FILE@N`.
pub fn own_files(case: &Case, shared: &Files) -> Files {
    let own = case.files.iter().filter(|(name, file)| shared.get(*name) != Some(file));
    let smallest = |(name, file): (&String, &File)| {
        let part = || {
            let (old, new) = (str::from_utf8(&shared.get(name)?.bytes).ok()?, str::from_utf8(&file.bytes).ok()?);
            let (old, new): (Vec<&str>, Vec<&str>) =
                (old.split_inclusive('\n').collect(), new.split_inclusive('\n').collect());
            let differs = |at: &usize| old.get(*at) != new.get(*at);
            let (first, last) = ((0..new.len()).find(differs)?, (0..new.len()).rfind(differs)?);
            let lines = new[first..=last].concat();
            (crate::load::cases::splice(&shared[name], first + 1, &lines) == *file)
                .then(|| (format!("{name}@{}", first + 1), File::new(lines)))
        };
        part().unwrap_or_else(|| (name.clone(), file.clone()))
    };
    own.map(smallest).collect()
}
