// Half, bfloat16 and FP8. Each assertion states what CUDA's documentation promises.
#include <cassert>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

template <class Pair> __device__ bool holds(Pair pair, float x, float y) { return __low2float(pair) == x && __high2float(pair) == y; }

template <class Pair> __device__ void pairs(Pair a, Pair b, Pair unknown) {
  assert(holds(a + b, 4, 2) && holds(__hmul2(a, b), 3, -8) && holds(__hfma2(a, b, a), 4, -10) && holds(-a, -1, 2));
  assert(holds(__hfma2_relu(a, b, a), 4, 0) && holds(__hadd2_sat(a, a), 1, 0) && holds(__hcmadd(a, b, a), 12, -4));
  assert(holds(__hmax2(unknown, b), 3, 9) && __hisnan(__hmax2_nan(unknown, b).x) && holds(__hisnan2(unknown), 1, 0));
  assert(holds(__hne2(unknown, b), 0, 1) && holds(__hneu2(unknown, b), 1, 1) && __hgt2_mask(unknown, b) == 0xffff0000);
  assert(__hblt2(a, b) && !__hbgt2(unknown, b) && __hbgtu2(unknown, b) && a < b);
  assert(holds(h2rcp(a), 1, -0.5f) && holds(h2exp2(b), 8, 16) && holds(__lowhigh2highlow(a), -2, 1));
}

__global__ void halves(half2* sum) {
  pairs(__floats2half2_rn(1, -2), make_half2(3.0f, 4.0f), __floats2half2_rn(NAN, 9));
  pairs(__floats2bfloat162_rn(1, -2), __float22bfloat162_rn(make_float2(3, 4)), __floats2bfloat162_rn(NAN, 9));
  assert(__half2float(__int2half_rd(2049)) == 2048 && __half2float(__int2half_ru(2049)) == 2050);
  assert(__half2float(__float2half_rz(1e6f)) == 65504 && __hisinf(__float2half_rd(-1e6f)) == -1);
  assert(__bfloat162float(__ll2bfloat16_ru((1ll << 60) + 1)) == (float)(129ll << 53));
  assert(__half_raw(CUDART_ONE_FP16).x == 0x3c00);
  assert(!__hne(CUDART_NAN_FP16, CUDART_ONE_FP16) && __hne(CUDART_ZERO_BF16, CUDART_ONE_BF16));
  assert(__half2char_rz(__float2half(-300)) == -128 && __bfloat162uchar_rz(__float2bfloat16(7.9f)) == 7);
  *sum = __floats2half2_rn(1, 2);
  assert(holds(atomicAdd(sum, __floats2half2_rn(10, 20)), 1, 2) && holds(*sum, 11, 22));
}

__global__ void bytes() {
  assert(__nv_fp8_e4m3(1.0f).__x == 0x38 && (float)__nv_fp8_e4m3(1000) == 448 && (float)__nv_fp8_e5m2(0.3) == 0.3125f);
  assert((int)__nv_fp8_e4m3(-2.5f) == -2 && (unsigned char)__nv_fp8_e4m3(448) == 255);
  assert(__nv_cvt_float_to_fp8(464, __NV_NOSAT, __NV_E4M3) == 0x7e && __nv_cvt_float_to_fp8(465, __NV_NOSAT, __NV_E4M3) == 0x7f);
  assert(__nv_cvt_float_to_fp8(-61440, __NV_NOSAT, __NV_E5M2) == 0xfc && __nv_cvt_float_to_fp8(INFINITY, __NV_SATFINITE, __NV_E5M2) == 0x7b);
  assert(__half2float(__half(__nv_cvt_fp8_to_halfraw(0x40, __NV_E4M3))) == 2);
  __nv_fp8x4_e4m3 four(make_float4(1, 2, 3, -4));
  assert(four.__x == 0xc8444038 && ((float4)four).w == -4 && ((float2)__nv_fp8x2_e5m2(make_float2(1, 6))).y == 6);
}

int main() {
  half2* sum;
  cudaMalloc(&sum, sizeof(half2));
  halves<<<1, 1>>>(sum);
  bytes<<<1, 1>>>();
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  cudaFree(sum);
}
