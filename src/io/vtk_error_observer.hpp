// VTK's error messages. Only for source files in this folder, since it brings in VTK.
#pragma once

#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkSmartPointer.h>
#include <vtkStringOutputWindow.h>

#include <mutex>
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

  bool any() const { return window_->GetOutput().find("ERROR") != std::string::npos; }

 private:
  inline static std::recursive_mutex mutex;

  std::scoped_lock<std::recursive_mutex> lock_{mutex};
  vtkSmartPointer<vtkOutputWindow> previous_ = vtkOutputWindow::GetInstance();
  vtkNew<vtkStringOutputWindow> window_;
};

}  // namespace bruit::io
