#include "compiler/facts/facts.h"

#include <algorithm>

#include "compiler/assumptions/declarations.h"
#include "compiler/assumptions/names.h"
#include "compiler/assumptions/run_stamps.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/properties/limits.h"
#include "compiler/source/text.h"
#include "compiler/sql/words.h"

namespace tidemark {
namespace {

bool lies_ahead(const Value& time) {
  const Values columns = columns_in(underlying(time));
  const auto is_ahead = [](const Value* column) { return has_trait(*column, Trait::lies_ahead).holds; };
  return is_ahead(&time) || std::any_of(columns.begin(), columns.end(), is_ahead);
}

/// `valid_from <= day and valid_to > day` picks the version of one moment, and not the recent rows.
bool picks_version(const Window& window, const Condition& condition) {
  const auto limits_start = [&](const Condition& other) {
    const std::optional<UpperLimit> upper =
        other.test != nullptr ? upper_limit_of(*other.test) : std::nullopt;
    return upper && upper->limit->meaning == window.limit->meaning &&
           upper->input->meaning != window.input->meaning;
  };
  return std::ranges::any_of(condition.table->conditions, limits_start) && lies_ahead(*window.input);
}

/// A key or a partition that is the same on every run lets each run's rows replace the last one's.
bool has_lasting_units(const ModelFacts& model) {
  Values unit = model.updates_by_key() ? model.key_values() : Values();
  if (model.write.effect == WriteEffect::replaces_partitions) {
    for (const Setting& partition : model.partitions) unit.push_back(partition.value);
  }
  const auto may_vary = [](const Value* part) {
    return part == nullptr || part->reads.moves() || part->reads.random;
  };
  return !unit.empty() && std::ranges::none_of(unit, may_vary);
}

/// Whether a setting is an expression over columns that the model has.
bool is_understood(const Value& setting) {
  if (setting.kind == Value::Kind::missing || setting.kind == Value::Kind::unknown) return false;
  return setting.kind != Value::Kind::expression ||
         std::ranges::all_of(setting.args, [](const Value* part) { return is_understood(*part); });
}

}  // namespace

Span ModelFacts::span_of(std::string_view setting) const {
  const Data::Entry* entry = config().find(setting);
  if (entry == nullptr) return resolved->config_call;
  return entry->value.span() ? entry->value.span()
         : entry->key_span   ? entry->key_span
                             : resolved->config_call;
}

Values ModelFacts::key_values() const {
  Values values;
  for (const Setting& part : key) {
    if (part.value == nullptr || !is_understood(*part.value)) return {};
    values.push_back(part.value);
  }
  return values;
}

bool ModelFacts::is_filter_known() const {
  return std::all_of(obstacles.begin(), obstacles.end(),
                     [](const Obstacle& obstacle) { return obstacle.part == Obstacle::Part::key; });
}

bool ModelFacts::first_run_reads(const Table& scan) const {
  return std::any_of(rebuild->scans.begin(), rebuild->scans.end(),
                     [&](const Table* other) { return other->label == scan.label; });
}

bool ModelFacts::excludes_stored_rows() const {
  return std::any_of(filters.begin(), filters.end(), [](const Filter& filter) {
    const Condition& condition = *filter.condition;
    // Any other comparison with stored rows, such as of a hash, is taken to do the same.
    const bool compares =
        condition.test != nullptr && condition.test->reads.stored && condition.test->reads.row &&
        (windows_of(condition).empty() || (has_other_way(condition) && open_branch_of(condition) == nullptr));
    return !filter.is_optional && (excludes_stored(condition) || compares);
  });
}

bool ModelFacts::carries_stored_rows() const {
  bool carries = false;
  walk(*output, [&](const Table& table) {
    for (const Table* branch : table.branches) carries |= branch->has_stored_rows && !branch->has_input_rows;
    for (const Member& member : table.members)
      carries |= member.join == sql::JoinKind::full && member.table->has_stored_rows;
    return table.has_stored_rows && table.has_input_rows ? Next::enter : Next::skip;
  });
  return carries || (output->has_stored_rows && std::any_of(output->headings.begin(), output->headings.end(),
                                                            [&](const Heading& heading) {
                                                              return output->column(heading)->reads.stored;
                                                            }));
}

const Heading* ModelFacts::run_stamp() const {
  const Assumption history = has_trait(*graph, node->id, Trait::keeps_history);
  if (history.is_declared() && !history) return nullptr;
  if (has_lasting_units(*this)) return nullptr;
  const Values key = updates_by_key() ? key_values() : Values();
  for (const Heading& heading : output->headings) {
    const Reads reads = output->column(heading)->reads;
    const bool is_run_time =
        reads.clock || reads.random || (reads.parameter && is_time(type_by_name(heading.name)));
    if (reads.row || !is_run_time) continue;
    const StampUse use = use_of_stamp(*graph, node->id, heading.name);
    // Under a key that no clock moves, each run overwrites the stamp.
    const auto follows_clock = [](const Value* part) {
      return part->reads.clock || part->reads.random || part->reads.unknown || is_time(type_of(*part).type);
    };
    if (use == StampUse::denied ||
        (!key.empty() && !reads.parameter && std::ranges::none_of(key, follows_clock)))
      continue;
    // Totals of all the rows, stamped on each run, are a history whatever the stamp is called.
    const bool stamps_totals =
        output->is_aggregated && (slices.empty() || output->is_single_row() || use >= StampUse::unknown);
    const bool is_whole_key =
        key.size() == 1 && key.front()->meaning == output->column(heading)->meaning && reads.clock;
    const auto is_stamp = [&](const Setting& part) {
      return part.value != nullptr && part.value->meaning == output->column(heading)->meaning;
    };
    // A partition for each run date holds what that run saw, whatever window it read.
    const bool is_partition =
        (reads.parameter || (write.effect == WriteEffect::replaces_partitions && filters.empty())) &&
        std::ranges::any_of(partitions, is_stamp);
    if (use == StampUse::snapshot || stamps_totals || is_whole_key || is_partition || history)
      return &heading;
  }
  return nullptr;
}

bool ModelFacts::keeps_first_value(std::string_view column) const {
  const auto lists = [&](const std::vector<ConfiguredColumn>& columns) {
    return std::any_of(columns.begin(), columns.end(),
                       [&](const ConfiguredColumn& listed) { return plain_name(listed.text) == column; });
  };
  return (!write.update_columns.empty() && !lists(write.update_columns)) || lists(write.exclude_columns);
}

const ColumnProperties* ModelFacts::not_null_test(const ConfiguredColumn& part) const {
  const std::string name = plain_name(part.text);
  for (const ColumnProperties& column : properties->columns) {
    if (column.name == name && column.not_null) return &column;
  }
  return nullptr;
}

bool ModelFacts::has_unique_test_on_key() const {
  std::vector<std::string> names;
  for (const ConfiguredColumn& part : write.key) names.push_back(plain_name(part.text));
  // The key too may be an expression.
  const auto is_in_key = [&](const std::string& name) {
    return contains(names, name) || std::ranges::any_of(key_values(), [&](const Value* part) {
             return std::ranges::any_of(columns_in(*part),
                                        [&](const Value* column) { return column->name == name; });
           });
  };
  const auto tests_key = [&](const UniqueColumns& test) {
    // The test may be on one expression that joins the key's columns.
    const auto is_in_expression = [&](const std::string& name) {
      return sql::has_word(test.columns[0], name, graph->adapter().syntax);
    };
    if (test.columns.size() == 1 && names.size() > 1 &&
        std::all_of(names.begin(), names.end(), is_in_expression))
      return true;
    return std::ranges::all_of(test.columns, is_in_key);
  };
  // A unique index says the same as a test, and fails the run itself.
  const auto indexes_key = [&](const Data& index) {
    const std::vector<std::string> columns = index["columns"].strings();
    return index["unique"].truthy() && !columns.empty() &&
           std::ranges::all_of(columns, [&](const std::string& name) { return is_in_key(plain_name(name)); });
  };
  return std::ranges::any_of(properties->unique, tests_key) ||
         std::ranges::any_of(config()["indexes"].items(), indexes_key);
}

const Window* moving_window(const Filter& filter) {
  const Condition& condition = *filter.condition;
  if (filter.is_optional || has_other_way(condition) || windows_of(condition).empty()) return nullptr;
  const Window& window = windows_of(condition).front();
  const bool moves = window.bound.anchor == Anchor::clock || window.bound.anchor == Anchor::parameter;
  return moves && slides(window, condition) ? &window : nullptr;
}

bool slides(const Window& window, const Condition& condition) {
  switch (window.bound.anchor) {
    case Anchor::stored:
    case Anchor::batch: return true;
    case Anchor::clock:
      if (window.bound.shift == Shift::forward && !condition.is_incremental_only) return false;
      return !picks_version(window, condition) &&
             (condition.is_incremental_only || !lies_ahead(*window.input));
    case Anchor::parameter: {
      if (picks_version(window, condition) || (lies_ahead(*window.input) && !condition.is_incremental_only))
        return false;
      const Binding& model = *condition.table->binding;
      return window.comparison == Comparison::equal || condition.is_incremental_only ||
             is_run_date(model.graph(), model.model, window.bound.source->name);
    }
    default: return condition.is_incremental_only;
  }
}

}  // namespace tidemark
