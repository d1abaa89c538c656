#pragma provides chrono ratio milli micro nano this_thread
#pragma only_with std
#pragma needs utility.h libc_time.h
// <ratio> and <chrono>, on the lab's nominal clock.

namespace std {

template <long N, long D = 1> struct ratio {
  static constexpr long num = N / std::gcd(N, D), den = D / std::gcd(N, D);
};
using nano = ratio<1, 1000000000>;
using micro = ratio<1, 1000000>;
using milli = ratio<1, 1000>;

namespace chrono {

template <class Rep, class Period = ratio<1>> class duration;

template <class To, class Rep, class Period> To duration_cast(const duration<Rep, Period>& from) {
  using Factor = ratio<Period::num * To::period::den, Period::den * To::period::num>;
  using Wide = common_type_t<Rep, typename To::rep, long>;
  return To((typename To::rep)((Wide)from.count() * (Wide)Factor::num / (Wide)Factor::den));
}

template <class Rep, class Period> class duration {
  Rep count_;

 public:
  using rep = Rep;
  using period = Period;
  duration() : count_(0) {}
  template <class N, class = enable_if_t<is_arithmetic_v<N>>> explicit duration(N count) : count_((Rep)count) {}
  // Only a conversion that loses nothing needs no cast.
  template <class R, class P,
            class = enable_if_t<is_floating_point_v<Rep> || (is_integral_v<R> && P::num * Period::den % (P::den * Period::num) == 0)>>
  duration(const duration<R, P>& other) : count_(duration_cast<duration>(other).count()) {}
  Rep count() const { return count_; }
  static duration zero() { return duration(0); }
  duration operator-() const { return duration(-count_); }
  duration& operator+=(const duration& other) { return count_ += other.count(), *this; }
  duration& operator-=(const duration& other) { return count_ -= other.count(), *this; }
  duration& operator*=(Rep factor) { return count_ *= factor, *this; }
  duration& operator/=(Rep divisor) { return count_ /= divisor, *this; }
};
using nanoseconds = duration<long, nano>;
using microseconds = duration<long, micro>;
using milliseconds = duration<long, milli>;
using seconds = duration<long>;
using minutes = duration<long, ratio<60>>;
using hours = duration<long, ratio<3600>>;

// Two durations meet in the longest period that divides both of theirs.
#define __LAB_DURATIONS(sign, Result) \
  template <class A, class P, class B, class Q> auto operator sign(const duration<A, P>& a, const duration<B, Q>& b) { \
    using Common = duration<common_type_t<A, B>, ratio<std::gcd(P::num, Q::num), std::lcm(P::den, Q::den)>>; \
    return Result(Common(a).count() sign Common(b).count()); \
  }
__LAB_DURATIONS(+, Common)
__LAB_DURATIONS(-, Common)
__LAB_DURATIONS(/, )
template <class R, class P, class N, class = enable_if_t<is_arithmetic_v<N>>> auto operator*(const duration<R, P>& length, N factor) {
  return duration<common_type_t<R, N>, P>(length.count() * factor);
}
template <class R, class P, class N, class = enable_if_t<is_arithmetic_v<N>>> auto operator*(N factor, const duration<R, P>& length) {
  return length * factor;
}
template <class R, class P, class N, class = enable_if_t<is_arithmetic_v<N>>> auto operator/(const duration<R, P>& length, N divisor) {
  return duration<common_type_t<R, N>, P>(length.count() / divisor);
}

template <class Clock, class Duration = nanoseconds> class time_point {
  Duration since_;

 public:
  time_point() {}
  explicit time_point(const Duration& since) : since_(since) {}
  template <class D> time_point(const time_point<Clock, D>& other) : since_(other.time_since_epoch()) {}
  Duration time_since_epoch() const { return since_; }
  time_point& operator+=(const Duration& length) { return since_ += length, *this; }
  template <class R, class P> auto operator+(const duration<R, P>& length) const { return time_point<Clock, decltype(since_ + length)>(since_ + length); }
  template <class R, class P> auto operator-(const duration<R, P>& length) const { return *this + -length; }
  template <class D> auto operator-(const time_point<Clock, D>& other) const { return since_ - other.time_since_epoch(); }
};

#define __LAB_COMPARE_TIMES(sign) \
  __LAB_DURATIONS(sign, ) \
  template <class C, class A, class B> bool operator sign(const time_point<C, A>& a, const time_point<C, B>& b) { \
    return a.time_since_epoch() sign b.time_since_epoch(); \
  }
__LAB_COMPARE_TIMES(==)
__LAB_COMPARE_TIMES(!=)
__LAB_COMPARE_TIMES(<)
__LAB_COMPARE_TIMES(>)
__LAB_COMPARE_TIMES(<=)
__LAB_COMPARE_TIMES(>=)

template <bool IsSteady> struct __lab_clock {
  using rep = long;
  using period = nano;
  using duration = nanoseconds;
  using time_point = chrono::time_point<__lab_clock>;
  static constexpr bool is_steady = IsSteady;
  static time_point now() { return time_point(nanoseconds(__lab_nanoseconds())); }
  static time_t to_time_t(const time_point& moment) { return moment.time_since_epoch().count() / 1000000000; }
};
using steady_clock = __lab_clock<true>;
using system_clock = __lab_clock<false>;
using high_resolution_clock = system_clock;

}

namespace this_thread {
template <class R, class P> void sleep_for(const chrono::duration<R, P>& length) {
  __lab_sleep(chrono::duration_cast<chrono::nanoseconds>(length).count());
}
}

}
