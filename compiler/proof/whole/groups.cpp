// A limit may pass only part of a group if what the fold gives does not depend on the rest.

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/left_behind/unit_check.h"
#include "compiler/proof/prover.h"
#include "compiler/proof/whole/covers.h"
#include "compiler/proof/whole/deciding_rows.h"
#include "compiler/proof/whole/margins.h"
#include "compiler/proof/words.h"
#include "compiler/properties/limits.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

bool frame_starts_at_row(const Value& call) {
  if (!call.is_window() || call.order.empty() || call.expr->window->order_by.front().descending) return false;
  const std::optional<sql::Frame>& frame = call.expr->window->frame;
  return frame && frame->start.kind >= sql::FrameBound::Kind::current_row;
}

class CutCheck {
 public:
  CutCheck(Prover& prover, const Cut& cut)
      : prover_(prover), model_(prover.model), cut_(cut), fold_(*cut.fold), window_(cut.limit.window()) {}

  void run() {
    if (cut_.limit.is_in_full_query()) return check_sliding_start();
    if (reads_more_than_first_run() || is_group_new()) return;
    if (fold_.kind == Fold::Kind::best_row || ranks_newest_first()) return check_best_row();
    for (const Value* call : fold_.calls) {
      const bool is_carried = contains(prover_.carried, call) || call->reads.stored;
      if (!is_carried) check_call(*call);
    }
  }

 private:
  /// Each day is last written when it lies at the edge of the window, with none of the days before it.
  void check_sliding_start() {
    const bool runs_along_window = fold_.only_looks_back() &&
                                   function_of(*fold_.calls.front()).accumulates() &&
                                   is_same_clock(*fold_.order.front().value, *window_->input);
    if (runs_along_window && window_->bound.anchor == Anchor::clock && cut_.trimmed_by == nullptr &&
        model_.updates_by_key())
      prover_.doubt(fold_.site,
                    "a row at the edge of the moving window is rewritten without the rows before it");
  }

  /// An input that only incremental runs read may hold the state so far. `check_runs_agree` leaves that open.
  bool reads_more_than_first_run() const {
    const std::vector<Feed>& feeds = prover_.flow.feeds;
    return std::any_of(feeds.begin(), feeds.end(), [&](const Feed& feed) {
      return feed.scan->kind == Table::Kind::scan && !model_.first_run_reads(*feed.scan) &&
             contains(feed.folds, &fold_);
    });
  }

  /// A rank that is only tested, and in which the newest rows come first, is right for the rows that are
  /// there.
  bool ranks_newest_first() const {
    if (fold_.kind != Fold::Kind::window || fold_.order.empty() || !fold_.order.front().descending)
      return false;
    const Value& call = *fold_.calls.front();
    return function_of(call).is_ranking() && prover_.used.column_of(call) == nullptr &&
           rise_through_all_ways(*fold_.order.front().value).kind == Rise::Kind::rises;
  }

  /// A group that the table lacks has no older rows.
  bool is_group_new() const {
    return std::any_of(prover_.flow.limits.begin(), prover_.flow.limits.end(), [&](const Limit& limit) {
      return limit.has_only(Way::Kind::unseen) &&
             alignment_of(Limit{limit.condition}, *model_.output, as_groups(fold_.groups)).kind ==
                 Alignment::Kind::whole;
    });
  }

  /// Whether the rows that are missing are assumed not to exist, or to matter only to rows that are dropped
  /// later.
  bool is_excused() {
    if (const std::optional<Assumptions> settled = fold_.is_settled()) {
      prover_.assume(*settled);
      return true;
    }
    if (cut_.trimmed_by == nullptr || outgrows_margin(cut_)) return false;
    if (cut_.alignment.period == TimeUnit::none) {
      prover_.assume_that(
          fmt::format("`{}` never needs a row from before the margin that the model reads",
                      fold_.calls.empty() ? fold_.site.excerpt() : describe(*fold_.calls.front())));
    }
    return true;
  }

  Rise rise_through_all_ways(const Value& value) const {
    if (!cut_.limit.is_direct || !cut_.limit.has_only(Way::Kind::window)) return {};
    Rise rise = rise_of(value, *window_);
    for (const Way& way : cut_.limit.ways()) {
      if (way.window != window_ && rise.kind == Rise::Kind::rises) rise = rise_of(value, *way.window);
    }
    return rise;
  }

