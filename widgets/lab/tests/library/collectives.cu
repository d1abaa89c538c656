// Cooperative groups, CUB and cuda::atomic, each against a sum that is known in closed form.
#include <cassert>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/cub.cuh>
#include <cuda/atomic>
namespace cg = cooperative_groups;

// The sum of the whole numbers below `n`.
__device__ int below(int n) { return n * (n - 1) / 2; }

__global__ void groups() {
  const cg::thread_block block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  const cg::thread_block_tile<4> four = cg::tiled_partition<4>(warp);
  int t = block.thread_rank(), lane = warp.thread_rank();
  assert(warp.meta_group_rank() == t / 32 && four.meta_group_rank() == lane / 4 && four.meta_group_size() == 8);
  assert(cg::reduce(warp, lane, cg::plus<int>()) == below(32));
  assert(cg::reduce(cg::tiled_partition<64>(block), t, cg::greater<int>()) == 63);
  assert(cg::exclusive_scan(warp, lane) == below(lane));
  assert(four.ballot(t % 2) == 10);
  cg::coalesced_group odd = cg::binary_partition(warp, lane % 2);
  assert(odd.size() == 16 && odd.thread_rank() == lane / 2);
  assert(cg::reduce(odd, lane / 2, cg::plus<int>()) == below(16));
  assert(odd.ballot(lane < 6) == 7);
  cg::sync(block);
}

struct Running {
  int total;
  __device__ int operator()(int more) { return (total += more) - more; }
};

template <int Threads> __global__ void blocks() {
  using Reduce = cub::BlockReduce<int, Threads>;
  using Scan = cub::BlockScan<int, Threads>;
  __shared__ typename Reduce::TempStorage reduce;
  __shared__ typename Scan::TempStorage scan;
  int t = threadIdx.x, two[2] = {2 * t, 2 * t + 1}, out, total;
  int sum = Reduce(reduce).Sum(two);
  __syncthreads();
  int most = Reduce(reduce).Reduce(t, cuda::maximum<>{}, 35);
  assert(t > 0 || (sum == below(2 * Threads) && most == 34));
  Scan(scan).ExclusiveSum(t, out, total);
  assert(out == below(t) && total == below(Threads));
  __syncthreads();
  Scan(scan).InclusiveScan(two, two, cuda::std::plus<>{});
  assert(two[0] == below(2 * t + 1) && two[1] == below(2 * t + 2));
  __syncthreads();
  Scan(scan).ExclusiveScan(t, out, 40, cuda::maximum<>{});
  assert(out == (t > 40 ? t - 1 : 40));
  Running running = {100};
  for (int round = 0; round < 2; round++) {
    __syncthreads();
    Scan(scan).InclusiveSum(1, out, running);
    assert(out == 101 + round * Threads + t);
  }
}

__global__ void warps() {
  using Best = cub::KeyValuePair<int, float>;
  __shared__ cub::WarpReduce<Best>::TempStorage reduce;
  __shared__ cub::WarpScan<int, 8>::TempStorage scan[4];
  int t = threadIdx.x, out, total;
  Best best = cub::WarpReduce<Best>(reduce).Reduce(Best(t, t % 10), cub::ArgMax());
  assert(t > 0 || (best.key == 9 && best.value == 9));
  cub::WarpScan<int, 8>(scan[t / 8]).ExclusiveSum(t % 8, out, total);
  assert(out == below(t % 8) && total == below(8));
}

struct Tally {
  cuda::atomic<int, cuda::thread_scope_device> lock;
  int guarded;
  long added;
  float most;
};
__global__ void atomics(Tally* tally) {
  cuda::atomic_ref<long, cuda::thread_scope_device>(tally->added).fetch_add(2, cuda::memory_order_relaxed);
  cuda::atomic_ref<float, cuda::thread_scope_device>(tally->most).fetch_max(threadIdx.x);
  if (threadIdx.x > 0) return;
  while (tally->lock.exchange(1, cuda::std::memory_order_acquire)) {}
  tally->guarded++;
  tally->lock.store(0, cuda::std::memory_order_release);
}

int main() {
  groups<<<1, 64>>>();
  blocks<64><<<1, 64>>>();
  blocks<75><<<1, 75>>>();
  warps<<<1, 32>>>();
  Tally* tally;
  cudaMallocManaged(&tally, sizeof(Tally));
  memset(tally, 0, sizeof(Tally));
  atomics<<<3, 8>>>(tally);
  cudaDeviceSynchronize();
  printf("%d %ld %g %d\n", tally->guarded, tally->added, tally->most, ++tally->lock);
  cudaFree(tally);
}
