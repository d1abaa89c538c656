#pragma provides atomic atomic_ref atomic_thread_fence memory_order* thread_scope*
#pragma needs type_traits.h libc.h
// <cuda/atomic> and <atomic>. An order is kept by fences around a relaxed operation.

namespace std {
enum memory_order { memory_order_relaxed, memory_order_consume, memory_order_acquire, memory_order_release, memory_order_acq_rel, memory_order_seq_cst };
}

// Calls the form of an atomic function that suits `Scope`.
#define __LAB_SCOPED(name, ...) \
  (Scope == thread_scope_system ? name##_system(__VA_ARGS__) : Scope == thread_scope_device ? name(__VA_ARGS__) : name##_block(__VA_ARGS__))
#define __LAB_FETCH(name, function, Operand, operand, result) \
  T name(T value, memory_order order = memory_order_seq_cst) const { \
    before(order); \
    T old; \
    if constexpr (!__lab_on_device()) old = __lab_atomic_load(place()), __sync_lock_test_and_set(place(), result); \
    else old = (T)__LAB_SCOPED(function, (Operand*)place(), (Operand)(operand)); \
    after(order); \
    return old; \
  }

namespace cuda {

using ::std::memory_order;
using ::std::memory_order_relaxed;
using ::std::memory_order_consume;
using ::std::memory_order_acquire;
using ::std::memory_order_release;
using ::std::memory_order_acq_rel;
using ::std::memory_order_seq_cst;
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread };

void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
  if constexpr (__lab_on_device()) {
    if (order == memory_order_relaxed) return;
    if (scope == thread_scope_system) __threadfence_system();
    else if (scope == thread_scope_device) __threadfence();
    else if (scope == thread_scope_block) __threadfence_block();
  }
}

// `Held` is `T` for an atomic that holds its value, and `T&` for one that refers to it.
template <class T, thread_scope Scope, class Held> class __lab_atomic {
  using Word = ::std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  using Addend = ::std::conditional_t<::std::is_floating_point_v<T>, T, Word>;
  using Ordered = ::std::conditional_t<::std::is_signed_v<T>, ::std::make_signed_t<Word>, Word>;

  T* place() const {
    if constexpr (sizeof(T) != 4 && sizeof(T) != 8) __lab_unsupported("atomic updates of types that are not 4 or 8 bytes long");
    return (T*)&held_;
  }
  static void before(memory_order order) {
    if (order >= memory_order_release) cuda::atomic_thread_fence(order, Scope);
  }
  static void after(memory_order order) {
    if (order != memory_order_release) cuda::atomic_thread_fence(order, Scope);
  }
  template <class F> T update(memory_order order, F change) const {
    T old = load(memory_order_relaxed);
    while (!compare_exchange_strong(old, change(old), order)) {}
    return old;
  }
  __LAB_FETCH(fetch_least, atomicMin, Ordered, value, value < old ? value : old)
  __LAB_FETCH(fetch_most, atomicMax, Ordered, value, value > old ? value : old)

 protected:
  Held held_;

 public:
  using value_type = T;
  __lab_atomic() = default;
  __lab_atomic(Held held) : held_(held) {}
  bool is_lock_free() const { return true; }
  T load(memory_order order = memory_order_seq_cst) const {
    if constexpr (__lab_on_device()) {
      T value = *(volatile T*)&held_;
      after(order);
      return value;
    } else {
      return __lab_atomic_load((T*)&held_);
    }
  }
  void store(T value, memory_order order = memory_order_seq_cst) const {
    before(order);
    // An atomic exchange, unlike a volatile store, races with no load of the same atomic.
    if constexpr (!__lab_on_device()) __sync_lock_test_and_set((T*)&held_, value);
    else if constexpr (sizeof(T) >= 4) exchange(value, memory_order_relaxed);
    else *(volatile T*)&held_ = value;
  }
  operator T() const { return load(); }
  void wait(T old, memory_order order = memory_order_seq_cst) const {
    while (load(order) == old) {}
  }
  // A thread that waits keeps looking, so it needs no telling.
  void notify_one() const {}
  void notify_all() const {}

  T exchange(T value, memory_order order = memory_order_seq_cst) const {
    before(order);
    Word old;
    if constexpr (__lab_on_device()) old = __LAB_SCOPED(atomicExch, (Word*)place(), *(Word*)&value);
    else old = __sync_lock_test_and_set((Word*)place(), *(Word*)&value);
    after(order);
    return *(T*)&old;
  }
  bool compare_exchange_strong(T& expected, T value, memory_order order = memory_order_seq_cst, memory_order on_failure = memory_order_relaxed) const {
    before(order);
    Word wanted = *(Word*)&expected, old;
    if constexpr (__lab_on_device()) old = __LAB_SCOPED(atomicCAS, (Word*)place(), wanted, *(Word*)&value);
    else old = __sync_val_compare_and_swap((Word*)place(), wanted, *(Word*)&value);
    after(order);
    if (old != wanted) expected = *(T*)&old, after(on_failure);
    return old == wanted;
  }
  bool compare_exchange_weak(T& expected, T value, memory_order order = memory_order_seq_cst, memory_order on_failure = memory_order_relaxed) const {
    return compare_exchange_strong(expected, value, order, on_failure);
  }

  __LAB_FETCH(fetch_add, atomicAdd, Addend, value, old + value)
  __LAB_FETCH(fetch_sub, atomicAdd, Addend, -value, old - value)
  __LAB_FETCH(fetch_and, atomicAnd, Word, value, old & value)
  __LAB_FETCH(fetch_or, atomicOr, Word, value, old | value)
  __LAB_FETCH(fetch_xor, atomicXor, Word, value, old ^ value)
  T fetch_min(T value, memory_order order = memory_order_seq_cst) const {
    if constexpr (::std::is_integral_v<T>) return fetch_least(value, order);
    else return update(order, [=](T old) { return value < old ? value : old; });
  }
  T fetch_max(T value, memory_order order = memory_order_seq_cst) const {
    if constexpr (::std::is_integral_v<T>) return fetch_most(value, order);
    else return update(order, [=](T old) { return value > old ? value : old; });
  }
  T operator++() const { return fetch_add(1) + 1; }
  T operator--() const { return fetch_sub(1) - 1; }
  T operator++(int) const { return fetch_add(1); }
  T operator--(int) const { return fetch_sub(1); }
  T operator+=(T value) const { return fetch_add(value) + value; }
  T operator-=(T value) const { return fetch_sub(value) - value; }
  T operator&=(T value) const { return fetch_and(value) & value; }
  T operator|=(T value) const { return fetch_or(value) | value; }
  T operator^=(T value) const { return fetch_xor(value) ^ value; }
};

template <class T, thread_scope Scope = thread_scope_system> struct atomic : __lab_atomic<T, Scope, T> {
  atomic() = default;
  atomic(T value) : __lab_atomic<T, Scope, T>(value) {}
  T operator=(T value) { return this->store(value), value; }
};
template <class T, thread_scope Scope = thread_scope_system> struct atomic_ref : __lab_atomic<T, Scope, T&> {
  explicit atomic_ref(T& target) : __lab_atomic<T, Scope, T&>(target) {}
  T operator=(T value) const { return this->store(value), value; }
};

}

namespace std {
template <class T> using atomic = cuda::atomic<T>;
template <class T> using atomic_ref = cuda::atomic_ref<T>;
void atomic_thread_fence(memory_order order) { cuda::atomic_thread_fence(order, cuda::thread_scope_system); }
}
