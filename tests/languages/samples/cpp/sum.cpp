#include <iostream>

int main() {
    int n, sum = 0;
    while (std::cout << "Number: " && std::cin >> n) sum += n;
    std::cout << "Sum: " << sum << '\n';
}
