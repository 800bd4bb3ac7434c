#include "verify/search/why.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/properties/window.h"
#include "compiler/source/text.h"
#include "verify/histories/history_builder.h"
#include "verify/inputs/folds.h"
#include "verify/quoted_sql.h"
#include "verify/runs/compare.h"
#include "verify/scenarios/titles.h"
#include "verify/search/culprit_words.h"

namespace tidemark::verify {
namespace {

using Kind = Difference::Kind;

bool deletes_in(Hook hook, const ModelFacts& model) {
  return std::ranges::any_of(model.deletions(), [&](const Deletion& deletion) {
    return deletion.kind == Deletion::Kind::read && deletion.hook == hook;
  });
}

/// The ranking that picks the row from which a column is taken; null if there is none.
const Value* ranking_behind(const Value* column, const ModelFacts& model) {
  const Values rankings = rankings_of(model);
  const Value* found = nullptr;
  walk({column}, [&](const Value& value) {
    const auto ranking = std::ranges::find(rankings, value.table, &Value::table);
    if (found == nullptr && ranking != rankings.end()) found = *ranking;
    return value.kind == Value::Kind::input ? Next::skip : Next::enter;
  });
  return found;
}

/// The columns in which two rows differ, as "`a`, `b`".
std::string differences_between(const Row& one, const Row& other, const std::vector<std::string>& columns) {
  constexpr size_t most_named = 4;
  std::vector<std::string> names;
  for (size_t i = 0; i < columns.size() && names.size() < most_named; ++i) {
    if (one[i] != other[i]) names.push_back("`" + columns[i] + "`");
  }
  return join(names, ", ");
}

/// The labels of those that changed between the last two runs.
std::vector<std::string> inputs_of_last_load(const Story& story) {
  std::vector<std::string> labels;
  if (story.events.empty()) return labels;
  for (auto event = std::next(story.events.rbegin());
       event != story.events.rend() && event->kind != Event::Kind::run; ++event) {
    if (!contains(labels, event->input)) labels.push_back(event->input);
  }
  return labels;
}

/// Why the model has several rows for one key; empty if no SQL or test of the project says so.
std::string note_on_grain(const FinerGrain& grain, const InputColumns& extra) {
  const Split::Kind kind = grain.split->kind;
  if (extra.empty() || kind == Split::Kind::unnest || kind == Split::Kind::lines) return "";
  const std::string_view sign = kind == Split::Kind::grouping        ? "a `group by` or `distinct`"
                                : kind == Split::Kind::deduplication ? "a ranking"
                                                                     : "a uniqueness test";
  return fmt::format("{} keeps rows apart by {} too, which the key lacks", sign, titles::few_of(extra));
}

class Explainer {
 public:
  Explainer(const Story& story, const History& history, const LastRun& run, const ModelSetup& setup,
            Database& database)
      : story_(story),
        difference_(story.difference),
        history_(history),
        run_(run),
        setup_(setup),
        experiments_(run, setup, database) {}

  Explanation explain() {
    found_.why = story_.failure.empty() ? of_difference() : of_shared_key();
    return std::move(found_);
  }

 private:
  std::string of_difference() {
    const auto extra = std::ranges::find(difference_.lines, Kind::extra, &Difference::Line::kind);
    const Row* due = extra != difference_.lines.end() ? difference_.counterpart_of(*extra) : nullptr;
    if (due != nullptr && !difference_.has(Kind::stale)) return of_stale(extra->row, *due);
    for (const Kind kind : {Kind::stale, Kind::missing, Kind::extra, Kind::duplicated}) {
      const auto line = std::ranges::find(difference_.lines, kind, &Difference::Line::kind);
      if (line == difference_.lines.end()) continue;
      if (kind == Kind::stale) return of_stale(line->row, std::next(line)->row);
      if (kind == Kind::missing) return of_missing(line->row);
      return kind == Kind::extra ? of_extra(line->row) : of_copy(line->row);
    }
    return "";
  }

