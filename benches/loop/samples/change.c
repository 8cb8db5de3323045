#include <stdio.h>

int main(void) {
    int due = 50, coins = 0, coin = 0, change = 0;
    while (due > 0) {
        printf("Amount due: %d\nInsert coin: ", due);
        if (scanf("%d", &coin) != 1) return 1;
        if (coin == 5 || coin == 10 || coin == 25) due -= coin;
    }
    change = -due;
    while (change >= 5) {
        change -= 5;
        coins += 1;
    }
    printf("Nickels back: %d\n", coins);
    return 0;
}
