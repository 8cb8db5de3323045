// Answers each line, as student.c does. Like most beginners' loops, it does not check for end of input.
#include <iostream>
#include <string>

int main() {
    std::string line;
    for (int round = 0; round < 1000000 && line != "quit"; round++) {
        std::cout << "> ";
        std::getline(std::cin, line);
        std::cout << "got\n" << line << "\ndone\n";
    }
}