  size_t count_in(const Rows& rows, const Row& row) const {
    const Rows many{difference_.columns, std::vector<Row>(rows.rows.size(), row)};
    return rows.rows.empty() ? 0 : many.rows.size() - compare(rows, many, setup_.comparison).missing;
  }

  bool has(const Rows& rows, const Row& row) const { return count_in(rows, row) > 0; }

  bool selects_key_of(const Row& row) const { return has_key_of(run_.selected, row); }

  /// Empty if the model has no key, or the columns lack a part of it.
  Row key_of(const Row& row, const std::vector<std::string>& columns) const {
    Row key;
    for (const std::string& part : setup_.comparison.key) {
      const std::optional<size_t> position = position_of(columns, part);
      if (!position) return {};
      key.push_back(row[*position]);
    }
    return key;
  }

  bool has_key_of(const Rows& rows, const Row& row) const {
    const Row key = key_of(row, difference_.columns);
    return !key.empty() && compare(rows, {setup_.comparison.key, {key}}, {}).missing == 0;
  }

  /// Quotes a test, and keeps what the story must show for it.
  std::string cite(const Culprit& culprit) {
    for (std::string& note : notes_on(culprit, run_, setup_)) {
      if (!contains(found_.notes, note)) found_.notes.push_back(std::move(note));
    }
    for (const Condition* condition : culprit.conditions) {
      std::ranges::copy(setup_.inputs.feeding({condition->test}), std::back_inserter(found_.deciding));
      for (const Window& window : windows_of(*condition)) {
        if (window.bound.anchor == Anchor::stored)
          found_.stored_columns.emplace_back(window.bound.source->name);
      }
    }
    return quoted(culprit, setup_.model);
  }

  /// The tests that keep the run from selecting a row, after `opening`; empty if there are none.
  std::string tests_against(const Row& row, std::string_view opening) {
    constexpr size_t most_cited = 2;
    const size_t selected = count_in(run_.selected, row);
    std::vector<Culprit> culprits =
        experiments_.keeping_run_from([&](const Rows& rows) { return count_in(rows, row) > selected; });
    culprits.resize(std::min(culprits.size(), most_cited));
    std::vector<std::string> quotes;
    for (const Culprit& culprit : culprits) quotes.push_back(cite(culprit));
    if (culprits.size() == 1) note_unseen_input(culprits.front());
    return quotes.empty() ? "" : std::string(opening) + join(quotes, ", and ");
  }

  /// A filter on one input is blind to what the last load brought to another.
  void note_unseen_input(const Culprit& culprit) {
    Values tests;
    for (const Condition* condition : culprit.conditions) tests.push_back(condition->test);
    const InputColumns tested = setup_.inputs.feeding(tests);
    const std::vector<std::string> loaded = inputs_of_last_load(story_);
    const auto is_loaded = [&](const Column* column) { return contains(loaded, column->table->label); };
    if (tested.empty() || loaded.size() != 1 || std::ranges::any_of(tested, is_loaded)) return;
    found_.notes.push_back(fmt::format("that test looks at `{}.{}`, and at nothing in `{}`",
                                       tested.front()->table->label, tested.front()->path(), loaded.front()));
  }

  std::string of_stale(const Row& stale, const Row& expected) {
    const std::string column = difference_.first_wrong_column();
    const bool is_selected = has(run_.selected, expected) || selects_key_of(stale);
    if (is_selected && !has(run_.selected, stale) && setup_.model.keeps_first_value(to_lower(column)))
      return fmt::format("{} selects the row again, but its merge never updates `{}`", run_.name, column);
    if (has(run_.selected, expected) && !has(run_.selected, stale))
      return fmt::format("{} selects the expected row, but its write leaves `{}` wrong{}", run_.name, column,
                         limit_of_write());

    const std::optional<size_t> position = position_of(difference_.columns, column);
    const std::string tests = tests_against(expected, "; an input row that it needs fails ");
    if (is_selected || has(run_.selected, stale) || !has(run_.stored, stale))
      return of_wrong_value(column, position && !stale[*position], !tests.empty()) + tests;
    std::string text = run_.name + " does not select the stored row again";
    if (const Value* fold = fold_behind(setup_.chain.output().column(to_lower(column))))
      text += fmt::format(", though `{}` depends on other rows by `{}`", column,
                          shortest_sql(fold->site, setup_.model));
    return text + tests + (position ? origin_of(expected[*position]) : "");
  }

