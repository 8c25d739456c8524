// VTK's readers of XML, mended. With Expat 2.6 or later, as on Ubuntu 24.04, those of VTK up to 9.3.0 miss
// the start of a file's appended data, and go on to parse them as XML.
#pragma once

#include <vtkObjectFactory.h>
#include <vtkXMLDataParser.h>

#include <string_view>

namespace bruit::io {

class XmlParser : public vtkXMLDataParser {
 public:
  static XmlParser* New() { VTK_STANDARD_NEW_BODY(XmlParser); }

 protected:
  int ParsingComplete() override {
    return static_cast<int>(AppendedDataMatched == std::ssize(std::string_view("<AppendedData")));
  }
};

template <class Reader>
class XmlReader : public Reader {
 public:
  static XmlReader* New() { VTK_STANDARD_NEW_BODY(XmlReader); }

 protected:
  void CreateXMLParser() override { this->XMLParser = XmlParser::New(); }
};

}  // namespace bruit::io
