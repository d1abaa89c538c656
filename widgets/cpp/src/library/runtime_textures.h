#pragma provides cudaArray* cudaMallocArray cudaMalloc3D* cudaFreeArray cudaMemcpyToArray cudaMemcpy2DToArray cudaMemcpy2DFromArray cudaMemcpy3D* cudaExtent cudaPos cudaPitchedPtr make_cuda* cudaChannelFormat* cudaCreateChannelDesc cudaResource* cudaTextureDesc cudaCreateTextureObject cudaCreateSurfaceObject
#pragma needs runtime.h
// CUDA arrays, 3-D copies, and texture and surface objects. They load only with the host code that makes them.
//
// An array is plain rows in device memory, and an object is a pointer to a description there. Fetches follow the rules
// of the CUDA Programming Guide's "Texture Fetching", and the lab counts them as the global loads that they are here.

struct cudaExtent {
  size_t width, height, depth;
};
struct cudaPos {
  size_t x, y, z;
};
struct cudaPitchedPtr {
  void* ptr;
  size_t pitch, xsize, ysize;
};
cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) { return cudaExtent{width, height, depth}; }
cudaPos make_cudaPos(size_t x, size_t y, size_t z) { return cudaPos{x, y, z}; }
cudaPitchedPtr make_cudaPitchedPtr(void* pointer, size_t pitch, size_t width, size_t height) {
  return cudaPitchedPtr{pointer, pitch, width, height};
}
cudaError_t cudaMalloc3D(cudaPitchedPtr* out, cudaExtent extent) {
  out->xsize = extent.width;
  out->ysize = extent.height;
  return cudaMallocPitch(&out->ptr, &out->pitch, extent.width, extent.height * extent.depth);
}

enum cudaChannelFormatKind { cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat };
struct cudaChannelFormatDesc {
  int x, y, z, w;
  cudaChannelFormatKind f;
};

// The type of each of a texel's channels.
template <class T> struct __lab_channel { typedef decltype(T().x) type; };
template <> struct __lab_channel<float> { typedef float type; };
template <> struct __lab_channel<int> { typedef int type; };
template <> struct __lab_channel<unsigned> { typedef unsigned type; };
template <> struct __lab_channel<short> { typedef short type; };
template <> struct __lab_channel<unsigned short> { typedef unsigned short type; };
template <> struct __lab_channel<char> { typedef char type; };
template <> struct __lab_channel<unsigned char> { typedef unsigned char type; };

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return cudaChannelFormatDesc{x, y, z, w, kind};
}
template <class T> cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef typename __lab_channel<T>::type Channel;
  int bits = 8 * sizeof(Channel), count = sizeof(T) / sizeof(Channel);
  cudaChannelFormatKind kind = (Channel)-1 < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
  if ((Channel)0.5 != 0) kind = cudaChannelFormatKindFloat;
  return cudaChannelFormatDesc{bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
}
size_t __lab_texel_bytes(const cudaChannelFormatDesc& format) { return (format.x + format.y + format.z + format.w) / 8; }

struct cudaArray {
  char* data;
  cudaChannelFormatDesc format;
  size_t pitch;
  int size[3];
};
typedef cudaArray* cudaArray_t;
typedef const cudaArray* cudaArray_const_t;

