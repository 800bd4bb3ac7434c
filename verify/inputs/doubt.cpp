#include "verify/inputs/doubt.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/adapter/batch_time.h"
#include "compiler/assumptions/names.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/declared.h"
#include "compiler/source/text.h"

namespace tidemark::verify {
namespace {

/// `slot / 432000` makes groups whose length in time only the real rows know.
const Column* counter_cut_into_groups(const Inputs& inputs) {
  Values groups;
  for (const Table* table : inputs.chain().tables())
    groups.insert(groups.end(), table->groups.begin(), table->groups.end());
  for (const Value* value : inputs.chain().values())
    groups.insert(groups.end(), value->partition.begin(), value->partition.end());
  for (const Value* group : groups) {
    const InputColumns parts = inputs.feeding({group});
    const bool is_counter = parts.size() == 1 && parts[0]->domain->numbering == Numbering::unix_time &&
                            parts[0]->has(Trait::arrives_together);
    if (is_counter && inputs.passed_on_by(*group, Inputs::Through::conversions).empty()) return parts[0];
  }
  return nullptr;
}

std::optional<Skip> doubt_about_bound(const Window& window, const Inputs& inputs) {
  if (window.bound.anchor == Anchor::unknown) {
    return Skip(fmt::format("its filter compares `{}` with a value that verify cannot work out",
                            describe(*window.input)),
                help::own_rows);
  }
  if (window.bound.anchor != Anchor::lookup) return std::nullopt;
  const InputColumns bounds = inputs.feeding({window.limit});
  // A bound that is read from the filtered input itself moves with the rows that are made for it.
  const InputColumns filtered = inputs.feeding({window.input});
  if (bounds.size() == 1 && bounds == filtered && window.bound.shift == Shift::none) return std::nullopt;
  const std::string bound =
      bounds.empty() ? "another table" : fmt::format("`{}.{}`", bounds[0]->table->label, bounds[0]->name);
  return Skip(
      fmt::format("its filter compares with {}, and verify does not know when that table changes", bound),
      help::own_rows);
}

std::optional<Skip> doubt_about_input(const Table& scan, const ModelFacts& model) {
  if (model.rebuild->output != nullptr && !model.first_run_reads(scan)) {
    return Skip(fmt::format("only its incremental runs read `{}`, and verify does not know what that table "
                            "must hold to match a full refresh",
                            scan.label),
                help::own_rows);
  }
  if (model.write.is_microbatch && scan.node && model.graph->node(*scan.node).kind == NodeKind::unseen) {
    return Skip(fmt::format("the `event_time` of `{}` is not known", scan.label),
                "run `dbt deps`, so that the package which defines it can be read");
  }
  return std::nullopt;
}

/// A table of the model's own name that is spelled out, and that gives the output no value, most likely is
/// the model's table on another target.
std::optional<Skip> doubt_about_namesake(const InputTable& table, const Inputs& inputs) {
  const ModelFacts& model = inputs.chain().model();
  if (table.scan->input != nullptr || table.scan->binding->model != model.node->id ||
      !equals_ignoring_case(table.relation.identifier, model.resolved->relation.identifier))
    return std::nullopt;
  const bool gives_values = std::ranges::any_of(model.output->headings, [&](const Heading& heading) {
    return std::ranges::count(inputs.feeding({model.output->column(heading)}), &table, &Column::table) > 0;
  });
  if (gives_values || table.is_watched) return std::nullopt;
  return Skip(
      fmt::format("it reads `{}`, which may be its own table under the name of another target", table.label),
      "if it is, write `{{ this }}` in its place, under `is_incremental()`");
}

/// In `select now() as at … where at > …`, the name is the input's column if it has one, and else the alias.
bool may_be_alias_of_clock(const Value& name, const Inputs& inputs) {
  if (!inputs.chain().graph().adapter().syntax.lateral_aliases || name.kind != Value::Kind::reference ||
      contains(name.site.text(), '.'))
    return false;
  const Column* column = inputs.column_at(within_model(name));
  if (column == nullptr || !column->table->scan->is_open ||
      declared_column(*column->table->scan, column->name) != nullptr)
    return false;
  const Value* alias = name.table->column(name.name);
  return alias != nullptr && within_model(*alias).reads.clock && !within_model(*alias).reads.row;
}

/// A filter on the optional side of an outer join would undo that join, so a bare name is not of that side.
bool is_only_required_input(const InputTable& table, const Inputs& inputs) {
  return std::ranges::all_of(
      inputs.tables, [&](const InputTable& other) { return other.is_optional == (&other != &table); });
}

/// `{{ var('batch') }} not in (select batch from {{ this }})` counts on a new value for each load.
std::optional<Skip> doubt_about_batch_var(const Inputs& inputs) {
  for (const Condition* condition : inputs.chain().model().next_run->conditions) {
    const Value* test = condition->test;
    if (test == nullptr || !test->reads.stored || test->reads.clock || !inputs.feeding({test}).empty())
      continue;
    std::string_view var;
    walk({test}, [&](const Value& value) {
      const bool is_var =
          value.kind == Value::Kind::expression && value.reads.parameter && !value.name.empty();
      // A run date moves with each run.
      if (is_var && !parse_time(value.expr->name)) var = value.name;
      return value.kind == Value::Kind::input ? Next::skip : Next::enter;
    });
    if (var.empty()) continue;
    return Skip(
        fmt::format("its filter compares `{}` with its table, and verify does not know how that var changes",
                    var),
        help::use_warehouse);
  }
  return std::nullopt;
}

/// Verify builds the models upstream as for a first run, so it cannot see what they leave out on later ones.
std::optional<Skip> doubt_about_ancestors(const ModelFacts& model) {
  if (!model.only_inserts() || !model.filters.empty()) return std::nullopt;
  std::vector<const Table*> scans = model.next_run->scans;
  for (size_t i = 0; i < scans.size(); ++i) {
    const Table* parent = scans[i]->upstream;
    if (parent == nullptr || scans[i]->is_this ||
        model.graph->resolved(parent->binding->model).is_incremental)
      continue;
    if (parent->binding->rendering.reads_full_refresh) {
      return Skip(
          fmt::format("`{}` may hold only the rows that are new, as it asks whether a run is a full refresh",
                      scans[i]->label),
          help::use_warehouse);
    }
    std::ranges::copy_if(parent->binding->scans, std::back_inserter(scans),
                         [&](const Table* scan) { return !contains(scans, scan); });
  }
  return std::nullopt;
}

}  // namespace

std::optional<Skip> doubt_about(const Inputs& inputs, const std::vector<ControlledBound>& bounds) {
  const ModelFacts& model = inputs.chain().model();
  if (model.output == nullptr) return Skip("the SQL of its incremental runs cannot be read", help::see_lint);
  for (const Obstacle& obstacle : model.obstacles) {
    if (obstacle.part == Obstacle::Part::filter)
      return Skip("its filter holds " + obstacle.what, help::see_lint);
  }
  for (const InputTable& table : inputs.tables) {
    if (std::optional<Skip> doubt = doubt_about_namesake(table, inputs)) return doubt;
  }
  for (const Window* window : windows_of(model)) {
    if (is_controlled(*window, bounds)) continue;
    if (may_be_alias_of_clock(*window->input, inputs)) {
      return Skip(
          fmt::format("its filter's `{}` may be a column of its input, or its own alias for the clock",
                      describe(*window->input)),
          "if it is the input's, put the table's alias before it, or list it in the input's YAML");
    }
    if (std::optional<Skip> doubt = doubt_about_bound(*window, inputs)) return doubt;
  }
  for (const Column& column : inputs.columns) {
    if (column.is_filtered && column.value == nullptr && !is_only_required_input(*column.table, inputs)) {
      return Skip(
          fmt::format("it filters on `{}`, and verify cannot tell which input has that column", column.name),
          "put the table's alias before the column");
    }
  }
  for (const Table* scan : model.next_run->scans) {
    const auto is_in_it = [&](const ControlledBound& each) {
      return each.bound->table == inputs.table_of(*scan);
    };
    if (std::ranges::any_of(bounds, is_in_it)) continue;
    if (std::optional<Skip> doubt = doubt_about_input(*scan, model)) return doubt;
  }
  if (const Column* counter = counter_cut_into_groups(inputs)) {
    return Skip(fmt::format("it groups by ranges of `{}`, and verify does not know how fast that rises",
                            counter->name),
                help::own_rows);
  }
  if (inputs.watched().empty() && !inputs.tables.empty())
    return Skip("its incremental runs read no table", help::use_warehouse);
  if (std::optional<Skip> doubt = doubt_about_batch_var(inputs)) return doubt;
  return doubt_about_ancestors(model);
}

}  // namespace tidemark::verify
