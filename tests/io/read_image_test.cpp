#include "io/read_image.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <numeric>

#include "support/files.hpp"
#include "support/mutations.hpp"
#include "support/stored_numbers.hpp"
#include "support/vessel_checks.hpp"
#include "surface/cutting/closed_ends.hpp"
#include "surface/imaging/image_vessel.hpp"

namespace bruit::io {
namespace {

using test::stored;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Every sample is 2 x 3 x 4 voxels, numbered from -3, in one frame: turned a quarter about z, and mirrored.
constexpr Vec3 origin{10, -20, 30};
constexpr std::array steps{Vec3{0, 0.5, 0}, Vec3{-2, 0, 0}, Vec3{0, 0, -3}};

std::vector<float> numbers() {
  std::vector<float> values(24);
  std::iota(values.begin(), values.end(), -3);
  return values;
}

std::string deflated(std::string bytes, bool gzip) {
  z_stream stream{};
  deflateInit2(&stream, 6, Z_DEFLATED, MAX_WBITS + (gzip ? 16 : 0), 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string with(std::string bytes, std::size_t place, const std::string& field) {
  return bytes.replace(place, field.size(), field);
}

std::string edited(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string nifti(Encoding order, int qform, int sform) {
  std::string bytes = with(std::string(352, '\0'), 0, stored<int>(order, {348}));
  bytes = with(bytes, 40, stored<std::int16_t>(order, {4, 2, 3, 4, 1}));
  bytes = with(bytes, 70, stored<std::int16_t>(order, {4, 16}));
  bytes = with(bytes, 76, stored<float>(order, {-1, 0.5, 2, 3, 0, 0, 0, 0, 352, 0.5, -3}));
  bytes = with(bytes, 123, "\x0a");
  bytes = with(bytes, 252, stored<std::int16_t>(order, std::array{qform, sform}));
  bytes = with(bytes, 256, stored<float>(order, {0, 0, std::sqrt(0.5), 10, -20, 30}));
  bytes = with(bytes, 280, stored<float>(order, {0, -2, 0, 10, 0.5, 0, 0, -20, 0, 0, -3, 30}));
  for (int i = 0; i < 24; ++i) {
    bytes += stored<std::int16_t>(order, {2.0 * i});
  }
  return with(bytes, 344, "n+1");
}

std::string nifti_2() {
  constexpr Encoding order = Encoding::little_endian;
  std::string bytes = with(std::string(544, '\0'), 0, stored<int>(order, {540}) + "n+2");
  bytes = with(bytes, 12, stored<std::int16_t>(order, {64, 64}) + stored<std::int64_t>(order, {3, 2, 3, 4}));
  bytes = with(bytes, 168, stored<std::int64_t>(order, {544}));
  bytes = with(bytes, 348, stored<int>(order, {1}));
  bytes = with(bytes, 400, stored<double>(order, {0, -2, 0, 10, 0.5, 0, 0, -20, 0, 0, -3, 30}));
  return bytes + stored<double>(order, numbers());
}

std::string nrrd(const std::string& storage) {
  return "NRRD0004\n# remark\ndimension: 3\nspace: left-posterior-superior\nsizes: 2 3 4\n"
         "space directions: (0,0.5,0) (-2, 0, 0) (0,0,-3)\nspace origin: (10,-20,30)\n"
         "space units: \"cm\" \"cm\" \"cm\"\nsizes:=a key of the user's\n" +
         storage + "\n\n";
}

std::string meta(const std::string& storage) {
  return "ObjectType = Image\r\nNDims = 3\r\nTransformMatrix = 0 1 0 -1 0 0 0 0 -1\r\nOffset = 10 -20 30\r\n"
         "ElementSpacing = 0.5 2 3\r\nDimSize = 2 3 4\r\n" +
         storage + "\r\n";
}

// Two layers, of which the second holds ten times the first.
std::string layered(const std::string& keys) {
  std::string bytes = edited(nrrd("type: short\nencoding: raw\n" + keys), "dimension: 3", "dimension: 4");
  bytes = edited(edited(bytes, "sizes: 2", "sizes: 2 2"), "directions: ", "directions: none ");
  for (const float value : numbers()) {
    bytes += stored<std::int16_t>(Encoding::little_endian, {value, 10 * value});
  }
  return bytes;
}

constexpr const char* two_segments =
    "Segment0_Name:=left "
    "iliac\nSegment0_Layer:=1\nSegment0_LabelValue:=20\nSegment1_Name:=vein\nSegment1_Layer:=0";

std::string nifti_with_names() {
  const std::string table =
      R"(<CaretExtension><LabelTable><Label Key="7" Red="1.0" Alpha="1"><![CDATA[aorta]]></Label>)"
      R"(<Label Key="12" Red="0.0">portal vein</Label></LabelTable></CaretExtension>)";
  const std::string extension =
      with(std::string(192, ' '), 0, stored<int>(Encoding::little_endian, {192, 0}) + table);
  const std::string bytes = with(nifti(Encoding::little_endian, 1, 1), 348, "\x01").insert(352, extension);
  return with(bytes, 108, stored<float>(Encoding::little_endian, {352 + 192}));
}

std::vector<std::pair<std::string, std::string>> sample_images() {
  constexpr Encoding little = Encoding::little_endian;
  constexpr Encoding big = Encoding::big_endian;
  return {
      {"sform.nii", nifti(little, 0, 2)},
      {"qform.NII", nifti(big, 1, 0)},
      {"both.nii.gz", deflated(nifti(little, 1, 1), true)},
      {"two.nii", nifti_2()},
      {"raw.nrrd", nrrd("type: short\nendian: big\nencoding: raw") + stored<std::int16_t>(big, numbers())},
      {"gzip.nrrd", nrrd("type: float\nencoding: gzip") + deflated(stored<float>(little, numbers()), true)},
      {"raw.mha", meta("ElementType = MET_LONG\nElementByteOrderMSB = True\nElementDataFile = LOCAL") +
                      stored<int>(big, numbers())},
      {"zlib.mha", meta("ElementType = MET_CHAR\nCompressedData = True\nElementDataFile = LOCAL") +
                       deflated(stored<std::int8_t>(little, numbers()), false)},
      {"names.nii", nifti_with_names()},
      {"layers.seg.nrrd", layered(two_segments)}};
}

class ReadImage : public testing::Test {
 protected:
  ImageFile read(const std::string& name, const std::string& bytes) {
    // Overwriting a file waits for the disk.
    std::filesystem::remove(scratch.path() / name);
    return read_image(scratch.write(name, bytes));
  }

  std::string refusal(const std::string& name, const std::string& bytes) {
    return test::refusal([&] { read(name, bytes); });
  }

  void expect_sample(const std::string& name, const std::string& bytes) {
    SCOPED_TRACE(name);
    const ImageFile file = read(name, bytes);
    EXPECT_EQ(file.image.size, (Int3{2, 3, 4}));
    EXPECT_EQ(file.image.values, numbers());
    EXPECT_EQ(file.image.origin, origin);
    for (int axis = 0; axis < 3; ++axis) {
      EXPECT_LT(norm(file.image.steps[axis] - steps[axis]), 1e-6);
    }
    EXPECT_THAT(file.warnings, IsEmpty());
  }

  test::Scratch scratch;
};

TEST_F(ReadImage, GivesOneFrameFromEveryFormat) {
  for (const auto& [name, bytes] : sample_images()) {
    expect_sample(name, bytes);
  }
  expect_sample("text.nrrd", nrrd("type: int\nencoding: ascii") + stored<int>(Encoding::text, numbers()));
  expect_sample("text.mha", meta("ElementType = MET_INT\nBinaryData = False\nElementDataFile = Local") +
                                stored<int>(Encoding::text, numbers()));
  const std::string whole = nifti(Encoding::little_endian, 1, 1);
  expect_sample("members.nii.gz", deflated(whole.substr(0, 100), true) + deflated(whole.substr(100), true));
  scratch.write("my voxels.raw", "head" + stored<float>(Encoding::little_endian, numbers()));
  expect_sample("apart.mhd",
                meta("ElementType = MET_FLOAT\nHeaderSize = -1\nElementDataFile = my voxels.raw"));
  expect_sample("apart.nhdr", nrrd("type: float\nencoding: raw\nbyte skip: 4\ndata file: my voxels.raw"));
}

TEST_F(ReadImage, TakesNrrdHeadersAsPeopleWriteThem) {
  const std::string voxels = stored<float>(Encoding::little_endian, numbers());
  const std::string head = nrrd("type: float\nencoding: raw");
  expect_sample("spacings.nrrd",
                nrrd("type: float\nencoding: raw\nspacings: 9 9 9\nkinds: domain\n#") + voxels);
  expect_sample("spaceless.nrrd",
                edited(edited(head, "space: left-posterior-superior\n", ""), "dimension: 3\n", "") + voxels);
  expect_sample("tags.nrrd", nrrd("type: float\nencoding: raw\ndcm:Modality:=CT\ncontent: a:=b") + voxels);
  expect_sample("marked.nrrd", "\uFEFF" + head + voxels);
  expect_sample("long.nrrd", nrrd("type: float\nencoding: raw\nnote:=" + std::string(5000, 'x')) + voxels);
  expect_sample("lines.nrrd", nrrd("type: float\r\nencoding: raw\r\nline skip: 2") + "a\nb\n" + voxels);
  const geometry::Image cells =
      read("a.nrrd",
           "NRRD0001\ntype: float\nsizes: 2 3 4\nspacings: 1 2 4\naxis mins: 5 5 5\nencoding: raw\n\n" +
               voxels)
          .image;
  EXPECT_EQ(cells.to_space({1, 1, 1}), (Vec3{6.5, 8, 11}));
}

TEST_F(ReadImage, GivesLayersAndNames) {
  const auto name = [](const char* text, int label, int layer) {
    return testing::FieldsAre(text, label, layer);
  };
  const geometry::Segments slicer = read("a.seg.nrrd", layered(two_segments)).segments;
  EXPECT_THAT(slicer.names, ElementsAre(name("left iliac", 20, 1), name("vein", 1, 0)));
  ASSERT_EQ(slicer.upper_layers.size(), 1);
  EXPECT_EQ(slicer.upper_layers[0].at({1, 2, 3}), 200);
  EXPECT_THAT(read("old.seg.nrrd", layered("Segment0_Name:=a\nSegment1_Name:=b")).segments.names,
              ElementsAre(name("a", 1, 0), name("b", 1, 1)));
  EXPECT_THAT(read("a.nii", nifti_with_names()).segments.names,
              ElementsAre(name("aorta", 7, 0), name("portal vein", 12, 0)));
  EXPECT_THAT(refusal("colours.nrrd", layered("kinds: vector domain domain domain")), HasSubstr("colours"));
  EXPECT_THAT(refusal("a.nrrd", layered(edited(two_segments, "Layer:=1", "Layer:=2"))),
              HasSubstr("Segment0_Layer"));
}

TEST_F(ReadImage, RoundsOnlyValuesThatAreAllNearlyWhole) {
  const auto scaled = [&](double slope) {
    const std::string bytes = nifti(Encoding::little_endian, 1, 1);
    return read("a.nii", with(bytes, 112, stored<float>(Encoding::little_endian, {slope}))).image.values;
  };
  EXPECT_EQ(scaled(0.501), numbers());
  EXPECT_FLOAT_EQ(scaled(0.51)[1], -1.98F);
}

TEST_F(ReadImage, TellsTheFrameTheUnitAndAnyDoubt) {
  const std::string plain = nifti(Encoding::little_endian, 1, 1);
  EXPECT_EQ(read("a.nii", plain).frame, "RAS");
  EXPECT_EQ(read("a.nii", plain).unit, 1e-3);
  EXPECT_EQ(read("a.nrrd", sample_images()[4].second).frame, "LPS");
  EXPECT_EQ(read("a.nrrd", sample_images()[4].second).unit, 1e-2);
  const ImageFile torn = read("a.nii", with(plain, 268, stored<float>(Encoding::little_endian, {50})));
  EXPECT_EQ(torn.image.origin, origin);
  EXPECT_THAT(torn.warnings, ElementsAre(HasSubstr("disagree")));
  EXPECT_THAT(read("a.nii", nifti(Encoding::big_endian, 0, 0)).notes, ElementsAre(HasSubstr("neither")));
}

TEST_F(ReadImage, RefusesEveryTruncation) {
  testing::internal::CaptureStderr();
  for (const auto& [name, bytes] : sample_images()) {
    for (std::size_t size = 1; size < bytes.size(); ++size) {
      EXPECT_THAT(refusal(name, bytes.substr(0, size)), AllOf(HasSubstr(name), HasSubstr("truncated")))
          << size;
    }
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(ReadImage, NamesTheFileAndTheCause) {
  constexpr Encoding order = Encoding::little_endian;
  const std::string plain = nifti(order, 0, 1);
  const auto sized = [&](std::initializer_list<double> dim) {
    return with(plain, 40, stored<std::int16_t>(order, dim));
  };
  EXPECT_THAT(refusal("a.nii", ""), HasSubstr("a.nii: the file is empty"));
  EXPECT_THAT(refusal("a.nii", std::string(600, 'x')), HasSubstr("not NIfTI"));
  EXPECT_THAT(refusal("a.nii", sized({2, 6, 4})), HasSubstr("single slice"));
  EXPECT_THAT(refusal("a.nii", sized({4, 2, 3, 2, 2})), HasSubstr("several times"));
  EXPECT_THAT(refusal("a.nii", sized({3, 30000, 30000, 30000})), HasSubstr("limit"));
  EXPECT_THAT(refusal("a.nii.gz", deflated(sized({3, 1000, 1000, 1000}), true)), HasSubstr("truncated"));
  EXPECT_THAT(refusal("a.nii.gz", deflated(plain + std::string(1 << 20, 0), true)), HasSubstr("more voxels"));
  EXPECT_THAT(refusal("a.nii", with(plain, 70, stored<std::int16_t>(order, {128}))), HasSubstr("datatype"));
  EXPECT_THAT(refusal("a.nii", with(plain, 284, stored<float>(order, {0}))), HasSubstr("flat"));
  EXPECT_THAT(refusal("a.nii", with(nifti_2(), 544 + 8 * 7, stored<double>(order, {NAN}))),
              HasSubstr("voxel (1, 0, 1) is not finite"));
  std::string packed = deflated(plain, true);
  packed[packed.size() - 6] ^= 1;
  EXPECT_THAT(refusal("a.nii.gz", packed), HasSubstr("damaged"));
  EXPECT_THAT(refusal("a.nrrd", nrrd("type: float\nencoding: bzip2") + "BZh"), HasSubstr("raw or gzip"));
  for (const auto& [right, wrong] : {std::pair{"space origin", "space origen"},
                                     {"(10,-20,30)", "(10,5,-20,30)"},
                                     {"(0,0,-3)", ""},
                                     {"(0,0,-3)", "(0,nan,-3)"},
                                     {"dimension: 3", "dimension: 4"},
                                     {"endian: big", "endian: large"},
                                     {"left-posterior", "posterior"},
                                     {"# remark", "sizes: 4 3 2"}}) {
    EXPECT_THAT(refusal("a.nrrd", edited(sample_images()[4].second, right, wrong)), HasSubstr("header"))
        << wrong;
  }
  EXPECT_THAT(refusal("a.nrrd", plain), HasSubstr("not NRRD"));
  EXPECT_THAT(refusal("a.mha", edited(sample_images()[6].second, "0.5 2 3", "0,5 2 3")),
              HasSubstr("ElementSpacing"));
  EXPECT_THAT(refusal("a.mhd", meta("ElementType = MET_CHAR\nElementDataFile = b.raw")),
              HasSubstr("missing"));
  EXPECT_THAT(refusal("a.nii", with(nifti(order, 1, 0), 80, stored<float>(order, {0}))), HasSubstr("flat"));
  EXPECT_THAT(refusal("a.nrrd", nrrd("type: float\nencoding: raw\ndata file: LIST\na.raw")),
              HasSubstr("series"));
  EXPECT_THAT(refusal("a.nrrd", nrrd("type: " + std::string(5000, 'x'))), HasSubstr("type cannot be"));
  EXPECT_THAT(refusal("a.nrrd", edited(sample_images()[5].second, "2 3 4", "2000 2000 2000")),
              HasSubstr("limit"));
  EXPECT_THAT(refusal("a.nrrd", edited(sample_images()[5].second, "2 3 4", "1000 1000 1000")),
              HasSubstr("truncated"));
  EXPECT_THAT(refusal("a.mha", edited(sample_images()[6].second, "0.5 2 3", "1 2 3,5")),
              HasSubstr("ElementSpacing"));
  EXPECT_THAT(refusal("a.mha", edited(sample_images()[6].second, "NDims = 3", "NDims = 9000")),
              HasSubstr("NDims"));
  EXPECT_THAT(refusal("a.mha", edited(sample_images()[7].second, "2 3 4", "2000 2000 2000")),
              HasSubstr("limit"));
}

TEST_F(ReadImage, ReadsOrRefusesEveryMutation) {
  const std::string text = stored<int>(Encoding::text, numbers());
  scratch.write("voxels.raw", "line\n" + stored<float>(Encoding::little_endian, numbers()));
  auto samples = sample_images();
  samples.insert(
      samples.end(),
      {{"text.nrrd",
        "NRRD0001\ntype: int\ndimension: 3\nsizes: 2 3 4\nspacings: 1 2 3\naxis mins: 4 5 6\ncenters: cell "
        "cell cell\n"
        "kinds: domain domain domain\nunits: \"mm\" \"mm\" \"mm\"\ncontent: x\nencoding: ascii\n\n" +
            text},
       {"apart.nhdr", nrrd("type: float\nencoding: raw\nmeasurement frame: (1,0,0) (0,1,0) (0,0,1)\nline "
                           "skip: 1\nbyte skip: 0\ndata file: voxels.raw")},
       {"text.mha", meta("ElementType = MET_INT\nBinaryData = False\nElementDataFile = LOCAL") + text},
       {"apart.mhd", meta("ElementType = MET_FLOAT\nHeaderSize = 5\nElementDataFile = voxels.raw")}});
  testing::internal::CaptureStderr();
  for (const auto& sample : samples) {
    // Hardly any damage passes the checksum of a file that is compressed whole.
    const bool is_packed = sample.first.ends_with(".gz");
    std::vector sound{sample.second};
    sound.resize(is_packed ? 2 : 1, nifti(Encoding::big_endian, 1, 1));
    test::expect_read_or_refused(sample.first, sound, 250, [&](const std::string& bytes) {
      const ImageFile file = read(sample.first, bytes);
      EXPECT_EQ(file.image.values.size(), file.image.voxel_count());
      EXPECT_TRUE(std::isnormal(file.image.voxel_volume()));
      for (const surface::LumenRule& rule :
           {surface::LumenRule{0.5, false, {}}, {{}, {}, {surface::Label::parse("1-20")}}, {}}) {
        test::refusal([&] { surface::lumen_field(file.image, rule, file.segments); });
      }
    });
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

using RealImages = test::WithData;

geometry::VesselSurface vessel_in(const std::filesystem::path& file) {
  geometry::VesselSurface vessel = surface::image_vessel(surface::lumen_field(read_image(file).image, {}));
  test::expect_sound(vessel);
  return vessel;
}

// The same patient's surface, made by vmtk without the reversal of x and y, has openings of 185.6, 61.1
// and 60.0.
TEST_F(RealImages, LevelSetHasItsVolumeAndThreeClosedEnds) {
  const geometry::VesselSurface vessel = vessel_in(data / "images/aorta-final-levelset.mha");
  EXPECT_NEAR(vessel.volume, 13430, 0.02 * 13430);
  EXPECT_THAT(vessel.openings, IsEmpty());
  EXPECT_THAT(vessel.warnings, IsEmpty());
  const auto ends = surface::closed_ends(vessel);
  ASSERT_EQ(ends.size(), 3);
  EXPECT_LT(norm(ends[0].centre - Vec3{-221.0, -177.8, 21.3}), 15);
  EXPECT_NEAR(ends[0].area, 185.6, 0.05 * 185.6);
  EXPECT_NEAR(ends[1].area + ends[2].area, 121.1, 0.05 * 121.1);
}

// It has 72,810 voxels of 1.5 mm, 129 of them in the bottom slice.
TEST_F(RealImages, MaskHasItsVolumeAndOpensAtTheBottom) {
  const geometry::VesselSurface vessel = vessel_in(data / "images/aorta_mask.nii.gz");
  EXPECT_NEAR(vessel.volume / (72810 * 3.375), 1, 1e-3);
  ASSERT_EQ(vessel.openings.size(), 1);
  EXPECT_NEAR(vessel.openings[0].radius() / 1.5, std::sqrt(129 / std::numbers::pi), 0.15);
  EXPECT_NEAR(vessel.openings[0].centre.z, 540.2 - 0.75, 1e-3);
  EXPECT_THAT(vessel.notes, testing::Contains(HasSubstr("stray piece")));
  EXPECT_EQ(surface::closed_ends(vessel).size(), 1);
}

}  // namespace
}  // namespace bruit::io
