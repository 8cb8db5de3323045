#include <assert.h>
#include <stdio.h>

int main(void) {
    int count = 0, number = 0, sum = 0;
    printf("How many? ");
    scanf("%d", &count);
    for (int i = 0; i < count; i++) {
        printf("Number: ");
        scanf("%d", &number);
        sum += number;
    }
    assert(count > 0);
    printf("Sum: %d\n", sum);
    return 0;
}
