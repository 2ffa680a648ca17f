#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support/process.h"

namespace droveway {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

Outcome stress(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"stress", "--backend", "cpu"});
  return run_droveway(arguments);
}

json report_of(std::vector<std::string> arguments) {
  const TempFolder folder;
  arguments.insert(arguments.end(), {"--seconds", "0.1", "--report", folder.path("a.json")});
  const Outcome run = stress(arguments);
  EXPECT_EQ(run.exit_code, 0) << run.err;
  return json::parse(contents_of(folder.path("a.json")));
}

std::string open_map() {
  std::string map = "type octile\nheight 6\nwidth 8\nmap\n";
  for (int row = 0; row < 6; ++row) map += "........\n";
  return map;
}

TEST(Stress, ReportsEachCountOfASweep) {
  const json report = report_of({"--agents", "0.2k,50", "siege", "--seed", "7", "--threads", "1"});
  EXPECT_EQ(report["version"], 1);
  EXPECT_EQ(report["workload"], "siege");
  EXPECT_EQ(report["seed"], 7);
  EXPECT_THAT(report["backend"].get<std::string>(), HasSubstr("1 thread"));
  ASSERT_EQ(report["runs"].size(), 2U);
  EXPECT_EQ(report["runs"][0]["agents"], 50);
  const json& run = report["runs"][1];
  EXPECT_EQ(run["agents"], 200);
  EXPECT_EQ(run["timed_ticks"], 3);
  EXPECT_LE(run["stages"]["orca"]["max_ms"], run["tick"]["max_ms"]);
#ifndef __SANITIZE_ADDRESS__  // which replaces the allocator
  EXPECT_GT(run["heap_bytes_per_agent"], 0);
#endif
  EXPECT_DOUBLE_EQ(run["heap_bytes_per_agent"].get<double>() * 200, run["heap_bytes"].get<double>());
  EXPECT_THAT(stress({"siege", "--agents", "200", "--seed", "7", "--seconds", "0.1"}).out,
              AllOf(HasSubstr("p99"), HasSubstr("neighbours"), HasSubstr("resident"),
                    HasSubstr(run["state_hash"].get<std::string>())));
}

TEST(Stress, TheSeedAndTheAvoidanceChangeTheHashAndThreadsDoNot) {
  const auto hash_with = [](const std::string& option) {
    return report_of({"two-streams", "--agents", "100", option})["runs"][0]["state_hash"];
  };
  const json hash = hash_with("--threads=1");
  EXPECT_EQ(hash_with("--threads=2"), hash);
  EXPECT_NE(hash_with("--seed=2"), hash);
  EXPECT_NE(hash_with("--avoidance=plain-orca"), hash);
}

// No machine misses the one rate, or holds the other.
TEST(Stress, TheSearchSaysWhereItStopped) {
  const TempFolder folder;
  EXPECT_EQ(report_of({"pile", "--hold", "1e-6", "--max-agents", "90"})["hold"],
            json({{"hz", 1e-6}, {"agents", 90}, {"max_agents", 90}}));
  EXPECT_EQ(report_of({"city", "--hold", "1e-6", "--map", folder.write("a.map", open_map())})["hold"]["agents"], 48);
  EXPECT_THAT(stress({"pile", "--hold", "1e12", "--seconds", "0.1"}).out, HasSubstr("not even 20 agents hold"));
}

TEST(Stress, AMapsNameStaysTextInTheReportAndThePlot) {
  const TempFolder folder;
  const std::string map = folder.write("<b>&\"\x01\xff.map", open_map());
  const json report = report_of({"city", "--agents", "20", "--map", map, "--plot", folder.path("a.svg")});
  EXPECT_EQ(report["map"], folder.path("<b>&\"\x01\uFFFD.map"));
  const std::string plot = contents_of(folder.path("a.svg"));
  EXPECT_THAT(plot, AllOf(HasSubstr("&lt;b&gt;&amp;"), HasSubstr(">orca</text>"), testing::EndsWith("</svg>\n")));
  EXPECT_EQ(plot.find_first_of("\x01\xff"), std::string::npos);
}

TEST(Stress, NamesWhatIsWrongBeforeItRunsOrWrites) {
  const TempFolder folder;
  const std::string map = folder.write("a.map", open_map());
  const std::string kept = folder.write("kept.json", "kept");
  const auto expect_failure = [&](std::vector<std::string> arguments, int exit_code, const std::string& text) {
    arguments.insert(arguments.end(), {"--report", kept});
    EXPECT_THAT(stress(arguments), testing::FieldsAre(exit_code, "", HasSubstr(text)));
    EXPECT_EQ(contents_of(kept), "kept");
  };
  expect_failure({"riot"}, 2, "two-streams");
  for (const char* count : {"19", "5M", "ten", "k", "20.5", "nan", "100x", "-50"}) {
    expect_failure({"siege", std::string("--agents=100,") + count}, 2, std::string("not \"") + count);
  }
  expect_failure({"siege", "--hold", "0"}, 2, "--hold");
  expect_failure({"siege", "--max-agents", "100"}, 2, "requires --hold");
  expect_failure({"siege", "--seconds", "0"}, 1, "0 seconds");
  expect_failure({"siege", "--seconds", "4000"}, 1, "at most 3600");
  expect_failure({"siege", "--map", map}, 1, "only for the city");
  expect_failure({"city", "--map", folder.path("none.map")}, 1, "none.map");
  expect_failure({"city", "--map", map, "--agents", "20,49"}, 1, "room for 48 agents, not 49");
  expect_failure({"city", "--map", map, "--agents", "20", "--plot", map}, 1, "would overwrite");
}

}  // namespace
}  // namespace droveway
