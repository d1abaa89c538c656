#pragma provides __cvta_* __isShared __isGlobal __isLocal __isConstant __nvvm_get_smem_pointer
// Conversions between generic pointers and the addresses of one space.

#define __LAB_SPACE(name, Name, space) \
  size_t __cvta_generic_to_##name(const void* pointer) { \
    size_t address; \
    asm("cvta.to." space ".u64 %0, %1;" : "=l"(address) : "l"(pointer)); \
    return address; \
  } \
  void* __cvta_##name##_to_generic(size_t address) { \
    void* pointer; \
    asm("cvta." space ".u64 %0, %1;" : "=l"(pointer) : "l"(address)); \
    return pointer; \
  } \
  unsigned __is##Name(const void* pointer) { \
    unsigned is_in; \
    asm("{ .reg .pred p; isspacep." space " p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(is_in) : "l"(pointer)); \
    return is_in; \
  }
__LAB_SPACE(global, Global, "global")
__LAB_SPACE(shared, Shared, "shared")
__LAB_SPACE(local, Local, "local")
__LAB_SPACE(constant, Constant, "const")

unsigned __nvvm_get_smem_pointer(const void* pointer) { return __cvta_generic_to_shared(pointer); }
