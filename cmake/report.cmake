# Builds the report's style and scripts into the program, with three.js, which they use.
find_file(THREE_JS three.min.js PATHS ENV CMAKE_PREFIX_PATH ${CMAKE_SYSTEM_PREFIX_PATH}
  PATH_SUFFIXES share/javascript/three share/threejs/build REQUIRED)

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
  bruit_embed(notices ${web}/notices.txt)
  bruit_embed(style ${web}/page.css)
  bruit_embed(scripts ${scripts})
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/rows/generated/report/assets.inc CONTENT "@assets@" @ONLY)
endblock()
