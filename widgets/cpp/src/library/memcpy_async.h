#pragma provides memcpy_async memcpy_async_tx aligned_size_t wait_prior
#pragma needs pipeline.h cooperative_groups.h
// `memcpy_async`, in libcu++ and in cooperative groups. Each chooses the instruction that CUDA's own would on an H100.

namespace cuda {

template <size_t Alignment> struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;
  explicit constexpr aligned_size_t(size_t bytes) : value(bytes) {}
  constexpr operator size_t() const { return value; }
};
enum class async_contract_fulfillment { none, async };

// What the types of a copy promise of its addresses and its size.
template <class T> constexpr size_t __lab_alignment = alignof(T);
template <> constexpr size_t __lab_alignment<void> = 1;
template <class T, class Size> struct __lab_promise {
  static constexpr size_t bytes = __lab_alignment<T>;
};
template <class T, size_t Alignment> struct __lab_promise<T, aligned_size_t<Alignment>> {
  static constexpr size_t bytes = Alignment > __lab_alignment<T> ? Alignment : __lab_alignment<T>;
};

struct __lab_one_thread {
  static constexpr unsigned size() { return 1; }
  static constexpr unsigned thread_rank() { return 0; }
};

// The group's threads take the pieces in turn. Only a copy from global to shared memory can be asynchronous.
template <size_t Alignment, class Group> void __lab_copy_in_pieces(const Group& group, void* to, const void* from, size_t bytes) {
  constexpr size_t width = Alignment < 16 ? Alignment : 16;
  struct alignas(width) Piece {
    char bytes[width];
  };
  const bool is_async = __isShared(to) & __isGlobal(from);
  for (size_t piece = group.thread_rank(); piece * width < bytes; piece += group.size()) {
    if constexpr (width >= 4) {
      if (is_async) {
        __lab_copy_async<width>((Piece*)to + piece, (const Piece*)from + piece);
        continue;
      }
    }
    ((Piece*)to)[piece] = ((const Piece*)from)[piece];
  }
}

namespace device {
template <class T, size_t Alignment>
async_contract_fulfillment memcpy_async_tx(T* to, const T* from, aligned_size_t<Alignment> bytes, __lab_block_barrier& full) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
               :: __LAB_SHARED(to), "l"(from), "r"((unsigned)bytes.value), __LAB_SHARED(&full.__word) : "memory");
  return async_contract_fulfillment::async;
}
}

template <size_t Alignment, class Group, thread_scope Scope, class Completion>
async_contract_fulfillment __lab_copy_for(const Group& group, void* to, const void* from, size_t bytes, barrier<Scope, Completion>& full) {
  if constexpr (Alignment >= 16 && ::std::is_same_v<barrier<Scope, Completion>, __lab_block_barrier>) {
    if (__isShared(to) & __isGlobal(from)) {
      if (group.thread_rank() == 0) {
        device::barrier_expect_tx(full, bytes);
        // The caller cannot know that this is a bulk copy, and so owes no fence.
        asm volatile("fence.proxy.async;" ::: "memory");
        device::memcpy_async_tx((char*)to, (const char*)from, aligned_size_t<16>(bytes), full);
      }
      return async_contract_fulfillment::async;
    }
  }
  cuda::__lab_copy_in_pieces<Alignment>(group, to, from, bytes);
  if constexpr (Alignment < 4) return async_contract_fulfillment::none;
  else return full.__cover_copies(), async_contract_fulfillment::async;
}
template <size_t Alignment, class Group, thread_scope Scope>
async_contract_fulfillment __lab_copy_for(const Group& group, void* to, const void* from, size_t bytes, pipeline<Scope>&) {
  cuda::__lab_copy_in_pieces<Alignment>(group, to, from, bytes);
  return Alignment < 4 ? async_contract_fulfillment::none : async_contract_fulfillment::async;
}

// Pointers to different types promise nothing. `Done` is a barrier or a pipeline.
template <class Group, class To, class From, class Size, class Done>
async_contract_fulfillment memcpy_async(const Group& group, To* to, const From* from, Size bytes, Done& done) {
  using Element = ::std::conditional_t<::std::is_same_v<To, From>, To, void>;
  return cuda::__lab_copy_for<__lab_promise<Element, Size>::bytes>(group, to, from, (size_t)bytes, done);
}
template <class To, class From, class Size, class Done> async_contract_fulfillment memcpy_async(To* to, const From* from, Size bytes, Done& done) {
  return cuda::memcpy_async(__lab_one_thread(), to, from, bytes, done);
}

}

namespace cooperative_groups {

// Without a promise of alignment, this looks at the addresses and the size.
template <class Group, class T> void memcpy_async(const Group& group, T* to, const T* from, size_t bytes) {
  const size_t bits = (size_t)to | (size_t)from | bytes;
  if (bits % 16 == 0) cuda::__lab_copy_in_pieces<16>(group, to, from, bytes);
  else if (bits % 8 == 0) cuda::__lab_copy_in_pieces<8>(group, to, from, bytes);
  else if (bits % 4 == 0) cuda::__lab_copy_in_pieces<4>(group, to, from, bytes);
  else cuda::__lab_copy_in_pieces<1>(group, to, from, bytes);
  __pipeline_commit();
}
template <class Group, class T, size_t Alignment> void memcpy_async(const Group& group, T* to, const T* from, cuda::aligned_size_t<Alignment> bytes) {
  cuda::__lab_copy_in_pieces<Alignment>(group, to, from, bytes.value);
  __pipeline_commit();
}
// These two sizes count elements.
template <class Group, class T> void memcpy_async(const Group& group, T* to, size_t room, const T* from, size_t count) {
  cooperative_groups::memcpy_async(group, to, from, (room < count ? room : count) * sizeof(T));
}
template <unsigned Pending, class Group> void wait_prior(const Group& group) { __pipeline_wait_prior(Pending), group.sync(); }
template <class Group> void wait(const Group& group) { cooperative_groups::wait_prior<0>(group); }

}
