#pragma once

#include "compiler/facts/facts.h"

namespace tidemark {

/// The one part of a key that has no `not_null` test, where all the others have; null if there is none.
/// Whoever tests so may know that it has nulls. The proof and verify both suspect it, if it is a group.
const Setting* part_left_out_of_tests(const ModelFacts& model);

}  // namespace tidemark
