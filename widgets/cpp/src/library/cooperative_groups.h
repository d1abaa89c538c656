#pragma provides cooperative_groups cg this_thread_block this_grid tiled_partition coalesced_threads thread_block thread_block_tile thread_group grid_group coalesced_group
// cooperative_groups.h, with its reductions and scans.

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
  static bool is_valid() { return true; }
  static size_t num_blocks() { return (size_t)gridDim.x * gridDim.y * gridDim.z; }
  static size_t block_rank() { return ((size_t)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  static size_t size() { return num_blocks() * thread_block::size(); }
  static size_t num_threads() { return size(); }
  static size_t thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  static dim3 block_index() { return blockIdx; }
  static dim3 group_dim() { return gridDim; }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 dim_clusters() {
    unsigned x, y, z;
    asm("mov.u32 %0, %%nclusterid.x; mov.u32 %1, %%nclusterid.y; mov.u32 %2, %%nclusterid.z;" : "=r"(x), "=r"(y), "=r"(z));
    return dim3(x, y, z);
  }
  static dim3 cluster_index() {
    unsigned x, y, z;
    asm("mov.u32 %0, %%clusterid.x; mov.u32 %1, %%clusterid.y; mov.u32 %2, %%clusterid.z;" : "=r"(x), "=r"(y), "=r"(z));
    return dim3(x, y, z);
  }
  static size_t num_clusters() {
    const dim3 size = dim_clusters();
    return (size_t)size.x * size.y * size.z;
  }
  static size_t cluster_rank() {
    const dim3 index = cluster_index(), size = dim_clusters();
    return ((size_t)index.z * size.y + index.y) * size.x + index.x;
  }
};

// A size of 0 stands for the whole block. This takes no branch, which would count for the reader's line.
unsigned __lab_group_size(unsigned size) { return size + (size == 0) * thread_block::size(); }

template <unsigned N, class Parent = void> struct thread_block_tile {
  // The size of the tile that this one was cut from, or 0 if it was cut from the block.
  unsigned __parent_size;
  explicit thread_block_tile(unsigned parent_size = 0) : __parent_size(parent_size) {}
  template <class Other> thread_block_tile(const thread_block_tile<N, Other>& other) : __parent_size(other.__parent_size) {}

  static constexpr unsigned size() { return N; }
  static constexpr unsigned num_threads() { return N; }
  static unsigned thread_rank() { return thread_block::thread_rank() % N; }
  unsigned meta_group_rank() const { return thread_block::thread_rank() % __lab_group_size(__parent_size) / N; }
  unsigned meta_group_size() const { return (__lab_group_size(__parent_size) + N - 1) / N; }
  static unsigned mask() {
    if constexpr (N > 32) return __lab_unsupported("shuffles, votes and scans in tiles of more than 32 threads"), 0;
    else if constexpr (N == 32) return ~0u;
    else return ~0u >> (32 - N) << (__lab_lane() & -N);
  }
  // A tile of several warps borrows the block's barrier, so all such tiles must keep in step.
  static void sync() {
    if constexpr (N > 32) __syncthreads(); else __syncwarp(mask());
  }
  template <class T> static T shfl(T value, int rank) { return __shfl_sync(mask(), value, rank, N); }
  template <class T> static T shfl_up(T value, int by) { return __shfl_up_sync(mask(), value, by, N); }
  template <class T> static T shfl_down(T value, int by) { return __shfl_down_sync(mask(), value, by, N); }
  template <class T> static T shfl_xor(T value, int bits) { return __shfl_xor_sync(mask(), value, bits, N); }
  static int any(int vote) { return __any_sync(mask(), vote); }
  static int all(int vote) { return __all_sync(mask(), vote); }
  static unsigned ballot(int vote) { return __ballot_sync(mask(), vote) >> (__lab_lane() & -N); }
  template <class T> static unsigned match_any(T value) { return __match_any_sync(mask(), value) >> (__lab_lane() & -N); }
};

struct coalesced_group {
  unsigned __lanes;
  unsigned mask() const { return __lanes; }
  unsigned size() const { return __popc(__lanes); }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const { return __popc(__lanes & ~(~0u << __lab_lane())); }
  void sync() const { __syncwarp(__lanes); }
  template <class T> T shfl(T value, unsigned rank) const {
    unsigned rest = __lanes;
    for (unsigned i = 0; i < rank % size(); i++) rest &= rest - 1;
    return __shfl_sync(__lanes, value, __popc(~rest & (rest - 1)));
  }
  template <class T> T shfl_down(T value, int by) const { return shfl(value, thread_rank() + by * (thread_rank() + by < size())); }
  template <class T> T shfl_up(T value, int by) const { return shfl(value, thread_rank() - by * (thread_rank() >= by)); }
  int any(int vote) const { return __any_sync(__lanes, vote); }
  int all(int vote) const { return __all_sync(__lanes, vote); }
  // The votes are packed by rank, with no gaps for absent lanes.
  unsigned ballot(int vote) const {
    unsigned votes = __ballot_sync(__lanes, vote), packed = 0;
    for (unsigned rest = __lanes, rank = 0; rest; rest &= rest - 1, rank++) packed |= (unsigned)((votes & rest & -rest) != 0) << rank;
    return packed;
  }
};

// A block, or a tile whose size is known only when the kernel runs.
struct thread_group {
  unsigned __tile;
  explicit thread_group(unsigned tile) : __tile(tile) {}
  thread_group(thread_block) : __tile(0) {}
  template <unsigned N, class Parent> thread_group(const thread_block_tile<N, Parent>&) : __tile(N) {}
  unsigned size() const { return __tile ? __tile : thread_block::size(); }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const { return thread_block::thread_rank() % size(); }
  void sync() const {
    if (__tile - 1 >= 32) __syncthreads(); else __syncwarp(~0u >> (32 - __tile) << (__lab_lane() & -__tile));
  }
};

template <unsigned N = 1024> struct block_tile_memory {};
thread_block this_thread_block() { return {}; }
template <unsigned N> thread_block this_thread_block(block_tile_memory<N>&) { return {}; }
grid_group this_grid() { return {}; }
thread_block_tile<1> this_thread() { return thread_block_tile<1>(1); }
coalesced_group coalesced_threads() { return {__activemask()}; }
template <unsigned N> thread_block_tile<N> tiled_partition(const thread_block&) { return thread_block_tile<N>(); }
template <unsigned N, class Parent> thread_block_tile<N> tiled_partition(const Parent& parent) { return thread_block_tile<N>(parent.size()); }
template <class Parent> thread_group tiled_partition(const Parent&, unsigned size) { return thread_group(size); }
template <class Parent, class Label> coalesced_group labeled_partition(const Parent& parent, Label label) {
  return {__match_any_sync(parent.mask(), label)};
}
template <class Parent> coalesced_group binary_partition(const Parent& parent, bool side) { return labeled_partition(parent, (int)side); }
template <class Group> void sync(const Group& group) { group.sync(); }
template <class Group> void synchronize(const Group& group) { group.sync(); }
template <class Group> auto thread_rank(const Group& group) { return group.thread_rank(); }
template <class Group> auto group_size(const Group& group) { return group.size(); }
template <class Group, class F, class... A> void invoke_one(const Group& group, F function, A... arguments) {
  if (group.thread_rank() == 0) function(arguments...);
}

// Here `less` and `greater` choose a value, where the standard library's compare.
template <class T> struct plus { T operator()(T a, T b) const { return a + b; } };
template <class T> struct less { T operator()(T a, T b) const { return b < a ? b : a; } };
template <class T> struct greater { T operator()(T a, T b) const { return a < b ? b : a; } };
template <class T> struct bit_and { T operator()(T a, T b) const { return a & b; } };
template <class T> struct bit_or { T operator()(T a, T b) const { return a | b; } };
template <class T> struct bit_xor { T operator()(T a, T b) const { return a ^ b; } };

template <class Group, class T, class Op = plus<T>> T inclusive_scan(const Group& group, T value, Op op = Op()) {
  for (unsigned by = 1; by < group.size(); by *= 2) {
    T before = group.shfl_up(value, by);
    if (group.thread_rank() >= by) value = op(before, value);
  }
  return value;
}
template <class Group, class T, class Op = plus<T>> T exclusive_scan(const Group& group, T value, Op op = Op()) {
  T before = group.shfl_up(cooperative_groups::inclusive_scan(group, value, op), 1);
  return group.thread_rank() ? before : T();
}
template <class T, class Op> T reduce(const coalesced_group& group, T value, Op op) {
  return group.shfl(cooperative_groups::inclusive_scan(group, value, op), group.size() - 1);
}
template <unsigned N, class Parent, class T, class Op> T reduce(const thread_block_tile<N, Parent>& tile, T value, Op op) {
  if constexpr (N > 32) {
    __shared__ T parts[32];
    unsigned first = thread_block::thread_rank() / N * (N / 32);
    value = cooperative_groups::reduce(thread_block_tile<32>(), value, op);
    if (__lab_lane() == 0) parts[thread_block::thread_rank() / 32] = value;
    tile.sync();
    value = parts[first];
    for (int i = 1; i < N / 32; i++) value = op(value, parts[first + i]);
    tile.sync();
  } else {
    for (int bits = N / 2; bits > 0; bits /= 2) value = op(value, tile.shfl_xor(value, bits));
  }
  return value;
}

}
namespace cg = cooperative_groups;
