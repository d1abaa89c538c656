#pragma provides exception bad_alloc logic_error invalid_argument domain_error length_error out_of_range runtime_error range_error overflow_error underflow_error
#pragma only_with std
#pragma needs string.h
// <exception> and <stdexcept>. The lab catches nothing: a `throw` ends the program with a fault.

namespace std {

struct exception {
  virtual ~exception() {}
  virtual const char* what() const { return "std::exception"; }
};
struct bad_alloc : exception {
  const char* what() const override { return "std::bad_alloc"; }
};
class __lab_described_exception : public exception {
  string what_;

 public:
  explicit __lab_described_exception(const string& what) : what_(what) {}
  const char* what() const override { return what_.c_str(); }
};

#define __LAB_EXCEPTION(name, base) \
  struct name : base { \
    explicit name(const string& what) : base(what) {} \
  };
__LAB_EXCEPTION(logic_error, __lab_described_exception)
__LAB_EXCEPTION(invalid_argument, logic_error)
__LAB_EXCEPTION(domain_error, logic_error)
__LAB_EXCEPTION(length_error, logic_error)
__LAB_EXCEPTION(out_of_range, logic_error)
__LAB_EXCEPTION(runtime_error, __lab_described_exception)
__LAB_EXCEPTION(range_error, runtime_error)
__LAB_EXCEPTION(overflow_error, runtime_error)
__LAB_EXCEPTION(underflow_error, runtime_error)

}
