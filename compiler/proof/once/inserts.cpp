// With nothing to replace a row, a run must select only the rows that the table lacks.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compiler/assumptions/run_stamps.h"
#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/predicates.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/once/once.h"
#include "compiler/proof/removals.h"
#include "compiler/proof/words.h"
#include "compiler/properties/limits.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

using Cause = Reinserted::Cause;

bool filters_by_age(const Deletion& deletion) {
  return std::ranges::all_of(deletion.rows->conditions,
                             [](const Condition& condition) {
                               return !windows_of(condition).empty() || upper_limit_of(*condition.test) ||
                                      keeps_all_rows(*condition.test);
                             }) &&
         !reads_an_input(deletion);
}

/// A pre-hook that deletes other rows than those of a window is most often an upsert by hand.
bool has_upserting_hook(const ModelFacts& model) {
  return std::ranges::any_of(model.deletions(), [](const Deletion& deletion) {
    return deletion.hook == Hook::pre && deletion.rows != nullptr && !filters_by_age(deletion);
  });
}

bool may_make_room(const ModelFacts& model) {
  const auto clears_window = [](const Deletion& deletion) { return !cleared_windows(deletion).empty(); };
  return has_upserting_hook(model) || std::ranges::any_of(model.deletions(), clears_window);
}

/// A pre-hook clears a window, and the run has several. Which of them decides its rows is not always seen.
bool may_clear_other_window(const ModelFacts& model) {
  const auto differs = [&](const Slice& slice) {
    return slice.window->input->meaning != model.slices.front().window->input->meaning;
  };
  return may_make_room(model) && std::ranges::any_of(model.slices, differs);
}

/// What one limit lets through of the rows that the table has.
struct Leak {
  enum class Kind { none, unknown, some };
  Kind kind = Kind::none;
  Reinserted fault{};
};

Leak leak_of(Cause cause, const Window* window, Site site = {}) {
  return {Leak::Kind::some, {Evidence::always, cause, window, site}};
}

bool lies_within(const Window& selected, const Window& cleared) {
  return is_same_clock(*cleared.input, *selected.input) &&
         !reaches_further_back(selected.bound, cleared.bound);
}

/// A pre-hook deletes the rows in all of its windows, so the run must have each of them too.
bool is_cleared_first(const ModelFacts& model, const Window& window) {
  const auto is_on_run = [&](const Window* cleared) {
    return std::ranges::any_of(model.slices,
                               [&](const Slice& slice) { return lies_within(*slice.window, *cleared); });
  };
  return std::ranges::any_of(model.deletions(), [&](const Deletion& deletion) {
    const std::vector<const Window*> windows = cleared_windows(deletion);
    return std::ranges::all_of(windows, is_on_run) &&
           std::ranges::any_of(windows, [&](const Window* cleared) { return lies_within(window, *cleared); });
  });
}

Leak leak_through(const ModelFacts& model, const Way& way, const Condition& condition) {
  if (way.kind == Way::Kind::unseen || way.kind == Way::Kind::differs) return {};
  if (way.searched != nullptr) return leak_of(Cause::groups, way.window, way.test->site);
  if (way.kind == Way::Kind::other) {
    if (way.test == open_branch_of(condition))
      return leak_of(Cause::open_branch, Limit{&condition}.window(), way.test->site);
    return {Leak::Kind::unknown};
  }
  const Overlap overlap = overlap_of(*way.window);
  if (overlap == Overlap::none || is_cleared_first(model, *way.window)) return {};
  switch (overlap) {
    case Overlap::lookback: return leak_of(Cause::lookback, way.window);
    case Overlap::boundary: return leak_of(Cause::boundary, way.window);
    case Overlap::same_run: return leak_of(Cause::same_run, way.window);
    default: return {Leak::Kind::unknown};
  }
}

Leak leak_through(const ModelFacts& model, const Feed& feed, const Watch& watch) {
  if (watch.is_picked && watch.by != Watch::By::absence)
    return leak_of(Cause::groups, watch.way->window, watch.condition->site);
  Leak worst;
  for (const Way& way : ways_of(*watch.condition)) {
    if (way.window == nullptr && passes_older_versions(way, feed))
      return leak_of(Cause::older_versions, nullptr, watch.condition->site);
    const Leak leak = leak_through(model, way, *watch.condition);
    if (leak.kind > worst.kind) worst = leak;
  }
  return worst;
}

