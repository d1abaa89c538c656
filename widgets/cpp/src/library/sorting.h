#pragma provides sort stable_sort partial_sort nth_element is_sorted lower_bound upper_bound binary_search merge set_intersection partition_point
#pragma only_with std
#pragma needs algorithm.h allocator.h
// The parts of <algorithm> that sort, or need sorted items. None of them recurses.

namespace std {

template <class I, class Less> void __lab_insertion_sort(I items, ptrdiff_t low, ptrdiff_t high, Less& is_less) {
  for (ptrdiff_t i = low + 1; i < high; i++) {
    auto item = std::move(items[i]);
    ptrdiff_t to = i;
    for (; to > low && is_less(item, items[to - 1]); to--) items[to] = std::move(items[to - 1]);
    items[to] = std::move(item);
  }
}

// Splits a range around the median of three of its items, and says where that item ends up.
template <class I, class Less> ptrdiff_t __lab_partition(I items, ptrdiff_t low, ptrdiff_t high, Less& is_less) {
  ptrdiff_t a = low + (high - low) / 4, b = low + (high - low) / 2, c = high - 1 - (high - low) / 4;
  if (is_less(items[b], items[a])) std::swap(a, b);
  swap(items[low], items[is_less(items[b], items[c]) ? b : is_less(items[a], items[c]) ? c : a]);
  ptrdiff_t left = low + 1, right = high - 1;
  while (true) {
    while (left <= right && is_less(items[left], items[low])) left++;
    while (left <= right && is_less(items[low], items[right])) right--;
    if (left >= right) break;
    swap(items[left++], items[right--]);
  }
  if (right != low) swap(items[low], items[right]);
  return right;
}

// A quicksort. The larger side waits while the smaller is sorted, so at most log2(n) ranges ever wait.
template <class I, class Less = less<>> void sort(I first, I last, Less is_less = Less()) {
  ptrdiff_t lows[40], highs[40];
  lows[0] = 0;
  highs[0] = last - first;
  for (int waiting = 1; waiting-- > 0;) {
    ptrdiff_t low = lows[waiting], high = highs[waiting];
    for (; high - low > 16; waiting++) {
      ptrdiff_t split = std::__lab_partition(first, low, high, is_less);
      if (split - low < high - split) lows[waiting] = split + 1, highs[waiting] = high, high = split;
      else lows[waiting] = low, highs[waiting] = split, low = split + 1;
    }
    std::__lab_insertion_sort(first, low, high, is_less);
  }
}
// These two promise less than a whole sort does.
template <class I, class Less = less<>> void partial_sort(I first, I middle, I last, Less is_less = Less()) { std::sort(first, last, is_less); }
template <class I, class Less = less<>> void nth_element(I first, I nth, I last, Less is_less = Less()) { std::sort(first, last, is_less); }

// A merge sort, from runs of one item upwards.
template <class I, class Less = less<>> void stable_sort(I first, I last, Less is_less = Less()) {
  using T = typename iterator_traits<I>::value_type;
  ptrdiff_t total = last - first;
  T* spare = allocator<T>().allocate(total);
  for (ptrdiff_t run = 1; run < total; run *= 2) {
    for (ptrdiff_t low = 0; low + run < total; low += 2 * run) {
      ptrdiff_t to = low, right = low + run, high = right + run < total ? right + run : total;
      for (ptrdiff_t i = 0; i < run; i++) new (spare + i) T(std::move(first[low + i]));
      for (ptrdiff_t i = 0; i < run; i++) {
        while (right < high && is_less(first[right], spare[i])) first[to++] = std::move(first[right++]);
        first[to++] = std::move(spare[i]);
        spare[i].~T();
      }
    }
  }
  allocator<T>().deallocate(spare, total);
}

template <class I, class Less = less<>> bool is_sorted(I first, I last, Less is_less = Less()) {
  for (I before = first; first != last && ++first != last; before = first)
    if (is_less(*first, *before)) return false;
  return true;
}
template <class I, class Test> I partition_point(I first, I last, Test holds) {
  while (first != last) {
    I middle = first + (last - first) / 2;
    if (holds(*middle)) first = middle + 1; else last = middle;
  }
  return first;
}
template <class I, class T, class Less = less<>> I lower_bound(I first, I last, const T& value, Less is_less = Less()) {
  return std::partition_point(first, last, [&](const auto& item) { return is_less(item, value); });
}
template <class I, class T, class Less = less<>> I upper_bound(I first, I last, const T& value, Less is_less = Less()) {
  return std::partition_point(first, last, [&](const auto& item) { return !is_less(value, item); });
}
template <class I, class T, class Less = less<>> bool binary_search(I first, I last, const T& value, Less is_less = Less()) {
  first = std::lower_bound(first, last, value, is_less);
  return first != last && !is_less(value, *first);
}
template <class I, class J, class O, class Less = less<>> O merge(I a, I a_end, J b, J b_end, O to, Less is_less = Less()) {
  for (; a != a_end && b != b_end; ++to) {
    if (is_less(*b, *a)) *to = *b++; else *to = *a++;
  }
  return std::copy(b, b_end, std::copy(a, a_end, to));
}
template <class I, class J, class O, class Less = less<>> O set_intersection(I a, I a_end, J b, J b_end, O to, Less is_less = Less()) {
  while (a != a_end && b != b_end) {
    if (is_less(*a, *b)) ++a;
    else if (is_less(*b, *a)) ++b;
    else *to++ = *a++, ++b;
  }
  return to;
}

}
