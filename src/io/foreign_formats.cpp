#include "io/foreign_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "io/input_file.hpp"
#include "io/words.hpp"

namespace bruit::io {
namespace {

namespace fs = std::filesystem;

// What to do, by what was wanted. None means that the format is not foreign there.
using Remedies = std::array<std::string_view, 2>;

constexpr std::string_view grid_remedy =
    "Grids must be structured and 2D, as Plot3D or CGNS; unstructured meshes are not read. Give such a grid, "
    "or let Bruit make one from an airfoil's table of points.";
constexpr Remedies for_mesh{
    "Export its boundary as .stl or .vtp, or convert it to .vtu, as meshio or ParaView can.", grid_remedy};
constexpr Remedies for_cad{"Triangulate the lumen in a CAD program or Gmsh, and export it as .stl.",
                           grid_remedy};
constexpr Remedies for_scene{"Export it as .stl, .obj or .ply, as MeshLab or Blender can.", grid_remedy};
constexpr Remedies for_scan{"Segment the vessel, as in 3D Slicer, and save the result as .nrrd or .nii.gz.",
                            grid_remedy};
constexpr Remedies for_parts{"Extract its surface in ParaView, and save that as one .vtp file.", grid_remedy};
constexpr Remedies for_archive{"Unpack it first.", "Unpack it first."};
constexpr Remedies for_pointer{"Fetch the file itself with `git lfs pull`.",
                               "Fetch the file itself with `git lfs pull`."};
constexpr Remedies for_surface{"", grid_remedy};

struct ForeignFormat {
  std::string_view name;
  Remedies remedies;
  std::string_view extensions;  // each between spaces, and without punctuation after its dot
  std::string_view mark =
      {};  // near the start of such a file; a line break before it stands for the start too
};

constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"a Git LFS pointer", for_pointer, "", "\nversion https://git-lfs"},
    {"an SU2 mesh", for_mesh, " .su2 ", "NDIME="},
    {"a Gmsh mesh", for_mesh, "", "$MeshFormat"},
    {"an OpenFOAM mesh", for_mesh, " .foam ", "FoamFile"},
    {"a Fluent mesh", for_mesh, " .cas ", "\n(0 "},
    {"a Fluent mesh", for_mesh, "", "\n(2 "},
    {"a Gambit mesh", for_mesh, " .neu ", "GAMBIT NEUTRAL"},
    {"an Abaqus mesh", for_mesh, " .inp "},
    {"a Nastran mesh", for_mesh, " .nas .bdf ", "BEGIN BULK"},
    {"a Medit mesh", for_mesh, " .meshb ", "MeshVersionFormatted"},
    {"a Tecplot file", for_mesh, " .plt .tec .szplt ", "#!TDV"},
    {"an Exodus mesh", for_mesh, " .exo .e .ex2 "},
    {"an XDMF mesh", for_mesh, " .xdmf .xmf ", "<Xdmf"},
    {"a mesh of another solver", for_mesh, " .msh .unv .med .ugrid .ccm .cdb .feb .case .h5 .vtkhdf "},
    {"a structured grid", {for_mesh[0], ""}, " .cgns .p3d .p2dfmt .p3dfmt .vts .vtr "},
    {"a STEP model", for_cad, " .step .stp ", "ISO-10303-21"},
    {"an IGES model", for_cad, " .iges .igs "},
    {"a CAD model", for_cad, " .brep .xt .xb .xmttxt .sat .sldprt .catpart .ipt .f3d .fcstd .3dm .dxf .dwg "},
    {"a 3D scene", for_scene, " .3mf .amf .off .gltf .glb .fbx .dae .3ds .wrl .x3d .blend "},
    {"a DICOM scan", for_scan, " .dcm .dicom .ima ", "DICM\x02"},
    {"a scan or picture", for_scan, " .hdr .img .mgz .mnc .tif .tiff .png .jpg .jpeg .bmp "},
    {"a list of VTK files", for_parts, " .pvd .pvtu .pvtp .pvti .vtm "},
    {"a SimVascular model's list of faces",
     {"Give the .vtp file beside it.", grid_remedy},
     " .mdl .facenames "},
    {"a compressed archive", for_archive, " .zip .gz .tgz .bz2 .xz .7z .rar .tar "},
    {"a VTK file", for_surface, " .vtk .vtp .vtu .vti .vts .vtr "},
    {"a surface of triangles", for_surface, " .stl .obj .ply "},
});

// The contents say more than the name. In a folder only they count, as it may hold files of any kind.
const ForeignFormat* foreign_format_of(const fs::path& file, Wanted wanted, bool in_folder) {
  const std::string start = "\n" + file_start(file, 4096);
  const std::string extension = " ." + bare_name(file.extension().string()) + " ";
  const ForeignFormat* by_name = nullptr;
  for (const ForeignFormat& format : foreign_formats) {
    if (format.remedies[static_cast<int>(wanted)].empty()) {
      continue;
    }
    if (!format.mark.empty() && start.find(format.mark) != std::string::npos) {
      return &format;
    }
    if (by_name == nullptr && !in_folder && format.extensions.find(extension) != std::string_view::npos) {
      by_name = &format;
    }
  }
  return by_name;
}

}  // namespace

void refuse_if_foreign(const fs::path& path, Wanted wanted) {
  const auto refuse_for = [&](const fs::path& file) {
    if (const ForeignFormat* format = foreign_format_of(file, wanted, file != path)) {
      refuse_file(path, fmt::format("this is {}, which Bruit does not read as a {}. {}", format->name,
                                    wanted == Wanted::grid ? "grid" : "surface",
                                    format->remedies[static_cast<int>(wanted)]));
    }
  };
  std::error_code ignored;
  if (fs::is_regular_file(path, ignored)) {
    refuse_for(path);
  }
  // A DICOM series and an OpenFOAM case are folders. Their first files tell.
  fs::recursive_directory_iterator entry(path, ignored);
  for (int left = 100; left > 0 && entry != end(entry); --left, entry.increment(ignored)) {
    if (entry->is_regular_file(ignored)) {
      refuse_for(entry->path());
    }
  }
}

}  // namespace bruit::io