/// A watermark that is read from only some stored rows may be older than the others.
void check_partial_watermark(Prover& prover, const Window& window) {
  const Value* read = window.bound.anchor == Anchor::stored ? window.bound.read : nullptr;
  if (read == nullptr || !read->is_aggregate() || window.bound.is_per_group) return;
  for (const Condition& condition : read->table->conditions) {
    if (condition.test == nullptr || is_lower_limit(*condition.test)) continue;
    prover.assume_that(fmt::format("every row that is selected by `{}` passes `{}` once it is stored",
                                   describe(filtered_column(window)), condition.site.excerpt()));
  }
}

/// A group that gains a row is given again, however new that row is.
void check_groups(Prover& prover, const Feed& feed, const Watch& tight) {
  for (const Fold* fold : feed.folds) {
    if (fold->kind == Fold::Kind::window) continue;
    const Alignment alignment =
        alignment_of(Limit{tight.condition}, *prover.model.output, as_groups(fold->groups));
    const bool is_on_result = tight.way->window != nullptr && is_displaced(*fold, *tight.way->window->input);
    const std::optional<Assumptions> settled = fold->is_settled();
    if (settled || (alignment.kind == Alignment::Kind::whole && !is_on_result)) {
      prover.assume(settled ? *settled : alignment.assumptions);
    } else if (fold->groups.empty() && fold->table != prover.model.output) {
      prover.doubt(fold->site, "each run adds the totals of its own rows, which may be meant");
    } else if (alignment.kind == Alignment::Kind::unknown) {
      prover.doubt(fold->site, "nothing shows that a group which is stored gains no more rows");
    } else if (!has_several_rows_for(*feed.scan, *fold->table, fold->groups) &&
               (fold->kind == Fold::Kind::best_row || fold->calls.empty())) {
      prover.assume_that(fmt::format("no row of `{}` repeats the {} of one from an earlier run",
                                     label_of(*feed.scan), list_text(fold->groups)));
    } else if (prover.breaks.partial_groups.empty() && !prover.keeps_history()) {
      return prover.found(prover.breaks.reinserted,
                          {Evidence::always, Cause::groups, tight.way->window, fold->site});
    }
  }
}

/// Of several limits, the tightest decides what is selected.
void check_feed(Prover& prover, const Feed& feed) {
  std::optional<Leak> least;
  const Watch* tight = nullptr;
  for (const Watch& watch : feed.watches) {
    if (!watch.condition->is_incremental_only && prover.model.run_stamp() != nullptr) continue;
    const Leak leak = leak_through(prover.model, feed, watch);
    if (least && leak.kind > least->kind) continue;
    if (least && leak.kind == least->kind && watch.by != Watch::By::absence &&
        (tight->condition->is_incremental_only || tight->by == Watch::By::absence))
      continue;
    least = leak;
    tight = &watch;
  }
  if (!least) return;
  if (least->kind == Leak::Kind::none) {
    prover.argue(fmt::format("a run selects only rows of `{}` that the table lacks", label_of(*feed.scan)));
    tight->by == Watch::By::absence ? check_null_lookup(prover, *tight) : check_groups(prover, feed, *tight);
    if (tight->by != Watch::By::clock) return;
    check_partial_watermark(prover, *tight->way->window);
    check_updates(prover, feed, *tight->way->window);
  } else if (least->kind == Leak::Kind::unknown || prover.model.may_delete_unseen() ||
             has_upserting_hook(prover.model) || has_gate(prover.model) ||
             may_clear_other_window(prover.model)) {
    prover.doubt(tight->condition->site,
                 "nothing shows that the filter leaves out the rows that the table has");
  } else if (prover.breaks.reinserted.empty()) {
    prover.found(prover.breaks.reinserted, least->fault);
  }
}

