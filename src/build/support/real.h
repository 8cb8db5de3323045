/* How a preloaded library calls the C library.
 *
 * A call by name would reach the program's own `strcmp` or `open`, if it has one. So these libraries call nothing by
 * name but `dlsym`, which finds the definition that comes after theirs. A test in `shim.rs` holds them to that. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#undef _FORTIFY_SOURCE
#include <dlfcn.h>

#ifdef __APPLE__
#define REAL(name) name
#else
#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#endif
