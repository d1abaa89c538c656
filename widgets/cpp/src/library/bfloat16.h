#pragma provides nv_bfloat16* __nv_bfloat162* __nv_bfloat16_raw make_bfloat162 __halves2bfloat162 __bfloat162bfloat162 __bfloat1622float2 __bfloat162char_rz __bfloat162uchar_rz __float2bfloat162_rn __floats2bfloat162_rn __float22bfloat162_rn __float2bfloat16_r* __short2bfloat16_r* __ushort2bfloat16_r* __int2bfloat16_r* __uint2bfloat16_r* __ll2bfloat16_r* __ull2bfloat16_r*
#pragma needs pairs.h
// The types and conversions of cuda_bf16.h. `__nv_bfloat16` itself is built in, and the other functions are in half_maths.h.

__LAB_NARROW_FLOAT(__nv_bfloat16, __nv_bfloat162, bfloat16)
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;
