#pragma provides tuple tuple_* make_tuple tie apply
#pragma only_with std
#pragma needs utility.h
// <tuple>. A structured binding opens up the field called `__rest`.

namespace std {

template <class... T> struct tuple {
  bool operator==(const tuple&) const { return true; }
  bool operator<(const tuple&) const { return false; }
  void __assign(const tuple&) {}
};
template <class First, class... Rest> struct tuple<First, Rest...> {
  First __first;
  tuple<Rest...> __rest;
  tuple() : __first(), __rest() {}
  tuple(First first, Rest... rest) : __first(static_cast<First&&>(first)), __rest(static_cast<Rest&&>(rest)...) {}
  template <class A, class... B, class = enable_if_t<sizeof...(B) == sizeof...(Rest)>>
  tuple(const tuple<A, B...>& other) : __first(other.__first), __rest(other.__rest) {}
  template <class Other> void __assign(const Other& other) {
    __first = other.__first;
    __rest.__assign(other.__rest);
  }
  template <class... Other> tuple& operator=(const tuple<Other...>& other) {
    __assign(other);
    return *this;
  }
  template <class A, class B> tuple& operator=(const pair<A, B>& other) {
    __first = other.first;
    __rest.__first = other.second;
    return *this;
  }
  bool operator==(const tuple& other) const { return __first == other.__first && __rest == other.__rest; }
  bool operator<(const tuple& other) const { return __first < other.__first || (!(other.__first < __first) && __rest < other.__rest); }
  __LAB_ORDERED(tuple)
};

template <size_t I, class... T> auto& get(tuple<T...>& items) {
  if constexpr (I == 0) return items.__first; else return std::get<I - 1>(items.__rest);
}
template <size_t I, class... T> auto& get(const tuple<T...>& items) {
  if constexpr (I == 0) return items.__first; else return std::get<I - 1>(items.__rest);
}
template <size_t I, class... T> auto&& get(tuple<T...>&& items) { return std::move(std::get<I>(items)); }
template <class... T> tuple<T...> make_tuple(T... items) { return tuple<T...>(static_cast<T&&>(items)...); }
template <class... T> tuple<T&...> tie(T&... places) { return tuple<T&...>(places...); }
struct __lab_ignored {
  template <class T> void operator=(const T&) const {}
};
constexpr __lab_ignored ignore = {};

template <class... T> struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <size_t I, class First, class... Rest> struct tuple_element<I, tuple<First, Rest...>> : tuple_element<I - 1, tuple<Rest...>> {};
template <class First, class... Rest> struct tuple_element<0, tuple<First, Rest...>> { using type = First; };

template <class F, class Tuple, size_t... I> auto __lab_apply(F& function, Tuple& items, index_sequence<I...>) {
  return function(std::get<I>(items)...);
}
template <class F, class Tuple> auto apply(F function, Tuple&& items) {
  return std::__lab_apply(function, items, make_index_sequence<tuple_size_v<remove_reference_t<Tuple>>>());
}

}
