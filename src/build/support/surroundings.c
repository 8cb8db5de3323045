/* Preloaded into compiled programs: gives ordinary answers about the user and the locale, the same on every machine. */
#include "real.h"

#include <locale.h>
#include <pthread.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char user[] = "student", shell[] = "/bin/sh", program[] = "./program";

__attribute__((constructor)) static void settle(int count, char **words) {
    /* Its real path is the cache's. */
    const char *name = count > 0 ? REAL(strrchr)(words[0], '/') : NULL;
    if (name && REAL(strcmp)(name, program + 1) == 0) words[0] = program;
    /* Each thread would otherwise reserve as deep a stack as the first one has. */
    pthread_attr_t usual;
    int (*set_default)(const pthread_attr_t *) = dlsym(RTLD_NEXT, "pthread_setattr_default_np");
    if (set_default && REAL(pthread_attr_init)(&usual) == 0 && REAL(pthread_attr_setstacksize)(&usual, 8 << 20) == 0)
        set_default(&usual);
}

char *getlogin(void) { return user; }

struct passwd *getpwuid(uid_t id) {
    static struct passwd entry;
    if (id != REAL(getuid)()) return REAL(getpwuid)(id);
    entry = (struct passwd){user, user, id, REAL(getgid)(), user, REAL(getenv)("HOME"), shell};
    return &entry;
}

/* A locale such as en_US.UTF-8 is on the student's machine, and may not be on this one. */
static const char *stand_in(const char *name) { return REAL(strcasestr)(name, "utf") ? "C.UTF-8" : "C"; }

char *setlocale(int category, const char *name) {
    char *found = REAL(setlocale)(category, name);
    return found || !name || !REAL(strchr)(name, '_') ? found : REAL(setlocale)(category, stand_in(name));
}

/* std::locale asks through this. */
locale_t new_locale(int mask, const char *name, locale_t base) __asm__("__newlocale");
locale_t new_locale(int mask, const char *name, locale_t base) {
    locale_t found = REAL(newlocale)(mask, name, base);
    return found || !name || !REAL(strchr)(name, '_') ? found : REAL(newlocale)(mask, stand_in(name), base);
}

/* std::ios::sync_with_stdio(false) would hold back all output until the program ends, which on a terminal is too late. */
int sync_with_stdio(int wanted) __asm__("_ZNSt8ios_base15sync_with_stdioEb");
int sync_with_stdio(int wanted) {
    int (*real)(int) = (int (*)(int))dlsym(RTLD_NEXT, "_ZNSt8ios_base15sync_with_stdioEb");
    return REAL(isatty)(1) || !real ? 1 : real(wanted);
}
