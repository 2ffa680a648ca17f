#pragma once

#include <string>
#include <string_view>

// The parts that plots are made of. Places are in pixels.
namespace droveway::svg {

inline constexpr std::string_view kFaint = "#dddddd";
inline constexpr std::string_view kInk = "#222222";

// `content` must be UTF-8 with no control characters.
std::string text(double x, double y, std::string_view content, std::string_view attributes = "");
std::string line(double x1, double y1, double x2, double y2, std::string_view colour, std::string_view dashes = "none");
// As tall as a line of text at `y`.
std::string bar(double x, double y, double width, std::string_view colour);
std::string dot(double x, double y, std::string_view colour);
// `points` is as "x,y x,y".
std::string curve(std::string_view points, std::string_view colour, std::string_view dashes = "none");
std::string document(double width, double height, std::string_view content);

}  // namespace droveway::svg
