// The replay page in a real browser, worked with the mouse and the keyboard.

#include "service/viewer/replay_page.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "service/viewer/replay_writer.h"
#include "service/wire/scene_run.h"
#include "tests/service/browser.h"

namespace droveway {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// A wall has a 1 m gap, which the giant does not fit. The player is at x = 2 + t, and the barrel at x = 22 + t.
// The three cells in the south-west corner are blocked, and a crate stands from 4 s to 8 s.
constexpr const char* kYard = R"json({"duration_seconds": 10,
  "world": {"map": {"bounds": {"min": {}, "max": {"x": 40, "y": 20}},
                    "blocked_cells": {"columns": 2, "rows": 2, "bits": "Bw=="}}},
  "script": [{"commands": [
    {"add_obstacle": {"id": 1, "shape": {"box": {"min": {"x": 19, "y": 0}, "max": {"x": 20, "y": 9.25}}}}},
    {"add_obstacle": {"id": 2, "shape": {"box": {"min": {"x": 19, "y": 10.25}, "max": {"x": 20, "y": 20}}}}},
    {"add_obstacle": {"id": 3, "shape": {"circle": {"center": {"x": 22, "y": 2}, "radius": 1}}, "velocity": {"x": 1}}},
    {"spawn": {"first_id": 1, "group": "</script><img src=x onerror=alert(1)>", "radius": 0.5, "max_speed": 1,
               "positions": [{"x": 2, "y": 18}]}},
    {"spawn": {"first_id": "18446744073709551615", "group": "<b>géant</b> &amp; /*SCRIPT*/", "radius": 1,
               "max_speed": 0.2, "positions": [{"x": 5, "y": 4}]}},
    {"spawn": {"first_id": 2, "group": "crowd", "radius": 0.3, "max_speed": 0.5, "positions": [{"x": 23, "y": 16}]}},
    {"spawn": {"first_id": 10, "group": "crowd", "radius": 0.3, "max_speed": 2,
               "scatter": {"count": 60, "area": {"box": {"min": {"x": 10, "y": 6}, "max": {"x": 18, "y": 14}}}}}},
    {"drive": {"agents": {"ids": [1]}, "velocity": {"x": 1}}},
    {"move": {"agents": {"ids": ["18446744073709551615"]}, "goal": {"point": {"x": 30, "y": 6}}, "planner": "PLANNER_A_STAR"}},
    {"move": {"agents": {"group": "crowd"}, "goal": {"box": {"min": {"x": 34, "y": 8}, "max": {"x": 38, "y": 12}}},
              "planner": "PLANNER_FLOW_FIELD"}},
    {"move": {"agents": {"ids": [2]}, "goal": {"point": {"x": 38, "y": 16}}, "planner": "PLANNER_A_STAR"}}]},
    {"tick": 120, "commands": [
      {"add_obstacle": {"id": 4, "shape": {"polygon": {"points": [{"x": 36, "y": 1}, {"x": 39, "y": 1}, {"x": 39, "y": 4}]}}}},
      {"change": {"agents": {"ids": [1]}, "radius": 0.75}}]},
    {"tick": 240, "commands": [{"remove_obstacle": {"id": 4}}]}]})json";

constexpr const char* kGround = "#151b26";
constexpr const char* kWall = "#566379";
constexpr const char* kBarrel = "#b98a55";

class ReplayPage : public testing::Test {
 public:
  void SetUp() override {
    const std::string program = Browser::find();
    if (program.empty()) GTEST_SKIP() << "chromium is not installed";
    browser.emplace(program);
  }
  void TearDown() override {
    if (browser && !expects_complaints) {
      EXPECT_THAT(browser->complaints(), testing::IsEmpty());
    }
  }

  void open(const std::string& file) {
    browser->open(file);
    browser->wait_until("['ready', 'failed'].includes(document.body?.dataset.state)");
  }
  void simulate_and_open(const std::string& scene, const char* name = "yard.json") {
    const Outcome run = run_droveway({"simulate", folder.write(name, scene), "--html", folder.path("run.html")});
    ASSERT_THAT(run, testing::FieldsAre(0, testing::_, ""));
    open(folder.path("run.html"));
  }