/// A model upstream may hold only this run's rows.
bool is_sliced_upstream(const Table& input) {
  std::vector<const Table*> pending = {&input};
  std::set<const Table*> seen;
  while (!pending.empty()) {
    const Table* model = pending.back()->upstream;
    pending.pop_back();
    if (model == nullptr || !seen.insert(model).second) continue;
    if (!filters_of(*model).empty() || model->binding->rendering.reads_full_refresh) return true;
    pending.insert(pending.end(), model->binding->scans.begin(), model->binding->scans.end());
  }
  return false;
}

/// Whether something that is not understood may keep the loaded rows out.
bool may_be_limited(const ModelFacts& model) {
  const std::vector<const Condition*>& conditions = model.next_run->conditions;
  return std::any_of(conditions.begin(), conditions.end(), [](const Condition* condition) {
    if (condition->test == nullptr || !condition->table->has_input_rows) return false;
    const Use use = use_of(*condition);
    // A var may pick another slice of the rows for each run.
    const Reads reads = condition->test->reads;
    const bool picks_values = is_equality(*condition->test) || condition->test->is(sql::ExprKind::in_list);
    if (use == Use::fixed && picks_values && (reads.parameter || reads.unknown)) return true;
    return use == Use::unknown || (use != Use::limit && condition->test->reads.stored) ||
           (use == Use::fixed && !windows_of(*condition).empty() &&
            windows_of(*condition).front().bound.anchor == Anchor::lookup);
  });
}

/// A list of rows to leave out may be the model's own table under another name, or one built from it: if it
/// is called the same, if the project does not know it, or if only incremental runs read it.
bool may_exclude_loaded_rows(const Prover& prover) {
  return std::ranges::any_of(prover.flow.feeds, [&](const Feed& feed) {
    if (feed.tie != Feed::Tie::excluded) return false;
    const Input* input = feed.scan->input;
    return input == nullptr || !prover.model.first_run_reads(*feed.scan) ||
           equals_ignoring_case(input->relation.identifier, prover.model.resolved->relation.identifier);
  });
}

/// Rows that carry the run's time, here or from a parent, may be meant to be added on each run.
bool may_take_snapshots(const ModelFacts& model) {
  return std::ranges::any_of(model.output->headings, [&](const Heading& heading) {
    const Reads reads = underlying(*model.output->column(heading)).reads;
    return reads.clock && !reads.row &&
           use_of_stamp(*model.graph, model.node->id, heading.name) >= StampUse::unknown;
  });
}

/// One row of totals for each run is a log, and no copy.
bool is_totalled(const Feed& feed) {
  return std::ranges::any_of(feed.folds, [](const Fold* fold) { return fold->table->is_single_row(); });
}

bool has_use(const ModelFacts& model, Use use) {
  const std::vector<const Condition*>& conditions = model.next_run->conditions;
  return std::any_of(conditions.begin(), conditions.end(),
                     [&](const Condition* one) { return use_of(*one) == use; });
}

bool selects_nothing(const ModelFacts& model) {
  const std::vector<const Condition*>& conditions = model.next_run->conditions;
  return std::any_of(conditions.begin(), conditions.end(), [](const Condition* condition) {
    return condition->test != nullptr && keeps_no_rows(*condition->test);
  });
}

void check_unfiltered(Prover& prover, bool is_replaced) {
  const ModelFacts& model = prover.model;
  const std::vector<Feed>& feeds = prover.flow.feeds;
  const auto feed = std::find_if(feeds.begin(), feeds.end(), [&](const Feed& one) {
    return one.tie == Feed::Tie::rows && !one.is_limited() && model.first_run_reads(*one.scan);
  });
  if (feed == feeds.end() || selects_nothing(model)) return;
  const bool is_copied = !is_replaced && model.run_stamp() == nullptr;
  const bool is_unclear =
      may_be_limited(model) ||
      (is_copied && (model.may_delete_unseen() || may_make_room(model) || may_exclude_loaded_rows(prover) ||
                     may_take_snapshots(model) || is_totalled(*feed) || is_sliced_upstream(*feed->scan)));
  if (is_copied && is_unclear)
    prover.doubt(feed->site, fmt::format("nothing shows that `{}` holds only rows that the table lacks",
                                         feed->scan->label));
  if (!may_be_limited(model)) {
    prover.found(prover.breaks.unfiltered_inputs,
                 {is_copied && !is_unclear ? Evidence::always : Evidence::none, feed->scan,
                  has_use(model, Use::fixed_start)});
  }
}

