#pragma provides fill fill_n generate generate_n copy copy_n copy_if copy_backward transform for_each find find_if find_if_not count count_if all_of any_of none_of equal mismatch min_element max_element minmax_element reverse rotate replace remove remove_if unique swap_ranges iter_swap lexicographical_compare
#pragma only_with std
#pragma needs iterator.h functional.h
// <algorithm>, except what sorts or needs sorted items, which is in sorting.h.

namespace std {

template <class I, class T> void fill(I first, I last, const T& value) {
  for (; first != last; ++first) *first = value;
}
template <class I, class N, class T> I fill_n(I to, N count, const T& value) {
  for (; count > 0; --count, ++to) *to = value;
  return to;
}
template <class I, class F> void generate(I first, I last, F make) {
  for (; first != last; ++first) *first = make();
}
template <class I, class N, class F> I generate_n(I to, N count, F make) {
  for (; count > 0; --count, ++to) *to = make();
  return to;
}
template <class I, class O> O copy(I first, I last, O to) {
  for (; first != last; ++first, ++to) *to = *first;
  return to;
}
template <class I, class N, class O> O copy_n(I from, N count, O to) {
  for (; count > 0; --count, ++from, ++to) *to = *from;
  return to;
}
template <class I, class O, class Test> O copy_if(I first, I last, O to, Test holds) {
  for (; first != last; ++first)
    if (holds(*first)) *to++ = *first;
  return to;
}
template <class I, class O> O copy_backward(I first, I last, O to_end) {
  while (first != last) *--to_end = *--last;
  return to_end;
}
template <class I, class O, class F> O transform(I first, I last, O to, F change) {
  for (; first != last; ++first, ++to) *to = change(*first);
  return to;
}
template <class I, class J, class O, class F> O transform(I first, I last, J second, O to, F combine) {
  for (; first != last; ++first, ++second, ++to) *to = combine(*first, *second);
  return to;
}
template <class I, class F> F for_each(I first, I last, F visit) {
  for (; first != last; ++first) visit(*first);
  return visit;
}

template <class I, class T> I find(I first, I last, const T& value) {
  while (first != last && !(*first == value)) ++first;
  return first;
}
template <class I, class Test> I find_if(I first, I last, Test holds) {
  while (first != last && !holds(*first)) ++first;
  return first;
}
template <class I, class Test> I find_if_not(I first, I last, Test holds) {
  while (first != last && holds(*first)) ++first;
  return first;
}
template <class I, class Test> bool all_of(I first, I last, Test holds) { return std::find_if_not(first, last, holds) == last; }
template <class I, class Test> bool any_of(I first, I last, Test holds) { return std::find_if(first, last, holds) != last; }
template <class I, class Test> bool none_of(I first, I last, Test holds) { return std::find_if(first, last, holds) == last; }
template <class I, class Test> ptrdiff_t count_if(I first, I last, Test holds) {
  ptrdiff_t found = 0;
  for (; first != last; ++first)
    if (holds(*first)) found++;
  return found;
}
template <class I, class T> ptrdiff_t count(I first, I last, const T& value) {
  return std::count_if(first, last, [&](const auto& item) { return item == value; });
}
template <class I, class J, class Same = equal_to<>> pair<I, J> mismatch(I first, I last, J second, Same are_equal = Same()) {
  while (first != last && are_equal(*first, *second)) ++first, ++second;
  return pair<I, J>(first, second);
}
// The fourth argument is the end of the second range, or a comparison.
template <class I, class J, class Fourth = equal_to<>> bool equal(I first, I last, J second, Fourth fourth = Fourth()) {
  if constexpr (is_same_v<J, Fourth>) return std::distance(first, last) == std::distance(second, fourth) && std::mismatch(first, last, second).first == last;
  else return std::mismatch(first, last, second, fourth).first == last;
}

template <class I, class Less = less<>> I min_element(I first, I last, Less is_less = Less()) {
  I least = first;
  for (; first != last; ++first)
    if (is_less(*first, *least)) least = first;
  return least;
}
template <class I, class Less = less<>> I max_element(I first, I last, Less is_less = Less()) {
  I most = first;
  for (; first != last; ++first)
    if (is_less(*most, *first)) most = first;
  return most;
}
// Unlike `max_element`, it gives the last of the greatest.
template <class I, class Less = less<>> pair<I, I> minmax_element(I first, I last, Less is_less = Less()) {
  pair<I, I> found(first, first);
  for (; first != last; ++first) {
    if (is_less(*first, *found.first)) found.first = first;
    if (!is_less(*first, *found.second)) found.second = first;
  }
  return found;
}

template <class I, class J> void iter_swap(I a, J b) { swap(*a, *b); }
template <class I, class J> J swap_ranges(I first, I last, J second) {
  for (; first != last; ++first, ++second) swap(*first, *second);
  return second;
}
template <class I> void reverse(I first, I last) {
  for (; first != last && first != --last; ++first) swap(*first, *last);
}
template <class I> I rotate(I first, I middle, I last) {
  std::reverse(first, middle);
  std::reverse(middle, last);
  std::reverse(first, last);
  return first + (last - middle);
}
template <class I, class T> void replace(I first, I last, const T& old, const T& value) {
  for (; first != last; ++first)
    if (*first == old) *first = value;
}
template <class I, class Test> I remove_if(I first, I last, Test holds) {
  I to = first;
  for (; first != last; ++first) {
    if (holds(*first)) continue;
    if (to != first) *to = std::move(*first);
    ++to;
  }
  return to;
}
template <class I, class T> I remove(I first, I last, const T& value) {
  return std::remove_if(first, last, [&](const auto& item) { return item == value; });
}
template <class I, class Same = equal_to<>> I unique(I first, I last, Same are_equal = Same()) {
  if (first == last) return last;
  I kept = first;
  while (++first != last)
    if (!are_equal(*kept, *first) && ++kept != first) *kept = std::move(*first);
  return ++kept;
}

}
