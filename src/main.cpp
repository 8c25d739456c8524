// The program. All of its work is in the library, which it shares with the Python module.
#include "cli/command_line.hpp"

int main(int argc, char** argv) {
  return bruit::command_line(argc, argv);
}
