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

// A point in a GPU's queue of work. A CPU has done all its work already, and its marks are null.
using Mark = std::shared_ptr<void>;

class Device {
 public:
  // With no count, as many threads as OpenMP would use.
  static Device cpu(int threads = 0, Simd simd = widest_simd());
  // Throws ResourceError if there is no such GPU.
  static Device gpu(int index = 0);

  // The same device with a second queue, whose work goes ahead of the first's.
  Device with_own_queue() const;
  // Asks for copies straight between the two GPUs.
  void reach(int other_gpu) const;

  bool is_gpu() const { return index_ >= 0; }
  int index() const { return index_; }      // of a GPU
  int threads() const { return threads_; }  // of a GPU, its multiprocessors
  Simd simd() const { return simd_; }
  std::string name() const;
  std::size_t free_bytes() const;
  // The fast memory of one core: a multiprocessor's shared memory, or a usual second-level cache.
  std::size_t local_bytes() const { return local_bytes_; }

  // Makes the GPU current for this thread, and gives its cudaStream_t.
  void* stream() const;
  // Returns when all queued work is done.
  void wait() const;
  Mark mark() const;
  // Work queued from now on waits until the mark, which may be another queue's, has been reached.
  void follow(const Mark& mark) const;

  // Zeroed memory, aligned for any pack. Throws ResourceError if there is too little. `managed` asks a
  // GPU for unified memory, but never for more than it has free, since that can hang it.
  std::shared_ptr<void> allocate(std::size_t bytes, bool managed = false) const;
  // Host memory to and from which a GPU copies while it works.
  std::shared_ptr<void> allocate_pinned(std::size_t bytes) const;
  // Queues a copy between any two of this device's memory, another GPU's and pinned memory.
  void copy(void* target, const void* source, std::size_t bytes) const;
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
  std::size_t local_bytes_ = 1 << 20;
  Simd simd_ = Simd::portable;
  std::shared_ptr<void> stream_;
};

}  // namespace bruit::compute