  /// In a long story, which step has the value that the table should have; empty unless it is one alone.
  std::string origin_of(const Cell& value) const {
    constexpr size_t longest_plain_story = 12;
    if (!value || story_.events.size() <= longest_plain_story) return "";
    const auto has_value = [&](const Event& event) {
      return std::ranges::any_of(event.rows.rows, [&](const Row& row) { return contains(row, value); });
    };
    if (std::ranges::count_if(story_.events, has_value) != 1) return "";
    return fmt::format("; the expected `{}` comes from `{}`", *value,
                       std::ranges::find_if(story_.events, has_value)->input);
  }

  std::string of_wrong_value(const std::string& column, bool is_null, bool lacks_rows) const {
    const ModelFacts& model = setup_.model;
    const Value* value = setup_.chain.output().column(to_lower(column));
    const Value* fold = fold_behind(value);
    const bool carries = value != nullptr && value->reads.stored;
    if (!carries && !lacks_rows) return of_other_formula(column);
    const std::string_view rows =
        carries ? "its own table and the rows that pass its filter" : "only the rows that pass its filter";
    // Only a window function makes a null out of rows that are there.
    if (is_null && (fold == nullptr || !fold->is_window()))
      return fmt::format("{} finds no value for `{}`, as it reads {}", run_.name, column, rows);
    const Value* ranking = fold == nullptr ? ranking_behind(value, model) : nullptr;
    if (ranking != nullptr)
      return fmt::format("{} picks a row out of {}, by `{}`", run_.name, rows,
                         shortest_sql(ranking->site, model));
    const Value* formula = fold == nullptr && carries ? &within_model(*value) : fold;
    const bool is_quoted = formula != nullptr && formula->kind == Value::Kind::expression;
    return fmt::format("{} computes `{}` from {}{}", run_.name, column, rows,
                       is_quoted ? fmt::format(", by `{}`", shortest_sql(formula->site, model)) : "");
  }

  std::string of_other_formula(const std::string& column) const {
    const auto formula_in = [&](const Table* rows) -> std::string {
      const Value* value = rows != nullptr ? rows->column(to_lower(column)) : nullptr;
      return value != nullptr ? shortest_sql(within_model(*value).site, setup_.model) : "";
    };
    const std::string own = formula_in(setup_.model.output);
    const std::string full = formula_in(setup_.model.rebuild->output);
    if (own == full || own.empty() || full.empty())
      return fmt::format("{} computes `{}` from other rows than a full refresh does", run_.name, column);
    return fmt::format("{} computes `{}` by `{}`, and a full refresh by `{}`", run_.name, column, own, full);
  }

  std::string of_missing(const Row& row) {
    const ModelFacts& model = setup_.model;
    if (has(run_.selected, row) && difference_.missing > run_.selected.rows.size()) return of_lookalikes(row);
    if (has(run_.selected, row))
      return fmt::format("{} selects the missing row, but its {} does not keep it", run_.name,
                         deletes_in(Hook::post, model) ? "write or its post-hook" : "write");
    if (count_in(run_.stored, row) > count_in(run_.spared, row))
      return fmt::format("the pre-hook of {} deletes the row, and the run does not select it again{}",
                         run_.name, tests_against(row, ", as it fails "));
    if (has(run_.stored, row) && (!model.only_inserts() || deletes_in(Hook::post, model)))
      return of_removed(row);
    if (model.write.effect == WriteEffect::merges && selects_key_of(row) && has_key_of(run_.stored, row))
      return "a full refresh has several rows with the missing row's key, and a merge keeps one";
    const std::string tests = tests_against(row, ", as an input row that it needs fails ");
    return fmt::format("{} does not select the missing row{}", run_.name,
                       tests.empty() ? ", though a full refresh does" : tests);
  }

