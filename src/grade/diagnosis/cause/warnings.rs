//! Uses the compiler's warnings as evidence. They cost nothing, since the program was built anyway.

use super::{Failure, nodes_in};
use crate::grade::diagnosis::crash::look_up;
use crate::languages::syntax::classics::Classic;
use crate::model::results::Finding;

impl<'a> Failure<'a> {
    /// The warnings that are all but certain to be mistakes, in lines that ran.
    pub(super) fn warnings(&self) -> impl Iterator<Item = Classic<'a>> {
        let classic = |warning: &Finding| {
            let unit = self.units().iter().find(|unit| Some(&unit.name) == warning.file.as_ref())?;
            let node = nodes_in(unit, warning.line?).filter(|it| it.is_named()).find(|it| self.has_run(*it))?;
            Classic::new(node, look_up(unit.syntax.build_hints().warnings, &warning.message.replace(['‘', '’'], "'"))?)
        };
        self.evidence.build.warnings.iter().filter_map(classic)
    }
}
