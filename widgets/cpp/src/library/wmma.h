#pragma provides wmma nvcuda
// The warp matrix functions of mma.h, over `ldmatrix` and `mma`. Each thread holds the elements that it does on an H100.

namespace nvcuda {
namespace wmma {

struct row_major {};
struct col_major {};
struct matrix_a {};
struct matrix_b {};
struct accumulator {};
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32 {};
}
namespace experimental {
namespace precision {
struct u4 {};
struct s4 {};
struct b1 {};
}
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}

inline float __float_to_tf32(float x) {
  unsigned bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(x));
  return __uint_as_float(bits);
}

template <class T, class U> struct __same { static constexpr bool value = false; };
template <class T> struct __same<T, T> { static constexpr bool value = true; };

// What holds a type in a fragment, what points to it in memory, and its width.
template <class T, class Memory, int Bits> struct __held_as {
  using type = T;
  using memory = Memory;
  static constexpr int bits = Bits;
};
template <class T> struct __element : __held_as<T, T, 8 * sizeof(T)> {};
template <> struct __element<precision::tf32> : __held_as<float, float, 32> {};
template <> struct __element<experimental::precision::u4> : __held_as<unsigned, void, 4> {};
template <> struct __element<experimental::precision::s4> : __held_as<int, void, 4> {};
template <> struct __element<experimental::precision::b1> : __held_as<unsigned, void, 1> {};

template <class Use, int M, int N, int K, class T, class Layout = void> struct alignas(8) fragment {
  using element_type = T;
  using storage_element_type = typename __element<T>::type;
  static constexpr int __bits = __element<T>::bits;
  static constexpr bool __is_a = __same<Use, matrix_a>::value, __is_sum = __same<Use, accumulator>::value;
  static_assert(K == 16 ? M * N == 256 && M >= 8 && N >= 8 : K == 8 ? M == 16 && N == 16 : M == 8 && N == 8,
                "wmma has no such shape: use 16x16x16, 32x8x16 or 8x32x16; 16x16x8 for tf32; 8x8x4 for double");
  static_assert(__is_sum ? __same<T, float>::value || __same<T, __half>::value || __same<T, int>::value || __same<T, double>::value
                         : K == (__bits == 8 ? 16 : __bits < 8 ? 128 / __bits : 256 / __bits) && !__same<T, float>::value,
                "wmma has no fragment of this type in this shape: inputs are half, __nv_bfloat16, precision::tf32, chars or double");
  static_assert(__is_sum == __same<Layout, void>::value, "matrix_a and matrix_b need a layout, and an accumulator has none");

  // The elements that a thread holds. An input of halves repeats them until there are 16.
  static constexpr int __distinct = (__is_sum ? M * N : __is_a ? M * K : K * N) / 32;
  static constexpr int num_elements = !__is_sum && __same<T, __half>::value ? 16 : __distinct;
  static constexpr int num_storage_elements = __bits < 8 ? 1 : num_elements;
  storage_element_type x[num_storage_elements];
};

template <class Use, int M, int N, int K, class T, class Layout, class Value>
void fill_fragment(fragment<Use, M, N, K, T, Layout>& f, const Value& value) {
  constexpr int bits = __element<T>::bits;
  const typename __element<T>::type element = value;
  if constexpr (bits < 8) {
    f.x[0] = (element & ((1 << bits) - 1)) * (bits == 4 ? 0x11111111u : ~0u);
  } else {
    for (int i = 0; i < f.num_elements; i++) f.x[i] = element;
  }
}

