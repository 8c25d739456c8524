# Builds the report's style and scripts into the program, with the two libraries that they use.
find_file(THREE_JS three.min.js PATHS /usr/share/javascript/three REQUIRED)
find_file(DYGRAPHS_JS dygraph.min.js PATHS /usr/share/javascript/dygraphs REQUIRED)
find_file(DYGRAPHS_CSS dygraph.min.css PATHS /usr/share/javascript/dygraphs REQUIRED)

# Appends to `assets` a constant that holds these files, one after another.
function(bruit_embed name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  string(APPEND assets "const char* const ${name} = R\"embedded(")
  foreach(file ${ARGN})
    file(READ ${file} text)
    string(REPLACE "# sourceMappingURL=" " " text "${text}")  # or a browser's debugger would ask for the map
    string(APPEND assets "${text}\n")
  endforeach()
  set(assets "${assets})embedded\";\n" PARENT_SCOPE)
endfunction()

block()
  set(web ${PROJECT_SOURCE_DIR}/src/report/web)
  file(GLOB scripts CONFIGURE_DEPENDS ${web}/*.js)
  set(assets "")
  bruit_embed(three ${THREE_JS})
  bruit_embed(dygraphs ${DYGRAPHS_JS})
  bruit_embed(notices ${web}/notices.txt)
  bruit_embed(style ${DYGRAPHS_CSS} ${web}/page.css)
  bruit_embed(scripts ${scripts})
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/rows/generated/report/assets.inc CONTENT "@assets@" @ONLY)
endblock()
