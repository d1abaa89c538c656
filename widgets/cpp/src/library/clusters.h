#pragma provides this_cluster cluster_group __cluster_barrier_* __cluster_map_* __cluster_query_* __clusterDim* __clusterGrid* __clusterIdx __clusterRelative* __clusterSize*
#pragma needs cooperative_groups.h
// Clusters of blocks: the built-in functions, and the cooperative group over them.

dim3 __clusterDim() {
  unsigned x, y, z;
  asm("mov.u32 %0, %%cluster_nctaid.x; mov.u32 %1, %%cluster_nctaid.y; mov.u32 %2, %%cluster_nctaid.z;" : "=r"(x), "=r"(y), "=r"(z));
  return dim3(x, y, z);
}
dim3 __clusterRelativeBlockIdx() {
  unsigned x, y, z;
  asm("mov.u32 %0, %%cluster_ctaid.x; mov.u32 %1, %%cluster_ctaid.y; mov.u32 %2, %%cluster_ctaid.z;" : "=r"(x), "=r"(y), "=r"(z));
  return dim3(x, y, z);
}
dim3 __clusterGridDimInClusters() { return cooperative_groups::grid_group::dim_clusters(); }
dim3 __clusterIdx() { return cooperative_groups::grid_group::cluster_index(); }
unsigned __clusterRelativeBlockRank() {
  unsigned rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}
unsigned __clusterSizeInBlocks() {
  unsigned blocks;
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(blocks));
  return blocks;
}
unsigned __clusterDimIsSpecified() { return __clusterSizeInBlocks() > 1; }
void __cluster_barrier_arrive() { asm("barrier.cluster.arrive;"); }
void __cluster_barrier_arrive_relaxed() { asm("barrier.cluster.arrive.relaxed;"); }
void __cluster_barrier_wait() { asm("barrier.cluster.wait;"); }
void* __cluster_map_shared_rank(const void* pointer, unsigned rank) {
  void* mapped;
  asm("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(pointer), "r"(rank));
  return mapped;
}
unsigned __cluster_query_shared_rank(const void* pointer) {
  unsigned rank;
  asm("getctarank.u64 %0, %1;" : "=r"(rank) : "l"(pointer));
  return rank;
}

namespace cooperative_groups {

struct cluster_group {
  struct arrival_token {};
  static arrival_token barrier_arrive() {
    __cluster_barrier_arrive();
    return {};
  }
  static void barrier_wait() { __cluster_barrier_wait(); }
  static void barrier_wait(arrival_token&&) { __cluster_barrier_wait(); }
  static void sync() {
    __cluster_barrier_arrive();
    __cluster_barrier_wait();
  }
  static unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static unsigned num_threads() { return num_blocks() * thread_block::size(); }
  static unsigned size() { return num_threads(); }
  static unsigned thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
  static dim3 dim_blocks() { return __clusterDim(); }
  static dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static dim3 dim_threads() {
    const dim3 blocks = dim_blocks();
    return dim3(blocks.x * blockDim.x, blocks.y * blockDim.y, blocks.z * blockDim.z);
  }
  static dim3 thread_index() {
    const dim3 block = block_index();
    return dim3(block.x * blockDim.x + threadIdx.x, block.y * blockDim.y + threadIdx.y, block.z * blockDim.z + threadIdx.z);
  }
  static unsigned query_shared_rank(const void* pointer) { return __cluster_query_shared_rank(pointer); }
  template <class T> static T* map_shared_rank(T* pointer, int rank) { return (T*)__cluster_map_shared_rank(pointer, rank); }
};

cluster_group this_cluster() { return {}; }

}
