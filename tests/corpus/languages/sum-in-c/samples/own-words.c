#include <stdio.h>

int main(void) {
    int count = 0, number = 0, sum = 0;
    printf("Count: ");
    scanf("%d", &count);
    for (int i = 0; i < count; i++) {
        printf("Number: ");
        scanf("%d", &number);
        sum += number;
    }
    printf("They add up to %d.\n", sum);
    return 0;
}
