// A watermark says how far an input has been read only if it is that input's own time, in the same form.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compiler/assumptions/time_roles.h"
#include "compiler/assumptions/traits.h"
#include "compiler/bind/calls.h"
#include "compiler/bind/declared.h"
#include "compiler/functions/units.h"
#include "compiler/proof/filtered_parents.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/prover.h"
#include "compiler/proof/removals.h"
#include "compiler/proof/shifts.h"
#include "compiler/proof/words.h"

namespace tidemark {
namespace {

using Cause = MismatchedWatermark::Cause;

struct Sides {
  const Window& window;
  std::vector<Origin> input;
  std::vector<Origin> stored;
};

/// The stored column is filled by first runs and by later ones, which may read different inputs.
std::vector<Origin> stored_origins(const ModelFacts& model, const Value& stored) {
  std::vector<Origin> origins = origins_of(stored);
  if (const Value* column = model.output->column(stored.name)) {
    const std::vector<Origin> later = origins_of(*column);
    origins.insert(origins.begin(), later.begin(), later.end());
  }
  return origins;
}

/// The first origin of the input that is also one of the stored column, and that other.
std::pair<const Origin*, const Origin*> common_origin(const Sides& sides) {
  for (const Origin& input : sides.input) {
    for (const Origin& stored : sides.stored) {
      if (input.value->meaning == stored.value->meaning) return {&input, &stored};
    }
  }
  return {};
}

bool is_traced(const std::vector<Origin>& origins) {
  return !origins.empty() && std::all_of(origins.begin(), origins.end(), [](const Origin& origin) {
    return origin.is_clock() || (origin.value->kind == Value::Kind::input && !origin.value->reads.stored);
  });
}

bool is_run_time(const std::vector<Origin>& origins) {
  return std::all_of(origins.begin(), origins.end(), [](const Origin& origin) { return origin.is_clock(); });
}

/// Whether rows can fall between two different columns. One that is never earlier than the stored one
/// selects too much, not too little; and two event times are often one moment under two names.
bool can_skip(const Sides& sides) {
  const Role input = role_of(sides.input);
  const Role stored = role_of(sides.stored);
  if (input.is_sure && has_trait(*sides.stored.front().value, Trait::lies_ahead)) return true;
  if (!input.is_sure || !stored.is_sure) return false;
  // A row that is loaded after a run has a later load time than that run's own.
  if (stored.role == TimeRole::load) return input.role != TimeRole::load || !is_run_time(sides.stored);
  if (stored.role == TimeRole::change) return input.role != TimeRole::load;
  if (!input.is_business_time() || stored.role == TimeRole::creation) return false;
  const Origin& ours = sides.input.front();
  const Origin& theirs = sides.stored.front();
  return ours.scan() == theirs.scan() && name_different_things(ours.name(), theirs.name()) &&
         grain_of(*sides.window.input) == sides.window.bound.grain;
}

void assume_one_clock(Prover& prover, const Window& window) {
  const std::string reach = reach_text(window.bound);
  prover.assume_that(
      fmt::format("a new row's `{}` is never {} the table's newest `{}`", describe(filtered_column(window)),
                  reach.empty() ? "before" : "more than " + reach + " before", window.bound.source->name));
}

/// Many engines let a `where` name a column of the select list, if the input has none of that name.
bool may_read_own_stamp(const ModelFacts& model, const Sides& sides) {
  const Value& column = within_model(filtered_column(sides.window));
  const Value* own = model.output->column(column.name);
  return model.graph->adapter().syntax.lateral_aliases && is_run_time(sides.stored) &&
         column.kind == Value::Kind::input && own != nullptr && !own->reads.row &&
         column.table->find_heading(column.name) == nullptr &&
         declared_column(*column.table, column.name) == nullptr;
}

/// An arrival time is held against a column of which nothing is known. Or rows are edited, as bookings are,
/// perhaps long before their event. Or the stored time is that of the load, which follows the event.
bool may_lie_ahead(const Sides& sides) {
  const Role input = role_of(sides.input);
  const TimeRole stored = role_of(sides.stored).role;
  if (input.is_business_time()) return stored == TimeRole::load && !is_run_time(sides.stored);
  return input.tracks_arrival() && input.is_sure &&
         (stored == TimeRole::unknown || (stored == TimeRole::event && input.role == TimeRole::change));
}

void check_other_clock(Prover& prover, const Sides& sides, bool is_doubtful) {
  if (may_read_own_stamp(prover.model, sides))
    return prover.doubt(sides.window.test->site,
                        "this name may be the input's column, or the model's own stamp");
  const Evidence evidence = shown_if(!is_doubtful && can_skip(sides));
  prover.found(prover.breaks.mismatched_watermarks,
               {evidence, Cause::other_column, &sides.window, sides.input.front(), sides.stored.front()});
  if (evidence != Evidence::none) return;
  if (!may_lie_ahead(sides)) return assume_one_clock(prover, sides.window);
  prover.doubt(sides.window.test->site,
               fmt::format("nothing shows that the stored `{}` is never later than a new row's `{}`",
                           sides.window.bound.source->name, describe(filtered_column(sides.window))));
}

/// A row that is cut to the start of its period must still pass a bound from within that period.
bool skips_rest_of_period(const Window& window, TimeUnit period) {
  const Bound& bound = window.bound;
  if (bound.may_look_back() && (!bound.seconds || -*bound.seconds >= seconds_in(period))) return false;
  const bool is_strict = window.comparison == Comparison::after || bound.shift == Shift::forward;
  return is_strict || (bound.grain && *bound.grain < period);
}

/// `updated_at + interval 5 hour as updated_at`. True if the two sides are moved apart.
bool check_shift(Prover& prover, const Window& window, const Origin& input, const Origin& stored) {
  const Value* column = prover.model.output->column(window.bound.source->name);
  if (column == nullptr || shift_of(*column) == shift_of(*window.input)) return false;
  const std::optional<double> ours = shift_of(*window.input);
  const std::optional<double> theirs = shift_of(*column);
  const std::optional<double> ahead = ours && theirs && window.bound.seconds
                                          ? std::optional(*theirs - *ours + *window.bound.seconds)
                                          : std::nullopt;
  if (ahead > 0) {
    prover.found(prover.breaks.mismatched_watermarks,
                 {Evidence::shown, Cause::other_zone, &window, input, stored});
  } else if (!ahead || prover.model.only_inserts()) {
    prover.doubt(window.test->site,
                 fmt::format("the stored `{}` is moved from the time that it is compared with",
                             window.bound.source->name));
  } else {
    assume_one_clock(prover, window);
  }
  return true;
}

/// Another arm of a union selects the rows after the watermark.
bool has_open_window(const ModelFacts& model, const Window& window) {
  return std::any_of(model.slices.begin(), model.slices.end(), [&](const Slice& slice) {
    return slice.window->comparison != Comparison::equal &&
           slice.window->input->meaning == window.input->meaning;
  });
}

void check_same_clock(Prover& prover, const Window& window, const Origin& input, const Origin& stored) {
  const Bound& bound = window.bound;
  const auto report = [&](Cause cause, TimeUnit period = TimeUnit::none) {
    prover.found(prover.breaks.mismatched_watermarks,
                 {Evidence::shown, cause, &window, input, stored, period});
  };
  const bool is_in_one_zone = input.zone == stored.zone + bound.zone ||
                              (input.zone != 0 && stored.zone != 0) || bound.zone != 0 ||
                              stored.cut != TimeUnit::none;
  if (!is_in_one_zone && bound.may_look_back()) return assume_one_clock(prover, window);
  if (!is_in_one_zone && bound.cut >= TimeUnit::day && bound.shift == Shift::none)
    return prover.doubt(
        window.test->site,
        "the watermark is in another time zone, and going back to midnight may not cover that");
  if (!is_in_one_zone) return report(Cause::other_zone);

  if (check_shift(prover, window, input, stored)) return;

  // The stored side counts too where the bound is the start of the next period.
  const TimeUnit period = bound.shift == Shift::forward ? std::max(input.cut, stored.cut) : input.cut;
  const std::optional<TimeUnit> uncut = grain_of(*input.value);
  // An upper limit waits for each period to end. A date that is cut to its quarter most often labels figures
  // that come once a quarter.
  const bool is_cut = period >= TimeUnit::minute && period <= TimeUnit::month && uncut && *uncut < period &&
                      !is_limited_by_the_clock(input);
  const std::vector<Deletion>& deletions = prover.model.deletions();
  if (is_gate(window)) return prover.assume_that("only the first run of each period is meant to add rows");
  if (is_cut && skips_rest_of_period(window, period)) {
    const bool is_cleared = std::ranges::any_of(deletions, cleared_window);
    const std::optional<Assumption> shelter = shelter_upstream(prover.model, window, input);
    if (!is_cleared && !shelter) return report(Cause::input_is_cut, period);
    is_cleared ? prover.assume_that("the pre-hook deletes every period that can still gain a row")
               : prover.assume(*shelter);
  }
  if (!uncut && period > TimeUnit::day && skips_rest_of_period(window, period) &&
      !is_limited_by_the_clock(input))
    prover.doubt(window.test->site,
                 fmt::format("nothing shows that the newest loaded {} gains no more rows", name_of(period)));
  if (window.comparison == Comparison::equal && grain_of(*window.input) == TimeUnit::none &&
      !bound.may_look_back() && !has_open_window(prover.model, window))
    return report(Cause::equality);
  prover.argue(
      fmt::format("the watermark is the newest `{}` that was loaded", describe(filtered_column(window))));
  if (window.comparison == Comparison::after && !bound.may_look_back())
    prover.assume_that(fmt::format("no row arrives with the same `{}` as one that is loaded",
                                   describe(filtered_column(window))));
}

/// The table keeps the later of two tables' times, and the filter reads only one of them.
bool check_unwatched_clock(Prover& prover, const Sides& sides, const Origin& input) {
  const ModelFacts& model = prover.model;
  if (model.slices.size() != 1 || sides.input.size() != 1 || sides.window.bound.may_look_back()) return false;
  const Value* column = model.output->column(sides.window.bound.source->name);
  if (column == nullptr || !is_call_with(within_model(*column), Function::Trait::greatest)) return false;
  for (const Origin& other : sides.stored) {
    if (other.value->kind != Value::Kind::input || input.scan() == nullptr ||
        other.scan()->label == input.scan()->label)
      continue;
    check_other_clock(prover, {sides.window, sides.input, {other}}, false);
    return true;
  }
  return false;
}

/// Another side of the same `or` holds the column against its own watermark, so none of its rows is lost.
bool has_own_watermark_too(const ModelFacts& model, const Slice& slice) {
  return std::ranges::any_of(windows_of(slice.condition()), [&](const Window& other) {
    if (other.bound.anchor != Anchor::stored || other.input->meaning != slice.window->input->meaning)
      return false;
    const Sides sides{other, origins_of(*other.input), stored_origins(model, *other.bound.source)};
    return common_origin(sides).first != nullptr;
  });
}

}  // namespace

void check_watermarks_match(Prover& prover) {
  std::vector<Sides> unmatched;
  std::set<Meaning> matched;
  std::set<Meaning> judged;
  for (const Slice& slice : prover.model.slices) {
    const Window& window = *slice.window;
    if (window.bound.anchor != Anchor::stored) continue;
    if (lets_unseen_rows_pass(slice.condition())) {
      prover.assume(assumptions_about(*input_of(*window.input)).rows_change);
      continue;
    }
    Sides sides{window, origins_of(*window.input), stored_origins(prover.model, *window.bound.source)};
    const auto [input, stored] = common_origin(sides);
    // Whatever an input's column is, it is not the time of this model's own runs.
    const bool is_known_apart =
        is_traced(sides.stored) &&
        (is_traced(sides.input) || (!sides.input.empty() && is_run_time(sides.stored)));
    if (input != nullptr) {
      matched.insert(window.bound.source->meaning);
      if (judged.insert(window.test->meaning).second && !check_unwatched_clock(prover, sides, *input))
        check_same_clock(prover, window, *input, *stored);
    } else if (is_known_apart && has_own_watermark_too(prover.model, slice)) {
      prover.doubt(window.test->site, fmt::format("this holds `{}` against the watermark of another column",
                                                  describe(filtered_column(window))));
    } else if (is_known_apart && !has_other_way(slice.condition())) {
      unmatched.push_back(std::move(sides));
    } else {
      assume_one_clock(prover, window);
    }
  }
  for (const Sides& sides : unmatched) {
    const Bound& bound = sides.window.bound;
    const bool is_one_name = sides.input.front().name() == sides.stored.front().name();
    if (is_one_name && !role_of(sides.input).tracks_arrival()) {
      assume_one_clock(prover, sides.window);
    } else {
      check_other_clock(prover, sides, bound.may_look_back() || matched.contains(bound.source->meaning));
    }
  }
}

}  // namespace tidemark
