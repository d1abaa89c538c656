#pragma provides numeric_limits
#pragma needs type_traits.h
// <limits>.

namespace std {

// This serves the integers.
template <class T> struct numeric_limits {
  static_assert(is_integral_v<T>, "the lab has numeric_limits only for the built-in numbers, half and bfloat16");
  static constexpr bool is_specialized = true, is_integer = true, is_exact = true, is_signed = is_signed_v<T>;
  static constexpr bool has_infinity = false, has_quiet_NaN = false, is_iec559 = false;
  static constexpr int radix = 2, digits = is_same_v<T, bool> ? 1 : 8 * sizeof(T) - is_signed;
  static constexpr int digits10 = digits * 30103 / 100000, max_digits10 = 0, min_exponent = 0, max_exponent = 0;
  static constexpr T max() { return T(~0ull >> (64 - digits)); }
  static constexpr T min() { return T(is_signed ? ~0ull << (digits % 64) : 0); }
  static constexpr T lowest() { return min(); }
  static constexpr T epsilon() { return 0; }
  static constexpr T denorm_min() { return 0; }
  static constexpr T infinity() { return 0; }
  static constexpr T quiet_NaN() { return 0; }
};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};

#define __LAB_FLOAT_LIMITS(T, bits, top_exponent, largest, smallest, step) \
  template <> struct numeric_limits<T> { \
    static constexpr bool is_specialized = true, is_integer = false, is_exact = false, is_signed = true; \
    static constexpr bool has_infinity = true, has_quiet_NaN = true, is_iec559 = bits != 8; \
    static constexpr int radix = 2, digits = bits, min_exponent = 3 - top_exponent, max_exponent = top_exponent; \
    static constexpr int digits10 = (bits - 1) * 30103 / 100000, max_digits10 = 2 + bits * 30103 / 100000; \
    static constexpr T max() { return T(largest); } \
    static constexpr T min() { return T(smallest); } \
    static constexpr T lowest() { return T(-largest); } \
    static constexpr T epsilon() { return T(step); } \
    static constexpr T denorm_min() { return T(smallest * step); } \
    static constexpr T infinity() { return T(INFINITY); } \
    static constexpr T quiet_NaN() { return T(NAN); } \
  };
__LAB_FLOAT_LIMITS(double, 53, 1024, 1.7976931348623157e308, 2.2250738585072014e-308, 2.220446049250313e-16)
__LAB_FLOAT_LIMITS(float, 24, 128, 3.4028234663852886e38, 1.1754943508222875e-38, 1.1920928955078125e-7)
__LAB_FLOAT_LIMITS(__half, 11, 16, 65504.0, 6.103515625e-5, 0.0009765625)
__LAB_FLOAT_LIMITS(__nv_bfloat16, 8, 128, 3.3895313892515355e38, 1.1754943508222875e-38, 0.0078125)

}
