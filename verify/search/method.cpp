#include "verify/search/method.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/adapter/batch_time.h"
#include "compiler/bind/predicates.h"
#include "compiler/functions/units.h"
#include "compiler/properties/window.h"
#include "compiler/source/placeholder.h"
#include "compiler/source/text.h"
#include "verify/inputs/schedule.h"
#include "verify/quoted_sql.h"

namespace tidemark::verify {
namespace {

constexpr size_t most_filters = 2;

std::string as_code(std::string_view sql, const ModelFacts& model) {
  return "`" + plain_sql(sql, model) + "`";
}

std::string listed(const std::vector<ConfiguredColumn>& parts, std::string_view separator,
                   const ModelFacts& model) {
  std::vector<std::string> texts;
  for (const ConfiguredColumn& part : parts) texts.push_back(as_code(part.text, model));
  return join(texts, separator);
}

bool picks_rows_of_run(const Condition& condition, const ModelFacts& model) {
  const auto is_of_it = [&](const Slice& slice) { return &slice.condition() == &condition; };
  if (excludes_stored(condition) || std::ranges::any_of(model.slices, is_of_it)) return true;
  // The others say which stored rows are read back, or how they are joined.
  const bool joins_stored = condition.clause == Clause::on && condition.test != nullptr &&
                            is_equality(*condition.test) && condition.test->reads.stored;
  return condition.is_incremental_only && !joins_stored &&
         (condition.table->has_input_rows || !condition.table->has_stored_rows);
}

/// As the condition of a subquery is, or half of a `between`.
bool is_part_of(const Condition& part, const Condition& whole) {
  if (part.test == nullptr || whole.test == nullptr) return false;
  const Site& inner = part.test->site;
  const Site& outer = whole.test->site;
  return inner.text().size() < outer.text().size() && outer.range.begin <= inner.range.begin &&
         inner.range.end <= outer.range.end && inner.unit == outer.unit;
}

/// A `between` is two conditions, and the second is written over both.
const Condition& whole_of(const Condition& half) {
  const auto completes_it = [&](const Condition& other) {
    return is_part_of(half, other) && other.test->site.range.begin == half.test->site.range.begin;
  };
  const auto whole = std::ranges::find_if(half.table->conditions, completes_it);
  return whole != half.table->conditions.end() ? *whole : half;
}

/// Whether the template prints a date into it that each run has anew.
bool has_date_of_run(const Condition& condition) {
  bool has = std::ranges::any_of(
      windows_of(condition), [](const Window& window) { return window.bound.anchor == Anchor::parameter; });
  walk({condition.test}, [&](const Value& value) {
    has |= value.is(sql::ExprKind::string) && (value.reads.clock || value.reads.random);
    return value.is_column() ? Next::skip : Next::enter;
  });
  return has || !date_vars_in(condition).empty();
}

/// A condition that has a test, as code. A `between` is quoted whole.
std::string quoted_filter(const Condition& condition, const ModelFacts& model) {
  const Site& site = whole_of(condition).test->site;
  const bool is_open = find_placeholder(site.text()) || has_date_of_run(condition);
  return fmt::format("`{}`", is_open ? plain_sql(site.span().text(), model) : shortest_sql(site, model));
}

/// What follows "the rows".
std::string filter_in_words(const Condition& condition, const ModelFacts& model) {
  if (condition.test == nullptr) return "that its table lacks";
  if (excludes_stored(condition) && condition.test->is(sql::ExprKind::is_null)) return "that its table lacks";
  return "where " + quoted_filter(condition, model);
}

std::string selection_of(const ModelFacts& model) {
  if (model.write.is_microbatch) return "selects the rows of one batch at a time";
  std::vector<std::string> filters;
  std::vector<const Condition*> picking = model.next_run->conditions;
  std::erase_if(picking, [&](const Condition* condition) { return !picks_rows_of_run(*condition, model); });
  for (const Condition* condition : picking) {
    if (std::ranges::any_of(picking, [&](const Condition* other) { return is_part_of(*condition, *other); }))
      continue;
    std::string filter = filter_in_words(*condition, model);
    if (!contains(filters, filter)) filters.push_back(std::move(filter));
  }
  if (filters.empty()) return "selects all its rows again";
  const size_t others = filters.size() - std::min(filters.size(), most_filters);
  filters.resize(filters.size() - others);
  return "selects the rows " + join(filters, " and ") +
         (others > 0 ? fmt::format(" (and {} more such {})", others, others == 1 ? "filter" : "filters")
                     : "");
}

std::string_view partition_in_words(const Write& write) {
  const bool is_period = write.partition_by.size() == 1 && write.partition_by.front().grain != TimeUnit::none;
  return is_period ? name_of(write.partition_by.front().grain) : "partition";
}

std::string updated_columns_of(const ModelFacts& model) {
  constexpr size_t most_named = 4;
  const Write& write = model.write;
  if (!write.exclude_columns.empty())
    return ", and never updates " + listed(write.exclude_columns, ", ", model);
  if (write.update_columns.empty()) return "";
  if (write.update_columns.size() > most_named) return ", and updates only its `merge_update_columns`";
  return ", and updates only " + listed(write.update_columns, ", ", model);
}

std::string reason_for_inserts(const Write& write) {
  if (!write.key.empty() && !write.reads_key)
    return fmt::format(", as the strategy `{}` ignores its `unique_key`", write.strategy);
  return write.key.empty() && !(write.strategy_is_named && write.strategy == "append")
             ? ", as it has no `unique_key`"
             : "";
}

std::string write_of(const ModelFacts& model) {
  const Write& write = model.write;
  const std::string key = listed(write.key, ", ", model);
  const std::string among = write.predicates.empty()
                                ? ""
                                : ", among the stored rows where " + listed(write.predicates, " and ", model);
  switch (write.effect) {
    case WriteEffect::inserts: return "only inserts them" + reason_for_inserts(write);
    case WriteEffect::merges: return "merges them" + (key.empty() ? "" : " on " + key) + among;
    case WriteEffect::replaces_groups: return "replaces every stored row that has the same " + key + among;
    case WriteEffect::replaces_partitions:
      if (!write.static_partitions.empty()) return "replaces the partitions that its config lists";
      return fmt::format("replaces each whole {} of {} that they are in", partition_in_words(write),
                         listed(write.partition_by, ", ", model));
    case WriteEffect::replaces_window:
      if (write.predicates.empty()) return "replaces that range of its table";
      return "replaces the stored rows where " + listed(write.predicates, " and ", model);
    case WriteEffect::replaces_table: return "replaces the whole table with them";
    case WriteEffect::unknown: break;
  }
  return fmt::format("writes them by the strategy `{}`", write.strategy);
}

std::string merge_condition_of(const ModelFacts& model) {
  if (model.merge_conditions.empty()) return "";
  return ", under the condition " + as_code(model.merge_conditions.front().configured.text, model);
}

std::string deletions_of(const ModelFacts& model) {
  const auto deletion = std::ranges::find(model.deletions(), Deletion::Kind::read, &Deletion::kind);
  if (deletion == model.deletions().end()) return "";
  return deletion->hook == Hook::pre ? "; a pre-hook deletes rows first" : "; a post-hook then deletes rows";
}

}  // namespace

std::string method_of(const ModelFacts& model) {
  if (model.output == nullptr) return "";
  return selection_of(model) + ", and " + write_of(model) + merge_condition_of(model) +
         updated_columns_of(model) + deletions_of(model);
}

}  // namespace tidemark::verify
