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

int main(void) {
    char names[3][40], line[40];
    int choice;
    while (printf("1. Against the computer\n2. With a friend\n3. Quit\n> "), scanf("%d", &choice) == 1 && choice != 3) {
        if (choice != 2) {
            puts("The computer is not ready yet.");
            continue;
        }
        do {
            for (int player = 1; player <= 2; player++) {
                printf("Name of player %d: ", player);
                if (scanf("%39s", names[player]) != 1) return 0;
            }
        } while (strcmp(names[1], names[2]) == 0);
        memset(owner, 0, sizeof owner);
        int moves = 0;
        while (moves < 9 && !won()) {
            printf("%s, your square (such as B2): ", names[moves % 2 + 1]);
            if (scanf("%39s", line) != 1) return 0;
            int column = line[0] - 'A', row = line[1] - '1';
            if (column < 0 || column > 2 || row < 0 || row > 2 || owner[3 * row + column]) {
                puts("Not there.");
                continue;
            }
            owner[3 * row + column] = moves++ % 2 + 1;
            puts("  A B C");
            for (row = 0; row < 3; row++) {
                printf("%d", row + 1);
                for (column = 0; column < 3; column++) printf(" %c", " ox"[owner[3 * row + column]]);
                puts("");
            }
        }
        if (won()) printf("Congratulations, %s!\n", names[2 - moves % 2]);
        else puts("No winner this time.");
    }
}
