#pragma provides cout cerr clog ostream ios ios_base endl streamsize ostream_iterator setw setprecision setfill
#pragma only_with std
#pragma needs string.h
// <ostream> and <iomanip>. Streams for reading, and those of strings and files, are in sstream.h.

namespace std {

using streamsize = long;

class ios_base {
 public:
  using fmtflags = int;
  using iostate = int;
  using openmode = int;
  static constexpr int boolalpha = 1, dec = 2, fixed = 4, hex = 8, internal = 16, left = 32, oct = 64, right = 128, scientific = 256;
  static constexpr int showbase = 512, showpoint = 1024, showpos = 2048, skipws = 4096, unitbuf = 8192, uppercase = 16384;
  static constexpr int adjustfield = left | right | internal, basefield = dec | oct | hex, floatfield = fixed | scientific;
  static constexpr int goodbit = 0, badbit = 1, eofbit = 2, failbit = 4;
  static constexpr int app = 1, ate = 2, binary = 4, in = 8, out = 16, trunc = 32;
  static constexpr int beg = 0, cur = 1, end = 2;

  static bool sync_with_stdio(bool = true) { return true; }
  // Nothing is buffered, so no stream needs flushing before another.
  void tie(const ios_base*) {}
  int flags() const { return flags_; }
  int flags(int all) { return std::exchange(flags_, all); }
  int setf(int set) { return flags(flags_ | set); }
  int setf(int set, int field) { return flags((flags_ & ~field) | (set & field)); }
  void unsetf(int cleared) { flags_ &= ~cleared; }
  long precision() const { return precision_; }
  long precision(long digits) { return std::exchange(precision_, digits); }
  long width() const { return width_; }
  long width(long columns) { return std::exchange(width_, columns); }
  char fill() const { return fill_; }
  char fill(char c) { return std::exchange(fill_, c); }

  int rdstate() const { return state_; }
  void clear(int state = goodbit) { state_ = state; }
  void setstate(int state) { state_ |= state; }
  bool good() const { return state_ == goodbit; }
  bool eof() const { return state_ & eofbit; }
  bool fail() const { return state_ & (failbit | badbit); }
  bool bad() const { return state_ & badbit; }
  explicit operator bool() const { return !fail(); }
  bool operator!() const { return fail(); }

 protected:
  int flags_ = dec | skipws, state_ = goodbit;
  long precision_ = 6, width_ = 0;
  char fill_ = ' ';
};
using ios = ios_base;

class ostream : public ios_base {
 protected:
  // 1 for standard output, 2 for standard error, and otherwise 0.
  int descriptor_;
  // The text of a string stream, and where in it the next character goes.
  string* text_ = nullptr;
  size_t written_ = 0;

 private:
  // `prefix` is the length of the sign or base, after which `internal` puts the padding.
  ostream& padded(const char* text, long length, long prefix = 0) {
    if (width_ <= length) return width_ = 0, write(text, length);
    string padding(width_ - length, fill_);
    long before = flags_ & left ? length : flags_ & internal ? prefix : 0;
    width_ = 0;
    return write(text, before).write(padding.c_str(), padding.size()).write(text + before, length - before);
  }
  template <class T> ostream& whole_number(T value) {
    char text[32];
    bool has_base = flags_ & showbase && value != 0;
    unsigned long bits = (make_unsigned_t<T>)value;
    if (flags_ & hex) {
      const char* format = flags_ & uppercase ? (has_base ? "0X%lX" : "%lX") : (has_base ? "0x%lx" : "%lx");
      return padded(text, snprintf(text, 32, format, bits), has_base ? 2 : 0);
    }
    if (flags_ & oct) return padded(text, snprintf(text, 32, has_base ? "0%lo" : "%lo", bits));
    if (is_unsigned_v<T>) return padded(text, snprintf(text, 32, "%lu", bits));
    return padded(text, snprintf(text, 32, flags_ & showpos ? "%+ld" : "%ld", (long)value), value < 0 || flags_ & showpos);
  }

 public:
  explicit ostream(int descriptor) : descriptor_(descriptor) {}
  ostream(const ostream&) = delete;
  ostream& write(const char* text, long length) {
    if (fail() || length == 0) return *this;
    if (descriptor_) __lab_write(descriptor_, text, length);
    else if (!text_) setstate(badbit);
    else if (written_ == text_->size()) text_->append(text, length);
    else text_->replace(written_, length, string(text, length));
    written_ += length;
    return *this;
  }
  ostream& put(char c) { return write(&c, 1); }
  ostream& flush() { return *this; }

