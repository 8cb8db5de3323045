// Repeats a text, then reads to the end of input. flood.txt holds a descriptor, the kilobytes to print, and the text.
#include <fstream>
#include <iostream>
#include <string>

int main() {
    std::ifstream orders("flood.txt");
    std::size_t descriptor = 0, kilobytes = 0;
    std::string text, all;
    orders >> descriptor >> kilobytes;
    if (!std::getline(orders.ignore(), text, '\0')) {
        return 1;
    }
    for (all = text; all.size() < kilobytes * 1024;) {
        all += all;
    }
    all.resize(kilobytes * 1024);
    (descriptor == 2 ? std::cerr : std::cout) << all << std::flush;
    while (std::getline(std::cin, text)) {
    }
}
