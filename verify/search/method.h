#pragma once

#include <string>

#include "compiler/facts/facts.h"

namespace tidemark::verify {

/// What an incremental run does, so that a story can be followed without the model at hand: "selects the rows
/// where `…`, and merges them on `id`". Empty if the run cannot be read.
std::string method_of(const ModelFacts& model);

}  // namespace tidemark::verify