template <int Count, bool IsTransposed> void __load_matrices(unsigned* r, const char* row) {
#define __LAB_LOAD_MATRICES(form, list, ...)                                                               \
  if constexpr (IsTransposed) asm("ldmatrix.sync.aligned.m8n8.trans.b16" form list : __VA_ARGS__ : "l"(row)); \
  else asm("ldmatrix.sync.aligned.m8n8.b16" form list : __VA_ARGS__ : "l"(row));
  if constexpr (Count == 1) {
    __LAB_LOAD_MATRICES(".x1", " {%0}, [%1];", "=r"(r[0]))
  } else if constexpr (Count == 2) {
    __LAB_LOAD_MATRICES(".x2", " {%0,%1}, [%2];", "=r"(r[0]), "=r"(r[1]))
  } else {
    __LAB_LOAD_MATRICES(".x4", " {%0,%1,%2,%3}, [%4];", "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]))
  }
#undef __LAB_LOAD_MATRICES
}

// An input is made of blocks, each eight lines (rows of A, columns of B) by 16 bytes along K, and one register.
template <class Use, int M, int N, int K, class T, class Layout>
void load_matrix_sync(fragment<Use, M, N, K, T, Layout>& f, const typename __element<T>::memory* tile, unsigned ldm) {
  static_assert(!__same<Use, accumulator>::value, "give an accumulator's layout: mem_row_major or mem_col_major");
  constexpr bool is_a = __same<Use, matrix_a>::value, is_along_k = is_a == __same<Layout, row_major>::value;
  constexpr int bits = __element<T>::bits, lines = is_a ? M : N, depth = K * bits == 256 ? 2 : 1, blocks = lines / 8 * depth;
  // The input with 16 lines or more is `mma`'s A, whose blocks go down and then along. Those of its B go along first.
  constexpr bool goes_down = depth == 2 && is_a == (M >= 16);
  const unsigned lane = __lab_lane(), pitch = bits < 8 ? ldm * bits / 8 : ldm * (bits / 8);
  const bool is_shared = __lab_check_tile(tile, pitch, (is_along_k ? K : lines) * bits < 256 ? 16 : 32);
  const char* bytes = (const char*)tile;
  unsigned* r = (unsigned*)f.x;
  __syncwarp();
  if constexpr (bits == 64) {
    f.x[0] = is_along_k ? tile[lane / 4 * ldm + lane % 4] : tile[lane % 4 * ldm + lane / 4];
  } else if ((__same<T, __half>::value || (bits == 8 && is_along_k)) && is_shared) {
    for (unsigned first = 0; first < blocks; first += 4) {
      const unsigned block = first + lane / 8;
      const unsigned down = goes_down ? block % 2 + block / 4 * 2 : block / depth, along = goes_down ? block / 2 % 2 : block % depth;
      const unsigned offset = is_along_k ? (down * 8 + lane % 8) * pitch + along * 16 : (along * 8 + lane % 8) * pitch + down * 16;
      __load_matrices<blocks, !is_along_k>(r + first, bytes + offset);
    }
  } else {
    for (unsigned block = 0; block < blocks; block++) {
      const unsigned down = goes_down ? block % 2 + block / 4 * 2 : block / depth, along = goes_down ? block / 2 % 2 : block % depth;
      if constexpr (is_along_k) {
        r[block] = *(const unsigned*)(bytes + (down * 8 + lane / 4) * pitch + along * 16 + lane % 4 * 4);
      } else if constexpr (bits == 16) {
        const unsigned pair = *(const unsigned*)(bytes + (along * 8 + lane / 4) * pitch + down * 16 + lane % 4 * 4);
        asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(r[block]) : "r"(pair));
      } else {
        static_assert(bits >= 8, "a matrix_a of 4 bits or of 1 must be row_major, and a matrix_b col_major");
        constexpr int run = 32 / bits;
        for (int i = 0; i < run; i++) f.x[block * run + i] = tile[((along * 4 + lane % 4) * run + i) * ldm + down * 8 + lane / 4];
      }
    }
  }
  if constexpr (__same<T, __half>::value && blocks < 8) {
    for (int i = blocks; i < 8; i++) r[i] = r[i - blocks];
  }
  __syncwarp();
}

template <class T> struct alignas(2 * sizeof(T)) __pair { T first, second; };

