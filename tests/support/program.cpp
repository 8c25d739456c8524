#include "support/program.hpp"

#include <sys/wait.h>
#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLDataParser.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>
#include <sstream>
#include <stdexcept>

#include "support/parts_reader.hpp"
#include "support/same_bits.hpp"

namespace bruit::test {
namespace {

std::string shell_word(const std::string& text) {
  std::string word = " '";
  for (const char letter : text) {
    word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  }
  return word + "'";
}

// Quotes follow RFC 4180.
std::vector<std::string> csv_cells(const std::string& line) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (std::size_t k = 0; k < line.size(); ++k) {
    if (quoted && line.compare(k, 2, "\"\"") == 0) {
      cells.back() += line[k++];
    } else if (line[k] == '"') {
      quoted = !quoted;
    } else if (line[k] == ',' && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += line[k];
    }
  }
  return cells;
}

// In the order of the points' places, since parts with levels list them in another.
std::vector<double> numbers_of(const Frame& frame) {
  std::vector<std::size_t> order(frame.points.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t k) {
    return std::tuple(frame.points[k].z, frame.points[k].y, frame.points[k].x);
  });
  std::vector<double> numbers = {frame.time};
  for (const std::size_t k : order) {
    numbers.push_back(frame.pressures[k]);
    for (const Vec3& vector : {frame.points[k], frame.velocities[k]}) {
      numbers.insert(numbers.end(), {vector.x, vector.y, vector.z});
    }
  }
  return numbers;
}

// Negative for a tetrahedron that is inside out.
double volume_of(vtkUnstructuredGrid& grid, vtkIdType cell) {
  vtkIdType count = 0;
  const vtkIdType* points = nullptr;
  grid.GetCellPoints(cell, count, points);
  const auto edge = [&](int corner) {
    Vec3 from;
    Vec3 to;
    grid.GetPoint(points[0], &from.x);
    grid.GetPoint(points[corner], &to.x);
    return to - from;
  };
  return grid.GetCellType(cell) == VTK_TETRA   ? dot(cross(edge(1), edge(2)), edge(3)) / 6
         : grid.GetCellType(cell) == VTK_VOXEL ? dot(cross(edge(1), edge(2)), edge(4))
                                               : 0;
}

Frame read_frame(const std::filesystem::path& file, double time) {
  const vtkNew<GridReader> whole;
  const vtkNew<PartsReader> in_parts;
  vtkXMLReader* reader =
      file.extension() == ".pvtu" ? static_cast<vtkXMLReader*>(in_parts.Get()) : whole.Get();
  reader->SetFileName(file.c_str());
  reader->Update();
  vtkUnstructuredGrid& grid = *vtkUnstructuredGrid::SafeDownCast(reader->GetOutputAsDataSet());
  vtkDataArray* ghosts = grid.GetPointData()->GetArray("vtkGhostType");
  vtkDataArray* on_boundary = grid.GetPointData()->GetArray("on_boundary");
  vtkDataArray* velocities = grid.GetPointData()->GetArray("velocity_m_s");
  vtkDataArray* pressures = grid.GetPointData()->GetArray("pressure_pa");
  if (velocities == nullptr || pressures == nullptr) {
    throw std::runtime_error(file.string() + " lacks a field");
  }
  const auto vector = [](const double* values) { return Vec3{values[0], values[1], values[2]}; };
  Frame frame;
  frame.time = time;
  vtkDataArray* ghost_cells = grid.GetCellData()->GetArray("vtkGhostType");
  for (vtkIdType k = 0; k < grid.GetNumberOfCells(); ++k) {
    if (ghost_cells == nullptr || ghost_cells->GetTuple1(k) == 0) {
      ++frame.cells;
      frame.volume += volume_of(grid, k);
    }
  }
  for (vtkIdType k = 0; k < grid.GetNumberOfPoints(); ++k) {
    if ((ghosts != nullptr && ghosts->GetTuple1(k) != 0) ||
        (on_boundary != nullptr && on_boundary->GetTuple1(k) != 0)) {
      continue;
    }
    frame.points.push_back(vector(grid.GetPoint(k)));
    frame.velocities.push_back(vector(velocities->GetTuple3(k)));
    frame.pressures.push_back(pressures->GetTuple1(k));
  }
  const auto is_finite = [](double number) { return std::isfinite(number); };
  if (frame.points.empty() || !std::ranges::all_of(numbers_of(frame), is_finite)) {
    throw std::runtime_error(file.string() + " is empty, or has a number that is not finite");
  }
  return frame;
}

}  // namespace

bool Frame::operator==(const Frame& other) const {
  return cells == other.cells && same_bits(numbers_of(*this), numbers_of(other));
}

JsonFile::JsonFile(const std::string& json) {
  const nlohmann::json flat = nlohmann::json::parse(json).flatten();
  for (auto entry = flat.begin(); entry != flat.end(); ++entry) {
    if (entry->is_number()) {
      numbers_[entry.key()] = entry->get<double>();
    } else if (entry->is_string()) {
      texts_[entry.key()] = entry->get<std::string>();
    }
  }
}

double JsonFile::number(const std::string& pointer) const {
  if (!numbers_.contains(pointer)) {
    throw std::runtime_error("no number at " + pointer);
  }
  return numbers_.at(pointer);
}

