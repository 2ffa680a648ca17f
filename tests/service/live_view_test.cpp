// The live view of a real server: its paths, and its page in a real browser.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <httplib.h>

#include "host/input_error.h"
#include "tests/service/browser.h"
#include "tests/service/server_fixture.h"

namespace droveway {
namespace {

using testing::HasSubstr;

constexpr const char* kOddName = "<img src=x onerror=alert(1)>";
constexpr const char* kViewTokens = R"([{"token": "secret-of-observer", "role": "observer", "worlds": ["w"]},
                                    {"token": "secret-of-the-admin", "role": "admin", "worlds": ["*"]}])";

class LiveView : public testing::Test {
 protected:
  void start(bool with_tokens = false) {
    ServerOptions options = on_loopback();
    options.viewer = "127.0.0.1:0";
    if (with_tokens) options.tokens = folder_.write("tokens.json", kViewTokens);
    server_.emplace(options);
    game_.emplace(server_->address());
    game_->token = "secret-of-the-admin";
    ASSERT_THAT(game_->create("w", yard()), has_code(grpc::OK));
    ASSERT_THAT(game_->create("x-theirs", yard()), has_code(grpc::OK));
  }

  std::uint64_t step(const std::string& commands = "", std::uint32_t ticks = 1, const std::string& world = "w") {
    v1::StepResponse reply;
    EXPECT_THAT(game_->step(request(world, ticks_[world], commands, ticks), reply), has_code(grpc::OK));
    ticks_[world] += ticks;
    return reply.state_hash();
  }

  httplib::Response fetch(const std::string& path, const std::string& token = "",
                          httplib::Headers headers = {{"X-Droveway", "1"}}) {
    const std::string url = server_->viewer_url();
    httplib::Client http(url.substr(0, url.size() - 1));
    if (!token.empty()) headers.emplace("Authorization", "Bearer " + token);
    const bool posts = path.starts_with("/commands") || path == "/sandbox";
    return (posts ? http.Post(path, headers, "{}", "text/plain") : http.Get(path, headers)).value();
  }

  TempFolder folder_;
  std::optional<Server> server_;
  std::optional<Client> game_;
  std::map<std::string, std::uint64_t> ticks_;
};

TEST_F(LiveView, ObeysTheTokens) {
  start(true);
  EXPECT_EQ(fetch("/", "", {}).status, 200);
  for (const std::string path : {"/map", "/frame", "/look"}) {
    EXPECT_EQ(fetch(path + "?world=w").status, 401);
    EXPECT_EQ(fetch(path + "?world=w", "secret-of-nobody").status, 401);
    EXPECT_EQ(fetch(path + "?world=x-theirs", "secret-of-observer").status, 403);
    EXPECT_EQ(fetch(path + "?world=w", "secret-of-observer").status / 100, 2);
  }
  EXPECT_EQ(fetch("/worlds").status, 401);
  EXPECT_EQ(fetch("/worlds", "secret-of-observer").body, R"([{"agents":0,"id":"w","isSandbox":false}])");
  EXPECT_EQ(fetch("/sandbox", "secret-of-observer").status, 403);
  EXPECT_EQ(fetch("/sandbox", "secret-of-the-admin").body, R"("sandbox-1")");
  EXPECT_EQ(fetch("/commands?world=sandbox-1", "secret-of-observer").status, 403);
  EXPECT_EQ(fetch("/commands?world=sandbox-1", "secret-of-the-admin").body, "[]");
  EXPECT_THAT(fetch("/commands?world=w", "secret-of-the-admin").body, HasSubstr("only in a sandbox"));
}

TEST_F(LiveView, AnotherSitesPageCannotUseIt) {
  start();
  EXPECT_EQ(fetch("/worlds").status, 200);
  EXPECT_EQ(fetch("/sandbox", "", {}).status, 403);
  EXPECT_EQ(fetch("/worlds", "", {{"X-Droveway", "1"}, {"Host", "rebound.example:80"}}).status, 403);
  ServerOptions open = on_loopback();
  open.viewer = "0.0.0.0:0";
  EXPECT_THAT([&] { const Server refused(open); }, testing::ThrowsMessage<InputError>(HasSubstr("--allow-open")));
}

TEST_F(LiveView, LookingChangesNoHash) {
  start();
  for (int round = 0; round < 10; ++round) {
    const std::string commands = round == 0 ? kCrowdSetsOff : "";
    ASSERT_EQ(step(commands, 10), step(commands, 10, "x-theirs"));
    wait_until([&] {
      return fetch("/look?world=w&agent=3&parts=bodies,obstacles,markings,fields,routes,portals,congestion,clearance")
                 .status == 200;
    });
  }
}

class LivePage : public LiveView {
 protected:
  void SetUp() override {
    const std::string program = Browser::find();
    if (program.empty()) GTEST_SKIP() << "chromium is not installed";
    browser_.emplace(program);
  }

