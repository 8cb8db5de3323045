#include <stdio.h>

/* None of these does what the C library's function of its name does. */
int strcmp(const char *a, const char *b) { while (*a && *a == *b) a++, b++; return *a == *b; }
int strrchr(const char *s, char c) { int last = -1; for (int i = 0; s[i]; i++) if (s[i] == c) last = i; return last; }
int strchr(const char *s, char c) { for (int i = 0; s[i]; i++) if (s[i] == c) return i; return -1; }
int strlen(const char *s) { puts("counting"); return *s ? 1 + strlen(s + 1) : 0; }
void open(int door) { printf("door %d is open\n", door); }
void close(int door) { printf("door %d is shut\n", door); }
int select(int a, int b) { return a > b ? a : b; }
void sleep(void) { puts("zzz"); }
int system();

int main(void) {
    int a, b;
    char word[20];
    scanf("%d %d", &a, &b);
    FILE *file = fopen("word.txt", "w");
    fputs("hello", file);
    fclose(file);
    file = fopen("word.txt", "r");
    fscanf(file, "%19s", word);
    printf("%d %d %d %d\n", strcmp(word, "hello"), strrchr(word, 'l'), strchr(word, 'l'), strlen("ab"));
    open(select(a, b)), close(a), sleep();
    fflush(stdout);
    return system("echo done");
}
