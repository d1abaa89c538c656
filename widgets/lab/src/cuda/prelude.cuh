// The parts of CUDA's headers that can be written in CUDA. Every function here is a device function,
// and its instructions count for the line that calls it.
#define __CUDACC__ 1
#define __NVCC__ 1
#define __linux__ 1
#define __CUDA_ARCH__ 900
#define __CUDACC_VER_MAJOR__ 13
#define CUDART_VERSION 13000
#define CUDA_VERSION 13000
#define __cplusplus 201703L
#define __FILE__ "kernel.cu"
#define _Pragma(text)
#define NULL 0
#define and &&
#define or ||
#define not !
#define CHAR_BIT 8
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295u
#define LLONG_MAX 9223372036854775807ll
#define LLONG_MIN (-LLONG_MAX - 1)
#define ULLONG_MAX 18446744073709551615ull
#define LONG_MAX LLONG_MAX
#define LONG_MIN LLONG_MIN
#define ULONG_MAX ULLONG_MAX
#define INT32_MAX INT_MAX
#define INT32_MIN INT_MIN
#define UINT32_MAX UINT_MAX
#define INT64_MAX LLONG_MAX
#define INT64_MIN LLONG_MIN
#define UINT64_MAX ULLONG_MAX
#define SIZE_MAX ULLONG_MAX
#define FLT_MAX 3.402823466e38f
#define FLT_MIN 1.175494351e-38f
#define FLT_EPSILON 1.192092896e-7f
#define DBL_MAX 1.7976931348623157e308
#define DBL_MIN 2.2250738585072014e-308
#define DBL_EPSILON 2.220446049250313e-16
#define INFINITY (1.0f / 0.0f)
#define NAN __int_as_float(0x7fffffff)
#define HUGE_VALF INFINITY
#define HUGE_VAL (1.0 / 0.0)
#define CUDART_INF_F INFINITY
#define CUDART_NAN_F NAN
#define CUDART_PI_F 3.141592654f
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_LOG2E 1.4426950408889634074
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define M_2_SQRTPI 1.12837916709551257390

struct dim3 {
    unsigned x, y, z;
    dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
};

// Cache hints and fences change neither results nor counts, as threads run one after another.
#define __ldca __ldg
#define __ldcg __ldg
#define __ldcs __ldg
#define __ldcv __ldg
#define __ldlu __ldg
#define __stcg __stwb
#define __stcs __stwb
#define __stwt __stwb
template <class T> T __ldg(const T* from) { return *from; }
template <class T> void __stwb(T* to, T value) { *to = value; }
void __nanosleep(unsigned) {}
void __builtin_assume(bool) {}
long __builtin_expect(long value, long) { return value; }
int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }
void* memcpy(void* to, const void* from, size_t n) {
    for (size_t i = 0; i < n; i++) ((char*)to)[i] = ((const char*)from)[i];
    return to;
}
void* memset(void* to, int byte, size_t n) {
    for (size_t i = 0; i < n; i++) ((char*)to)[i] = byte;
    return to;
}

int __ffs(int x) { return x ? __builtin_ctz(x) + 1 : 0; }
int __ffsll(long long x) { return x ? __builtin_ctzll(x) + 1 : 0; }
int __mul24(int a, int b) { return (a << 8 >> 8) * (b << 8 >> 8); }
unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
unsigned __sad(int a, int b, unsigned c) { return max(a, b) - min(a, b) + c; }
unsigned __usad(unsigned a, unsigned b, unsigned c) { return max(a, b) - min(a, b) + c; }
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned n) { return ((size_t)high << 32 | low) << n % 32 >> 32; }
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned n) { return ((size_t)high << 32 | low) >> n % 32; }
unsigned __byte_perm(unsigned low, unsigned high, unsigned choice) {
    unsigned out = 0;
    for (int i = 0; i < 4; i++) out |= (((size_t)high << 32 | low) >> 8 * (choice >> 4 * i & 7) & 255) << 8 * i;
    return out;
}
int __dp4a(int a, int b, int sum) {
    for (int i = 0; i < 32; i += 8) sum += (char)(a >> i) * (char)(b >> i);
    return sum;
}
unsigned __dp4a(unsigned a, unsigned b, unsigned sum) {
    for (int i = 0; i < 32; i += 8) sum += (a >> i & 255) * (b >> i & 255);
    return sum;
}

