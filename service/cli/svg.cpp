#include "service/cli/svg.h"

#include <fmt/format.h>

namespace droveway::svg {

std::string text(double x, double y, std::string_view content, std::string_view attributes) {
  std::string escaped;
  for (const char c : content) escaped += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string{c};
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes, escaped);
}

std::string line(double x1, double y1, double x2, double y2, std::string_view colour, std::string_view dashes) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='{}' stroke-dasharray='{}'/>\n", x1, y1, x2, y2,
                     colour, dashes);
}

std::string bar(double x, double y, double width, std::string_view colour) {
  return fmt::format("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='12' fill='{}'/>\n", x, y - 10, width, colour);
}

std::string dot(double x, double y, std::string_view colour) {
  return fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3.5' fill='{}'/>\n", x, y, colour);
}

std::string curve(std::string_view points, std::string_view colour, std::string_view dashes) {
  return fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='2' stroke-dasharray='{}'/>\n", points,
                     colour, dashes);
}

std::string document(double width, double height, std::string_view content) {
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {0} {1}' font-family='sans-serif' font-size='13' "
      "fill='{2}'>\n<rect width='{0}' height='{1}' fill='white'/>\n{3}</svg>\n",
      width, height, kInk, content);
}

}  // namespace droveway::svg
