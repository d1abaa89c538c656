// When objects are made, copied, moved and destroyed.
#include <cstdio>
#include <memory>
#include <string>
#include <utility>
#include <vector>

struct Noisy {
  int id;
  explicit Noisy(int id = 0) : id(id) { printf("+%d ", id); }
  Noisy(const Noisy& other) : id(other.id + 100) { printf("copy%d ", id); }
  Noisy(Noisy&& other) : id(other.id + 200) { printf("move%d ", id); }
  Noisy& operator=(const Noisy& other) {
    printf("%d=%d ", id, other.id);
    return *this;
  }
  ~Noisy() { printf("-%d ", id); }
  explicit operator bool() const { return id % 2; }
};
struct Pair {
  Noisy first{1}, second;
  Pair() : second(2) {}
};
struct Shape {
  virtual ~Shape() { printf("~Shape "); }
  virtual double area() const = 0;
  virtual const char* name() const { return "shape"; }
};
struct Tag {
  int tag = 7;
};
struct Square : Shape, Tag {
  double side;
  Noisy noisy{9};
  Square(double side) : side(side) {}
  ~Square() override { printf("~Square "); }
  double area() const override { return side * side; }
  const char* name() const override { return Shape::name() + 1; }
};
struct Tile : Square {
  using Square::Square;
  int extra = 3;
};
Noisy global(50);

Noisy named(int id) {
  Noisy result(id);
  return result;
}
int early(int n) {
  Noisy outer(10);
  for (int i = 0; i < 3; i++) {
    Noisy inner(20 + i);
    if (i == n) return i;
    if (i == 0) continue;
    break;
  }
  return -1;
}
int counter() {
  static int count = early(5);
  return ++count;
}

int main() {
  { Noisy a = named(3), b = a, c = std::move(a); b = c; }
  printf("\n");
  early(0), early(1);
  printf("\n");
  { Pair p, q = p; q = p; }
  printf("\n");
  { const Noisy& kept = Noisy(4); int id = Noisy(5).id; printf("%d,%d ", kept.id, id); }
  printf("\n");
  if (Noisy(6) && Noisy(7)) printf("both ");
  if (Noisy n(7); n) printf("odd ");
  { Noisy chosen = global.id > 9 ? Noisy(11) : named(12); Noisy array[2]; }
  printf("\n");
  Shape* shape = new Tile(1.5);
  Tag* tag = static_cast<Tile*>(shape);
  printf("%g %s %d %d ", shape->area(), shape->name(), tag->tag, static_cast<Tile*>(tag)->extra);
  delete shape;
  delete[] new Noisy[2];
  printf("\n");
  {
    std::vector<std::unique_ptr<Shape>> shapes;
    shapes.push_back(std::make_unique<Square>(2));
    printf("%g ", shapes[0]->area());
  }
  printf("\n");
  counter();
  printf("%d\n", counter());
}
