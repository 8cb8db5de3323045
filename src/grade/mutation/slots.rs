//! Finds the slots of a source file: the statements and expressions that can be wrapped in a switch or a probe.

use std::ops::Range;

use super::Change;
use crate::languages::syntax::Unit;
use crate::languages::syntax::mutants::SlotKind;

pub struct Slot {
    pub bytes: Range<usize>,
    pub kind: SlotKind,
}

impl Slot {
    /// Whether `change`, which is in the same file, can stand behind a switch in this slot.
    pub fn holds(&self, change: &Change) -> bool {
        let inside = self.bytes.start <= change.bytes.start && change.bytes.end <= self.bytes.end;
        inside
            && !matches!(self.kind, SlotKind::BetweenStatements | SlotKind::FunctionStart | SlotKind::MissingCondition)
    }
}

/// The slots of a file, in order. None lies within another.
pub fn of(unit: &Unit) -> Vec<Slot> {
    let Some(switches) = unit.syntax.mutants().switches() else { return Vec::new() };
    let mut all: Vec<Slot> =
        unit.nodes().filter_map(|node| switches.slot_at(node)).map(|(bytes, kind)| Slot { bytes, kind }).collect();
    all.sort_by_key(|slot| (slot.bytes.start, slot.kind != SlotKind::FunctionStart, !slot.bytes.is_empty()));
    let mut end = 0;
    all.retain(|slot| {
        let is_next = slot.bytes.start >= end;
        end = end.max(slot.bytes.end);
        is_next
    });
    all
}

/// The slot among a file's `slots` that holds `change`.
pub fn holding<'a>(slots: &'a [Slot], change: &Change) -> Option<&'a Slot> {
    let started = &slots[..slots.partition_point(|slot| slot.bytes.start <= change.bytes.start)];
    started.last().filter(|slot| slot.holds(change))
}
