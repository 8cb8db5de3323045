#include <cstdio>

int distance(int a, int b) {
    if (a > b) return «a - b|a + b»;
    return «b - a|b»;
}

int product(int a, int b) { return «a * b|a * a»; }

bool is_even(int n) { return n % 2 == «0|1»; }

int main() {
    int a = 0, b = 0;
    printf("First number: ");
    scanf("%d", &a);
    printf("Second number: ");
    scanf("%d", &b);
    printf("Distance: %d\nProduct: %d\n%s\n", distance(a, b), product(a, b), is_even(a) ? "Even" : "Odd");
    return 0;
}
