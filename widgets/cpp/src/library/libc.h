#pragma provides new delete malloc calloc realloc free aligned_alloc memalign posix_memalign mmap munmap exit _Exit _exit abort atexit getenv system errno strerror rand srand random srandom rand_r drand48 lrand48 srand48 atoi atol atoll atof strto* qsort bsearch memcpy memmove memset memcmp memchr strlen strnlen strcpy strncpy strcat strncat strdup strcmp strncmp strcasecmp strncasecmp strchr strrchr strstr strspn strcspn bzero isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit tolower toupper ssize_t off_t __sync_* __lab_*
// <stdlib.h>, <string.h> and <ctype.h>. A function with no body is a service, which the lab does itself.

typedef long ssize_t;
typedef long off_t;
int errno = 0;

// What compiled code and the C++ library call.
void* __lab_new(size_t bytes, int is_array);
void __lab_delete(void* pointer, int is_array);
size_t __lab_size_of_allocation(const void* pointer);
void __lab_write(int stream, const char* text, size_t length);
long __lab_nanoseconds();
int __lab_argument_count();
char** __lab_arguments();
// Adds a note to the report.
void __lab_note(const char* text);
// Stops the program, and says that the lab does not run this feature.
void __lab_unsupported(const char* feature);

void* malloc(size_t bytes);
void* calloc(size_t count, size_t size);
void* realloc(void* pointer, size_t bytes);
void free(void* pointer);
// Every allocation starts on a boundary of any size.
void* aligned_alloc(size_t alignment, size_t bytes) { return malloc(bytes); }
void* memalign(size_t alignment, size_t bytes) { return malloc(bytes); }
int posix_memalign(void** pointer, size_t alignment, size_t bytes) {
  *pointer = malloc(bytes);
  return *pointer ? 0 : ENOMEM;
}
void* mmap(void* address, size_t bytes, int protection, int flags, int file, off_t offset) {
  void* pointer = (flags & MAP_ANONYMOUS) ? calloc(bytes, 1) : nullptr;
  return pointer ? pointer : MAP_FAILED;
}
int munmap(void* pointer, size_t bytes) {
  free(pointer);
  return 0;
}

void exit(int status);
void _Exit(int status);
void _exit(int status) { _Exit(status); }
void abort();
int atexit(void (*handler)());
// A program has no environment, and starts no process.
char* getenv(const char* name) { return nullptr; }
int system(const char* command) { return command ? -1 : 0; }
char* strerror(int code) {
  switch (code) {
    case 0: return (char*)"Success";
    case ENOENT: return (char*)"No such file or directory";
    case ENOMEM: return (char*)"Cannot allocate memory";
    case EINVAL: return (char*)"Invalid argument";
    case ERANGE: return (char*)"Numerical result out of range";
  }
  return (char*)"Unknown error";
}

int rand();
void srand(unsigned seed);
long random() { return rand(); }
void srandom(unsigned seed) { srand(seed); }
int rand_r(unsigned* seed) {
  unsigned result = 0;
  for (int part = 0; part < 3; part++) {
    *seed = *seed * 1103515245u + 12345u;
    result = (result << 10) ^ (*seed >> 16) % (part == 0 ? 2048u : 1024u);
  }
  return (int)result;
}
unsigned long __lab_state48 = 0;
unsigned long __lab_next48() { return __lab_state48 = (__lab_state48 * 0x5deece66dul + 11) & 0xfffffffffffful; }
void srand48(long seed) { __lab_state48 = (unsigned long)(unsigned)seed << 16 | 0x330e; }
double drand48() { return __lab_next48() / 281474976710656.0; }
long lrand48() { return (long)(__lab_next48() >> 17); }

double strtod(const char* text, char** end);
long strtol(const char* text, char** end, int base);
unsigned long strtoul(const char* text, char** end, int base);
float strtof(const char* text, char** end) { return (float)strtod(text, end); }
long long strtoll(const char* text, char** end, int base) { return strtol(text, end, base); }
unsigned long long strtoull(const char* text, char** end, int base) { return strtoul(text, end, base); }
int atoi(const char* text) { return (int)strtol(text, nullptr, 10); }
long atol(const char* text) { return strtol(text, nullptr, 10); }
long long atoll(const char* text) { return strtol(text, nullptr, 10); }
double atof(const char* text) { return strtod(text, nullptr); }

