#pragma provides iota accumulate reduce inner_product partial_sum inclusive_scan exclusive_scan adjacent_difference
#pragma only_with std
#pragma needs iterator.h functional.h
// <numeric>. Every sum runs from first to last.

namespace std {

template <class I, class T> void iota(I first, I last, T value) {
  for (; first != last; ++first, ++value) *first = value;
}
template <class I, class T> T accumulate(I first, I last, T total) {
  for (; first != last; ++first) total = total + *first;
  return total;
}
template <class I, class T, class Add> T accumulate(I first, I last, T total, Add add) {
  for (; first != last; ++first) total = add(total, *first);
  return total;
}
template <class I, class T = typename iterator_traits<I>::value_type, class Add = plus<>> T reduce(I first, I last, T total = T(), Add add = Add()) {
  return std::accumulate(first, last, total, add);
}
template <class I, class J, class T, class Add = plus<>, class Multiply = multiplies<>>
T inner_product(I first, I last, J second, T total, Add add = Add(), Multiply multiply = Multiply()) {
  for (; first != last; ++first, ++second) total = add(total, multiply(*first, *second));
  return total;
}
template <class I, class O, class Add, class T> O inclusive_scan(I first, I last, O to, Add add, T total) {
  for (; first != last; ++first, ++to) *to = total = add(total, *first);
  return to;
}
template <class I, class O, class Add = plus<>> O inclusive_scan(I first, I last, O to, Add add = Add()) {
  if (first == last) return to;
  auto total = *first;
  *to = total;
  return std::inclusive_scan(++first, last, ++to, add, total);
}
template <class I, class O, class Add = plus<>> O partial_sum(I first, I last, O to, Add add = Add()) {
  return std::inclusive_scan(first, last, to, add);
}
template <class I, class O, class T, class Add = plus<>> O exclusive_scan(I first, I last, O to, T total, Add add = Add()) {
  for (; first != last; ++first, ++to) *to = std::exchange(total, add(total, *first));
  return to;
}
template <class I, class O, class Subtract = minus<>> O adjacent_difference(I first, I last, O to, Subtract subtract = Subtract()) {
  if (first == last) return to;
  auto before = *first;
  *to = before;
  while (++first != last) {
    auto item = *first;
    *++to = subtract(item, before);
    before = item;
  }
  return ++to;
}

}
