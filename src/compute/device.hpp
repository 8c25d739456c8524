// Where work runs: some CPU threads, or one GPU with a stream of its own. Copies share the stream.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace bruit::compute {

enum class Simd { portable, avx2, avx512 };

Simd widest_simd();
int gpu_count();

class Device {
 public:
  // With no count, as many threads as OpenMP would use.
  static Device cpu(int threads = 0, Simd simd = widest_simd());
  // Throws ResourceError if there is no such GPU.
  static Device gpu(int index = 0);

  bool is_gpu() const { return index_ >= 0; }
  int threads() const { return threads_; }  // of a GPU, its multiprocessors
  Simd simd() const { return simd_; }
  std::string name() const;
  std::size_t free_bytes() const;

  // Makes the GPU current for this thread, and gives its cudaStream_t.
  void* stream() const;
  // Returns when all queued work is done.
  void wait() const;

  // Zeroed memory, aligned for any pack. Throws ResourceError if there is too little. `managed` asks a
  // GPU for unified memory, but never for more than it has free, since that can hang it.
  std::shared_ptr<void> allocate(std::size_t bytes, bool managed = false) const;
  // Both are ordered with queued work, and the host's memory is free for reuse when they return.
  void upload(void* target, const void* source, std::size_t bytes) const;
  void download(void* target, const void* source, std::size_t bytes) const;

  void clear(void* target, std::size_t bytes) const;

  // Gives a function that queues again all that `work` queues, without running `work`'s host code on a GPU,
  // where it is one launch of a graph. `work` must not wait for the device, and has not run when this
  // returns.
  std::function<void()> record(const std::function<void()>& work) const;

 private:
  Device() = default;

  int index_ = -1;
  int threads_ = 1;
  Simd simd_ = Simd::portable;
  std::shared_ptr<void> stream_;
};

}  // namespace bruit::compute
