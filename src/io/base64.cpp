#include "io/base64.hpp"

#include <vtkBase64Utilities.h>

namespace bruit::io {

std::string base64(std::span<const std::byte> bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  vtkBase64Utilities::Encode(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                             reinterpret_cast<unsigned char*>(text.data()));
  return text;
}

}  // namespace bruit::io
