// Quantities as people type them, such as "4 cP", to SI and back.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/vec.hpp"

namespace bruit {

inline constexpr double mmhg = 133.322387415;  // in Pa

// The unit of a geometry's coordinates, in which places are also reported.
struct LengthUnit {
  std::string name = "m";
  double metres = 1;
};

struct Dimension {
  std::string_view name;
  std::string_view si;
  std::string_view example;                // a usual number in the first spoken unit
  std::array<std::string_view, 3> spoken;  // the units to write it in, best first
};

namespace dimension {
inline constexpr Dimension length{"length", "m", "0.5", {"mm", "cm", "um"}};
inline constexpr Dimension time{"time", "s", "0.8", {"s", "ms", "us"}};
inline constexpr Dimension heart_rate{"heart rate", "s^-1", "75", {"bpm"}};
inline constexpr Dimension area{"area", "m^2", "1", {"m^2", "mm^2"}};
inline constexpr Dimension speed{"speed", "m/s", "1", {"m/s", "mm/s"}};
inline constexpr Dimension acceleration{"acceleration", "m/s^2", "9.81", {"m/s^2"}};
inline constexpr Dimension density{"density", "kg/m^3", "1060", {"kg/m^3"}};
inline constexpr Dimension viscosity{"dynamic viscosity", "Pa*s", "4", {"cP", "Pa*s"}};
inline constexpr Dimension pressure{"pressure", "Pa", "80", {"mmHg", "Pa"}};
inline constexpr Dimension flow{"flow rate", "m^3/s", "80", {"mL/s", "L/min", "mL/min"}};
inline constexpr Dimension resistance{"resistance", "Pa*s/m^3", "1500", {"dyn*s/cm^5", "mmHg*s/mL"}};
inline constexpr Dimension compliance{"compliance", "m^3/Pa", "6e-4", {"cm^5/dyn", "mL/mmHg"}};
inline constexpr Dimension gas_pressure{"pressure", "Pa", "101325", {"Pa"}};
inline constexpr Dimension temperature{"temperature", "K", "288.15", {"K"}};
inline constexpr Dimension gas_constant{"gas constant", "J/(kg*K)", "287", {"J/(kg*K)"}};
inline constexpr Dimension angle{"angle", "rad", "2", {"deg"}};
inline constexpr Dimension memory{"memory", "byte", "24", {"KiB", "MiB"}};
}  // namespace dimension

// Where a unit with a slash does not have the dimension as it stands, as "g/cm s" and "mmHg/L/min" do not,
// the dimension decides which of the factors after the slash divide. These three throw InputError with the
// cause and the remedy; the caller knows the origin.
double parse_quantity(std::string_view text, const Dimension& dimension);
double unit_in_si(std::string_view unit, const Dimension& dimension);
LengthUnit length_unit(const std::string& name);

// With ASCII for the signs and superscripts that arrive from a paper.
std::string plain_typography(std::string_view text);

// Such as "4 cP", with the quotes.
std::string example_of(const Dimension& dimension);

// The shortest number that gives exactly `value` when multiplied by `unit`, or failing that the quotient.
double number_in(double value, double unit);

// The spoken unit that holds all of `values` exactly in the fewest digits, or SI if that needs far fewer.
std::string_view best_unit(const std::vector<double>& values, const Dimension& dimension);

// Text that parse_quantity turns into exactly `value`.
std::string quantity_text(double value, const Dimension& dimension);

// Such as "(1.2, -3.4, 5.6) mm".
std::string place_text(const Vec3& place, const LengthUnit& unit);

}  // namespace bruit