  bool has_several_rows() const {
    const std::vector<Feed>& feeds = prover_.flow.feeds;
    return std::any_of(feeds.begin(), feeds.end(), [&](const Feed& feed) {
      return feed.is_limited() && !feed.miss && contains(feed.folds, &fold_) &&
             has_several_rows_for(*feed.scan, *fold_.table, fold_.groups);
    });
  }

  /// A test of each row against its stored copy may well stand in for the rows that the run lacks, as one
  /// that lets only a better row or a changed value through does.
  bool consults_stored_rows() const {
    return std::ranges::any_of(model_.next_run->conditions, [](const Condition* condition) {
      const Value* test = condition->test;
      return test != nullptr && test->reads.stored && test->reads.row && windows_of(*condition).empty() &&
             use_of(*condition) != Use::link;
    });
  }

  /// Not if that very test is the one that cuts the groups.
  bool may_be_made_up_for() const {
    return consults_stored_rows() && !cut_.limit.has_only(Way::Kind::unseen) &&
           !cut_.limit.has_only(Way::Kind::differs);
  }

  /// It does not matter which row is kept if nothing is read from it but its group.
  bool gives_only_groups() const {
    const Table& select = *fold_.table;
    return !select.is_open && std::ranges::all_of(select.headings, [&](const Heading& heading) {
      return std::ranges::count(fold_.groups, select.column(heading)->meaning, &Value::meaning) > 0;
    });
  }

  /// The groups are made of the filtered rows, and the order of what is joined to them.
  bool is_ordered_by_match() const {
    const Table* filtered = window_ != nullptr ? input_of(*window_->input) : nullptr;
    const Table* ordering = fold_.order.empty() ? nullptr : input_of(*fold_.order.front().value);
    const auto is_of_filtered = [&](const Value* group) { return input_of(*group) == filtered; };
    return filtered != nullptr && ordering != nullptr && ordering != filtered && !fold_.groups.empty() &&
           fold_.table->members.size() > 1 && std::ranges::all_of(fold_.groups, is_of_filtered);
  }

  /// The kept row is joined to others, which may well have all of its group in their own window.
  bool is_only_looked_up() const {
    return std::ranges::all_of(prover_.flow.feeds, [&](const Feed& feed) {
      return !contains(feed.folds, &fold_) || (feed.join != nullptr && feed.join->owner != fold_.table);
    });
  }

  bool picks_among_matches() const {
    const auto is_key = [](const Value* group) {
      return has_trait(within_model(*group), Trait::is_key).holds;
    };
    return fold_.table->members.size() > 1 && std::ranges::any_of(fold_.groups, is_key);
  }

  bool is_in_group(const Value& value) const {
    return determined_by(*fold_.table, as_groups(fold_.groups), {&value}).has_value();
  }

  /// The run reads a range of dates that its caller picks, and a merge takes whatever it finds there.
  bool can_be_rewound() const {
    const auto ends_range = [](const Condition* condition) {
      const std::optional<UpperLimit> upper =
          condition->test != nullptr ? upper_limit_of(*condition->test) : std::nullopt;
      return upper && upper->limit->reads.parameter;
    };
    return window_->bound.anchor == Anchor::parameter && model_.updates_by_key() && !consults_stored_rows() &&
           !fold_.is_settled() && std::ranges::any_of(model_.next_run->conditions, ends_range);
  }

