#pragma provides allocator terminate
#pragma only_with std
#pragma needs libc.h type_traits.h
// What the containers of host code share: their memory, and a way to fail.

namespace std {

template <class T> struct allocator {
  using value_type = T;
  T* allocate(size_t count) { return (T*)__lab_new(count > ~0ul / sizeof(T) ? ~0ul : count * sizeof(T), 0); }
  void deallocate(T* items, size_t count) { __lab_delete(items, 0); }
};

void terminate() { abort(); }
// Ends the program as an exception does that nothing catches.
void __lab_throw(const char* type, const char* what) {
  const char* parts[] = {"terminate called after throwing an instance of 'std::", type, "'\n  what():  ", what, "\n"};
  for (const char* part : parts) __lab_write(2, part, strlen(part));
  abort();
}

}
