#pragma provides cudaFunc* cudaOccupancy* cudaSharedmem* cudaSharedMem* cudaDeviceSetCacheConfig cudaDeviceSetSharedMemConfig cudaLaunchAttribute* cudaLaunchConfig_t cudaLaunchKernelEx* cudaAccess* cudaClusterScheduling* cudaStreamAttr* cudaStreamSetAttribute
#pragma needs runtime_device.h
// The attributes of kernels, launches and streams, and occupancy.

enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout = 9,
  cudaFuncAttributeNonPortableClusterSizeAllowed = 14,
  cudaFuncAttributeClusterSchedulingPolicyPreference = 15,
};
enum cudaClusterSchedulingPolicy {
  cudaClusterSchedulingPolicyDefault,
  cudaClusterSchedulingPolicySpread,
  cudaClusterSchedulingPolicyLoadBalancing,
};
enum cudaSharedCarveout { cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1 = 0, cudaSharedmemCarveoutMaxShared = 100 };
enum cudaFuncCache { cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual };
enum cudaSharedMemConfig { cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte };

struct cudaFuncAttributes {
  // `__lab_describe_kernel` fills these five.
  size_t sharedSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, maxDynamicSharedSizeBytes;
  int ptxVersion, binaryVersion, preferredShmemCarveout;
  size_t constSizeBytes;
};

cudaError_t __lab_describe_kernel(const void* kernel, size_t* shared, size_t* local, int* threads, int* registers, int* dynamic);
cudaError_t __lab_allow_shared(const void* kernel, int bytes);
cudaError_t __lab_allow_large_clusters(const void* kernel, bool is_allowed);
cudaError_t __lab_occupancy(int* blocks, const void* kernel, int threads, size_t shared);

template <class T> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* out, T kernel) {
  out->ptxVersion = out->binaryVersion = 90;
  out->preferredShmemCarveout = cudaSharedmemCarveoutDefault;
  out->constSizeBytes = 0;
  return __lab_describe_kernel((const void*)kernel, &out->sharedSizeBytes, &out->localSizeBytes, &out->maxThreadsPerBlock,
                               &out->numRegs, &out->maxDynamicSharedSizeBytes);
}
template <class T> cudaError_t cudaFuncSetAttribute(T kernel, cudaFuncAttribute attribute, int value) {
  if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) return __lab_allow_large_clusters((const void*)kernel, value != 0);
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  return __lab_allow_shared((const void*)kernel, value);
}
template <class T> cudaError_t cudaFuncSetCacheConfig(T kernel, cudaFuncCache preference) { return cudaSuccess; }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) { return cudaSuccess; }
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) { return cudaSuccess; }

template <class T> cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, T kernel, int threads, size_t shared) {
  return __lab_occupancy(blocks, (const void*)kernel, threads, shared);
}
// The largest block of those that put the most threads on an SM, and a grid that fills the device with them.
template <class T, class F>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* grid, int* block, T kernel, F shared_for, int most = 0) {
  int best = 0, blocks = 0;
  *grid = *block = 0;
  if (most <= 0 || most > 1024) most = 1024;
  for (int threads = most; threads > 0; threads = (threads - 1) / 32 * 32) {
    cudaError_t error = __lab_occupancy(&blocks, (const void*)kernel, threads, shared_for(threads));
    if (error != cudaSuccess) return error;
    if (blocks * threads > best) {
      best = blocks * threads;
      *block = threads;
      *grid = blocks * __lab_attribute(cudaDevAttrMultiProcessorCount);
    }
  }
  return cudaSuccess;
}
struct __lab_fixed_bytes {
  size_t bytes;
  size_t operator()(int threads) const { return bytes; }
};
template <class T> cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid, int* block, T kernel, size_t shared = 0, int most = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid, block, kernel, __lab_fixed_bytes{shared}, most);
}

enum cudaAccessProperty { cudaAccessPropertyNormal, cudaAccessPropertyStreaming, cudaAccessPropertyPersisting };
struct cudaAccessPolicyWindow {
  void* base_ptr;
  size_t num_bytes;
  float hitRatio;
  cudaAccessProperty hitProp, missProp;
};
enum cudaLaunchAttributeID {
  cudaLaunchAttributeIgnore = 0,
  cudaLaunchAttributeAccessPolicyWindow = 1,
  cudaStreamAttributeAccessPolicyWindow = 1,
  cudaLaunchAttributeCooperative = 2,
  cudaLaunchAttributeClusterDimension = 4,
  cudaLaunchAttributeClusterSchedulingPolicyPreference = 5,
  cudaLaunchAttributeProgrammaticStreamSerialization = 6,
  cudaLaunchAttributePriority = 8,
};
union cudaLaunchAttributeValue {
  cudaAccessPolicyWindow accessPolicyWindow;
  int cooperative;
  uint3 clusterDim;
  cudaClusterSchedulingPolicy clusterSchedulingPolicyPreference;
  int programmaticStreamSerializationAllowed;
  int priority;
};
typedef cudaLaunchAttributeID cudaStreamAttrID;
typedef cudaLaunchAttributeValue cudaStreamAttrValue;
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID id, const cudaStreamAttrValue* value) { return cudaSuccess; }

struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  cudaLaunchAttributeValue val;
};
struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute* attrs;
  unsigned numAttrs;
};

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  bool is_cooperative = false;
  const uint3* cluster = nullptr;
  for (unsigned i = 0; i < config->numAttrs; i++) {
    const cudaLaunchAttributeValue& value = config->attrs[i].val;
    if (config->attrs[i].id == cudaLaunchAttributeCooperative) is_cooperative = value.cooperative != 0;
    if (config->attrs[i].id == cudaLaunchAttributeClusterDimension) cluster = &value.clusterDim;
  }
  return __lab_enqueue_kernel(kernel, &config->gridDim, &config->blockDim, arguments, config->dynamicSmemBytes, config->stream,
                              is_cooperative, cluster);
}
template <class... Parameters> cudaError_t __lab_launch_with(const cudaLaunchConfig_t* config, const void* kernel, Parameters... values) {
  void* arguments[] = {(void*)&values..., nullptr};
  return cudaLaunchKernelExC(config, kernel, arguments);
}
template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...), Arguments... values) {
  return __lab_launch_with(config, (const void*)kernel, static_cast<Parameters>(values)...);
}
