// Unioned inputs that share a watermark hide each other's rows: the fastest moves it for all.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compiler/assumptions/traits.h"
#include "compiler/bind/predicates.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/prover.h"
#include "compiler/proof/words.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

/// A table of dates delivers nothing late, and nor does one that is no longer loaded.
bool is_never_late(Prover& prover, const Origin& origin) {
  const Table& scan = *origin.value->table;
  if (!scan.node) return false;
  if (prover.model.graph->node(*scan.node).kind == NodeKind::seed) {
    prover.assume_that(
        fmt::format("the seed `{}` gains no row that is older than the table's newest", scan.label));
    return true;
  }
  for (const Trait trait : {Trait::is_calendar, Trait::is_frozen}) {
    const Assumption assumed = has_trait(*prover.model.graph, *scan.node, trait);
    if (!assumed) continue;
    prover.assume(assumed);
    return true;
  }
  return false;
}

/// Two origins from different branches of one union, and from different tables.
std::pair<const Origin*, const Origin*> unioned_inputs(Prover& prover, const std::vector<Origin>& origins) {
  const auto branch_reads = [&](size_t branch, const Origin& other) {
    return std::any_of(origins.begin(), origins.end(), [&](const Origin& origin) {
      return origin.branch == branch && origin.scan() != nullptr &&
             origin.scan()->label == other.scan()->label;
    });
  };
  const Origin* first = nullptr;
  for (const Origin& origin : origins) {
    if (origin.union_column == nullptr || origin.value->kind != Value::Kind::input ||
        origin.value->reads.stored || is_never_late(prover, origin))
      continue;
    if (first == nullptr) first = &origin;
    if (origin.union_column == first->union_column && !branch_reads(first->branch, origin))
      return {first, &origin};
  }
  return {};
}

bool has_untraced_arms(const std::vector<Origin>& origins) {
  const auto is_untraced = [](const Origin& origin) {
    return origin.union_column != nullptr && origin.value->kind == Value::Kind::unknown &&
           origin.value->reads.row;
  };
  return std::ranges::count_if(origins, is_untraced) > 1;
}

bool is_filtered_by(const ModelFacts& model, const Origin& origin, const Bound& bound) {
  return std::any_of(model.slices.begin(), model.slices.end(), [&](const Slice& slice) {
    const Bound& other = slice.window->bound;
    if (other.anchor != Anchor::stored || other.is_per_group || other.source != bound.source) return false;
    const std::vector<Origin> origins = origins_of(*slice.window->input);
    return std::any_of(origins.begin(), origins.end(),
                       [&](const Origin& input) { return input.value->meaning == origin.value->meaning; });
  });
}

/// Further upstream, the models between may well wait for all of their inputs. An incremental parent may
/// union only on its first run, and a condition on a parent's rows may pick one branch.
bool is_certainly_unioned(const ModelFacts& model, const Value& union_column) {
  const NodeId home = union_column.table->binding->model;
  if (home == model.node->id) return true;
  const std::vector<const Table*>& scans = model.next_run->scans;
  const auto is_home = [&](const Table* scan) { return scan->node == home; };
  if (std::none_of(scans.begin(), scans.end(), is_home) || model.graph->resolved(home).is_incremental)
    return false;
  const std::vector<const Condition*>& conditions = model.next_run->conditions;
  return std::none_of(conditions.begin(), conditions.end(), [](const Condition* condition) {
    if (condition->test == nullptr || condition->clause != Clause::where || condition->test->reads.moves())
      return false;
    const Values columns = columns_in(*condition->test);
    return std::any_of(columns.begin(), columns.end(), [](const Value* column) {
      return underlying(*column).kind == Value::Kind::alternatives;
    });
  });
}

const Value& without_casts(const Value& value) {
  const Value& inner = within_model(value);
  return inner.is(sql::ExprKind::cast) ? without_casts(*inner.args[0]) : inner;
}

bool is_text(const Value& value, std::string_view text) {
  const Value& inner = without_casts(value);
  return inner.is(sql::ExprKind::string) && equals_ignoring_case(inner.expr->name, text);
}

