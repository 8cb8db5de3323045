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
    char again;
    do {
        int player = 2, key;
        memset(owner, 0, sizeof owner);
        for (int moves = 0; moves < 9 && !won();) {
            printf("\033[2J\033[H");
            for (int at = 0; at < 9; at++) {
                if (owner[at]) printf("[\033[3%dm%c\033[0m]", owner[at], " XO"[owner[at]]);
                else printf("[%c]", 0);
                if (at % 3 == 2) printf("    %d %d %d\n", 9 - at, 10 - at, 11 - at);
            }
            printf("%c to play: ", " XO"[player]);
            if (scanf("%d", &key) != 1) return 0;
            int at = (2 - (key - 1) / 3) * 3 + (key - 1) % 3;
            if (key < 1 || key > 9 || owner[at]) continue;
            owner[at] = player;
            player = 3 - player;
            moves++;
        }
        if (won()) printf("The winner is %c.\n", " XO"[3 - player]);
        else puts("Cat's game.");
        printf("Another round? (y/n) ");
    } while (scanf(" %c", &again) == 1 && again == 'y');
}
