#pragma provides mt19937 mt19937_64 minstd_rand minstd_rand0 default_random_engine random_device uniform_int_distribution uniform_real_distribution normal_distribution bernoulli_distribution exponential_distribution generate_canonical shuffle random_shuffle
#pragma only_with std
#pragma needs utility.h libc.h
// <random>. The standard fixes the engines' numbers but not the distributions', so these draw as GCC's library does.

namespace std {

template <class Word, int N, int M, Word Twist, Word Multiplier> class __lab_mersenne_twister {
  static constexpr int bits = 8 * sizeof(Word);
  Word state_[N];
  int next_;

 public:
  using result_type = unsigned long;
  static constexpr unsigned long default_seed = 5489;
  explicit __lab_mersenne_twister(unsigned long value = default_seed) { seed(value); }
  void seed(unsigned long value = default_seed) {
    state_[0] = (Word)value;
    for (int i = 1; i < N; i++) state_[i] = Multiplier * (state_[i - 1] ^ state_[i - 1] >> (bits - 2)) + i;
    next_ = 0;
  }
  static constexpr unsigned long min() { return 0; }
  static constexpr unsigned long max() { return (Word)~0ul; }
  unsigned long operator()() {
    int i = next_;
    next_ = i + 1 == N ? 0 : i + 1;
    Word joined = (state_[i] & ~(Word)0x7fffffff) | (state_[next_] & 0x7fffffff);
    Word y = state_[i] = state_[(i + M) % N] ^ joined >> 1 ^ (joined & 1) * Twist;
    if constexpr (bits == 32) {
      y ^= y >> 11;
      y ^= y << 7 & 0x9d2c5680u;
      y ^= y << 15 & 0xefc60000u;
      return y ^ y >> 18;
    } else {
      y ^= y >> 29 & 0x5555555555555555ul;
      y ^= y << 17 & 0x71d67fffeda60000ul;
      y ^= y << 37 & 0xfff7eee000000000ul;
      return y ^ y >> 43;
    }
  }
  void discard(unsigned long long count) {
    while (count-- > 0) (*this)();
  }
};
using mt19937 = __lab_mersenne_twister<unsigned, 624, 397, 0x9908b0dfu, 1812433253u>;
using mt19937_64 = __lab_mersenne_twister<unsigned long, 312, 156, 0xb5026f5aa96619e9ul, 6364136223846793005ul>;

template <unsigned long Multiplier> class __lab_minimal_standard {
  unsigned long state_;

 public:
  using result_type = unsigned long;
  explicit __lab_minimal_standard(unsigned long value = 1) { seed(value); }
  void seed(unsigned long value = 1) { state_ = value % 2147483647 == 0 ? 1 : value % 2147483647; }
  static constexpr unsigned long min() { return 1; }
  static constexpr unsigned long max() { return 2147483646; }
  unsigned long operator()() { return state_ = state_ * Multiplier % 2147483647; }
  void discard(unsigned long long count) {
    while (count-- > 0) (*this)();
  }
};
using minstd_rand0 = __lab_minimal_standard<16807>;
using minstd_rand = __lab_minimal_standard<48271>;
using default_random_engine = minstd_rand0;

// Every run gives the same numbers, so that a result can be repeated.
unsigned long __lab_entropy = 0;
struct random_device {
  using result_type = unsigned;
  static constexpr unsigned min() { return 0; }
  static constexpr unsigned max() { return ~0u; }
  double entropy() const { return 0; }
  unsigned operator()() { return (__lab_entropy = __lab_entropy * 6364136223846793005ul + 1442695040888963407ul) >> 32; }
};

// A number in [0, 1), from as many draws as fill the significand.
template <class T, size_t Bits = 64, class Engine> T generate_canonical(Engine& engine) {
  constexpr unsigned long span = Engine::max() - Engine::min();
  constexpr size_t digits = sizeof(T) == 4 ? 24 : 53, wanted = Bits < digits ? Bits : digits;
  constexpr size_t drawn = span == ~0ul ? 64 : span == ~0u ? 32 : 30;
  T sum = (T)(engine() - Engine::min()), scale = (T)(span + 1.0);
  if constexpr (wanted > drawn) {
    sum += (T)(engine() - Engine::min()) * scale;
    scale *= scale;
  }
  return sum < scale ? sum / scale : (T)(1 - 1.0 / (1ul << digits));
}

// A number from 0 to `most`. Engines of whole words use Lemire's multiplication, and others a division.
template <class Engine> unsigned long __lab_draw_up_to(Engine& engine, unsigned long most) {
  constexpr unsigned long span = Engine::max() - Engine::min();
  if (most == span) return engine() - Engine::min();
  unsigned long choices = most + 1;
  while (true) {
    if (most > span) {
      if constexpr (span != ~0ul) {
        unsigned long high = (span + 1) * std::__lab_draw_up_to(engine, most / (span + 1));
        unsigned long whole = high + (engine() - Engine::min());
        if (whole <= most && whole >= high) return whole;
      }
    } else if constexpr (span == ~0ul) {
      unsigned long drawn = engine();
      if (drawn * choices >= -choices % choices) return __umul64hi(drawn, choices);
    } else if constexpr (span == ~0u) {
      unsigned long product = engine() * choices;
      if ((unsigned)product >= (span + 1) % choices) return product >> 32;
    } else {
      unsigned long chosen = (engine() - Engine::min()) / (span / choices);
      if (chosen < choices) return chosen;
    }
  }
}

// The two ends of a uniform distribution.
#define __LAB_RANGE(T) \
  T low_, high_; \
 public: \
  using result_type = T; \
  T a() const { return low_; } \
  T b() const { return high_; } \
  T min() const { return low_; } \
  T max() const { return high_; } \
  void reset() {}

template <class T = int> class uniform_int_distribution {
  __LAB_RANGE(T)
  explicit uniform_int_distribution(T low = 0, T high = (T)(~0ul >> (64 - 8 * sizeof(T) + is_signed_v<T>))) : low_(low), high_(high) {}
  template <class Engine> T operator()(Engine& engine) { return (T)(std::__lab_draw_up_to(engine, (unsigned long)high_ - low_) + low_); }
};
template <class T = double> class uniform_real_distribution {
  __LAB_RANGE(T)
  explicit uniform_real_distribution(T low = 0, T high = 1) : low_(low), high_(high) {}
  template <class Engine> T operator()(Engine& engine) { return std::generate_canonical<T>(engine) * (high_ - low_) + low_; }
};

// Marsaglia's polar method, which makes two numbers at a time.
template <class T = double> class normal_distribution {
  T mean_, deviation_, spare_ = 0;
  bool has_spare_ = false;

 public:
  using result_type = T;
  explicit normal_distribution(T mean = 0, T deviation = 1) : mean_(mean), deviation_(deviation) {}
  T mean() const { return mean_; }
  T stddev() const { return deviation_; }
  void reset() { has_spare_ = false; }
  template <class Engine> T operator()(Engine& engine) {
    has_spare_ = !has_spare_;
    if (!has_spare_) return spare_ * deviation_ + mean_;
    T x, y, square;
    do {
      x = 2 * std::generate_canonical<T>(engine) - 1;
      y = 2 * std::generate_canonical<T>(engine) - 1;
      square = x * x + y * y;
    } while (square > 1 || square == 0);
    T scale = sqrt(-2 * log(square) / square);
    spare_ = x * scale;
    return y * scale * deviation_ + mean_;
  }
};
class bernoulli_distribution {
  double chance_;

