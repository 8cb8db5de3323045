#include <iostream>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int count = 0, number = 0, sum = 0;
    cout << "How many? ";
    cin >> count;
    for (int i = 0; i < count; i++) {
        cout << "Number: ";
        cin >> number;
        sum += number;
    }
    cout << "Sum: " << sum << '\n';
}
