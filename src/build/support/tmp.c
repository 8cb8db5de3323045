/* Preloaded into programs of every language where the sandbox cannot give them a /tmp of their own.
 *
 * `/tmp/notes.txt` becomes `.tmp/notes.txt` in the program's folder. A path that leads into a folder which the machine's
 * /tmp really holds stays as it is, since the program's own folder and its toolchain may lie there. */
#include "real.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TMP "/tmp"
#define TMP_LENGTH (sizeof TMP - 1)

/* Empty if the program has no folder. */
static char own_tmp[PATH_MAX];

__attribute__((constructor)) static void find_folder(void) {
    const char *folder = REAL(getenv)("TMPDIR");
    if (folder && REAL(strcmp)(folder, TMP) != 0) REAL(snprintf)(own_tmp, sizeof own_tmp, "%s/.tmp", folder);
}

static int leads_into_real_folder(const char *path, char room[PATH_MAX]) {
    const char *name = path + TMP_LENGTH + REAL(strspn)(path + TMP_LENGTH, "/");
    int length = (int)REAL(strcspn)(name, "/");
    /* With the slash at its end, only a folder is found. */
    REAL(snprintf)(room, PATH_MAX, TMP "/%.*s/", length, name);
    return length > 0 && REAL(access)(room, F_OK) == 0;
}

/* Gives `path`, or the one that takes its place, written into `room`. /tmp itself moves only where it is `entered`,
 * since every runtime looks at it while it resolves the path of the program's folder. Sets `is_new` if it made the folder. */
static const char *moved(const char *path, char room[PATH_MAX], int entered, int *is_new) {
    if (!path || !own_tmp[0] || path[0] != '/' || REAL(strncmp)(path, TMP, TMP_LENGTH) != 0) return path;
    if (path[TMP_LENGTH] != '/' && (path[TMP_LENGTH] != '\0' || !entered)) return path;
    int before = errno;
    int stays = leads_into_real_folder(path, room) ||
                REAL(snprintf)(room, PATH_MAX, "%s%s", own_tmp, path + TMP_LENGTH) >= PATH_MAX;
    if (!stays && REAL(mkdir)(own_tmp, 0700) == 0) *is_new = 1;
    errno = before;
    return stays ? path : room;
}

/* Every argument and result of the functions below fits a register, so they are all passed on as words.
 * `paths` has a bit for each of the first four arguments that is a path. */
typedef long (*Function)(long, long, long, long, long);
enum { FIRST = 1, SECOND = 2, FOURTH = 8, ENTERED = 16 };

static long call_with_moved(const char *name, int paths, long words[5]) {
    char room[2][PATH_MAX];
    int is_new = 0;
    for (int at = 0, used = 0; at < 4; at++)
        if (paths >> at & 1) words[at] = (long)moved((const char *)words[at], room[used++], paths & ENTERED, &is_new);
    Function real = (Function)dlsym(RTLD_NEXT, name);
    int before = errno;
    errno = 0;
    long result = real(words[0], words[1], words[2], words[3], words[4]);
    int error = errno;
    /* Only looking for a file, as Python does while it starts, must leave nothing in the program's folder. */
    if (is_new && error == ENOENT) REAL(rmdir)(own_tmp);
    errno = error ? error : before;
    return result;
}

/* `name` makes a file of a template such as `/tmp/dataXXXXXX`, and fills its name in. `mkdtemp` also returns it. */
static long call_with_template(const char *name, char *template, long second, long third) {
    char room[PATH_MAX];
    char *path = (char *)moved(template, room, 0, &(int){0});
    long result = ((Function)dlsym(RTLD_NEXT, name))((long)path, second, third, 0, 0);
    if (path != template) REAL(strcpy)(template + TMP_LENGTH, path + REAL(strlen)(own_tmp));
    return result == (long)path ? (long)template : result;
}

/* The C library's own opens its file in /tmp without a call that can be replaced. */
static FILE *nameless_file(void) {
    char path[PATH_MAX];
    int fits = REAL(snprintf)(path, sizeof path, "%sXXXXXX", own_tmp) < PATH_MAX;
    int file = fits ? REAL(mkstemp)(path) : -1;
    if (file < 0) return NULL;
    REAL(unlink)(path);
    return REAL(fdopen)(file, "w+");
}

/* They are defined under other names, since their declarations differ from these. */
#define DEFINE(name, body) \
    long moving_##name(long a, long b, long c, long d, long e) __asm__(#name); \
    long moving_##name(long a, long b, long c, long d, long e) { \
        (void)a, (void)b, (void)c, (void)d, (void)e; \
        return body; \
    }
#define MOVING(name, paths) DEFINE(name, call_with_moved(#name, paths, (long[]){a, b, c, d, e}))
#define MOVING_ALSO_64(name, paths) MOVING(name, paths) MOVING(name##64, paths)
#define FILLING(name) DEFINE(name, call_with_template(#name, (char *)a, b, c))
#define FILLING_ALSO_64(name) FILLING(name) FILLING(name##64)

DEFINE(tmpfile, (long)nameless_file())
DEFINE(tmpfile64, (long)nameless_file())
FILLING_ALSO_64(mkstemp)
FILLING_ALSO_64(mkstemps)
FILLING_ALSO_64(mkostemp)
FILLING_ALSO_64(mkostemps)
FILLING(mkdtemp)
MOVING_ALSO_64(open, FIRST | ENTERED)
MOVING_ALSO_64(openat, SECOND | ENTERED)
MOVING(__open_2, FIRST | ENTERED)
MOVING(__open64_2, FIRST | ENTERED)
MOVING_ALSO_64(creat, FIRST)
MOVING_ALSO_64(fopen, FIRST)
MOVING_ALSO_64(freopen, FIRST)
MOVING(opendir, FIRST | ENTERED)
MOVING(chdir, FIRST | ENTERED)
MOVING_ALSO_64(stat, FIRST)
MOVING_ALSO_64(lstat, FIRST)
MOVING_ALSO_64(fstatat, SECOND)
/* Before glibc 2.33, `stat` and `lstat` are these. */
MOVING_ALSO_64(__xstat, SECOND)
MOVING_ALSO_64(__lxstat, SECOND)
MOVING(statx, SECOND)
MOVING(access, FIRST)
MOVING(faccessat, SECOND)
MOVING(readlink, FIRST)
MOVING(mkdir, FIRST)
MOVING(mkdirat, SECOND)
MOVING(mkfifo, FIRST)
MOVING(remove, FIRST)
MOVING(rmdir, FIRST)
MOVING(unlink, FIRST)
MOVING(unlinkat, SECOND)
MOVING(rename, FIRST | SECOND)
MOVING(renameat, SECOND | FOURTH)
MOVING(link, FIRST | SECOND)
MOVING(symlink, FIRST | SECOND)
MOVING(chmod, FIRST)
MOVING(fchmodat, SECOND)
MOVING(utimensat, SECOND)
MOVING_ALSO_64(truncate, FIRST)