  void check_best_row() {
    if (gives_only_groups()) return;
    const SortKey* order = fold_.order.empty() ? nullptr : &fold_.order.front();
    const Rise rise = order != nullptr && order->descending ? rise_through_all_ways(*order->value) : Rise();
    if (rise.kind == Rise::Kind::rises && can_be_rewound())
      return prover_.doubt(fold_.site, "a run for an earlier date replaces the latest row with an older one");
    if (rise.kind == Rise::Kind::rises) return accept(rise, fold_.site.excerpt());
    if (is_excused()) return;
    if (may_be_made_up_for() || is_ordered_by_match() || is_only_looked_up())
      return report(Evidence::none, fold_.site, "");
    const bool is_by_business_time = order != nullptr && role_of(*order->value).is_business_time();
    // An order that is the same for all rows says that any one of them will do.
    if (order != nullptr && order->value->reads.row && has_several_rows())
      return report(rise.kind == Rise::Kind::falls ? rise.evidence : Evidence::always, fold_.site, "");
    // Beside a join, the rows of a group may only be the matches of one row.
    if (is_by_business_time && !order->descending)
      return report(picks_among_matches() ? Evidence::none : Evidence::always, fold_.site, "");
    if (is_by_business_time && window_ != nullptr && input_of(*order->value) != nullptr &&
        assumptions_about(*input_of(*order->value)).rows_come_late && !is_in_group(*order->value))
      return report(Evidence::none, fold_.site, "");
    // With nothing to tell the rows apart, they are most often copies of one row.
    prover_.assume_that(
        fmt::format("of the rows of one {}, the one that is kept arrives last or with the rest",
                    fold_.groups.empty() ? "table" : list_text(fold_.groups)));
  }

  void check_call(const Value& call) {
    if (prover_.is_same_in_group(call, fold_)) return;
    const Heading* column = prover_.used.column_of(call);
    if (column != nullptr && function_of(call).is_ranking() && fold_.order.empty())
      return prover_.assume_that(fmt::format(
          "`{}` numbers the rows in no order, and need not be what a full refresh gives", column->name));
    const std::optional<SortKey> order = deciding_order(call, prover_.used.is_indexed(call));
    const Rise rise = order && order->descending ? rise_through_all_ways(*order->value) : Rise();
    if (rise.kind == Rise::Kind::rises && (call.is_aggregate() || has_one_row_for_each_group()))
      return accept(rise, describe(call));
    // A column that is never updated is judged as such.
    if ((column != nullptr && model_.keeps_first_value(column->name)) || is_excused() ||
        is_carried_attribute(call))
      return;
    // If the newest rows decide it, only the stored rows can be wrong, and that is for `selected` to judge.
    const Evidence evidence =
        rise.kind == Rise::Kind::unknown ? evidence_against(call, column) : rise.evidence;
    report(prover_.unless_set_by_hook(evidence, column), call.site,
           column != nullptr ? std::string(column->name) : describe(call));
  }

  /// Otherwise the older rows of a partition would keep what the window function gave them before.
  bool has_one_row_for_each_group() const {
    const Values key = model_.key_values();
    return !key.empty() && determined_by(*model_.output, as_groups(fold_.groups), key);
  }

  /// `max(customer_name)` is most often there only because SQL wants an aggregate.
  bool is_carried_attribute(const Value& call) {
    if (!function_of(call).picks_a_row() || call.args.size() != 1 || call.is_window()) return false;
    const bool is_filtered_time =
        window_ != nullptr && call.args[0]->meaning == filtered_column(*window_).meaning;
    if (is_filtered_time || !has_trait(*call.args[0], Trait::is_attribute)) return false;
    prover_.assume(Assumption{true, Basis::name,
                              fmt::format("`{}` is the same in all rows of one {}", describe(*call.args[0]),
                                          list_text(fold_.groups))});
    return true;
  }

  bool is_only_joined_on(const Value& call) const {
    bool is_joined_on = false;
    for (const Condition* condition : model_.next_run->conditions) {
      if (condition->test == nullptr || !contains(sources_of(*condition->test), &call)) continue;
      if (condition->clause != Clause::on || !is_equality(*condition->test)) return false;
      is_joined_on = true;
    }
    return is_joined_on && !function_of(call).is_ranking() && !deciding_order(call);
  }

  bool counts_rows() const {
    return std::any_of(fold_.calls.begin(), fold_.calls.end(),
                       [](const Value* call) { return function_of(*call).accumulates(); });
  }

