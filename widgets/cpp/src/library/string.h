#pragma provides string to_string stoi stol stoll stoul stoull stof stod
#pragma only_with std
#pragma needs allocator.h iterator.h libc_io.h
// <string>. The characters always lie on the heap, so that a string can be moved as bytes.

namespace std {

class string {
  // An empty string with no room points at a literal, and never writes there.
  char* text_ = (char*)"";
  size_t length_ = 0, room_ = 0;

  void __check(size_t index) const {
    if (index >= length_) __lab_throw("out_of_range", "string::at: the index is not less than the size");
  }
  // How many of `count` characters from `at` there are.
  size_t within(size_t at, size_t count) const {
    if (at > length_) __lab_throw("out_of_range", "string: the position is past the end");
    return count < length_ - at ? count : length_ - at;
  }
  void set_length(size_t length) {
    length_ = length;
    if (room_) text_[length] = 0;
  }
  // Searches from `at` in steps of 1 or -1, for a character that is among some, or is not.
  size_t scan(const string& among, size_t at, long step, bool is_wanted) const {
    if (step < 0 && at >= length_) at = length_ - 1;
    for (; at < length_; at += step)
      if ((memchr(among.text_, text_[at], among.length_) != nullptr) == is_wanted) return at;
    return npos;
  }

 public:
  static constexpr size_t npos = ~0ul;
  __LAB_SEQUENCE(char, text_, length_)
  string() {}
  string(const char* text) { append(text, strlen(text)); }
  string(const char* text, size_t length) { append(text, length); }
  string(size_t count, char c) { append(count, c); }
  string(initializer_list<char> characters) { append(characters.begin(), characters.size()); }
  string(const string& other) { append(other.text_, other.length_); }
  string(const string& other, size_t at, size_t count = npos) { append(other.text_ + at, other.within(at, count)); }
  template <class I, class = enable_if_t<!is_integral_v<I>>> string(I first, I last) {
    for (; first != last; ++first) push_back(*first);
  }
  string(string&& other) { swap(other); }
  ~string() {
    if (room_) __lab_delete(text_, 0);
  }
  string& operator=(string other) { return swap(other), *this; }
  string& operator=(char c) { return *this = string(1, c); }
  string& assign(const string& other) { return *this = other; }
  string& assign(const char* text, size_t length) { return *this = string(text, length); }
  string& assign(size_t count, char c) { return *this = string(count, c); }
  void swap(string& other) {
    std::swap(text_, other.text_);
    std::swap(length_, other.length_);
    std::swap(room_, other.room_);
  }

  const char* c_str() const { return text_; }
  size_t length() const { return length_; }
  size_t capacity() const { return room_; }
  void reserve(size_t room) {
    if (room <= room_) return;
    if (room > npos / 2) __lab_throw("length_error", "string: the length is too great");
    char* moved = (char*)memcpy(__lab_new(room + 1, 0), text_, length_ + 1);
    if (room_) __lab_delete(text_, 0);
    text_ = moved;
    room_ = room;
  }
  void clear() { set_length(0); }
  void resize(size_t length, char c = 0) {
    if (length > length_) append(length - length_, c); else set_length(length);
  }

  string& append(const char* text, size_t length) {
    if (length == 0) return *this;
    if (length > room_ - length_) {
      // The new characters may be this string's own, so the old memory must outlive the copy.
      string grown;
      grown.reserve(length_ + (length > length_ ? length : length_));
      grown.append(text_, length_).append(text, length);
      swap(grown);
    } else {
      memmove(text_ + length_, text, length);
      set_length(length_ + length);
    }
    return *this;
  }
  string& append(size_t count, char c) {
    if (count == 0) return *this;
    if (count > room_ - length_) reserve(count > npos / 2 ? count : length_ + (count > length_ ? count : length_));
    memset(text_ + length_, c, count);
    set_length(length_ + count);
    return *this;
  }
  string& append(const char* text) { return append(text, strlen(text)); }
  string& append(const string& other) { return append(other.text_, other.length_); }
  string& operator+=(const string& other) { return append(other.text_, other.length_); }
  string& operator+=(const char* text) { return append(text, strlen(text)); }
  string& operator+=(char c) { return append(1, c); }
  void push_back(char c) { append(1, c); }
  void pop_back() { erase(length_ - 1, 1); }
  string substr(size_t at = 0, size_t count = npos) const { return string(text_ + at, within(at, count)); }
  string& replace(size_t at, size_t count, const string& other) {
    size_t after = at + within(at, count);
    string result(text_, at);
    result.append(other).append(text_ + after, length_ - after);
    return swap(result), *this;
  }
  string& insert(size_t at, const string& other) { return replace(at, 0, other); }
  string& insert(size_t at, size_t count, char c) { return replace(at, 0, string(count, c)); }
  string& erase(size_t at = 0, size_t count = npos) {
    count = within(at, count);
    if (count) memmove(text_ + at, text_ + at + count, length_ - at - count);
    return set_length(length_ - count), *this;
  }
  // These are templates so that `erase(0)` means a position.
  template <class C> char* erase(C* first, const char* last) { return erase(first - text_, last - first), (char*)first; }
  template <class C> char* erase(C* at) { return erase(at, at + 1); }

