#pragma provides __hadd2* __hadd_* __hsub2* __hsub_* __hmul2* __hmul_* __h2div __hfma2* __hfma_* __hcmadd __hneg2 __habs2 __hmax2* __hmax_nan __hmin2* __hmin_nan __hisnan __hisnan2 __hisinf __heq2* __hne __hne2* __hlt2* __hle2* __hgt2* __hge2* __hequ* __hneu* __hltu* __hleu* __hgtu* __hgeu* __hbeq* __hbne* __hblt* __hble* __hbgt* __hbge* hrcp htanh_approx h2sqrt h2rsqrt h2rcp h2exp* h2log* h2sin h2cos h2tanh* h2floor h2ceil h2trunc h2rint
#pragma needs half.h bfloat16.h
// The functions that cuda_fp16.h and cuda_bf16.h both have under one name, except those that are built in.

#define __LAB_EACH_OF_ONE(Pair, name, each) \
  Pair name(Pair a) { return Pair(each(a.x), each(a.y)); }
#define __LAB_EACH_OF_TWO(Pair, name, each) \
  Pair name(Pair a, Pair b) { return Pair(each(a.x, b.x), each(a.y, b.y)); }
#define __LAB_EACH_OF_THREE(Pair, name, each) \
  Pair name(Pair a, Pair b, Pair c) { return Pair(each(a.x, b.x, c.x), each(a.y, b.y, c.y)); }

// `_rn` only forbids fusing with a neighbour, which the lab never does.
#define __LAB_NARROW_ARITHMETIC(T, Pair, name) \
  T name##_rn(T a, T b) { return name(a, b); } \
  T name##_sat(T a, T b) { return __lab_saturate(name(a, b)); } \
  __LAB_EACH_OF_TWO(Pair, name##2, name) \
  __LAB_EACH_OF_TWO(Pair, name##2_rn, name) \
  __LAB_EACH_OF_TWO(Pair, name##2_sat, name##_sat)

#define __LAB_PAIR_TESTS(T, Pair, name, test) \
  Pair __h##name##2(Pair a, Pair b) { return Pair((T)(float)test(a.x, b.x), (T)(float)test(a.y, b.y)); } \
  unsigned __h##name##2_mask(Pair a, Pair b) { return (test(a.x, b.x) ? 0xffffu : 0) | (test(a.y, b.y) ? 0xffff0000u : 0); } \
  bool __hb##name##2(Pair a, Pair b) { return test(a.x, b.x) && test(a.y, b.y); }
// A comparison with a NaN is false, unless its name ends in `u`.
#define __LAB_NARROW_COMPARISON(T, Pair, name, holds) \
  bool __lab_##name(T a, T b) { return holds; } \
  bool __h##name##u(T a, T b) { return holds || a != a || b != b; } \
  __LAB_PAIR_TESTS(T, Pair, name, __lab_##name) \
  __LAB_PAIR_TESTS(T, Pair, name##u, __h##name##u)

#define __LAB_NARROW_MATHS(T, Pair) \
  bool __hne(T a, T b) { return a < b || a > b; } \
  bool __hisnan(T a) { return a != a; } \
  int __hisinf(T a) { return ((float)a == INFINITY) - ((float)a == -INFINITY); } \
  Pair __hisnan2(Pair a) { return Pair((T)(float)__hisnan(a.x), (T)(float)__hisnan(a.y)); } \
  T __lab_saturate(T a) { return (float)a > 1 ? (T)1.0f : (float)a > 0 ? a : (T)0.0f; } \
  T __hfma_sat(T a, T b, T c) { return __lab_saturate(__hfma(a, b, c)); } \
  T __hmax_nan(T a, T b) { return a != a || b != b ? (T)NAN : __hmax(a, b); } \
  T __hmin_nan(T a, T b) { return a != a || b != b ? (T)NAN : __hmin(a, b); } \
  T __hfma_relu(T a, T b, T c) { return __hmax_nan(__hfma(a, b, c), (T)0.0f); } \
  T hrcp(T a) { return (T)(1 / (float)a); } \
  T htanh_approx(T a) { return htanh(a); } \
  Pair __hcmadd(Pair a, Pair b, Pair c) { \
    return Pair(__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))); \
  } \
  __LAB_NARROW_ARITHMETIC(T, Pair, __hadd) \
  __LAB_NARROW_ARITHMETIC(T, Pair, __hsub) \
  __LAB_NARROW_ARITHMETIC(T, Pair, __hmul) \
  __LAB_NARROW_COMPARISON(T, Pair, eq, a == b) \
  __LAB_NARROW_COMPARISON(T, Pair, ne, a < b || a > b) \
  __LAB_NARROW_COMPARISON(T, Pair, lt, a < b) \
  __LAB_NARROW_COMPARISON(T, Pair, le, a <= b) \
  __LAB_NARROW_COMPARISON(T, Pair, gt, a > b) \
  __LAB_NARROW_COMPARISON(T, Pair, ge, a >= b) \
  __LAB_EACH_OF_THREE(Pair, __hfma2, __hfma) \
  __LAB_EACH_OF_THREE(Pair, __hfma2_sat, __hfma_sat) \
  __LAB_EACH_OF_THREE(Pair, __hfma2_relu, __hfma_relu) \
  __LAB_EACH_OF_TWO(Pair, __h2div, __hdiv) \
  __LAB_EACH_OF_TWO(Pair, __hmax2, __hmax) \
  __LAB_EACH_OF_TWO(Pair, __hmin2, __hmin) \
  __LAB_EACH_OF_TWO(Pair, __hmax2_nan, __hmax_nan) \
  __LAB_EACH_OF_TWO(Pair, __hmin2_nan, __hmin_nan) \
  __LAB_EACH_OF_ONE(Pair, __hneg2, __hneg) \
  __LAB_EACH_OF_ONE(Pair, __habs2, __habs) \
  __LAB_EACH_OF_ONE(Pair, h2sqrt, hsqrt) \
  __LAB_EACH_OF_ONE(Pair, h2rsqrt, hrsqrt) \
  __LAB_EACH_OF_ONE(Pair, h2rcp, hrcp) \
  __LAB_EACH_OF_ONE(Pair, h2exp, hexp) \
  __LAB_EACH_OF_ONE(Pair, h2exp2, hexp2) \
  __LAB_EACH_OF_ONE(Pair, h2exp10, hexp10) \
  __LAB_EACH_OF_ONE(Pair, h2log, hlog) \
  __LAB_EACH_OF_ONE(Pair, h2log2, hlog2) \
  __LAB_EACH_OF_ONE(Pair, h2log10, hlog10) \
  __LAB_EACH_OF_ONE(Pair, h2sin, hsin) \
  __LAB_EACH_OF_ONE(Pair, h2cos, hcos) \
  __LAB_EACH_OF_ONE(Pair, h2tanh, htanh) \
  __LAB_EACH_OF_ONE(Pair, h2tanh_approx, htanh) \
  __LAB_EACH_OF_ONE(Pair, h2floor, hfloor) \
  __LAB_EACH_OF_ONE(Pair, h2ceil, hceil) \
  __LAB_EACH_OF_ONE(Pair, h2trunc, htrunc) \
  __LAB_EACH_OF_ONE(Pair, h2rint, hrint)

__LAB_NARROW_MATHS(__half, __half2)
__LAB_NARROW_MATHS(__nv_bfloat16, __nv_bfloat162)
