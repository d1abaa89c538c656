// The corners of the maths functions that the lab writes with others.
#include <cmath>
#include <cstdio>

int main() {
  const double numbers[] = {12, -3, -2.5, 0, -0.0, 1e-310, -5e-324, HUGE_VAL, -HUGE_VAL};
  for (double x : numbers) {
    int exponent;
    double whole, fraction = modf(x, &whole), significand = frexp(x, &exponent);
    float narrow_whole, narrow_fraction = modff((float)x, &narrow_whole);
    printf("%g %g, %g %g, %g %d, %d, %g\n", fraction, whole, narrow_fraction, narrow_whole, significand, exponent, ilogb(x), fdim(x, x));
  }
  printf("%d %g %g %g %g\n", std::isnan(fdim(nan(""), 1)), fdim(3, 1), fdim(1, 3), remainder(1, HUGE_VAL), remainder(7, 2));
}
