/* Shows what a call of a C or C++ function gives. It follows the student's code, so it includes little, and all its
   names have a prefix. `runtime.c` is the rest. */
#ifndef FG_CALLS_H
#define FG_CALLS_H

/* Starts a line. Returns whether it is to be run. */
signed fg_begin(signed fg_line);
void fg_end(void);
void fg_put(const char *fg_text);
void fg_string(const char *fg_text, __SIZE_TYPE__ fg_length);
/* Shows the value at `fg_at` by the letter of its type. A pointer to an array comes with the array's size in bytes. */
void fg_show(char fg_type, const void *fg_at, __SIZE_TYPE__ fg_size);
void fg_script(signed fg_number);

#ifndef __cplusplus

struct fg_void;
#define FG_IS(a, b) __builtin_types_compatible_p(__typeof__(a), __typeof__(b))
#define FG_TYPE(type, one, many) type: one, type *: many, const type *: many
#define FG_LETTER(value) _Generic((value), struct fg_void *: 'v', \
    FG_TYPE(_Bool, 'b', 'B'), FG_TYPE(char, 'c', 'C'), FG_TYPE(signed char, 'y', 'Y'), \
    FG_TYPE(unsigned char, 'z', 'Z'), FG_TYPE(short, 'h', 'H'), FG_TYPE(unsigned short, 'k', 'K'), \
    FG_TYPE(signed, 'i', 'I'), FG_TYPE(unsigned, 'u', 'U'), FG_TYPE(long, 'l', 'L'), FG_TYPE(unsigned long, 'm', 'M'), \
    FG_TYPE(long long, 'q', 'Q'), FG_TYPE(unsigned long long, 'r', 'R'), FG_TYPE(float, 'f', 'F'), \
    FG_TYPE(double, 'd', 'D'), FG_TYPE(long double, 'e', 'E'), default: __builtin_classify_type(value) == 5 ? 'p' : 'o')
#define FG_UNVOID(e) __builtin_choose_expr(FG_IS(e, void), (e, (struct fg_void *)0), e)
#define FG_VALUE(...) __extension__({ \
    __auto_type fg_value = FG_UNVOID((__VA_ARGS__)); \
    fg_show(FG_LETTER(fg_value), &fg_value, FG_IS((__VA_ARGS__), fg_value) ? 0 : sizeof(FG_UNVOID((__VA_ARGS__)))); })
#define FG_TRY
#define FG_CATCH

#else

#include <iosfwd>
#include <type_traits>
#include <utility>

/* Ends the line with the exception that is being handled. */
void fg_threw();
/* A stream for an object's text, and then that text as a value. */
std::ostream &fg_stream();
void fg_streamed();

/* Of the overloads that fit a type, that of the highest rank shows it. */
template <signed fg_n> struct fg_rank : fg_rank<fg_n - 1> {};
template <> struct fg_rank<0> {};
template <class fg_t> void fg_any(const fg_t &fg_it);

#define FG_SHOWS(rank, ...) \
    template <class fg_t> auto fg_as(const fg_t &fg_it, fg_rank<rank>) -> decltype(__VA_ARGS__, void())
#define FG_WHERE(...) typename std::enable_if<__VA_ARGS__, char>::type()

template <class fg_t, class fg_f> void fg_each(const char *fg_open, fg_t &fg_all, const char *fg_close, fg_f fg_one) {
    const char *fg_between = "";
    fg_put(fg_open);
    for (const auto &fg_item : fg_all) {
        fg_put(fg_between);
        fg_one(fg_item);
        fg_between = ", ";
    }
    fg_put(fg_close);
}

struct fg_element {
    template <class fg_t> void operator()(const fg_t &fg_it) const { fg_any(fg_it); }
};

struct fg_entry {
    template <class fg_t> void operator()(const fg_t &fg_it) const { fg_any(fg_it.first), fg_put(": "), fg_any(fg_it.second); }
};

