#pragma once

#include "service/quality/measures.h"

namespace droveway {

namespace v1 {
class Measures;
}  // namespace v1

// Throws InputError.
Measures decode_measures(const v1::Measures& message);

}  // namespace droveway
