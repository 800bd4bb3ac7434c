#pragma once

#include "compiler/facts/facts.h"

namespace tidemark {

/// Whether a pre-hook or the header has a `create` that names the model's table.
bool is_created_first(const ModelFacts& model);
/// Whether a pre-hook deletes from the model's table on the first run too, when there is none yet.
bool deletes_before_first_run(const ModelFacts& model);

}  // namespace tidemark
