// One part of a run, and where it works.
#pragma once

#include "compute/device.hpp"
#include "parallel/team.hpp"

namespace bruit::study {

struct Worker {
  compute::Device device;
  parallel::Team team = {};
  // How many parts, with this one, share the device's memory and the host's.
  int on_device = 1;
  int on_host = 1;

  // On the devices of all parts, which all call it.
  double free_bytes() const {
    return team.sum(std::vector{static_cast<double>(device.free_bytes()) / on_device});
  }
};

}  // namespace bruit::study
