#pragma once

#include <optional>

#include "compiler/facts/facts.h"

namespace tidemark {

/// Evidence that the output has several rows for one value of the key.
struct FinerGrain {
  const Split* split = nullptr;
  Values extra;                        ///< What tells those rows apart.
  bool is_doubtful = false;            ///< They may well depend on the key,
  bool has_unexplained_parts = false;  ///< though no name suggests that.
};

std::optional<FinerGrain> finer_grain(const ModelFacts& model, const Values& key);

}  // namespace tidemark
