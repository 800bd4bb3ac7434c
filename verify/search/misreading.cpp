#include "verify/search/misreading.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/adapter/batch_time.h"
#include "verify/runs/compare.h"

namespace tidemark::verify {
namespace {

/// However a time is read, `=` finds one instant of it, and a bound from the input itself leaves nothing.
bool cannot_work(const Window& window, const Inputs& inputs) {
  const InputColumns columns = inputs.passed_on_by(*window.input, Inputs::Through::choices);
  const bool is_instant = columns.size() == 1 && columns[0]->domain->type == ValueType::timestamp &&
                          columns[0]->grain == TimeUnit::none && columns[0]->role.is_sure;
  return window.bound.anchor == Anchor::lookup || (is_instant && window.comparison == Comparison::equal);
}

bool goes_by_clock_alone(const ModelSetup& setup) {
  return setup.schedule.follows_clock && !setup.schedule.has_watermark &&
         std::ranges::none_of(windows_of(setup.model),
                              [&](const Window* window) { return cannot_work(*window, setup.inputs); });
}

/// A var with a date in an incremental filter, which a scheduler may set and verify does not.
std::string_view unmoved_date(const ModelSetup& setup) {
  for (const Condition* condition : setup.model.next_run->conditions) {
    if (!condition->is_incremental_only) continue;
    for (const std::string_view name : date_vars_in(*condition)) {
      if (std::ranges::count(setup.schedule.run_dates, name, &RunDate::name) == 0) return name;
    }
  }
  return "";
}

/// A watermark that is null in the lost row, as the join that was to fill it found no generated row.
std::string_view unfilled_watermark(const Difference& difference, const ModelSetup& setup) {
  for (const Window* window : windows_of(setup.model)) {
    if (window->bound.anchor != Anchor::stored || setup.inputs.feeding({window->input}).empty()) continue;
    const std::string_view name = window->bound.source->name;
    const std::optional<size_t> position = position_of(difference.columns, name);
    if (position && !difference.lines.front().row[*position] &&
        !setup.inputs.feeding({setup.chain.output().column(name)}).empty())
      return name;
  }
  return "";
}

}  // namespace

std::string misreading_in(const Story& story, const ModelSetup& setup) {
  if (!story.failure.empty() || story.difference.extra > 0) return "";
  if (const std::string_view name = unmoved_date(setup); !name.empty())
    return fmt::format("its filter goes by the date in `{}`, and verify does not know how a run sets that",
                       name);
  if (const std::string_view name = unfilled_watermark(story.difference, setup); !name.empty())
    return fmt::format("the generated rows leave its watermark `{}` null, which real rows may never do",
                       name);
  if (!goes_by_clock_alone(setup)) return "";
  return "it does not load a row dated just before the run, so verify may have misread its filter";
}

}  // namespace tidemark::verify