  void wait_for(const std::string& condition) { browser_->wait_until("window.live?.moment && (" + condition + ")"); }
  static std::string at(double x, double y) { return ground(x, y, "live"); }

  std::optional<Browser> browser_;
};

TEST_F(LivePage, FollowsAGameAndExplainsAnAgent) {
  start(true);
  step(fmt::format(
      R"({{"spawn": {{"first_id": 7, "group": "{}", "radius": 1, "max_speed": 3, "positions": [{{"x": 3, "y": 3}}]}}}})",
      kOddName));
  browser_->open(server_->viewer_url());
  browser_->wait_until("document.getElementById('message').innerText === 'This server needs a token.'");
  browser_->evaluate("token.value = 'secret-of-observer'");
  browser_->click(middle_of("#sign-in button"));
  wait_for("live.moment.agents.length === 1");
  step(R"({"add_obstacle": {"id": 1, "shape": {"box": {"min": {"x": 10}, "max": {"x": 11, "y": 19}}}}},
          {"move": {"agents": {"ids": [7]}, "goal": {"point": {"x": 17, "y": 3}}}},
          {"spawn": {"first_id": 8, "group": "late", "radius": 0.5, "positions": [{"x": 15, "y": 15}]}})",
       150);
  wait_for(
      "live.moment.tick === 151 && live.moment.obstacles.length === 1 && live.moment.agents[1].body.radius === 0.5");
  browser_->click(at(browser_->evaluate("live.moment.agents[0].x"), browser_->evaluate("live.moment.agents[0].y")));
  wait_for("why.innerText.includes('gap of 1.00 m')");
  for (const char* overlay : {"#fields", "#routes", "#portals", "#congestion", "#clearance"})
    browser_->click(middle_of(overlay));
  wait_for("live.moment.layer('clearance').floors[0].values.length === 1600");
  EXPECT_THAT(browser_->evaluate("document.querySelector('aside').innerText").get<std::string>(),
              testing::AllOf(HasSubstr(kOddName), HasSubstr("Orca")));
  EXPECT_EQ(browser_->evaluate("[document.images.length, sandbox.hidden]"), nlohmann::json::array({0, true}));
}

TEST_F(LivePage, FollowsAGamesTargets) {
  start();
  step(R"({"set_relation": {"faction": 0, "other_faction": 1, "relation": "RELATION_HOSTILE"}},
          {"spawn": {"first_id": 7, "radius": 0.5, "max_speed": 1, "positions": [{"x": 9, "y": 3}]}},
          {"spawn": {"first_id": 20, "faction": 1, "radius": 0.5, "positions": [{"x": 5, "y": 3}, {"x": 9, "y": 9}]}})");
  browser_->open(server_->viewer_url());
  const auto targets_at = [&](int tick) {
    wait_for(fmt::format("live.moment.tick === {}", tick));
    return browser_->evaluate("live.moment.agents.map(({target}) => target?.body.id ?? '-').join(' ')");
  };
  EXPECT_EQ(targets_at(1), "- - -");
  step(R"({"engage": {"agents": {"ids": [7]}, "sight": 8, "range": 8}})", 30);
  EXPECT_EQ(targets_at(31), "20 - -");
  step(R"({"despawn": {"agents": {"ids": [20]}}})", 30);
  EXPECT_EQ(targets_at(61), "21 -");
  step(R"({"engage": {"agents": {"ids": [7]}}})", 30);
  EXPECT_EQ(targets_at(91), "- -");
  EXPECT_THAT(browser_->complaints(), testing::IsEmpty());
}

class SandboxPage : public LivePage {
 protected:
  void SetUp() override {
    LivePage::SetUp();
    if (IsSkipped()) return;
    start();
    browser_->open(server_->viewer_url());
    wait_for("true");
    browser_->click(middle_of("#new-sandbox"));
    wait_for("live.moment.agents.length === 340");
  }
  void TearDown() override {
    if (browser_) {
      EXPECT_THAT(browser_->complaints(), testing::IsEmpty());
    }
  }

  // An expression for its agents.
  static std::string squad(const std::string& name) {
    return fmt::format("live.moment.agents.filter(({{body}}) => body.group.name === '{}')", name);
  }
  // A condition: there are some, and all are within that distance of the point.
  static std::string is_near(const std::string& name, double x, double y, double distance) {
    return fmt::format("{0}.length > 0 && {0}.every(({{x, y}}) => Math.hypot(x - {1}, y - {2}) < {3})", squad(name), x,
                       y, distance);
  }
  static std::string one_of(const std::string& name) {
    return fmt::format("(({{x, y}}) => [live.camera.x(x), live.camera.y(y) + view.getBoundingClientRect().y])({}[0])",
                       squad(name));
  }