// A thread holds two neighbours of each 8 x 8 block of sums. An 8 x 32 tile is held as its transpose.
template <bool Stores, int M, int N, class T> void __move_sums(T* sums, T* tile, unsigned ldm, layout_t layout) {
  __lab_check_tile(tile, ldm * sizeof(T), (layout == mem_row_major ? N : M) * sizeof(T) < 32 ? 16 : 32);
  const unsigned lane = __lab_lane();
  __syncwarp();
  for (unsigned block = 0; block < M * N / 64; block++) {
    const unsigned line = (M == 16 ? block % 2 : block) * 8 + lane / 4, along = (M == 16 ? block / 2 * 8 : 0) + lane % 4 * 2;
    T* held = sums + 2 * block;
    if ((layout == mem_row_major) == (N != 32)) {
      if constexpr (Stores) *(__pair<T>*)(tile + line * ldm + along) = *(__pair<T>*)held;
      else *(__pair<T>*)held = *(__pair<T>*)(tile + line * ldm + along);
    } else {
      T* first = tile + along * ldm + line;
      if constexpr (Stores) first[0] = held[0], first[ldm] = held[1];
      else held[0] = first[0], held[1] = first[ldm];
    }
  }
  __syncwarp();
}

template <int M, int N, int K, class T>
void load_matrix_sync(fragment<accumulator, M, N, K, T>& f, const typename __element<T>::memory* tile, unsigned ldm, layout_t layout) {
  __move_sums<false, M, N>(f.x, (T*)tile, ldm, layout);
}

template <int M, int N, int K, class T>
void store_matrix_sync(typename __element<T>::memory* tile, const fragment<accumulator, M, N, K, T>& f, unsigned ldm, layout_t layout) {
  __move_sums<true, M, N>((T*)f.x, tile, ldm, layout);
}

// One `mma`, on the bits of its registers.
template <class T, class Sum, bool Saturates> void __multiply(unsigned* d, const unsigned* a, const unsigned* b, const unsigned* c) {
#define __LAB_MMA(form, a_and_b, ...)                                                                      \
  asm("mma.sync.aligned.row.col." form " {%0,%1,%2,%3}, " a_and_b ", {%4,%5,%6,%7};"                       \
      : "=r"(d[0]), "=r"(d[1]), "=r"(d[2]), "=r"(d[3]) : "r"(c[0]), "r"(c[1]), "r"(c[2]), "r"(c[3]), __VA_ARGS__)
#define __LAB_MMA_OF_SHORTS(form) __LAB_MMA(form, "{%8,%9,%10,%11}, {%12,%13}", "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))
#define __LAB_SMALL_MMA(form) __LAB_MMA(form, "{%8,%9}, {%10}", "r"(a[0]), "r"(a[1]), "r"(b[0]))
  static_assert(__same<Sum, int>::value == (__element<T>::bits == 8) && (!__same<Sum, __half>::value || __same<T, __half>::value),
                "wmma adds halves in half or float, chars in int, and bfloat16 and tf32 in float");
  if constexpr (__same<Sum, __half>::value) {
    asm("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%8,%9};"
        : "=r"(d[0]), "=r"(d[1]) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "r"(c[0]), "r"(c[1]));
  } else if constexpr (__same<T, __half>::value) {
    __LAB_MMA_OF_SHORTS("m16n8k16.f32.f16.f16.f32");
  } else if constexpr (__same<T, __nv_bfloat16>::value) {
    __LAB_MMA_OF_SHORTS("m16n8k16.f32.bf16.bf16.f32");
  } else if constexpr (__same<T, precision::tf32>::value) {
    __LAB_SMALL_MMA("m16n8k4.f32.tf32.tf32.f32");
    a += 2, b++, c = d;
    __LAB_SMALL_MMA("m16n8k4.f32.tf32.tf32.f32");
  } else if constexpr (__same<T, unsigned char>::value) {
    if constexpr (Saturates) __LAB_SMALL_MMA("m16n8k16.satfinite.s32.u8.u8.s32");
    else __LAB_SMALL_MMA("m16n8k16.s32.u8.u8.s32");
  } else {
    if constexpr (Saturates) __LAB_SMALL_MMA("m16n8k16.satfinite.s32.s8.s8.s32");
    else __LAB_SMALL_MMA("m16n8k16.s32.s8.s8.s32");
  }
#undef __LAB_MMA
#undef __LAB_MMA_OF_SHORTS
#undef __LAB_SMALL_MMA
}

