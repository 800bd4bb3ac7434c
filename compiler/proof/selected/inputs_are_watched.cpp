#include <algorithm>

#include "compiler/proof/removals.h"
#include "compiler/proof/selected/selected.h"

namespace tidemark {
namespace {

using Action = MergeClause::Action;
using Cause = SkippedChanges::Cause;

bool has_watch(const Feed& feed, Watch::By by) {
  return std::any_of(feed.watches.begin(), feed.watches.end(),
                     [&](const Watch& watch) { return watch.by == by; });
}

void check_watches(Prover& prover, const Feed& feed) {
  for (const Watch& watch : feed.watches) {
    prover.assume(watch.assumptions);
    check_hidden_changes(prover, feed, watch);
    if (watch.by == Watch::By::absence || watch.by == Watch::By::comparison)
      check_stored_lookup(prover, feed, watch);
  }
  if (has_watch(feed, Watch::By::clock)) return check_clocks(prover, feed);
  const auto partner = std::ranges::find(feed.watches, Watch::By::partner, &Watch::by);
  if (partner != feed.watches.end()) check_partner(prover, feed, *partner);
}

void check_new_rows_are_inserted(Prover& prover) {
  const std::vector<MergeClause>& clauses = prover.model.write.merge.not_matched;
  if (!clauses.empty() && clauses.front().always(Action::insert)) return;
  const Span span = clauses.empty() ? prover.model.span_of("incremental_strategy") : clauses.front().span;
  if (clauses.empty() || clauses.front().always(Action::skip))
    return prover.found(prover.breaks.skipped_changes, {Evidence::always, Cause::no_insert, span});

  // A condition that keeps out the rows which another clause deletes loses nothing.
  const Value* inserted = test_of(prover.model, clauses.front());
  const std::vector<MergeClause>& matched = prover.model.write.merge.matched;
  const auto deletes_the_rest = [&](const MergeClause& clause) {
    const Value* deleted = clause.action == Action::remove ? test_of(prover.model, clause) : nullptr;
    return inserted != nullptr && deleted != nullptr && are_opposites(*inserted, *deleted);
  };
  if (std::none_of(matched.begin(), matched.end(), deletes_the_rest))
    prover.doubt(span, "the merge inserts only some of the new rows");
}

void check_matched_rows_are_updated(Prover& prover) {
  const std::vector<MergeClause>& clauses = prover.model.write.merge.matched;
  const auto deciding = std::find_if(clauses.begin(), clauses.end(), [](const MergeClause& clause) {
    return clause.action != Action::remove;
  });
  if (deciding != clauses.end() && deciding->always(Action::update)) return;
  const Span span = deciding != clauses.end() ? deciding->span : prover.model.span_of("incremental_strategy");
  if (deciding != clauses.end() && !deciding->always(Action::skip))
    return prover.doubt(span ? span : deciding->condition.span,
                        "the merge updates only some of the matched rows");
  for (const Feed& feed : prover.flow.feeds) {
    if (feed.tie == Feed::Tie::rows && feed.join == nullptr)
      check_written_once(prover, feed, Cause::no_update, span);
  }
}

}  // namespace

bool is_read_in_other_arm(const Prover& prover, const Feed& feed) {
  const auto has_arms = [](const Table* table) { return table->branches.size() > 1; };
  return std::ranges::any_of(prover.used.tables(), has_arms) &&
         std::ranges::any_of(prover.flow.feeds, [&](const Feed& other) {
           return &other != &feed && other.scan == feed.scan && other.tie == feed.tie && !other.miss &&
                  !has_watch(other, Watch::By::absence);
         });
}

void check_inputs_are_watched(Prover& prover) {
  if (const Table* table = prover.flows.overflow())
    prover.doubt(table->site, "this query reads its inputs along more paths than tidemark follows");
  if (prover.flow.feeds.empty()) return prover.argue("it reads no input that could change");
  if (prover.flow.limits.empty()) prover.argue("every run selects all rows");
  if (replaces_all_rows(prover.model) && std::ranges::all_of(prover.flow.limits, &Limit::is_in_full_query))
    return prover.argue("every run writes the table anew, as a full refresh does");
  for (const Feed& feed : prover.flow.feeds) {
    feed.miss ? check_miss(prover, feed) : check_watches(prover, feed);
  }
}

void check_merge_takes_changes(Prover& prover) {
  if (prover.model.write.effect != WriteEffect::merges) return;
  check_new_rows_are_inserted(prover);
  if (!prover.model.write.key.empty()) check_matched_rows_are_updated(prover);
}

}  // namespace tidemark
