// The keys of a case that decide its flow, and so may not change when it is resumed.
#pragma once

#include <map>
#include <string>

#include "case/case.hpp"

namespace bruit {

// Each dotted key with its value as TOML.
using CaseKeys = std::map<std::string, std::string>;

// Paths are left out, since files may move.
CaseKeys deciding_keys(Case setup);

// Throws InputError, naming each key that differs.
void refuse_changes(const CaseFile& setup, const CaseKeys& now, const CaseKeys& before);

}  // namespace bruit