/// Whether `column = wanted` picks the stored rows of another arm than that of `select`.
bool picks_other_arm(const ModelFacts& model, const Table& select, const Value& column, const Value& wanted) {
  const Value& text = without_casts(wanted);
  const Heading* mark = select.find_heading(column.name);
  const Value* stored = column.is_column() ? model.output->column(column.name) : nullptr;
  if (mark == nullptr || mark->value == nullptr || stored == nullptr || !text.is(sql::ExprKind::string))
    return false;
  const auto is_wanted = [&](const Value* arm) { return is_text(*arm, text.expr->name); };
  return differs_by_arm(*stored) && std::ranges::any_of(within_model(*stored).args, is_wanted) &&
         without_casts(*mark->value).is(sql::ExprKind::string) && !is_wanted(mark->value);
}

/// An arm that marks its rows `'eu' as region` reads its watermark `where region = 'us'`.
bool reads_mark_of_other_arm(const ModelFacts& model, const Slice& slice) {
  const Value* read = slice.window->bound.read;
  if (read == nullptr || !read->is_aggregate()) return false;
  return std::ranges::any_of(read->table->conditions, [&](const Condition& condition) {
    if (condition.test == nullptr || !is_equality(*condition.test)) return false;
    const Values& sides = condition.test->args;
    const Table& select = *slice.condition().table;
    return picks_other_arm(model, select, *sides[0], *sides[1]) ||
           picks_other_arm(model, select, *sides[1], *sides[0]);
  });
}

void check_mark(Prover& prover, const Slice& slice) {
  const Value* stored = prover.model.output->column(slice.window->bound.source->name);
  if (stored == nullptr || !reads_mark_of_other_arm(prover.model, slice)) return;
  const std::vector<Origin> origins = origins_of(*stored);
  const auto [first, second] = unioned_inputs(prover, origins);
  // Of more arms, these need not be the two.
  if (first == nullptr || origins.size() != 2)
    return prover.doubt(slice.window->test->site, "this watermark is read from the rows of another arm");
  prover.found(prover.breaks.shared_watermarks, {Evidence::shown, slice.window, *first, *second});
}

/// An arm that does not use the watermark moves it all the same.
void doubt_other_arm(Prover& prover, const Window& window, const Origin& other) {
  if (window.bound.may_look_back())
    return prover.assume_that(fmt::format("`{}` is never ahead of the other inputs by more than the lookback",
                                          other.scan()->label));
  prover.doubt(window.test->site, fmt::format("rows of `{}` move this watermark too", other.scan()->label));
}

}  // namespace

void check_watermarks_are_own(Prover& prover) {
  const ModelFacts& model = prover.model;
  std::set<const Value*> seen;
  for (const Slice& slice : model.slices) {
    const Bound& bound = slice.window->bound;
    if (bound.anchor != Anchor::stored || has_other_way(slice.condition())) continue;
    check_mark(prover, slice);
    if (bound.is_per_group) continue;
    const Value* stored = model.output->column(bound.source->name);
    if (stored == nullptr || !seen.insert(bound.source).second) continue;
    const std::vector<Origin> origins = origins_of(*stored);
    if (has_untraced_arms(origins))
      prover.doubt(slice.window->test->site,
                   "several arms of a union may share this watermark, and whose times they are is not known");
    const auto [first, second] = unioned_inputs(prover, origins);
    if (first == nullptr) continue;
    const bool filters_first = is_filtered_by(model, *first, bound);
    const bool filters_second = is_filtered_by(model, *second, bound);
    if (filters_first != filters_second)
      doubt_other_arm(prover, *slice.window, filters_first ? *second : *first);
    if (!filters_first || !filters_second) continue;
    const bool reloads_a_period =
        slice.window->comparison == Comparison::from && bound.grain >= TimeUnit::day;
    // Inputs that count in the same blocks are written by one loader, block by block.
    const bool has_one_loader = has_trait(filtered_column(*slice.window), Trait::arrives_together).holds;
    const bool is_certain = !has_one_loader && !bound.may_look_back() && !reloads_a_period &&
                            is_certainly_unioned(model, *first->union_column);
    prover.found(prover.breaks.shared_watermarks, {shown_if(is_certain), slice.window, *first, *second});
    if (is_certain) continue;
    const std::string reach = reach_text(bound);
    prover.assume_that(fmt::format("`{}` and `{}` never lag behind each other{}", first->scan()->label,
                                   second->scan()->label, reach.empty() ? "" : " by more than " + reach));
  }
}

}  // namespace tidemark
