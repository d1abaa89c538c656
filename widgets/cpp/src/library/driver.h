#pragma provides CUresult CUDA_SUCCESS CUDA_ERROR_* CUtensorMapDataType* CUtensorMapInterleave* CUtensorMapSwizzle* CUtensorMapL2promotion* CUtensorMapFloatOOBfill* CU_TENSOR_MAP_* cuTensorMap* PFN_cu* cuInit cuGetError* cuGetProcAddress* cuDriverGetVersion cuDeviceGet cuDeviceGetCount cuCtxSynchronize CUdevice CUdeviceptr CUdriverProcAddress* cudaGetDriverEntryPoint* cudaDriverEntryPoint*
#pragma needs runtime.h tensor_map.h
// The part of CUDA's driver interface that makes tensor maps. Numbers and texts are those of CUDA 13.0 on an H100.

#define __LAB_DRIVER_RESULTS(each) \
  each(CUDA_SUCCESS, 0, "no error") \
  each(CUDA_ERROR_INVALID_VALUE, 1, "invalid argument") \
  each(CUDA_ERROR_OUT_OF_MEMORY, 2, "out of memory") \
  each(CUDA_ERROR_NOT_INITIALIZED, 3, "initialization error") \
  each(CUDA_ERROR_DEINITIALIZED, 4, "driver shutting down") \
  each(CUDA_ERROR_NO_DEVICE, 100, "no CUDA-capable device is detected") \
  each(CUDA_ERROR_INVALID_DEVICE, 101, "invalid device ordinal") \
  each(CUDA_ERROR_INVALID_CONTEXT, 201, "invalid device context") \
  each(CUDA_ERROR_INVALID_HANDLE, 400, "invalid resource handle") \
  each(CUDA_ERROR_NOT_FOUND, 500, "named symbol not found") \
  each(CUDA_ERROR_ILLEGAL_ADDRESS, 700, "an illegal memory access was encountered") \
  each(CUDA_ERROR_ILLEGAL_INSTRUCTION, 715, "an illegal instruction was encountered") \
  each(CUDA_ERROR_MISALIGNED_ADDRESS, 716, "misaligned address") \
  each(CUDA_ERROR_LAUNCH_FAILED, 719, "unspecified launch failure") \
  each(CUDA_ERROR_NOT_SUPPORTED, 801, "operation not supported") \
  each(CUDA_ERROR_UNKNOWN, 999, "unknown error")
#define __LAB_RESULT_NUMBER(name, number, text) name = number,
#define __LAB_RESULT_NAME(name, number, text) case name: return *out = #name, CUDA_SUCCESS;
#define __LAB_RESULT_TEXT(name, number, text) case name: return *out = text, CUDA_SUCCESS;

enum CUresult { __LAB_DRIVER_RESULTS(__LAB_RESULT_NUMBER) };

CUresult cuGetErrorName(CUresult result, const char** out) {
  switch (result) { __LAB_DRIVER_RESULTS(__LAB_RESULT_NAME) }
  return *out = nullptr, CUDA_ERROR_INVALID_VALUE;
}
CUresult cuGetErrorString(CUresult result, const char** out) {
  switch (result) { __LAB_DRIVER_RESULTS(__LAB_RESULT_TEXT) }
  return *out = nullptr, CUDA_ERROR_INVALID_VALUE;
}

typedef int CUdevice;
typedef unsigned long long CUdeviceptr;

CUresult cuInit(unsigned flags) { return flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }
CUresult cuDriverGetVersion(int* version) { return *version = CUDA_VERSION, CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int* count) { return *count = 1, CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice* device, int number) { return number == 0 ? (*device = 0, CUDA_SUCCESS) : CUDA_ERROR_INVALID_DEVICE; }
CUresult cuCtxSynchronize() { return (CUresult)cudaDeviceSynchronize(); }

// Tensor maps.

