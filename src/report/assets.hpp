// The texts that cmake/report.cmake builds into the program.
#pragma once

namespace bruit::report::assets {

extern const char* const three;
extern const char* const dygraphs;
extern const char* const notices;  // of those two
extern const char* const style;
extern const char* const scripts;

}  // namespace bruit::report::assets
