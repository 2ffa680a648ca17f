#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <png.h>

#include <cmath>

#include "service/viewer/canvas.h"
#include "tests/support/process.h"

namespace droveway {
namespace {

constexpr Colour kGroundPixel = 0x151B26;
constexpr Colour kWallPixel = 0x566379;

// The first group has left by the end. The agent of the second holds, and that of the third is at x = 2 + 4t.
constexpr const char* kDrawnScene = R"({"duration_seconds": 2,
  "world": {"map": {"bounds": {"min": {}, "max": {"x": 20, "y": 10}},
                    "blocked_cells": {"columns": 2, "rows": 2, "bits": "Bw=="}}},
  "script": [{"commands": [
    {"add_obstacle": {"id": 1, "shape": {"circle": {"center": {"x": 17, "y": 8}, "radius": 1}}}},
    {"spawn": {"first_id": 1, "group": "a", "radius": 0.5, "max_speed": 1, "positions": [{"x": 18, "y": 2}]}},
    {"spawn": {"first_id": 2, "group": "b", "radius": 0.5, "max_speed": 1, "positions": [{"x": 5, "y": 3}]}},
    {"spawn": {"first_id": 3, "group": "c", "radius": 0.5, "max_speed": 1, "positions": [{"x": 2, "y": 7}]}},
    {"hold": {"agents": {"group": "b"}}},
    {"drive": {"agents": {"group": "c"}, "velocity": {"x": 4}}}]},
    {"tick": 1, "commands": [{"despawn": {"agents": {"group": "a"}}}]}]})";

struct Image {
  explicit Image(const std::string& bytes) {
    header.version = PNG_IMAGE_VERSION;
    if (png_image_begin_read_from_memory(&header, bytes.data(), bytes.size()) == 0) throw std::runtime_error("no PNG");
    header.format = PNG_FORMAT_RGB;
    rgb.resize(PNG_IMAGE_SIZE(header));
    if (png_image_finish_read(&header, nullptr, rgb.data(), 0, nullptr) == 0) throw std::runtime_error("a bad PNG");
  }

  [[nodiscard]] Colour pixel(unsigned column, unsigned row) const {
    const std::size_t at = std::size_t{3} * ((row * header.width) + column);
    return (rgb.at(at) * 65536) + (rgb.at(at + 1) * 256) + rgb.at(at + 2);
  }
  // In kDrawnScene's metres.
  [[nodiscard]] Colour at(double x, double y) const {
    return pixel(static_cast<unsigned>(x * 72), static_cast<unsigned>((10 - y) * 72));
  }

  png_image header{};
  std::vector<std::uint8_t> rgb;
};

std::pair<Image, std::string> draw(std::vector<std::string> options, const char* scene = kDrawnScene) {
  const TempFolder folder;
  options.insert(options.begin(), {"simulate", folder.write("a.json", scene), "--png", folder.path("a.png")});
  const Outcome run = run_droveway(options);
  return {Image(contents_of(folder.path("a.png"))), run.out};
}

TEST(Canvas, CoversPixelsByAreaAndClipsToItself) {
  Canvas canvas({{0, 0}, {4, 2}}, 4, 0);
  canvas.fill(Box{{-50, 1}, {1.5F, 50}}, 0x0000C8);
  canvas.fill(Polygon{{{3, 0}, {4, 0}, {4, 1}}}, 0xC80000);
  canvas.fill(Circle{{1e4F, -1e4F}, 5}, 0xFFFFFF);
  EXPECT_THAT(Image(canvas.png()).rgb, testing::ElementsAre(0, 0, 200, 0, 0, 100, 0, 0, 0, 0, 0, 0,  //
                                                            0, 0, 0, 0, 0, 0, 0, 0, 0, 100, 0, 0));
}

TEST(Picture, AFrameShowsTheEndOfTheRunWithYUpward) {
  const Image image = draw({}).first;
  EXPECT_EQ(image.header.width, 1440U);
  EXPECT_EQ(image.header.height, 720U);
  EXPECT_EQ(image.at(17, 8), kWallPixel);
  EXPECT_EQ(image.at(0.75, 0.25), kWallPixel);
  EXPECT_EQ(image.at(0.75, 0.75), kGroundPixel);
  EXPECT_EQ(image.at(18, 2), kGroundPixel);
  EXPECT_EQ(image.at(9.6, 7), Groups::colour_of(2));
  EXPECT_NE(image.at(10.2, 7), Groups::colour_of(2));  // the mark of its facing

  const Image earlier = draw({"--seconds", "1", "--png-kind", "status"}).first;
  EXPECT_EQ(earlier.at(9.6, 7), kGroundPixel);
  EXPECT_EQ(earlier.at(5.6, 7), look_of(Status::kDriven).colour);
}

TEST(Picture, ALineInAnAgentsOwnColourLeadsToItsTarget) {
  // The first has the second in range. The third has a rule, but sees nobody.
  const Image image = draw({}, R"({"duration_seconds": 1,
    "world": {"map": {"bounds": {"min": {}, "max": {"x": 20, "y": 10}}}},
    "script": [{"commands": [
      {"set_relation": {"faction": 0, "other_faction": 1, "relation": "RELATION_HOSTILE"}},
      {"spawn": {"first_id": 1, "group": "a", "radius": 0.5, "max_speed": 1, "positions": [{"x": 8, "y": 5}]}},
      {"spawn": {"first_id": 5, "group": "b", "faction": 1, "radius": 0.5, "positions": [{"x": 4, "y": 5}]}},
      {"spawn": {"first_id": 9, "group": "a", "radius": 0.5, "max_speed": 1, "positions": [{"x": 18, "y": 5}]}},
      {"engage": {"agents": {"group": "a"}, "sight": 5, "range": 4}}]}]})")
                          .first;
  const auto blue = [](Colour colour) { return colour & 255U; };
  EXPECT_GT(blue(image.at(6, 5)), 128U);  // the target's colour has 77, and the ground 38
  EXPECT_EQ(image.at(6, 5.05), kGroundPixel);
  EXPECT_EQ(image.at(3, 5), kGroundPixel);
  EXPECT_EQ(image.at(13, 5), kGroundPixel);
  EXPECT_NE(image.at(7.8, 5), Groups::colour_of(0));  // it faces west
  EXPECT_EQ(image.at(8.4, 5), Groups::colour_of(0));
}

TEST(Palette, NoTwoStatusesLookAlike) {
  for (const StatusLook& a : kStatusLooks) {
    for (const StatusLook& b : kStatusLooks) {
      if (a.status == b.status) continue;
      const auto apart = [&](unsigned shift) {
        return static_cast<double>((a.colour >> shift) & 255U) - ((b.colour >> shift) & 255U);
      };
      EXPECT_GT(std::hypot(apart(16), apart(8), apart(0)), 65) << a.name << " and " << b.name;
    }
  }
}

TEST(Picture, DensityIsPalestWhereAnAgentStood) {
  const auto [image, out] = draw({"--png-kind", "density"});
  EXPECT_THAT(out, testing::HasSubstr("the palest is 4.00 agents per square metre"));  // one, in a cell of 0.5 m
  const auto red = [](Colour colour) { return colour >> 16U; };
  EXPECT_GT(red(image.at(5, 3)), 240U);
  EXPECT_THAT(red(image.at(6, 7)), testing::AllOf(testing::Gt(red(kGroundPixel)), testing::Lt(128U)));
  EXPECT_EQ(image.at(14, 7), kGroundPixel);
  EXPECT_EQ(image.at(17, 8), kWallPixel);
}

}  // namespace
}  // namespace droveway
