#pragma provides nvtxRangePushA nvtxRangePush nvtxRangePop nvtxMarkA nvtxMark nvtxRangeStartA nvtxRangeEnd nvtxRangeId_t
// NVTX's marks, which only a profiler would see.

typedef unsigned long nvtxRangeId_t;
int nvtxRangePushA(const char*) { return 0; }
int nvtxRangePush(const char*) { return 0; }
int nvtxRangePop() { return 0; }
void nvtxMarkA(const char*) {}
void nvtxMark(const char*) {}
nvtxRangeId_t nvtxRangeStartA(const char*) { return 0; }
void nvtxRangeEnd(nvtxRangeId_t) {}