  std::string of_removed(const Row& row) {
    const std::string tests = tests_against(row, ", as it fails ");
    if (selects_key_of(row))
      return fmt::format(
          "{} replaces the missing row with another that has the same key; it is not selected again{}",
          run_.name, tests);
    if (setup_.model.write.effect == WriteEffect::replaces_partitions &&
        !deletes_in(Hook::post, setup_.model))
      return fmt::format("{} overwrites the partition that holds the row, and does not select it again{}",
                         run_.name, tests);
    return fmt::format("the {} of {} removes the stored row, which is not selected again{}",
                       deletes_in(Hook::post, setup_.model) ? "write or the post-hook" : "write", run_.name,
                       tests);
  }

  /// Of several rows that look alike, the run may have selected only one.
  std::string of_lookalikes(const Row& row) {
    std::string text = run_.name + " selects only some of the missing rows";
    text += tests_against(row, ", as the others fail ");
    for (const Setting& part : setup_.model.key) {
      if (position_of(setup_.comparison.leeway.run_columns, part.configured.text))
        return fmt::format("{}; those that look alike differ in `{}`, which is not compared", text,
                           part.configured.text);
    }
    return text;
  }

  std::string of_extra(const Row& row) {
    const std::string test = test_that_drops(row);
    if (!has(run_.stored, row) || has(run_.selected, row))
      return fmt::format("{} selects the extra row, which a full refresh {}", run_.name,
                         test.empty() ? "does not make" : "drops by " + test);
    if (test.empty() && setup_.model.only_inserts() && !changed_columns(history_).empty() &&
        !run_.selected.rows.empty()) {
      found_.keeps_old_version = true;
      return run_.name + " inserts the new version of the row, and nothing replaces or deletes the old one";
    }
    if (test.empty()) return "the extra row is from an earlier run, and " + why_kept(row);
    return fmt::format("the extra row is from an earlier run, and now fails {}; {}", test, why_kept(row));
  }

  /// The one by which a full refresh lacks a row; empty if it is not one.
  std::string test_that_drops(const Row& row) {
    const std::optional<Rows> full = experiments_.full_refresh();
    // A full refresh that has as many rows as there were has the row in another form.
    if (!full || (has(run_.stored, row) && full->rows.size() >= run_.stored.rows.size() &&
                  difference_.missing == 0 && !changed_columns(history_).empty()))
      return "";
    const bool has_key = !key_of(row, difference_.columns).empty();
    const std::optional<Culprit> culprit = experiments_.keeping_full_refresh_from([&](const Rows& rows) {
      if (has_key) return has_key_of(rows, row) && !has_key_of(*full, row);
      return has(rows, row) || (rows.rows.size() > full->rows.size() && has_likeness_of(rows, row, *full));
    });
    return culprit ? cite(*culprit) : "";
  }

  /// Whether a row that is not among the `known` ones agrees with this one in at least half of its columns.
  bool has_likeness_of(const Rows& rows, const Row& row, const Rows& known) const {
    const Difference gained = compare(known, rows, setup_.comparison);
    return gained.columns == difference_.columns &&
           std::ranges::any_of(gained.lines, [&](const Difference::Line& line) {
             size_t alike = 0;
             for (size_t i = 0; i < row.size(); ++i) alike += row[i] == line.row[i] ? 1 : 0;
             return (line.kind == Kind::missing || line.kind == Kind::expected) && 2 * alike >= row.size();
           });
  }