/// A query that reads no input, such as a series of dates, gives the same rows again too.
void check_generated_rows(Prover& prover) {
  const ModelFacts& model = prover.model;
  if (selects_nothing(model) || model.run_stamp() != nullptr) return;
  const auto is_strict = [](const Slice& slice) { return overlap_of(*slice.window) == Overlap::none; };
  if (model.excludes_stored_rows() || std::ranges::any_of(model.slices, is_strict))
    return prover.argue("a run selects only the rows that the table lacks");
  prover.doubt(model.resolved->config_call,
               "nothing shows that a run leaves out the rows that the table has");
}

/// Whether a hook leaves no second copy of any row.
bool has_tidying_hook(Prover& prover) {
  for (const Deletion& deletion : prover.model.deletions()) {
    if (removes_older_copies(deletion))
      prover.assume_that("the post-hook leaves only the newest copy of each row");
    if (removes_older_copies(deletion) || empties_table(deletion)) return true;
  }
  return false;
}

bool deletes_newest_rows(const Deletion& deletion) {
  const auto is_recent = [](const Condition& condition) { return moving_window({&condition}) != nullptr; };
  return filters_result(deletion) && !deletion.rows->conditions.empty() &&
         std::ranges::all_of(deletion.rows->conditions, is_recent);
}

const char* name_of(Hook hook) { return hook == Hook::pre ? "pre-hook" : "post-hook"; }

void check_other_hooks(Prover& prover) {
  const ModelFacts& model = prover.model;
  if (model.may_delete_unseen())
    prover.doubt(model.resolved->config_call, "rows may be deleted in a way that could not be read");
  for (const HookEdit& edit : model.edits()) {
    prover.doubt(
        model.span_of(edit.hook == Hook::pre ? "pre_hook" : "post_hook"),
        fmt::format("the {} changes rows of the table, which the proof does not follow", name_of(edit.hook)));
  }
  for (const Deletion& deletion : model.deletions()) {
    const char* hook = name_of(deletion.hook);
    if (deletion.kind == Deletion::Kind::unreadable) {
      prover.assume_that(fmt::format("the {} that could not be read leaves the table's rows alone", hook));
    } else if (deletes_newest_rows(deletion)) {
      prover.doubt(model.span_of("post_hook"),
                   "the post-hook deletes the newest rows, which the run has just loaded");
    } else if (deletion.rows != nullptr && !empties_table(deletion) && cleared_window(deletion) == nullptr &&
               !filters_result(deletion)) {
      prover.assume_that(fmt::format("the {} deletes no row that a full refresh would keep", hook));
    }
  }
}

}  // namespace

void check_inserts_are_new(Prover& prover) {
  const ModelFacts& model = prover.model;
  check_other_hooks(prover);
  if (model.write.effect == WriteEffect::replaces_table)
    return prover.argue("each run replaces the whole table");
  const bool is_replaced = !model.only_inserts() || has_tidying_hook(prover);
  if (!model.write.is_microbatch) check_unfiltered(prover, is_replaced);
  if (model.write.effect == WriteEffect::replaces_partitions) check_rows_stay_in_partition(prover);
  if (is_replaced) return;
  if (model.write.is_microbatch)
    return prover.found(prover.breaks.reinserted, {Evidence::always, Cause::batches});
  if (prover.keeps_history()) prover.assume(prover.keeps_history());
  if (const Heading* stamp = model.run_stamp(); stamp != nullptr && !model.excludes_stored_rows())
    prover.assume_that(fmt::format("the model runs only once for each `{}`", stamp->name));
  if (prover.flow.feeds.empty()) check_generated_rows(prover);
  for (const Feed& feed : prover.flow.feeds) {
    if (feed.tie == Feed::Tie::rows && (!feed.miss || feed.join == nullptr)) check_feed(prover, feed);
  }
}

}  // namespace tidemark
