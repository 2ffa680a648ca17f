#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <png.h>

#include "tests/levels/level_checks.h"
#include "tests/levels/mesh_parts.h"

namespace droveway {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Kind {
  int colour = PNG_COLOR_TYPE_GRAY;
  int bits = 8;
  int interlace = PNG_INTERLACE_NONE;
};

// Its palette is white, then black. It claims a linear gamma, which a reader must not apply.
std::string png_of(int columns, int rows, const std::vector<int>& samples, Kind kind = {}) {
  std::string bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp from, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(from))->append(data, data + size);
  };
  png_set_write_fn(png, &bytes, append, [](png_structp) {});
  png_set_IHDR(png, info, columns, rows, kind.bits, kind.colour, kind.interlace, 0, 0);
  const std::array<png_color, 2> palette{{{255, 255, 255}, {0, 0, 0}}};
  if (kind.colour == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, palette.data(), palette.size());
  png_set_gAMA(png, info, 1);
  png_write_info(png, info);
  png_set_packing(png);
  std::vector<png_byte> data;
  for (const int sample : samples) {
    if (kind.bits == 16) data.push_back(sample / 256);
    data.push_back(sample % 256);
  }
  if (samples.empty()) {
    bytes.append("\0\0\0\0IDAT", 8);
  } else {
    std::vector<png_bytep> starts(rows);
    for (int row = 0; row < rows; ++row) starts[row] = &data[row * data.size() / rows];
    png_write_image(png, starts.data());
    png_write_end(png, info);
  }
  png_destroy_write_struct(&png, &info);
  return bytes;
}

using Image = LevelTest;

TEST_F(Image, AMaskIsTheSameInEveryKindOfPng) {
  for (const std::string& bytes : {
           png_of(3, 2, {0, 255, 250, 255, 255, 9}),
           png_of(3, 2, {0, 1, 1, 1, 1, 0}, {.bits = 1}),
           png_of(3, 2, {0, 65535, 65535, 65535, 65535, 0}, {.bits = 16, .interlace = PNG_INTERLACE_ADAM7}),
           png_of(3, 2, {1, 0, 0, 0, 0, 1}, {PNG_COLOR_TYPE_PALETTE, 2}),
           png_of(3, 2, {0, 0, 0, 255, 255, 255, 255, 255, 240, 255, 255, 255, 255, 255, 255, 0, 0, 99},
                  {PNG_COLOR_TYPE_RGB}),
           png_of(3, 2, {0, 255, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255}, {PNG_COLOR_TYPE_GRAY_ALPHA}),  // only walls painted
           png_of(3, 2, {255, 0, 255, 255, 255, 255, 255, 255, 255, 255, 0, 0}, {PNG_COLOR_TYPE_GRAY_ALPHA}),  // ground
       }) {
    const Map map = read("Cour é.PNG", bytes, {.scale = 2}).map;
    EXPECT_EQ(map.bounds, (Box{{0, 0}, {6, 4}}));
    EXPECT_THAT(map.cells.blocked, ElementsAre(1, 0, 0, 0, 0, 1));
  }
}

TEST_F(Image, InACostMapBrightnessIsSpeedAndBlackIsAWall) {
  const Map map = read("a.png", png_of(5, 1, {255, 128, 51, 1, 0}), {.image = ImageKind::kCosts}).map;
  EXPECT_THAT(map.costs.sixteenths, ElementsAre(16, 32, 80, 240, 16));
  EXPECT_THAT(map.cells.blocked, ElementsAre(0, 0, 0, 0, 1));
}

TEST_F(Image, AHeightmapKeepsAllSixteenBits) {
  const Map map = read("a.png", png_of(4, 1, {0, 1, 300, 65535}, {.bits = 16}), {.scale = 100, .height = 65.535F}).map;
  for (const auto& [x, height] : {std::pair(50.0F, 0.0F), {150, 0.001F}, {250, 0.3F}}) {
    EXPECT_NEAR(parts::height_on(map, 0, {x, 50}), height, 1e-6);
  }
  EXPECT_NEAR(parts::height_on(map, 0, {350, 50}), 65.535F, 0.002);
  EXPECT_FLOAT_EQ(map.floors.step_height, 100);
  EXPECT_GT(map.floors.head_room, 200);
}

