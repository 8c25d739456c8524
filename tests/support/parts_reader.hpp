// VTK's own reader of a .pvtu, with the mended reader for each part.
#pragma once

#include <vtkXMLPUnstructuredGridReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include "io/xml_reader.hpp"

namespace bruit::test {

using GridReader = io::XmlReader<vtkXMLUnstructuredGridReader>;

class PartsReader : public vtkXMLPUnstructuredGridReader {
 public:
  static PartsReader* New() { VTK_STANDARD_NEW_BODY(PartsReader); }

 protected:
  vtkXMLDataReader* CreatePieceReader() override { return GridReader::New(); }
};

}  // namespace bruit::test