enum CUtensorMapDataType {
  CU_TENSOR_MAP_DATA_TYPE_UINT8,
  CU_TENSOR_MAP_DATA_TYPE_UINT16,
  CU_TENSOR_MAP_DATA_TYPE_UINT32,
  CU_TENSOR_MAP_DATA_TYPE_INT32,
  CU_TENSOR_MAP_DATA_TYPE_UINT64,
  CU_TENSOR_MAP_DATA_TYPE_INT64,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
  CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
  CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ,
  CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN8B,
  CU_TENSOR_MAP_DATA_TYPE_16U4_ALIGN16B,
  CU_TENSOR_MAP_DATA_TYPE_16U6_ALIGN16B,
};
enum CUtensorMapInterleave { CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_INTERLEAVE_16B, CU_TENSOR_MAP_INTERLEAVE_32B };
enum CUtensorMapSwizzle {
  CU_TENSOR_MAP_SWIZZLE_NONE,
  CU_TENSOR_MAP_SWIZZLE_32B,
  CU_TENSOR_MAP_SWIZZLE_64B,
  CU_TENSOR_MAP_SWIZZLE_128B,
  CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B,
  CU_TENSOR_MAP_SWIZZLE_128B_ATOM_32B_FLIP_8B,
  CU_TENSOR_MAP_SWIZZLE_128B_ATOM_64B,
};
enum CUtensorMapL2promotion {
  CU_TENSOR_MAP_L2_PROMOTION_NONE,
  CU_TENSOR_MAP_L2_PROMOTION_L2_64B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
};
enum CUtensorMapFloatOOBfill { CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA };
typedef CUtensorMapDataType CUtensorMapDataType_enum;
typedef CUtensorMapSwizzle CUtensorMapSwizzle_enum;

CUresult __lab_encode_tensor_map(CUtensorMap* map, const unsigned* settings, void* address, const cuuint64_t* shape,
                                 const cuuint64_t* strides, const cuuint32_t* box, const cuuint32_t* steps);
CUresult cuTensorMapReplaceAddress(CUtensorMap* map, void* address);

CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address, const cuuint64_t* shape,
                                const cuuint64_t* strides, const cuuint32_t* box, const cuuint32_t* steps,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                CUtensorMapFloatOOBfill fill) {
  const unsigned settings[] = {(unsigned)type, rank, (unsigned)interleave, (unsigned)swizzle, (unsigned)promotion, (unsigned)fill};
  return __lab_encode_tensor_map(map, settings, address, shape, strides, box, steps);
}

// Finding the driver's functions by name.

typedef decltype(&cuTensorMapEncodeTiled) PFN_cuTensorMapEncodeTiled, PFN_cuTensorMapEncodeTiled_v12000;
typedef decltype(&cuTensorMapReplaceAddress) PFN_cuTensorMapReplaceAddress, PFN_cuTensorMapReplaceAddress_v12000;
typedef decltype(&cuGetErrorName) PFN_cuGetErrorName, PFN_cuGetErrorName_v6000;
typedef decltype(&cuGetErrorString) PFN_cuGetErrorString, PFN_cuGetErrorString_v6000;

enum CUdriverProcAddress_flags {
  CU_GET_PROC_ADDRESS_DEFAULT,
  CU_GET_PROC_ADDRESS_LEGACY_STREAM,
  CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM,
};
enum CUdriverProcAddressQueryResult {
  CU_GET_PROC_ADDRESS_SUCCESS,
  CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND,
  CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT,
};
enum cudaGetDriverEntryPointFlags { cudaEnableDefault, cudaEnableLegacyStream, cudaEnablePerThreadDefaultStream };
enum cudaDriverEntryPointQueryResult {
  cudaDriverEntryPointSuccess,
  cudaDriverEntryPointSymbolNotFound,
  cudaDriverEntryPointVersionNotSufficent,
};

#define __LAB_ENTRY_POINT(function, since) \
  if (strcmp(name, #function) == 0) return version < since ? 2 : (*out = (void*)&function, 0);

// Gives a number of either enumeration of query results.
int __lab_find_entry_point(const char* name, void** out, int version) {
  *out = nullptr;
  __LAB_ENTRY_POINT(cuTensorMapEncodeTiled, 12000)
  __LAB_ENTRY_POINT(cuTensorMapReplaceAddress, 12000)
  __LAB_ENTRY_POINT(cuGetErrorName, 6000)
  __LAB_ENTRY_POINT(cuGetErrorString, 6000)
  __lab_note("of the driver's entry points, the lab has only those for tiled tensor maps and for the texts of errors");
  return 1;
}
CUresult cuGetProcAddress(const char* name, void** out, int version, cuuint64_t flags, CUdriverProcAddressQueryResult* result = nullptr) {
  const int found = __lab_find_entry_point(name, out, version);
  if (result) *result = (CUdriverProcAddressQueryResult)found;
  return CUDA_SUCCESS;
}
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** out, unsigned version, unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* result = nullptr) {
  const int found = __lab_find_entry_point(name, out, version);
  if (result) *result = (cudaDriverEntryPointQueryResult)found;
  return cudaSuccess;
}
cudaError_t cudaGetDriverEntryPoint(const char* name, void** out, unsigned long long flags, cudaDriverEntryPointQueryResult* result = nullptr) {
  return cudaGetDriverEntryPointByVersion(name, out, CUDA_VERSION, flags, result);
}
