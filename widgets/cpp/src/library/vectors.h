#pragma provides int1 make_int1 int2 make_int2 int3 make_int3 int4 make_int4 uint1 make_uint1 uint2 make_uint2 make_uint3 uint4 make_uint4 float1 make_float1 float2 make_float2 float3 make_float3 float4 make_float4 double1 make_double1 double2 make_double2 double3 make_double3 double4 make_double4
#pragma needs vector_macros.h
// The vector types in common use. `uint3` is in core.h.

__LAB_VECTORS(int, int)
__LAB_VECTORS_BUT_THREE(uint, unsigned)
__LAB_VECTORS(float, float)
__LAB_VECTORS(double, double)
