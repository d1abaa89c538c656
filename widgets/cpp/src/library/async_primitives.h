#pragma provides __pipeline_* __mbarrier_*
#pragma needs addresses.h
// <cuda_pipeline.h> and <cuda_awbarrier_primitives.h>, on which the other libraries of copies and barriers stand.

#define __LAB_SHARED(pointer) "r"((unsigned)__cvta_generic_to_shared(pointer))
// The body of a function that says whether an mbarrier's phase has ended.
#define __LAB_TEST_PHASE(instruction, barrier, phase) \
  unsigned has_ended; \
  asm volatile("{ .reg .pred p; " instruction ".shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" \
               : "=r"(has_ended) : __LAB_SHARED(barrier), phase : "memory"); \
  return has_ended;
// The body of a function that arrives on an mbarrier, and gives the token.
#define __LAB_ARRIVE(instruction, barrier, count) \
  uint64_t token; \
  asm volatile(instruction ".shared::cta.b64 %0, [%1], %2;" : "=l"(token) : __LAB_SHARED(barrier), "r"(count) : "memory"); \
  return token;

typedef uint64_t __mbarrier_t, __mbarrier_token_t;

constexpr uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }
void __mbarrier_init(__mbarrier_t* barrier, uint32_t arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" :: __LAB_SHARED(barrier), "r"(arrivals) : "memory");
}
void __mbarrier_inval(__mbarrier_t* barrier) { asm volatile("mbarrier.inval.shared::cta.b64 [%0];" :: __LAB_SHARED(barrier) : "memory"); }
__mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) { __LAB_ARRIVE("mbarrier.arrive", barrier, 1) }
__mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) { __LAB_ARRIVE("mbarrier.arrive_drop", barrier, 1) }
uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
  uint32_t count;
  asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
  return count;
}
bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) { __LAB_TEST_PHASE("mbarrier.test_wait", barrier, "l"(token)) }
bool __mbarrier_test_wait_parity(__mbarrier_t* barrier, bool parity) {
  __LAB_TEST_PHASE("mbarrier.test_wait.parity", barrier, "r"((unsigned)parity))
}
bool __mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token, uint32_t nanoseconds) {
  __LAB_TEST_PHASE("mbarrier.try_wait", barrier, "l"(token))
}
bool __mbarrier_try_wait_parity(__mbarrier_t* barrier, bool parity, uint32_t nanoseconds) {
  __LAB_TEST_PHASE("mbarrier.try_wait.parity", barrier, "r"((unsigned)parity))
}

template <size_t Width> void __lab_copy_async(void* to, const void* from, unsigned bytes_read = Width) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" :: __LAB_SHARED(to), "l"(from), "n"(Width), "r"(bytes_read) : "memory");
}
void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  if (bytes == 16) __lab_copy_async<16>(to, from, 16 - zeros);
  else if (bytes == 8) __lab_copy_async<8>(to, from, 8 - zeros);
  else if (bytes == 4) __lab_copy_async<4>(to, from, 4 - zeros);
  else __lab_fail("gives `__pipeline_memcpy_async` a size other than 4, 8 or 16 bytes: copy in pieces of such a size");
}
void __pipeline_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }
void __pipeline_arrive_on(__mbarrier_t* barrier) {
  asm volatile("cp.async.mbarrier.arrive.shared::cta.b64 [%0];" :: __LAB_SHARED(barrier) : "memory");
}
// The instruction takes a constant. As in CUDA's own header, at most eight groups stay pending.
template <int Pending = 0> void __lab_wait_for_copies(size_t pending) {
  if constexpr (Pending < 8) {
    if (pending != Pending) return __lab_wait_for_copies<Pending + 1>(pending);
  }
  asm volatile("cp.async.wait_group %0;" :: "n"(Pending) : "memory");
}
void __pipeline_wait_prior(size_t pending) { __lab_wait_for_copies(pending); }
