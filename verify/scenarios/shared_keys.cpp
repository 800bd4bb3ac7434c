// Histories for a model whose own SQL or tests show that several of its rows share a key.

#include <fmt/core.h>
#include "verify/scenarios/scenarios.h"

namespace tidemark::verify {

namespace {

/// Set if the key has an exact time, and only a longer `group by` suggests that two rows share it even so.
const Column* instant_in_key(const ModelSetup& setup) {
  const std::optional<FinerGrain>& grain = setup.comparison.finer_grain;
  if (!grain || grain->split->kind != Split::Kind::grouping || setup.model.key.size() < 2) return nullptr;
  for (const Value* part : setup.model.key_values()) {
    const Column* column = setup.inputs.column_at(within_model(*part));
    if (column != nullptr && column->domain->type == ValueType::timestamp && column->grain == TimeUnit::none)
      return column;
  }
  return nullptr;
}

}  // namespace

void Scenarios::add_shared_key(Scenario scenario, std::vector<History>& histories) const {
  const ComparisonRules& comparison = setup_.comparison;
  if ((!comparison.finer_grain && !comparison.key_may_repeat) || inputs_.watched().empty()) return;
  HistoryBuilder builder = started();
  const JoinedRows first = builder.add(builder.just_before_first_run());
  RowRequest request = sharing(first, inputs_.feeding(setup_.model.key_values()));
  for (const Column* column :
       inputs_.feeding(comparison.finer_grain ? comparison.finer_grain->extra : Values()))
    request.multiplied.push_back(column->table);
  builder.add(first.times, request);
  builder.run();

  std::string title = "it runs twice on rows that share a key";
  if (scenario == Scenario::new_row) {
    if (!builder.add(builder.next_arrival(), request).has_new_watched_row) return;
    builder.name_last_step(Change::sibling, "a new row has the same key as an earlier one");
  } else if (scenario == Scenario::update) {
    title = "one of the rows that share a key changes";
    const InputRow* row = first.row_of(*inputs_.watched().front());
    if (row == nullptr || !allowed_.can_update(*row->table)) return;
    builder.update(builder.rows().changed(*row, builder.next_arrival()));
  }
  builder.run();
  histories.push_back(builder.finish(scenario, title));
  histories.back().may_repeat_key = true;
  if (const Column* instant = instant_in_key(setup_)) {
    histories.back().limit =
        fmt::format("two rows with the same key, down to the instant in `{}`, would leave the table wrong",
                    instant->name);
  }
}

}  // namespace tidemark::verify
