# The modules of VTK that src/io uses, as the targets BRUIT_VTK.
set(BRUIT_VTK CommonCore CommonDataModel FiltersGeometry IOCore IOLegacy IOXML IOXMLParser metaio)
find_package(VTK REQUIRED COMPONENTS ${BRUIT_VTK})
list(TRANSFORM BRUIT_VTK PREPEND VTK::)
