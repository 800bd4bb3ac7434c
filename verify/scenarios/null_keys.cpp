// Histories in which a part of the model's key may come out null.

#include <algorithm>

#include "compiler/facts/untested_part.h"
#include "compiler/properties/keys.h"
#include "compiler/source/text.h"
#include "verify/scenarios/scenarios.h"
#include "verify/scenarios/titles.h"

namespace tidemark::verify {
namespace {

constexpr size_t most_histories = 4;

bool is_grouped_by(const Value& value, const Inputs& inputs) {
  const auto is_it = [&](const Value* group) { return group->meaning == value.meaning; };
  return std::ranges::any_of(inputs.chain().model().next_run->tables, [&](const Table& table) {
    const Value* ranking = deduplication_of(table);
    return std::ranges::any_of(table.groups, is_it) ||
           (ranking != nullptr && std::ranges::any_of(ranking->partition, is_it));
  });
}

void add_untested_part(const Inputs& inputs, std::vector<RowRequest>& requests) {
  const Setting* part = part_left_out_of_tests(inputs.chain().model());
  if (part == nullptr || !is_grouped_by(*part->value, inputs)) return;
  for (const Column* column : inputs.passed_on_by(*part->value, Inputs::Through::conversions)) {
    if (!column->is_time() && !column->is_filtered)
      requests.push_back({.values = {{column->domain, std::nullopt}}});
  }
}

/// A row that an outer join finds no match for. Where a test promises one, only a null has none.
RowRequest unmatched_in(const InputTable& table) {
  RowRequest request{.omitted = {&table}};
  for (const Column* column : table.columns) {
    if (column->is_joined && column->domain->has_parent) request.values[column->domain] = std::nullopt;
  }
  return request;
}

std::vector<RowRequest> requests_for_null_key(const ModelSetup& setup) {
  std::vector<RowRequest> requests;
  add_untested_part(setup.inputs, requests);
  std::vector<const InputTable*> joined;
  for (const Setting& part : setup.model.key) {
    for (const Column* column : setup.inputs.feeding({part.value})) {
      const bool may_be_optional = part.value->context != 0;
      if (may_be_optional && !contains(joined, column->table)) {
        joined.push_back(column->table);
        requests.push_back(unmatched_in(*column->table));
      }
      if (nulls_of(*part.value) != Nulls::possible) continue;
      if (column->domain->is_parsed && column->domain->type == ValueType::text && !column->is_time() &&
          !column->is_filtered)
        requests.push_back({.values = {{column->domain, "n/a"}}});
      for (const Cell& value : unusual_values(*column->domain))
        requests.push_back({.values = {{column->domain, value}}});
    }
  }
  requests.resize(std::min(requests.size(), most_histories));
  return requests;
}

std::string title_of(const RowRequest& request) {
  std::vector<std::string> causes;
  if (!request.values.empty()) {
    const auto& [domain, value] = *request.values.begin();
    causes.push_back(titles::row_with(*domain->columns.front(), value));
  }
  if (!request.omitted.empty()) {
    const InputTable& table = *request.omitted.front();
    causes.push_back(causes.empty() ? titles::unmatched_row(table)
                                    : "so has no match in `" + table.label + "`");
  }
  return join(causes, ", and ") + ", which leaves a part of its key null";
}

}  // namespace

Histories Scenarios::null_keys() const {
  if (setup_.comparison.key.empty()) return {.why_none = "it does not match rows by a `unique_key`"};
  Histories found{.why_none = "nothing shows that an input can make its key null"};
  for (const RowRequest& request : requests_for_null_key(setup_)) {
    HistoryBuilder builder = started();
    const JoinedRows joined_rows = builder.add(builder.just_before_first_run(), request);
    builder.run();
    // The row must be picked a second time: by a lookback, or because it changes.
    const InputRow* row = joined_rows.row_of(*inputs_.watched().front());
    if (row != nullptr && allowed_.can_update(*row->table)) {
      builder.update(builder.rows().changed(*row, builder.next_arrival()));
      builder.make_last_step_optional();
    }
    builder.run();
    History history = builder.finish(Scenario::null_key, title_of(request));
    history.needs_effect = false;
    history.may_null_key = true;
    found.histories.push_back(std::move(history));
  }
  return found;
}

}  // namespace tidemark::verify
