#pragma provides std is_same is_same_v conditional conditional_t enable_if enable_if_t is_integral* is_floating_point*
// <type_traits>, with `move`, `forward` and `swap`, on which the rest of the standard library stands.

namespace std {

template <class T, T V> struct integral_constant {
  static constexpr T value = V;
  using value_type = T;
  using type = integral_constant;
  constexpr operator T() const { return V; }
  constexpr T operator()() const { return V; }
};
template <bool B> using bool_constant = integral_constant<bool, B>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
template <class... T> using void_t = void;
template <class T> T&& declval();

template <bool C, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool C, class T = void> using enable_if_t = typename enable_if<C, T>::type;
template <bool C, class A, class B> struct conditional { using type = B; };
template <class A, class B> struct conditional<true, A, B> { using type = A; };
template <bool C, class A, class B> using conditional_t = typename conditional<C, A, B>::type;

template <class A, class B> struct is_same : false_type {};
template <class A> struct is_same<A, A> : true_type {};
template <class A, class B> constexpr bool is_same_v = is_same<A, B>::value;
template <class T, class... Choices> constexpr bool __lab_is_one_of = (is_same_v<T, Choices> || ...);

// Defines `name` and `name_t`. Specialisations may follow.
#define __LAB_TRANSFORM(name, ...) \
  template <class T> struct name { using type = __VA_ARGS__; }; \
  template <class T> using name##_t = typename name<T>::type;
__LAB_TRANSFORM(type_identity, T)
__LAB_TRANSFORM(remove_const, T)
template <class T> struct remove_const<const T> { using type = T; };
__LAB_TRANSFORM(remove_volatile, T)
template <class T> struct remove_volatile<volatile T> { using type = T; };
__LAB_TRANSFORM(remove_cv, remove_const_t<remove_volatile_t<T>>)
__LAB_TRANSFORM(remove_reference, T)
template <class T> struct remove_reference<T&> { using type = T; };
template <class T> struct remove_reference<T&&> { using type = T; };
__LAB_TRANSFORM(remove_cvref, remove_cv_t<remove_reference_t<T>>)
__LAB_TRANSFORM(remove_pointer, T)
template <class T> struct remove_pointer<T*> { using type = T; };
template <class T> struct remove_pointer<T* const> { using type = T; };
__LAB_TRANSFORM(remove_extent, T)
template <class T> struct remove_extent<T[]> { using type = T; };
template <class T, size_t N> struct remove_extent<T[N]> { using type = T; };
__LAB_TRANSFORM(add_const, const T)
__LAB_TRANSFORM(add_volatile, volatile T)
__LAB_TRANSFORM(add_pointer, remove_reference_t<T>*)
__LAB_TRANSFORM(add_lvalue_reference, T&)
__LAB_TRANSFORM(add_rvalue_reference, T&&)
__LAB_TRANSFORM(underlying_type, decltype(__lab_underlying<T>()))
__LAB_TRANSFORM(make_signed, conditional_t<sizeof(T) == 1, signed char, conditional_t<sizeof(T) == 2, short,
    conditional_t<sizeof(T) == 4, int, conditional_t<__lab_is_one_of<T, long, unsigned long>, long, long long>>>>)
__LAB_TRANSFORM(make_unsigned, conditional_t<sizeof(T) == 1, unsigned char, conditional_t<sizeof(T) == 2, unsigned short,
    conditional_t<sizeof(T) == 4, unsigned, conditional_t<__lab_is_one_of<T, long, unsigned long>, unsigned long, unsigned long long>>>>)

// Defines `name` and `name_v`. Specialisations may follow.
#define __LAB_TRAIT(name, ...) \
  template <class T> struct name : bool_constant<(__VA_ARGS__)> {}; \
  template <class T> constexpr bool name##_v = name<T>::value;
__LAB_TRAIT(is_const, !is_same_v<T, remove_const_t<T>>)
__LAB_TRAIT(is_volatile, !is_same_v<T, remove_volatile_t<T>>)
__LAB_TRAIT(is_reference, !is_same_v<T, remove_reference_t<T>>)
__LAB_TRAIT(is_lvalue_reference, false)
template <class T> struct is_lvalue_reference<T&> : true_type {};
__LAB_TRAIT(is_rvalue_reference, is_reference_v<T> && !is_lvalue_reference_v<T>)
__LAB_TRAIT(is_pointer, !is_same_v<remove_cv_t<T>, remove_pointer_t<remove_cv_t<T>>>)
__LAB_TRAIT(is_array, !is_same_v<T, remove_extent_t<T>>)
__LAB_TRAIT(is_function, false)
template <class R, class... A> struct is_function<R(A...)> : true_type {};
__LAB_TRAIT(is_void, is_same_v<remove_cv_t<T>, void>)
__LAB_TRAIT(is_null_pointer, is_same_v<remove_cv_t<T>, nullptr_t>)
__LAB_TRAIT(is_integral, __lab_is_one_of<remove_cv_t<T>, int, unsigned, long, unsigned long, long long, unsigned long long,
    short, unsigned short, char, signed char, unsigned char, bool>)
__LAB_TRAIT(is_floating_point, __lab_is_one_of<remove_cv_t<T>, float, double, long double>)
__LAB_TRAIT(is_arithmetic, is_integral_v<T> || is_floating_point_v<T>)
__LAB_TRAIT(is_fundamental, is_arithmetic_v<T> || is_void_v<T> || is_null_pointer_v<T>)
__LAB_TRAIT(is_unsigned, __lab_is_one_of<remove_cv_t<T>, unsigned, unsigned long, unsigned long long, unsigned short, unsigned char, bool>)
__LAB_TRAIT(is_signed, is_arithmetic_v<T> && !is_unsigned_v<T>)
__LAB_TRAIT(is_class, __lab_is_class<T>())
__LAB_TRAIT(is_enum, __lab_is_enum<T>())
__LAB_TRAIT(is_scalar, is_arithmetic_v<T> || is_enum_v<T> || is_pointer_v<T> || is_null_pointer_v<T>)
__LAB_TRAIT(is_trivially_copyable, __lab_is_trivially_copyable<T>())
__LAB_TRAIT(negation, !T::value)

template <class... T> struct conjunction : true_type {};
template <class T, class... Rest> struct conjunction<T, Rest...> : conditional_t<bool(T::value), conjunction<Rest...>, false_type> {};
template <class... T> constexpr bool conjunction_v = conjunction<T...>::value;
template <class... T> struct disjunction : false_type {};
template <class T, class... Rest> struct disjunction<T, Rest...> : conditional_t<bool(T::value), true_type, disjunction<Rest...>> {};
template <class... T> constexpr bool disjunction_v = disjunction<T...>::value;

template <class Base, class Derived> struct is_base_of : bool_constant<__lab_is_base_of<Base, Derived>()> {};
template <class Base, class Derived> constexpr bool is_base_of_v = is_base_of<Base, Derived>::value;
template <class From, class To> struct is_convertible : bool_constant<__lab_is_convertible<From, To>()> {};
template <class From, class To> constexpr bool is_convertible_v = is_convertible<From, To>::value;
template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {};
template <class T> constexpr size_t alignment_of_v = alignof(T);
template <class T, unsigned Axis = 0> struct extent : integral_constant<size_t, 0> {};
template <class T, size_t N, unsigned Axis> struct extent<T[N], Axis> : integral_constant<size_t, Axis == 0 ? N : extent<T, Axis - 1>::value> {};
template <class T, unsigned Axis = 0> constexpr size_t extent_v = extent<T, Axis>::value;

template <class T> struct __lab_decay { using type = remove_cv_t<T>; };
template <class T> struct __lab_decay<T[]> { using type = T*; };
template <class T, size_t N> struct __lab_decay<T[N]> { using type = T*; };
template <class R, class... A> struct __lab_decay<R(A...)> { using type = R (*)(A...); };
__LAB_TRANSFORM(decay, typename __lab_decay<remove_reference_t<T>>::type)

template <size_t Bytes, size_t Alignment = 16> struct aligned_storage {
  struct alignas(Alignment) type { unsigned char __bytes[Bytes]; };
};
template <size_t Bytes, size_t Alignment = 16> using aligned_storage_t = typename aligned_storage<Bytes, Alignment>::type;

template <class... T> struct common_type {};
template <class T> struct common_type<T> { using type = decay_t<T>; };
template <class A, class B, class... Rest> struct common_type<A, B, Rest...> : common_type<decltype(true ? declval<A>() : declval<B>()), Rest...> {};
template <class... T> using common_type_t = typename common_type<T...>::type;

template <class F, class... A> using invoke_result_t = decltype(declval<F>()(declval<A>()...));
template <class F, class... A> struct invoke_result { using type = invoke_result_t<F, A...>; };
template <class Void, class F, class... A> struct __lab_can_call : false_type {};
template <class F, class... A> struct __lab_can_call<void_t<invoke_result_t<F, A...>>, F, A...> : true_type {};
template <class F, class... A> struct is_invocable : __lab_can_call<void, F, A...> {};
template <class F, class... A> constexpr bool is_invocable_v = is_invocable<F, A...>::value;

template <class T> constexpr remove_reference_t<T>&& move(T&& value) { return static_cast<remove_reference_t<T>&&>(value); }
template <class T> constexpr T&& forward(remove_reference_t<T>& value) { return static_cast<T&&>(value); }
template <class T> void swap(T& a, T& b) {
  T old = static_cast<T&&>(a);
  a = static_cast<T&&>(b);
  b = static_cast<T&&>(old);
}
template <class T, size_t N> void swap(T (&a)[N], T (&b)[N]) {
  for (size_t i = 0; i < N; i++) swap(a[i], b[i]);
}

}

// libcu++ is the same library under another name.
namespace cuda {
namespace std {
using namespace ::std;
}
}
