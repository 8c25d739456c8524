// The flow in a box as pictures: of a 2D box, or of three planes through a 3D one.
#pragma once

#include "study/report/run_record.hpp"

namespace bruit::study {

// Every part calls it. Only the nodes that the pictures can show are read from the device.
report::Pictures box_pictures(const RunRecord& run);

}  // namespace bruit::study
