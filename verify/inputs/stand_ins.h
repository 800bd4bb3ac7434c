#pragma once

#include <map>
#include <string>
#include <vector>

#include "verify/inputs/decisions.h"

namespace tidemark::verify {

/// Whether two runs agree seldom depends on what a function computes. So where DuckDB cannot compute a value
/// that decides nothing, it hashes the columns that the value is computed from. If the tables agree on those
/// hashes, they agree on any function of the same columns.
struct StandIns {
  enum class Extent {
    untranslatable,  ///< The values that may mean something else on DuckDB.
    computed,        ///< All that are computed from rows, as one of them fails on the generated rows.
    /// The untranslatable ones, even where rows are ranked or tested by them. A fault that is found then may
    /// be that of the hash.
    deciding,
  };

  /// By the value's text, in the adapter's SQL.
  std::map<std::string, std::string, std::less<>> texts;
  /// The model's columns that they reach. A difference in these alone proves nothing, as the real function
  /// may give one result for both rows.
  std::vector<std::string> columns;
  std::string decider;             ///< One of them that decides rows, in words; empty if none does.
  std::vector<std::string> notes;  ///< What was replaced, for the user.
};

StandIns stand_ins_for(const Inputs& inputs, const Decisions& decisions, const Emulation& emulation,
                       StandIns::Extent extent);

}  // namespace tidemark::verify
