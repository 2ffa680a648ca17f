#include "clients/cpp/src/failure.h"

#include <array>
#include <cstdio>

#include "host/input_error.h"

namespace droveway::client {
namespace {

// Fixed in size, so that running out of memory can be reported.
thread_local std::array<char, 1024> last_error;

DwResult noted(DwResult result, const char* message) {
  static_cast<void>(std::snprintf(last_error.data(), last_error.size(), "%s", message));
  return result;
}

}  // namespace

DwResult note_failure() noexcept {
  try {
    throw;
  } catch (const Failure& error) {
    return noted(error.result(), error.what());
  } catch (const InputError& error) {
    return noted(error.refusal() == Refusal::kOverLimit ? DW_OVER_LIMIT : DW_INVALID, error.what());
  } catch (const std::exception& error) {
    return noted(DW_FAILED, error.what());
  } catch (...) {
    return noted(DW_FAILED, "an unknown failure");
  }
}

}  // namespace droveway::client

const char* dw_last_error() { return droveway::client::last_error.data(); }