cudaError_t cudaMalloc3DArray(cudaArray_t* out, const cudaChannelFormatDesc* format, cudaExtent extent, unsigned flags = 0) {
  cudaArray* array = *out = (cudaArray*)malloc(sizeof(cudaArray));
  array->format = *format;
  array->pitch = extent.width * __lab_texel_bytes(*format);
  array->size[0] = extent.width;
  array->size[1] = extent.height ? extent.height : 1;
  array->size[2] = extent.depth ? extent.depth : 1;
  return cudaMalloc(&array->data, array->pitch * array->size[1] * array->size[2]);
}
cudaError_t cudaMallocArray(cudaArray_t* out, const cudaChannelFormatDesc* format, size_t width, size_t height = 0, unsigned flags = 0) {
  return cudaMalloc3DArray(out, format, make_cudaExtent(width, height, 0));
}
cudaError_t cudaFreeArray(cudaArray_t array) {
  cudaError_t error = cudaFree(array ? array->data : nullptr);
  free(array);
  return error;
}
cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy(to->data + y * to->pitch + x, from, bytes, kind);
}
cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width, size_t height,
                                cudaMemcpyKind kind) {
  return cudaMemcpy2D(to->data + y * to->pitch + x, to->pitch, from, pitch, width, height, kind);
}
cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width, size_t height,
                                  cudaMemcpyKind kind) {
  return cudaMemcpy2D(to, pitch, from->data + y * from->pitch + x, from->pitch, width, height, kind);
}

struct cudaMemcpy3DParms {
  cudaArray_t srcArray;
  cudaPos srcPos;
  cudaPitchedPtr srcPtr;
  cudaArray_t dstArray;
  cudaPos dstPos;
  cudaPitchedPtr dstPtr;
  cudaExtent extent;
  cudaMemcpyKind kind;
};
// One slice of one side of a 3-D copy, from its position on.
cudaPitchedPtr __lab_slice(cudaArray_t array, cudaPitchedPtr memory, cudaPos position, size_t slice) {
  if (array) {
    memory = make_cudaPitchedPtr(array->data, array->pitch, array->size[0], array->size[1]);
    position.x *= __lab_texel_bytes(array->format);
  }
  memory.ptr = (char*)memory.ptr + ((position.z + slice) * memory.ysize + position.y) * memory.pitch + position.x;
  return memory;
}
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  cudaArray_t array = copy->srcArray ? copy->srcArray : copy->dstArray;
  size_t width = copy->extent.width * (array ? __lab_texel_bytes(array->format) : 1);
  cudaError_t error = cudaSuccess;
  for (size_t slice = 0; slice < copy->extent.depth && error == cudaSuccess; slice++) {
    cudaPitchedPtr to = __lab_slice(copy->dstArray, copy->dstPtr, copy->dstPos, slice);
    cudaPitchedPtr from = __lab_slice(copy->srcArray, copy->srcPtr, copy->srcPos, slice);
    error = cudaMemcpy2D(to.ptr, to.pitch, from.ptr, from.pitch, width, copy->extent.height, copy->kind);
  }
  return error;
}

enum cudaResourceType { cudaResourceTypeArray = 0, cudaResourceTypeLinear = 2, cudaResourceTypePitch2D = 3 };
struct __lab_array_resource {
  cudaArray_t array;
};
struct __lab_linear_resource {
  void* devPtr;
  cudaChannelFormatDesc desc;
  size_t sizeInBytes;
};
struct __lab_pitched_resource {
  void* devPtr;
  cudaChannelFormatDesc desc;
  size_t width, height, pitchInBytes;
};
union __lab_resource {
  __lab_array_resource array;
  __lab_linear_resource linear;
  __lab_pitched_resource pitch2D;
};
struct cudaResourceDesc {
  cudaResourceType resType;
  __lab_resource res;
};

