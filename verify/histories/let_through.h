#pragma once

#include <string>

#include "verify/histories/history.h"

namespace tidemark::verify {

/// Takes the changes out of a history that an incremental model upstream would not pass on: it loses them
/// first, which is its own fault. Gives the reason for one of them as a limit, or nothing if all can stay.
std::string keep_what_is_let_through(History& history, const Graph& graph);

}  // namespace tidemark::verify
