#pragma once

#include <optional>

#include "compiler/assumptions/input.h"
#include "compiler/proof/flow/flow.h"
#include "compiler/proof/obligation.h"

/// Questions about what an input may do that several obligations ask.
namespace tidemark {

/// A few columns may all be needed to name a row. A hash of more is there to tell its versions apart.
constexpr size_t most_parts_of_a_key = 3;

/// The project's files show that it holds, or declare it.
inline bool is_shown(const Assumption& assumption) {
  return assumption.holds && assumption.basis != Basis::none;
}
inline bool is_denied(const Assumption& assumption) { return !assumption.holds && assumption.is_declared(); }
inline bool is_affirmed(const Assumption& assumption) { return assumption.holds && assumption.is_declared(); }

/// What a feed's rows may do. Nothing is known of a table function.
const InputAssumptions& assumptions_about(const Feed& feed);

/// A load or change time, or a `loaded_at_field`, shows that an input gets rows by itself.
bool has_own_arrivals(const InputAssumptions& input);

/// The columns of the model's own inputs that a value is computed from.
Values input_columns_of(const Value& value);
/// The first input that a value is computed from; null if there is none.
const Table* input_of(const Value& value);

/// Whether any of `values` is computed from `source`, here or upstream.
bool is_computed_from(const Values& values, const Value& source);
/// Whether the arms of a union each give a column their own constant.
bool differs_by_arm(const Value& value);
/// Whether a value is computed from the elements of an array, within its model.
bool is_unnested(const Value& value);

/// Whether an input's column takes another value in a row that is already there.
struct ColumnChange {
  Evidence evidence = Evidence::none;
  Assumption stays;  ///< What must be assumed if there is no evidence.
};

ColumnChange change_of(const Value& input_column);

/// `status = 1` most often tells a kind of row, and not a step that it passes.
bool tests_code(const Value& test);
/// `day >= (select max(day) from input)`: a row stops passing it once the input has a newer one.
bool keeps_newest_of_input(const Condition& condition);
/// The vars and environment variables that a condition holds a row's value against, with `=` or as a window.
std::vector<std::string> parameters_picking_rows(const Condition& condition);
/// The columns in a value that may be those of several inputs, as none of them has known columns.
Values unplaced_columns_of(const Value& value);

/// Whether something shows what tells a table's rows apart, here or in the model that it passes on.
bool has_known_grain(const Table& table);
/// Whether a test, a declaration or the SQL shows that a table can have several rows for some values.
bool has_several_rows_for(const Table& table, const Table& within, const Values& values);

/// `max` of a time, and the like.
bool is_latest_time(const Value& call);
/// Whether an aggregate such as `max` picks one value of what is neither a number nor a time.
bool picks_a_label(const Value& aggregate);

/// Whether a value reads the clock in its own text, and not by way of a column such as a calendar's date.
bool names_clock(const Value& test);
/// Whether a condition is an upper limit on the clock, such as `< current_date`.
bool ends_at_the_clock(const Condition& condition);
/// Whether a query on a time's way has such a limit.
bool is_limited_by_the_clock(const Origin& time);

/// Whether the other side of an `or` selects whatever the condition's windows skip.
bool lets_unseen_rows_pass(const Condition& condition);

/// Whether a strict window on a time that stays with its row lets each row of the feed pass only once.
bool passes_once(const Feed& feed);

/// Whether a test such as `current_date > (select max(day) from this)` stops a second run on the same day.
bool has_gate(const ModelFacts& model);
/// Whether a window is such a test, as its column holds the date of the run in every row.
bool is_gate(const Window& window);

/// For a table that sets `full_refresh: false`.
Assumption gathers_history();

/// Which loaded rows a window selects again.
enum class Overlap { unknown, none, lookback, boundary, same_run };

Overlap overlap_of(const Window& window);

}  // namespace tidemark
