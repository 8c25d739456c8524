#include "report/assets.hpp"

namespace bruit::report::assets {

#include "report/assets.inc"

}  // namespace bruit::report::assets
