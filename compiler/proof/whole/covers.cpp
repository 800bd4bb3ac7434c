#include "compiler/proof/whole/covers.h"

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/whole/margins.h"
#include "compiler/proof/words.h"
#include "compiler/properties/keys.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

/// The conditions by which a run limits the rows that a feed gives or is joined to.
std::vector<const Condition*> limits_met_by(const Feed& feed) {
  std::vector<const Condition*> conditions;
  for (const Watch& watch : feed.watches) conditions.push_back(watch.condition);
  if (feed.miss) conditions.push_back(feed.miss->condition);
  return conditions;
}

/// `block_time` and `block_month`
bool name_one_moment(std::string_view a, std::string_view b) {
  return a == b || (!stem_of(a).empty() && stem_of(a) == stem_of(b));
}

/// A window on another time than the cut's may well pass only the groups that are whole. Not so where the cut
/// picks rows by their arrival, as a group of any age can gain one.
bool may_pick_whole_groups(const Cut& cut, const Condition& condition) {
  const Window* cutting = cut.limit.window();
  const Window* other = Limit{&condition}.window();
  if (cutting == nullptr || other == nullptr || !condition.is_incremental_only) return false;
  return !name_one_moment(filtered_column(*other).name, filtered_column(*cutting).name) &&
         !role_of(*cutting->input).tracks_arrival();
}

bool has_same_bound(const Limit& a, const Limit& b) {
  const Value* ours = a.window()->limit;
  const Value* theirs = b.window()->limit;
  return ours != nullptr && theirs != nullptr && ours->meaning == theirs->meaning;
}

bool has_later_window(Prover& prover, const Cut& cut) {
  if (cut.trimmed_by != nullptr && outgrows_margin(cut)) return false;
  const std::vector<Limit>& before = prover.flows.of(*cut.fold->table).limits;
  return std::ranges::any_of(prover.flow.feeds, [&](const Feed& feed) {
    const auto trims = [&](const Condition* later) {
      // With the very same bound it keeps the groups at the edge, unless they are only looked up.
      return std::ranges::count(before, later, &Limit::condition) == 0 &&
             may_pick_whole_groups(cut, *later) &&
             (feed.tie != Feed::Tie::rows || !has_same_bound(cut.limit, {later}));
    };
    return contains(feed.folds, cut.fold) && std::ranges::any_of(limits_met_by(feed), trims);
  });
}

/// The keys that a test states, and the one that the input is merged by.
std::vector<Values> likely_keys_of(const Table& scan) {
  std::vector<Values> keys = keys_of(scan);
  Values merged_by = unique_key_of(scan);
  if (!merged_by.empty() && scan.binding->graph().write(*scan.node).effect == WriteEffect::merges)
    keys.push_back(std::move(merged_by));
  return keys;
}

/// `lower(region)` most often only tidies a key, whereas the day of a time gathers many rows.
bool is_grouped_by_its_key(const Fold& fold, const Table& scan) {
  Values columns;
  for (const Value* group : fold.groups) {
    const Values sources = input_columns_of(*group);
    if (sources.size() == 1 && (!is_period(*group) || grain_of(*group) == grain_of(*sources.front())))
      columns.push_back(sources.front());
  }
  return std::ranges::any_of(likely_keys_of(scan), [&](const Values& key) {
    return !key.empty() &&
           std::ranges::all_of(key, [&](const Value* part) { return contains(columns, part); });
  });
}

/// Each group is then one row of the filtered input, with whatever is joined to it.
bool groups_single_rows(const Cut& cut) {
  const Window* window = cut.limit.window();
  const Table* scan = window != nullptr ? input_of(*window->input) : nullptr;
  return scan != nullptr && is_grouped_by_its_key(*cut.fold, *scan);
}

}  // namespace

bool may_be_harmless(Prover& prover, const Cut& cut) {
  return has_later_window(prover, cut) || groups_single_rows(cut);
}

}  // namespace tidemark
