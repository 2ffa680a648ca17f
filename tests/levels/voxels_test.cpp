#include "host/levels/voxels.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/input_error.h"
#include "host/levels/level.h"
#include "tests/support/files.h"

namespace droveway {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(VoxelMap, ReadsAsPeopleSaveIt) {
  const TempFolder folder;
  for (const char* text : {"voxel 3 2 2\n2 0 0\n0 1 1\n", "\xEF\xBB\xBFVoxel\t3 2 2\r\n\r\n0\t1\t1\r\n2 0 0"}) {
    const Map map = read_level(folder.write("a b.3DMAP", text), {.scale = 2}).map;
    EXPECT_THAT(map.air.voxels.solid, ElementsAre(0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0));
    EXPECT_EQ(map.air.top, 4);
    EXPECT_EQ(centre_of({2, 1, 0}, map), (Vec3{5, 3, 1}));
  }
}

TEST(VoxelMap, ErrorsNameTheLineAndTheCause) {
  for (const auto& [text, error] :
       {std::pair("voxel 3 2\n", "m:1: a voxel map starts with"),
        std::pair("voxel 3 2 2\n0 0 0\n0 2 0\n", "m:3: y must be a whole number from 0 to 1"),
        std::pair("voxel 3 2 2\n0 0\n", "m:2: expected the x, y and z"),
        std::pair("voxel 16000 16000 16000\n", "m:1: 16000 by 16000 by 16000 is more than")}) {
    EXPECT_THAT([file = text] { parse_voxel_map("m", file); }, ThrowsMessage<InputError>(HasSubstr(error)));
  }
}

TEST(AirQueries, FollowTheMapsNameAndMustLieInTheMap) {
  const TempFolder folder;
  const Voxels voxels{4, 5, 6};
  const auto queries = read_air_queries(folder.write("q", "version 1\nMy map.3dmap\n1 2 3 3 4 5 7.5 1.1\n"), voxels);
  ASSERT_EQ(queries.size(), 1U);
  EXPECT_THAT(queries[0], testing::FieldsAre(ElementsAre(1, 2, 3), ElementsAre(3, 4, 5), 7.5));
  EXPECT_THAT([&] { read_air_queries(folder.write("q", "version 1\nm\n1 2 3 3 4 6 7.5 1\n"), voxels); },
              ThrowsMessage<InputError>(HasSubstr("q:3: z must be a whole number from 0 to 5")));
}

TEST(VoxelMap, AReversedOneListsItsFreeVoxels) {
  EXPECT_THAT(parse_voxel_map("a.3dmap", "rev_voxel 2 1 2\n0 0 0\n1 0 1\n").solid, testing::ElementsAre(0, 1, 1, 0));
}

}  // namespace
}  // namespace droveway