  Evidence evidence_against(const Value& call, const Heading* column) const {
    const Function function = function_of(call);
    // The rows that it needs are all there. That older rows may need the new ones is for `selected` to judge.
    const bool looks_ahead =
        !fold_.order.empty() && (fold_.order.front().descending ? function.looks == Function::Looks::last ||
                                                                      function.looks == Function::Looks::back
                                                                : function.looks == Function::Looks::ahead);
    if ((looks_ahead || frame_starts_at_row(call)) && window_ != nullptr &&
        (window_->bound.may_look_back() || is_same_clock(*fold_.order.front().value, *window_->input)))
      return Evidence::none;
    // In a descending order, a row's frame holds only the rows that are newer still.
    const bool sees_newer_rows = call.is_window() && !fold_.order.empty() && fold_.order.front().descending &&
                                 !call.expr->window->frame && !function.is_ranking() &&
                                 function.looks != Function::Looks::ahead &&
                                 rise_through_all_ways(*fold_.order.front().value).kind == Rise::Kind::rises;
    if (sees_newer_rows || fold_.breaks_ties()) return Evidence::none;
    // A join to the rows of a narrower window may well trim the margin.
    if (std::ranges::any_of(prover_.flow.limits,
                            [&](const Limit& limit) { return fits_margin(cut_, limit); }))
      return Evidence::none;
    // Rows that are only matched by it may well be matched alike in a full refresh.
    if (column == nullptr && is_only_joined_on(call)) return Evidence::none;
    // It only decides which rows are kept.
    if (column == nullptr && call.is_window() && may_be_made_up_for()) return Evidence::none;
    // The lookback may well hold enough rows to pass a test that is all that the aggregate is there for.
    if (column == nullptr && call.is_aggregate() && window_ != nullptr && window_->bound.may_look_back() &&
        function.accumulates())
      return Evidence::shown;
    // A number that goes on from the stored ones makes up for the rows that are not there.
    if (column != nullptr && model_.output->column(*column)->reads.stored) return Evidence::none;
    // The elements of one row are most often grouped back into that row.
    const auto is_element = [](const Value* arg) { return is_unnested(*arg); };
    const bool is_of_elements = std::ranges::any_of(call.args, is_element) ||
                                (call.is_window() && std::ranges::any_of(fold_.groups, is_element));
    if (!fold_.groups.empty() && !has_several_rows() && is_of_elements &&
        cut_.alignment.period == TimeUnit::none)
      return Evidence::none;
    if (!call.is_aggregate() || !function.picks_a_row() || has_several_rows()) return Evidence::always;
    // Nothing shows that a group has rows that differ. A `min` may only pick the one time that it has, and a
    // `max` the one text.
    if (!is_decided_by_first_row(call))
      return shown_if(type_of(*call.args[0]).type == ValueType::number || counts_rows());
    const bool is_earliest =
        column != nullptr && has_trait(*model_.graph, model_.node->id, column->name, Trait::is_earliest);
    return is_earliest ? Evidence::always : Evidence::none;
  }

  void accept(const Rise& rise, const std::string& what) {
    prover_.assume(rise.assumptions);
    prover_.argue(fmt::format("`{}` is decided by the newest rows, which the run has", what));
  }

  void report(Evidence evidence, Site site, std::string column) {
    if (may_be_harmless(prover_, cut_)) evidence = Evidence::none;
    const std::string groups =
        fold_.groups.empty() ? "the rows" : "the rows of each " + list_text(fold_.groups);
    if (cut_.alignment.kind == Alignment::Kind::unknown || evidence == Evidence::none)
      prover_.doubt(
          site, fmt::format("nothing shows that the filter passes all {} to `{}`", groups, site.excerpt()));
    if (cut_.alignment.kind == Alignment::Kind::unknown) return;
    const Window* cutting = cut_.alignment.window != nullptr ? cut_.alignment.window : window_;
    prover_.found(prover_.breaks.partial_groups, {evidence, site, std::move(column), fold_.groups,
                                                  cut_.limit.condition, cutting, cut_.alignment.period});
  }

  Prover& prover_;
  const ModelFacts& model_;
  const Cut& cut_;
  const Fold& fold_;
  const Window* window_;
};

}  // namespace

void check_groups_are_whole(Prover& prover) {
  prover.assume(prover.flow.assumptions);
  // Each run's totals are a snapshot of that run's rows on purpose.
  if (prover.model.run_stamp() != nullptr) return prover.assume(prover.keeps_history());
  for (const Cut& cut : prover.flow.cuts) CutCheck(prover, cut).run();
  if (prover.flow.limits.empty()) return;
  if (prover.flows.folds().empty()) {
    prover.argue("each row is computed from its own input rows alone");
  } else if (prover.flow.cuts.empty()) {
    prover.argue("each aggregate and window is given all the rows of its group");
  }
}

}  // namespace tidemark
