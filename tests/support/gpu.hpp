// The fixture of tests that need a GPU.
#pragma once

#include <gtest/gtest.h>

#include "compute/device.hpp"

namespace bruit::test {

class Gpu : public testing::Test {
 protected:
  void SetUp() override {
    if (compute::gpu_count() == 0) {
      GTEST_SKIP() << "there is no GPU";
    }
  }
};

}  // namespace bruit::test
