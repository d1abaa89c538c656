#pragma provides Half BFloat16 PackedTensorAccessor* GenericPackedTensorAccessor TensorAccessor acc_type opmath_type
#pragma needs type_traits.h
// What kernels use of PyTorch: its 16-bit floats and its accessors.

// As in PyTorch, the arithmetic is a float's. With a float or a double the result has that type, and otherwise it is narrow.
#define __LAB_TORCH_ARITHMETIC(Name, sign, assigns) \
  Name operator sign(Name a, Name b) { return Name((float)a sign (float)b); } \
  template <class N, class = __lab_if_number<N>> auto operator sign(Name a, N b) { \
    if constexpr (std::is_integral_v<N>) return a sign Name(b); else return (float)a sign b; \
  } \
  template <class N, class = __lab_if_number<N>> auto operator sign(N a, Name b) { \
    if constexpr (std::is_integral_v<N>) return Name(a) sign b; else return a sign (float)b; \
  } \
  Name& operator assigns(Name& a, Name b) { return a = a sign b; } \
  float& operator assigns(float& a, Name b) { return a assigns (float)b; }
#define __LAB_TORCH_COMPARISON(Name, sign) \
  bool operator sign(Name a, Name b) { return (float)a sign (float)b; } \
  template <class N, class = __lab_if_number<N>> bool operator sign(Name a, N b) { return (float)a sign b; } \
  template <class N, class = __lab_if_number<N>> bool operator sign(N a, Name b) { return a sign (float)b; }
#define __LAB_TORCH_FLOAT(Name, T) \
  struct Name { \
    T __value; \
    Name() = default; \
    template <class N, class = std::enable_if_t<std::is_convertible_v<N, float>>> Name(N value) : __value((T)(float)value) {} \
    operator float() const { return (float)__value; } \
    operator T() const { return __value; } \
  }; \
  Name operator-(Name a) { return Name(-(float)a); } \
  __LAB_TORCH_ARITHMETIC(Name, +, +=) \
  __LAB_TORCH_ARITHMETIC(Name, -, -=) \
  __LAB_TORCH_ARITHMETIC(Name, *, *=) \
  __LAB_TORCH_ARITHMETIC(Name, /, /=) \
  __LAB_TORCH_COMPARISON(Name, ==) \
  __LAB_TORCH_COMPARISON(Name, !=) \
  __LAB_TORCH_COMPARISON(Name, <) \
  __LAB_TORCH_COMPARISON(Name, >) \
  __LAB_TORCH_COMPARISON(Name, <=) \
  __LAB_TORCH_COMPARISON(Name, >=)

namespace c10 {
template <class N> using __lab_if_number = std::enable_if_t<std::is_arithmetic_v<N>>;
__LAB_TORCH_FLOAT(Half, __half)
__LAB_TORCH_FLOAT(BFloat16, __nv_bfloat16)
}

namespace at {

using c10::BFloat16;
using c10::Half;
template <class T> using opmath_type = std::conditional_t<std::__lab_is_one_of<T, Half, BFloat16>, float, T>;
template <class T, bool IsCuda> using acc_type =
    std::conditional_t<std::is_integral_v<T>, long, std::conditional_t<!IsCuda && std::is_same_v<T, float>, double, opmath_type<T>>>;

template <class T> struct DefaultPtrTraits { using PtrType = T*; };
template <class T> struct RestrictPtrTraits { using PtrType = T*; };

// What is left of a tensor when its first axes have been chosen.
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = long> struct TensorAccessor {
  T* __data;
  const Index *__sizes, *__strides;
  T* data() const { return __data; }
  Index size(Index axis) const { return __sizes[axis]; }
  Index stride(Index axis) const { return __strides[axis]; }
  using __item = std::conditional_t<N == 1, T&, TensorAccessor<T, N - 1, Traits, Index>>;
  __item operator[](Index i) const {
    if constexpr (N == 1) return __data[__strides[0] * i];
    else return TensorAccessor<T, N - 1, Traits, Index>{__data + __strides[0] * i, __sizes + 1, __strides + 1};
  }
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = long> struct GenericPackedTensorAccessor {
  T* __data;
  Index __sizes[N], __strides[N];
  GenericPackedTensorAccessor() = default;
  template <class Given> GenericPackedTensorAccessor(T* data, const Given* sizes, const Given* strides) : __data(data) {
    for (int axis = 0; axis < N; axis++) __lab_set_axis(axis, sizes[axis], strides[axis]);
  }
  T* data() const { return __data; }
  Index size(Index axis) const { return __sizes[axis]; }
  Index stride(Index axis) const { return __strides[axis]; }
  using __whole = TensorAccessor<T, N, Traits, Index>;
  typename __whole::__item operator[](Index i) const { return __whole{__data, __sizes, __strides}[i]; }

  // The lab fills a kernel's accessor from a buffer through these.
  using __lab_element = T;
  static constexpr int __lab_rank = N;
  void __lab_set_data(T* data) { __data = data; }
  void __lab_set_axis(int axis, long size, long stride) { __sizes[axis] = size, __strides[axis] = stride; }
};
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits> using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, N, Traits, int>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits> using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, N, Traits, long>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = long>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;

}

namespace torch {
using namespace at;
}
