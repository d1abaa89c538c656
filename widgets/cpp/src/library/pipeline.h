#pragma provides make_pipeline pipeline pipeline_*
#pragma only_with cuda
#pragma needs barrier.h
// <cuda/pipeline>. A thread's pipeline is its groups of `cp.async`, and a shared one has two barriers for each stage.

namespace cuda {

enum class pipeline_role { producer, consumer };

template <thread_scope Scope> struct __lab_stage {
  barrier<Scope> produced, consumed;
};
template <thread_scope Scope, uint8_t Stages> struct pipeline_shared_state {
  __lab_stage<Scope> __stages[Stages];
  // The threads that have not quit. While roles are being counted, the producers.
  unsigned __members;
};

template <thread_scope Scope> struct pipeline {
  __lab_stage<Scope>* __stages;
  unsigned* __members;
  // The stages that this thread has committed and released, in all.
  unsigned __count, __committed, __released;

  void producer_acquire() { __stages[__committed % __count].consumed.wait_parity(~(__committed / __count) & 1); }
  void producer_commit() {
    barrier<Scope>& produced = __stages[__committed++ % __count].produced;
    produced.__cover_copies();
    produced.arrive();
  }
  void consumer_wait() { __stages[__released % __count].produced.wait_parity(__released / __count & 1); }
  template <class Time> bool consumer_wait_for(const Time&) { return consumer_wait(), true; }
  void consumer_release() { __stages[__released++ % __count].consumed.arrive(); }
  // As in CUDA 13, the stages go on expecting a thread that has quit.
  bool quit() { return atomicSub(__members, 1) == 1; }
};

template <> struct pipeline<thread_scope_thread> {
  // The groups that are committed, and not yet waited for.
  unsigned __pending;

  void producer_acquire() {}
  void producer_commit() { __pipeline_commit(), __pending++; }
  void consumer_wait() {
    if (__pending > 0) __pipeline_wait_prior(--__pending);
  }
  template <class Time> bool consumer_wait_for(const Time&) { return consumer_wait(), true; }
  void consumer_release() {}
  bool quit() { return true; }
};

template <uint8_t Pending> void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>& own) {
  __pipeline_wait_prior(Pending);
  own.__pending = Pending;
}
template <thread_scope Scope> void pipeline_producer_commit(pipeline<thread_scope_thread>&, barrier<Scope>& full) { full.__cover_copies(); }

template <class Group, thread_scope Scope, uint8_t Stages>
pipeline<Scope> __lab_start_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state, unsigned producers, unsigned consumers) {
  if (group.thread_rank() == 0) {
    for (int stage = 0; stage < Stages; stage++) {
      cuda::init(&state->__stages[stage].produced, producers);
      cuda::init(&state->__stages[stage].consumed, consumers);
    }
    state->__members = group.size();
  }
  group.sync();
  return {state->__stages, &state->__members, Stages, 0, 0};
}

pipeline<thread_scope_thread> make_pipeline() { return {0}; }
template <class Group, thread_scope Scope, uint8_t Stages>
pipeline<Scope> make_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state) {
  if constexpr (Scope == thread_scope_thread) return {0};
  else return cuda::__lab_start_pipeline(group, state, group.size(), group.size());
}
template <class Group, thread_scope Scope, uint8_t Stages>
pipeline<Scope> make_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state, size_t producers) {
  return cuda::__lab_start_pipeline(group, state, producers, group.size() - producers);
}
template <class Group, thread_scope Scope, uint8_t Stages>
pipeline<Scope> make_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state, pipeline_role role) {
  if (group.thread_rank() == 0) state->__members = 0;
  group.sync();
  if (role == pipeline_role::producer) atomicAdd(&state->__members, 1);
  group.sync();
  const unsigned producers = group.thread_rank() == 0 ? state->__members : 0;
  return cuda::__lab_start_pipeline(group, state, producers, group.size() - producers);
}

}
