#pragma once

#include <optional>
#include <string>

#include "compiler/proof/prover.h"

/// What the SQL of the models upstream does to the rows of an input. It shows no fault, but the proof may not
/// assume the opposite.
namespace tidemark {

/// A test or a `limit` upstream, by which rows leave an input although no source loses any.
struct RowLoss {
  enum class Cause { moving_window, newest_only, deletion_flag, status, limit };
  Cause cause = Cause::moving_window;
  std::string model;  ///< The one that has it.
  Site site;

  /// "`stg_orders` holds only a moving window"
  std::string text() const;
};

/// What the views and tables that an input is rebuilt from do to it.
struct Rebuild {
  std::optional<RowLoss> loss;
  std::optional<RowLoss> status_test;  ///< On a status of which nothing shows that it changes.
  bool has_filter = false;
  std::vector<std::string> parameters;  ///< The vars that pick its rows.
};

const Rebuild& rebuild_of(const Table& scan);

/// Why the rows of an input that has no change time can change all the same: "those of `orders` change".
/// Empty if nothing upstream suggests that.
std::string why_rewritten(const Table& scan);

/// Whether a parent that is written by a key can give a stored row another value of this column.
bool is_updated_by_parent(const Value& column);

/// For a step that needs the rows of an input never to change. It is a doubt if they are rewritten.
void assume_unchanged(Prover& prover, const Feed& feed);

}  // namespace tidemark
