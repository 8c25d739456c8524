// The origin of bad input, for its message.
#pragma once

#include <fmt/core.h>

#include <string>

#include "core/error.hpp"

namespace bruit::study {

// Errors from below know the cause and the remedy, but not the file.
template <class Make>
auto blaming(const std::string& origin, Make make) {
  try {
    return make();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", origin, error.what()));
  }
}

}  // namespace bruit::study
