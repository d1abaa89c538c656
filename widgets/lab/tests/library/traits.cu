// Type traits and limits.
#include <cstdio>
#include <limits>
#include <type_traits>
#include <utility>
using namespace std;

struct Base {};
struct Derived : Base {
  int size() const { return 1; }
};
enum class Small : unsigned char { one };
template <class T, class = void> struct has_size : false_type {};
template <class T> struct has_size<T, void_t<decltype(declval<T>().size())>> : true_type {};
template <size_t... I> size_t sum_of(index_sequence<I...>) { return (I + ... + 0); }
template <class... T> void show(T... facts) {
  (printf("%d", (int)facts), ...);
  printf("\n");
}
template <class T> void limits() {
  using Limits = numeric_limits<T>;
  printf("%.17g %.17g %.17g %g %g %d %d %d %d\n", (double)Limits::max(), (double)Limits::min(), (double)Limits::lowest(),
         (double)Limits::epsilon(), (double)Limits::infinity(), Limits::digits, Limits::digits10, Limits::max_digits10, Limits::min_exponent);
}

int main() {
  show(is_integral_v<const long>, is_integral_v<float>, is_floating_point<double>::value, is_signed_v<char>, is_unsigned_v<size_t>, is_signed_v<Base>);
  show(is_pointer_v<int* const>, is_pointer_v<int>, is_array_v<int[2]>, is_const_v<const int*>, is_reference_v<int&&>, is_function_v<int(int)>);
  show(is_same_v<decay_t<const int&>, int>, is_same_v<decay_t<int[3]>, int*>, is_same_v<common_type_t<int, float, char>, float>,
       is_same_v<make_unsigned_t<int>, unsigned>, is_same_v<underlying_type_t<Small>, unsigned char>, is_same_v<long, long long>);
  show(is_base_of_v<Base, Derived>, is_convertible_v<Base*, Derived*>, is_enum_v<Small>, is_class_v<int>, has_size<Derived>::value, has_size<Base>::value);
  show(conjunction_v<true_type, false_type>, disjunction_v<false_type, true_type>, extent_v<int[2][5], 1>, is_invocable_v<int (*)(int), Base>);
  printf("%zu %zu\n", sum_of(make_index_sequence<11>()), sum_of(make_index_sequence<0>()));
  limits<bool>(), limits<char>(), limits<unsigned short>(), limits<int>(), limits<long long>(), limits<size_t>(), limits<float>(), limits<double>();
}