int isdigit(int c) { return c >= '0' && c <= '9'; }
int islower(int c) { return c >= 'a' && c <= 'z'; }
int isupper(int c) { return c >= 'A' && c <= 'Z'; }
int isalpha(int c) { return islower(c) || isupper(c); }
int isalnum(int c) { return isalpha(c) || isdigit(c); }
int isxdigit(int c) { return isdigit(c) || ((c | 32) >= 'a' && (c | 32) <= 'f'); }
int isblank(int c) { return c == ' ' || c == '\t'; }
int isspace(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
int isprint(int c) { return c >= ' ' && c <= '~'; }
int isgraph(int c) { return c > ' ' && c <= '~'; }
int ispunct(int c) { return isgraph(c) && !isalnum(c); }
int iscntrl(int c) { return (c >= 0 && c < ' ') || c == 127; }
int tolower(int c) { return isupper(c) ? c + 32 : c; }
int toupper(int c) { return islower(c) ? c - 32 : c; }

void* memcpy(void* to, const void* from, size_t bytes);
void* memmove(void* to, const void* from, size_t bytes);
void* memset(void* to, int value, size_t bytes);
int memcmp(const void* a, const void* b, size_t bytes);
size_t strlen(const char* text);
void bzero(void* to, size_t bytes) { memset(to, 0, bytes); }
void* memchr(const void* bytes, int value, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (((const char*)bytes)[i] == (char)value) return (char*)bytes + i;
  return nullptr;
}
size_t strnlen(const char* text, size_t most) {
  size_t length = 0;
  while (length < most && text[length]) length++;
  return length;
}
char* strcpy(char* to, const char* from) { return (char*)memcpy(to, from, strlen(from) + 1); }
char* strncpy(char* to, const char* from, size_t count) {
  memset(to, 0, count);
  return (char*)memcpy(to, from, strnlen(from, count));
}
char* strcat(char* to, const char* from) {
  strcpy(to + strlen(to), from);
  return to;
}
char* strncat(char* to, const char* from, size_t most) {
  size_t end = strlen(to), length = strnlen(from, most);
  memcpy(to + end, from, length);
  to[end + length] = 0;
  return to;
}
char* strdup(const char* text) { return strcpy((char*)malloc(strlen(text) + 1), text); }
int strncmp(const char* a, const char* b, size_t most) {
  for (size_t i = 0; i < most; i++)
    if (a[i] != b[i] || !a[i]) return (unsigned char)a[i] - (unsigned char)b[i];
  return 0;
}
int strncasecmp(const char* a, const char* b, size_t most) {
  for (size_t i = 0; i < most; i++) {
    int difference = tolower((unsigned char)a[i]) - tolower((unsigned char)b[i]);
    if (difference || !a[i]) return difference;
  }
  return 0;
}
int strcmp(const char* a, const char* b) { return strncmp(a, b, ~0ul); }
int strcasecmp(const char* a, const char* b) { return strncasecmp(a, b, ~0ul); }
char* strchr(const char* text, int c) { return (char*)memchr(text, c, strlen(text) + 1); }
char* strrchr(const char* text, int c) {
  for (long i = (long)strlen(text); i >= 0; i--)
    if (text[i] == (char)c) return (char*)text + i;
  return nullptr;
}
char* strstr(const char* text, const char* part) {
  for (size_t length = strlen(part); strncmp(text, part, length) != 0; text++)
    if (!*text) return nullptr;
  return (char*)text;
}
size_t strspn(const char* text, const char* accepted) {
  size_t length = 0;
  while (text[length] && strchr(accepted, text[length])) length++;
  return length;
}
size_t strcspn(const char* text, const char* rejected) {
  size_t length = 0;
  while (text[length] && !strchr(rejected, text[length])) length++;
  return length;
}
char* __lab_next_token = nullptr;
char* strtok(char* text, const char* separators) {
  if (!text) text = __lab_next_token;
  text += strspn(text, separators);
  __lab_next_token = text + strcspn(text, separators);
  if (!*text) return nullptr;
  if (*__lab_next_token) *__lab_next_token++ = 0;
  return text;
}

// A merge sort, so that equal elements keep their order, as they do in glibc.
void __lab_merge_sort(char* items, char* spare, size_t count, size_t size, int (*compare)(const void*, const void*)) {
  if (count < 2) return;
  char *left = items, *middle = items + count / 2 * size, *right = middle, *end = items + count * size, *out = spare;
  __lab_merge_sort(left, spare, count / 2, size, compare);
  __lab_merge_sort(right, spare, count - count / 2, size, compare);
  for (; left < middle; out += size) {
    bool takes_right = right < end && compare(left, right) > 0;
    memcpy(out, takes_right ? right : left, size);
    if (takes_right) right += size; else left += size;
  }
  memcpy(items, spare, out - spare);
}
void qsort(void* items, size_t count, size_t size, int (*compare)(const void*, const void*)) {
  char* spare = (char*)malloc(count * size);
  __lab_merge_sort((char*)items, spare, count, size, compare);
  free(spare);
}
void* bsearch(const void* key, const void* items, size_t count, size_t size, int (*compare)(const void*, const void*)) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = (low + high) / 2;
    int order = compare(key, (const char*)items + middle * size);
    if (order == 0) return (char*)items + middle * size;
    if (order < 0) high = middle; else low = middle + 1;
  }
  return nullptr;
}

// GCC's atomic operations. `__lab_atomic_copy` is a `memcpy` that races with no kernel.
void __lab_atomic_copy(void* to, const void* from, size_t bytes);
// Takes back the race of a plain read that only gave a compare-and-swap its first guess.
void __lab_excuse_seed(const void* at);
template <class T> T __lab_atomic_load(T* at) {
  T value;
  __lab_atomic_copy(&value, at, sizeof(T));
  return value;
}
template <class T, class U> T __sync_lock_test_and_set(T* at, U value) {
  T old = __lab_atomic_load(at), replacement = (T)value;
  __lab_atomic_copy(at, &replacement, sizeof(T));
  return old;
}
template <class T, class U> T __sync_fetch_and_add(T* at, U value) { return __sync_lock_test_and_set(at, __lab_atomic_load(at) + value); }
template <class T, class U> T __sync_fetch_and_sub(T* at, U value) { return __sync_lock_test_and_set(at, __lab_atomic_load(at) - value); }
template <class T, class U> T __sync_fetch_and_and(T* at, U value) { return __sync_lock_test_and_set(at, __lab_atomic_load(at) & value); }
template <class T, class U> T __sync_fetch_and_or(T* at, U value) { return __sync_lock_test_and_set(at, __lab_atomic_load(at) | value); }
template <class T, class U> T __sync_fetch_and_xor(T* at, U value) { return __sync_lock_test_and_set(at, __lab_atomic_load(at) ^ value); }
template <class T, class U> T __sync_add_and_fetch(T* at, U value) { return __sync_fetch_and_add(at, value) + value; }
template <class T, class U, class V> T __sync_val_compare_and_swap(T* at, U expected, V value) {
  __lab_excuse_seed(at);
  T old = __lab_atomic_load(at);
  return old == (T)expected ? __sync_lock_test_and_set(at, value) : old;
}
