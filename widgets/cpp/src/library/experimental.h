#pragma provides experimental
#pragma only_with cuda
#pragma needs barrier.h ptx.h tensor_map.h
// The bulk and tensor copies of <cuda/barrier>.

#define __LAB_LIST(...) __VA_ARGS__
#define __LAB_EXPERIMENTAL_COPIES(rank, parameters, ...) \
  void cp_async_bulk_tensor_##rank##_global_to_shared(void* to, const CUtensorMap* map, __LAB_LIST parameters, __lab_block_barrier& full) { \
    const int32_t at[] = {__VA_ARGS__}; \
    ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, to, map, at, &full.__word); \
  } \
  void cp_async_bulk_tensor_##rank##_shared_to_global(const CUtensorMap* map, __LAB_LIST parameters, const void* from) { \
    const int32_t at[] = {__VA_ARGS__}; \
    ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, map, at, from); \
  }

namespace cuda {
namespace device {
namespace experimental {

void cp_async_bulk_global_to_shared(void* to, const void* from, uint32_t bytes, __lab_block_barrier& full) {
  ptx::cp_async_bulk(ptx::space_cluster, ptx::space_global, to, from, bytes, &full.__word);
}
void cp_async_bulk_shared_to_global(void* to, const void* from, uint32_t bytes) {
  ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, to, from, bytes);
}
__LAB_EXPERIMENTAL_COPIES(1d, (int x), x)
__LAB_EXPERIMENTAL_COPIES(2d, (int x, int y), x, y)
__LAB_EXPERIMENTAL_COPIES(3d, (int x, int y, int z), x, y, z)
__LAB_EXPERIMENTAL_COPIES(4d, (int x, int y, int z, int w), x, y, z, w)
__LAB_EXPERIMENTAL_COPIES(5d, (int x, int y, int z, int w, int v), x, y, z, w, v)

void fence_proxy_async_shared_cta() { ptx::fence_proxy_async(ptx::space_shared); }
void cp_async_bulk_commit_group() { ptx::cp_async_bulk_commit_group(); }
template <int Pending> void cp_async_bulk_wait_group_read() { ptx::cp_async_bulk_wait_group_read(ptx::n32_t<Pending>()); }

}
}
}
