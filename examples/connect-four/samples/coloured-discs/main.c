#include <stdio.h>

static int owner[6][7];

static int won(int player) {
    static const int ways[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    for (int at = 0; at < 42; at++) {
        for (int way = 0; way < 4; way++) {
            int row = at / 7, column = at % 7, run = 0;
            for (; row < 6 && column >= 0 && column < 7 && owner[row][column] == player; run++) {
                row += ways[way][0];
                column += ways[way][1];
            }
            if (run >= 4) return 1;
        }
    }
    return 0;
}

int main(void) {
    const char *names[] = {"", "Red", "Yellow"};
    int column;
    for (int moves = 0; moves < 42;) {
        int player = moves % 2 + 1, row = 5;
        printf("%s, pick a slot from 0 to 6: ", names[player]);
        if (scanf("%d", &column) != 1) return 0;
        if (column < 0 || column > 6 || owner[0][column]) {
            puts("That will not do.");
            continue;
        }
        while (owner[row][column]) row--;
        owner[row][column] = player;
        moves++;
        for (row = 0; row < 6; row++) {
            for (column = 0; column < 7; column++) printf("|\033[3%cmO\033[0m", "713"[owner[row][column]]);
            puts("|");
        }
        if (won(player)) return printf("%s wins!\n", names[player]) < 0;
    }
    puts("Stalemate.");
}
