/* Put into a copy of a C or C++ source, ahead of the code in which `fill.rs` has marked memory that starts without a value.
 * The student's macros apply to this text, so it avoids `int` and `long`, and all its names begin with `fg_`. */
#ifndef FG_FILL_H
#define FG_FILL_H

#define FG_QUOTED(fg_text) #fg_text
#define FG_SYMBOL(fg_prefix, fg_name) FG_QUOTED(fg_prefix) fg_name
typedef __typeof__(sizeof 0) fg_size;
extern char *fg_getenv(void *) __asm__(FG_SYMBOL(__USER_LABEL_PREFIX__, "getenv"));

/* FRAMEGRADE_FILL holds three numbers of five digits: a byte, the first site that gets it, and the site after the last.
 * All other sites get zeros. Sites count from 1, and site 0 always gets zeros. */
static unsigned fg_byte_of(unsigned fg_site) {
    static unsigned fg_numbers[3], fg_is_read;
    if (fg_site && !fg_is_read) {
        static char fg_name[] = "FRAMEGRADE_FILL";
        char *fg_text = fg_getenv(fg_name);
        unsigned fg_at;
        fg_is_read = 1;
        for (fg_at = 0; fg_text && fg_at < 15 && fg_text[fg_at]; fg_at++)
            fg_numbers[fg_at / 5] = 10 * fg_numbers[fg_at / 5] + (unsigned)(fg_text[fg_at] - '0');
    }
    return fg_site && fg_numbers[1] <= fg_site && fg_site < fg_numbers[2] ? fg_numbers[0] : 0;
}

/* Objects above 1 kB are filled only until 128 MB have been. After that they hold what they would in a plain build. */
__attribute__((unused)) static unsigned fg_fill(unsigned fg_site, void *fg_start, fg_size fg_length) {
    static fg_size fg_room = 128 << 20;
    if (fg_length > 1024) {
        if (fg_length > fg_room) return 0;
        fg_room -= fg_length;
    }
    if (fg_start) __builtin_memset(fg_start, (signed)fg_byte_of(fg_site), fg_length);
    return 0;
}

#if __has_attribute(uninitialized)
#define FG_NOT_CLEARED __attribute__((uninitialized))
#else
#define FG_NOT_CLEARED
#endif

#define FG_INITIAL(fg_site, fg_name) (fg_fill(fg_site, (void *)&fg_name, sizeof fg_name), fg_name)
#define FG_MALLOC(fg_site, fg_bytes) __extension__({ \
    fg_size fg_wanted = (fg_size)(fg_bytes); \
    void *fg_block = malloc(fg_wanted); \
    fg_fill(fg_site, fg_block, fg_wanted); \
    fg_block; \
})

#ifdef __APPLE__
extern fg_size fg_size_of_block(void *) __asm__("_malloc_size");
#else
extern fg_size fg_size_of_block(void *) __asm__("malloc_usable_size");
#endif
#define FG_REALLOC(fg_site, fg_before, fg_bytes) __extension__({ \
    void *fg_old = (void *)(fg_before), *fg_new; \
    fg_size fg_had = fg_old ? fg_size_of_block(fg_old) : 0, fg_gets = (fg_size)(fg_bytes); \
    fg_new = realloc(fg_old, fg_gets); \
    if (fg_new && fg_gets > fg_had) fg_fill(fg_site, (char *)fg_new + fg_had, fg_gets - fg_had); \
    fg_new; \
})

#ifndef __cplusplus
/* A declaration, since C89 allows no statement before the next one. */
#define FG_FILL(fg_site, fg_name, fg_element) \
    unsigned fg_filled_##fg_name __attribute__((unused)) = fg_fill(fg_site, (void *)&fg_name, sizeof fg_name);
#else
/* What a constructor has set must stay. */
#define FG_FILL(fg_site, fg_name, fg_element) \
    (void)(__is_trivial(__typeof__(fg_element)) && fg_fill(fg_site, (void *)&fg_name, sizeof fg_name));

#if __cplusplus >= 201103L
extern "C++" {
struct fg_filler {
    fg_filler(unsigned fg_site, void *fg_start, fg_size fg_length) { fg_fill(fg_site, fg_start, fg_length); }
};

/* Holds an object whose memory is filled before its constructor runs. */
template <class fg_type> struct fg_box {
    fg_filler fg_first;
    fg_type fg_value;
    explicit fg_box(unsigned fg_site) : fg_first(fg_site, (void *)&fg_value, sizeof fg_value) {}
    template <class... fg_types> fg_box(unsigned fg_site, fg_types &&...fg_arguments)
        : fg_first(fg_site, (void *)&fg_value, sizeof fg_value), fg_value(static_cast<fg_types &&>(fg_arguments)...) {}
};

enum class fg_heap_site : unsigned {};

inline void *operator new(fg_size fg_length, fg_heap_site fg_site) {
    void *fg_block = ::operator new(fg_length);
    fg_fill((unsigned)fg_site, fg_block, fg_length);
    return fg_block;
}

inline void *operator new[](fg_size fg_length, fg_heap_site fg_site) {
    void *fg_block = ::operator new[](fg_length);
    fg_fill((unsigned)fg_site, fg_block, fg_length);
    return fg_block;
}
}
#endif
#endif
#endif
