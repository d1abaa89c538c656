#pragma provides unique_ptr make_unique shared_ptr make_shared default_delete addressof
#pragma only_with std
#pragma needs utility.h libc.h
// The smart pointers of <memory>.

// What both kinds of pointer do with their field `pointer_`.
#define __LAB_POINTER(name) \
  element_type* get() const { return pointer_; } \
  auto& operator*() const { return *pointer_; } \
  element_type* operator->() const { return pointer_; } \
  auto& operator[](size_t i) const { return pointer_[i]; } \
  explicit operator bool() const { return pointer_ != nullptr; } \
  bool operator==(const name& other) const { return pointer_ == other.pointer_; } \
  bool operator!=(const name& other) const { return pointer_ != other.pointer_; } \
  bool operator==(nullptr_t) const { return pointer_ == nullptr; } \
  bool operator!=(nullptr_t) const { return pointer_ != nullptr; }

namespace std {

template <class T> T* addressof(T& value) { return &value; }
template <class T> struct default_delete {
  default_delete() {}
  template <class U> default_delete(const default_delete<U>&) {}
  void operator()(remove_extent_t<T>* pointer) const {
    if constexpr (is_array_v<T>) delete[] pointer; else delete pointer;
  }
};

template <class T, class Deleter = default_delete<T>> class unique_ptr {
 public:
  using element_type = remove_extent_t<T>;
  __LAB_POINTER(unique_ptr)
  unique_ptr() : pointer_(nullptr), deleter_() {}
  unique_ptr(nullptr_t) : pointer_(nullptr), deleter_() {}
  explicit unique_ptr(element_type* pointer) : pointer_(pointer), deleter_() {}
  unique_ptr(element_type* pointer, Deleter deleter) : pointer_(pointer), deleter_(deleter) {}
  unique_ptr(const unique_ptr&) = delete;
  unique_ptr(unique_ptr&& other) : pointer_(other.release()), deleter_(other.deleter_) {}
  template <class U, class D> unique_ptr(unique_ptr<U, D>&& other) : pointer_(other.release()), deleter_(other.get_deleter()) {}
  ~unique_ptr() { reset(); }
  unique_ptr& operator=(unique_ptr&& other) {
    reset(other.release());
    deleter_ = other.deleter_;
    return *this;
  }
  Deleter& get_deleter() { return deleter_; }
  element_type* release() { return std::exchange(pointer_, nullptr); }
  void reset(element_type* pointer = nullptr) {
    element_type* old = std::exchange(pointer_, pointer);
    if (old) deleter_(old);
  }
  void swap(unique_ptr& other) { std::swap(*this, other); }

 private:
  element_type* pointer_;
  Deleter deleter_;
};

template <class T, class... A> remove_extent_t<T>* __lab_make(A&&... arguments) {
  if constexpr (is_array_v<T>) {
    using Item = remove_extent_t<T>;
    return new Item[size_t(arguments...)]();
  } else {
    return new T(static_cast<A&&>(arguments)...);
  }
}
template <class T, class... A> unique_ptr<T> make_unique(A&&... arguments) {
  return unique_ptr<T>(std::__lab_make<T>(static_cast<A&&>(arguments)...));
}

struct __lab_owners {
  long count = 1;
  virtual ~__lab_owners() {}
};
template <class T, class Deleter> struct __lab_owned : __lab_owners {
  T* pointer;
  Deleter deleter;
  __lab_owned(T* pointer, Deleter deleter) : pointer(pointer), deleter(deleter) {}
  ~__lab_owned() override { deleter(pointer); }
};

template <class T> class shared_ptr {
 public:
  using element_type = remove_extent_t<T>;
  element_type* pointer_ = nullptr;
  __lab_owners* owners_ = nullptr;

  __LAB_POINTER(shared_ptr)
  shared_ptr() {}
  shared_ptr(nullptr_t) {}
  template <class U> explicit shared_ptr(U* pointer) : shared_ptr(pointer, default_delete<conditional_t<is_array_v<T>, T, U>>()) {}
  template <class U, class Deleter> shared_ptr(U* pointer, Deleter deleter) : pointer_(pointer), owners_(new __lab_owned<U, Deleter>(pointer, deleter)) {}
  shared_ptr(const shared_ptr& other) : pointer_(other.pointer_), owners_(other.owners_) {
    if (owners_) owners_->count++;
  }
  template <class U> shared_ptr(const shared_ptr<U>& other) : pointer_(other.pointer_), owners_(other.owners_) {
    if (owners_) owners_->count++;
  }
  shared_ptr(shared_ptr&& other) { swap(other); }
  ~shared_ptr() {
    if (owners_ && --owners_->count == 0) delete owners_;
  }
  shared_ptr& operator=(shared_ptr other) { return swap(other), *this; }
  long use_count() const { return owners_ ? owners_->count : 0; }
  template <class... A> void reset(A... arguments) { *this = shared_ptr(arguments...); }
  void swap(shared_ptr& other) {
    std::swap(pointer_, other.pointer_);
    std::swap(owners_, other.owners_);
  }
};
template <class T, class... A> shared_ptr<T> make_shared(A&&... arguments) {
  return shared_ptr<T>(std::__lab_make<T>(static_cast<A&&>(arguments)...));
}

}