  std::string why_kept(const Row& row) const {
    const ModelFacts& model = setup_.model;
    if (deletes_in(Hook::pre, model) || deletes_in(Hook::post, model))
      return "neither the write nor a hook of " + run_.name + " removes it";
    if (model.only_inserts()) return "a write that only inserts never replaces or deletes a row";
    if (model.write.effect == WriteEffect::replaces_partitions && model.write.static_partitions.empty() &&
        !model.write.keeps_null_partition)
      return run_.name + " selects no row in its partition, so that is not replaced";
    if (setup_.comparison.key.empty() || selects_key_of(row))
      return "the write of " + run_.name + " does not remove it";
    std::string text = run_.name + " selects no row with its key, so nothing replaces or deletes it";
    const InputColumns sources = setup_.inputs.feeding(model.key_values());
    const InputColumns changed = changed_columns(history_);
    const auto source = std::ranges::find_first_of(sources, changed);
    if (source == sources.end() || run_.selected.rows.empty()) return text;
    return fmt::format("{}: the key is made from `{}`, which has changed", text, (*source)->name);
  }

  std::string of_copy(const Row& row) {
    if (!has(run_.selected, row)) return "";
    if (!has(run_.stored, row)) return run_.name + " selects the row more often than a full refresh does";
    const std::optional<Culprit> passed = experiments_.passing_one_row();
    const std::string_view hooks =
        deletes_in(Hook::post, setup_.model)  ? ", and the post-hook deletes neither copy"
        : deletes_in(Hook::pre, setup_.model) ? ", which the pre-hook has not deleted"
                                              : "";
    return fmt::format(
        "{} selects a row that the table already has{}; its write adds it beside the stored one{}{}",
        run_.name, passed ? ", as it passes " + cite(*passed) : "", has_null_key(row) ? "" : limit_of_write(),
        hooks);
  }

  bool has_null_key(const Row& row) const { return contains(key_of(row, difference_.columns), std::nullopt); }

  /// What keeps a write that matches rows from some of the stored ones; empty if nothing does.
  std::string limit_of_write() const {
    const ModelFacts& model = setup_.model;
    if (!model.merge_conditions.empty())
      return fmt::format(", as its merge acts only if `{}`",
                         plain_sql(model.merge_conditions.front().configured.text, model));
    if (model.predicates.empty()) return "";
    return fmt::format(", as it sees only the stored rows where `{}`",
                       plain_sql(model.predicates.front().configured.text, model));
  }

  /// Why a write refuses the selected rows, if two of them have one key.
  std::string of_shared_key() {
    const Rows& rows = run_.selected;
    for (auto row = rows.rows.begin(); row != rows.rows.end(); ++row) {
      const Row key = key_of(*row, rows.columns);
      const auto twin = std::find_if(rows.rows.begin(), row,
                                     [&](const Row& other) { return key_of(other, rows.columns) == key; });
      if (key.empty() || twin == row) continue;
      const std::string differing = differences_between(*row, *twin, rows.columns);
      if (const std::optional<FinerGrain>& grain = setup_.comparison.finer_grain) {
        found_.deciding = setup_.inputs.feeding(grain->extra);
        if (std::string note = note_on_grain(*grain, found_.deciding); !note.empty())
          found_.notes.push_back(std::move(note));
      }
      return fmt::format("{} selects two rows with the same `unique_key`{}", run_.name,
                         differing.empty() ? "" : ", which differ in " + differing);
    }
    return "";
  }

  const Story& story_;
  const Difference& difference_;
  const History& history_;
  const LastRun& run_;
  const ModelSetup& setup_;
  Experiments experiments_;
  Explanation found_;
};

}  // namespace

Explanation explain(const Story& story, const History& history, const LastRun& run, const ModelSetup& setup,
                    Database& database) {
  return Explainer(story, history, run, setup, database).explain();
}

}  // namespace tidemark::verify
