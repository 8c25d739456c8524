// Bytes as text.
#pragma once

#include <span>
#include <string>

namespace bruit::io {

std::string base64(std::span<const std::byte> bytes);

}  // namespace bruit::io
