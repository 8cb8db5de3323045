//! The names of the standard library's headers.

/// Those that take long to parse.
const HEAVY: &str = "algorithm array bits/stdc++.h bitset chrono complex condition_variable deque filesystem format \
    forward_list fstream functional future iomanip ios iostream istream iterator list locale map memory mutex ostream \
    queue random ranges regex set sstream stack stdexcept streambuf string thread unordered_map unordered_set valarray \
    vector";
const LIGHT: &str = "any atomic bit cassert cctype cerrno cfloat charconv cinttypes climits clocale cmath compare \
    concepts csignal cstdarg cstdbool cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype exception \
    initializer_list iosfwd limits new numbers numeric optional ratio span string_view system_error tuple type_traits \
    typeinfo utility variant assert.h ctype.h errno.h float.h inttypes.h limits.h locale.h math.h signal.h stdarg.h \
    stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h time.h unistd.h wchar.h";

pub fn is_heavy(name: &str) -> bool {
    HEAVY.split(' ').any(|known| known == name)
}

pub fn is_standard(name: &str) -> bool {
    is_heavy(name) || LIGHT.split(' ').any(|known| known == name)
}
