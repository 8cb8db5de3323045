//! Gives points back to everyone who made one mistake.

use crate::model::points::Points;
use crate::model::results::{Adjustment, AdjustmentKind, Mistake, Signature, Unchecked};

/// A decision on a mistake, on a criterion, or on a mistake within one criterion.
#[derive(Debug)]
pub(super) struct Ruling {
    /// The ids of an item and of its criterion.
    pub criterion: Option<(String, String)>,
    pub signature: Option<String>,
    /// The most that it may cost; zero accepts it.
    pub cap: Points,
    pub comment: String,
    /// Its file and line.
    pub place: String,
}

/// Points that a mistake still costs in one criterion.
struct Loss<'a> {
    /// The mistake's own item and criterion, and its signature.
    cause: (&'a str, &'a str),
    signature: &'a Signature,
    /// The item and criterion that pay.
    paid_in: (&'a str, &'a str),
    cost: Points,
}

impl Ruling {
    /// A ruling on a whole criterion also reaches those for whom it could not be checked.
    fn covers(&self, loss: &Loss) -> bool {
        let names = |name| self.criterion.as_ref().is_none_or(|(item, id)| (item.as_str(), id.as_str()) == name);
        match &self.signature {
            Some(signature) => names(loss.cause) && loss.signature.is_named(signature),
            None => names(loss.cause) || names(loss.paid_in),
        }
    }

    pub fn is_on_names(&self) -> bool {
        self.signature.as_deref() == Some(crate::model::results::MISNAMED)
    }

    pub fn concerns(&self, mistakes: &[Mistake]) -> bool {
        losses(mistakes).iter().any(|loss| self.covers(loss))
    }

    fn adjustment(&self, item: &str, change: Points) -> Adjustment {
        let comment = match (self.comment.as_str(), self.cap) {
            ("", Points::ZERO) => "Accepted for the whole class.".into(),
            ("", cap) => format!("For the whole class, the cost of this mistake is capped at {cap}."),
            (comment, _) => comment.into(),
        };
        Adjustment { kind: AdjustmentKind::Ruling, item: Some(item.into()), change, comment }
    }
}

/// Own costs come first, so that what remains under a cap stays in the mistake's own item.
fn losses(mistakes: &[Mistake]) -> Vec<Loss<'_>> {
    let mut losses = Vec::new();
    for Mistake { item, criterion, signature, cost, unchecked, .. } in mistakes {
        let own = (item.as_str(), criterion.as_str());
        losses.push(Loss { cause: own, signature, paid_in: own, cost: *cost });
        for part in unchecked {
            // Of the parts of a mistake that is told with this one, the first is its own criterion.
            let name = |part: &Unchecked| part.signature.as_ref().map(|signature| signature.as_str().to_owned());
            let told = part.signature.as_ref().and_then(|_| unchecked.iter().find(|other| name(other) == name(part)));
            let cause = told.map_or(own, |told| (&told.item, &told.criterion));
            let signature = told.and_then(|told| told.signature.as_ref()).unwrap_or(signature);
            losses.push(Loss { cause, signature, paid_in: (&part.item, &part.criterion), cost: part.cost });
        }
    }
    losses.sort_by_key(|loss| loss.cause != loss.paid_in);
    losses
}

/// What the rulings give back: an adjustment for each ruling and item. No point comes back twice.
pub(super) fn refunds(rulings: &[Ruling], mistakes: &[Mistake]) -> Vec<Adjustment> {
    let mut losses = losses(mistakes);
    let mut all = Vec::new();
    for ruling in rulings {
        let mut allowed = ruling.cap;
        let mut refunds: Vec<Adjustment> = Vec::new();
        for loss in losses.iter_mut().filter(|loss| ruling.covers(loss)) {
            let kept = loss.cost.min(allowed);
            let back = loss.cost - kept;
            (allowed, loss.cost) = (allowed - kept, kept);
            match refunds.iter_mut().find(|refund| refund.item.as_deref() == Some(loss.paid_in.0)) {
                Some(refund) => refund.change += back,
                None => refunds.push(ruling.adjustment(loss.paid_in.0, back)),
            }
        }
        all.extend(refunds.into_iter().filter(|refund| refund.change > Points::ZERO));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole(points: i64) -> Points {
        Points::from_hundredths(points * 100)
    }

    /// A ruling's item and criterion, signature and cap.
    type Written<'a> = (Option<(&'a str, &'a str)>, Option<&'a str>, i64);

    fn back(rulings: &[Written]) -> Vec<(String, Points)> {
        let unchecked =
            Unchecked { item: "levels".into(), criterion: "par".into(), cost: whole(3), ..Default::default() };
        let told = Unchecked {
            item: "moves".into(),
            signature: Some(Signature::of_kind("told-with-it")),
            ..unchecked.clone()
        };
        let mistake = Mistake {
            item: "update".into(),
            criterion: "fall".into(),
            signature: Signature::of_kind("abc"),
            cost: whole(5),
            unchecked: vec![unchecked, told],
            ..Mistake::default()
        };
        let rulings: Vec<Ruling> = (rulings.iter())
            .map(|(criterion, signature, cap)| Ruling {
                criterion: criterion.map(|(item, id)| (item.into(), id.into())),
                signature: signature.map(|name| Signature::of_kind(name).as_str().into()),
                cap: whole(*cap),
                comment: String::new(),
                place: String::new(),
            })
            .collect();
        refunds(&rulings, &[mistake]).into_iter().map(|refund| (refund.item.unwrap(), refund.change)).collect()
    }

    #[test]
    fn points_return_to_the_items_that_lost_them_and_only_once() {
        let (update, levels) = (|n| ("update".to_owned(), whole(n)), |n| ("levels".to_owned(), whole(n)));
        assert_eq!(back(&[(None, Some("abc"), 0)]), [update(5), levels(3)]);
        assert_eq!(back(&[(None, Some("abc"), 2)]), [update(3), levels(3)]);
        assert_eq!(back(&[(None, Some("abc"), 6)]), [levels(2)]);
        assert_eq!(back(&[(None, Some("other"), 0)]), []);
        assert_eq!(back(&[(None, Some("told-with-it"), 0)]), [("moves".to_owned(), whole(3))]);
        assert_eq!(back(&[(Some(("update", "fall")), Some("told-with-it"), 0)]), []);
        assert_eq!(back(&[(Some(("levels", "par")), None, 0)]), [levels(3)]);
        let both = [(None, Some("abc"), 2), (Some(("update", "fall")), None, 0)];
        assert_eq!(back(&both), [update(3), levels(3), update(2)]);
    }
}
