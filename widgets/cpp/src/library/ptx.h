#pragma provides ptx
#pragma only_with cuda
#pragma needs async_primitives.h type_traits.h
// <cuda/ptx>: the wrappers for mbarriers, fences, bulk copies and clusters.

// Runs `form(qualifier, …)` with the text of `Op`, of the type `T`, or of `Scope`.
#define __LAB_FOR_OP(form, ...) \
  if constexpr (Op == dot_op::add) { form(".add", __VA_ARGS__) } \
  else if constexpr (Op == dot_op::min) { form(".min", __VA_ARGS__) } \
  else if constexpr (Op == dot_op::max) { form(".max", __VA_ARGS__) } \
  else if constexpr (Op == dot_op::inc) { form(".inc", __VA_ARGS__) } \
  else if constexpr (Op == dot_op::dec) { form(".dec", __VA_ARGS__) } \
  else if constexpr (Op == dot_op::and_op) { form(".and", __VA_ARGS__) } \
  else if constexpr (Op == dot_op::or_op) { form(".or", __VA_ARGS__) } \
  else { form(".xor", __VA_ARGS__) }
#define __LAB_FOR_INTEGER(op, form) \
  if constexpr (Op >= dot_op::and_op && sizeof(T) == 4) { form(op ".b32") } \
  else if constexpr (Op >= dot_op::and_op) { form(op ".b64") } \
  else if constexpr (sizeof(T) == 4 && ::std::is_signed_v<T>) { form(op ".s32") } \
  else if constexpr (sizeof(T) == 4) { form(op ".u32") } \
  else if constexpr (Op != dot_op::add && ::std::is_signed_v<T>) { form(op ".s64") } \
  else { form(op ".u64") }
#define __LAB_FOR_NUMBER(op, form) \
  if constexpr (::std::is_same_v<T, __half> && Op == dot_op::add) { form(op ".noftz.f16") } \
  else if constexpr (::std::is_same_v<T, __half>) { form(op ".f16") } \
  else if constexpr (::std::is_same_v<T, __nv_bfloat16> && Op == dot_op::add) { form(op ".noftz.bf16") } \
  else if constexpr (::std::is_same_v<T, __nv_bfloat16>) { form(op ".bf16") } \
  else if constexpr (::std::is_same_v<T, float> && Op < dot_op::and_op) { form(op ".f32") } \
  else if constexpr (::std::is_same_v<T, double> && Op < dot_op::and_op) { form(op ".f64") } \
  else { __LAB_FOR_INTEGER(op, form) }
#define __LAB_FOR_ORDER(form, instruction, strong, ...) \
  if constexpr (Sem == dot_sem::relaxed) { form(instruction ".relaxed.cluster", __VA_ARGS__) } \
  else if constexpr (Scope == dot_scope::cta) { form(instruction strong ".cta", __VA_ARGS__) } \
  else { form(instruction strong ".cluster", __VA_ARGS__) }

#define __LAB_TAG(sort, name) typedef sort##_t<dot_##sort::name> sort##_##name##_t; constexpr sort##_##name##_t sort##_##name{};
#define __LAB_ORDERED template <dot_sem Sem, dot_scope Scope>
#define __LAB_ON_BARRIER ".mbarrier::complete_tx::bytes"

