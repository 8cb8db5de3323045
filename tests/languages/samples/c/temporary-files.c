#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    int a, b;
    char name[] = "/tmp/sampleXXXXXX", folder[] = "/tmp/sampleXXXXXX", moved[64], line[20];
    struct stat about;
    scanf("%d %d", &a, &b);
    FILE *nameless = tmpfile();
    fprintf(nameless, "%d", a + b), rewind(nameless), fscanf(nameless, "%d", &a);
    FILE *named = fdopen(mkstemp(name), "w");
    fprintf(named, "%d\n", a), fclose(named);
    sprintf(moved, "%s/moved", mkdtemp(folder));
    printf("%d %d\n", rename(name, moved), strncmp(moved, "/tmp/sample", 11));
    stat(moved, &about);
    printf("%ld %d %s", (long)about.st_size, access(name, F_OK), fgets(line, sizeof line, fopen(moved, "r")));
    int removed = remove(moved);
    printf("%d %d\n", removed, rmdir(folder));
    fclose(fopen(tmpnam(moved), "w"));
    return unlink(moved);
}
