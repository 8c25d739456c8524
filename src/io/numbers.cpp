#include "io/numbers.hpp"

#include <map>
#include <string>

#include "io/words.hpp"

namespace bruit::io {

std::optional<NumberType> number_type(std::string_view name) {
  static const std::map<std::string, NumberType> types = [] {
    std::map<std::string, NumberType> all;
    const auto add = [&](NumberType type, std::initializer_list<const char*> names) {
      for (const char* one : names) {
        all[one] = type;
      }
    };
    add(stored_as<std::int8_t>, {"char", "signedchar", "int8", "int8t", "vtktypeint8"});
    add(stored_as<std::uint8_t>, {"uchar", "unsignedchar", "uint8", "uint8t", "vtktypeuint8"});
    add(stored_as<std::int16_t>,
        {"short", "shortint", "signedshort", "signedshortint", "int16", "int16t", "vtktypeint16"});
    add(stored_as<std::uint16_t>,
        {"ushort", "unsignedshort", "unsignedshortint", "uint16", "uint16t", "vtktypeuint16"});
    add(stored_as<std::int32_t>, {"int", "signedint", "int32", "int32t", "vtktypeint32", "vtkidtype"});
    add(stored_as<std::uint32_t>, {"uint", "unsignedint", "uint32", "uint32t", "vtktypeuint32"});
    add(stored_as<std::int64_t>, {"long", "longlong", "longlongint", "signedlonglong", "signedlonglongint",
                                  "int64", "int64t", "vtktypeint64"});
    add(stored_as<std::uint64_t>, {"unsignedlong", "ulonglong", "unsignedlonglong", "unsignedlonglongint",
                                   "uint64", "uint64t", "vtktypeuint64"});
    add(stored_as<float>, {"float", "float32", "vtktypefloat32"});
    add(stored_as<double>, {"double", "float64", "vtktypefloat64"});
    return all;
  }();
  const auto found = types.find(bare_name(name));
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace bruit::io