enum cudaTextureAddressMode { cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder };
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
struct cudaTextureDesc {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode;
  int normalizedCoords;
};
struct __lab_texture {
  cudaArray array;
  cudaTextureDesc rules;
};
typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* out, const cudaResourceDesc* resource, const cudaTextureDesc* rules,
                                    const void* view) {
  __lab_note("the lab has no texture unit, so it counts a fetch as several global loads, which a GPU would not make");
  __lab_texture texture;
  texture.rules = *rules;
  if (resource->resType == cudaResourceTypeArray) {
    texture.array = *resource->res.array.array;
  } else if (resource->resType == cudaResourceTypeLinear) {
    const __lab_linear_resource& linear = resource->res.linear;
    int count = linear.sizeInBytes / __lab_texel_bytes(linear.desc);
    texture.array = cudaArray{(char*)linear.devPtr, linear.desc, linear.sizeInBytes, {count, 1, 1}};
  } else {
    const __lab_pitched_resource& rows = resource->res.pitch2D;
    texture.array = cudaArray{(char*)rows.devPtr, rows.desc, rows.pitchInBytes, {(int)rows.width, (int)rows.height, 1}};
  }
  if (texture.array.format.f == cudaChannelFormatKindFloat && texture.array.format.x != 32) __lab_unsupported("16-bit float textures");
  cudaError_t error = cudaMalloc((void**)out, sizeof(texture));
  return error != cudaSuccess ? error : cudaMemcpy((void*)*out, &texture, sizeof(texture), cudaMemcpyHostToDevice);
}
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* out, const cudaResourceDesc* resource) {
  cudaTextureDesc rules = {};
  return cudaCreateTextureObject(out, resource, &rules, nullptr);
}
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) { return cudaFree((void*)texture); }
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) { return cudaFree((void*)surface); }

// The texel that an index stands for along an axis, or -1 for the border. Only normalised coordinates wrap or mirror.
__device__ int __lab_texel_index(const __lab_texture* texture, int axis, int index) {
  int size = texture->array.size[axis];
  if (index >= 0 && index < size) return index;
  cudaTextureAddressMode mode = texture->rules.addressMode[axis];
  if (mode == cudaAddressModeBorder) return -1;
  if (mode == cudaAddressModeClamp || !texture->rules.normalizedCoords) return index < 0 ? 0 : size - 1;
  int period = mode == cudaAddressModeWrap ? size : 2 * size;
  index = (index % period + period) % period;
  return index < size ? index : period - 1 - index;
}

__device__ double __lab_channel_value(const __lab_texture* texture, int x, int y, int z, int channel) {
  const cudaArray& array = texture->array;
  int bits = array.format.x, texel = (bits + array.format.y + array.format.z + array.format.w) / 8;
  if (x < 0 || y < 0 || z < 0 || channel * bits / 8 >= texel) return 0;
  const char* at = array.data + ((size_t)z * array.size[1] + y) * array.pitch + x * texel + channel * bits / 8;
  if (array.format.f == cudaChannelFormatKindFloat) return *(const float*)at;
  long value = bits == 8 ? *(const unsigned char*)at : bits == 16 ? *(const unsigned short*)at : *(const unsigned*)at;
  long most = (1L << (array.format.f == cudaChannelFormatKindSigned ? bits - 1 : bits)) - 1;
  if (value > most) value -= 1L << bits;
  if (texture->rules.readMode == cudaReadModeElementType) return value;
  return value < -most ? -1.0 : (double)value / most;
}

// Fetches along the first `axes` axes, in one layer if there are fewer than three.
template <class T> __device__ T __lab_fetch(cudaTextureObject_t object, int axes, float x, float y, float z, int layer) {
  typedef typename __lab_channel<T>::type Channel;
  const __lab_texture* texture = (const __lab_texture*)object;
  bool is_linear = texture->rules.filterMode == cudaFilterModeLinear;
  int last_layer = texture->array.size[2] - 1;
  float place[3] = {x, y, z}, share[3] = {0, 0, 0};
  int low[3] = {0, 0, layer < 0 ? 0 : layer > last_layer ? last_layer : layer}, high[3] = {0, 0, 0};
  for (int axis = 0; axis < axes; axis++) {
    float at = place[axis] * (texture->rules.normalizedCoords ? texture->array.size[axis] : 1) - (is_linear ? 0.5f : 0.0f);
    int index = (int)floorf(at);
    // The hardware's weights have 8 bits after the point.
    if (is_linear) share[axis] = rintf((at - index) * 256) / 256;
    low[axis] = __lab_texel_index(texture, axis, index);
    if (is_linear) high[axis] = __lab_texel_index(texture, axis, index + 1);
  }
  T result;
  for (int channel = 0; channel < (int)(sizeof(T) / sizeof(Channel)); channel++) {
    double sum = 0;
    for (int corner = 0; corner < (is_linear ? 1 << axes : 1); corner++) {
      double weight = 1;
      for (int axis = 0; axis < axes; axis++) weight *= corner >> axis & 1 ? share[axis] : 1 - share[axis];
      if (weight == 0) continue;
      sum += weight * __lab_channel_value(texture, corner & 1 ? high[0] : low[0], corner & 2 ? high[1] : low[1],
                                          corner & 4 ? high[2] : low[2], channel);
    }
    ((Channel*)&result)[channel] = (Channel)sum;
  }
  return result;
}

