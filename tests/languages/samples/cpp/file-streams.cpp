#include <unistd.h>

#include <cstdio>
#include <fstream>

int main() {
    char name[40], word[20];
    snprintf(name, sizeof name, "/tmp/sample-%d.txt", getpid());
    std::ofstream(name) << "first ";
    std::ofstream(name, std::ios::app) << "second\n";
    std::ifstream back(name);
    while (back >> word) puts(word);
    return std::remove(name);
}
