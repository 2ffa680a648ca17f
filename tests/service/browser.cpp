#include "tests/service/browser.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>

namespace droveway {
namespace {

using nlohmann::json;

constexpr std::chrono::milliseconds kPatience = std::chrono::minutes(2);

// Opened both ways, so that it does not wait for the other end.
int make_pipe(const std::string& path) {
  const int pipe = mkfifo(path.c_str(), 0600) == 0 ? open(path.c_str(), O_RDWR | O_CLOEXEC) : -1;
  if (pipe < 0) throw std::system_error(errno, std::generic_category(), path);
  return pipe;
}

}  // namespace

std::string Browser::find() {
  const std::string out = Process("/bin/sh", {"-c", "command -v chromium || command -v google-chrome"}).wait().out;
  return out.substr(0, out.find('\n'));
}

Browser::Browser(const std::string& program)
    : to_browser_(make_pipe(folder_.path("in"))), from_browser_(make_pipe(folder_.path("out"))) {
  // Chromium's sandbox cannot start in most containers, and the only pages are the tests' own.
  process_.emplace("/bin/sh", std::vector<std::string>{
                                  "-c", R"(cd "$0" && exec "$@" 3<in 4>out)", folder_.path(""), program, "--headless",
                                  "--remote-debugging-pipe", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                                  "--disable-background-networking", "--disable-component-update", "--no-first-run",
                                  "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                                  "--user-data-dir=" + folder_.path("profile")});
  const json tab = call("Target.createTarget", {{"url", "about:blank"}});
  session_ = call("Target.attachToTarget", {{"targetId", tab.at("targetId")}, {"flatten", true}}).at("sessionId");
  for (const char* const method : {"Runtime.enable", "Log.enable", "Network.enable"}) call(method);
  call("Emulation.setDeviceMetricsOverride",
       {{"width", 1280}, {"height", 900}, {"deviceScaleFactor", 1}, {"mobile", false}});
}

Browser::~Browser() {
  close(to_browser_);
  close(from_browser_);
  process_->stop(SIGTERM);
}

void Browser::open(const std::string& file) {
  url_ = file.starts_with("http://") ? file : "file://" + file;
  call("Page.navigate", {{"url", url_}});
}

json Browser::evaluate(const std::string& expression) {
  const std::string code =
      "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))).then(() => (" + expression +
      "))";
  const json reply = call("Runtime.evaluate", {{"expression", code}, {"awaitPromise", true}, {"returnByValue", true}});
  if (reply.contains("exceptionDetails")) throw std::runtime_error(expression + ": " + reply.at("result").dump());
  return reply.at("result").value("value", json());
}

void Browser::wait_until(const std::string& condition) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  const auto holds = [&] {
    try {
      return evaluate(condition) == true;
    } catch (const std::runtime_error&) {  // the page may be on its way to another
      if (std::chrono::steady_clock::now() > deadline) throw;
      return false;
    }
  };
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("never true: " + condition);
  }
}

void Browser::click(const std::string& place) { drag(place, place); }

void Browser::shift_click(const std::string& place) {
  constexpr int kShift = 8;
  const json point = evaluate(place);
  for (const char* const type : {"mousePressed", "mouseReleased"}) mouse(type, point, kShift);
}

void Browser::drag(const std::string& from, const std::string& to) {
  const json points = evaluate("[" + from + ", " + to + "]");
  mouse("mousePressed", points[0]);
  mouse("mouseMoved", points[1]);
  mouse("mouseReleased", points[1]);
}

void Browser::scroll(const std::string& place, int pixels) {
  const json point = evaluate(place);
  call("Input.dispatchMouseEvent",
       {{"type", "mouseWheel"}, {"x", point[0]}, {"y", point[1]}, {"deltaX", 0}, {"deltaY", pixels}});
}

void Browser::press(const std::string& key) {
  for (const char* const type : {"keyDown", "keyUp"}) {
    call("Input.dispatchKeyEvent", {{"type", type}, {"key", key}, {"text", key.size() == 1 ? key : ""}});
  }
}

void Browser::mouse(const std::string& type, const json& point, int modifiers) {
  call("Input.dispatchMouseEvent", {{"type", type},
                                    {"x", point[0]},
                                    {"y", point[1]},
                                    {"button", "left"},
                                    {"clickCount", 1},
                                    {"modifiers", modifiers}});
}

json Browser::call(const std::string& method, const json& parameters) {
  json request = {{"id", ++last_id_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) request["sessionId"] = session_;
  const std::string bytes = request.dump() + '\0';
  if (write(to_browser_, bytes.data(), bytes.size()) != std::ssize(bytes)) throw std::runtime_error("cannot send");
  for (;;) {
    const json message = receive();
    if (message.contains("error")) throw std::runtime_error(method + ": " + message.dump());
    if (message.value("id", 0) == last_id_) return message.at("result");
    const std::string event = message.value("method", "");
    const bool is_fetch = event == "Network.requestWillBeSent" &&
                          !message.at("params").at("request").at("url").get<std::string>().starts_with(url_);
    if (is_fetch || event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled" ||
        event == "Log.entryAdded") {
      complaints_.push_back(message.dump());
    }
  }
}

json Browser::receive() {
  while (unread_.find('\0') == std::string::npos) {
    pollfd waiting{.fd = from_browser_, .events = POLLIN};
    std::array<char, 4096> block{};
    const ssize_t size =
        poll(&waiting, 1, kPatience.count()) == 1 ? read(from_browser_, block.data(), block.size()) : 0;
    if (size <= 0) throw std::runtime_error("Chromium does not answer");
    unread_.append(block.data(), size);
  }
  const std::size_t end = unread_.find('\0');
  json message = json::parse(unread_.substr(0, end));
  unread_.erase(0, end + 1);
  return message;
}

}  // namespace droveway