TEST_F(Image, ASlopeIsJudgedByItsSteepestDirectionAndACliffKeepsItsRim) {
  const auto ground_in = [&](int per_column, int per_row, int cliff) {
    std::vector<int> samples(36);
    for (int i = 0; i < 36; ++i) samples[i] = i % 6 * per_column + i / 6 * per_row + (i % 6 >= 3 ? cliff : 0);
    const Map map = read("a.png", png_of(6, 6, samples, {.bits = 16}), {.height = 65.535F}).map;
    return 36 - std::ranges::count(map.floors.levels, Floors::kNoSurface);
  };
  EXPECT_EQ(ground_in(990, 0, 0), 36);
  EXPECT_EQ(ground_in(700, 700, 0), 36);
  EXPECT_EQ(ground_in(720, 720, 0), 0);
  EXPECT_EQ(ground_in(0, 0, 9000), 36);
}

TEST_F(Image, AMaskAndCostsCanBeLaidOverAHeightmap) {
  LevelOptions options{.height = 1,
                       .mask_file = folder.write("m.png", png_of(2, 1, {0, 255})),
                       .cost_file = folder.write("c.png", png_of(2, 1, {255, 85}))};
  const std::string heights = png_of(2, 1, {5, 9}, {.bits = 16});
  const Map map = read("a.png", heights, options).map;
  EXPECT_EQ(map.floors.count, 1);
  EXPECT_THAT(map.cells.blocked, ElementsAre(1, 0));
  EXPECT_THAT(map.costs.sixteenths, ElementsAre(16, 48));
  options.mask_file = folder.write("m.png", png_of(1, 2, {0, 255}));
  EXPECT_THAT(complaint("a.png", heights, options), HasSubstr("m.png: is 1 by 2 pixels, but"));
}

TEST_F(Image, WhatIsUnclearOrDamagedIsRefused) {
  const std::string grey = png_of(3, 3, std::vector(9, 128));
  EXPECT_THAT(complaint("a.png", grey), HasSubstr("a.png: the image has greys, so it may be a mask, costs or heights"));
  EXPECT_THAT(complaint("a.png", png_of(2, 1, {0, 900}, {.bits = 16})), HasSubstr("--image"));
  EXPECT_THAT(complaint("a.png", grey, {.image = ImageKind::kHeights}), HasSubstr("a heightmap needs --height"));
  EXPECT_THAT(complaint("a.png", grey.substr(0, grey.size() - 20)), HasSubstr("a.png: the PNG is damaged"));
  EXPECT_THAT(complaint("a.png", "GIF89a"), HasSubstr("a.png: this is not a PNG"));
  EXPECT_THAT(complaint("a.png", png_of(100000, 100000, {})), HasSubstr("100000 by 100000 cells is too many"));
  EXPECT_THAT(complaint("a.png", png_of(8000, 8000, {})), HasSubstr("it ends too soon"));
}

using OneChannel = LevelTest;

TEST_F(OneChannel, HeightsAndCostsInItAreReadWhole) {
  for (int channel = 0; channel < 3; ++channel) {
    std::vector<int> samples(6);
    samples[channel] = 32768;
    samples[3 + channel] = 65535;
    const std::string png = png_of(2, 1, samples, {PNG_COLOR_TYPE_RGB, 16});
    const Level hill = read("a.png", png, {.scale = 10, .height = 10});
    EXPECT_NEAR(parts::height_on(hill.map, 0, {15, 5}), 10, 0.001);
    EXPECT_THAT(hill.notes.warnings, testing::IsEmpty());
    EXPECT_THAT(read("a.png", png, {.image = ImageKind::kCosts}).map.costs.sixteenths, ElementsAre(32, 16));
  }
  const std::string colours = png_of(1, 1, {9, 200, 0}, {PNG_COLOR_TYPE_RGB});
  EXPECT_THAT(read("a.png", colours, {.height = 1}).notes.warnings, ElementsAre(HasSubstr("in colour")));
}

using Terraces = LevelTest;

TEST_F(Terraces, TheSlopeBetweenThemIsNamed) {
  const std::string png = png_of(6, 1, {0, 0, 85, 170, 255, 255});
  EXPECT_THAT(read("a.png", png, {.scale = 4, .explains_islands = true, .height = 20.8F}).notes.remarks,
              ElementsAre(HasSubstr("a slope of 60 degrees")));
  EXPECT_THAT(read("a.png", png, {.scale = 4, .explains_islands = true, .height = 9}).notes.remarks,
              testing::IsEmpty());
}

}  // namespace
}  // namespace droveway
