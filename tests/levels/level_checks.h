#pragma once

#include <gtest/gtest.h>

#include "host/input_error.h"
#include "host/levels/level.h"
#include "tests/levels/test_files.h"

namespace droveway {

class LevelTest : public testing::Test {
 public:
  [[nodiscard]] Level read(std::string_view name, std::string_view bytes, const LevelOptions& options = {}) const {
    return read_level(folder.write(name, bytes), options);
  }

  // Empty if it is read.
  [[nodiscard]] std::string complaint(std::string_view name, std::string_view bytes,
                                      const LevelOptions& options = {}) const {
    try {
      read_level(folder.write(name, bytes), options);
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  }

  TempFolder folder;
};

}  // namespace droveway
