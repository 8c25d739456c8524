// `bruit run`: from a case to its result files.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>

#include "case/case.hpp"
#include "compute/device.hpp"
#include "study/results/summary.hpp"

namespace bruit::study {

// Progress and warnings go to `log`. Nothing in `folder` is touched until the input has passed its checks.
Summary run(const Case& setup, const compute::Device& device, const std::filesystem::path& folder,
            std::FILE* log);

// Checks the case and says what a run would take. It writes no files.
std::string dry_run(const Case& setup, const compute::Device& device, std::FILE* log);

}  // namespace bruit::study
