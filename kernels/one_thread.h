#pragma once

namespace droveway {

// While it is set, the Workers that this thread uses run every job on it.
void keep_to_one_thread(bool is_kept);

}  // namespace droveway
