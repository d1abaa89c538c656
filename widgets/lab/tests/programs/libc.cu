// The C library's corners. `libc.txt` is what this printed when it was compiled by g++ against glibc.
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int by_tens(const void* a, const void* b) { return *(const int*)a / 10 - *(const int*)b / 10; }
void last() { puts("at exit"); }

int main() {
  atexit(last);
  const char* whole[] = {"%d", "%5d|", "%-5d|", "%05d", "%+d", "% d", "%.3d", "%8.3d", "%.0d", "%u", "%x", "%#X", "%#o", "%hhd", "%hu"};
  int wholes[] = {0, 7, -42, 70000, -2147483647 - 1};
  for (int f = 0; f < 15; f++, puts(""))
    for (int i = 0; i < 5; i++, putchar(' ')) printf(whole[f], wholes[i]);
  const char* real[] = {"%f", "%.0f", "%#.0f", "%10.2f|", "%-10.2f|", "%+010.2f", "%e", "%.0E", "%g", "%.3g", "%#g", "%G", "%a", "%.2a"};
  double reals[] = {0.0, -0.0, 0.5, 2.5, -1234.5678, 1e-5, 999999.5, 1e21, 5e-324, INFINITY};
  for (int f = 0; f < 14; f++, puts(""))
    for (int i = 0; i < 10; i++, putchar(' '))
      if (f != 10 || i != 6) printf(real[f], reals[i]);
  printf("%ld %llu %zu %c|%3c|%s|%6s|%-6s|%.2s|%*d|%*d|%.*f|%%|%p\n", -(1L << 40), ~0ull, sizeof(long), 'a', 'b', "text", "ab", "ab",
         "abcd", 4, 1, -4, 2, 1, 0.25, (void*)0);
  char buffer[32];
  int length = snprintf(buffer, 5, "%d", 1234567);
  printf("%d %s %d\n", length, buffer, snprintf(nullptr, 0, "%5s", ""));

  printf("%d\n", rand());
  unsigned seeds[] = {0, 7, 2147483647u, 3000000000u};
  for (int i = 0; i < 4; i++) {
    srand(seeds[i]);
    for (int skip = 0; skip < 100; skip++) rand();
    printf("%d\n", rand());
  }
  printf("%d\n", rand_r(&seeds[1]));
  srand48(5);
  printf("%.12f\n", drand48());
  printf("%ld\n", lrand48());

  char* end;
  const char* numbers[] = {" -12abc", "0x1F", "017", "0x", "1.5e3x", ".5e", "inf", "99999999999999999999", "x"};
  for (int i = 0; i < 9; i++) {
    long number = strtol(numbers[i], &end, 0);
    printf("%ld [%s] %lu", number, end, strtoul(numbers[i], nullptr, 10));
    double value = strtod(numbers[i], &end);
    if (i != 1) printf(" %g [%s]", value, end);
    puts("");
  }
  int width;
  float scale;
  int found = sscanf("640x 1.5 name rest", "%dx%f %s", &width, &scale, buffer);
  printf("%d %d %g %s %d %d\n", found, width, scale, buffer, sscanf("x", "%d", &width), sscanf("", "%d", &width));

  strcat(strcpy(buffer, ",a,bc"), ",,def");
  printf("%zu %s %s %s\n", strlen(buffer), strchr(buffer, 'b'), strrchr(buffer, ','), strstr(buffer, "c,"));
  for (char* word = strtok(buffer, ","); word; word = strtok(nullptr, ",")) printf("%c%s ", toupper(word[0]), word + 1);
  printf("%d %d %d\n", strcmp("ab", "b") < 0, strncasecmp("ABx", "aby", 2), memcmp("b", "a", 1) > 0);
  int* items = (int*)realloc(calloc(2, sizeof(int)), 7 * sizeof(int));
  for (int i = 2; i < 7; i++) items[i] = i * 37 % 40;
  qsort(items, 7, sizeof(int), by_tens);
  for (int i = 0; i < 7; i++) printf("%d ", items[i]);
  puts("");
  free(items);
  exit(0);
}
