#include <cstdio>
#include <new>

extern "C" void *malloc(std::size_t);
static int allocations;
int sleep = 2, getenv = 3;

void *operator new(std::size_t size) { return allocations++, malloc(size); }

struct Noisy {
    const char *name;
    explicit Noisy(const char *name) : name(name) { printf("+%s ", name); }
    virtual ~Noisy() { printf("-%s ", name); }
} global("global");

int main() {
    try {
        Noisy local("local"), *kept = new Noisy("heap");
        throw kept->name;
    } catch (const char *name) {
        printf("caught %s after %d, %d\n", name, allocations, sleep + getenv);
    }
}
