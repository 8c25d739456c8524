// CRC-32, which unlike std::hash is the same in every build.
#pragma once

#include <cstdint>
#include <string_view>

namespace bruit::io {

// `before` is the checksum of the bytes that came before these.
std::uint32_t checksum_of(std::string_view bytes, std::uint32_t before = 0);

}  // namespace bruit::io
