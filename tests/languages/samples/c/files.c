#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    struct { int id; double mark; } rows[2] = {{1, 2.5}, {2, 9.25}}, row;
    int entries = 0;
    mkdir("data", 0755);
    FILE *file = fopen("data/rows", "w+b");
    fwrite(rows, sizeof row, 2, file), fseek(file, sizeof row, SEEK_SET), fread(&row, sizeof row, 1, file);
    printf("%d %.2f in file %d\n", row.id, row.mark, fileno(file));
    printf("%d\n", *(int *)mmap(NULL, sizeof row, PROT_READ, MAP_PRIVATE, open("data/rows", O_RDONLY), 0));
    for (DIR *folder = opendir("data"); readdir(folder);) entries++;
    printf("%d %d\n", entries, !fopen("absent.txt", "r") && errno == ENOENT);
    fflush(stdout);
    perror("absent.txt");
    return 0;
}
