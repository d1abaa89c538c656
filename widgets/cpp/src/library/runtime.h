#pragma provides cuda* CUstream* CUevent* __lab_launch
#pragma needs libc.h runtime_errors.h
// The CUDA runtime's memory, streams, events and launches. A function with no body is a service.

struct CUstream_st;
struct CUevent_st;
typedef CUstream_st* cudaStream_t;
typedef CUstream_st* CUstream;
typedef CUevent_st* cudaEvent_t;

template <class T, class U> cudaError_t __lab_answer(T* out, U value) {
  *out = value;
  return cudaSuccess;
}

// Allocation.

cudaError_t __lab_allocate_device(void** pointer, size_t bytes);
cudaError_t __lab_allocate_pinned(void** pointer, size_t bytes);
cudaError_t __lab_allocate_managed(void** pointer, size_t bytes);
cudaError_t __lab_pinned_pointer(void** device, const void* host);
cudaError_t cudaFree(void* pointer);
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream);
cudaError_t cudaFreeHost(void* pointer);
cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags);
cudaError_t cudaHostUnregister(void* pointer);
cudaError_t cudaMemGetInfo(size_t* unused, size_t* total);

template <class T> cudaError_t cudaMalloc(T** pointer, size_t bytes) { return __lab_allocate_device((void**)pointer, bytes); }
template <class T> cudaError_t cudaMallocAsync(T** pointer, size_t bytes, cudaStream_t stream) {
  return __lab_allocate_device((void**)pointer, bytes);
}
template <class T> cudaError_t cudaMallocHost(T** pointer, size_t bytes, unsigned flags = 0) {
  return __lab_allocate_pinned((void**)pointer, bytes);
}
template <class T> cudaError_t cudaHostAlloc(T** pointer, size_t bytes, unsigned flags) {
  return __lab_allocate_pinned((void**)pointer, bytes);
}
template <class T> cudaError_t cudaMallocManaged(T** pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
  return __lab_allocate_managed((void**)pointer, bytes);
}
template <class T> cudaError_t cudaMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
  *pitch = (width + 511) / 512 * 512;
  return __lab_allocate_device((void**)pointer, *pitch * height);
}
template <class T> cudaError_t cudaHostGetDevicePointer(T** device, void* host, unsigned flags) {
  return __lab_pinned_pointer((void**)device, host);
}

enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged };
struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
  void* devicePointer;
  void* hostPointer;
};
cudaMemoryType __lab_memory_type(const void* pointer);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* out, const void* pointer) {
  out->type = __lab_memory_type(pointer);
  out->device = out->type == cudaMemoryTypeUnregistered ? cudaInvalidDeviceId : 0;
  out->devicePointer = out->type == cudaMemoryTypeUnregistered ? nullptr : (void*)pointer;
  out->hostPointer = out->type == cudaMemoryTypeDevice ? nullptr : (void*)pointer;
  return cudaSuccess;
}

// Copies and fills. Each is `height` rows of `width` bytes, whose starts are a pitch apart.

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault,
};
cudaError_t __lab_copy(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                       cudaMemcpyKind kind, cudaStream_t stream, bool is_async);
cudaError_t __lab_fill(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream, bool is_async);

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return __lab_copy(to, bytes, from, bytes, bytes, 1, kind, nullptr, false);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
  return __lab_copy(to, bytes, from, bytes, bytes, 1, kind, stream, true);
}
cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return __lab_copy(to, to_pitch, from, from_pitch, width, height, kind, nullptr, false);
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream = nullptr) {
  return __lab_copy(to, to_pitch, from, from_pitch, width, height, kind, stream, true);
}
cudaError_t cudaMemset(void* to, int value, size_t bytes) { return __lab_fill(to, bytes, value, bytes, 1, nullptr, false); }
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream = nullptr) {
  return __lab_fill(to, bytes, value, bytes, 1, stream, true);
}
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return __lab_fill(to, pitch, value, width, height, nullptr, false);
}
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream = nullptr) {
  return __lab_fill(to, pitch, value, width, height, stream, true);
}

