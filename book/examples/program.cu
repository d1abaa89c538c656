#include <cstdio>
#include <vector>

__global__ void scale(float* data, int n, int stride) {
    int i = (blockIdx.x * blockDim.x + threadIdx.x) * stride;
    if (i < n) data[i] *= 2.0f;
}

int main() {
    const int n = 4096;
    std::vector<float> host(n, 1.0f);
    float* data;
    cudaMalloc(&data, n * sizeof(float));
    cudaMemcpy(data, host.data(), n * sizeof(float), cudaMemcpyHostToDevice);

    scale<<<16, 256>>>(data, n, 1);  // every number
    scale<<<4, 256>>>(data, n, 4);   // every fourth number

    cudaMemcpy(host.data(), data, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(data);
    for (int i = 0; i < 5; i++) printf("host[%d] = %g\n", i, host[i]);
    return 0;
}
