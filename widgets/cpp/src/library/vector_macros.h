// The pattern of CUDA's vector types. Those of two and four numbers are aligned to their size, up to 16 bytes.

#define __LAB_VECTORS_BUT_THREE(name, T) \
  struct name##1 { T x; }; \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; }; \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  name##1 make_##name##1(T x) { return {x}; } \
  name##2 make_##name##2(T x, T y) { return {x, y}; } \
  name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
#define __LAB_VECTORS(name, T) \
  struct name##3 { T x, y, z; }; \
  __LAB_VECTORS_BUT_THREE(name, T)
