// Histories in which the inputs stand still between two runs, and the one in which they start empty.

#include <fmt/core.h>

#include "verify/histories/groups.h"
#include "verify/scenarios/scenarios.h"
#include "verify/scenarios/titles.h"

namespace tidemark::verify {

using std::chrono::days;
using std::chrono::hours;
using std::chrono::minutes;

Histories Scenarios::reruns() const {
  HistoryBuilder builder = after_first_run();
  builder.run();
  std::vector<History> histories = {builder.finish(Scenario::rerun, "it runs twice on the same rows")};

  if (!schedule_.edges.empty()) {
    const std::vector<Group> groups = groups_with({Lifetime::days});
    for (const Group& group : groups.empty() ? std::vector<Group>(1) : groups)
      histories.push_back(rerun_at_edges(group.columns));
  }
  const bool looks_back = !schedule_.lookbacks.empty() && schedule_.lookbacks.back() >= hours(1);
  for (const Group& session : groups_with({Lifetime::session})) {
    if (looks_back && !style_.is_one_a_day) histories.push_back(rerun_within_session(session));
  }
  if (allowed_.adds_only_changes()) histories.push_back(rerun_without_changes());
  if (!schedule_.doubt) add_shared_key(Scenario::rerun, histories);
  for (History& history : histories) history.needs_effect = false;
  return {histories};
}

History Scenarios::reruns_over_days() const {
  HistoryBuilder builder(setup_, style_);
  builder.run();
  builder.rerun();
  builder.wait(days(1));
  builder.run();
  History history = builder.finish(Scenario::rerun, "it runs again");
  history.needs_effect = false;
  return history;
}

/// Rows of one group lie on both sides of each window's start.
History Scenarios::rerun_at_edges(const InputColumns& group) const {
  HistoryBuilder builder(setup_, style_);
  for (const Duration edge : schedule_.edges) {
    const Time day = std::chrono::floor<days>(schedule_.first_run - edge);
    const JoinedRows first = builder.add(times_at(day - hours(12)));
    if (!style_.is_one_a_day) builder.add(times_at(day + minutes(30)), sharing(first, group));
    builder.add(times_at(day + hours(23) + minutes(30)), sharing(first, group));
  }
  builder.add_first_rows();
  builder.run();
  builder.rerun();
  builder.wait(days(1));
  builder.run();
  History history =
      builder.finish(Scenario::rerun, "it runs again with an old row at the start of its window");
  if (group.empty()) return history;
  history.title_without_group = history.title;
  history.title =
      "it runs again, and its window starts between two old rows with the same " + titles::few_of(group);
  return history;
}

/// One session spans the instant at which the longest lookback starts, and another the midnight before it.
History Scenarios::rerun_within_session(const Group& session) const {
  HistoryBuilder builder(setup_, style_);
  const Time edge = schedule_.first_run - schedule_.lookbacks.back();
  for (const Time middle : {Time(std::chrono::floor<days>(edge)), edge}) {
    const JoinedRows first = builder.add(times_at(middle - minutes(10)));
    builder.add(times_at(middle + minutes(10)), sharing(first, session.columns));
  }
  builder.add_first_rows();
  builder.run();
  builder.run();
  return builder.finish(Scenario::rerun, fmt::format("its lookback starts among the rows of one {}",
                                                     names_of(session.columns)));
}

/// A test for changes most often goes wrong at a null, which an unusual value may become.
History Scenarios::rerun_without_changes() const {
  HistoryBuilder builder = started();
  add_unusual_rows(builder, [&] { return builder.just_before_first_run(); });
  builder.run();
  builder.run();
  History history = builder.finish(Scenario::rerun, "it runs twice on the same rows");
  history.adds_no_versions = true;
  return history;
}

Histories Scenarios::empty_start() const {
  std::vector<RowStyle> styles = {style_};
  if (tests_groups(inputs_) && !style_.comes_in_pairs) styles.emplace_back(style_).comes_in_pairs = true;
  Histories found;
  for (const RowStyle& style : styles) {
    HistoryBuilder builder(setup_, style);
    builder.run();
    builder.add(builder.next_arrival());
    builder.run();
    found.histories.push_back(builder.finish(Scenario::empty_start, "the first run finds no rows"));
  }
  return found;
}

}  // namespace tidemark::verify
