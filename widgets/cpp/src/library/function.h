#pragma provides function
#pragma only_with std
#pragma needs allocator.h
// `std::function`, for host code.

namespace std {

template <class Signature> class function;
template <class R, class... A> class function<R(A...)> {
  struct Target {
    virtual ~Target() {}
    virtual R call(A... arguments) = 0;
    virtual Target* clone() const = 0;
  };
  template <class F> struct Holder : Target {
    F callable;
    explicit Holder(const F& callable) : callable(callable) {}
    R call(A... arguments) override { return (R)callable(static_cast<A&&>(arguments)...); }
    Target* clone() const override { return new Holder(callable); }
  };
  Target* target_ = nullptr;

 public:
  function() {}
  function(nullptr_t) {}
  function(const function& other) : target_(other.target_ ? other.target_->clone() : nullptr) {}
  template <class F, class = enable_if_t<!is_same_v<F, function> && (is_class_v<F> || is_pointer_v<F>)>>
  function(F callable) : target_(new Holder<F>(callable)) {}
  ~function() { delete target_; }
  function& operator=(function other) { return std::swap(target_, other.target_), *this; }
  explicit operator bool() const { return target_ != nullptr; }
  R operator()(A... arguments) const {
    if (!target_) __lab_throw("bad_function_call", "bad_function_call");
    return target_->call(static_cast<A&&>(arguments)...);
  }
};

}
