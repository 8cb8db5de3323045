#include <stdio.h>
#include <string.h>

static _Alignas(16) char heap[1 << 20];
static size_t used;

void *malloc(size_t size) { void *block = heap + used; used += (size + 31) / 16 * 16; return block; }
void *calloc(size_t count, size_t size) { return malloc(count * size); }
void *realloc(void *old, size_t size) { void *block = malloc(size); return old ? memmove(block, old, size) : block; }
void free(void *block) { (void)block; }

int main(void) {
    printf("%zu bytes are in use at the start\n", used);
    int *numbers = malloc(2 * sizeof *numbers);
    scanf("%d %d", numbers, numbers + 1);
    printf("%d\n", numbers[0] * numbers[1]);
    return 0;
}
