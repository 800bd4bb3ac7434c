#include "verify/inputs/comparison.h"

#include <algorithm>

#include <fmt/core.h>
#include "compiler/assumptions/declarations.h"
#include "compiler/assumptions/guesser.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/facts/margins.h"
#include "compiler/properties/dependencies.h"
#include "compiler/properties/window.h"
#include "compiler/source/text.h"

namespace tidemark::verify {
namespace {

/// The inputs are the tables that `verify` fills with rows.
InputView view_of(const Inputs& inputs, const Schedule& schedule) {
  const auto column_at = [&inputs](const Value& value) -> std::optional<InputView::Column> {
    const Column* column = inputs.column_at(value);
    if (column == nullptr) return std::nullopt;
    return InputView::Column{column->is_time(), column->tracks_arrival(),
                             column->has(Trait::is_version).holds};
  };
  const auto is_run_date = [&schedule](std::string_view name) {
    return std::ranges::any_of(schedule.run_dates, [&](const RunDate& date) { return date.name == name; });
  };
  return {&inputs.chain().output(), inputs.chain().bindings(), column_at, is_run_date};
}

/// Whether the model, or else an input whose rows it passes on, is tested unique on more than the key.
bool is_tested_finer(const Inputs& inputs, const Values& key) {
  const Chain& chain = inputs.chain();
  std::vector<Values> grains = tested_grains(chain.model(), chain.output());
  bool is_grouped = false;
  walk(chain.output(), [&](const Table& table) {
    is_grouped |= table.kind == Table::Kind::select && !keys_of(table).empty();
    return Next::enter;
  });
  if (grains.empty() && !is_grouped && inputs.watched().size() == 1) {
    for (const InputColumns& tested : inputs.watched().front()->tested_keys) {
      Values& grain = grains.emplace_back();
      for (const Column* part : tested) grain.push_back(part->value);
    }
  }
  Dependencies dependencies(chain.output(), key, &name_guesser());
  const auto follows = [&](const Values& grain) {
    return contains(grain, nullptr) || dependencies.determine_all(grain);
  };
  return !grains.empty() && std::none_of(grains.begin(), grains.end(), follows);
}

/// `customer_id` in a table that is tested unique on `reading_id`.
bool refers_to_other_thing(const Column& column) {
  const auto is_id = [](const Column* part) { return part->name == "id" || part->name.ends_with("_id"); };
  const auto is_own_id = [&](const InputColumns& key) { return key.size() == 1 && is_id(key.front()); };
  return is_id(&column) && !column.has(Trait::is_key) &&
         std::ranges::any_of(column.table->tested_keys, is_own_id);
}

/// `invoice_id` in `invoice_lines`, or a time: unlike an `email`, it is no second key of the same rows.
bool names_parent(const Inputs& inputs, const Values& key) {
  const InputColumns parts = inputs.feeding(key);
  return !inputs.chain().model().properties->unique.empty() ||
         std::all_of(parts.begin(), parts.end(), [](const Column* part) {
           return part->is_time() || is_denied(part->has(Trait::is_key)) ||
                  names_parent_of(part->name, part->table->label) || refers_to_other_thing(*part);
         });
}

bool is_cut_to_period(const Value* part) {
  const std::vector<Origin> origins = origins_of(*part);
  return std::any_of(origins.begin(), origins.end(),
                     [](const Origin& origin) { return origin.cut >= TimeUnit::hour; });
}

/// Whether the model has a row for each element of a list, and its key for each row that has such a list.
bool keys_lists(const Inputs& inputs, const Values& key) {
  const auto reads_element = [&](const Values& values) {
    bool does = false;
    walk(values, [&](const Value& value) {
      does |= value.kind == Value::Kind::element;
      const bool ends =
          value.is_aggregate() || value.kind == Value::Kind::subquery || value.kind == Value::Kind::input;
      return ends ? Next::skip : Next::enter;
    });
    return does;
  };
  Values columns;
  const Table& output = inputs.chain().output();
  for (const Heading& heading : output.headings) columns.push_back(output.column(heading));
  return reads_element(columns) && !reads_element(key);
}

void read_key(ComparisonRules& comparison, const Inputs& inputs) {
  const ModelFacts& model = inputs.chain().model();
  const Values key = model.key_values();
  if (key.empty() || !model.updates_by_key()) return;
  for (const Setting& part : model.key) {
    const std::string name = plain_name(part.configured.text);
    comparison.key.push_back(name);
    if (nulls_of(*part.value) == Nulls::possible) comparison.nullable_key.push_back(name);
  }
  comparison.finer_grain = finer_grain(model, key);
  if (comparison.finer_grain && comparison.finer_grain->is_doubtful) comparison.finer_grain.reset();
  if (model.write.effect == WriteEffect::replaces_groups) {
    comparison.key_may_repeat = comparison.finer_grain || keys_lists(inputs, key) ||
                                std::all_of(key.begin(), key.end(), is_cut_to_period) ||
                                (names_parent(inputs, key) && is_tested_finer(inputs, key));
  } else {
    comparison.key_may_repeat =
        comparison.finer_grain && comparison.finer_grain->split->kind == Split::Kind::unnest;
  }
}

/// A history table that appends all the rows of a parent, which dates them each time that it is built.
bool logs_stamped_parent(const ModelFacts& model, const Leeway& leeway) {
  return leeway.history_guess && model.filters.empty() &&
         std::ranges::any_of(model.output->headings, [&](const Heading& heading) {
           const Value& column = *model.output->column(heading);
           return !column.reads.clock && underlying(column).reads.clock &&
                  contains(leeway.run_columns, heading.name);
         });
}

/// The same where rows are made for that parent, and so keep one date however often the model runs.
bool logs_stamped_input(const Inputs& inputs, const Leeway& leeway) {
  const ModelFacts& model = inputs.chain().model();
  const auto is_rebuilt_stamp = [&](const Column* column) {
    const std::optional<NodeId> node = column->table->scan->node;
    return column->is_stamp && node && !model.graph->resolved(*node).is_incremental;
  };
  return leeway.history_guess && model.only_inserts() && model.filters.empty() &&
         std::ranges::any_of(model.output->headings, [&](const Heading& heading) {
           const InputColumns sources =
               inputs.passed_on_by(*model.output->column(heading), Inputs::Through::conversions);
           return std::ranges::any_of(sources, is_rebuilt_stamp);
         });
}

/// With no filter, a key that is made of a column with the run's time files each run's rows apart.
const Heading* stamp_in_key(const ModelFacts& model, const Leeway& leeway) {
  if (!model.filters.empty()) return nullptr;
  const Values key = model.key_values();
  for (const Heading& heading : model.output->headings) {
    const Value& stamp = within_model(*model.output->column(heading));
    if (!stamp.reads.clock || stamp.reads.row || !contains(leeway.run_columns, heading.name)) continue;
    bool is_in_key = false;
    walk(key, [&](const Value& value) {
      is_in_key |= value.kind == Value::Kind::reference && &within_model(value) == &stamp;
      return value.kind == Value::Kind::input ? Next::skip : Next::enter;
    });
    if (is_in_key) return &heading;
  }
  return nullptr;
}

/// `current_date > (select max(snapshot_date) from {{ this }})`, where runs set that column from the clock.
bool is_gate(const Condition* condition, const Leeway& leeway) {
  const Value* test = condition->test;
  if (test == nullptr || test->reads.row || !test->reads.stored) return false;
  bool reads_stamp = false;
  walk({test}, [&](const Value& value) {
    reads_stamp |= value.is_stored_column() && contains(leeway.run_columns, value.name);
    return value.is_stored_column() ? Next::skip : Next::enter;
  });
  return test->reads.clock && reads_stamp;
}

/// The window of a full refresh that says how much history to keep; null if it has none.
const Window* retention_of(const ModelFacts& model) {
  if (model.rebuild->output == nullptr || model.write.is_microbatch) return nullptr;
  for (const Filter& filter : filters_of(*model.rebuild->output)) {
    const Window* window = moving_window(filter);
    if (window != nullptr && is_retention(model, *window)) return window;
  }
  return nullptr;
}

/// With `loaded_at = (select max(loaded_at) …)` even in a full refresh, the table is there to keep the
/// earlier loads.
bool reads_only_last_load(const Inputs& inputs) {
  const auto takes_last_load = [&](const Window& window) {
    const InputColumns times = inputs.feeding({window.input});
    return window.bound.anchor == Anchor::lookup && !window.bound.is_per_group && times.size() == 1 &&
           times.front()->table->is_watched && times == inputs.feeding({window.limit});
  };
  return std::ranges::any_of(inputs.chain().bindings(), [&](const Binding* binding) {
    return std::ranges::any_of(binding->conditions, [&](const Condition* condition) {
      return !condition->is_incremental_only && std::ranges::any_of(windows_of(*condition), takes_last_load);
    });
  });
}

/// Whether it is the same for every row of every first run.
bool is_fixed(const Value& root) {
  bool is = !root.reads.moves() && !root.reads.random;
  walk({&root}, [&](const Value& value) {
    is &= value.kind == Value::Kind::reference || value.kind == Value::Kind::alternatives ||
          (value.kind == Value::Kind::expression && !value.is_window() && !value.is_aggregate());
    return is ? Next::enter : Next::skip;
  });
  return is;
}

/// Whether it is made of constants and of one figure for the whole stored column of that name.
bool follows_itself(const Value& root, std::string_view name) {
  bool has_figure = false;
  bool has_other = false;
  walk({&root}, [&](const Value& value) {
    const bool is_figure =
        value.is_aggregate() && value.table->is_single_row() && !value.table->has_input_rows;
    has_figure |= is_figure;
    const bool is_of_rows = value.kind == Value::Kind::input || value.kind == Value::Kind::unknown ||
                            value.is_window() || (value.is_aggregate() && !is_figure);
    has_other |= value.is_stored_column() ? value.name != name : is_of_rows;
    return value.kind == Value::Kind::input ? Next::skip : Next::enter;
  });
  return has_figure && !has_other;
}

/// `(select max(batch) + 1 from {{ this }}) as batch`, which the first run sets to a constant.
void excuse_run_counters(Leeway& leeway, const ModelFacts& model) {
  const Table* first = model.first_run->output;
  for (const Heading& heading : model.output->headings) {
    const Value* start = first != nullptr ? first->column(heading.name) : nullptr;
    const Value& next = *model.output->column(heading);
    const bool counts_runs =
        start != nullptr && next.reads.stored && is_fixed(*start) && follows_itself(next, heading.name);
    if (counts_runs && !contains(leeway.run_columns, heading.name))
      leeway.run_columns.emplace_back(heading.name);
  }
}

/// Whether the key is one hash of all that the model takes from its inputs, times aside.
bool is_key_of_every_column(const Inputs& inputs) {
  constexpr size_t most_parts_of_a_key = 3;
  const ModelFacts& model = inputs.chain().model();
  const Values key = model.updates_by_key() ? model.key_values() : Values();
  if (key.size() != 1 || within_model(*key.front()).kind != Value::Kind::expression) return false;
  const InputColumns hashed = inputs.feeding(key);
  const auto is_hashed = [&](Column* column) { return contains(hashed, column) || column->is_time(); };
  return hashed.size() > most_parts_of_a_key &&
         std::ranges::all_of(model.output->headings, [&](const Heading& heading) {
           return std::ranges::all_of(inputs.feeding({model.output->column(heading)}), is_hashed);
         });
}

/// The tables that the proof takes for histories too, whatever their keys.
void excuse_versions(Leeway& leeway, const Inputs& inputs) {
  const ModelFacts& model = inputs.chain().model();
  const Assumption history = has_trait(*model.graph, model.node->id, Trait::keeps_history);
  if (leeway.keeps_versions || is_denied(history)) return;
  if (history) {
    leeway.keeps_versions = true;
    leeway.history_guess = history;
  } else if (is_key_of_every_column(inputs)) {
    leeway.keeps_versions = true;
    leeway.excuses.push_back({true,
                              Basis::shown,
                              "it keeps each version of a row on purpose",
                              {},
                              "its key is made of every column"});
  }
}

/// A table that is never rebuilt, and to which each run adds all its rows with the time, is a log of the
/// runs.
const Heading* stamp_of_log(const ModelFacts& model) {
  if (!model.refuses_full_refresh() || !model.only_inserts() || !model.filters.empty()) return nullptr;
  const std::vector<Heading>& headings = model.output->headings;
  const auto stamp = std::ranges::find_if(headings, [&](const Heading& heading) {
    const std::vector<Origin> origins = origins_of(*model.output->column(heading));
    return !origins.empty() && std::ranges::all_of(origins, &Origin::is_clock);
  });
  return stamp != headings.end() ? &*stamp : nullptr;
}

void excuse_each_run(Leeway& leeway, std::string evidence) {
  leeway.stamps_runs = true;
  leeway.excuses.push_back(
      {true, Basis::shown, "it keeps the rows of each run on purpose", {}, std::move(evidence)});
}

void excuse_old_rows(Leeway& leeway, const Inputs& inputs) {
  const Window* retention = retention_of(inputs.chain().model());
  if (leeway.outlasts_inputs || (retention == nullptr && !reads_only_last_load(inputs))) return;
  leeway.outlasts_inputs = true;
  leeway.excuses.push_back(
      {true,
       Basis::shown,
       "it keeps rows that a full refresh no longer reads on purpose",
       {},
       retention != nullptr
           ? fmt::format("`{}` is taken to say how much history to keep", retention->test->site.excerpt())
           : "it or a view upstream reads only the latest rows"});
}

}  // namespace

ComparisonRules comparison_of(const Inputs& inputs, const Schedule& schedule) {
  const ModelFacts& model = inputs.chain().model();
  ComparisonRules comparison{.leeway = leeway_of(model, view_of(inputs, schedule))};
  if (model.output == nullptr) return comparison;
  read_key(comparison, inputs);
  excuse_old_rows(comparison.leeway, inputs);
  excuse_run_counters(comparison.leeway, model);
  // With no input, a constant that differs between the branches is no label of the run, but the data.
  std::erase_if(comparison.leeway.run_columns, [&](const std::string& name) {
    const Value* column = model.output->column(name);
    return inputs.tables.empty() && column != nullptr && is_fixed(*column);
  });
  comparison.is_gated_by_clock =
      std::ranges::any_of(model.next_run->conditions,
                          [&](const Condition* condition) { return is_gate(condition, comparison.leeway); });
  if (model.only_inserts() && (comparison.is_gated_by_clock || logs_stamped_parent(model, comparison.leeway)))
    comparison.leeway.stamps_runs = true;
  comparison.is_stamped_by_input = logs_stamped_input(inputs, comparison.leeway);
  comparison.leeway.stamps_runs |= comparison.is_stamped_by_input;
  if (const Heading* stamp = comparison.keeps_history() ? nullptr : stamp_in_key(model, comparison.leeway))
    excuse_each_run(comparison.leeway, fmt::format("its key is made of `{}`", stamp->name));
  if (const Heading* stamp = comparison.leeway.stamps_runs ? nullptr : stamp_of_log(model))
    excuse_each_run(comparison.leeway, fmt::format("it is never rebuilt, and `{}` dates them", stamp->name));
  excuse_versions(comparison.leeway, inputs);
  return comparison;
}

}  // namespace tidemark::verify
