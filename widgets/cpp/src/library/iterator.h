#pragma provides begin end cbegin cend size data distance advance next prev iterator_traits reverse_iterator back_inserter back_insert_iterator
#pragma only_with std
#pragma needs utility.h
// <iterator>. The iterators of arrays, vectors and strings are pointers.

namespace std {

template <class I> struct iterator_traits {
  using reference = decltype(*declval<I&>());
  using value_type = remove_cvref_t<reference>;
  using pointer = remove_reference_t<reference>*;
  using difference_type = ptrdiff_t;
};

template <class C> auto begin(C& items) -> decltype(items.begin()) { return items.begin(); }
template <class C> auto end(C& items) -> decltype(items.end()) { return items.end(); }
template <class C> auto data(C& items) -> decltype(items.data()) { return items.data(); }
template <class C> auto size(const C& items) -> decltype(items.size()) { return items.size(); }
template <class T, size_t N> constexpr T* begin(T (&items)[N]) { return items; }
template <class T, size_t N> constexpr T* end(T (&items)[N]) { return items + N; }
template <class T, size_t N> constexpr T* data(T (&items)[N]) { return items; }
template <class T, size_t N> constexpr size_t size(const T (&items)[N]) { return N; }
template <class C> auto cbegin(const C& items) { return std::begin(items); }
template <class C> auto cend(const C& items) { return std::end(items); }

template <class I> ptrdiff_t distance(I first, I last) {
  if constexpr (is_pointer_v<I>) return last - first;
  ptrdiff_t steps = 0;
  for (; first != last; ++first) steps++;
  return steps;
}
template <class I> I next(I at, ptrdiff_t steps = 1) {
  if constexpr (is_pointer_v<I>) return at + steps;
  for (; steps > 0; steps--) ++at;
  for (; steps < 0; steps++) --at;
  return at;
}
template <class I> I prev(I at, ptrdiff_t steps = 1) { return std::next(at, -steps); }
template <class I> void advance(I& at, ptrdiff_t steps) { at = std::next(at, steps); }

template <class I> class reverse_iterator {
  I after_;

 public:
  explicit reverse_iterator(I after = I()) : after_(after) {}
  I base() const { return after_; }
  auto& operator*() const {
    I at = after_;
    return *--at;
  }
  auto* operator->() const { return &**this; }
  auto& operator[](ptrdiff_t i) const { return after_[-1 - i]; }
  reverse_iterator& operator++() { return --after_, *this; }
  reverse_iterator& operator--() { return ++after_, *this; }
  reverse_iterator operator++(int) { return reverse_iterator(after_--); }
  reverse_iterator operator--(int) { return reverse_iterator(after_++); }
  reverse_iterator& operator+=(ptrdiff_t steps) { return after_ -= steps, *this; }
  reverse_iterator& operator-=(ptrdiff_t steps) { return after_ += steps, *this; }
  reverse_iterator operator+(ptrdiff_t steps) const { return reverse_iterator(after_ - steps); }
  reverse_iterator operator-(ptrdiff_t steps) const { return reverse_iterator(after_ + steps); }
  ptrdiff_t operator-(const reverse_iterator& other) const { return other.after_ - after_; }
  bool operator==(const reverse_iterator& other) const { return after_ == other.after_; }
  bool operator<(const reverse_iterator& other) const { return other.after_ < after_; }
  __LAB_ORDERED(reverse_iterator)
};

template <class C> struct back_insert_iterator {
  C* container;
  back_insert_iterator& operator=(const typename C::value_type& value) { return container->push_back(value), *this; }
  back_insert_iterator& operator*() { return *this; }
  back_insert_iterator& operator++() { return *this; }
  back_insert_iterator& operator++(int) { return *this; }
};
template <class C> back_insert_iterator<C> back_inserter(C& container) { return {&container}; }

template <class A, class B> bool __lab_equal_items(const A* a, size_t a_count, const B* b, size_t b_count) {
  if (a_count != b_count) return false;
  for (size_t i = 0; i < a_count; i++)
    if (!(a[i] == b[i])) return false;
  return true;
}
template <class A, class B> bool lexicographical_compare(A a, A a_end, B b, B b_end) {
  for (; a != a_end && b != b_end; ++a, ++b) {
    if (*a < *b) return true;
    if (*b < *a) return false;
  }
  return b != b_end;
}

}

// The members that are the same in every class that holds `count` items of type `T`, in a row from `items`.
#define __LAB_SEQUENCE(T, items, count) \
  using value_type = T; \
  using size_type = size_t; \
  using difference_type = ptrdiff_t; \
  using reference = T&; \
  using const_reference = const T&; \
  using pointer = T*; \
  using const_pointer = const T*; \
  using iterator = T*; \
  using const_iterator = const T*; \
  using reverse_iterator = std::reverse_iterator<T*>; \
  using const_reverse_iterator = std::reverse_iterator<const T*>; \
  constexpr size_t size() const { return count; } \
  constexpr bool empty() const { return count == 0; } \
  T& operator[](size_t i) { return items[i]; } \
  constexpr const T& operator[](size_t i) const { return items[i]; } \
  T& at(size_t i) { return __check(i), items[i]; } \
  const T& at(size_t i) const { return __check(i), items[i]; } \
  T& front() { return items[0]; } \
  const T& front() const { return items[0]; } \
  T& back() { return items[count - 1]; } \
  const T& back() const { return items[count - 1]; } \
  T* data() { return items; } \
  const T* data() const { return items; } \
  T* begin() { return items; } \
  const T* begin() const { return items; } \
  const T* cbegin() const { return items; } \
  T* end() { return items + count; } \
  const T* end() const { return items + count; } \
  const T* cend() const { return items + count; } \
  reverse_iterator rbegin() { return reverse_iterator(items + count); } \
  const_reverse_iterator rbegin() const { return const_reverse_iterator(items + count); } \
  reverse_iterator rend() { return reverse_iterator(items); } \
  const_reverse_iterator rend() const { return const_reverse_iterator(items); }
