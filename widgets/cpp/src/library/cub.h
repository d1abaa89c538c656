#pragma provides cub
#pragma needs functional.h
// CUB's reductions and scans over a warp or a block. Whichever algorithm is named, they shuffle within warps and
// join the warps in shared memory, so the results are CUB's (sums of floats up to their order) but the counters are not.

namespace cub {

using Sum = ::std::plus<>;
using Max = cuda::maximum<>;
using Min = cuda::minimum<>;
using Equality = ::std::equal_to<>;
template <class K, class V> struct KeyValuePair {
  using Key = K;
  using Value = V;
  K key;
  V value;
  KeyValuePair() = default;
  KeyValuePair(K key, V value) : key(key), value(value) {}
};
struct ArgMax {
  template <class Pair> Pair operator()(Pair a, Pair b) const { return b.value > a.value || (b.value == a.value && b.key < a.key) ? b : a; }
};
struct ArgMin {
  template <class Pair> Pair operator()(Pair a, Pair b) const { return b.value < a.value || (b.value == a.value && b.key < a.key) ? b : a; }
};
enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

// Some neighbouring lanes of a warp, and this thread's rank among them.
struct __lab_lanes {
  int rank, count;
  template <class T> T from(T value, int source) const {
    int first = __lab_lane() - rank;
    return __shfl_sync(~0u >> (32 - count) << first, value, first + source);
  }
  template <class T> T previous(T value) const { return from(value, rank > 0 ? rank - 1 : 0); }
  // Only the first lane gets the result.
  template <class T, class Op> T reduce(T value, Op& op, int valid) const {
    for (int by = 1; by < count; by *= 2) {
      bool has_partner = rank + by < count && rank + by < valid;
      T after = from(value, has_partner ? rank + by : rank);
      if (has_partner) value = op(value, after);
    }
    return value;
  }
  template <class T, class Op> T scan(T value, Op& op) const {
    for (int by = 1; by < count; by *= 2) {
      T before = from(value, rank >= by ? rank - by : rank);
      if (rank >= by) value = op(before, value);
    }
    return value;
  }
};
__lab_lanes __lab_logical_warp(int threads) { return {(int)__lab_lane() % threads, threads}; }
int __lab_rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
// The last warp of a block may be short.
__lab_lanes __lab_warp_of_block(int threads) {
  return {(int)__lab_lane(), threads % 32 != 0 && __lab_rank_in_block() / 32 == threads / 32 ? threads % 32 : 32};
}
// A thread's own items, which are one or an array, as one.
template <class T, class Items, class Op> T __lab_fold(const Items& items, Op& op) {
  if constexpr (::std::is_array_v<Items>) {
    T total = items[0];
    for (int i = 1; i < sizeof(items) / sizeof(items[0]); i++) total = op(total, items[i]);
    return total;
  } else {
    return items;
  }
}

template <class T, int Threads = 32, int Architecture = 0> struct WarpReduce {
  struct TempStorage {};
  WarpReduce(TempStorage&) {}
  template <class Items, class Op> T Reduce(const Items& items, Op op, int valid = Threads) {
    return __lab_logical_warp(Threads).reduce(__lab_fold<T>(items, op), op, valid);
  }
  template <class Items> T Sum(const Items& items, int valid = Threads) { return Reduce(items, cub::Sum(), valid); }
  template <class Items> T Max(const Items& items, int valid = Threads) { return Reduce(items, cub::Max(), valid); }
  template <class Items> T Min(const Items& items, int valid = Threads) { return Reduce(items, cub::Min(), valid); }
};

// A last argument called `total` receives the whole warp's.
template <class T, int Threads = 32, int Architecture = 0> struct WarpScan {
  struct TempStorage {};
  WarpScan(TempStorage&) {}
  T Broadcast(T input, unsigned lane) { return __lab_logical_warp(Threads).from(input, lane); }
  template <class Op, class... Total> void InclusiveScan(T input, T& output, Op op, Total&... total) {
    output = __lab_logical_warp(Threads).scan(input, op);
    ((total = Broadcast(output, Threads - 1)), ...);
  }
  template <class Op> void Scan(T input, T& inclusive, T& exclusive, Op op) {
    InclusiveScan(input, inclusive, op);
    exclusive = __lab_logical_warp(Threads).previous(inclusive);
  }
  template <class Op> void Scan(T input, T& inclusive, T& exclusive, T initial, Op op) {
    ExclusiveScan(input, exclusive, initial, op);
    inclusive = op(exclusive, input);
  }
  template <class Op> void ExclusiveScan(T input, T& output, Op op) { Scan(input, input, output, op); }
  template <class Op, class... Total> void ExclusiveScan(T input, T& output, T initial, Op op, Total&... total) {
    InclusiveScan(input, input, op, total...);
    T before = __lab_logical_warp(Threads).previous(input);
    output = __lab_lane() % Threads == 0 ? initial : (T)op(initial, before);
  }
  template <class... Total> void InclusiveSum(T input, T& output, Total&... total) { InclusiveScan(input, output, Sum(), total...); }
  template <class... Total> void ExclusiveSum(T input, T& output, Total&... total) { ExclusiveScan(input, output, T(), Sum(), total...); }
};

template <class Storage> Storage& __lab_private_storage() {
  __shared__ Storage storage;
  return storage;
}

// Only thread 0 gets the result. As in CUB, the storage needs a barrier before it is used again.
template <class T, int X, BlockReduceAlgorithm Algorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1, int Architecture = 0>
struct BlockReduce {
  static constexpr int __threads = X * Y * Z;
  struct TempStorage {
    T warp_totals[(X * Y * Z + 31) / 32];
  };
  TempStorage& __storage;
  BlockReduce() : __storage(__lab_private_storage<TempStorage>()) {}
  BlockReduce(TempStorage& storage) : __storage(storage) {}
  template <class Items, class Op> T Reduce(const Items& items, Op op, int valid = X * Y * Z) {
    int rank = __lab_rank_in_block();
    T total = __lab_warp_of_block(__threads).reduce(__lab_fold<T>(items, op), op, valid - rank / 32 * 32);
    if (rank % 32 == 0) __storage.warp_totals[rank / 32] = total;
    __syncthreads();
    if (rank == 0)
      for (int warp = 1; warp * 32 < __threads && warp * 32 < valid; warp++) total = op(total, __storage.warp_totals[warp]);
    return total;
  }
  template <class Items> T Sum(const Items& items, int valid = X * Y * Z) { return Reduce(items, cub::Sum(), valid); }
};

// Each method takes one item or an array of them. A last argument, `extra`, either receives the block's total, or is
// a function that the first warp calls with that total to learn what comes before the block.
template <class T, int X, BlockScanAlgorithm Algorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1, int Architecture = 0>
struct BlockScan {
  static constexpr int __threads = X * Y * Z;
  struct TempStorage {
    T warp_totals[(X * Y * Z + 31) / 32];
    T before_block;
  };
  TempStorage& __storage;
  BlockScan() : __storage(__lab_private_storage<TempStorage>()) {}
  BlockScan(TempStorage& storage) : __storage(storage) {}

