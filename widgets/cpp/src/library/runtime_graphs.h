#pragma provides cudaGraph* cudaStreamCapture* cudaStreamBeginCapture cudaStreamEndCapture cudaKernelNodeParams cudaHostNodeParams
#pragma needs runtime.h
// Stream capture and graphs. A graph is a list of work, which runs in the order in which it was added: a node can
// depend only on earlier ones. The services that put work in a stream take a graph's handle too, and add to its list.

struct CUgraph_st;
struct CUgraphExec_st;
struct CUgraphNode_st;
typedef CUgraph_st* cudaGraph_t;
typedef CUgraphExec_st* cudaGraphExec_t;
typedef CUgraphNode_st* cudaGraphNode_t;

enum cudaStreamCaptureMode { cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed };
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags);
cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream);
// The handles of a graph's nodes count from 1.
cudaError_t __lab_count_nodes(cudaGraph_t graph, size_t* count);

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* out, cudaGraph_t graph, unsigned long long flags = 0) {
  return cudaGraphClone((cudaGraph_t*)out, graph);
}
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* out, cudaGraph_t graph, cudaGraphNode_t* wrong, char* log, size_t room) {
  return cudaGraphClone((cudaGraph_t*)out, graph);
}
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* out, cudaGraph_t graph, unsigned long long flags = 0) {
  return cudaGraphClone((cudaGraph_t*)out, graph);
}
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) { return cudaGraphDestroy((cudaGraph_t)graph); }
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  size_t room = nodes ? *count : 0;
  cudaError_t error = __lab_count_nodes(graph, count);
  if (nodes && *count > room) *count = room;
  for (size_t i = 0; i < room; i++) nodes[i] = (cudaGraphNode_t)(i < *count ? i + 1 : 0);
  return error;
}

struct cudaKernelNodeParams {
  void* func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void** kernelParams;
  void** extra;
};
struct cudaHostNodeParams {
  cudaHostFn_t fn;
  void* userData;
};

cudaError_t __lab_added(cudaGraphNode_t* node, cudaGraph_t graph, cudaError_t error) {
  return error != cudaSuccess ? error : __lab_count_nodes(graph, (size_t*)node);
}
cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* launch) {
  return __lab_added(node, graph, __lab_launch(launch->func, launch->gridDim, launch->blockDim, launch->kernelParams,
                                               launch->sharedMemBytes, (cudaStream_t)graph));
}
cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                     void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return __lab_added(node, graph, cudaMemcpyAsync(to, from, bytes, kind, (cudaStream_t)graph));
}
cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* call) {
  return __lab_added(node, graph, cudaLaunchHostFunc((cudaStream_t)graph, call->fn, call->userData));
}
cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                       cudaGraph_t child) {
  return __lab_added(node, graph, cudaGraphLaunch((cudaGraphExec_t)child, (cudaStream_t)graph));
}
