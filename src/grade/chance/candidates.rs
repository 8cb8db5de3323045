//! Lists the candidate links between one thing that the reference draws (a `Source`) and a program's requests for
//! random values, the likeliest first.

use super::game::{Game, Outcomes, Source, is_of_list, range_of};
use super::mapping::{Coding, Link, in_case_of};
use crate::model::transcript::{Draw, DrawKind};

/// All orders of the outcomes are tried only if there are at most this many. Four outcomes have 24 orders.
pub const MOST_PERMUTED: i64 = 4;
/// The most numbers from the program's source that are tried as the factor in an expression such as `random() * 6`.
const MOST_FACTORS: usize = 4;

/// `requests` are the program's distinct requests, and `numbers` those that its source names.
pub fn links(game: &Game, source: usize, requests: &[Draw], numbers: &[i64]) -> Vec<Link> {
    let sample = &game.sources[source].sample;
    let count = game.count_of(source);
    let mut requests: Vec<&Draw> = requests.iter().collect();
    // A request of the right size comes first, then one that can be scaled, and a list of something else last.
    requests.sort_by_key(|request| {
        let is_scalable = matches!(request.kind, DrawKind::Raw | DrawKind::Real);
        let is_alike = is_of_list(request) == is_of_list(sample);
        (range_of(request) != range_of(sample), count != Some(request.count as i64), !is_alike, !is_scalable)
    });
    let is_only = requests.len() == 1;
    let has_several_ranges = requests.iter().filter(|request| request.kind == DrawKind::Int).count() > 1;
    let of_request = |request: &Draw| {
        let plain = Link {
            source,
            request: request.clone(),
            has_any_range: !game.sources[source].has_one_range,
            coding: Coding::Same,
            positions: Vec::new(),
            is_from_end: false,
            is_evident: false,
        };
        Candidates { game, source: &game.sources[source], plain, is_only, all: Vec::new() }.list(count, numbers)
    };
    let mut lists: Vec<_> = requests.into_iter().map(|request| of_request(request).into_iter()).collect();
    // Each request's likeliest link is tried before the others of any.
    let mut all: Vec<Link> = lists.iter_mut().filter_map(Iterator::next).collect();
    // The program may draw one thing from several ranges, as where one of two dice has the wrong range.
    let of_all_ranges = all.first().filter(|link| has_several_ranges && link.request.kind == DrawKind::Int);
    all.extend(of_all_ranges.map(|link| Link { has_any_range: true, ..link.clone() }));
    all.extend(lists.into_iter().flatten());
    all.sort_by_key(|link| !link.is_evident);
    all
}

/// The links for one request.
struct Candidates<'a> {
    game: &'a Game,
    source: &'a Source,
    plain: Link,
    /// The program makes no other kind of request.
    is_only: bool,
    all: Vec<Link>,
}

