#pragma provides half2 __half2 __half2_raw __half_raw nv_half* __nv_half* make_half2 __halves2half2 __half2half2 __half22float2 __half2char_rz __half2uchar_rz __float2half2_rn __floats2half2_rn __float22half2_rn __float2half_r* __short2half_r* __ushort2half_r* __int2half_r* __uint2half_r* __ll2half_r* __ull2half_r*
#pragma needs pairs.h
// The types and conversions of cuda_fp16.h. `__half` itself is built in, and the other functions are in half_maths.h.

__LAB_NARROW_FLOAT(__half, __half2, half)
using half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
