//! Gives points back to everyone who made one mistake, or to one student.

use crate::model::points::Points;
use crate::model::results::{Adjustment, AdjustmentKind, Mistake, Signature, Unchecked};

/// A decision on a mistake, on a criterion, or on a mistake within one criterion.
#[derive(Debug, Clone)]
pub(super) struct Ruling {
    /// It was made for one student alone.
    pub is_personal: bool,
    /// The ids of an item and of its criterion.
    pub criterion: Option<(String, String)>,
    pub signature: Option<String>,
    /// The most that the mistake may cost. Zero forgives it entirely.
    pub cap: Points,
    pub comment: String,
    /// Its file and line.
    pub place: String,
}

/// Points that a mistake still costs in one criterion.
struct Loss<'a> {
    /// The index of the mistake under which this loss is reported.
    mistake: usize,
    /// The mistake's own item and criterion, and its signature.
    cause: (&'a str, &'a str),
    signature: &'a Signature,
    /// The item and criterion in which the points are lost.
    paid_in: (&'a str, &'a str),
    cost: Points,
}

impl Ruling {
    /// Whether this ruling applies to `loss`. A ruling on a whole criterion also applies if another mistake kept that
    /// criterion from being checked.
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
            ("", Points::ZERO) if self.is_personal => "Course staff have accepted this mistake.".into(),
            ("", cap) if self.is_personal => format!("The cost of this mistake is capped at {cap}."),
            ("", Points::ZERO) => "Accepted for the whole class.".into(),
            ("", cap) => format!("For the whole class, the cost of this mistake is capped at {cap}."),
            (comment, _) => comment.into(),
        };
        Adjustment { kind: AdjustmentKind::Ruling, item: Some(item.into()), change, comment }
    }
}

/// Lists what each mistake costs in each criterion. The cost in a mistake's own criterion comes first, so that the
/// points left under a cap are taken from that criterion's item.
fn losses(mistakes: &[Mistake]) -> Vec<Loss<'_>> {
    let mut losses = Vec::new();
    for (mistake, Mistake { item, criterion, signature, cost, unchecked, .. }) in mistakes.iter().enumerate() {
        let own = (item.as_str(), criterion.as_str());
        losses.push(Loss { mistake, cause: own, signature, paid_in: own, cost: *cost });
        for part in unchecked {
            // A second mistake may be folded into this one's `unchecked` parts. Those parts carry the second mistake's
            // signature, and the first of them names its criterion.
            let name = |part: &Unchecked| part.signature.as_ref().map(|signature| signature.as_str().to_owned());
            let told = part.signature.as_ref().and_then(|_| unchecked.iter().find(|other| name(other) == name(part)));
            let cause = told.map_or(own, |told| (&told.item, &told.criterion));
            let signature = told.and_then(|told| told.signature.as_ref()).unwrap_or(signature);
            losses.push(Loss { mistake, cause, signature, paid_in: (&part.item, &part.criterion), cost: part.cost });
        }
    }
    losses.sort_by_key(|loss| loss.cause != loss.paid_in);
    losses
}

/// The points that the rulings give back, as one adjustment for each ruling and item. Each mistake's share is recorded
/// in its `given_back`.
///
/// Each ruling caps the losses independently of the others, and the lowest cap on a loss applies. So no point is given
/// back twice, the order of the rulings changes no score, and one more ruling never lowers a score.
pub(super) fn refunds<'a>(rulings: impl IntoIterator<Item = &'a Ruling>, mistakes: &mut [Mistake]) -> Vec<Adjustment> {
    let losses = losses(mistakes);
    let mut left: Vec<Points> = losses.iter().map(|loss| loss.cost).collect();
    let mut all = Vec::new();
    for ruling in rulings {
        let mut allowed = ruling.cap;
        let mut refunds: Vec<Adjustment> = Vec::new();
        for (loss, left) in losses.iter().zip(&mut left).filter(|(loss, _)| ruling.covers(loss)) {
            let kept = loss.cost.min(allowed);
            let back = *left - kept.min(*left);
            (allowed, *left) = (allowed - kept, *left - back);
            match refunds.iter_mut().find(|refund| refund.item.as_deref() == Some(loss.paid_in.0)) {
                Some(refund) => refund.change += back,
                None => refunds.push(ruling.adjustment(loss.paid_in.0, back)),
            }
        }
        all.extend(refunds.into_iter().filter(|refund| refund.change > Points::ZERO));
    }
    let given: Vec<(usize, Points)> =
        losses.iter().zip(left).map(|(loss, left)| (loss.mistake, loss.cost - left)).collect();
    for (mistake, back) in given.into_iter().filter(|(_, back)| *back > Points::ZERO) {
        *mistakes[mistake].given_back.get_or_insert_default() += back;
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
                is_personal: false,
                criterion: criterion.map(|(item, id)| (item.into(), id.into())),
                signature: signature.map(|name| Signature::of_kind(name).as_str().into()),
                cap: whole(*cap),
                comment: String::new(),
                place: String::new(),
            })
            .collect();
        refunds(&rulings, &mut [mistake]).into_iter().map(|refund| (refund.item.unwrap(), refund.change)).collect()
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