impl Candidates<'_> {
    fn list(mut self, count: Option<i64>, numbers: &[i64]) -> Vec<Link> {
        let (request, sample) = (self.plain.request.clone(), &self.source.sample);
        // A snapshot does not name the items of a long list.
        let is_same_list = sample.options.is_empty() || request.options == sample.options;
        let is_same_call = range_of(&request) == range_of(sample) && is_same_list;
        let Some(count) = count.filter(|_| !self.game.is_simulation()) else {
            return if request.kind == sample.kind { vec![self.plain] } else { Vec::new() };
        };
        if is_same_call && (request.kind == DrawKind::Order || self.game.sources.len() > 1) {
            self.add(Coding::Same, false);
        }
        match request.kind {
            DrawKind::Item | DrawKind::Order => self.of_list(count, is_same_call),
            // An index means nothing in a word list of the program's own.
            _ if self.source.outcomes == Outcomes::Open && !self.may_be_same_list(count, numbers) => {}
            DrawKind::Int => self.of_range(count),
            DrawKind::Raw | DrawKind::Real => self.of_generator(count, numbers),
        }
        // The number of outcomes of the reference's own `rand()` or fraction is only an estimate, as for `random() < 0.3`.
        if is_same_call && matches!(request.kind, DrawKind::Raw | DrawKind::Real) {
            self.all.insert(self.all.len().min(1), self.plain.clone());
        }
        if request.kind == DrawKind::Order {
            let from_end = |link: &Link| [link.clone(), Link { is_from_end: true, ..link.clone() }];
            self.all = self.all.iter().flat_map(from_end).map(|link| Link { is_evident: false, ..link }).collect();
        }
        self.all
    }

    fn may_be_same_list(&self, count: i64, numbers: &[i64]) -> bool {
        let request = &self.plain.request;
        // Once the cases' words have been put into the program's list, the draws are indices of that list.
        let is_own_list = !is_of_list(&self.source.sample);
        is_own_list
            || if request.kind == DrawKind::Int { request.count == count as u64 } else { numbers.contains(&count) }
    }

    fn of_list(&mut self, count: i64, is_same_call: bool) {
        let (own, outcomes) = (self.plain.request.options.clone(), &self.source.outcomes);
        if let Outcomes::Options(names) = outcomes
            && let Some(own_names) = own_names(names, &own)
        {
            return self.add(Coding::Named(own_names), true);
        }
        let has_texts = own.iter().all(|item| !item.starts_with('#'));
        let is_numeric = own.iter().all(|item| item.parse::<i64>().is_ok());
        match outcomes {
            Outcomes::Open if is_same_call && own == self.source.sample.options => self.add(Coding::Same, true),
            Outcomes::Open if has_texts && !self.source.sample.value.starts_with('#') => {
                self.add(Coding::Text, self.is_only && !is_same_call);
            }
            Outcomes::Numbers { .. } if is_numeric => self.add(Coding::Text, self.is_only),
            _ => {}
        }
        let is_of_its_size = self.plain.request.count.abs_diff(count as u64) <= u64::from(count <= MOST_PERMUTED);
        if is_of_its_size {
            self.add_orders(Coding::Counted(0), count);
        }
    }

    fn of_range(&mut self, count: i64) {
        let (low, own_count) = (self.plain.request.low, self.plain.request.count);
        let is_numeric = matches!(self.source.outcomes, Outcomes::Numbers { .. });
        let first = self.first_number();
        let is_same_size = own_count == count as u64 || !self.source.has_one_range;
        if is_numeric && (low == first || !is_same_size) {
            self.add(Coding::Shown(0), is_same_size && self.is_only && count > MOST_PERMUTED);
        }
        self.add_orders(Coding::Counted(low), count);
        // These may lie outside the request's range, which is then a fault of the range alone.
        for coding in [Coding::Shown(0), Coding::Counted(0), Coding::Counted(1), Coding::Counted(low.saturating_add(1))]
        {
            self.add(coding, false);
        }
        if own_count >= 2 * count as u64 {
            self.add_orders(Coding::Scaled { shift: 0, more: 0 }, count);
        }
    }

    fn of_generator(&mut self, count: i64, numbers: &[i64]) {
        let scaled = |shift, more| Coding::Scaled { shift, more };
        if self.plain.request.kind == DrawKind::Raw {
            // Programs mostly reduce a raw number with `%`, so try that first. The distributions of `<random>` do scale
            // it, but they make requests of their own.
            self.add_orders(Coding::Counted(0), count);
            [Coding::Shown(0), Coding::Counted(1), Coding::Counted(-1)].into_iter().for_each(|it| self.add(it, false));
        }
        self.add_orders(scaled(0, 0), count);
        // The program's range may start at another number, as that of `100 + int(random() * 900)` does.
        let first = self.first_number();
        for (start, size) in numbers.iter().take(2).zip(numbers.iter().take(2).rev()) {
            if count > MOST_PERMUTED && start < size && start.abs_diff(first) > 1 {
                let is_raw = self.plain.request.kind == DrawKind::Raw;
                self.add(if is_raw { Coding::Shown(-start) } else { scaled(first - start, size - count) }, false);
            }
        }
        if self.plain.request.kind == DrawKind::Real {
            let factors = numbers.iter().filter(|factor| **factor > 2).take(MOST_FACTORS);
            let near = [(1, 1), (1, 0), (0, 1), (0, -1)].into_iter();
            for (shift, more) in near.chain(factors.map(|factor| (0, factor - count))) {
                self.add(scaled(shift, more), false);
            }
        }
    }

    /// The least number that the game shows for this source.
    fn first_number(&self) -> i64 {
        self.game.all_of(self.plain.source).next().map_or(0, |wanted| self.game.first_number(wanted))
    }

    fn add(&mut self, coding: Coding, is_evident: bool) {
        self.all.push(Link { coding, is_evident, ..self.plain.clone() });
    }

    /// Adds the coding with the outcomes in the reference's order, and if there are few, in every other order.
    fn add_orders(&mut self, coding: Coding, count: i64) {
        self.add(coding.clone(), false);
        if count <= MOST_PERMUTED && self.source.has_one_range && self.source.outcomes != Outcomes::Open {
            let link = |positions| Link { coding: coding.clone(), positions, ..self.plain.clone() };
            let others: Vec<Link> = permutations(count).into_iter().skip(1).map(link).collect();
            self.all.extend(others);
        }
    }
}

