// Algorithms, random numbers and durations.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

void show(const char* name, const std::vector<int>& items) {
  printf("%s:", name);
  for (int item : items) printf(" %d", item);
  printf("\n");
}

template <class Engine> void draw(Engine engine) {
  std::uniform_int_distribution<int> die(-2, 6);
  std::uniform_int_distribution<long> wide(0, 1L << 40);
  std::uniform_real_distribution<float> unit(-1, 1);
  std::uniform_real_distribution<> precise;
  std::normal_distribution<float> bell(1, 2);
  engine.discard(700);
  printf("%lu", (unsigned long)engine());
  for (int i = 0; i < 3; i++) {
    printf(" %d", die(engine));
    printf(" %ld", wide(engine));
    printf(" %.9g", unit(engine));
    printf(" %.17g", precise(engine));
    printf(" %.4f", bell(engine));
    printf(" %d", std::bernoulli_distribution(0.4)(engine));
  }
  for (int length = 6; length < 8; length++) {
    std::vector<int> deck(length);
    std::iota(deck.begin(), deck.end(), 0);
    std::shuffle(deck.begin(), deck.end(), engine);
    show(" shuffled", deck);
  }
}

void sorting() {
  std::mt19937 engine(1);
  std::vector<int> many(500);
  std::generate(many.begin(), many.end(), [&] { return engine() % 100; });
  std::vector<int> stable = many;
  std::stable_sort(stable.begin(), stable.end(), [](int a, int b) { return a / 10 < b / 10; });
  std::sort(many.begin(), many.end());
  printf("%d %d\n", std::is_sorted(many.begin(), many.end()), std::inner_product(many.begin(), many.end(), stable.begin(), 0));
  printf("%td %td %d\n", std::lower_bound(many.begin(), many.end(), 50) - many.begin(),
         std::upper_bound(many.begin(), many.end(), 50) - many.begin(), std::binary_search(many.begin(), many.end(), 100));
  many.erase(std::unique(many.begin(), many.end()), many.end());
  std::sort(many.rbegin(), many.rend());
  printf("%zu %d\n", many.size(), many[0]);
}

void ranges() {
  int raw[] = {4, 1, 3, 1, 5};
  std::vector<int> items(std::begin(raw), std::end(raw)), out(std::size(raw));
  std::transform(items.begin(), items.end(), raw, out.begin(), std::multiplies<int>());
  show("squares", out);
  std::exclusive_scan(items.begin(), items.end(), out.begin(), 10);
  show("before", out);
  std::partial_sum(items.begin(), items.end(), out.begin());
  std::copy_if(raw, raw + 5, std::back_inserter(out), [](int x) { return x > 3; });
  std::rotate(out.begin(), out.begin() + 2, out.end());
  show("sums", out);
  std::sort(out.begin(), out.end(), std::greater<>());
  out.erase(std::remove(out.begin(), out.end(), 4), out.end());
  show("down", out);
  auto [least, most] = std::minmax_element(raw, raw + 5);
  printf("%td %d %td %g %d\n", least - raw, *most, std::count(raw, raw + 5, 1), std::accumulate(raw, raw + 5, 0.5), std::reduce(raw, raw + 5));
  printf("%d %d %d %d %zu\n", std::equal(raw, raw + 5, items.begin()), std::max({1, 9, 3}), std::clamp(7, 0, 5), std::lcm(4, 6), std::min<size_t>(3, 2));
}

void durations() {
  using namespace std::chrono;
  auto start = high_resolution_clock::now();
  auto end = start + milliseconds(1500) + microseconds(20);
  duration<double, std::milli> taken = end - start;
  printf("%g %ld %g %d\n", taken.count(), (long)duration_cast<seconds>(end - start).count(), duration<float>(taken / 2).count(), start < end);
}

int main() {
  draw(std::mt19937(42));
  draw(std::mt19937_64(42));
  draw(std::default_random_engine());
  sorting();
  ranges();
  durations();
}
