// A run's state by name, in a form that does not depend on its parts or its device.
//
// Each class that has state has one keep(Archive&), which serves to save it and to restore it. The names
// are a file format: see docs/checkpoints.md before changing one.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "compute/device.hpp"
#include "core/error.hpp"
#include "core/series.hpp"
#include "core/vec.hpp"

namespace bruit::parallel {

class Archive {
 public:
  // One part's stretch of an array that the parts hold in order. It stays on its device until it is written.
  struct Slice {
    std::string name;
    compute::Device device;
    void* data = nullptr;
    std::size_t bytes = 0;
  };

  bool restores = false;
  // These are the same in every part.
  std::map<std::string, std::vector<double>> numbers;
  std::map<std::string, std::string> texts;
  std::vector<Slice> slices;
  // Called in order, once the slices have been restored.
  std::vector<std::function<void()>> when_restored;

  void keep(const std::string& name, std::vector<double>& values) {
    if (!restores) {
      numbers[name] = values;
    } else if (numbers.contains(name)) {
      values = numbers[name];
    } else {
      throw InputError("the checkpoint is of another case: it has no " + name);
    }
  }

  template <class Number>
  void keep(const std::string& name, Number& value) {
    std::vector<double> one = {static_cast<double>(value)};
    keep(name, one);
    value = static_cast<Number>(one.at(0));
  }

  void keep(const std::string& name, Vec3& value) {
    std::vector<double> three = {value.x, value.y, value.z};
    keep(name, three);
    value = {three.at(0), three.at(1), three.at(2)};
  }

  void keep(const std::string& name, std::vector<std::string>& lines) {
    std::size_t count = lines.size();
    keep(name, count);
    lines.resize(count);
    for (std::size_t k = 0; k < count; ++k) {
      std::string& kept = texts[name + '.' + std::to_string(k)];
      (restores ? lines[k] : kept) = restores ? kept : lines[k];
    }
  }

  void keep(const std::string& name, Series& series) {
    keep(name + ".times", series.times);
    keep(name + ".values", series.values);
  }
};

}  // namespace bruit::parallel
