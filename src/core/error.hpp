// The errors that a user can act on. Any other exception is a fault in Bruit.
#pragma once

#include <stdexcept>

namespace bruit {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Bad input or usage. The message names the file and line where there is one, the cause and the remedy.
class InputError : public Error {
 public:
  using Error::Error;
};

// Out of memory or disk, or no such device.
class ResourceError : public Error {
 public:
  using Error::Error;
};

}  // namespace bruit
