#pragma provides pair make_pair exchange as_const integer_sequence index_sequence* make_index_sequence make_integer_sequence min max minmax clamp gcd lcm bit_cast
#pragma only_with std
#pragma needs type_traits.h
// <utility>, and the small functions of other headers that kernels call.

// Defines the other four comparisons of a class from its `==` and `<`.
#define __LAB_ORDERED(T) \
  bool operator!=(const T& other) const { return !(*this == other); } \
  bool operator>(const T& other) const { return other < *this; } \
  bool operator<=(const T& other) const { return !(other < *this); } \
  bool operator>=(const T& other) const { return !(*this < other); }

namespace std {

template <class T, class U = T> T exchange(T& place, U&& value) {
  T old = std::move(place);
  place = std::forward<U>(value);
  return old;
}
template <class T> const T& as_const(T& value) { return value; }
template <class To, class From> To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From), "bit_cast needs two types of the same size");
  From copy = from;
  return *(To*)&copy;
}

template <class A, class B> struct pair {
  using first_type = A;
  using second_type = B;
  A first;
  B second;
  pair() : first(), second() {}
  pair(A a, B b) : first(static_cast<A&&>(a)), second(static_cast<B&&>(b)) {}
  template <class C, class D> pair(const pair<C, D>& other) : first(other.first), second(other.second) {}
  bool operator==(const pair& other) const { return first == other.first && second == other.second; }
  bool operator<(const pair& other) const { return first < other.first || (!(other.first < first) && second < other.second); }
  __LAB_ORDERED(pair)
};
template <class A, class B> pair<A, B> make_pair(A a, B b) { return pair<A, B>(static_cast<A&&>(a), static_cast<B&&>(b)); }
template <size_t I, class A, class B> auto& get(pair<A, B>& both) {
  if constexpr (I == 0) return both.first; else return both.second;
}
template <size_t I, class A, class B> const auto& get(const pair<A, B>& both) {
  if constexpr (I == 0) return both.first; else return both.second;
}
template <size_t I, class A, class B> auto&& get(pair<A, B>&& both) { return std::move(std::get<I>(both)); }
template <class T> struct tuple_size;
template <class A, class B> struct tuple_size<pair<A, B>> : integral_constant<size_t, 2> {};
template <class T> struct tuple_size<const T> : tuple_size<T> {};
template <class T> constexpr size_t tuple_size_v = tuple_size<T>::value;
template <size_t I, class T> struct tuple_element;
template <size_t I, class A, class B> struct tuple_element<I, pair<A, B>> : conditional<I == 0, A, B> {};
template <size_t I, class T> using tuple_element_t = typename tuple_element<I, T>::type;
template <size_t I, class T> struct tuple_element<I, const T> : add_const<tuple_element_t<I, T>> {};

template <class T, T... I> struct integer_sequence {
  using value_type = T;
  static constexpr size_t size() { return sizeof...(I); }
};
template <size_t... I> using index_sequence = integer_sequence<size_t, I...>;
// A sequence is made from one of half its length, so that long ones do not nest deeply.
template <class Half, bool IsOdd> struct __lab_doubled;
template <class T, T... I> struct __lab_doubled<integer_sequence<T, I...>, false> {
  using type = integer_sequence<T, I..., T(sizeof...(I) + I)...>;
};
template <class T, T... I> struct __lab_doubled<integer_sequence<T, I...>, true> {
  using type = integer_sequence<T, I..., T(sizeof...(I) + I)..., T(2 * sizeof...(I))>;
};
template <class T, size_t N> struct __lab_sequence {
  using type = typename __lab_doubled<typename __lab_sequence<T, N / 2>::type, N % 2 == 1>::type;
};
template <class T> struct __lab_sequence<T, 0> { using type = integer_sequence<T>; };
template <class T, T N> using make_integer_sequence = typename __lab_sequence<T, N>::type;
template <size_t N> using make_index_sequence = make_integer_sequence<size_t, N>;
template <class... T> using index_sequence_for = make_index_sequence<sizeof...(T)>;

template <class T> constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
template <class T, class Less> constexpr const T& min(const T& a, const T& b, Less is_less) { return is_less(b, a) ? b : a; }
template <class T, class Less> constexpr const T& max(const T& a, const T& b, Less is_less) { return is_less(a, b) ? b : a; }
template <class T> constexpr T min(initializer_list<T> items) {
  T least = *items.begin();
  for (const T& item : items)
    if (item < least) least = item;
  return least;
}
template <class T> constexpr T max(initializer_list<T> items) {
  T most = *items.begin();
  for (const T& item : items)
    if (most < item) most = item;
  return most;
}
template <class T> pair<T, T> minmax(const T& a, const T& b) { return b < a ? pair<T, T>(b, a) : pair<T, T>(a, b); }
template <class T> constexpr T clamp(T value, T low, T high) { return value < low ? low : high < value ? high : value; }

template <class A, class B> constexpr common_type_t<A, B> gcd(A first, B second) {
  common_type_t<A, B> a = first < 0 ? -first : first, b = second < 0 ? -second : second;
  while (b != 0) {
    auto rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}
template <class A, class B> constexpr common_type_t<A, B> lcm(A a, B b) {
  return a == 0 || b == 0 ? 0 : (a < 0 ? -a : a) / std::gcd(a, b) * (b < 0 ? -b : b);
}

}
