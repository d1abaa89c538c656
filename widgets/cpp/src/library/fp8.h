#pragma provides __nv_fp8* __nv_cvt_* __nv_saturation_t __NV_NOSAT __NV_SATFINITE __NV_E4M3 __NV_E5M2
#pragma needs half.h bfloat16.h
// cuda_fp8.h: the formats E4M3 and E5M2, singly and packed in twos and fours with the first in the lowest byte.

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

// Without saturation, what would round past the largest number is a NaN in E4M3, which has no infinity.
unsigned char __nv_cvt_double_to_fp8(double x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {
  if (x != x) return 0x7f;
  if (saturation == __NV_NOSAT && format == __NV_E4M3 && fabs(x) > 464) return x < 0 ? 0xff : 0x7f;
  if (saturation == __NV_NOSAT && format == __NV_E5M2 && fabs(x) >= 61440) return x < 0 ? 0xfc : 0x7c;
  return (unsigned char)(format == __NV_E4M3 ? __lab_e4m3_code(x) : __lab_e5m2_code(x));
}
float __lab_fp8_value(unsigned codes, int index, __nv_fp8_interpretation_t format) {
  double code = codes >> 8 * index & 255;
  return (float)(format == __NV_E4M3 ? __lab_e4m3_value(code) : __lab_e5m2_value(code));
}
float2 __lab_fp8_values(unsigned codes, __nv_fp8_interpretation_t format) {
  return make_float2(__lab_fp8_value(codes, 0, format), __lab_fp8_value(codes, 1, format));
}
template <class Pair> unsigned short __lab_fp8_codes(Pair both, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {
  return __nv_cvt_double_to_fp8((double)both.x, saturation, format) | __nv_cvt_double_to_fp8((double)both.y, saturation, format) << 8;
}

#define __LAB_TO_FP8(name, From, Through) \
  unsigned char name(From x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) { \
    Through value = x; \
    return __nv_cvt_double_to_fp8((double)value, saturation, format); \
  }
#define __LAB_TO_FP8X2(name, From, Through) \
  unsigned short name(From x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) { \
    return __lab_fp8_codes<Through>(x, saturation, format); \
  }
__LAB_TO_FP8(__nv_cvt_float_to_fp8, float, float)
__LAB_TO_FP8(__nv_cvt_halfraw_to_fp8, __half_raw, __half)
__LAB_TO_FP8(__nv_cvt_bfloat16raw_to_fp8, __nv_bfloat16_raw, __nv_bfloat16)
__LAB_TO_FP8X2(__nv_cvt_double2_to_fp8x2, double2, double2)
__LAB_TO_FP8X2(__nv_cvt_float2_to_fp8x2, float2, float2)
__LAB_TO_FP8X2(__nv_cvt_halfraw2_to_fp8x2, __half2_raw, __half2)
__LAB_TO_FP8X2(__nv_cvt_bfloat16raw2_to_fp8x2, __nv_bfloat162_raw, __nv_bfloat162)
__half_raw __nv_cvt_fp8_to_halfraw(unsigned char code, __nv_fp8_interpretation_t format) {
  return __half_raw((__half)__lab_fp8_value(code, 0, format));
}
__half2_raw __nv_cvt_fp8x2_to_halfraw2(unsigned short codes, __nv_fp8_interpretation_t format) {
  return __half2_raw(__float22half2_rn(__lab_fp8_values(codes, format)));
}

// An integer that is too narrow takes the nearest value that it has, and a NaN becomes 0.
#define __LAB_FP8_TO_INTEGER(T, lowest, highest) \
  explicit operator T() const { \
    float value = (float)*this; \
    return value != value ? (T)0 : value <= lowest ? (T)lowest : value >= highest ? (T)highest : (T)value; \
  }
#define __LAB_FP8_TYPES(suffix, format) \
  struct __nv_fp8_##suffix { \
    unsigned char __x; \
    __nv_fp8_##suffix() = default; \
    template <class T> explicit __nv_fp8_##suffix(T value) : __x(__nv_cvt_double_to_fp8((double)value, __NV_SATFINITE, format)) {} \
    explicit operator float() const { return __lab_fp8_value(__x, 0, format); } \
    explicit operator double() const { return __lab_fp8_value(__x, 0, format); } \
    explicit operator __half() const { return (__half)__lab_fp8_value(__x, 0, format); } \
    explicit operator __nv_bfloat16() const { return (__nv_bfloat16)__lab_fp8_value(__x, 0, format); } \
    explicit operator bool() const { return (__x & 0x7f) != 0; } \
    __LAB_FP8_TO_INTEGER(char, -128, 127) \
    __LAB_FP8_TO_INTEGER(signed char, -128, 127) \
    __LAB_FP8_TO_INTEGER(unsigned char, 0, 255) \
    __LAB_FP8_TO_INTEGER(short, -32768, 32767) \
    __LAB_FP8_TO_INTEGER(unsigned short, 0, 65535) \
    __LAB_FP8_TO_INTEGER(int, INT_MIN, INT_MAX) \
    __LAB_FP8_TO_INTEGER(unsigned, 0, UINT_MAX) \
    __LAB_FP8_TO_INTEGER(long, LONG_MIN, LONG_MAX) \
    __LAB_FP8_TO_INTEGER(unsigned long, 0, ULONG_MAX) \
    __LAB_FP8_TO_INTEGER(long long, LLONG_MIN, LLONG_MAX) \
    __LAB_FP8_TO_INTEGER(unsigned long long, 0, ULLONG_MAX) \
  }; \
  struct __nv_fp8x2_##suffix { \
    unsigned short __x; \
    __nv_fp8x2_##suffix() = default; \
    template <class Pair> explicit __nv_fp8x2_##suffix(Pair both) : __x(__lab_fp8_codes(both, __NV_SATFINITE, format)) {} \
    explicit operator float2() const { return __lab_fp8_values(__x, format); } \
    explicit operator __half2() const { return __float22half2_rn(__lab_fp8_values(__x, format)); } \
  }; \
  struct __nv_fp8x4_##suffix { \
    unsigned __x; \
    __nv_fp8x4_##suffix() = default; \
    template <class Pair> explicit __nv_fp8x4_##suffix(Pair low, Pair high) \
        : __x(__lab_fp8_codes(low, __NV_SATFINITE, format) | (unsigned)__lab_fp8_codes(high, __NV_SATFINITE, format) << 16) {} \
    template <class Four> explicit __nv_fp8x4_##suffix(Four all) : __nv_fp8x4_##suffix(make_double2(all.x, all.y), make_double2(all.z, all.w)) {} \
    explicit operator float4() const { \
      unsigned codes = __x; \
      return make_float4(__lab_fp8_value(codes, 0, format), __lab_fp8_value(codes, 1, format), \
                         __lab_fp8_value(codes, 2, format), __lab_fp8_value(codes, 3, format)); \
    } \
  };
__LAB_FP8_TYPES(e4m3, __NV_E4M3)
__LAB_FP8_TYPES(e5m2, __NV_E5M2)
