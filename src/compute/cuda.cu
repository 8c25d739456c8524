#include "compute/cuda.hpp"

#include <cstring>
#include <stdexcept>

#include "core/error.hpp"

namespace bruit::compute::cuda {
namespace {

void check(cudaError_t status) {
  if (status == cudaSuccess) {
    return;
  }
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) {
    throw ResourceError("the GPU is out of memory; use a larger grid.spacing, or solver.precision = \"f32\"");
  }
  if (status == cudaErrorCooperativeLaunchTooLarge) {
    throw ResourceError(
        "the GPU cannot hold every block of the resident schedule at once; use solver.schedule = \"plain\"");
  }
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion) {
    throw ResourceError("this GPU or its driver is too old for this build; use --device cpu");
  }
  throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

cudaDeviceProp properties() {
  int index = 0;
  check(cudaGetDevice(&index));
  cudaDeviceProp found;
  check(cudaGetDeviceProperties(&found, index));
  return found;
}

struct Letter {
  char bytes[512];
};

__global__ void deliver(char* target, const __grid_constant__ Letter letter) {
  target[threadIdx.x] = letter.bytes[threadIdx.x];
}

}  // namespace

int count() {
  int found = 0;
  return cudaGetDeviceCount(&found) == cudaSuccess ? found : 0;
}

void use(int index) {
  check(cudaSetDevice(index));
}

void reach(int other) {
  int index = 0;
  int allowed = 0;
  check(cudaGetDevice(&index));
  check(cudaDeviceCanAccessPeer(&allowed, index, other));
  // If it fails or is on already, copies still work.
  if (allowed != 0 && cudaDeviceEnablePeerAccess(other, 0) != cudaSuccess) {
    cudaGetLastError();
  }
}

std::string name() {
  return properties().name;
}

int multiprocessors() {
  return properties().multiProcessorCount;
}

std::size_t shared_bytes() {
  int index = 0;
  int bytes = 0;
  check(cudaGetDevice(&index));
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, index));
  return bytes;
}

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free;
}

std::shared_ptr<void> new_stream(bool urgent) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, urgent ? -1 : 0));
  return {stream, cudaStreamDestroy};
}

std::shared_ptr<void> allocate(std::size_t bytes, bool managed, void* stream) {
  void* address = nullptr;
  constexpr std::size_t reserve = std::size_t{256} << 20;
  if (managed) {
    check(bytes + reserve > free_bytes() ? cudaErrorMemoryAllocation : cudaMallocManaged(&address, bytes));
  } else {
    check(cudaMalloc(&address, bytes));
  }
  std::shared_ptr<void> memory(address, cudaFree);
  clear(address, bytes, stream);
  return memory;
}

std::shared_ptr<void> allocate_pinned(std::size_t bytes) {
  void* address = nullptr;
  check(cudaMallocHost(&address, bytes));
  return {address, cudaFreeHost};
}

void copy(void* target, const void* source, std::size_t bytes, void* stream) {
  check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, static_cast<cudaStream_t>(stream)));
}

// Between two kernels, a third is quicker than a turn of the copy engine. From pageable memory, a copy
// returns only once the source has been staged.
void upload(void* target, const void* source, std::size_t bytes, void* stream) {
  if (bytes > sizeof(Letter)) {
    return copy(target, source, bytes, stream);
  }
  Letter letter;
  std::memcpy(letter.bytes, source, bytes);
  deliver<<<1, static_cast<unsigned>(bytes), 0, static_cast<cudaStream_t>(stream)>>>(
      static_cast<char*>(target), letter);
  check_launch();
}

void clear(void* target, std::size_t bytes, void* stream) {
  check(cudaMemsetAsync(target, 0, bytes, static_cast<cudaStream_t>(stream)));
}

std::shared_ptr<void> capture(const std::function<void()>& work, void* stream) {
  check(cudaStreamBeginCapture(static_cast<cudaStream_t>(stream), cudaStreamCaptureModeThreadLocal));
  work();
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(static_cast<cudaStream_t>(stream), &graph));
  const std::shared_ptr<void> description(graph, cudaGraphDestroy);
  cudaGraphExec_t runnable = nullptr;
  check(cudaGraphInstantiate(&runnable, graph));
  return {runnable, cudaGraphExecDestroy};
}

void replay(void* graph, void* stream) {
  check(cudaGraphLaunch(static_cast<cudaGraphExec_t>(graph), static_cast<cudaStream_t>(stream)));
}

std::shared_ptr<void> mark(void* stream) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  std::shared_ptr<void> owner(event, cudaEventDestroy);
  check(cudaEventRecord(event, static_cast<cudaStream_t>(stream)));
  return owner;
}

void follow(void* mark, void* stream) {
  check(cudaStreamWaitEvent(static_cast<cudaStream_t>(stream), static_cast<cudaEvent_t>(mark)));
}

void wait(void* stream) {
  check(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)));
}

void check_launch() {
  check(cudaGetLastError());
}

}  // namespace bruit::compute::cuda
