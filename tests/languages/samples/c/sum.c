#include <stdio.h>

int main(void) {
    int n, sum = 0;
    while (printf("Number: "), scanf("%d", &n) == 1) sum += n;
    printf("Sum: %d\n", sum);
    return 0;
}
