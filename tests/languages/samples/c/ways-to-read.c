#define _GNU_SOURCE
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

int main(void) {
    char *line = NULL, word[20];
    size_t room = 0;
    int c, count = 0;
    setlocale(LC_ALL, "");
    setvbuf(stdout, NULL, _IONBF, 0);
    getline(&line, &room, stdin);
    printf("%zu letters in %s", mbstowcs(NULL, line, 0) - 1, line);
    ungetc(getchar(), stdin);
    fprintf(stderr, "%s", fgets(word, sizeof word, stdin));
    while ((c = getchar()) != EOF) count += c == '\n';
    printf("%d more lines, %d\n", count, feof(stdin));
    return 0;
}
