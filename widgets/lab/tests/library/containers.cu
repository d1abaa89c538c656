// Vectors, arrays, maps, tuples and smart pointers.
#include <array>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <vector>

int alive = 0;
struct Counted {
  int value;
  Counted(int value = 7) : value(value) { alive++; }
  Counted(const Counted& other) : value(other.value) { alive++; }
  Counted& operator=(const Counted& other) = default;
  virtual ~Counted() { alive--; }
};
struct Derived : Counted {
  Derived() : Counted(9) {}
};
template <class C> void show(const char* name, const C& items) {
  printf("%s:", name);
  for (auto item : items) printf(" %g", (double)item);
  printf("\n");
}
int twice(int x) { return 2 * x; }

void vectors() {
  std::vector<float> zeros(3), halves(5, 0.5f);
  std::vector<int> numbers = {3, 1, 2}, fours(2, 4);
  show("zeros", zeros), show("halves", halves), show("fours", fours);
  for (int i = 0; i < 4; i++) numbers.push_back(numbers[0] + i);
  numbers.insert(numbers.begin() + 1, 2, 9);
  numbers.erase(numbers.begin() + 4);
  numbers.insert(numbers.end(), fours.begin(), fours.end());
  numbers.pop_back();
  show("numbers", numbers);
  show("backwards", std::vector<double>(numbers.rbegin(), numbers.rend()));
  std::vector<int> taken = std::move(numbers);
  numbers = taken;
  numbers.resize(2);
  numbers.resize(4, -1);
  printf("%zu %d %d %d %d\n", taken.size(), numbers.at(3), numbers == taken, numbers < taken, taken.back());
  std::vector<std::vector<int>> grid(2, std::vector<int>(3, 1));
  grid[1][2] = 5;
  grid.emplace_back(1, 8);
  for (const auto& row : grid) show("row", row);
  {
    std::vector<Counted> counted(2);
    counted.emplace_back(1);
    counted.insert(counted.begin(), Counted(3));
    counted.erase(counted.begin() + 1);
    printf("%d alive: %d %d %d\n", alive, counted[0].value, counted[1].value, counted[2].value);
  }
  printf("%d alive\n", alive);
}

void tuples() {
  std::array<int, 3> three = {1, 2, 3}, other{};
  other.fill(2);
  auto [a, b, c] = three;
  printf("%d %d %d %d %zu %d\n", a, b, c, three < other, three.size(), std::get<1>(other));
  auto triple = std::make_tuple(1, 2.5, 'x');
  auto [whole, fraction, letter] = triple;
  std::get<0>(triple) = 4;
  std::tie(a, std::ignore, letter) = triple;
  std::tie(b, c) = std::make_pair(8, 9);
  printf("%d %g %c %d %d %d\n", whole, fraction, letter, a, b, c);
  printf("%g\n", std::apply([](int x, double y, char) { return x * y; }, triple));
  std::pair<int, std::string> named = {1, "one"};
  printf("%s %d\n", named.second.c_str(), named < std::pair<int, std::string>(1, "two"));
}

void maps() {
  std::map<std::string, int> ages = {{"b", 2}, {"a", 1}};
  ages["c"] = ages["a"] + 10;
  ages["b"]++;
  ages.erase("a");
  for (const auto& [name, age] : ages) printf("%s=%d ", name.c_str(), age);
  printf("%zu %d %d\n", ages.count("a"), ages.at("c"), ages.find("z") == ages.end());
  std::set<int> seen = {5, 1, 5, 3};
  printf("%d %d\n", seen.insert(3).second, *seen.rbegin());
  show("set", seen);
}

void pointers() {
  {
    auto floats = std::make_unique<float[]>(4);
    std::unique_ptr<Counted> one = std::make_unique<Derived>(), moved = std::move(one);
    std::shared_ptr<Counted> shared = std::make_shared<Counted>(4), again = shared;
    floats[1] = 2;
    printf("%g %g %d %d %ld %d\n", floats[0], floats[1], !one, moved->value, again.use_count(), alive);
    std::unique_ptr<int, void (*)(int*)> custom(&alive, [](int* at) { printf("released at %d\n", *at); });
  }
  int offset = 3;
  std::function<int(int)> change = twice;
  printf("%d alive, %d", alive, change(4));
  change = [=](int x) { return x + offset; };
  printf(" %d\n", change(4));
}

int main() {
  vectors();
  tuples();
  maps();
  pointers();
}
