#pragma provides cudaDevAttr* cudaDeviceAttr cudaDeviceProp cudaDeviceGet* cudaDeviceSetLimit cudaDeviceCanAccessPeer cudaDeviceEnablePeerAccess cudaDeviceDisablePeerAccess cudaGetDevice* cudaSetDevice* cudaChooseDevice cudaComputeMode* cudaLimit* cudaDriverGetVersion cudaRuntimeGetVersion cudaProfiler* cudaCtxResetPersistingL2Cache
#pragma needs runtime.h
// The one device that a program sees, which is an H100. Fields that CUDA 13 dropped are kept, as tutorials use them.

enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock = 1,
  cudaDevAttrMaxBlockDimX = 2,
  cudaDevAttrMaxBlockDimY = 3,
  cudaDevAttrMaxBlockDimZ = 4,
  cudaDevAttrMaxGridDimX = 5,
  cudaDevAttrMaxGridDimY = 6,
  cudaDevAttrMaxGridDimZ = 7,
  cudaDevAttrMaxSharedMemoryPerBlock = 8,
  cudaDevAttrTotalConstantMemory = 9,
  cudaDevAttrWarpSize = 10,
  cudaDevAttrMaxPitch = 11,
  cudaDevAttrMaxRegistersPerBlock = 12,
  cudaDevAttrClockRate = 13,
  cudaDevAttrTextureAlignment = 14,
  cudaDevAttrGpuOverlap = 15,
  cudaDevAttrMultiProcessorCount = 16,
  cudaDevAttrKernelExecTimeout = 17,
  cudaDevAttrIntegrated = 18,
  cudaDevAttrCanMapHostMemory = 19,
  cudaDevAttrComputeMode = 20,
  cudaDevAttrSurfaceAlignment = 30,
  cudaDevAttrConcurrentKernels = 31,
  cudaDevAttrEccEnabled = 32,
  cudaDevAttrPciBusId = 33,
  cudaDevAttrPciDeviceId = 34,
  cudaDevAttrTccDriver = 35,
  cudaDevAttrMemoryClockRate = 36,
  cudaDevAttrGlobalMemoryBusWidth = 37,
  cudaDevAttrL2CacheSize = 38,
  cudaDevAttrMaxThreadsPerMultiProcessor = 39,
  cudaDevAttrAsyncEngineCount = 40,
  cudaDevAttrUnifiedAddressing = 41,
  cudaDevAttrPciDomainId = 50,
  cudaDevAttrTexturePitchAlignment = 51,
  cudaDevAttrComputeCapabilityMajor = 75,
  cudaDevAttrComputeCapabilityMinor = 76,
  cudaDevAttrStreamPrioritiesSupported = 78,
  cudaDevAttrGlobalL1CacheSupported = 79,
  cudaDevAttrLocalL1CacheSupported = 80,
  cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81,
  cudaDevAttrMaxRegistersPerMultiprocessor = 82,
  cudaDevAttrManagedMemory = 83,
  cudaDevAttrIsMultiGpuBoard = 84,
  cudaDevAttrMultiGpuBoardGroupID = 85,
  cudaDevAttrHostNativeAtomicSupported = 86,
  cudaDevAttrSingleToDoublePrecisionPerfRatio = 87,
  cudaDevAttrPageableMemoryAccess = 88,
  cudaDevAttrConcurrentManagedAccess = 89,
  cudaDevAttrComputePreemptionSupported = 90,
  cudaDevAttrCanUseHostPointerForRegisteredMem = 91,
  cudaDevAttrCooperativeLaunch = 95,
  cudaDevAttrMaxSharedMemoryPerBlockOptin = 97,
  cudaDevAttrHostRegisterSupported = 99,
  cudaDevAttrPageableMemoryAccessUsesHostPageTables = 100,
  cudaDevAttrDirectManagedMemAccessFromHost = 101,
  cudaDevAttrMaxBlocksPerMultiprocessor = 106,
  cudaDevAttrMaxPersistingL2CacheSize = 108,
  cudaDevAttrMaxAccessPolicyWindowSize = 109,
  cudaDevAttrReservedSharedMemoryPerBlock = 111,
  cudaDevAttrMemoryPoolsSupported = 115,
  cudaDevAttrClusterLaunch = 120,
};
enum cudaComputeMode { cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited, cudaComputeModeExclusiveProcess };

struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem;
  int maxThreadsDim[3];
  int maxGridSize[3];
  size_t sharedMemPerBlock;
  int regsPerBlock;
  int warpSize;
  size_t memPitch;
  int maxThreadsPerBlock;
  int clockRate;
  size_t totalConstMem;
  int major;
  int minor;
  size_t textureAlignment;
  size_t texturePitchAlignment;
  int deviceOverlap;
  int multiProcessorCount;
  int kernelExecTimeoutEnabled;
  int integrated;
  int canMapHostMemory;
  int computeMode;
  size_t surfaceAlignment;
  int concurrentKernels;
  int ECCEnabled;
  int pciBusID;
  int pciDeviceID;
  int pciDomainID;
  int tccDriver;
  int asyncEngineCount;
  int unifiedAddressing;
  int memoryClockRate;
  int memoryBusWidth;
  int l2CacheSize;
  int persistingL2CacheMaxSize;
  int maxThreadsPerMultiProcessor;
  int streamPrioritiesSupported;
  int globalL1CacheSupported;
  int localL1CacheSupported;
  size_t sharedMemPerMultiprocessor;
  int regsPerMultiprocessor;
  int managedMemory;
  int isMultiGpuBoard;
  int multiGpuBoardGroupID;
  int hostNativeAtomicSupported;
  int singleToDoublePrecisionPerfRatio;
  int pageableMemoryAccess;
  int concurrentManagedAccess;
  int computePreemptionSupported;
  int canUseHostPointerForRegisteredMem;
  int cooperativeLaunch;
  size_t sharedMemPerBlockOptin;
  int pageableMemoryAccessUsesHostPageTables;
  int directManagedMemAccessFromHost;
  int maxBlocksPerMultiProcessor;
  int accessPolicyMaxWindowSize;
  size_t reservedSharedMemPerBlock;
  int hostRegisterSupported;
  int memoryPoolsSupported;
  int clusterLaunch;
};

cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
int __lab_attribute(int attribute);

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* out, int device) {
  cudaError_t error = cudaSetDevice(device);
  if (error != cudaSuccess) return error;
  size_t unused;
  cudaMemGetInfo(&unused, &out->totalGlobalMem);
  strcpy(out->name, "NVIDIA H100 80GB HBM3");
  for (int axis = 0; axis < 3; axis++) {
    out->maxThreadsDim[axis] = __lab_attribute(cudaDevAttrMaxBlockDimX + axis);
    out->maxGridSize[axis] = __lab_attribute(cudaDevAttrMaxGridDimX + axis);
  }
  out->sharedMemPerBlock = __lab_attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  out->regsPerBlock = __lab_attribute(cudaDevAttrMaxRegistersPerBlock);
  out->warpSize = __lab_attribute(cudaDevAttrWarpSize);
  out->memPitch = __lab_attribute(cudaDevAttrMaxPitch);
  out->maxThreadsPerBlock = __lab_attribute(cudaDevAttrMaxThreadsPerBlock);
  out->clockRate = __lab_attribute(cudaDevAttrClockRate);
  out->totalConstMem = __lab_attribute(cudaDevAttrTotalConstantMemory);
  out->major = __lab_attribute(cudaDevAttrComputeCapabilityMajor);
  out->minor = __lab_attribute(cudaDevAttrComputeCapabilityMinor);
  out->textureAlignment = __lab_attribute(cudaDevAttrTextureAlignment);
  out->texturePitchAlignment = __lab_attribute(cudaDevAttrTexturePitchAlignment);
  out->deviceOverlap = __lab_attribute(cudaDevAttrGpuOverlap);
  out->multiProcessorCount = __lab_attribute(cudaDevAttrMultiProcessorCount);
  out->kernelExecTimeoutEnabled = __lab_attribute(cudaDevAttrKernelExecTimeout);
  out->integrated = __lab_attribute(cudaDevAttrIntegrated);
  out->canMapHostMemory = __lab_attribute(cudaDevAttrCanMapHostMemory);
  out->computeMode = __lab_attribute(cudaDevAttrComputeMode);
  out->surfaceAlignment = __lab_attribute(cudaDevAttrSurfaceAlignment);
  out->concurrentKernels = __lab_attribute(cudaDevAttrConcurrentKernels);
  out->ECCEnabled = __lab_attribute(cudaDevAttrEccEnabled);
  out->pciBusID = __lab_attribute(cudaDevAttrPciBusId);
  out->pciDeviceID = __lab_attribute(cudaDevAttrPciDeviceId);
  out->pciDomainID = __lab_attribute(cudaDevAttrPciDomainId);
  out->tccDriver = __lab_attribute(cudaDevAttrTccDriver);
  out->asyncEngineCount = __lab_attribute(cudaDevAttrAsyncEngineCount);
  out->unifiedAddressing = __lab_attribute(cudaDevAttrUnifiedAddressing);
  out->memoryClockRate = __lab_attribute(cudaDevAttrMemoryClockRate);
  out->memoryBusWidth = __lab_attribute(cudaDevAttrGlobalMemoryBusWidth);
  out->l2CacheSize = __lab_attribute(cudaDevAttrL2CacheSize);
  out->persistingL2CacheMaxSize = __lab_attribute(cudaDevAttrMaxPersistingL2CacheSize);
  out->maxThreadsPerMultiProcessor = __lab_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  out->streamPrioritiesSupported = __lab_attribute(cudaDevAttrStreamPrioritiesSupported);
  out->globalL1CacheSupported = __lab_attribute(cudaDevAttrGlobalL1CacheSupported);
  out->localL1CacheSupported = __lab_attribute(cudaDevAttrLocalL1CacheSupported);
  out->sharedMemPerMultiprocessor = __lab_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  out->regsPerMultiprocessor = __lab_attribute(cudaDevAttrMaxRegistersPerMultiprocessor);
  out->managedMemory = __lab_attribute(cudaDevAttrManagedMemory);
  out->isMultiGpuBoard = __lab_attribute(cudaDevAttrIsMultiGpuBoard);
  out->multiGpuBoardGroupID = __lab_attribute(cudaDevAttrMultiGpuBoardGroupID);
  out->hostNativeAtomicSupported = __lab_attribute(cudaDevAttrHostNativeAtomicSupported);
  out->singleToDoublePrecisionPerfRatio = __lab_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  out->pageableMemoryAccess = __lab_attribute(cudaDevAttrPageableMemoryAccess);
  out->concurrentManagedAccess = __lab_attribute(cudaDevAttrConcurrentManagedAccess);
  out->computePreemptionSupported = __lab_attribute(cudaDevAttrComputePreemptionSupported);
  out->canUseHostPointerForRegisteredMem = __lab_attribute(cudaDevAttrCanUseHostPointerForRegisteredMem);
  out->cooperativeLaunch = __lab_attribute(cudaDevAttrCooperativeLaunch);
  out->sharedMemPerBlockOptin = __lab_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  out->pageableMemoryAccessUsesHostPageTables = __lab_attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables);
  out->directManagedMemAccessFromHost = __lab_attribute(cudaDevAttrDirectManagedMemAccessFromHost);
  out->maxBlocksPerMultiProcessor = __lab_attribute(cudaDevAttrMaxBlocksPerMultiprocessor);
  out->accessPolicyMaxWindowSize = __lab_attribute(cudaDevAttrMaxAccessPolicyWindowSize);
  out->reservedSharedMemPerBlock = __lab_attribute(cudaDevAttrReservedSharedMemoryPerBlock);
  out->hostRegisterSupported = __lab_attribute(cudaDevAttrHostRegisterSupported);
  out->memoryPoolsSupported = __lab_attribute(cudaDevAttrMemoryPoolsSupported);
  out->clusterLaunch = __lab_attribute(cudaDevAttrClusterLaunch);
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) { return __lab_answer(count, 1); }
cudaError_t cudaGetDevice(int* device) { return __lab_answer(device, 0); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) { return __lab_answer(device, 0); }
cudaError_t cudaDriverGetVersion(int* version) { return __lab_answer(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return __lab_answer(version, CUDART_VERSION); }
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) { return __lab_answer(can, 0); }
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) { return cudaErrorInvalidDevice; }
cudaError_t cudaDeviceDisablePeerAccess(int peer) { return cudaErrorInvalidDevice; }
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = -5;
  return cudaSuccess;
}

// These settings change only a program's speed.
unsigned __lab_device_flags = cudaDeviceMapHost;
cudaError_t cudaSetDeviceFlags(unsigned flags) { return __lab_answer(&__lab_device_flags, flags | cudaDeviceMapHost); }
cudaError_t cudaGetDeviceFlags(unsigned* flags) { return __lab_answer(flags, __lab_device_flags); }
enum cudaLimit {
  cudaLimitStackSize,
  cudaLimitPrintfFifoSize,
  cudaLimitMallocHeapSize,
  cudaLimitDevRuntimeSyncDepth,
  cudaLimitDevRuntimePendingLaunchCount,
  cudaLimitMaxL2FetchGranularity,
  cudaLimitPersistingL2CacheSize,
};
size_t __lab_device_limits[7] = {1024, 8650752, 8388608, 0, 2048, 64, 9830400};
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) { return __lab_answer(&__lab_device_limits[limit], value); }
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) { return __lab_answer(value, __lab_device_limits[limit]); }
cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
