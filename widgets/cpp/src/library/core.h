// What every source may use, so this is always loaded.

typedef unsigned long size_t, uintptr_t, uint64_t, uintmax_t, ulong;
typedef long ptrdiff_t, intptr_t, int64_t, intmax_t;
typedef unsigned uint32_t, uint;
typedef int int32_t;
typedef unsigned short uint16_t, ushort;
typedef short int16_t;
typedef unsigned char uint8_t;
typedef signed char int8_t;
typedef __half half;

struct uint3 {
  unsigned x, y, z;
};
struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  operator uint3() const { return {x, y, z}; }
};

// What `T C::*` means: the place of a field in its class.
template <class T, class C> struct __member_pointer {
  long __offset;
  __member_pointer() : __offset(-1) {}
  __member_pointer(decltype(nullptr)) : __offset(-1) {}
  __member_pointer(T*, C*, long offset) : __offset(offset) {}
  // From a field of a base class, or to one that is const.
  template <class U, class Base> __member_pointer(__member_pointer<U, Base> other) : __offset(other.__offset) {
    T* field = (U*)nullptr;
    C* whole = (C*)alignof(C);
    Base* base = whole;
    if (__offset >= 0) __offset += (char*)base - (char*)whole;
  }
  T& __in(C& object) const { return *(T*)((char*)&object + __offset); }
  const T& __in(const C& object) const { return *(const T*)((const char*)&object + __offset); }
  explicit operator bool() const { return __offset >= 0; }
  bool operator==(__member_pointer other) const { return __offset == other.__offset; }
  bool operator!=(__member_pointer other) const { return __offset != other.__offset; }
};
template <class T, class C> __member_pointer<T, C> __member_at(T* field, C* owner, long offset) { return {field, owner, offset}; }

namespace std {
typedef decltype(nullptr) nullptr_t;
template <class T> struct initializer_list {
  const T* __first;
  size_t __count;
  const T* begin() const { return __first; }
  const T* end() const { return __first + __count; }
  size_t size() const { return __count; }
};
}