// Every shape but 8 x 8 takes two `mma`s. They share the smaller input.
template <int M, class T, class Sum, bool Saturates> void __multiply_halves(void* d, const void* a, const void* b, const void* c) {
  constexpr int depth = __element<T>::bits == 8 ? 1 : 2, sums = sizeof(Sum);
  const unsigned *left = (const unsigned*)(M == 8 ? b : a), *right = (const unsigned*)(M == 8 ? a : b);
  __multiply<T, Sum, Saturates>((unsigned*)d, left, right, (const unsigned*)c);
  __multiply<T, Sum, Saturates>((unsigned*)d + sums, left + (M == 16 ? 0 : 2 * depth), right + (M == 16 ? depth : 0), (const unsigned*)c + sums);
}

#define __LAB_SQUARE_MMA(form, constraint)                                                                 \
  asm("mma.sync.aligned.row.col." form " {%0,%1}, {%2}, {%3}, {%4,%5};"                                    \
      : "=" constraint(d.x[0]), "=" constraint(d.x[1]) : constraint(a.x[0]), constraint(b.x[0]), constraint(c.x[0]), constraint(c.x[1]))

template <int M, int N, int K, class T, class D, class C, class LayoutA, class LayoutB>
void mma_sync(fragment<accumulator, M, N, K, D>& d, const fragment<matrix_a, M, N, K, T, LayoutA>& a,
              const fragment<matrix_b, M, N, K, T, LayoutB>& b, const fragment<accumulator, M, N, K, C>& c, bool satf = false) {
  if constexpr (__same<T, double>::value) {
    __LAB_SQUARE_MMA("m8n8k4.f64.f64.f64.f64", "d");
  } else if constexpr (__same<T, experimental::precision::s4>::value) {
    if (satf) __LAB_SQUARE_MMA("m8n8k32.satfinite.s32.s4.s4.s32", "r");
    else __LAB_SQUARE_MMA("m8n8k32.s32.s4.s4.s32", "r");
  } else if constexpr (__same<T, experimental::precision::u4>::value) {
    if (satf) __LAB_SQUARE_MMA("m8n8k32.satfinite.s32.u4.u4.s32", "r");
    else __LAB_SQUARE_MMA("m8n8k32.s32.u4.u4.s32", "r");
  } else if constexpr (!__same<D, C>::value) {
    float sums[8];
    for (int i = 0; i < 8; i++) sums[i] = c.x[i];
    __multiply_halves<M, T, float, false>(sums, a.x, b.x, sums);
    for (int i = 0; i < 8; i++) d.x[i] = sums[i];
  } else if constexpr (__same<D, int>::value) {
    if (satf) __multiply_halves<M, T, D, true>(d.x, a.x, b.x, c.x);
    else __multiply_halves<M, T, D, false>(d.x, a.x, b.x, c.x);
  } else {
    __multiply_halves<M, T, D, false>(d.x, a.x, b.x, c.x);
  }
}

template <class T>
void bmma_sync(fragment<accumulator, 8, 8, 128, int>& d, const fragment<matrix_a, 8, 8, 128, T, row_major>& a,
               const fragment<matrix_b, 8, 8, 128, T, col_major>& b, const fragment<accumulator, 8, 8, 128, int>& c,
               experimental::bmmaBitOp op = experimental::bmmaBitOpXOR,
               experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (op == experimental::bmmaBitOpXOR) __LAB_SQUARE_MMA("m8n8k128.s32.b1.b1.s32.xor.popc", "r");
  else __LAB_SQUARE_MMA("m8n8k128.s32.b1.b1.s32.and.popc", "r");
}
#undef __LAB_SQUARE_MMA

}
}
