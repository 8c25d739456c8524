// Bytes as a checksum, and as text.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace bruit::io {

// CRC-32, which unlike std::hash is the same in every build. `before` is the checksum of the bytes that came
// before these.
std::uint32_t checksum_of(std::string_view bytes, std::uint32_t before = 0);

std::string base64(std::span<const std::byte> bytes);

}  // namespace bruit::io
