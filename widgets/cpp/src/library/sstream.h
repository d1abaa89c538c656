#pragma provides cin istream iostream istream_iterator getline stringstream istringstream ostringstream fstream ifstream ofstream
#pragma only_with std
#pragma needs iostream.h
// <istream>, <sstream> and <fstream>. As in <stdio.h>, standard input is empty and no file opens.

namespace std {

// It derives from `ostream` so that a stream that does both needs no virtual base.
class istream : public ostream {
 protected:
  size_t read_ = 0;

 private:
  // Passes over spaces, and says whether there is anything to read.
  bool starts_item() {
    while (isspace(peek())) read_++;
    if (!good()) setstate(failbit);
    return good();
  }

 public:
  istream() : ostream(0) {}
  int peek() {
    if (!text_) __lab_note_no_input();
    if (good() && text_ && read_ < text_->size()) return (unsigned char)(*text_)[read_];
    if (good()) setstate(eofbit);
    return EOF;
  }
  int get() {
    int c = peek();
    if (c == EOF) setstate(failbit); else read_++;
    return c;
  }
  istream& get(char& c) {
    int next = get();
    if (next != EOF) c = (char)next;
    return *this;
  }
  istream& ignore(long count = 1, int last = EOF) {
    while (count-- > 0 && peek() != EOF && get() != last) {}
    return *this;
  }
  istream& read(char* to, long count) {
    for (long i = 0; i < count && good(); i++) get(to[i]);
    return *this;
  }
  long tellg() const { return fail() ? -1 : (long)read_; }
  istream& seekg(long offset, int origin = beg) {
    state_ &= ~eofbit;
    if (!text_) setstate(failbit); else read_ = offset + (origin == beg ? 0 : origin == cur ? read_ : text_->size());
    return *this;
  }

  istream& operator>>(char& c) { return starts_item() ? get(c) : *this; }
  istream& operator>>(string& word) {
    if (!starts_item()) return *this;
    for (word.clear(); peek() != EOF && !isspace(peek());) word += (char)get();
    return *this;
  }
  template <class T, class = enable_if_t<is_arithmetic_v<T>>> istream& operator>>(T& value) {
    if (!starts_item()) return *this;
    char *start = text_->data() + read_, *after;
    value = __lab_parse<T>(start, &after, flags_ & hex ? 16 : flags_ & oct ? 8 : 10);
    read_ += after - start;
    if (after == start) setstate(failbit); else peek();
    return *this;
  }
  istream& operator>>(ios_base& (*manipulator)(ios_base&)) { return manipulator(*this), *this; }
};
using iostream = istream;
istream cin;

istream& getline(istream& in, string& line, char last = '\n') {
  if (in.good()) line.clear();
  if (in.peek() == EOF) in.setstate(ios::failbit);
  while (in.peek() != EOF) {
    char c = (char)in.get();
    if (c == last) break;
    line += c;
  }
  return in;
}

class stringstream : public istream {
  bool appends_;

 public:
  explicit stringstream(const string& text = string(), int mode = 0) : appends_(mode & (ate | app)) {
    text_ = new string();
    str(text);
  }
  explicit stringstream(int mode) : stringstream(string(), mode) {}
  ~stringstream() { delete text_; }
  string str() const { return *text_; }
  void str(const string& text) {
    *text_ = text;
    read_ = 0;
    written_ = appends_ ? text.size() : 0;
  }
};
using istringstream = stringstream;
using ostringstream = stringstream;

struct fstream : istream {
  fstream() {}
  explicit fstream(const string& path, int mode = 0) { open(path); }
  void open(const string& path, int mode = 0) {
    __lab_note_no_input();
    setstate(failbit);
  }
  bool is_open() const { return false; }
  void close() { setstate(failbit); }
};
using ifstream = fstream;
using ofstream = fstream;

template <class T> class istream_iterator {
  istream* in_ = nullptr;
  T value_ = T();

 public:
  istream_iterator() {}
  istream_iterator(istream& in) : in_(&in) { ++*this; }
  const T& operator*() const { return value_; }
  istream_iterator& operator++() {
    if ((*in_ >> value_).fail()) in_ = nullptr;
    return *this;
  }
  bool operator==(const istream_iterator& other) const { return in_ == other.in_; }
  bool operator!=(const istream_iterator& other) const { return in_ != other.in_; }
};

}