  size_t find(const string& part, size_t at = 0) const {
    for (; at <= length_ && part.length_ <= length_ - at; at++)
      if (memcmp(text_ + at, part.text_, part.length_) == 0) return at;
    return npos;
  }
  size_t rfind(const string& part, size_t at = npos) const {
    if (part.length_ > length_) return npos;
    if (at > length_ - part.length_) at = length_ - part.length_;
    while (at != npos && memcmp(text_ + at, part.text_, part.length_) != 0) at--;
    return at;
  }
  size_t find(char c, size_t at = 0) const { return find_first_of(c, at); }
  size_t rfind(char c, size_t at = npos) const { return find_last_of(c, at); }
#define __LAB_STRING_SCAN(name, start, step, is_wanted) \
  size_t name(const string& among, size_t at = start) const { return scan(among, at, step, is_wanted); } \
  size_t name(char c, size_t at = start) const { return scan(string(1, c), at, step, is_wanted); }
  __LAB_STRING_SCAN(find_first_of, 0, 1, true)
  __LAB_STRING_SCAN(find_first_not_of, 0, 1, false)
  __LAB_STRING_SCAN(find_last_of, npos, -1, true)
  __LAB_STRING_SCAN(find_last_not_of, npos, -1, false)
  int compare(const string& other) const {
    int order = memcmp(text_, other.text_, length_ < other.length_ ? length_ : other.length_);
    return order ? order : (int)(length_ - other.length_);
  }
  int compare(size_t at, size_t count, const string& other) const { return substr(at, count).compare(other); }
};

string operator+(string a, const string& b) { return a += b, a; }
string operator+(string a, char b) { return a += b, a; }
string operator+(char a, const string& b) { return string(1, a) + b; }
bool operator==(const string& a, const string& b) { return a.compare(b) == 0; }
bool operator!=(const string& a, const string& b) { return a.compare(b) != 0; }
bool operator<(const string& a, const string& b) { return a.compare(b) < 0; }
bool operator>(const string& a, const string& b) { return a.compare(b) > 0; }
bool operator<=(const string& a, const string& b) { return a.compare(b) <= 0; }
bool operator>=(const string& a, const string& b) { return a.compare(b) >= 0; }

template <class... A> string __lab_formatted(const char* format, A... values) {
  string text(snprintf(nullptr, 0, format, values...), ' ');
  snprintf(text.data(), text.size() + 1, format, values...);
  return text;
}
string to_string(double value) { return __lab_formatted("%f", value); }
string to_string(int value) { return __lab_formatted("%d", value); }
string to_string(unsigned value) { return __lab_formatted("%u", value); }
string to_string(long value) { return __lab_formatted("%ld", value); }
string to_string(unsigned long value) { return __lab_formatted("%lu", value); }
string to_string(long long value) { return __lab_formatted("%lld", value); }
string to_string(unsigned long long value) { return __lab_formatted("%llu", value); }

// Reads a number as the C library does, and says where it ends.
template <class T> T __lab_parse(const char* text, char** end, int base) {
  if constexpr (is_unsigned_v<T>) return (T)strtoul(text, end, base);
  else if constexpr (is_integral_v<T>) return (T)strtol(text, end, base);
  else return (T)strtod(text, end);
}
template <class T> T __lab_number_in(const string& text, size_t* used, int base, const char* function) {
  char* end;
  T value = __lab_parse<T>(text.c_str(), &end, base);
  if (end == text.c_str()) __lab_throw("invalid_argument", function);
  if (used) *used = end - text.c_str();
  return value;
}
int stoi(const string& text, size_t* used = nullptr, int base = 10) {
  long value = __lab_number_in<long>(text, used, base, "stoi");
  if (value != (int)value) __lab_throw("out_of_range", "stoi");
  return (int)value;
}
long stol(const string& text, size_t* used = nullptr, int base = 10) { return __lab_number_in<long>(text, used, base, "stol"); }
long long stoll(const string& text, size_t* used = nullptr, int base = 10) { return __lab_number_in<long>(text, used, base, "stoll"); }
unsigned long stoul(const string& text, size_t* used = nullptr, int base = 10) { return __lab_number_in<size_t>(text, used, base, "stoul"); }
unsigned long long stoull(const string& text, size_t* used = nullptr, int base = 10) { return __lab_number_in<size_t>(text, used, base, "stoull"); }
float stof(const string& text, size_t* used = nullptr) { return __lab_number_in<float>(text, used, 10, "stof"); }
double stod(const string& text, size_t* used = nullptr) { return __lab_number_in<double>(text, used, 10, "stod"); }

}