  std::string text_of(const std::string& id) {
    return browser->evaluate(fmt::format("document.getElementById('{}').innerText", id));
  }
  double number(const std::string& expression) { return browser->evaluate(expression); }
  void seek(int tick) { browser->evaluate(fmt::format("replay.timeline.pauseAt({})", tick)); }
  // From a copy, since the browser warns of a canvas that is read often.
  std::string colour_at(double x, double y) {
    return browser->evaluate(fmt::format(R"(((copy) => {{
      copy.drawImage(replay.camera.canvas, -Math.floor(replay.camera.x({})), -Math.floor(replay.camera.y({})));
      return '#' + copy.getImageData(0, 0, 1, 1).data.slice(0, 3).reduce((a, b) => a * 256 + b).toString(16);
    }})(new OffscreenCanvas(1, 1).getContext('2d')))",
                                         x, y));
  }
  std::size_t picture() { return std::hash<std::string>()(browser->evaluate("replay.camera.canvas.toDataURL()")); }

  TempFolder folder;
  std::optional<Browser> browser;
  bool expects_complaints = false;
};

TEST_F(ReplayPage, OfARunThatStartsLateHasTheWorldsOwnTicksAndItsEarlierAgents) {
  const Scene scene = load_scene(folder.write("yard.json", kYard));
  World world(scene.world, {.kind = BackendKind::kCpu});
  run_scene(scene, world, 149);
  ReplayWriter replay_writer(scene.world, 61, {}, 149);
  while (world.tick() < 210) replay_writer.add_tick({}, world.step(), world);
  open(folder.write("late.html", replay_page(replay_writer.bytes("late", {}))));
  EXPECT_EQ(text_of("tick"), "tick 150");
  EXPECT_EQ(text_of("time"), "5.0 / 7.0 s");
  EXPECT_NEAR(number("replay.moment.agents[0].x"), 7, 0.011);
  EXPECT_EQ(colour_at(38.5, 1.5), kWall);
  browser->press("ArrowLeft");
  EXPECT_EQ(text_of("tick"), "tick 150");
  browser->click(middle_of("#scrub"));
  EXPECT_EQ(text_of("tick"), "tick 180");
}

TEST_F(ReplayPage, PicksAFloorAndShowsHeights) {
  simulate_and_open(R"({"map_file": ")" DROVEWAY_SCENES
                    R"(/bridge.obj", "duration_seconds": 1, "script": [{"commands": [
      {"spawn": {"first_id": 1, "radius": 0.5, "max_speed": 1, "positions": [{"x": 20, "y": 12}, {"x": 20, "y": 12, "z": 20}]}},
      {"spawn": {"first_id": 3, "radius": 0.5, "max_speed": 1, "flies": true, "positions": [{"x": 8, "y": 12, "z": 12}]}}]}]})");
  const auto picked = [&](const std::string& floor) {
    browser->evaluate(fmt::format("(floor.value = '{}', floor.onchange())", floor));
    browser->click(ground(20, 12));
    return text_of("agent-name") + " " + text_of("agent-facts");
  };
  EXPECT_THAT(picked("0"), AllOf(HasSubstr("Agent 1"), HasSubstr("0.00 m")));
  const std::size_t ground_floor = picture();
  EXPECT_THAT(picked("1"), AllOf(HasSubstr("Agent 2"), HasSubstr("3.00 m")));
  EXPECT_NE(picture(), ground_floor);
  browser->click(ground(8, 12));
  EXPECT_THAT(text_of("agent-facts"), HasSubstr("12.00 m"));
  browser->click(middle_of("label:has(#by-height)"));
  EXPECT_THAT(text_of("legend"), HasSubstr("12 to 14 m"));
}

