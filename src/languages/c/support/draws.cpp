// Linked into a program that uses <random>, so that its draws reach `framegrade_draw` in the preloaded library.
//
// A program that is not optimised calls the members of these templates by name, and the definitions here take their
// place. Each draws its usual value with a twin: the same template with another integer type of the same layout.
#include <cstdint>
#include <random>

#if defined(__GLIBCXX__) && defined(__LP64__) && defined(__linux__)

extern "C" std::int64_t framegrade_draw(const char *kind, std::int64_t low, std::uint64_t count, std::int64_t usual)
    __attribute__((weak));

namespace {

using Wide = unsigned long long;

template <class Engine> struct TwinOf;

template <class T, std::size_t w, std::size_t n, std::size_t m, std::size_t r, T a, std::size_t u, T d, std::size_t s,
          T b, std::size_t t, T c, std::size_t l, T f>
struct TwinOf<std::mersenne_twister_engine<T, w, n, m, r, a, u, d, s, b, t, c, l, f>> {
    using Type = std::mersenne_twister_engine<Wide, w, n, m, r, a, u, d, s, b, t, c, l, f>;
};

template <class T, T a, T c, T m> struct TwinOf<std::linear_congruential_engine<T, a, c, m>> {
    using Type = std::linear_congruential_engine<Wide, a, c, m>;
};

template <class Engine> typename TwinOf<Engine>::Type &twin(Engine &engine) {
    static_assert(sizeof(Engine) == sizeof(typename TwinOf<Engine>::Type), "the twin must have the same layout");
    return reinterpret_cast<typename TwinOf<Engine>::Type &>(engine);
}

std::random_device &twin(std::random_device &device) { return device; }

template <class Engine> unsigned long draw_raw(Engine &engine) {
    Wide usual = twin(engine)(), span = Engine::max() - Engine::min();
    // The count of a 64-bit engine would not fit, so it is given as one less.
    Wide count = span + 1 == 0 ? span : span + 1;
    return framegrade_draw ? framegrade_draw("raw", Engine::min(), count, usual) : usual;
}

template <class Engine> long draw_between(Engine &engine, long low, long high) {
    long long usual = std::uniform_int_distribution<long long>(low, high)(twin(engine));
    return framegrade_draw ? framegrade_draw("int", low, static_cast<Wide>(high) - low + 1, usual) : usual;
}

}  // namespace

#define BETWEEN(Int, Engine) \
    template <> template <> Int uniform_int_distribution<Int>::operator()(Engine &engine, const param_type &range) { \
        return static_cast<Int>(draw_between(engine, range.a(), range.b())); \
    }
#define DISTRIBUTIONS(Engine) \
    BETWEEN(int, Engine) BETWEEN(unsigned, Engine) BETWEEN(short, Engine) BETWEEN(long, Engine)
#define ENGINE(Engine) \
    template <> Engine::result_type Engine::operator()() { return draw_raw(*this); } \
    DISTRIBUTIONS(Engine)

namespace std {
ENGINE(mt19937)
ENGINE(mt19937_64)
ENGINE(minstd_rand)
ENGINE(minstd_rand0)
DISTRIBUTIONS(random_device)
}  // namespace std

#endif
