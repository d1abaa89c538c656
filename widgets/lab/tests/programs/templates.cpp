// Templates, overloads and the ways in which names are found.
#include <array>
#include <cstdarg>
#include <cstdio>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace toy {
float fmaxf(float, float) { return -1; }
struct Thing { friend int weight(const Thing&) { return 5; } };
int size(Thing) { return 6; }
namespace inner { inline namespace v1 { constexpr int depth = 2; } }
}
namespace { int hidden = 4; }
namespace alias = toy::inner;

int kind(int) { return 1; }
int kind(long) { return 2; }
int kind(long long) { return 3; }
int kind(double) { return 4; }
int kind(const char*) { return 5; }
int kind(char) { return 6; }
template <class T> int kind(T*) { return 7; }
template <class T> int kind(const T&) { return 8; }
int category(int&) { return 1; }
int category(const int&) { return 2; }
int category(int&&) { return 3; }
template <class T> int forwarded(T&& value) { return category(std::forward<T>(value)); }

template <class... Ts> auto sum(Ts... values) { return (values + ... + 0); }
template <class... Ts> auto difference(Ts... values) { return (... - values); }
int count() { return 0; }
template <class T, class... Rest> int count(T, Rest... rest) { return sizeof(T) + count(rest...) + sizeof...(Rest); }
template <int... Is> int digits(std::integer_sequence<int, Is...>) {
  int number = 0;
  ((number = number * 10 + Is), ...);
  return number;
}
template <class T> struct Box {
  T value;
  static int made;
  template <class U> Box<U> as() const;
  struct Lid { T size(); };
};
template <class T> int Box<T>::made = sizeof(T);
template <class T> template <class U> Box<U> Box<T>::as() const { return {U(value)}; }
template <class T> T Box<T>::Lid::size() { return 12; }
template <template <class> class Holder> int held() { return Holder<short>{3}.value; }
template <int (*F)(int)> int twice(int x) { return F(F(x)); }
int square(int x) { return x * x; }
template <class T, class = void> struct has_value : std::false_type {};
template <class T> struct has_value<T, std::void_t<decltype(std::declval<T>().value)>> : std::true_type {};
template <int N> struct Factorial { static constexpr long value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static constexpr long value = 1; };
template <class T> constexpr int bits = 8 * sizeof(T);
template <> constexpr int bits<bool> = 1;
template <class A, class B> auto add(A a, B b) -> decltype(a + b) { return a + b; }
template <class Derived> struct Counted { int doubled() { return 2 * static_cast<Derived*>(this)->n; } };
struct Six : Counted<Six> { int n = 6; };
struct Size { int rows, columns; constexpr int area() const { return rows * columns; } };
constexpr Size grown(Size size) { return {size.rows + 1, size.columns * 2}; }
constexpr int primes[] = {2, 3, 5, 7};
enum class Flags : unsigned char { none, a = 1, b = a << 1 };
Flags operator|(Flags x, Flags y) { return Flags(int(x) | int(y)); }

double mean(int n, ...) {
  va_list values;
  va_start(values, n);
  double total = 0;
  for (int i = 0; i < n; i++) total += va_arg(values, double);
  va_end(values);
  return total / n;
}
auto adder(int step) {
  return [step, calls = 0](int x) mutable { return x + step * ++calls; };
}

int main() {
  toy::Thing thing;
  printf("%d %d %d %d %g\n", weight(thing), size(thing), alias::depth, hidden, toy::fmaxf(1, 2));
  short small = 1;
  int whole = 1;
  const int fixed = 2;
  printf("%d%d%d%d%d%d%d%d%d\n", kind(1), kind(1L), kind(1LL), kind(1.0), kind("a"), kind('a'), kind(&whole), kind(small), kind(1.0f));
  printf("%d%d%d%d\n", forwarded(whole), forwarded(fixed), forwarded(1), category(std::move(whole)));
  printf("%g %d %d %d\n", sum(1, 2.5, 'a'), difference(10, 3, 2), count(1, 'a', 2.0), digits(std::make_integer_sequence<int, 5>()));
  printf("%d %d %d %d %d\n", Box<float>{2.5f}.as<int>().value, Box<double>::made, Box<int>::Lid().size(), held<Box>(), twice<square>(3));
  printf("%d%d %ld %d %d %g %d\n", has_value<Box<int>>::value, has_value<int>::value, Factorial<12>::value, bits<short>, bits<bool>, add(1, 0.5f), Six().doubled());
  constexpr Size shape = grown({2, 3});
  char buffer[shape.area() + primes[2]];
  printf("%zu %d %g\n", sizeof buffer, int(Flags::a | Flags::b), mean(2, 1.0f, 4.0));
  auto [a, b] = std::pair(1, 2.5);
  std::array<int, 3> three{4, 5, 6};
  auto& [x, y, z] = three;
  y += x + z;
  auto [first, second, third] = std::make_tuple(1, 'c', 3.5f);
  printf("%d %g %d %d %c %g\n", a, b, three[1], first, second, third);
  std::vector halves{0.5, 1.5}, copy = halves;
  printf("%zu %zu\n", sizeof copy[0], copy.size());
  auto next = adder(10);
  next(0);
  auto generic = [&](auto... values) { return whole += sum(values...); };
  int (*pointer)(int) = [](int v) { return -v; };
  int (*table[])(int) = {square, pointer};
  printf("%d %d %d\n", next(1), generic(1, 2, 3), table[0](table[1](4)));
  for (int v : {3, 1}) {
    int lengths[v];
    lengths[v - 1] = v;
    switch (lengths[v - 1]) {
      case 1: goto done;
      default: printf("%d ", v);
    }
  }
  printf("never");
done:
  printf("done\n");
}
