#pragma provides memcpy memset clock clock64
// A kernel's own forms of the C library's functions. A kernel that calls `f` gets `__lab_kernel_f`.

void* __lab_kernel_memcpy(void* to, const void* from, size_t n) {
  for (size_t i = 0; i < n; i++) ((char*)to)[i] = ((const char*)from)[i];
  return to;
}
void* __lab_kernel_memset(void* to, int byte, size_t n) {
  for (size_t i = 0; i < n; i++) ((char*)to)[i] = byte;
  return to;
}
long __lab_kernel_clock() { return (int)__lab_clock(); }
long long clock64() { return __lab_clock(); }