  template <class Extra> void __share(T total, T& initial, bool& has_initial, Extra& extra) {
    if constexpr (::std::is_same_v<Extra, T>) {
      extra = total;
    } else {
      if (__lab_rank_in_block() < 32) initial = extra(total);
      if (__lab_rank_in_block() == 0) __storage.before_block = initial;
      __syncthreads();
      initial = __storage.before_block;
      has_initial = true;
    }
  }
  template <bool IsInclusive, class In, class Out, class Op, class... Extra>
  void __scan(const In& input, Out& output, Op op, T initial, bool has_initial, Extra&... extra) {
    int rank = __lab_rank_in_block();
    __lab_lanes lanes = __lab_warp_of_block(__threads);
    T through = lanes.scan(__lab_fold<T>(input, op), op);
    T before = lanes.previous(through);
    if (lanes.rank == lanes.count - 1) __storage.warp_totals[rank / 32] = through;
    __syncthreads();
    T total = __storage.warp_totals[0];
    for (int warp = 1; warp * 32 < __threads; warp++) {
      if (warp == rank / 32) before = lanes.rank == 0 ? total : (T)op(total, before);
      total = op(total, __storage.warp_totals[warp]);
    }
    (__share(total, initial, has_initial, extra), ...);
    if (has_initial) before = rank == 0 ? initial : (T)op(initial, before);
    bool is_first = rank == 0 && !has_initial;
    if constexpr (::std::is_array_v<Out>) {
      for (int i = 0; i < sizeof(output) / sizeof(output[0]); i++) {
        through = is_first && i == 0 ? (T)input[i] : (T)op(before, input[i]);
        output[i] = IsInclusive ? through : before;
        before = through;
      }
    } else if constexpr (IsInclusive) {
      output = is_first ? (T)input : (T)op(before, (T)input);
    } else {
      output = before;
    }
  }

  template <class In, class Out, class... Extra> void InclusiveSum(const In& input, Out& output, Extra&... extra) {
    __scan<true>(input, output, Sum(), T(), false, extra...);
  }
  template <class In, class Out, class... Extra> void ExclusiveSum(const In& input, Out& output, Extra&... extra) {
    __scan<false>(input, output, Sum(), T(), true, extra...);
  }
  // An initial value may stand before the operator.
  template <bool IsInclusive, class In, class Out, class Third, class... Rest> void __scan_with(const In& input, Out& output, Third third, Rest&... rest) {
    if constexpr (::std::is_convertible_v<Third, T>) __scan_from<IsInclusive>(input, output, third, rest...);
    else __scan<IsInclusive>(input, output, third, T(), false, rest...);
  }
  template <bool IsInclusive, class In, class Out, class Op, class... Extra> void __scan_from(const In& input, Out& output, T initial, Op op, Extra&... extra) {
    __scan<IsInclusive>(input, output, op, initial, true, extra...);
  }
  template <class In, class Out, class... Rest> void InclusiveScan(const In& input, Out& output, Rest&&... rest) { __scan_with<true>(input, output, rest...); }
  template <class In, class Out, class... Rest> void ExclusiveScan(const In& input, Out& output, Rest&&... rest) { __scan_with<false>(input, output, rest...); }
};

}