  ostream& operator<<(double value) {
    char format[8] = "%";
    int at = 1, style = flags_ & floatfield;
    if (flags_ & showpos) format[at++] = '+';
    if (flags_ & showpoint) format[at++] = '#';
    format[at++] = '.';
    format[at++] = '*';
    format[at] = style == fixed ? 'f' : (flags_ & uppercase ? "GE" : "ge")[style == scientific];
    string text = __lab_formatted(format, (int)precision_, value);
    return padded(text.c_str(), text.size(), text[0] == '-' || text[0] == '+');
  }
  ostream& operator<<(float value) { return *this << (double)value; }
  ostream& operator<<(int value) { return whole_number(value); }
  ostream& operator<<(unsigned value) { return whole_number(value); }
  ostream& operator<<(short value) { return whole_number(value); }
  ostream& operator<<(unsigned short value) { return whole_number(value); }
  ostream& operator<<(long value) { return whole_number(value); }
  ostream& operator<<(unsigned long value) { return whole_number(value); }
  ostream& operator<<(long long value) { return whole_number(value); }
  ostream& operator<<(unsigned long long value) { return whole_number(value); }
  ostream& operator<<(bool value) { return flags_ & boolalpha ? *this << (value ? "true" : "false") : *this << (int)value; }
  ostream& operator<<(char c) { return padded(&c, 1); }
  ostream& operator<<(signed char c) { return *this << (char)c; }
  ostream& operator<<(unsigned char c) { return *this << (char)c; }
  ostream& operator<<(const char* text) { return text ? padded(text, strlen(text)) : (setstate(badbit), *this); }
  ostream& operator<<(const unsigned char* text) { return *this << (const char*)text; }
  ostream& operator<<(nullptr_t) { return *this << "nullptr"; }
  ostream& operator<<(const string& text) { return padded(text.c_str(), text.size()); }
  ostream& operator<<(ostream& (*manipulator)(ostream&)) { return manipulator(*this); }
  ostream& operator<<(ios_base& (*manipulator)(ios_base&)) { return manipulator(*this), *this; }
  ostream& operator<<(const void* pointer) { return *this << (pointer ? __lab_formatted("%p", pointer) : string("0")); }
};
ostream cout(1);
ostream cerr(2);
ostream clog(2);

ostream& endl(ostream& out) { return out.write("\n", 1); }
ostream& ends(ostream& out) { return out.put(0); }
ostream& flush(ostream& out) { return out; }
#define __LAB_MANIPULATOR(name, set, field) \
  ios_base& name(ios_base& stream) { return stream.setf(ios_base::set, ios_base::field), stream; }
#define __LAB_SWITCH(name) \
  __LAB_MANIPULATOR(name, name, name) \
  ios_base& no##name(ios_base& stream) { return stream.unsetf(ios_base::name), stream; }
__LAB_MANIPULATOR(dec, dec, basefield)
__LAB_MANIPULATOR(hex, hex, basefield)
__LAB_MANIPULATOR(oct, oct, basefield)
__LAB_MANIPULATOR(left, left, adjustfield)
__LAB_MANIPULATOR(right, right, adjustfield)
__LAB_MANIPULATOR(internal, internal, adjustfield)
__LAB_MANIPULATOR(fixed, fixed, floatfield)
__LAB_MANIPULATOR(scientific, scientific, floatfield)
ios_base& defaultfloat(ios_base& stream) { return stream.unsetf(ios_base::floatfield), stream; }
__LAB_SWITCH(boolalpha)
__LAB_SWITCH(showbase)
__LAB_SWITCH(showpoint)
__LAB_SWITCH(showpos)
__LAB_SWITCH(uppercase)
__LAB_SWITCH(unitbuf)

#define __LAB_SETTING(name, T, method) \
  struct __lab_##name { T value; }; \
  __lab_##name name(T value) { return {value}; } \
  ostream& operator<<(ostream& out, __lab_##name setting) { return out.method(setting.value), out; }
__LAB_SETTING(setw, int, width)
__LAB_SETTING(setprecision, int, precision)
__LAB_SETTING(setfill, char, fill)
__LAB_SETTING(setiosflags, int, setf)
__LAB_SETTING(resetiosflags, int, unsetf)

template <class T> class ostream_iterator {
  ostream* out_;
  const char* separator_;

 public:
  ostream_iterator(ostream& out, const char* separator = "") : out_(&out), separator_(separator) {}
  ostream_iterator& operator=(const T& value) { return *out_ << value << separator_, *this; }
  ostream_iterator& operator*() { return *this; }
  ostream_iterator& operator++() { return *this; }
  ostream_iterator& operator++(int) { return *this; }
};

}
