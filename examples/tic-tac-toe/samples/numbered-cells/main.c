#include <stdio.h>
#include <string.h>

static int owner[9];

static int won(void) {
    static const char *lines[] = {"012", "345", "678", "036", "147", "258", "048", "246"};
    for (int i = 0; i < 8; i++) {
        int a = lines[i][0] - '0', b = lines[i][1] - '0', c = lines[i][2] - '0';
        if (owner[a] && owner[a] == owner[b] && owner[a] == owner[c]) return 1;
    }
    return 0;
}

static void draw(void) {
    for (int at = 0; at < 9; at++) {
        if (at % 3 == 0) puts("     |     |");
        printf("  %c  %s", owner[at] ? " XO"[owner[at]] : '1' + at, at % 3 < 2 ? "|" : "\n");
        if (at % 3 == 2) puts(at < 8 ? "_____|_____|_____" : "     |     |");
    }
}

int main(void) {
    int player = 1, moves = 0, square;
    for (;;) {
        draw();
        printf("Player %d, enter a number: ", player);
        if (scanf("%d", &square) != 1) return 0;
        if (square < 1 || square > 9 || owner[square - 1]) {
            printf("Invalid move ");
            getchar();
            getchar();
            continue;
        }
        owner[square - 1] = player;
        moves++;
        if (won()) {
            printf("==> Player %d wins\n", player);
            return 0;
        }
        if (moves == 9) {
            puts("==> Game drawn");
            return 0;
        }
        player = 3 - player;
    }
}
