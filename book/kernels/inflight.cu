// A set number of warps on every SM sum 1 GiB, each thread asking for one float, four floats or
// four float4 before it waits. Median of 15.
#include "bench.cuh"

__device__ float total(float v) { return v; }
__device__ float total(float4 v) { return v.x + v.y + v.z + v.w; }

// ANCHOR: kernel
template <typename T, int LOADS>  // LOADS * sizeof(T) bytes in flight per thread
__global__ void sum_all(const T* in, float* out, int rounds) {
    size_t threads = gridDim.x * blockDim.x;
    size_t t = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
#pragma unroll 1
    for (int r = 0; r < rounds; r++) {
        T v[LOADS];
        for (int k = 0; k < LOADS; k++)  // ask for them all
            v[k] = in[(r * LOADS + k) * threads + t];
        for (int k = 0; k < LOADS; k++)  // and only then wait
            sum += total(v[k]);
    }
    out[t] = sum;
}
// ANCHOR_END: kernel

template <typename T, int LOADS>
void measure(const DeviceArray<float>& in) {
    auto kernel = sum_all<T, LOADS>;
    int bytes = LOADS * sizeof(T);
    for (int warps : {1, 2, 4, 8, 16, 32, 48, 64}) {
        int per_sm = (warps + 31) / 32, threads = 32 * warps / per_sm;
        if (resident_blocks(kernel, threads) < per_sm) {
            fprintf(stderr, "left out %d warps with %d bytes: an SM holds fewer\n", warps, bytes);
            continue;
        }
        int blocks = card().multiProcessorCount * per_sm;
        DeviceArray<float> out(blocks * threads);
        int rounds = GIB / bytes / out.size;
        size_t read = rounds * out.size * bytes;
        double ms = time_ms([&] { kernel<<<blocks, threads>>>((T*)in.data, out, rounds); });
        double expected = ramp_sum(read / sizeof(float));
        require(fabs(sum_of(out.to_host()) / expected - 1) < 1e-6, "the sum");
        printf("%d,%d,%.0f\n", warps, bytes, gb_per_s(read, ms));
    }
}

int main() {
    DeviceArray<float> in(GIB / sizeof(float));
    fill_ramp(in);
    puts("warps,bytes,gb_per_s");
    measure<float, 1>(in);
    measure<float, 4>(in);
    measure<float4, 4>(in);
}

// LAB kernel: sum_all<float, 4>
// LAB grid: 2
// LAB block: 128
// LAB arguments: in=iota:4096 out=zeros:256 rounds=4
