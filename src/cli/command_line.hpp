// The command line: arguments in, exit status out.
#pragma once

namespace bruit {

int command_line(int argc, char** argv);

}  // namespace bruit
