// Work in a child process, for libraries that crash, hang or take all memory on a damaged file.
#pragma once

#include <cstddef>
#include <functional>
#include <type_traits>

namespace bruit::io {

// The way from a child process to its parent.
class Pipe {
 public:
  Pipe(int descriptor, bool sends) : descriptor_(descriptor), sends_(sends) {}

  // The child sends these plain values, vectors or strings, and the parent receives them.
  template <class... Values>
  void carry(Values&... values) {
    (carry_one(values), ...);
  }

  bool is_broken() const { return broken_; }

 private:
  template <class Value>
  void carry_one(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      carry_bytes(&value, sizeof value);
    } else {
      std::size_t size = value.size();
      carry_one(size);
      value.resize(broken_ ? 0 : size);
      carry_bytes(value.data(), value.size() * sizeof(*value.data()));
    }
  }

  void carry_bytes(void* bytes, std::size_t count);

  int descriptor_;
  bool sends_;
  bool broken_ = false;
};

// Does `work` in a silent copy of this process, and then calls `carry` in both to bring back the results.
// An InputError from the work is thrown here. Returns false if the child failed in any other way.
bool run_in_child(const std::function<void()>& work, const std::function<void(Pipe&)>& carry);

// Only for a child. From now on it may take this much more memory, and processor time in proportion.
void limit_child(double bytes);

}  // namespace bruit::io
