//! The standard library's headers, and roughly what each costs to parse.

/// Groups of headers, each with two parsing times in milliseconds on g++ 12: for the core that they share with other
/// headers, and for their own part.
const COSTS: [(&str, usize, usize); 9] = [
    ("ios iostream istream ostream streambuf", 160, 0),
    ("fstream iomanip iterator locale sstream", 160, 15),
    ("complex filesystem format future random regex valarray", 160, 120),
    ("bits/stdc++.h", 160, 700),
    ("bitset stdexcept string system_error", 110, 0),
    (
        "algorithm array chrono deque forward_list list map queue set stack tuple unordered_map unordered_set vector",
        40,
        20,
    ),
    ("cmath condition_variable functional math.h memory mutex ranges thread", 40, 50),
    (
        "any atomic bit cassert cctype cerrno cfloat charconv cinttypes climits clocale compare concepts csignal cstdarg \
         cstdbool cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype exception initializer_list iosfwd limits \
         new numbers numeric optional ratio span string_view type_traits typeinfo utility variant",
        0,
        1,
    ),
    (
        "assert.h ctype.h errno.h float.h inttypes.h limits.h locale.h signal.h stdarg.h stdbool.h stddef.h stdint.h \
         stdio.h stdlib.h string.h strings.h time.h unistd.h wchar.h",
        0,
        1,
    ),
];

fn cost(name: &str) -> Option<(usize, usize)> {
    COSTS.iter().find(|(names, ..)| names.split(' ').any(|known| known == name)).map(|&(_, core, own)| (core, own))
}

pub fn is_standard(name: &str) -> bool {
    cost(name).is_some()
}

/// The time that a compile saves if these headers are precompiled.
pub fn saving(names: &[String]) -> usize {
    const LOADING: usize = 15;
    let (core, own) =
        names.iter().filter_map(|name| cost(name)).fold((0, 0), |sum, one| (one.0.max(sum.0), one.1 + sum.1));
    (core + own).saturating_sub(LOADING)
}

/// The time that precompiling takes, given its [`saving`].
pub fn precompiling_time(saving: usize) -> usize {
    saving * 7 / 2 + 50
}
