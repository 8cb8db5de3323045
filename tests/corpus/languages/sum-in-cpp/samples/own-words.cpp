#include <iostream>
using namespace std;

int main() {
    int count = 0, number = 0, sum = 0;
    cout << "Count: ";
    cin >> count;
    for (int i = 0; i < count; i++) {
        cout << "Number: ";
        cin >> number;
        sum += number;
    }
    cout << "They add up to " << sum << endl;
}
