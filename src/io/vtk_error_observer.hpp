// VTK's error messages. Only for source files in this folder, since it brings in VTK.
#pragma once

#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkSmartPointer.h>
#include <vtkStringOutputWindow.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <string>

namespace bruit::io {

// VTK reports errors only by printing them. While this lives, they are collected instead. VTK has
// one place for them, so threads take turns.
class VtkErrorObserver {
 public:
  VtkErrorObserver() {
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
    vtkOutputWindow::SetInstance(window_);
  }
  VtkErrorObserver(const VtkErrorObserver&) = delete;
  VtkErrorObserver& operator=(const VtkErrorObserver&) = delete;
  ~VtkErrorObserver() { vtkOutputWindow::SetInstance(previous_); }

  bool any() const { return first().has_value(); }

  // Its line of text, without the object's name before it or the file's after it. Numbers that a legacy file
  // lacks are only a "generic warning".
  std::optional<std::string> first() const {
    const std::string all = window_->GetOutput();
    const std::size_t head = std::min(all.find("ERROR: In"), all.find("Generic Warning: In"));
    if (head == std::string::npos) {
      return {};
    }
    std::string line = all.substr(all.find('\n', head) + 1);
    line.resize(std::min({line.find('\n'), line.find(" for file:"), line.size()}));
    return line.starts_with("vtk") ? line.substr(line.find("): ") + 3) : line;
  }

 private:
  inline static std::recursive_mutex mutex;

  std::scoped_lock<std::recursive_mutex> lock_{mutex};
  vtkSmartPointer<vtkOutputWindow> previous_ = vtkOutputWindow::GetInstance();
  vtkNew<vtkStringOutputWindow> window_;
};

}  // namespace bruit::io
