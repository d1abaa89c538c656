#pragma provides barrier
#pragma only_with cuda
#pragma needs atomic.h async_primitives.h
// <cuda/barrier>, but for its copies. A block's barrier is an mbarrier, and any other is made of atomics.

namespace cuda {

struct __lab_no_completion {
  void operator()() const {}
};

template <thread_scope Scope, class Completion = __lab_no_completion> class barrier {
  atomic<int, Scope> __arrivals, __pending, __phase;
  Completion __completion;

 public:
  using arrival_token = uint64_t;
  barrier() = default;
  barrier(const barrier&) = delete;
  barrier(ptrdiff_t arrivals, Completion completion = Completion())
      : __arrivals(arrivals), __pending(arrivals), __phase(0), __completion(completion) {}
  static constexpr ptrdiff_t max() { return INT_MAX; }

  arrival_token arrive(ptrdiff_t count = 1) {
    const int phase = __phase.load(memory_order_relaxed);
    if (__pending.fetch_sub(count, memory_order_acq_rel) == count) {
      __completion();
      __pending.store(__arrivals.load(memory_order_relaxed), memory_order_relaxed);
      __phase.store(phase ^ 1, memory_order_release);
    }
    return phase;
  }
  void wait_parity(bool parity) const {
    while (__phase.load(memory_order_acquire) == parity) {}
  }
  void wait(arrival_token&& token) const { wait_parity(token); }
  void arrive_and_wait() { wait_parity(arrive()); }
  void arrive_and_drop() { __arrivals.fetch_sub(1, memory_order_relaxed), arrive(); }
  // Keeps the phase from ending before this thread's `cp.async` copies have.
  void __cover_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }
};

template <> class barrier<thread_scope_block, __lab_no_completion> {
 public:
  mutable __mbarrier_t __word;

  using arrival_token = uint64_t;
  barrier() = default;
  barrier(const barrier&) = delete;
  barrier(ptrdiff_t arrivals, __lab_no_completion = {}) { __mbarrier_init(&__word, arrivals); }
  static constexpr ptrdiff_t max() { return __mbarrier_maximum_count(); }

  arrival_token arrive(ptrdiff_t count = 1) { __LAB_ARRIVE("mbarrier.arrive", &__word, (unsigned)count) }
  void wait_parity(bool parity) const {
    while (!__mbarrier_try_wait_parity(&__word, parity, 0)) {}
  }
  void wait(arrival_token&& token) const {
    while (!__mbarrier_try_wait(&__word, token, 0)) {}
  }
  template <class Time> bool try_wait_for(arrival_token&& token, const Time&) const { return __mbarrier_try_wait(&__word, token, 0); }
  template <class Time> bool try_wait_parity_for(bool parity, const Time&) const { return __mbarrier_try_wait_parity(&__word, parity, 0); }
  void arrive_and_wait() { wait(arrive()); }
  void arrive_and_drop() { __mbarrier_arrive_and_drop(&__word); }
  void __cover_copies() { __pipeline_arrive_on(&__word); }
};
typedef barrier<thread_scope_block> __lab_block_barrier;

template <thread_scope Scope, class Completion> void init(barrier<Scope, Completion>* place, ptrdiff_t arrivals) {
  new (place) barrier<Scope, Completion>(arrivals);
}
template <thread_scope Scope, class Completion> void init(barrier<Scope, Completion>* place, ptrdiff_t arrivals, Completion completion) {
  new (place) barrier<Scope, Completion>(arrivals, completion);
}

namespace device {

uint64_t* barrier_native_handle(__lab_block_barrier& barrier) { return &barrier.__word; }
void barrier_expect_tx(__lab_block_barrier& barrier, ptrdiff_t bytes) {
  asm volatile("mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [%0], %1;" :: __LAB_SHARED(&barrier.__word), "r"((unsigned)bytes) : "memory");
}
uint64_t barrier_arrive_tx(__lab_block_barrier& barrier, ptrdiff_t count, ptrdiff_t bytes) {
  barrier_expect_tx(barrier, bytes);
  return barrier.arrive(count);
}

}
}
