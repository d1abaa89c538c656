// Misuses the runtime in the way that its argument chooses. It prints what the call returned, the last error, and
// what a synchronisation and then a fresh allocation returned. `misuse.txt` is what it printed on an H100.
#include <cstdio>
#include <cstdlib>

__global__ void store(int* p) { if (p) p[threadIdx.x] = 1; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void refuse(int n) { if (n) __trap(); }
__device__ int table[4];
int ordinary[4];

cudaError_t attempt(int which) {
  int *device, *other, *pinned, *heap = (int*)malloc(256), number;
  float time;
  size_t size;
  void* pointer;
  cudaStream_t stream;
  cudaEvent_t first, second;
  cudaGraph_t graph;
  cudaMalloc(&device, 256);
  cudaMalloc(&other, 256);
  cudaMallocHost(&pinned, 256);
  cudaStreamCreate(&stream);
  cudaEventCreate(&first);
  cudaEventCreate(&second);
  void* arguments[] = {&device};
  switch (which) {
    case 0: return cudaMemcpy(device, heap, 256, cudaMemcpyHostToDevice);
    case 1: return cudaMemcpy(device, pinned, 260, cudaMemcpyHostToDevice);
    case 2: return cudaMemcpy(device, heap, 256, cudaMemcpyDeviceToHost);
    case 3: return cudaMemcpy(heap, device, 256, cudaMemcpyHostToDevice);
    case 4: return cudaMemcpy(device, other, 256, cudaMemcpyHostToDevice);
    case 5: return cudaMemcpy(device, other, 256, cudaMemcpyDeviceToHost);
    case 6: return cudaMemcpy(device, heap, 256, cudaMemcpyDeviceToDevice);
    case 7: return cudaMemcpy(device, pinned, 256, cudaMemcpyDeviceToDevice);
    case 8: return cudaMemcpy(device, pinned, 256, cudaMemcpyDeviceToHost);
    case 9: return cudaMemcpy(device, heap, 256, cudaMemcpyHostToHost);
    case 10: return cudaMemcpy(device, heap, 256, (cudaMemcpyKind)9);
    case 11: return cudaMemcpy(nullptr, heap, 256, cudaMemcpyHostToDevice);
    case 12: return cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice);
    case 13: return cudaMemset(heap, 0, 256);
    case 14: return cudaMemset(pinned, 0, 256);
    case 15: return cudaMemset(other, 0, 1 << 24);
    case 16: return cudaFree(heap);
    case 17: return cudaFree(pinned);
    case 18: return cudaFree(device + 1);
    case 19: cudaFree(device); return cudaFree(device);
    case 20: return cudaFree(nullptr);
    case 21: return cudaFreeHost(heap);
    case 22: return cudaFreeHost(device);
    case 23: cudaFree(device); return cudaMemcpy(device, heap, 256, cudaMemcpyHostToDevice);
    case 24: return cudaMalloc(&pointer, 1ull << 40);
    case 25: return cudaMalloc(&pointer, 0);
    case 26: return cudaMalloc((void**)nullptr, 16);
    case 27: store<<<1, 2048>>>(nullptr); return cudaPeekAtLastError();
    case 28: store<<<0, 32>>>(nullptr); return cudaPeekAtLastError();
    case 29: store<<<dim3(1, 65536), 32>>>(nullptr); return cudaPeekAtLastError();
    case 30: store<<<1, dim3(1, 1, 65)>>>(nullptr); return cudaPeekAtLastError();
    case 31: store<<<1, 32, 49153>>>(nullptr); return cudaPeekAtLastError();
    case 32: return cudaFuncSetAttribute(store, cudaFuncAttributeMaxDynamicSharedMemorySize, 232449);
    case 33: cudaFuncSetAttribute(store, cudaFuncAttributeMaxDynamicSharedMemorySize, 232448);
             store<<<1, 32, 232448>>>(nullptr); return cudaPeekAtLastError();
    case 34: bounded<<<1, 128>>>(); return cudaPeekAtLastError();
    case 35: store<<<1, 32>>>(heap); return cudaPeekAtLastError();
    case 36: store<<<1, 32>>>(pinned); return cudaPeekAtLastError();
    case 37: store<<<1, 32>>>((int*)((char*)device + 1)); return cudaPeekAtLastError();
    case 38: refuse<<<1, 1>>>(1); return cudaPeekAtLastError();
    case 39: return cudaMemcpyToSymbol(table, heap, 20);
    case 40: return cudaMemcpyToSymbol(ordinary, heap, 16);
    case 41: return cudaMemcpyToSymbol(device, heap, 8);
    case 42: return cudaMemcpyToSymbol(table, heap, 16, 0, cudaMemcpyDeviceToHost);
    case 43: return cudaGetSymbolSize(&size, ordinary);
    case 44: return cudaEventElapsedTime(&time, first, second);
    case 45: return cudaEventQuery(first);
    case 46: cudaEventCreateWithFlags(&first, cudaEventDisableTiming); cudaEventRecord(first); cudaEventRecord(second);
             cudaDeviceSynchronize(); return cudaEventElapsedTime(&time, first, second);
    case 47: return cudaEventRecord(nullptr);
    case 48: return cudaStreamDestroy(0);
    case 49: return cudaSetDevice(1);
    case 50: return cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 1);
    case 51: return cudaDeviceGetAttribute(&number, (cudaDeviceAttr)9999, 0);
    case 52: return cudaMemcpy2D(device, 16, heap, 32, 32, 4, cudaMemcpyHostToDevice);
    case 53: return cudaHostGetDevicePointer(&pointer, heap, 0);
    case 54: cudaHostRegister(heap, 256, 0); return cudaHostRegister(heap, 256, 0);
    case 55: return cudaHostUnregister(heap);
    case 56: return cudaLaunchCooperativeKernel((void*)store, dim3(100000), dim3(32), arguments);
    case 57: return cudaLaunchKernel((void*)ordinary, dim3(1), dim3(32), arguments, 0, 0);
    case 58: return cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);
    case 59: return cudaStreamEndCapture(stream, &graph);
    case 60: cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal); { cudaError_t error = cudaStreamSynchronize(stream);
             cudaStreamEndCapture(stream, &graph); return error; }
    case 61: return cudaMemPrefetchAsync(device, 256, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0, 0);
    case 62: return cudaMemcpy(pinned, heap, 256, cudaMemcpyHostToDevice);
    case 63: return cudaMemcpy(heap, pinned, 256, cudaMemcpyDeviceToHost);
    case 64: return cudaMemcpy(heap, ordinary, 16, cudaMemcpyHostToDevice);
    case 65: return cudaFreeAsync(device, stream);
  }
  exit(2);
}

int main(int argc, char** argv) {
  void* fresh;
  printf("%s", cudaGetErrorName(attempt(atoi(argv[1]))));
  printf(" %s", cudaGetErrorName(cudaGetLastError()));
  printf(" %s", cudaGetErrorName(cudaDeviceSynchronize()));
  printf(" %s\n", cudaGetErrorName(cudaMalloc(&fresh, 16)));
}
