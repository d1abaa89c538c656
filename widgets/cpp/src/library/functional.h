#pragma provides plus minus multiplies divides modulus negate equal_to not_equal_to less greater less_equal greater_equal logical_* bit_and bit_or bit_xor identity maximum minimum ref cref reference_wrapper
#pragma needs type_traits.h
// The function objects of <functional> and <cuda/functional>.

#define __LAB_FUNCTION_OBJECT(name, Result, expression) \
  template <class T = void> struct name { \
    Result operator()(const T& a, const T& b) const { return expression; } \
  }; \
  template <> struct name<void> { \
    template <class A, class B> auto operator()(const A& a, const B& b) const { return expression; } \
  };

namespace std {

__LAB_FUNCTION_OBJECT(plus, T, a + b)
__LAB_FUNCTION_OBJECT(minus, T, a - b)
__LAB_FUNCTION_OBJECT(multiplies, T, a * b)
__LAB_FUNCTION_OBJECT(divides, T, a / b)
__LAB_FUNCTION_OBJECT(modulus, T, a % b)
__LAB_FUNCTION_OBJECT(bit_and, T, a & b)
__LAB_FUNCTION_OBJECT(bit_or, T, a | b)
__LAB_FUNCTION_OBJECT(bit_xor, T, a ^ b)
__LAB_FUNCTION_OBJECT(equal_to, bool, a == b)
__LAB_FUNCTION_OBJECT(not_equal_to, bool, a != b)
__LAB_FUNCTION_OBJECT(less, bool, a < b)
__LAB_FUNCTION_OBJECT(greater, bool, a > b)
__LAB_FUNCTION_OBJECT(less_equal, bool, a <= b)
__LAB_FUNCTION_OBJECT(greater_equal, bool, a >= b)
__LAB_FUNCTION_OBJECT(logical_and, bool, a && b)
__LAB_FUNCTION_OBJECT(logical_or, bool, a || b)
template <class T = void> struct negate {
  template <class A> A operator()(const A& a) const { return -a; }
};
struct identity {
  template <class T> T&& operator()(T&& value) const { return static_cast<T&&>(value); }
};

template <class T> class reference_wrapper {
  T* target_;

 public:
  reference_wrapper(T& target) : target_(&target) {}
  operator T&() const { return *target_; }
  T& get() const { return *target_; }
  template <class... A> auto operator()(A&&... arguments) const { return (*target_)(static_cast<A&&>(arguments)...); }
};
template <class T> reference_wrapper<T> ref(T& target) { return reference_wrapper<T>(target); }
template <class T> reference_wrapper<const T> cref(const T& target) { return reference_wrapper<const T>(target); }

}

namespace cuda {
__LAB_FUNCTION_OBJECT(maximum, T, a < b ? b : a)
__LAB_FUNCTION_OBJECT(minimum, T, b < a ? b : a)
}