namespace cuda {
namespace ptx {

enum class dot_sem { acq_rel, acquire, relaxed, release, sc, weak };
enum class dot_space { global, cluster, shared };
enum class dot_scope { cta, cluster, gpu, sys };
enum class dot_op { add, dec, inc, max, min, and_op, or_op, xor_op };
template <dot_sem> struct sem_t {};
template <dot_space> struct space_t {};
template <dot_scope> struct scope_t {};
template <dot_op> struct op_t {};
template <int N> struct n32_t {};
__LAB_TAG(sem, acq_rel) __LAB_TAG(sem, acquire) __LAB_TAG(sem, relaxed) __LAB_TAG(sem, release) __LAB_TAG(sem, sc) __LAB_TAG(sem, weak)
__LAB_TAG(space, global) __LAB_TAG(space, cluster) __LAB_TAG(space, shared)
__LAB_TAG(scope, cta) __LAB_TAG(scope, cluster) __LAB_TAG(scope, gpu) __LAB_TAG(scope, sys)
__LAB_TAG(op, add) __LAB_TAG(op, dec) __LAB_TAG(op, inc) __LAB_TAG(op, max) __LAB_TAG(op, min)
__LAB_TAG(op, and_op) __LAB_TAG(op, or_op) __LAB_TAG(op, xor_op)

// Mbarriers.

#define __LAB_REMOTE(instruction, barrier, count) \
  asm volatile(instruction ".shared::cluster.b64 _, [%0], %1;" :: __LAB_SHARED(barrier), "r"(count) : "memory");
#define __LAB_ARRIVAL(name, instruction, parameter) \
  __LAB_ORDERED uint64_t name(sem_t<Sem>, scope_t<Scope>, space_shared_t, uint64_t* barrier, parameter) { \
    __LAB_FOR_ORDER(__LAB_ARRIVE, instruction, ".release", barrier, count) \
  } \
  __LAB_ORDERED void name(sem_t<Sem>, scope_t<Scope>, space_cluster_t, uint64_t* barrier, parameter) { \
    __LAB_FOR_ORDER(__LAB_REMOTE, instruction, ".release", barrier, count) \
  }
#define __LAB_WAIT(name, instruction, Phase, constraint) \
  bool name(uint64_t* barrier, Phase phase, uint32_t nanoseconds = 0) { __LAB_TEST_PHASE(instruction, barrier, constraint(phase)) } \
  __LAB_ORDERED bool name(sem_t<Sem>, scope_t<Scope>, uint64_t* barrier, Phase phase, uint32_t nanoseconds = 0) { \
    __LAB_FOR_ORDER(__LAB_TEST_PHASE, instruction, ".acquire", barrier, constraint(phase)) \
  }

void mbarrier_init(uint64_t* barrier, uint32_t arrivals) { __mbarrier_init(barrier, arrivals); }
void mbarrier_inval(uint64_t* barrier) { __mbarrier_inval(barrier); }
uint64_t mbarrier_arrive(uint64_t* barrier, uint32_t count = 1) { __LAB_ARRIVE("mbarrier.arrive", barrier, count) }
uint64_t mbarrier_arrive_no_complete(uint64_t* barrier, uint32_t count) { __LAB_ARRIVE("mbarrier.arrive.noComplete", barrier, count) }
__LAB_ARRIVAL(mbarrier_arrive, "mbarrier.arrive", uint32_t count = 1)
__LAB_ARRIVAL(mbarrier_arrive_expect_tx, "mbarrier.arrive.expect_tx", uint32_t count)
template <dot_scope Scope, dot_space Space> void mbarrier_expect_tx(sem_relaxed_t, scope_t<Scope>, space_t<Space>, uint64_t* barrier, uint32_t bytes) {
  asm volatile("mbarrier.expect_tx.relaxed.cluster.shared::cluster.b64 [%0], %1;" :: __LAB_SHARED(barrier), "r"(bytes) : "memory");
}
__LAB_WAIT(mbarrier_test_wait, "mbarrier.test_wait", uint64_t, "l")
__LAB_WAIT(mbarrier_try_wait, "mbarrier.try_wait", uint64_t, "l")
__LAB_WAIT(mbarrier_test_wait_parity, "mbarrier.test_wait.parity", uint32_t, "r")
__LAB_WAIT(mbarrier_try_wait_parity, "mbarrier.try_wait.parity", uint32_t, "r")
void cp_async_mbarrier_arrive(uint64_t* barrier) { __pipeline_arrive_on(barrier); }
void cp_async_mbarrier_arrive_noinc(uint64_t* barrier) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" :: __LAB_SHARED(barrier) : "memory");
}

// Fences and clusters.

__LAB_ORDERED void fence(sem_t<Sem>, scope_t<Scope>) {
  if constexpr (Scope == dot_scope::cta) __threadfence_block();
  else if constexpr (Scope == dot_scope::sys) __threadfence_system();
  else __threadfence();
}
void fence_mbarrier_init(sem_release_t, scope_cluster_t) { asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory"); }
void fence_proxy_async() { asm volatile("fence.proxy.async;" ::: "memory"); }
void fence_proxy_async(space_global_t) { asm volatile("fence.proxy.async.global;" ::: "memory"); }
void fence_proxy_async(space_cluster_t) { asm volatile("fence.proxy.async.shared::cluster;" ::: "memory"); }
void fence_proxy_async(space_shared_t) { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }
template <dot_scope Scope> void fence_proxy_tensormap_generic(sem_release_t, scope_t<Scope>) {
  asm volatile("fence.proxy.tensormap::generic.release.gpu;" ::: "memory");
}
template <dot_scope Scope> void fence_proxy_tensormap_generic(sem_acquire_t, scope_t<Scope>, const void* map, n32_t<128>) {
  asm volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" :: "l"(map) : "memory");
}
void barrier_cluster_arrive(sem_release_t = {}) { asm volatile("barrier.cluster.arrive.release;" ::: "memory"); }
void barrier_cluster_arrive(sem_relaxed_t) { asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory"); }
void barrier_cluster_wait(sem_acquire_t = {}) { asm volatile("barrier.cluster.wait.acquire;" ::: "memory"); }
uint32_t getctarank(space_cluster_t, const void* pointer) {
  uint32_t rank;
  asm("getctarank.shared::cluster.u32 %0, %1;" : "=r"(rank) : __LAB_SHARED(pointer));
  return rank;
}
bool elect_sync(uint32_t members) {
  uint32_t is_elected;
  asm volatile("{ .reg .pred p; elect.sync _|p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(is_elected) : "r"(members));
  return is_elected;
}

#define __LAB_SPECIAL_REGISTER(name, text) \
  uint32_t get_sreg_##name() { uint32_t value; asm("mov.u32 %0, %%" text ";" : "=r"(value)); return value; }
#define __LAB_SPECIAL_AXES(name) \
  __LAB_SPECIAL_REGISTER(name##_x, #name ".x") __LAB_SPECIAL_REGISTER(name##_y, #name ".y") __LAB_SPECIAL_REGISTER(name##_z, #name ".z")
__LAB_SPECIAL_AXES(tid) __LAB_SPECIAL_AXES(ntid) __LAB_SPECIAL_AXES(ctaid) __LAB_SPECIAL_AXES(nctaid)
__LAB_SPECIAL_AXES(clusterid) __LAB_SPECIAL_AXES(nclusterid) __LAB_SPECIAL_AXES(cluster_ctaid) __LAB_SPECIAL_AXES(cluster_nctaid)
__LAB_SPECIAL_REGISTER(laneid, "laneid") __LAB_SPECIAL_REGISTER(warpid, "warpid")
__LAB_SPECIAL_REGISTER(cluster_ctarank, "cluster_ctarank") __LAB_SPECIAL_REGISTER(cluster_nctarank, "cluster_nctarank")

// Bulk copies.

void cp_async_bulk_commit_group() { asm volatile("cp.async.bulk.commit_group;" ::: "memory"); }
template <int N> void cp_async_bulk_wait_group(n32_t<N>) { asm volatile("cp.async.bulk.wait_group %0;" :: "n"(N) : "memory"); }
template <int N> void cp_async_bulk_wait_group_read(n32_t<N>) { asm volatile("cp.async.bulk.wait_group.read %0;" :: "n"(N) : "memory"); }

template <dot_space Space> void cp_async_bulk(space_t<Space>, space_global_t, void* to, const void* from, uint32_t bytes, uint64_t* barrier) {
  asm volatile("cp.async.bulk.shared::cluster.global" __LAB_ON_BARRIER " [%0], [%1], %2, [%3];"
               :: __LAB_SHARED(to), "l"(from), "r"(bytes), __LAB_SHARED(barrier) : "memory");
}
void cp_async_bulk(space_cluster_t, space_global_t, void* to, const void* from, uint32_t bytes, uint64_t* barrier, uint16_t blocks) {
  asm volatile("cp.async.bulk.shared::cluster.global" __LAB_ON_BARRIER ".multicast::cluster [%0], [%1], %2, [%3], %4;"
               :: __LAB_SHARED(to), "l"(from), "r"(bytes), __LAB_SHARED(barrier), "h"(blocks) : "memory");
}
#define __LAB_TO_CLUSTER(instruction, qualifiers) \
  asm volatile(instruction ".shared::cluster.shared::cta" __LAB_ON_BARRIER qualifiers " [%0], [%1], %2, [%3];" \
               :: __LAB_SHARED(to), __LAB_SHARED(from), "r"(bytes), __LAB_SHARED(barrier) : "memory");
#define __LAB_TO_GLOBAL(instruction, qualifiers) \
  asm volatile(instruction ".global.shared::cta.bulk_group" qualifiers " [%0], [%1], %2;" :: "l"(to), __LAB_SHARED(from), "r"(bytes) : "memory");
#define __LAB_REDUCE_TO_CLUSTER(qualifiers) __LAB_TO_CLUSTER("cp.reduce.async.bulk", qualifiers)
#define __LAB_REDUCE_TO_GLOBAL(qualifiers) __LAB_TO_GLOBAL("cp.reduce.async.bulk", qualifiers)

void cp_async_bulk(space_cluster_t, space_shared_t, void* to, const void* from, uint32_t bytes, uint64_t* barrier) {
  __LAB_TO_CLUSTER("cp.async.bulk", "")
}
void cp_async_bulk(space_global_t, space_shared_t, void* to, const void* from, uint32_t bytes) { __LAB_TO_GLOBAL("cp.async.bulk", "") }
template <dot_op Op, class T> void cp_reduce_async_bulk(space_cluster_t, space_shared_t, op_t<Op>, T* to, const T* from, uint32_t bytes, uint64_t* barrier) {
  __LAB_FOR_OP(__LAB_FOR_INTEGER, __LAB_REDUCE_TO_CLUSTER)
}
template <dot_op Op, class T> void cp_reduce_async_bulk(space_global_t, space_shared_t, op_t<Op>, T* to, const T* from, uint32_t bytes) {
  __LAB_FOR_OP(__LAB_FOR_NUMBER, __LAB_REDUCE_TO_GLOBAL)
}

// Tensor copies. The coordinates are operands 4 and up.

#define __LAB_TENSOR(text, tile, barrier, blocks, ...) \
  asm volatile(text :: __LAB_SHARED(tile), "l"(map), barrier, "h"((uint16_t)blocks), __VA_ARGS__ : "memory");
#define __LAB_REDUCE_TENSOR(op, rank, box, ...) \
  __LAB_TENSOR("cp.reduce.async.bulk.tensor." #rank "d.global.shared::cta" op ".bulk_group " box ", [%0];", from, "n"(0), 0, __VA_ARGS__)
#define __LAB_TENSOR_COPIES(rank, box, ...) \
  template <dot_space Space> \
  void cp_async_bulk_tensor(space_t<Space>, space_global_t, void* to, const void* map, const int32_t (&at)[rank], uint64_t* barrier) { \
    __LAB_TENSOR("cp.async.bulk.tensor." #rank "d.shared::cluster.global" __LAB_ON_BARRIER " [%0], " box ", [%2];", \
                 to, __LAB_SHARED(barrier), 0, __VA_ARGS__) \
  } \
  void cp_async_bulk_tensor(space_cluster_t, space_global_t, void* to, const void* map, const int32_t (&at)[rank], uint64_t* barrier, \
                            uint16_t blocks) { \
    __LAB_TENSOR("cp.async.bulk.tensor." #rank "d.shared::cluster.global" __LAB_ON_BARRIER ".multicast::cluster [%0], " box ", [%2], %3;", \
                 to, __LAB_SHARED(barrier), blocks, __VA_ARGS__) \
  } \
  void cp_async_bulk_tensor(space_global_t, space_shared_t, const void* map, const int32_t (&at)[rank], const void* from) { \
    __LAB_TENSOR("cp.async.bulk.tensor." #rank "d.global.shared::cta.bulk_group " box ", [%0];", from, "n"(0), 0, __VA_ARGS__) \
  } \
  template <dot_op Op> \
  void cp_reduce_async_bulk_tensor(space_global_t, space_shared_t, op_t<Op>, const void* map, const int32_t (&at)[rank], const void* from) { \
    __LAB_FOR_OP(__LAB_REDUCE_TENSOR, rank, box, __VA_ARGS__) \
  }
__LAB_TENSOR_COPIES(1, "[%1, {%4}]", "r"(at[0]))
__LAB_TENSOR_COPIES(2, "[%1, {%4, %5}]", "r"(at[0]), "r"(at[1]))
__LAB_TENSOR_COPIES(3, "[%1, {%4, %5, %6}]", "r"(at[0]), "r"(at[1]), "r"(at[2]))
__LAB_TENSOR_COPIES(4, "[%1, {%4, %5, %6, %7}]", "r"(at[0]), "r"(at[1]), "r"(at[2]), "r"(at[3]))
__LAB_TENSOR_COPIES(5, "[%1, {%4, %5, %6, %7, %8}]", "r"(at[0]), "r"(at[1]), "r"(at[2]), "r"(at[3]), "r"(at[4]))

// Stores and reductions in another block's shared memory.

#define __LAB_SEND(instruction, type, values, ...) \
  asm volatile(instruction ".shared::cluster" __LAB_ON_BARRIER type " [%0], " values ", [%1];" \
               :: __LAB_SHARED(to), __LAB_SHARED(barrier), __VA_ARGS__ : "memory");
#define __LAB_STORE_ASYNC(...) __LAB_SEND("st.async.weak", __VA_ARGS__)
#define __LAB_REDUCE_ASYNC(qualifiers) \
  if constexpr (sizeof(T) == 4) { __LAB_SEND("red.async.relaxed.cluster", qualifiers, "%2", "r"(value)) } \
  else { __LAB_SEND("red.async.relaxed.cluster", qualifiers, "%2", "l"(value)) }

template <class T> void st_async(T* to, const T& value, uint64_t* barrier) {
  if constexpr (sizeof(T) == 4) { __LAB_STORE_ASYNC(".b32", "%2", "r"(*(const uint32_t*)&value)) }
  else { __LAB_STORE_ASYNC(".b64", "%2", "l"(*(const uint64_t*)&value)) }
}
template <class T> void st_async(T* to, const T (&values)[2], uint64_t* barrier) {
  if constexpr (sizeof(T) == 4) { __LAB_STORE_ASYNC(".v2.b32", "{%2, %3}", "r"(((const uint32_t*)values)[0]), "r"(((const uint32_t*)values)[1])) }
  else { __LAB_STORE_ASYNC(".v2.b64", "{%2, %3}", "l"(((const uint64_t*)values)[0]), "l"(((const uint64_t*)values)[1])) }
}
template <class T> void st_async(T* to, const T (&values)[4], uint64_t* barrier) {
  const uint32_t* words = (const uint32_t*)values;
  __LAB_STORE_ASYNC(".v4.b32", "{%2, %3, %4, %5}", "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]))
}
template <dot_op Op, class T> void red_async(op_t<Op>, T* to, ::std::remove_cv_t<T> value, void* barrier) {
  __LAB_FOR_OP(__LAB_FOR_INTEGER, __LAB_REDUCE_ASYNC)
}

}
}
