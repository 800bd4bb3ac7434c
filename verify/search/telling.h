#pragma once

#include "verify/search/shrink.h"
#include "verify/search/why.h"

namespace tidemark::verify {

/// The story, with the title, the changes and the decisive columns of the steps that its history has.
Story told(const Breakage& breakage, const ModelSetup& setup, const Explanation& explanation = {});

}  // namespace tidemark::verify
