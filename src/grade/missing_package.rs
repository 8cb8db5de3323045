//! Flags a submission for review if it imports a package that is not installed. It may be right wherever that package
//! is installed, and only the course staff know whether the package was allowed.

use super::score::Evidence;
use crate::build::Build;
use crate::model::results::{Doubt, Submission};
use crate::support::escape::quote;

pub fn review(build: &Build, evidence: &Evidence, result: &mut Submission) {
    let mut errors = evidence.cases.values().filter_map(|case| case.traceback.as_ref());
    if let Some(package) = errors.find_map(|error| build.language?.missing_package(&error.exception)) {
        result.add_doubt(Doubt::unsure(format!(
            "The program imports {}, which was not handed in and is not installed here, so the score is provisional.",
            quote(package)
        )));
    }
}
