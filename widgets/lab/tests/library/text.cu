// Strings and streams.
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>
using namespace std;

struct Point {
  int x, y;
};
ostream& operator<<(ostream& out, const Point& point) { return out << '(' << point.x << ", " << point.y << ')'; }
enum Colour { red, green };

int main() {
  string text = "warp", empty;
  text += text;
  text = "<" + text + '>' + to_string(32) + to_string(0.5f) + string(2, '!');
  cout << text << ' ' << text.size() << ' ' << text.substr(1, 4) << empty << empty.empty() << endl;
  cout << text.find("arp") << ' ' << text.rfind("arp") << ' ' << (text.find('z') == string::npos) << ' '
       << text.find_last_not_of("!0") << ' ' << text.find_first_of("0123") << '\n';
  text.replace(1, 4, "block").insert(0, "a").erase(7, 4);
  text.erase(text.begin());
  cout << text << ' ' << (text < "a") << (text == "b") << ("b" != text) << '\n';
  cout << stoi(" 42x") << ' ' << stod("1e-3") << ' ' << stoul("ff", nullptr, 16) << '\n';

  cout << 1.0 / 3 << ' ' << 1e10f << ' ' << 100000.0 << ' ' << -7L << ' ' << true << ' ' << green << ' ' << Point{1, 2} << '\n';
  cout << fixed << setprecision(2) << 3.14159 << ' ' << scientific << 1234.5 << ' ' << defaultfloat << 1234.5 << '\n';
  cout << setw(6) << 42 << '|' << left << setw(6) << "ab" << '|' << setfill('0') << internal << setw(6) << -42 << '\n';
  cout << hex << 255 << ' ' << -1 << ' ' << showbase << uppercase << 255 << dec << ' ' << boolalpha << false << ' ' << showpos << 1 << noshowpos << '\n';
  cout << (unsigned char)65 << (short)-3 << ' ' << ~0ull << ' ' << (void*)nullptr << flush << '\n';

  ostringstream out;
  out << "n=" << 12 << ' ' << 1.5;
  cout << out.str() << '\n';
  istringstream in("7 2.5 word\nsecond line\nx");
  int whole;
  double fraction;
  string word, line;
  in >> whole >> fraction >> word;
  in.ignore();
  getline(in, line);
  cout << whole << fraction << word << line << bool(in >> whole) << '\n';
  stringstream words("a bc d");
  vector<string> all{istream_iterator<string>(words), istream_iterator<string>()};
  cout << all.size() << all[1] << '\n';
  ifstream file("no such file");
  if (!file) cout << file.is_open() << '\n';
  const exception& error = out_of_range("too far");
  cout << error.what() << '\n';
}
