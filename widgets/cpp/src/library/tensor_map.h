#pragma provides CUtensorMap CUtensorMap_st cuuint32_t cuuint64_t
// A tensor map, which is all that a kernel needs of <cuda.h>. `tensor_map.rs` says what its words hold.

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;

struct alignas(128) CUtensorMap_st {
  // By this the compiler knows a parameter that takes a tensor.
  typedef void __lab_tensor_map;
  cuuint64_t opaque[16];
};
typedef CUtensorMap_st CUtensorMap;