TEST_F(ReplayPage, ScrubsAndPlaysAgentsAndObstaclesAsTheyWere) {
  simulate_and_open(kYard);
  EXPECT_EQ(text_of("tick"), "tick 1");
  EXPECT_EQ(colour_at(0.75, 0.25), kWall);
  EXPECT_EQ(colour_at(0.75, 0.75), kGround);
  EXPECT_EQ(colour_at(22.3, 2.3), kBarrel);
  EXPECT_EQ(colour_at(38.5, 1.5), kGround);
  EXPECT_EQ(colour_at(2, 18.35), "#4da3ff");  // the first group's

  browser->click(middle_of("#scrub"));
  EXPECT_EQ(text_of("time"), "5.0 / 10.0 s");
  EXPECT_EQ(colour_at(22.3, 2.3), kGround);
  EXPECT_EQ(colour_at(27.3, 2.3), kBarrel);
  EXPECT_EQ(colour_at(38.5, 1.5), kWall);
  EXPECT_EQ(colour_at(7, 18.62), "#4da3ff");  // it has grown
  EXPECT_NE(colour_at(7.15, 18), "#4da3ff");  // the mark of its facing
  EXPECT_EQ(colour_at(6.6, 18), "#4da3ff");
  seek(150);  // between two frames
  EXPECT_NEAR(number("replay.moment.agents[0].x"), 7, 0.011);
  browser->press("ArrowRight");
  EXPECT_EQ(text_of("tick"), "tick 152");

  browser->click(middle_of("#play"));
  browser->wait_until("replay.timeline.tick > 155");
  browser->click(middle_of("#play"));
  const std::string paused_at = text_of("tick");
  EXPECT_EQ(text_of("tick"), paused_at);
  browser->evaluate("document.getElementById('speed').value = 32");
  browser->click(middle_of("#play"));
  browser->wait_until("!replay.timeline.playing");
  EXPECT_EQ(text_of("tick"), "tick 300");
  EXPECT_EQ(colour_at(38.5, 1.5), kGround);
}

TEST_F(ReplayPage, AClickAfterPanningAndZoomingExplainsThatAgent) {
  simulate_and_open(kYard);
  const double scale = number("replay.camera.scale");
  const double left = number("replay.camera.x(5)");
  browser->scroll(ground(5, 4), -200);
  browser->wait_until(fmt::format("replay.camera.scale > {}", 1.2 * scale));
  EXPECT_NEAR(number("replay.camera.x(5)"), left, 1);
  browser->drag("[300, 300]", "[400, 250]");
  EXPECT_NEAR(number("replay.camera.x(5)"), left + 100, 1);
  EXPECT_THAT(text_of("agent-hint"), HasSubstr("Click an agent"));

  browser->click(ground(5, 4));
  EXPECT_EQ(text_of("agent-name"), "Agent 18446744073709551615");
  EXPECT_EQ(text_of("agent-status"), "partial");
  EXPECT_THAT(text_of("why"), HasSubstr("gap"));
  EXPECT_NEAR(number("replay.moment.explain(replay.moment.agents.at(-1)).gap.x"), 19.5, 1);
  browser->press("f");
  EXPECT_EQ(number("replay.camera.scale"), scale);

  browser->click(middle_of("#find"));
  browser->press("1");
  EXPECT_EQ(text_of("agent-status"), "driven");
  EXPECT_THAT(text_of("agent-facts"), HasSubstr("2.03, 18.00"));
  browser->press("0");
  browser->press("0");
  EXPECT_THAT(text_of("agent-hint"), HasSubstr("Agent 100 is not in the replay"));

  // By now the crowd is queueing at the gap.
  seek(150);
  EXPECT_GT(number("replay.moment.agents.filter((one) => replay.moment.explain(one)?.blockers.length > 0).length"), 5);
}

