#pragma provides array
#pragma only_with std
#pragma needs iterator.h
// <array>. A structured binding opens up the field called `__items`.

namespace std {

template <class T, size_t N> struct array {
  T __items[N == 0 ? 1 : N];
  __LAB_SEQUENCE(T, __items, N)
  void __check(size_t index) const { assert(index < N); }
  constexpr size_t max_size() const { return N; }
  void fill(const T& value) {
    for (size_t i = 0; i < N; i++) __items[i] = value;
  }
  void swap(array& other) { std::swap(__items, other.__items); }
  bool operator==(const array& other) const { return std::__lab_equal_items(data(), N, other.data(), N); }
  bool operator<(const array& other) const { return std::lexicographical_compare(begin(), end(), other.begin(), other.end()); }
  __LAB_ORDERED(array)
};
template <size_t I, class T, size_t N> T& get(array<T, N>& items) { return items.__items[I]; }
template <size_t I, class T, size_t N> const T& get(const array<T, N>& items) { return items.__items[I]; }
template <size_t I, class T, size_t N> T&& get(array<T, N>&& items) { return std::move(items.__items[I]); }
template <size_t I, class T, size_t N> struct tuple_element<I, array<T, N>> { using type = T; };
template <class T, size_t N> struct tuple_size<array<T, N>> : integral_constant<size_t, N> {};

}
