// SimVascular's rcrt.dat and .flow files beside a model that has no job.
#pragma once

#include <filesystem>

#include "models/vessel/case/starter_case.hpp"

namespace bruit::vessel::simvascular {

// `surface` is an absolute path to a file or a folder. Each file that is offered also gets a note.
Offers offers_beside(const std::filesystem::path& surface, const LengthUnit& unit,
                     std::vector<std::string>& notes);

}  // namespace bruit::vessel::simvascular