TEST_F(ReplayPage, ColoursByDensity) {
  std::string block;  // at 4 a square metre
  for (int index = 0; index < 400; ++index)
    block += fmt::format(R"({{"x": {}, "y": {}}},)", 2.2 + index % 20 * 0.5, 2.1 + (index - index % 20) / 40.0);
  simulate_and_open(R"({"world": {"map": {"bounds": {"min": {}, "max": {"x": 24, "y": 14}}}}, "duration_seconds": 0.2,
      "script": [{"commands": [{"spawn": {"first_id": 1, "radius": 0.2, "max_speed": 1, "positions": [)" +
                    block + R"({"x": 20, "y": 7}]}}]}]})");
  browser->click(middle_of("#by-density"));
  browser->wait_until("replay.moment.agents[0].density !== undefined");
  EXPECT_NEAR(number("replay.moment.agents[210].density"), 3.6, 0.3);  // it does not count itself
  EXPECT_EQ(number("replay.moment.agents[400].density"), 0);
  EXPECT_EQ(colour_at(19.87, 7), "#4da3ff");
  EXPECT_EQ(colour_at(7.07, 7.1), "#ff8f3d");
}

TEST_F(ReplayPage, EachOverlayAndEachColouringChangesThePicture) {
  simulate_and_open(kYard);
  seek(150);
  const std::size_t plain = picture();
  for (const std::string overlay : {"#goals", "#fields", "#routes", "#portals", "#congestion", "#clearance"}) {
    browser->click(middle_of(overlay));
    EXPECT_NE(picture(), plain) << overlay;
    browser->click(middle_of(overlay));
    EXPECT_EQ(picture(), plain) << overlay;
  }

  // This cell's centre is 0.75 m from the wall, and the radius starts as the giant's.
  browser->click(middle_of("#clearance"));
  EXPECT_NE(colour_at(20.75, 18.25), kGround);
  EXPECT_EQ(colour_at(21.25, 18.25), kGround);
  browser->evaluate("((slider) => { slider.value = 0.5; slider.oninput(); })(document.getElementById('radius'))");
  EXPECT_EQ(text_of("radius-text"), "0.50 m");
  EXPECT_EQ(colour_at(20.75, 18.25), kGround);
  EXPECT_NE(colour_at(20.25, 18.25), kGround);

  EXPECT_THAT(text_of("legend"), HasSubstr("crowd\n61"));
  browser->click(middle_of("label:has(#by-status)"));
  EXPECT_THAT(text_of("legend"), AllOf(HasSubstr("driven\n1"), Not(HasSubstr("crowd"))));
  EXPECT_EQ(colour_at(7, 18.62), "#f1f5f9");
  browser->click(middle_of("#legend button"));  // picks out those that are moving
  EXPECT_NE(colour_at(7, 18.62), "#f1f5f9");
}

TEST_F(ReplayPage, ShowsTargetsAndFacingsAsTheyWere) {
  // The archer has the nearer raider in range from 1 s. That one grows at 2 s and leaves at 3 s, and the other at 5 s.
  simulate_and_open(R"({"duration_seconds": 7, "world": {"map": {"bounds": {"min": {}, "max": {"x": 20, "y": 12}}}},
    "script": [{"commands": [
      {"set_relation": {"faction": 0, "other_faction": 1, "relation": "RELATION_HOSTILE"}},
      {"spawn": {"first_id": 7, "group": "archer", "radius": 0.5, "max_speed": 1, "positions": [{"x": 9, "y": 3}]}},
      {"spawn": {"first_id": "18446744073709551614", "group": "raiders", "faction": 1, "radius": 0.5,
                 "positions": [{"x": 5, "y": 3}, {"x": 9, "y": 9}]}}]},
      {"tick": 30, "commands": [{"engage": {"agents": {"ids": [7]}, "sight": 8, "range": 8}}]},
      {"tick": 60, "commands": [{"change": {"agents": {"group": "raiders"}, "radius": 0.6}}]},
      {"tick": 90, "commands": [{"despawn": {"agents": {"ids": ["18446744073709551614"]}}}]},
      {"tick": 150, "commands": [{"despawn": {"agents": {"group": "raiders"}}}]}]})");
  const auto target_at = [&](int tick) {
    seek(tick);
    return browser->evaluate("replay.moment.agents[0].target?.body.id ?? 'nobody'");
  };
  EXPECT_EQ(target_at(20), "nobody");
  EXPECT_EQ(colour_at(7, 3), kGround);
  EXPECT_EQ(target_at(200), "nobody");
  EXPECT_EQ(target_at(140), "18446744073709551615");
  EXPECT_NE(colour_at(9, 7), kGround);
  EXPECT_EQ(colour_at(7, 3), kGround);
  EXPECT_EQ(target_at(55), "18446744073709551614");
  EXPECT_EQ(target_at(80), "18446744073709551614");
  EXPECT_NE(colour_at(7, 3), kGround);
  EXPECT_EQ(colour_at(9, 7), kGround);

  browser->click(middle_of("#targets"));
  EXPECT_EQ(colour_at(7, 3), kGround);
  EXPECT_NE(colour_at(8.8, 3), "#4da3ff");  // it faces west
  browser->click(middle_of("#facings"));
  EXPECT_EQ(colour_at(8.8, 3), "#4da3ff");

  browser->click(middle_of("label:has(#by-status)"));
  EXPECT_THAT(text_of("legend"), HasSubstr("engaged\n1"));
  browser->click(ground(9, 3));
  EXPECT_EQ(text_of("agent-status"), "engaged");
  EXPECT_THAT(text_of("agent-facts"), HasSubstr("Agent 18446744073709551614"));
}

TEST_F(ReplayPage, ACrowdThatIsDrawnAsPixelsShowsTargetsAndFacingsToo) {
  simulate_and_open(R"({"duration_seconds": 1, "world": {"map": {"bounds": {"min": {}, "max": {"x": 100, "y": 80}}}},
    "script": [{"commands": [
      {"set_relation": {"faction": 0, "other_faction": 1, "relation": "RELATION_HOSTILE"}},
      {"spawn": {"first_id": 1, "group": "a", "radius": 0.4,
                 "scatter": {"count": 1800, "area": {"box": {"min": {}, "max": {"x": 100, "y": 80}}}}}},
      {"spawn": {"first_id": 5000, "group": "b", "faction": 1, "radius": 0.4,
                 "scatter": {"count": 1800, "seed": 1, "area": {"box": {"min": {}, "max": {"x": 100, "y": 80}}}}}},
      {"engage": {"agents": {"group": "a"}, "sight": 5, "range": 5}},
      {"engage": {"agents": {"group": "b"}, "sight": 5, "range": 5}}]}]})");
  seek(30);
  EXPECT_GT(number("replay.moment.agents.filter((one) => one.target).length"), 3000);
  const std::size_t with_both = picture();
  for (const std::string overlay : {"#targets", "#facings"}) {
    browser->click(middle_of(overlay));
    EXPECT_NE(picture(), with_both) << overlay;
    browser->click(middle_of(overlay));
    EXPECT_EQ(picture(), with_both) << overlay;
  }
}

TEST_F(ReplayPage, UsersTextStaysText) {
  simulate_and_open(kYard, "<img src=x> \"&lt;\xff.json");
  EXPECT_EQ(text_of("title"), "<img src=x> \"&lt;\uFFFD");
  EXPECT_THAT(text_of("legend"),
              AllOf(HasSubstr("</script><img src=x onerror=alert(1)>"), HasSubstr("<b>géant</b> &amp; /*SCRIPT*/")));
  browser->click(ground(2, 18));
  EXPECT_THAT(text_of("agent-facts"), HasSubstr("</script><img"));
  EXPECT_EQ(number("document.images.length"), 0);
  EXPECT_THAT(text_of("figures"), HasSubstr("per agent-second"));
  EXPECT_EQ(browser->evaluate("document.getElementById('thinned').hidden"), true);
}

TEST_F(ReplayPage, AThinnedRunSaysSoAndStillSpansTheRun) {
  const Scene scene = load_scene(folder.write("yard.json", kYard));
  World world(scene.world, {.kind = BackendKind::kCpu});
  ReplayWriter replay_writer(scene.world, 300, {.poses = 1000, .layer_bytes = 5000, .explanation_work = 20000});
  run_scene(scene, world, 300, [&](const StepResult& step, auto /*results*/) {
    replay_writer.add_tick(commands_at(scene, step.tick - 1).commands(), step, world);
  });
  open(folder.write("thin.html", replay_page(replay_writer.bytes("thin", {}))));
  EXPECT_THAT(text_of("notes"), AllOf(HasSubstr("Samples of the agents are"), HasSubstr("Samples of the fields are"),
                                      HasSubstr("explanations were kept")));
  EXPECT_LE(number("replay.replayData.frames.samples.length"), 1000 / 63 + 2);
  for (const int tick : {1, 70, 200, 295, 300}) {
    seek(tick);
    EXPECT_NEAR(number("replay.moment.agents[0].x"), 2 + tick / 30.0, 0.02) << tick;
  }
}

TEST_F(ReplayPage, AnEmptyWorldOfOneTickOpensAndADamagedFileSaysSo) {
  simulate_and_open(
      R"({"duration_seconds": 0.03, "world": {"map": {"bounds": {"min": {}, "max": {"x": 9, "y": 9}}}}})");
  for (const char* const control : {"#fields", "#routes", "#portals", "#congestion", "#clearance", "#play", "#view"}) {
    browser->click(middle_of(control));
  }
  EXPECT_EQ(text_of("tick"), "tick 1");
  EXPECT_THAT(browser->complaints(), testing::IsEmpty());

  expects_complaints = true;
  open(folder.write("damaged.html", replay_page("x")));
  EXPECT_THAT(text_of("message"), HasSubstr("cannot be shown"));
  EXPECT_THAT(browser->complaints(), testing::Contains(HasSubstr("ends too soon")));
}

}  // namespace
}  // namespace droveway