bool isnan(double x) { return x != x; }
bool isinf(double x) { return fabs(x) == HUGE_VAL; }
bool isfinite(double x) { return fabs(x) < HUGE_VAL; }
bool signbit(double x) { return __double_as_longlong(x) < 0; }
float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
float __frcp_rn(float x) { return 1 / x; }
float fdimf(float a, float b) { return fmaxf(a - b, 0); }
float sinpif(float x) { return sin(M_PI * fmod(x, 2.0)); }
float cospif(float x) { return cos(M_PI * fmod(x, 2.0)); }
float normcdff(float x) { return erfc(-x * M_SQRT1_2) / 2; }
float ldexpf(float x, int n) { return x * exp2((double)n); }
double ldexp(double x, int n) { return x * exp2((double)n); }
float frexpf(float x, int* n) { return ldexp(x, -(*n = x ? floor(log2((double)fabsf(x))) + 1 : 0)); }
float remainderf(float a, float b) { return a - rint((double)a / b) * b; }
float modff(float x, float* whole) { return x - (*whole = truncf(x)); }
long lroundf(float x) { return roundf(x); }
long lround(double x) { return round(x); }
long lrintf(float x) { return rintf(x); }
long llrintf(float x) { return rintf(x); }
void sincosf(float x, float* s, float* c) { *s = sinf(x), *c = cosf(x); }
void __sincosf(float x, float* s, float* c) { sincosf(x, s, c); }
void sincos(double x, double* s, double* c) { *s = sin(x), *c = cos(x); }

// Pairs of 16-bit floats.
#define __LAB_PAIRWISE(T, sign, assigns, name) \
    T operator sign(T a, T b) { return {a.x sign b.x, a.y sign b.y}; } \
    T& operator assigns(T& a, T b) { return a = a sign b; } \
    T name(T a, T b) { return a sign b; }
#define __LAB_PAIRS(T) \
    __LAB_PAIRWISE(T, +, +=, __hadd2) \
    __LAB_PAIRWISE(T, -, -=, __hsub2) \
    __LAB_PAIRWISE(T, *, *=, __hmul2) \
    __LAB_PAIRWISE(T, /, /=, __h2div) \
    T __hfma2(T a, T b, T c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; } \
    T __hmax2(T a, T b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; } \
    T __hmin2(T a, T b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; } \
    T operator-(T a) { return {-a.x, -a.y}; } \
    T __hneg2(T a) { return -a; } \
    T __habs2(T a) { return {__habs(a.x), __habs(a.y)}; } \
    T h2exp(T a) { return {hexp(a.x), hexp(a.y)}; } \
    float __low2float(T a) { return a.x; } \
    float __high2float(T a) { return a.y; }
__LAB_PAIRS(half2)
__LAB_PAIRS(nv_bfloat162)
half __low2half(half2 a) { return a.x; }
half __high2half(half2 a) { return a.y; }
half2 __half2half2(half a) { return {a, a}; }
half2 __halves2half2(half a, half b) { return {a, b}; }
half2 __float2half2_rn(float a) { return {a, a}; }
half2 __floats2half2_rn(float a, float b) { return {a, b}; }
half2 __float22half2_rn(float2 a) { return {a.x, a.y}; }
float2 __half22float2(half2 a) { return {a.x, a.y}; }
nv_bfloat162 __halves2bfloat162(nv_bfloat16 a, nv_bfloat16 b) { return {a, b}; }
nv_bfloat162 __floats2bfloat162_rn(float a, float b) { return {a, b}; }
nv_bfloat162 __float22bfloat162_rn(float2 a) { return {a.x, a.y}; }
float2 __bfloat1622float2(nv_bfloat162 a) { return {a.x, a.y}; }

