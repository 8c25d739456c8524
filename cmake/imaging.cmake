# The libraries of NIfTI, NRRD and MetaImage, as one target.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)
find_path(TEEM_INCLUDE_DIR teem/nrrd.h REQUIRED)
find_library(TEEM_LIBRARY teem REQUIRED)
find_package(VTK REQUIRED COMPONENTS metaio)

add_library(bruit_imaging_libraries INTERFACE IMPORTED)
target_include_directories(bruit_imaging_libraries INTERFACE ${NIFTI_INCLUDE_DIR} ${TEEM_INCLUDE_DIR})
target_link_libraries(bruit_imaging_libraries INTERFACE ${NIFTI_LIBRARY} ${TEEM_LIBRARY} VTK::metaio)
