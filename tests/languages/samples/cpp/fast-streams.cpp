#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    long sum = 0;
    for (int number; std::cin >> number;) std::cout << (sum += number) << '\n';
    std::cout << std::cin.eof() << std::endl;
}