  void use(const std::string& key, const std::string& place) {
    browser_->press(key);
    browser_->click(place);
  }
};

TEST_F(SandboxPage, AddsSquadsToEitherSideWhichFightWhenNear) {
  use("2", at(48, 39));
  wait_for(is_near("orange 3", 48, 39, 4));
  use("1", at(4, 4));
  wait_for(is_near("blue 4", 4, 4, 4));
  EXPECT_EQ(
      browser_->evaluate("[...legend.children].map((row) => `${row.innerText} ${row.firstChild.style.background}`)"),
      nlohmann::json::array({"blue 1\n300 rgb(77, 163, 255)", "orange 2\n40 rgb(255, 169, 77)",
                             "orange 3\n20 rgb(255, 169, 77)", "blue 4\n20 rgb(77, 163, 255)"}));
  use("2", at(12, 4));
  wait_for(squad("blue 4") +
           ".some(({status, target}) => status.name === 'engaged' && target?.body.group.name === 'orange 5')");
  use("e", one_of("orange 3"));
  wait_for(squad("orange 3") + ".length === 0");
  EXPECT_EQ(browser_->evaluate("notice.hidden"), true);

  // There is no room off the map, and orders still go to the last squad.
  use("1", at(40, 52));
  wait_for("notice.innerText.includes('spawn') && squad.innerText === 'orange 5'");
}

TEST_F(SandboxPage, AnAttackMoveStopsToFightAndAPlainMoveDoesNot) {
  use("1", at(46, 5));
  wait_for(is_near("blue 3", 46, 5, 4));
  use("m", at(45, 11));  // which ends the rule that a new squad has
  wait_for(squad("blue 3") + ".every(({status}) => status.name === 'arrived')");

  use("a", one_of("orange 2"));
  wait_for(squad("blue 3") +
           ".some(({status, target}) => status.name === 'engaged' && target?.body.group.name === 'orange 2')");
  EXPECT_EQ(browser_->evaluate("squad.innerText"), "blue 3");

  use("m", at(44, 4));
  wait_for(squad("blue 3") + ".every(({target, x}) => !target && x < 49)");
  EXPECT_EQ(browser_->evaluate("notice.hidden"), true);
}

TEST_F(SandboxPage, ShiftClicksAreWaypointsWhichShowUntilTheSquadHasArrived) {
  use("1", at(45, 4));
  wait_for(is_near("blue 3", 45, 4, 4));
  use("m", at(45, 14));
  browser_->shift_click(at(52, 12));
  browser_->shift_click(at(44, 3));
  EXPECT_EQ(browser_->evaluate("live.sandbox.squads.paths.get('blue 3').points.slice(1).map(({x, y}) => "
                               "`${Math.round(x)},${Math.round(y)}`).join(' ')"),
            "45,14 52,12 44,3");
  wait_for(squad("blue 3") + ".some(({x, y}) => x < 46 && y > 12)");
  wait_for(squad("blue 3") + ".some(({x}) => x > 50)");
  wait_for(is_near("blue 3", 44, 3, 6) + " && live.sandbox.squads.paths.size === 0");
  EXPECT_EQ(browser_->evaluate("notice.hidden"), true);
}

TEST_F(SandboxPage, ABlastThrowsASquadOutwards) {
  use("1", at(46, 39));
  wait_for(is_near("blue 3", 46, 39, 3.6));
  use("b", at(46, 39));
  wait_for(squad("blue 3") + ".every(({x, y}) => Math.hypot(x - 46, y - 39) > 2.5)");
  EXPECT_EQ(browser_->evaluate(is_near("blue 3", 46, 39, 3.6)), false);
  EXPECT_EQ(browser_->evaluate("notice.hidden"), true);
}

TEST_F(SandboxPage, IsWorkedWithTheMouse) {
  browser_->click(one_of("orange 2"));
  browser_->click(at(48, 6));
  wait_for("live.moment.agents.slice(300).every(({x}) => x < 58)");

  browser_->drag(at(55, 34), at(70, 40));
  wait_for("live.moment.obstacles.some(({id, shape}) => id === '4' && Math.abs(shape.points[0].x - 67) < 0.2)");

  browser_->click(middle_of("label:has([value=wall])"));
  browser_->drag(at(2, 42), at(12, 42));
  wait_for("live.moment.obstacles.length === 5");
  browser_->click(middle_of("label:has([value=erase])"));
  browser_->click(at(7, 42));
  wait_for("live.moment.obstacles.length === 4");

  browser_->click(middle_of("#gate"));
  wait_for("Math.abs(live.moment.obstacles[1].shape.points[0].y - 25) < 0.2");
  EXPECT_EQ(browser_->evaluate("notice.hidden"), true);
}

}  // namespace
}  // namespace droveway
