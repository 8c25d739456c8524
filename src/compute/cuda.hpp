// The calls that Device makes to the CUDA runtime. They exist only when built_with_cuda.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace bruit::compute::cuda {

int count();
void use(int index);
// Lets the GPU in use reach another's memory directly, if the cards allow it.
void reach(int other);

// These act on the GPU in use.
std::string name();
int multiprocessors();
std::size_t shared_bytes();
std::size_t free_bytes();
std::shared_ptr<void> new_stream(bool urgent);
std::shared_ptr<void> allocate(std::size_t bytes, bool managed, void* stream);
std::shared_ptr<void> allocate_pinned(std::size_t bytes);
void copy(void* target, const void* source, std::size_t bytes, void* stream);
void upload(void* target, const void* source, std::size_t bytes, void* stream);
void clear(void* target, std::size_t bytes, void* stream);
std::shared_ptr<void> capture(const std::function<void()>& work, void* stream);
void replay(void* graph, void* stream);
std::shared_ptr<void> mark(void* stream);
void follow(void* mark, void* stream);
void wait(void* stream);
void check_launch();

}  // namespace bruit::compute::cuda
