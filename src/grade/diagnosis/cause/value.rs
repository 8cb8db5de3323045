//! Follows a wrong value back to the line that worked it out.

use super::condition::tests_only_input;
use super::{Failure, NOTHING, has_run, nodes_in, prefer};
use crate::grade::diagnosis::trial_case::TrialCase;
use crate::grade::diagnosis::trials::Trial;
use crate::grade::mutation::sites;
use crate::languages::syntax::flow::{self, Definition, unbracketed};
use crate::languages::syntax::{Function, Node, called};
use crate::model::results::Finding;
use crate::model::transcript::CallResult;

/// Calls that only change the form of their first argument.
const CONVERSIONS: [&str; 10] =
    ["str", "int", "float", "round", "format", "to_string", "valueOf", "Number", "String", "static_cast"];
/// How many copies of a value, from one variable to the next, are followed.
const MOST_COPIES: usize = 8;
/// A line is named only if at most this many other lines compute the values that it uses, since any of them could be
/// wrong.
const MOST_EARLIER_LINES: usize = 1;

impl<'a> Failure<'a> {
    pub(super) fn wrong_value(&self) -> Option<Finding> {
        let expression = match self.wrong_call() {
            Some((site, _)) => {
                let (unit, line) = sites::line_of(self.units(), *site)?;
                nodes_in(unit, line).find(|node| node.kind() == "return_statement")?.parts().next()?
            }
            None => self.printing().filter(|it| self.prints_whole_value(it))?.wrong_expression()?,
        };
        let mut origins = Vec::new();
        self.follow(expression, MOST_COPIES, &mut origins);
        let function = function_of(&origins);
        // Prefer a computation to an initial value such as `total = 0`, and prefer lines that no passing case runs.
        prefer(&mut origins, |node| !flow::is_literal(*node));
        prefer(&mut origins, |node| self.passing_traces().all(|trace| !has_run(self.units(), trace, *node)));
        origins.dedup_by_key(|node| node.line());
        match origins[..] {
            [origin] if self.is_the_only_working(origin, expression) => {
                Some(origin.finding("The wrong value is worked out in this line."))
            }
            _ => function.filter(|function| !self.is_called_by_case(function)).map(|function| {
                let message = format!("The wrong value comes from the function `{}`.", function.name);
                Finding { line: None, ..function.node.finding(message) }
            }),
        }
    }

    /// Whether the case itself calls `function`, so that naming it would tell nothing new.
    fn is_called_by_case(&self, function: &Function) -> bool {
        let case = self.trial_case().case;
        case.calls && case.script.iter().any(|line| line.contains(function.name))
    }

    /// The function of a call that gave nothing, because it ran to its end.
    pub(super) fn missing_return(&self) -> Option<Finding> {
        let (site, _) = self.wrong_call().filter(|(_, result)| NOTHING.contains(&result.as_str()))?;
        let step = self.difference?.step;
        let due = self.trial_case().expected?.turns.iter().find(|turn| turn.step == step)?.result.as_ref()?;
        let (unit, line) = sites::line_of(self.units(), *site)?;
        let last = nodes_in(unit, line).last()?;
        let function = Function::at(last.inside(last.kinds().functions)?).filter(|it| self.is_called_by_case(it))?;
        let is_due = matches!(due, CallResult::Returned(value) if value != "None");
        let has_bare_return = function.code().any(|it| it.kind() == "return_statement" && it.parts().next().is_none());
        let has_returned = nodes_in(unit, line).any(|node| node.kind() == "return_statement");
        let message = format!(
            "For this input, `{}` reaches its end without meeting a `return`. Follow it by hand to see which way it takes.",
            function.name
        );
        (is_due && !has_returned && !has_bare_return).then(|| Finding { line: None, ..function.node.finding(message) })
    }

    /// The traces of the visible cases that pass.
    pub(super) fn passing_traces(&self) -> impl Iterator<Item = &'a Trial> + use<'a> {
        self.passing().map(|(_, trace)| trace)
    }

