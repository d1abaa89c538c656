#pragma provides vector
#pragma only_with std
#pragma needs allocator.h iterator.h
// <vector>. Items that can be copied as bytes are, since one `memcpy` is far quicker than an interpreted loop.

namespace std {

template <class T, class Allocator = allocator<T>> class vector {
  T* items_ = nullptr;
  size_t count_ = 0, room_ = 0;

  void __check(size_t index) const {
    if (index >= count_) __lab_throw("out_of_range", "vector::at: the index is not less than the size");
  }
  // Moves items to raw memory, which may overlap them.
  static void relocate(T* to, T* from, size_t count) {
    if constexpr (__lab_is_trivially_copyable<T>()) {
      if (count) memmove(to, from, count * sizeof(T));
    } else if (to != from) {
      for (size_t step = 0; step < count; step++) {
        size_t i = to < from ? step : count - 1 - step;
        new (to + i) T(static_cast<T&&>(from[i]));
        from[i].~T();
      }
    }
  }
  static void destroy(T* first, T* last) {
    if constexpr (!__lab_is_trivially_copyable<T>())
      for (; first != last; ++first) first->~T();
  }
  static void construct_copies(T* to, size_t count, const T& value) {
    if constexpr (__lab_is_trivially_copyable<T>()) {
      if (count) new (to) T(value);
      for (size_t done = 1; done < count; done *= 2) memcpy(to + done, to, (done < count - done ? done : count - done) * sizeof(T));
    } else {
      for (size_t i = 0; i < count; i++) new (to + i) T(value);
    }
  }
  void move_to(T* moved, size_t room) {
    relocate(moved, items_, count_);
    if (items_) Allocator().deallocate(items_, room_);
    items_ = moved;
    room_ = room;
  }
  void reallocate(size_t room) { move_to(room ? Allocator().allocate(room) : nullptr, room); }
  // Makes a gap of raw memory, which counts towards the size.
  T* open(size_t at, size_t count) {
    if (count > room_ - count_) reallocate(count_ + (count > count_ ? count : count_));
    relocate(items_ + at + count, items_ + at, count_ - at);
    count_ += count;
    return items_ + at;
  }

 public:
  __LAB_SEQUENCE(T, items_, count_)
  vector() {}
  explicit vector(size_t count) { resize(count); }
  vector(size_t count, const T& value) { construct_copies(open(0, count), count, value); }
  vector(initializer_list<T> items) { insert(items_, items.begin(), items.end()); }
  template <class I, class = enable_if_t<!is_integral_v<I>>> vector(I first, I last) { insert(items_, first, last); }
  vector(const vector& other) { insert(items_, other.begin(), other.end()); }
  vector(vector&& other) { swap(other); }
  ~vector() {
    destroy(items_, items_ + count_);
    if (items_) Allocator().deallocate(items_, room_);
  }
  vector& operator=(const vector& other) {
    if (this != &other) assign(other.begin(), other.end());
    return *this;
  }
  vector& operator=(vector&& other) {
    vector taken(static_cast<vector&&>(other));
    swap(taken);
    return *this;
  }
  vector& operator=(initializer_list<T> items) { return assign(items.begin(), items.end()), *this; }
  void swap(vector& other) {
    std::swap(items_, other.items_);
    std::swap(count_, other.count_);
    std::swap(room_, other.room_);
  }

  size_t capacity() const { return room_; }
  void reserve(size_t room) {
    if (room > room_) reallocate(room);
  }
  void shrink_to_fit() {
    if (count_ < room_) reallocate(count_);
  }
  void clear() { erase(items_, items_ + count_); }
  void resize(size_t count) {
    if (count <= count_) {
      erase(items_ + count, items_ + count_);
    } else if constexpr (!__lab_is_class<T>()) {
      insert(items_ + count_, count - count_, T());
    } else {
      for (T* at = open(count_, count - count_); at != items_ + count_; ++at) new (at) T();
    }
  }
  void resize(size_t count, const T& value) {
    if (count <= count_) erase(items_ + count, items_ + count_); else insert(items_ + count_, count - count_, value);
  }
  void assign(size_t count, T value) { clear(), insert(items_, count, value); }
  void assign(initializer_list<T> items) { assign(items.begin(), items.end()); }
  template <class I, class = enable_if_t<!is_integral_v<I>>> void assign(I first, I last) { clear(), insert(items_, first, last); }

  // A new item may be made from one that is already here, so it is made before any of them moves.
  template <class... A> T& emplace_back(A&&... arguments) {
    if (count_ < room_) return *new (items_ + count_++) T(static_cast<A&&>(arguments)...);
    size_t room = count_ ? 2 * count_ : 1;
    T* moved = Allocator().allocate(room);
    new (moved + count_) T(static_cast<A&&>(arguments)...);
    move_to(moved, room);
    return items_[count_++];
  }
  void push_back(const T& value) { emplace_back(value); }
  void push_back(T&& value) { emplace_back(static_cast<T&&>(value)); }
  void pop_back() { erase(items_ + count_ - 1); }
  T* insert(const T* at, T value) { return new (open(at - items_, 1)) T(static_cast<T&&>(value)); }
  T* insert(const T* at, size_t count, T value) {
    T* gap = open(at - items_, count);
    construct_copies(gap, count, value);
    return gap;
  }
  T* insert(const T* at, initializer_list<T> items) { return insert(at, items.begin(), items.end()); }
  template <class I, class = enable_if_t<!is_integral_v<I>>> T* insert(const T* at, I first, I last) {
    size_t index = at - items_;
    if constexpr (!is_pointer_v<I>) {
      for (size_t to = index; first != last; ++first) insert(items_ + to++, T(*first));
    } else if constexpr (__lab_is_trivially_copyable<T>() && is_same_v<remove_cv_t<remove_pointer_t<I>>, T>) {
      if (first != last) memcpy(open(index, last - first), first, (last - first) * sizeof(T));
    } else {
      for (T* to = open(index, last - first); first != last; ++first) new (to++) T(*first);
    }
    return items_ + index;
  }
  T* erase(const T* at) { return erase(at, at + 1); }
  T* erase(const T* first, const T* last) {
    if (first < items_ || last < first || last > items_ + count_) __lab_throw("out_of_range", "vector: there is no such item to remove");
    destroy((T*)first, (T*)last);
    relocate((T*)first, (T*)last, items_ + count_ - last);
    count_ -= last - first;
    return (T*)first;
  }

  bool operator==(const vector& other) const { return std::__lab_equal_items(items_, count_, other.items_, other.count_); }
  bool operator<(const vector& other) const { return std::lexicographical_compare(begin(), end(), other.begin(), other.end()); }
  __LAB_ORDERED(vector)
};

}
