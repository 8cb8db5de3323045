#include <stdio.h>
#include <stdlib.h>

static int read_number(void) {
    char line[40];
    return fgets(line, sizeof line, stdin) ? atoi(line) : 0;
}

int main(void) {
    int count = 0, number = 0, sum = 0;
    printf("How many? ");
    count = read_number();
    for (int i = 0; i < count; i++) {
        printf("Number: ");
        number = read_number();
        sum += number;
    }
    printf("Sum: %d\n", sum);
    return 0;
}
