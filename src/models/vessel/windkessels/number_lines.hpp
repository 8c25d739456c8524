// The lines of svSolver's rcrt.dat and cort.dat, each of which holds a number or a sample.
#pragma once

#include "case/text.hpp"
#include "models/vessel/windkessels/listed.hpp"

namespace bruit::vessel {

// Most lines of these files have no separator, so the table's own may be any.
std::vector<std::string> items_of(const Delimited::Row& row);
bool has_numbers(const Delimited::Row& row, std::size_t count);

// Each reader takes the next line, and says `what` it expected if that holds something else.
class NumberLines {
 public:
  // `kind` is such as "an rcrt.dat". The table must outlive this.
  NumberLines(const Delimited& table, std::string_view kind) : table_(table), kind_(kind) {}

  bool have_ended() const { return next_ == table_.rows.size(); }
  std::string origin() const;

  std::string text(std::string_view what) { return std::string(trimmed(take(what).text)); }
  double number(std::string_view what) { return numbers(what, 1)[0]; }
  int count(std::string_view what, int most);
  // From so many lines of a time and a pressure.
  Waveform pressure(int samples, const CircuitUnits& units, std::string_view what);

 private:
  const Delimited::Row& take(std::string_view what);
  std::vector<double> numbers(std::string_view what, std::size_t count, int most = 0);

  const Delimited& table_;
  std::string_view kind_;
  std::size_t next_ = 0;
};

}  // namespace bruit::vessel
