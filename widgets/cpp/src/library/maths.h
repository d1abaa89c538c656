#pragma provides isnan isinf isfinite signbit __isnanf __isinff nan nanf __saturatef __frcp_rn __drcp_rn fdim fdimf sinpi sinpif cospi cospif normcdf normcdff ldexp ldexpf scalbn scalbnf frexp frexpf ilogb ilogbf remainder remainderf modf modff lround lroundf llround llroundf lrint lrintf llrint llrintf sincos sincosf __sincosf sincospif rcbrtf norm3df rnorm3df rhypotf nextafterf __lab_round __double2float_r* __int2float_r* __uint2float_r*
// The parts of <cmath>, and of CUDA's additions to it, that can be written with the builtins.

bool isnan(double x) { return x != x; }
bool isinf(double x) { return fabs(x) == HUGE_VAL; }
bool isfinite(double x) { return fabs(x) < HUGE_VAL; }
bool signbit(double x) { return __double_as_longlong(x) < 0; }
int __isnanf(float x) { return isnan(x); }
int __isinff(float x) { return isinf(x); }
double nan(const char*) { return NAN; }
float nanf(const char*) { return NAN; }

float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
float __frcp_rn(float x) { return 1 / x; }
double __drcp_rn(double x) { return 1 / x; }
float rcbrtf(float x) { return 1 / cbrt((double)x); }
float norm3df(float a, float b, float c) { return sqrt((double)a * a + (double)b * b + (double)c * c); }
float rnorm3df(float a, float b, float c) { return rsqrt((double)a * a + (double)b * b + (double)c * c); }
float rhypotf(float a, float b) { return rsqrt((double)a * a + (double)b * b); }

// Each of these has a form for floats, which is computed in doubles and then rounded.
double fdim(double a, double b) { return a <= b ? 0.0 : a - b; }
// Whole half-turns are taken off first, so that the zeros are exact. Adding 0 turns -0 into 0.
double sinpi(double x) {
  const double half_turns = rint(fabs(x)), sign = 1 - 2 * fmod(half_turns, 2.0);
  return copysign(1.0, x) * (sign * sin(M_PI * (fabs(x) - half_turns)) + 0.0);
}
double cospi(double x) { return sinpi(0.5 - fmod(fabs(x), 2.0)) + 0.0; }
double normcdf(double x) { return erfc(-x * M_SQRT1_2) / 2; }
double ldexp(double x, int n) { return x * exp2((double)(n / 2)) * exp2((double)(n - n / 2)); }
double scalbn(double x, int n) { return ldexp(x, n); }
int ilogb(double x) {
  if (x == 0 || !isfinite(x)) return isinf(x) ? INT_MAX : INT_MIN;
  // A subnormal number is scaled up until its exponent shows.
  const int shift = 64 * (fabs(x) < DBL_MIN);
  return (__double_as_longlong(ldexp(x, shift)) >> 52 & 2047) - 1023 - shift;
}
double frexp(double x, int* n) { return ldexp(x, -(*n = x && isfinite(x) ? ilogb(x) + 1 : 0)); }
double remainder(double a, double b) {
  const double rest = fmod(a, 2 * b);
  return isinf(b) ? rest : rest - rint(rest / b) * b;
}
double modf(double x, double* whole) { return *whole = trunc(x), copysign(isinf(x) ? 0.0 : x - trunc(x), x); }
void sincos(double x, double* s, double* c) { *s = sin(x), *c = cos(x); }
float fdimf(float a, float b) { return fdim(a, b); }
float sinpif(float x) { return sinpi(x); }
float cospif(float x) { return cospi(x); }
float normcdff(float x) { return normcdf(x); }
float ldexpf(float x, int n) { return ldexp(x, n); }
float scalbnf(float x, int n) { return ldexp(x, n); }
int ilogbf(float x) { return ilogb(x); }
float frexpf(float x, int* n) { return frexp(x, n); }
float remainderf(float a, float b) { return remainder(a, b); }
float modff(float x, float* whole) { return *whole = truncf(x), copysignf(isinf(x) ? 0.0f : x - truncf(x), x); }
float modf(float x, float* whole) { return modff(x, whole); }
void sincosf(float x, float* s, float* c) { *s = sinf(x), *c = cosf(x); }
void sincos(float x, float* s, float* c) { sincosf(x, s, c); }
void __sincosf(float x, float* s, float* c) { sincosf(x, s, c); }
void sincospif(float x, float* s, float* c) { *s = sinpif(x), *c = cospif(x); }

long lround(double x) { return round(x); }
long lroundf(float x) { return roundf(x); }
long long llround(double x) { return round(x); }
long long llroundf(float x) { return roundf(x); }
long lrint(double x) { return rint(x); }
long lrintf(float x) { return rintf(x); }
long long llrint(double x) { return rint(x); }
long long llrintf(float x) { return rintf(x); }

// The float whose bits are this many steps further from zero.
float __lab_step(float x, int steps) { return __int_as_float(__float_as_int(x) + steps); }
half __lab_step(half x, int steps) { return __short_as_half(__half_as_short(x) + steps); }
__nv_bfloat16 __lab_step(__nv_bfloat16 x, int steps) { return __short_as_bfloat16(__bfloat16_as_short(x) + steps); }
float nextafterf(float from, float to) {
  if (from == to || from != from || to != to) return from == to ? to : NAN;
  return from == 0 ? copysignf(__int_as_float(1), to) : __lab_step(from, (from < to) == (from > 0) ? 1 : -1);
}

// Rounds down (-1), towards zero (0) or up (1).
template <class To> To __lab_round(double x, int direction) {
  const To nearest = x;
  const double back = nearest;
  if (back == x || x != x) return nearest;
  const bool is_further = fabs(back) > fabs(x), must_be_further = direction * x > 0;
  return __lab_step(nearest, (int)must_be_further - (int)is_further);
}
// The three directed conversions to `T`. `exact` makes a double that rounds as the number does.
#define __LAB_DIRECTED(T, name, From, exact) \
  T name##_rd(From x) { return __lab_round<T>(exact(x), -1); } \
  T name##_rz(From x) { return __lab_round<T>(exact(x), 0); } \
  T name##_ru(From x) { return __lab_round<T>(exact(x), 1); }
__LAB_DIRECTED(float, __double2float, double, double)
__LAB_DIRECTED(float, __int2float, int, double)
__LAB_DIRECTED(float, __uint2float, unsigned, double)
