#include <stdio.h>

int main(void) {
    char key;
    int a = 0, b = 0;
    while (printf("1. Add\n2. Subtract\n3. Quit\n"), scanf(" %c", &key) == 1 && key != '3') {
        if (key != '1' && key != '2') continue;
        printf("Two numbers: ");
        if (scanf("%d %d", &a, &b) != 2) return 1;
        printf("That makes %d.\n", key == '1' ? a + b : a - b);
    }
}
