#include "host/levels/moving_ai.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "host/input_error.h"
#include "tests/levels/test_files.h"

namespace droveway {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct BadFile {
  std::string text;
  std::string error;
};

TEST(MovingAiMap, GroundAndSwampAreOpenAndTheRestIsSolid) {
  const TempFolder folder;
  const BlockedCells cells =
      read_moving_ai_map(folder.write("a.map", "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"));
  EXPECT_EQ(cells.columns, 4);
  EXPECT_EQ(cells.rows, 2);
  EXPECT_THAT(cells.blocked, ElementsAre(0, 0, 0, 1, 1, 1, 1, 0));
}

TEST(MovingAiMap, ReadsTheSameHoweverItWasSaved) {
  const TempFolder folder;
  for (const char* const text : {
           "type octile\r\nheight 2\r\nwidth 2\r\nmap\r\n.@\r\n..\r\n",
           "type octile\rheight 2\rwidth 2\rmap\r.@\r..\r",
           "\xEF\xBB\xBFtype octile\nheight 2\nwidth 2\nmap\n.@\n..",
           "type octile\nheight 2\nwidth 2\nmap\n.@ \n..\t\n\n\n",
           "Type Octile\nwidth\t2\nHEIGHT  2\nMap\n.t\ngs\n",
       }) {
    EXPECT_THAT(read_moving_ai_map(folder.write("a.map", text)).blocked, ElementsAre(0, 1, 0, 0)) << text;
  }
}

TEST(MovingAiMap, ACornerMapDropsItsHeightsAndItsLastRowAndColumn) {
  const TempFolder folder;
  const BlockedCells cells = read_moving_ai_map(
      folder.write("a.map", "type octile-corner\nheight 3\nwidth 4\nmap\n0012\n0022\n0000\nGtGW\nsGOW\nWWWW\n"));
  EXPECT_EQ(cells.columns, 3);
  EXPECT_EQ(cells.rows, 2);
  EXPECT_THAT(cells.blocked, ElementsAre(0, 1, 0, 0, 0, 1));
}

TEST(MovingAiMap, AnErrorNamesTheFileAndLine) {
  const std::string header = "type octile\nheight 2\nwidth 3\nmap\n";
  const std::vector<BadFile> cases = {
      {"", "a.map:1: the file ends before"},
      {header + "...\n", "a.map:5: the file ends after 1 of 2 rows"},
      {header + "...\n..", "a.map:6: the row has 2 cells, but the width is 3"},
      {header + "....\n...\n", "a.map:5: the row has 4 cells"},
      {header + "...\n.\x1b.\n", R"(a.map:6: character 2 is "\x1b")"},
      {header + "...\n...\n...\n", "a.map:7: there are more rows"},
      {"type hex\n", "a.map:1: type must be octile"},
      {"type octile\nheight 2\nmap\n", "a.map:3: the header must give a height and a width"},
      {"type octile\nheight -2\n", "a.map:2: height must be"},
      {"type octile\nheight 2\nwidth 99999999999999999999\n", "a.map:3: width must be"},
      {"type octile\nheight 16384\nwidth 16384\nmap\n", "a.map:4: 16384 by 16384 is more than"},
      {"type octile-corner\nheight 1\nwidth 1\nmap\n0\nG\n", "a.map:4: an octile-corner map needs"},
      {"type octile-corner\nheight 2\nwidth 2\nmap\nGG\nGG\n", "a.map:5: character 1"},
      {"version 1\n", "a.map:1: expected a Moving AI map's header"},
      {std::string("\xFF\xFEt\0y\0", 6), "a.map: holds zero bytes; save it as UTF-8"},
  };
  const TempFolder folder;
  for (const BadFile& bad : cases) {
    EXPECT_THAT([&] { read_moving_ai_map(folder.write("a.map", bad.text)); },
                ThrowsMessage<InputError>(HasSubstr(bad.error)));
  }
}

TEST(MovingAiMap, SaysWhyAFileCannotBeRead) {
  const TempFolder folder;
  EXPECT_THAT([&] { read_moving_ai_map(folder.path("none.map")); },
              ThrowsMessage<InputError>(HasSubstr("none.map: cannot be read: No such file")));
  EXPECT_THAT([&] { read_moving_ai_map(folder.path("")); }, ThrowsMessage<InputError>(HasSubstr("Is a directory")));
}

TEST(MovingAiQueries, TakesTabsOrSpacesAndAMapNameWithSpaces) {
  const TempFolder folder;
  for (const char* const text : {"version 1\n\n7\tmaps/a.map\t30\t20\t1\t2\t29\t19\t35.5\n",
                                 "version 1.0\r\n\r\n7 my maps/a 2.map 30 20 1 2 29 19 35.50\r\n\r\n"}) {
    const std::vector<PathQuery> queries = read_moving_ai_queries(folder.write("a.scen", text));
    ASSERT_EQ(queries.size(), 1U);
    EXPECT_THAT(queries[0], testing::FieldsAre(3, 30, 20, Cell{1, 2}, Cell{29, 19}, 35.5));
  }
}

TEST(MovingAiQueries, AnErrorNamesTheFileAndLine) {
  const std::vector<BadFile> cases = {
      {"", "a.scen:1: a Moving AI scenario starts with"},
      {"version 2\n", "a.scen:1: a Moving AI scenario starts with"},
      {"version 1\n0 a.map 8 8 1 1 2 2 1.4\n0 a.map 8 8 1 1 2", "a.scen:3: expected 9 fields"},
      {"version 1\n0 a.map 8 8 1 1 8 2 1.4\n", "a.scen:2: goal x must be a whole number from 0 to 7"},
      {"version 1\n0 a.map 8 8 1 1.5 2 2 1.4\n", "a.scen:2: start y must be"},
      {"version 1\n0 a.map 8 8 1 1 2 2 nan\n", "a.scen:2: length must be"},
  };
  const TempFolder folder;
  for (const BadFile& bad : cases) {
    EXPECT_THAT([&] { read_moving_ai_queries(folder.write("a.scen", bad.text)); },
                ThrowsMessage<InputError>(HasSubstr(bad.error)));
  }
}

TEST(MovingAiFiles, EveryPublishedFileLoadsAndItsQueriesEndOnOpenCells) {
  if (outside_data().empty()) GTEST_SKIP() << kNoOutsideData;
  const std::filesystem::path grids = outside_data() / "grids";
  int queries_checked = 0;
  for (const std::filesystem::path& file : std::filesystem::recursive_directory_iterator(grids)) {
    SCOPED_TRACE(file);
    if (file.extension() == ".scen") {
      EXPECT_FALSE(read_moving_ai_queries(file).empty());
    }
    if (file.extension() != ".map") continue;
    const BlockedCells cells = read_moving_ai_map(file);
    ASSERT_EQ(std::ssize(cells.blocked), cells.columns * cells.rows);
    if (file.parent_path() != grids) continue;  // the odd ones have no reliable queries
    for (const PathQuery& query : read_moving_ai_queries(file.string() + ".scen")) {
      ASSERT_EQ(query.map_columns, cells.columns);
      ASSERT_EQ(query.map_rows, cells.rows);
      if (query.optimal_length == 0) continue;
      ASSERT_EQ(cells.blocked[query.start.y * cells.columns + query.start.x], 0) << query.line;
      ASSERT_EQ(cells.blocked[query.goal.y * cells.columns + query.goal.x], 0) << query.line;
      ++queries_checked;
    }
  }
  EXPECT_GT(queries_checked, 0);
}

}  // namespace
}  // namespace droveway
