#include "lbm/gpu/usual_form.cuh"
#include "lbm/node/border.hpp"
#include "lbm/node/changes.hpp"
#include "lbm/node/motion.hpp"
#include "lbm/node/neumann.hpp"
#include "lbm/node/slip.hpp"
#include "lbm/node/tasks.hpp"
#include "lbm/wall/tasks.hpp"

namespace bruit::compute {

template void tally_on_gpu(const Device&, std::int64_t, const lbm::ReadProbes&, Tally*);
template void tally_on_gpu(const Device&, std::int64_t, const lbm::SurveyNodes&, Tally*);
template void tally_on_gpu(const Device&, std::int64_t, const lbm::ReadForces&, Tally*);
template void tally_on_gpu(const Device&, std::int64_t, const lbm::FillReceivers&, Tally*);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::ReadDonors&);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::ChangeFlow&);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::ChangePace&);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::AddFlow&);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::AddMomentum&);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::CountSoundIntervals&);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::CopyOutflow&);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::BeginWallUpdate&);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::UpdateSlip&);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::FinishWallUpdate&);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::MoveWall&);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::ReadStress&);
template void for_each_on_gpu(const Device&, std::int64_t, const lbm::AddWall&);

}  // namespace bruit::compute
