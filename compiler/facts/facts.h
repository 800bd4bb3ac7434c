#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "compiler/bind/binding.h"
#include "compiler/properties/nullability.h"
#include "compiler/properties/row_facts.h"
#include "compiler/properties/window.h"

namespace tidemark {

/// A column or an expression that the config names, over the model's output.
struct Setting {
  ConfiguredColumn configured;
  const Value* value = nullptr;  ///< Null if it cannot be read.
};

struct Predicate {
  ConfiguredColumn configured;
  const Table* rows = nullptr;  ///< A select whose conditions are the predicate; null if it cannot be read.
};

/// Something beside the write that deletes rows of the model's own table, or may.
struct Deletion {
  enum class Kind {
    read,        ///< A hook's `delete` or `truncate`.
    unreadable,  ///< A hook of which nothing is known.
    unseen,  ///< It deletes rows, but which cannot be read: the template sends it, or a foreign key cascades.
  };
  Kind kind = Kind::read;
  Hook hook = Hook::pre;
  const Table* rows = nullptr;  ///< Only if it was read.
};

/// A hook's `update`, `insert` or `merge` of the model's own table, or a statement that replaces it.
struct HookEdit {
  Hook hook = Hook::pre;
  std::vector<std::string> columns;  ///< Those that it updates.
};

struct BoundHooks {
  BoundHooks(const Surroundings& surroundings, NodeId model) : binding(surroundings, model, {}) {}

  Binding binding;
  std::vector<Deletion> deletions;
  std::vector<HookEdit> edits;
  std::vector<std::string> others_deleted_from;  ///< The labels of those tables.
};

/// A window on the rows that reach the output.
struct Slice {
  const Filter* filter = nullptr;
  const Window* window = nullptr;

  const Condition& condition() const { return *filter->condition; }
};

/// Something that the rules need and that could not be read.
struct Obstacle {
  enum class Part { body, filter, key };
  Part part = Part::body;
  Span span;
  std::string what;
  std::string remedy;
};

/// All that the rules know of one way in which an incremental model comes out.
struct ModelFacts {
  const Graph* graph = nullptr;
  const Node* node = nullptr;
  const ResolvedNode* resolved = nullptr;
  const Properties* properties = nullptr;
  Write write;

  std::shared_ptr<const Binding> first_run;
  std::shared_ptr<const Binding> rebuild;  ///< A full refresh: most often the same as the first run.
  std::shared_ptr<const Binding> next_run;
  /// The rows that an incremental run of another model selects; null if it has no such run, or that is not
  /// known.
  std::function<const Table*(NodeId)> next_run_of;

  // The rest is set only if the incremental run could be read.
  const Table* output = nullptr;
  std::vector<Filter> filters;
  /// The windows that slide from run to run, and are not on the optional side of a join.
  std::vector<Slice> slices;
  std::optional<Filter> batch;  ///< What a microbatch run does to its inputs, as a filter on `event_time`.
  std::vector<Setting> key;
  std::vector<Setting> partitions;
  std::vector<Setting> static_partitions;
  std::vector<Predicate> predicates;
  std::vector<Predicate> merge_conditions;
  std::vector<Obstacle> obstacles;
  mutable std::shared_ptr<BoundHooks> hooks;

  const std::vector<Deletion>& deletions() const;
  bool may_delete_unseen() const;
  const std::vector<HookEdit>& edits() const;
  bool is_set_by_hook(std::string_view column) const;
  bool hook_deletes_from(const Table& input) const;

  const Data& config() const { return resolved->config; }
  /// Where a config key is set, or else the `config()` call.
  Span span_of(std::string_view setting) const;

  bool refuses_full_refresh() const { return config()["full_refresh"] == Data(false); }
  bool only_inserts() const { return write.effect == WriteEffect::inserts; }
  bool updates_by_key() const {
    return write.effect == WriteEffect::merges || write.effect == WriteEffect::replaces_groups;
  }
  /// The key's values; empty unless all of them could be read.
  Values key_values() const;
  bool is_filter_known() const;
  bool first_run_reads(const Table& scan) const;
  /// A condition drops the rows that the table already has.
  bool excludes_stored_rows() const;
  /// The output has rows or values that are read back from the table.
  bool carries_stored_rows() const;
  /// The output column that holds the run's own time on purpose, as a history table has; null if none.
  const Heading* run_stamp() const;
  /// Whether a merge leaves the column as it was first inserted.
  bool keeps_first_value(std::string_view column) const;
  /// The model's column of that name, if it has a `not_null` test or constraint; null otherwise.
  const ColumnProperties* not_null_test(const ConfiguredColumn& part) const;
  bool has_unique_test_on_key() const;
};

/// The window of a filter, if it moves with the clock or the run's date; null otherwise.
const Window* moving_window(const Filter& filter);

/// Whether a window moves with the runs, unlike a fixed start date.
bool slides(const Window& window, const Condition& condition);

}  // namespace tidemark