/// Every order of the numbers below `count`, the ascending one first.
fn permutations(count: i64) -> Vec<Vec<i64>> {
    (0..count).fold(vec![Vec::new()], |starts, _| {
        let longer = |start: Vec<i64>| {
            let unused: Vec<i64> = (0..count).filter(|next| !start.contains(next)).collect();
            unused.into_iter().map(move |next| [&start[..], &[next]].concat())
        };
        starts.into_iter().flat_map(longer).collect()
    })
}

/// The program's own text for each of the game's options, if most can be told by their names: `R` or `Rock` for `rock`.
/// An option that its list lacks is spelt like the others.
fn own_names(names: &[String], own: &[String]) -> Option<Vec<String>> {
    let find = |name: &String| {
        let name = name.to_lowercase();
        let is_like = |item: &&String| name.starts_with(&item.to_lowercase()) || item.to_lowercase().starts_with(&name);
        own.iter().find(|item| item.to_lowercase() == name).or_else(|| own.iter().find(is_like))
    };
    let mut found: Vec<Option<&String>> = names.iter().map(find).collect();
    let mut distinct: Vec<&String> = found.iter().flatten().copied().collect();
    distinct.sort();
    distinct.dedup();
    if distinct.len() < found.iter().flatten().count() || 2 * distinct.len() < names.len() {
        return None;
    }
    // One item that is left over, such as `sissors`, is the one option that is left over.
    if let Some(item) = own.iter().find(|item| !distinct.contains(item)).filter(|_| distinct.len() + 1 == names.len()) {
        found.iter_mut().filter(|it| it.is_none()).for_each(|missing| *missing = Some(item));
    }
    let model = distinct.first()?;
    let spelt = |name: &String| {
        let letters = if own.iter().all(|item| item.chars().count() == 1) { 1 } else { usize::MAX };
        in_case_of(model, &name.chars().take(letters).collect::<String>())
    };
    Some(names.iter().zip(found).map(|(name, found)| found.cloned().unwrap_or_else(|| spelt(name))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_told_by_their_names() {
        let words = |text: &str| text.split(' ').map(String::from).collect::<Vec<_>>();
        let own = |list: &str| own_names(&words("rock paper scissors"), &words(list)).map(|names| names.join(" "));
        assert_eq!(own("S R P").as_deref(), Some("R P S"));
        assert_eq!(own("Paper Rock").as_deref(), Some("Rock Paper Scissors"));
        assert_eq!(own("r p p").as_deref(), Some("r p s"));
        assert_eq!(own("sissors rock paper").as_deref(), Some("rock paper sissors"));
        assert_eq!(own("pedra papel tesoura"), None);
    }
}