template <class T> __device__ T tex1D(cudaTextureObject_t texture, float x) { return __lab_fetch<T>(texture, 1, x, 0, 0, 0); }
template <class T> __device__ T tex2D(cudaTextureObject_t texture, float x, float y) { return __lab_fetch<T>(texture, 2, x, y, 0, 0); }
template <class T> __device__ T tex3D(cudaTextureObject_t texture, float x, float y, float z) {
  return __lab_fetch<T>(texture, 3, x, y, z, 0);
}
template <class T> __device__ T tex2DLayered(cudaTextureObject_t texture, float x, float y, int layer) {
  return __lab_fetch<T>(texture, 2, x, y, 0, layer);
}
template <class T> __device__ T tex1Dfetch(cudaTextureObject_t object, int x) {
  typedef typename __lab_channel<T>::type Channel;
  const __lab_texture* texture = (const __lab_texture*)object;
  T result;
  for (int channel = 0; channel < (int)(sizeof(T) / sizeof(Channel)); channel++)
    ((Channel*)&result)[channel] = (Channel)__lab_channel_value(texture, x < texture->array.size[0] ? x : -1, 0, 0, channel);
  return result;
}
// The largest coordinate chooses one of six faces. Filtering does not reach across their edges.
template <class T> __device__ T texCubemap(cudaTextureObject_t object, float x, float y, float z) {
  float largest = fmaxf(fabsf(x), fmaxf(fabsf(y), fabsf(z)));
  int face = fabsf(z) == largest ? 4 + (z < 0) : fabsf(y) == largest ? 2 + (y < 0) : x < 0;
  float s = face == 0 ? -z : face == 1 ? z : face == 5 ? -x : x, t = face == 2 ? z : face == 3 ? -z : -y;
  const __lab_texture* texture = (const __lab_texture*)object;
  float scale = texture->rules.normalizedCoords ? 0.5f : 0.5f * texture->array.size[0];
  return __lab_fetch<T>(object, 2, (s / largest + 1) * scale, (t / largest + 1) * scale, 0, face);
}

// The place of a surface's element, whose x is in bytes, or null for one outside that reads as zero.
template <class T> __device__ T* __lab_surface_at(cudaSurfaceObject_t surface, int x, int y, cudaSurfaceBoundaryMode mode) {
  const cudaArray& array = ((const __lab_texture*)surface)->array;
  int last_x = (int)(array.pitch - sizeof(T)), last_y = array.size[1] - 1;
  if (x < 0 || x > last_x || y < 0 || y > last_y) {
    if (mode == cudaBoundaryModeTrap) __trap();
    if (mode == cudaBoundaryModeZero) return nullptr;
  }
  return (T*)(array.data + (y < 0 ? 0 : y > last_y ? last_y : y) * array.pitch + (x < 0 ? 0 : x > last_x ? last_x : x));
}
template <class T>
__device__ void surf2Dwrite(T value, cudaSurfaceObject_t surface, int x, int y, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  T* at = __lab_surface_at<T>(surface, x, y, mode);
  if (at) *at = value;
}
template <class T>
__device__ void surf2Dread(T* out, cudaSurfaceObject_t surface, int x, int y, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
  T* at = __lab_surface_at<T>(surface, x, y, mode);
  *out = at ? *at : T();
}
