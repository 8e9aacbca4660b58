// cf106068c as a C++ contestant would write it.
#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    int count;
    std::cin >> count;
    while (count--) {
        unsigned long long pile;
        std::cin >> pile;
        std::cout << (pile & (pile + 1) ? "First\n" : "Second\n");
    }
}
