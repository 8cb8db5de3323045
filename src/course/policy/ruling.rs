//! Gives points back to everyone who made one mistake.

use crate::model::points::Points;
use crate::model::results::{Adjustment, Mistake};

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
    mistake: &'a Mistake,
    item: &'a str,
    criterion: &'a str,
    signature: Option<&'a String>,
    cost: Points,
}

impl Ruling {
    fn names(&self, item: &str, criterion: &str) -> bool {
        self.criterion.as_ref().is_none_or(|(i, c)| i == item && c == criterion)
    }

    /// A ruling on a whole criterion also reaches those for whom it could not be checked.
    fn covers(&self, loss: &Loss) -> bool {
        let own = self.names(&loss.mistake.item, &loss.mistake.criterion);
        match &self.signature {
            Some(signature) => own && *signature == loss.mistake.signature || loss.signature == Some(signature),
            None => own || self.names(loss.item, loss.criterion),
        }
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
        Adjustment { kind: "ruling".into(), item: Some(item.into()), change, comment }
    }
}

/// Own costs come first, so that what remains under a cap stays in the mistake's own item.
fn losses(mistakes: &[Mistake]) -> Vec<Loss<'_>> {
    let own = mistakes.iter().map(|m| Loss {
        mistake: m,
        item: &m.item,
        criterion: &m.criterion,
        signature: None,
        cost: m.cost,
    });
    let unchecked = mistakes.iter().flat_map(|mistake| {
        mistake.unchecked.iter().map(move |u| Loss {
            mistake,
            item: &u.item,
            criterion: &u.criterion,
            signature: u.signature.as_ref(),
            cost: u.cost,
        })
    });
    own.chain(unchecked).collect()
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
            match refunds.iter_mut().find(|refund| refund.item.as_deref() == Some(loss.item)) {
                Some(refund) => refund.change += back,
                None => refunds.push(ruling.adjustment(loss.item, back)),
            }
        }
        all.extend(refunds.into_iter().filter(|refund| refund.change > Points::ZERO));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::results::Unchecked;

    fn whole(points: i64) -> Points {
        Points::from_hundredths(points * 100)
    }

    /// A ruling's item and criterion, signature and cap.
    type Written<'a> = (Option<(&'a str, &'a str)>, Option<&'a str>, i64);

    fn back(rulings: &[Written]) -> Vec<(String, Points)> {
        let (item, criterion, signature) = ("levels".into(), "par".into(), Some("told-with-it".into()));
        let unchecked = Unchecked { item, criterion, cost: whole(3), title: "".into(), signature };
        let mistake = Mistake {
            item: "update".into(),
            criterion: "fall".into(),
            signature: "abc".into(),
            cost: whole(5),
            unchecked: vec![unchecked],
            ..Mistake::default()
        };
        let rulings: Vec<Ruling> = (rulings.iter())
            .map(|(criterion, signature, cap)| Ruling {
                criterion: criterion.map(|(item, id)| (item.into(), id.into())),
                signature: signature.map(Into::into),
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
        assert_eq!(back(&[(None, Some("told-with-it"), 0)]), [levels(3)]);
        assert_eq!(back(&[(Some(("levels", "par")), None, 0)]), [levels(3)]);
        let both = [(None, Some("abc"), 2), (Some(("update", "fall")), None, 0)];
        assert_eq!(back(&both), [update(3), levels(3), update(2)]);
    }
}
