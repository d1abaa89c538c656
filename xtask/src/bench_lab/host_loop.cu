// The work of a tutorial's host code: fills an array with random fractions, and then sums over it.
// host_loop.py is the same loop, and must print the same.
#include <cstdio>
#include <cstdlib>

int main() {
    const int n = 1000000;
    double* values = (double*)malloc(n * sizeof(double));
    unsigned long state = 1;
    for (int i = 0; i < n; i++) {
        state = state * 48271 % 2147483647;
        values[i] = state / 2147483647.0;
    }
    double total = 0;
    for (int i = 1; i < n; i++) {
        if (values[i] > values[i - 1]) total += values[i] * values[i - 1];
    }
    printf("%.6f\n", total);
    free(values);
    return 0;
}
