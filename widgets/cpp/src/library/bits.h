#pragma provides __ldg __ldca __ldcg __ldcs __ldcv __ldlu __stwb __stcg __stcs __stwt __nanosleep __builtin_assume __builtin_expect __builtin_unreachable __syncthreads_or __syncthreads_and __ffs __ffsll __mul24 __umul24 __sad __usad __hadd __uhadd __rhadd __funnelshift_* __byte_perm __dp4a __match_all_sync __double2hiint __double2loint __hiloint2double
// The functions of kernels that work on bits and threads, and can be written with others.

// Cache hints change neither results nor counts.
template <class T> T __ldg(const T* from) { return *from; }
template <class T> T __ldca(const T* from) { return *from; }
template <class T> T __ldcs(const T* from) { return *from; }
template <class T> T __ldlu(const T* from) { return *from; }
template <class T> T __ldcg(const T* from) { return *from; }
template <class T> T __ldcv(const T* from) { return *from; }
template <class T, class V> void __stwb(T* to, V value) { *to = value; }
template <class T, class V> void __stcg(T* to, V value) { *to = value; }
template <class T, class V> void __stcs(T* to, V value) { *to = value; }
template <class T, class V> void __stwt(T* to, V value) { *to = value; }

void __nanosleep(unsigned) {}
void __builtin_assume(bool) {}
void __builtin_unreachable() { __trap(); }
long __builtin_expect(long value, long) { return value; }

int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }
template <class T> unsigned __match_all_sync(unsigned mask, T value, int* are_all_same) {
  *are_all_same = __all_sync(mask, __match_any_sync(mask, value) == (mask & __activemask()));
  return *are_all_same ? mask : 0;
}

int __ffs(int x) { return x ? __builtin_ctz(x) + 1 : 0; }
int __ffsll(long long x) { return x ? __builtin_ctzll(x) + 1 : 0; }
int __mul24(int a, int b) { return (a << 8 >> 8) * (b << 8 >> 8); }
unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
unsigned __sad(int a, int b, unsigned c) { return max(a, b) - min(a, b) + c; }
unsigned __usad(unsigned a, unsigned b, unsigned c) { return max(a, b) - min(a, b) + c; }
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned n) { return ((size_t)high << 32 | low) << n % 32 >> 32; }
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned n) { return ((size_t)high << 32 | low) >> n % 32; }
unsigned __byte_perm(unsigned low, unsigned high, unsigned choice) {
  unsigned out = 0;
  for (int i = 0; i < 4; i++) out |= (((size_t)high << 32 | low) >> 8 * (choice >> 4 * i & 7) & 255) << 8 * i;
  return out;
}
int __dp4a(int a, int b, int sum) {
  for (int i = 0; i < 32; i += 8) sum += (char)(a >> i) * (char)(b >> i);
  return sum;
}
unsigned __dp4a(unsigned a, unsigned b, unsigned sum) {
  for (int i = 0; i < 32; i += 8) sum += (a >> i & 255) * (b >> i & 255);
  return sum;
}
int __hadd(int a, int b) { return ((long)a + b) >> 1; }
int __rhadd(int a, int b) { return ((long)a + b + 1) >> 1; }
unsigned __uhadd(unsigned a, unsigned b) { return ((size_t)a + b) >> 1; }
int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
int __double2loint(double x) { return __double_as_longlong(x); }
double __hiloint2double(int high, int low) { return __longlong_as_double((size_t)high << 32 | (unsigned)low); }