namespace std {
template <class T> void swap(T& a, T& b) { T old = a; a = b; b = old; }
template <class A, class B> struct is_same { static constexpr bool value = false; };
template <class A> struct is_same<A, A> { static constexpr bool value = true; };
template <class A, class B> constexpr bool is_same_v = is_same<A, B>::value;
template <bool C, class A, class B> struct conditional { using type = B; };
template <class A, class B> struct conditional<true, A, B> { using type = A; };
template <bool C, class A, class B> using conditional_t = typename conditional<C, A, B>::type;
template <bool C, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool C, class T = void> using enable_if_t = typename enable_if<C, T>::type;
template <class T> constexpr bool is_floating_point_v = is_same_v<T, float> || is_same_v<T, double>;
template <class T> constexpr bool is_integral_v = T(0.5) == T(1) || T(0.5) == T(0);
template <class T> struct is_floating_point { static constexpr bool value = is_floating_point_v<T>; };
template <class T> struct is_integral { static constexpr bool value = is_integral_v<T>; };
template <class T> struct numeric_limits {
    static constexpr bool is_integer = T(0.5) == 0, is_signed = T(-1) < 0;
    static T infinity() { return INFINITY; }
    static T max() {
        if (is_integer) return ~0ull >> 64 - 8 * sizeof(T) + is_signed;
        return sizeof(T) == 8 ? DBL_MAX : sizeof(T) == 4 ? FLT_MAX : is_same_v<T, half> ? 65504 : 3.3895313e38;
    }
    static T lowest() { return is_integer ? T(is_signed ? -max() - 1 : 0) : T(-max()); }
    static T min() { return is_integer ? lowest() : sizeof(T) == 8 ? T(DBL_MIN) : T(FLT_MIN); }
    static T epsilon() { return sizeof(T) == 8 ? DBL_EPSILON : FLT_EPSILON; }
};
}