    /// The visible cases that pass, each with its trace.
    pub(super) fn passing(&self) -> impl Iterator<Item = (&'a TrialCase<'a>, &'a Trial)> + use<'a> {
        let cases = self.evidence.runner.trial_cases.iter().zip(self.evidence.traces);
        cases
            .filter(|(it, _)| !it.case.hidden && it.judged.differences.is_empty())
            .filter_map(|(it, trace)| Some((it, trace.as_ref()?)))
    }

    /// Whether `node` runs in far more cases that pass than in cases that fail.
    fn mostly_passes(&self, node: Node) -> bool {
        let failed =
            self.evidence.runner.trial_cases.iter().filter(|it| !it.case.hidden && !it.judged.differences.is_empty());
        self.passing_traces().filter(|trace| has_run(self.units(), trace, node)).count() > 3 * failed.count()
    }

    /// Follows `expression` back through variables, conversions and calls, to the places that do more than pass it on.
    fn follow(&self, expression: Node<'a>, copies: usize, origins: &mut Vec<Node<'a>>) {
        let node = unbracketed(expression);
        let Some(copies) = copies.checked_sub(1) else { return origins.push(node) };
        if node.kind() == "identifier" {
            for definition in flow::definitions(node).into_iter().filter(|it| self.has_run(it.node) && !it.is_input()) {
                match definition.value {
                    Some(value) => self.follow(value, copies, origins),
                    None => origins.push(definition.node),
                }
            }
        } else if let Some(function) = flow::callee(node) {
            function
                .returns()
                .filter(|value| self.has_run(*value))
                .for_each(|value| self.follow(value, copies, origins));
        } else if let Some(inner) = converted(node).filter(|inner| !flow::has_arithmetic(*inner)) {
            self.follow(inner, copies, origins);
        } else {
            origins.push(node);
        }
    }

    /// Whether the mistake is almost certainly in `origin`. That is so if it is a formula that depends on no loop,
    /// array or function. A loop that prints the `shown` value on each pass is allowed, since its output shows that it
    /// runs correctly.
    fn is_the_only_working(&self, origin: Node, shown: Node) -> bool {
        let earlier = flow::slice(origin, &|node| self.has_run(node));
        let has_array =
            |node: Node| node.walk().any(|it| it.is_subscript() || it.is(&["pointer_expression", "field_expression"]));
        let is_repeated = |it: &Definition| {
            let [own, printing] = [it.node, shown].map(|node| node.inside(node.kinds().loops));
            let is_in_loop = own.is_some() && own != printing;
            // A constant that is set under a condition is a flag, and so is worked out by the loop too.
            let is_fixed = it.value.is_some_and(flow::is_literal) && it.node.inside(&["if_statement"]).is_none();
            is_in_loop && !it.is_input() && !is_fixed
        };
        let calls_own_function = origin.walk().any(|node| flow::callee(node).is_some());
        // The argument of a call is as likely to be wrong in the function that takes it.
        let is_passed_on = origin.parent().and_then(Node::parent).is_some_and(|call| flow::callee(call).is_some());
        let mut branches = origin.ancestors().filter(|outer| outer.is(&["if_statement", "elif_clause"]));
        let is_chosen_by_input = branches.all(|it| it.field("condition").is_none_or(tests_only_input));
        let is_working =
            |it: &&Definition| it.node.line() != origin.line() && it.value.is_none_or(flow::has_arithmetic);
        !flow::is_literal(origin)
            && !has_array(origin)
            && !calls_own_function
            && !is_passed_on
            && is_chosen_by_input
            && !self.mostly_passes(origin)
            && !earlier.iter().any(|it| is_repeated(it) || has_array(it.node))
            && earlier.iter().filter(is_working).count() <= MOST_EARLIER_LINES
    }
}

/// The one function, other than `main`, that holds all the `origins` of a value, or is called in them to change it.
fn function_of<'a>(origins: &[Node<'a>]) -> Option<Function<'a>> {
    let of = |node: &Node<'a>| flow::callee(*node).or_else(|| Function::at(node.inside(node.kinds().functions)?));
    let first = of(origins.first()?).filter(|function| !function.is_main())?;
    origins.iter().all(|node| of(node).is_some_and(|function| function.node == first.node)).then_some(first)
}

/// What `node` only converts: `x` of `round(x, 2)`, `(int) x` or `x.toFixed(2)`.
fn converted(node: Node<'_>) -> Option<Node<'_>> {
    match called(node).map(Node::text) {
        Some("toFixed") => node.field("function")?.field("object"),
        Some(name) if CONVERSIONS.contains(&name) => node.field("arguments")?.parts().find(|it| !it.is_string()),
        _ => node.field("value").filter(|_| node.kind() == "cast_expression"),
    }
}
