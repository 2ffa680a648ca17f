#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/process.h"

namespace droveway {

// One tab of headless Chromium, driven by the DevTools protocol over a pair of pipes. It can resolve no name.
// Every call throws if the browser fails or does not answer.
class Browser {
 public:
  // The program's path, or empty if it is not installed.
  static std::string find();

  explicit Browser(const std::string& program);
  ~Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;

  // Or the root of a server on loopback.
  void open(const std::string& file);
  // The value of a JavaScript expression, once the page has drawn.
  nlohmann::json evaluate(const std::string& expression);
  void wait_until(const std::string& condition);

  // Real input. A place is a JavaScript expression for [x, y] in the window.
  void click(const std::string& place);
  void shift_click(const std::string& place);
  void drag(const std::string& from, const std::string& to);
  void scroll(const std::string& place, int pixels);
  void press(const std::string& key);

  // Whatever reached the console, uncaught exceptions, and requests for anything but the page that was opened or its
  // server.
  [[nodiscard]] const std::vector<std::string>& complaints() const { return complaints_; }

 private:
  nlohmann::json call(const std::string& method, const nlohmann::json& parameters = nlohmann::json::object());
  nlohmann::json receive();
  void mouse(const std::string& type, const nlohmann::json& point, int modifiers = 0);

  TempFolder folder_;
  int to_browser_;
  int from_browser_;
  std::optional<Process> process_;
  std::string unread_;
  int last_id_ = 0;
  std::string session_;
  std::string url_;
  std::vector<std::string> complaints_;
};

// Places, for Browser's input.
inline std::string middle_of(const std::string& selector) {
  return "((box) => [box.x + box.width / 2, box.y + box.height / 2])(document.querySelector('" + selector +
         "').getBoundingClientRect())";
}

// `viewer` names the page's.
inline std::string ground(double x, double y, const std::string& viewer = "replay") {
  return "((camera) => [camera.x(" + std::to_string(x) + "), camera.y(" + std::to_string(y) +
         ") + camera.canvas.getBoundingClientRect().y])(" + viewer + ".camera)";
}

}  // namespace droveway
