#pragma once

#include "compiler/proof/prover.h"

namespace tidemark {

/// Whether something that the proof cannot follow suggests that no group of a cut has rows on both sides of
/// its limit, or that such a group never reaches the table. The cut is then a doubt, and no fault.
bool may_be_harmless(Prover& prover, const Cut& cut);

}  // namespace tidemark
