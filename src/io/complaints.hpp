// VTK's error messages. Only for source files in this folder, since it brings in VTK.
#pragma once

#include <vtkLogger.h>
#include <vtkNew.h>
#include <vtkSmartPointer.h>
#include <vtkStringOutputWindow.h>

#include <string>

namespace bruit::io {

// VTK reports errors only by printing them. While this lives, they are collected instead.
class Complaints {
 public:
  Complaints() {
    vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
    vtkOutputWindow::SetInstance(window_);
  }
  Complaints(const Complaints&) = delete;
  Complaints& operator=(const Complaints&) = delete;
  ~Complaints() { vtkOutputWindow::SetInstance(previous_); }

  bool any() const { return window_->GetOutput().find("ERROR") != std::string::npos; }

 private:
  vtkSmartPointer<vtkOutputWindow> previous_ = vtkOutputWindow::GetInstance();
  vtkNew<vtkStringOutputWindow> window_;
};

}  // namespace bruit::io