std::string JsonFile::text(const std::string& pointer) const {
  if (!texts_.contains(pointer)) {
    throw std::runtime_error("no text at " + pointer);
  }
  return texts_.at(pointer);
}

std::map<std::string, std::vector<double>> Result::history() const {
  std::istringstream lines(contents(folder / "openings.csv"));
  std::string line;
  std::getline(lines, line);
  const std::vector<std::string> names = csv_cells(line);
  std::map<std::string, std::vector<double>> columns;
  while (std::getline(lines, line)) {
    const std::vector<std::string> cells = csv_cells(line);
    if (cells.size() != names.size()) {
      throw std::runtime_error("a row of openings.csv does not match its header");
    }
    for (std::size_t k = 0; k < names.size(); ++k) {
      char* end = nullptr;
      columns[names[k]].push_back(std::strtod(cells[k].c_str(), &end));
      if (end == cells[k].c_str() || !std::isfinite(columns[names[k]].back())) {
        throw std::runtime_error("openings.csv has \"" + cells[k] + "\" for " + names[k]);
      }
    }
  }
  if (columns.empty()) {
    throw std::runtime_error("openings.csv has no rows");
  }
  return columns;
}

std::vector<Frame> Result::frames() const {
  vtkNew<vtkXMLDataParser> parser;
  parser->SetFileName((folder / "fields.pvd").c_str());
  if (parser->Parse() == 0) {
    throw std::runtime_error("fields.pvd cannot be read");
  }
  vtkXMLDataElement& collection = *parser->GetRootElement()->GetNestedElement(0);
  std::vector<Frame> found;
  for (int k = 0; k < collection.GetNumberOfNestedElements(); ++k) {
    vtkXMLDataElement& entry = *collection.GetNestedElement(k);
    found.push_back(
        read_frame(folder / entry.GetAttribute("file"), std::stod(entry.GetAttribute("timestep"))));
  }
  if (found.empty()) {
    throw std::runtime_error("fields.pvd lists no frame");
  }
  return found;
}

Launch parts(int count, const std::string& device) {
  Launch launch = {device};
  for (int part = 1; part < count; ++part) {
    launch.device += "," + device;
  }
  return launch;
}

Launch ranks(int count, const std::string& device) {
  return {device,
          {"mpirun", "--quiet", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca",
           "mpi_yield_when_idle", "1", "-x", without_leak_check, "-n", std::to_string(count)}};
}

void expect_identical(const Result& found, const Result& wanted) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator(wanted.folder)) {
    if (entry.path().extension() == ".csv" || entry.path().extension() == ".vtp") {
      EXPECT_TRUE(contents(found.folder / entry.path().lexically_relative(wanted.folder)) ==
                  contents(entry.path()))
          << entry.path();
    }
  }
  const auto figures = [](const Result& run) {
    const std::string text = contents(run.folder / "summary.json");
    return text.substr(0, text.find("\"performance\""));
  };
  EXPECT_EQ(figures(found), figures(wanted));
  EXPECT_NE(figures(wanted), "");
  EXPECT_TRUE(found.frames() == wanted.frames());
}

std::map<std::string, double> validated_values(const Outcome& outcome) {
  const nlohmann::json report = nlohmann::json::parse(outcome.out);
  std::map<std::string, double> values;
  for (const nlohmann::json& check : report.at("checks")) {
    const double value = values[check.at("name").get<std::string>()] = check.at("value").get<double>();
    const double excess = value - check.at("reference").get<double>();
    EXPECT_LE(check.at("at_least").get<bool>() ? -excess : std::abs(excess),
              check.at("tolerance").get<double>())
        << check.dump();
  }
  return values;
}

Outcome Workspace::bruit(const std::vector<std::string>& arguments,
                         const std::vector<std::string>& before) const {
  const Scratch streams;
  std::string command = "cd" + shell_word(path()) + " && exec";
  for (const std::string& word : before) {
    command += shell_word(word);
  }
  // The variable lets the tests check a bundle on another machine.
  const char* program = std::getenv("BRUIT_PROGRAM");
  command += shell_word(program == nullptr ? BRUIT_PROGRAM : program);
  for (const std::string& argument : arguments) {
    command += shell_word(argument);
  }
  command += " >" + shell_word(streams.path() / "out") + " 2>" + shell_word(streams.path() / "err");
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), contents(streams.path() / "out"),
          contents(streams.path() / "err")};
}

Result Workspace::attempt(const std::string& text, const std::vector<std::string>& overrides,
                          const Launch& launch) const {
  write("case.toml", text);
  std::vector<std::string> arguments = {"run", "case.toml", "--device", launch.device};
  arguments.insert(arguments.end(), launch.after.begin(), launch.after.end());
  for (const std::string& entry : overrides) {
    arguments.insert(arguments.end(), {"--set", entry});
  }
  Result run = {bruit(arguments, launch.before), path() / "case.out", {}};
  if (std::filesystem::exists(run.folder / "summary.json")) {
    run.summary = JsonFile(contents(run.folder / "summary.json"));
  }
  return run;
}

Result Workspace::solve(const std::string& text, const std::vector<std::string>& overrides,
                        const Launch& launch) const {
  Result run = attempt(text, overrides, launch);
  if (run.status != 0) {
    throw std::runtime_error("status " + std::to_string(run.status) + "\n" + run.err + run.out);
  }
  return run;
}

}  // namespace bruit::test
