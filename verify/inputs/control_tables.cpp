#include "verify/inputs/control_tables.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/source/text.h"
#include "verify/inputs/side_statements.h"

namespace tidemark::verify {
namespace {

/// Whether a full refresh does without the table, and no hook keeps it.
bool is_control_table(const InputTable& table, const Inputs& inputs, const SideStatements& side_statements) {
  const ModelFacts& model = inputs.chain().model();
  if (table.is_watched || model.rebuild->output == nullptr || model.first_run_reads(*table.scan) ||
      side_statements.may_name(to_lower(table.relation.identifier))) {
    return false;
  }
  Values output;
  for (const Heading& heading : model.output->headings) output.push_back(model.output->column(heading));
  return std::ranges::none_of(inputs.feeding(output),
                              [&](const Column* column) { return column->table == &table; });
}

}  // namespace

std::string ControlledBound::assumption() const {
  return fmt::format("after each run, `{}.{}` is set to the newest `{}` that the run could read",
                     bound->table->label, bound->name, filtered->name);
}

Skip ControlledBound::doubt() const {
  return {fmt::format("it goes wrong if, {}, but verify does not know how that table changes", assumption()),
          help::own_rows};
}

std::vector<ControlledBound> controlled_bounds(const Inputs& inputs, const SideStatements& side_statements) {
  std::vector<ControlledBound> found;
  if (inputs.chain().has_own_rows()) return found;
  for (const Window* window : windows_of(inputs.chain().model())) {
    if (window->bound.anchor != Anchor::lookup) continue;
    const InputColumns bounds = inputs.feeding({window->limit});
    const InputColumns filtered = inputs.passed_on_by(*window->input, Inputs::Through::conversions);
    if (bounds.size() != 1 || filtered.size() != 1 || bounds[0]->owner != nullptr) continue;
    // One bound for two inputs has no single newest value.
    const auto has_other_input = [&](const ControlledBound& known) {
      return known.bound == bounds[0] && known.filtered != filtered[0];
    };
    if (is_control_table(*bounds[0]->table, inputs, side_statements) &&
        std::ranges::none_of(found, has_other_input)) {
      found.push_back({window, bounds[0], filtered[0]});
    }
  }
  return found;
}

bool is_controlled(const Window& window, const std::vector<ControlledBound>& bounds) {
  return std::ranges::any_of(bounds, [&](const ControlledBound& each) { return each.window == &window; });
}

}  // namespace tidemark::verify
