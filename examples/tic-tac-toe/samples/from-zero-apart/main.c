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

static int ask(const char *what) {
    int value;
    printf("%s: ", what);
    while (scanf("%d", &value) == 1) {
        if (value >= 0 && value <= 2) return value;
        printf("Only 0, 1 or 2: ");
    }
    return 0;
}

int main(void) {
    for (int moves = 0; moves < 9 && !feof(stdin);) {
        printf("Turn of player %d\n", moves % 2 + 1);
        int x = ask("x"), y = ask("y");
        if (owner[3 * y + x]) {
            puts("Taken.");
            continue;
        }
        owner[3 * y + x] = moves++ % 2 + 1;
        puts("0 1 2");
        for (int at = 0; at < 9; at += 3) printf("%d %d %d\n", owner[at], owner[at + 1], owner[at + 2]);
        if (won()) return printf("Player %d has won\n", 2 - moves % 2) < 0;
    }
    puts("A tie");
}