template <class fg_t> void fg_parts(const fg_t &, std::integral_constant<__SIZE_TYPE__, 0>) {}
template <class fg_t, __SIZE_TYPE__ fg_n> void fg_parts(const fg_t &fg_it, std::integral_constant<__SIZE_TYPE__, fg_n>) {
    using std::get;
    fg_parts(fg_it, std::integral_constant<__SIZE_TYPE__, fg_n - 1>());
    fg_put(fg_n > 1 ? ", " : "");
    fg_any(get<fg_n - 1>(fg_it));
}

template <class fg_as_t, class fg_t> void fg_plain(char fg_type, const fg_t &fg_it) {
    fg_as_t fg_value = static_cast<fg_as_t>(fg_it);
    fg_show(fg_type, &fg_value, 0);
}

inline void fg_as(const bool &fg_it, fg_rank<13>, std::true_type) { fg_show('b', &fg_it, 0); }
inline void fg_as(const char &fg_it, fg_rank<13>, std::true_type) { fg_show('c', &fg_it, 0); }
inline void fg_as(const float &fg_it, fg_rank<13>, std::true_type) { fg_show('f', &fg_it, 0); }
template <class fg_t> void fg_as(const fg_t &fg_it, fg_rank<13>, std::true_type) {
    if (std::is_floating_point<fg_t>::value) fg_plain<double>('d', fg_it);
    else if (std::is_unsigned<fg_t>::value) fg_plain<unsigned long long>('r', fg_it);
    else fg_plain<long long>('q', fg_it);
}
FG_SHOWS(12, FG_WHERE(std::is_arithmetic<fg_t>::value || std::is_enum<fg_t>::value)) {
    fg_as(fg_it, fg_rank<13>(), std::true_type());
}
FG_SHOWS(11, FG_WHERE(!std::is_class<fg_t>::value && std::is_convertible<const fg_t &, const char *>::value)) {
    const char *fg_text = fg_it;
    fg_show('C', &fg_text, std::is_array<fg_t>::value ? sizeof fg_it : 0);
}
FG_SHOWS(10, FG_WHERE(std::is_same<typename fg_t::traits_type::char_type, char>::value), fg_it.data()) {
    fg_string(fg_it.data(), fg_it.size());
}
FG_SHOWS(9, sizeof(typename fg_t::mapped_type), fg_it.begin()) { fg_each("{", fg_it, "}", fg_entry()); }
FG_SHOWS(8, sizeof(typename fg_t::key_type), fg_it.begin()) { fg_each("{", fg_it, "}", fg_element()); }
FG_SHOWS(7, fg_it.begin() != fg_it.end()) { fg_each("[", fg_it, "]", fg_element()); }
FG_SHOWS(6, FG_WHERE(std::is_array<fg_t>::value)) { fg_each("[", fg_it, "]", fg_element()); }
FG_SHOWS(5, sizeof(std::tuple_size<fg_t>)) {
    fg_put("("), fg_parts(fg_it, std::integral_constant<__SIZE_TYPE__, std::tuple_size<fg_t>::value>()), fg_put(")");
}
FG_SHOWS(4, fg_it.has_value(), *fg_it) { fg_it.has_value() ? fg_any(*fg_it) : fg_put("nullopt"); }
FG_SHOWS(3, fg_it == nullptr) { fg_put(fg_it == nullptr ? "NULL" : "<pointer>"); }
FG_SHOWS(2, operator<<(fg_stream(), fg_it)) { operator<<(fg_stream(), fg_it), fg_streamed(); }
FG_SHOWS(1, operator<<(fg_stream(), const_cast<fg_t &>(fg_it))) {
    operator<<(fg_stream(), const_cast<fg_t &>(fg_it)), fg_streamed();
}
template <class fg_t> void fg_as(const fg_t &, fg_rank<0>) { fg_put("<object>"); }
template <class fg_t> void fg_any(const fg_t &fg_it) { fg_as(fg_it, fg_rank<12>()); }

/* Only a value that is not void takes this comma. */
struct fg_taker {};
template <class fg_t> void operator,(const fg_t &fg_it, fg_taker) { fg_any(fg_it); }

#define FG_VALUE(...) (void)((__VA_ARGS__), fg_taker())
#define FG_TRY try
#define FG_CATCH catch (...) { fg_threw(); }

#endif
#endif
