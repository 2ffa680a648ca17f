#pragma once

#include <string>
#include <string_view>

namespace droveway {

// One HTML file that plays the bytes of a ReplayWriter and fetches nothing. They go in deflated and as base64, so no
// text of a user's is ever read as markup.
std::string replay_page(std::string_view replay);

// The files of page/, joined by the build: for a replay, and for the worlds of a running server.
std::string_view page_template();
std::string_view live_page();

}  // namespace droveway
