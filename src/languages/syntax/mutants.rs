//! What a language provides for small changes to a source: the faults of `audit`, and the repairs of a diagnosis.

use std::ops::Range;

use super::{Node, Unit};

/// With [`Switching::ByEnvironment`], the variable that holds the number of the switch that is on, or 0 for none.
pub const SWITCH_VARIABLE: &str = "FRAMEGRADE_SWITCH";
/// The kind of a repair that changes only the words or the line breaks that a program prints.
pub const TEXT: &str = "piece of text";

/// What turns on the switches in a copy of a source. Each switch enables one change.
#[derive(Clone, Copy, PartialEq)]
pub enum Switching {
    /// [`SWITCH_VARIABLE`] selects the switch. The copy is built and played like any submission.
    ByEnvironment,
    /// The trial runner, which is linked into the copy, sets the switches. Each slot also gets a probe: a call that
    /// tells the runner which site was reached.
    ByTrials,
}

/// What stands in a slot, which decides how it is wrapped.
#[derive(Clone, Copy, PartialEq)]
pub enum SlotKind {
    Statement,
    /// The condition of an `if` or of a loop.
    Condition,
    Value,
    /// An expression whose value is not used, such as the `i++` of a `for` loop.
    UnusedValue,
    /// The empty place after `n` in `int n;`.
    MissingInitialValue,
    /// The empty place at the start of a block, or before a declaration.
    BetweenStatements,
    /// The empty place at the start of a function's body.
    FunctionStart,
    /// The empty place between the semicolons of `for (;;)`.
    MissingCondition,
}

/// A slot's code with one change, and the test for that change's switch.
pub struct Variant {
    pub switch: usize,
    pub is_on: String,
    pub code: String,
}

/// A variable: where it is declared, its type, and the node within which it is known.
pub type ScopedVariable<'a> = (Node<'a>, &'a str, Node<'a>);

/// A callback that receives one repair: the bytes to replace, their replacement, the kind of code that is changed, and
/// how rare the mistake is, from 0 to 3.
pub type AddRepair<'a> = &'a mut dyn FnMut(Range<usize>, &str, &'static str, u8);

/// The changes that all languages share are in `grade/mutation`. These are the exceptions and additions.
pub trait Mutants: Sync {
    /// Whether no fault is made in `node` or below it: it is not run, or only checks the program itself.
    fn is_left_alone(&self, node: Node) -> bool;

    /// Whether `node` is the test of a branch or of a loop.
    fn is_condition(&self, node: Node) -> bool {
        node.role() == "condition"
    }

    /// A fixed value that `function` can return in place of the one that it works out.
    fn fixed_result(&self, function: Node) -> Option<&'static str>;

    /// What a repair puts in the place of `statement` to remove it. `None` if that is not tried.
    fn removal(&self, _statement: Node, _is_call: bool) -> Option<&'static str> {
        None
    }

    /// The operators that a repair tries in the place of this one, where those are not the usual ones.
    fn other_operators(&self, _operator: Node) -> Option<&'static [&'static str]> {
        None
    }

    /// Adds the repairs for common mistakes in a `call` of the language's library.
    fn repair_call(&self, _call: Node, _add: AddRepair) -> Option<()> {
        None
    }

    /// A sentence that teaches why a repair of the kind `what` turns the text `old` into `new`, if that is a classic mistake.
    fn lesson(&self, _what: &str, _old: &str, _new: &str) -> Option<&'static str> {
        None
    }

    /// The variables that a repair may put in each other's place.
    fn scoped_variables<'a>(&self, _unit: &'a Unit) -> Vec<ScopedVariable<'a>> {
        Vec::new()
    }

    /// Without switches, `audit` builds each fault alone, and a program that runs gets no repairs.
    fn switches(&self) -> Option<&'static dyn Switches> {
        None
    }
}

/// How a copy of a source is written in which each change stands behind a switch. Lines must keep their numbers.
pub trait Switches: Sync {
    /// The slot at `node`: a statement or an expression that can be wrapped in a switch or a probe.
    fn slot_at(&self, node: Node) -> Option<(Range<usize>, SlotKind)>;

    /// An expression that is true while `switch` is on, or `None` if the language gets no such switches.
    fn is_on(&self, switching: Switching, site: usize, switch: usize) -> Option<String>;

    /// Code that runs the variant whose switch is on, or else the `original`.
    fn choice(&self, kind: SlotKind, original: &str, variants: &[Variant]) -> String;

    /// `choice`, after a call that reports `site` to the trial runner.
    fn with_probe(&self, kind: SlotKind, site: usize, original: &str, choice: String) -> String;

    /// What the switches and probes need declared, and the byte of `unit` at which that goes.
    fn declarations(&self, _unit: &Unit, _switching: Switching) -> Option<(usize, String)> {
        None
    }

    /// Makes the last changes to the whole `copy` of a file.
    fn finish(&self, copy: String, _switching: Switching) -> String {
        copy
    }

    /// Whether the compiler or the trial runner may refer to `unit` as `file`, although that is not its submitted name.
    fn is_known_as(&self, _unit: &Unit, _file: &str) -> bool {
        false
    }

    /// The number of probes after which tracing a program that never ends is stopped.
    fn steps_of_a_trace(&self) -> usize {
        300_000
    }

    /// Whether the trial runner can play a `.calls` case.
    fn tries_calls(&self) -> bool {
        false
    }
}
