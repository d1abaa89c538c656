#pragma provides __lab_paired_add
#pragma needs maths.h vectors.h
// What cuda_fp16.h and cuda_bf16.h have in common, as macros that half.h and bfloat16.h apply.

// A double that rounds to 16 bits as this integer does: bits that do not fit leave their mark on the last that does.
template <class T> double __lab_sticky(T x) {
  if (sizeof(T) < 8 || fabs((double)x) < 9007199254740992.0) return (double)x;
  return (double)(T)(x >> 11 << 11 | (x & 2047 ? 2048 : 0));
}

#define __LAB_PAIR_ARITHMETIC(Pair, sign, assigns) \
  Pair operator sign(Pair a, Pair b) { return Pair(a.x sign b.x, a.y sign b.y); } \
  Pair& operator assigns(Pair& a, Pair b) { return a = a sign b; }
#define __LAB_PAIR_COMPARISON(Pair, sign) \
  bool operator sign(Pair a, Pair b) { return a.x sign b.x && a.y sign b.y; }

// `word` is what the names of functions call the type `T`.
#define __LAB_NARROW_FLOAT(T, Pair, word) \
  struct alignas(2) T##_raw { \
    unsigned short x; \
    T##_raw() = default; \
    T##_raw(int bits) : x(bits) {} \
    T##_raw(T value) : x(__##word##_as_ushort(value)) {} \
    operator T() const { return __ushort_as_##word(x); } \
  }; \
  struct alignas(4) Pair { \
    T x, y; \
    Pair() = default; \
    Pair(T x, T y) : x(x), y(y) {} \
  }; \
  struct alignas(4) Pair##_raw { \
    unsigned short x, y; \
    Pair##_raw() = default; \
    Pair##_raw(unsigned short x, unsigned short y) : x(x), y(y) {} \
    Pair##_raw(Pair value) : x(__##word##_as_ushort(value.x)), y(__##word##_as_ushort(value.y)) {} \
    operator Pair() const { return Pair(__ushort_as_##word(x), __ushort_as_##word(y)); } \
  }; \
  __LAB_PAIR_ARITHMETIC(Pair, +, +=) \
  __LAB_PAIR_ARITHMETIC(Pair, -, -=) \
  __LAB_PAIR_ARITHMETIC(Pair, *, *=) \
  __LAB_PAIR_ARITHMETIC(Pair, /, /=) \
  __LAB_PAIR_COMPARISON(Pair, ==) \
  __LAB_PAIR_COMPARISON(Pair, !=) \
  __LAB_PAIR_COMPARISON(Pair, <) \
  __LAB_PAIR_COMPARISON(Pair, >) \
  __LAB_PAIR_COMPARISON(Pair, <=) \
  __LAB_PAIR_COMPARISON(Pair, >=) \
  Pair operator+(Pair a) { return a; } \
  Pair operator-(Pair a) { return Pair(-a.x, -a.y); } \
  Pair make_##word##2(T x, T y) { return Pair(x, y); } \
  Pair __halves2##word##2(T x, T y) { return Pair(x, y); } \
  Pair __##word##2##word##2(T both) { return Pair(both, both); } \
  Pair __float2##word##2_rn(float both) { return Pair((T)both, (T)both); } \
  Pair __floats2##word##2_rn(float x, float y) { return Pair((T)x, (T)y); } \
  Pair __float22##word##2_rn(float2 a) { return Pair((T)a.x, (T)a.y); } \
  float2 __##word##22float2(Pair a) { return make_float2((float)a.x, (float)a.y); } \
  float __low2float(Pair a) { return (float)a.x; } \
  float __high2float(Pair a) { return (float)a.y; } \
  T __low2##word(Pair a) { return a.x; } \
  T __high2##word(Pair a) { return a.y; } \
  Pair __low2##word##2(Pair a) { return Pair(a.x, a.x); } \
  Pair __high2##word##2(Pair a) { return Pair(a.y, a.y); } \
  Pair __lows2##word##2(Pair a, Pair b) { return Pair(a.x, b.x); } \
  Pair __highs2##word##2(Pair a, Pair b) { return Pair(a.y, b.y); } \
  Pair __lowhigh2highlow(Pair a) { return Pair(a.y, a.x); } \
  signed char __##word##2char_rz(T x) { return min(max(__##word##2int_rz(x), -128), 127); } \
  unsigned char __##word##2uchar_rz(T x) { return min(__##word##2uint_rz(x), 255u); } \
  __LAB_DIRECTED(T, __float2##word, float, double) \
  __LAB_DIRECTED(T, __short2##word, short, double) \
  __LAB_DIRECTED(T, __ushort2##word, unsigned short, double) \
  __LAB_DIRECTED(T, __int2##word, int, double) \
  __LAB_DIRECTED(T, __uint2##word, unsigned, double) \
  __LAB_DIRECTED(T, __ll2##word, long long, __lab_sticky) \
  __LAB_DIRECTED(T, __ull2##word, unsigned long long, __lab_sticky) \
  Pair atomicAdd(Pair* to, Pair value) { \
    unsigned bits = __##word##_as_ushort(value.x) | (unsigned)__##word##_as_ushort(value.y) << 16; \
    unsigned old = __lab_paired_add<T>((unsigned*)to, bits); \
    return Pair(__ushort_as_##word(old & 0xffff), __ushort_as_##word(old >> 16)); \
  }