namespace cg = cooperative_groups;
namespace cooperative_groups {
struct thread_block {
    static void sync() { __syncthreads(); }
    static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
    static unsigned num_threads() { return size(); }
    static unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 group_index() { return blockIdx; }
    static dim3 group_dim() { return blockDim; }
    static dim3 dim_threads() { return blockDim; }
};
struct grid_group {
    static void sync() { __lab_grid_barrier(); }
    static size_t num_blocks() { return gridDim.x * gridDim.y * gridDim.z; }
    static size_t block_rank() { return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
    static size_t size() { return num_blocks() * thread_block::size(); }
    static size_t num_threads() { return size(); }
    static size_t thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
};
template <unsigned N, class Parent = void> struct thread_block_tile {
    static unsigned size() { return N; }
    static unsigned num_threads() { return N; }
    static unsigned thread_rank() { return thread_block::thread_rank() % N; }
    static unsigned meta_group_rank() { return thread_block::thread_rank() / N; }
    static unsigned meta_group_size() { return (thread_block::size() + N - 1) / N; }
    static unsigned mask() {
        static_assert(N <= 32, "the lab does not support shuffles, votes and scans in tiles of more than 32 threads");
        return N == 32 ? ~0u : ~0u >> 32 - N << (__lab_lane() & -N);
    }
    // A tile of several warps borrows the block's barrier, so all such tiles must keep in step.
    static void sync() {
        if (N > 32) __syncthreads();
        else __syncwarp(mask());
    }
    template <class T> static T shfl(T v, int lane) { return __shfl_sync(mask(), v, lane, N); }
    template <class T> static T shfl_up(T v, int by) { return __shfl_up_sync(mask(), v, by, N); }
    template <class T> static T shfl_down(T v, int by) { return __shfl_down_sync(mask(), v, by, N); }
    template <class T> static T shfl_xor(T v, int bits) { return __shfl_xor_sync(mask(), v, bits, N); }
    static int any(int vote) { return __any_sync(mask(), vote); }
    static int all(int vote) { return __all_sync(mask(), vote); }
    static unsigned ballot(int vote) { return __ballot_sync(mask(), vote) >> (__lab_lane() & -N); }
};
struct coalesced_group {
    unsigned mask;
    unsigned size() { return __popc(mask); }
    unsigned num_threads() { return size(); }
    unsigned thread_rank() { return __popc(mask & ~(~0u << __lab_lane())); }
    void sync() { __syncwarp(mask); }
    template <class T> T shfl(T v, unsigned rank) {
        unsigned rest = mask;
        for (unsigned i = 0; i < rank % size(); i++) rest &= rest - 1;
        return __shfl_sync(mask, v, __ffs(rest) - 1);
    }
    template <class T> T shfl_down(T v, int by) { return shfl(v, thread_rank() + by * (thread_rank() + by < size())); }
    template <class T> T shfl_up(T v, int by) { return shfl(v, thread_rank() - by * (thread_rank() >= by)); }
    int any(int vote) { return __any_sync(mask, vote); }
    int all(int vote) { return __all_sync(mask, vote); }
};
coalesced_group coalesced_threads() { return {__activemask()}; }
// A block, or a tile whose size is known only when the kernel runs.
struct thread_group {
    unsigned tile;
    thread_group(unsigned tile) : tile(tile) {}
    thread_group(thread_block) : tile(0) {}
    template <unsigned N> thread_group(thread_block_tile<N>) : tile(N) {}
    unsigned size() { return tile ? tile : thread_block::size(); }
    unsigned num_threads() { return size(); }
    unsigned thread_rank() { return thread_block::thread_rank() % size(); }
    void sync() {
        if (tile) __syncwarp(~0u >> 32 - tile << (__lab_lane() & -tile));
        else __syncthreads();
    }
};
template <unsigned N = 1024> struct block_tile_memory {};
thread_block this_thread_block() { return {}; }
template <unsigned N> thread_block this_thread_block(block_tile_memory<N>&) { return {}; }
grid_group this_grid() { return {}; }
template <unsigned N, class Parent> thread_block_tile<N> tiled_partition(const Parent&) { return {}; }
template <class Parent> thread_group tiled_partition(const Parent&, unsigned size) { return size; }
template <class Group> void sync(Group& group) { group.sync(); }
template <class Group> void synchronize(Group& group) { group.sync(); }
template <class T> struct plus { T operator()(T a, T b) { return a + b; } };
template <class T> struct less { T operator()(T a, T b) { return b < a ? b : a; } };
template <class T> struct greater { T operator()(T a, T b) { return a < b ? b : a; } };
template <class T> struct bit_and { T operator()(T a, T b) { return a & b; } };
template <class T> struct bit_or { T operator()(T a, T b) { return a | b; } };
template <class T> struct bit_xor { T operator()(T a, T b) { return a ^ b; } };
template <unsigned N, class T, class Op> T reduce(const thread_block_tile<N>& tile, T v, Op op) {
    if (N > 32) {
        __shared__ T parts[32];
        v = reduce(thread_block_tile<32>(), v, op);
        if (__lab_lane() == 0) parts[thread_block::thread_rank() / 32] = v;
        tile.sync();
        v = parts[tile.meta_group_rank() * N / 32];
        for (int i = 1; i < N / 32; i++) v = op(v, parts[tile.meta_group_rank() * N / 32 + i]);
        tile.sync();
    } else {
        for (int bits = N / 2; bits > 0; bits /= 2) v = op(v, tile.shfl_xor(v, bits));
    }
    return v;
}
template <unsigned N, class T, class Op = plus<T>>
T inclusive_scan(const thread_block_tile<N>& tile, T v, Op op = Op()) {
    for (int by = 1; by < N; by *= 2) {
        T before = tile.shfl_up(v, by);
        if (tile.thread_rank() >= by) v = op(before, v);
    }
    return v;
}
template <unsigned N, class T, class Op = plus<T>>
T exclusive_scan(const thread_block_tile<N>& tile, T v, Op op = Op()) {
    T before = tile.shfl_up(inclusive_scan(tile, v, op), 1);
    return tile.thread_rank() ? before : T();
}
}