// Symbols: variables that are `__device__`, `__constant__` or `__managed__`.

cudaError_t __lab_find_symbol(const void* symbol, void** address, size_t* bytes);
cudaError_t __lab_copy_symbol(const void* symbol, size_t offset, const void* other, size_t bytes, bool is_to_symbol,
                              cudaMemcpyKind kind, cudaStream_t stream, bool is_async);

template <class T> cudaError_t cudaGetSymbolAddress(void** address, const T& symbol) {
  size_t bytes;
  return __lab_find_symbol((const void*)&symbol, address, &bytes);
}
template <class T> cudaError_t cudaGetSymbolSize(size_t* bytes, const T& symbol) {
  void* address;
  return __lab_find_symbol((const void*)&symbol, &address, bytes);
}
template <class T>
cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return __lab_copy_symbol((const void*)&symbol, offset, from, bytes, true, kind, nullptr, false);
}
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t bytes, size_t offset = 0,
                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = nullptr) {
  return __lab_copy_symbol((const void*)&symbol, offset, from, bytes, true, kind, stream, true);
}
template <class T>
cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return __lab_copy_symbol((const void*)&symbol, offset, to, bytes, false, kind, nullptr, false);
}
template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t bytes, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = nullptr) {
  return __lab_copy_symbol((const void*)&symbol, offset, to, bytes, false, kind, stream, true);
}

// Hints about managed memory, in the forms of CUDA 12 and 13. They are checked, and change nothing.

enum cudaMemLocationType { cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost };
struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
};
enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly,
  cudaMemAdviseSetPreferredLocation,
  cudaMemAdviseUnsetPreferredLocation,
  cudaMemAdviseSetAccessedBy,
  cudaMemAdviseUnsetAccessedBy,
};
cudaError_t __lab_check_managed(const void* pointer, size_t bytes);

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device, cudaStream_t stream = nullptr) {
  return __lab_check_managed(pointer, bytes);
}
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream = nullptr) {
  return __lab_check_managed(pointer, bytes);
}
cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
  return __lab_check_managed(pointer, bytes);
}
cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
  return __lab_check_managed(pointer, bytes);
}
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes = 0, unsigned flags = cudaMemAttachSingle) {
  return __lab_check_managed(pointer, bytes);
}

// Streams and events.

cudaError_t cudaDeviceSynchronize();
cudaError_t cudaDeviceReset();
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t __lab_wait_for_event(cudaStream_t stream, cudaEvent_t event);
cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return cudaStreamCreateWithFlags(stream, flags);
}
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0) {
  return __lab_wait_for_event(stream, event);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);
cudaError_t __lab_record_event(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags = 0) { return cudaEventCreateWithFlags(event, flags); }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr) { return __lab_record_event(event, stream); }

// Work has always finished by the time that a program asks.
cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

typedef void (*cudaHostFn_t)(void* data);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void* data);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data);
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data, unsigned flags);

// Launches.

cudaError_t __lab_enqueue_kernel(const void* kernel, const dim3* grid, const dim3* block, void** arguments, size_t shared,
                                 cudaStream_t stream, bool is_cooperative, const uint3* cluster);

cudaError_t __lab_launch(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared, cudaStream_t stream) {
  return __lab_enqueue_kernel(kernel, &grid, &block, arguments, shared, stream, false, nullptr);
}
template <class T>
cudaError_t cudaLaunchKernel(T kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0, cudaStream_t stream = nullptr) {
  return __lab_enqueue_kernel((const void*)kernel, &grid, &block, arguments, shared, stream, false, nullptr);
}
template <class T>
cudaError_t cudaLaunchCooperativeKernel(T kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0,
                                        cudaStream_t stream = nullptr) {
  return __lab_enqueue_kernel((const void*)kernel, &grid, &block, arguments, shared, stream, true, nullptr);
}