 public:
  using result_type = bool;
  explicit bernoulli_distribution(double chance = 0.5) : chance_(chance) {}
  template <class Engine> bool operator()(Engine& engine) { return std::generate_canonical<double>(engine) < chance_; }
};
template <class T = double> class exponential_distribution {
  T rate_;

 public:
  using result_type = T;
  explicit exponential_distribution(T rate = 1) : rate_(rate) {}
  template <class Engine> T operator()(Engine& engine) { return -log(1 - std::generate_canonical<T>(engine)) / rate_; }
};

// Where one draw is wide enough, it places two items.
template <class I, class Engine> void shuffle(I items, I last, Engine&& engine) {
  unsigned long total = last - items;
  bool takes_pairs = total > 0 && (engine.max() - engine.min()) / total >= total;
  for (unsigned long i = 1; i < total; i++) {
    if (takes_pairs && (total - i) % 2 == 0) {
      unsigned long both = std::__lab_draw_up_to(engine, (i + 1) * (i + 2) - 1);
      swap(items[i], items[both / (i + 2)]);
      swap(items[i + 1], items[both % (i + 2)]);
      i++;
    } else {
      swap(items[i], items[std::__lab_draw_up_to(engine, i)]);
    }
  }
}
template <class I> void random_shuffle(I items, I last) {
  for (long i = 1; i < last - items; i++) swap(items[i], items[rand() % (i + 1)]);
}

}
