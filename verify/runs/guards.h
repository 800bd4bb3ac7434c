#pragma once

#include <string>

#include "verify/histories/history.h"
#include "verify/runs/compare.h"

/// What keeps a fault of the generated rows, or of the emulation, from being taken for the model's.
namespace tidemark::verify {

/// Why the rows in the database could not be there in the project; empty if they could. The table must have
/// been rebuilt.
std::string objection_to_rows(ModelRunner& runner, const Environment& environment, const ModelSetup& setup,
                              const History& history, const Rows& full_refresh);

/// Whether two tables that differ agree but for the columns that stand-ins reach.
bool lies_in_stand_ins(const Tables& tables, Tolerance tolerance, const ModelSetup& setup);
Skip doubt_about_stand_ins(const Difference& difference, const ModelSetup& setup);

enum class Blame {
  ours,   ///< It may come from a guess, or from DuckDB.
  model,  ///< It fails whatever the rows.
  rows,   ///< It fails on these rows.
};

Blame blame_for(const Failure& failure, const Environment& environment, const ModelSetup& setup);

/// Whether a first run fails so because its pre-hook deletes from the table, which is not there yet.
bool is_emptied_by_hook(std::string_view failure, const ModelFacts& model);

/// One of `merge_update_columns` that the model does not select; null if there is none.
const ConfiguredColumn* unknown_update_column(const ModelFacts& model);

}  // namespace tidemark::verify
