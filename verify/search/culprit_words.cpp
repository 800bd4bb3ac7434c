#include "verify/search/culprit_words.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/adapter/batch_time.h"
#include "compiler/bind/predicates.h"
#include "compiler/properties/window.h"
#include "compiler/source/text.h"
#include "compiler/sql/ast.h"
#include "verify/inputs/decisions.h"
#include "verify/quoted_sql.h"
#include "verify/runs/compare.h"

namespace tidemark::verify {
namespace {

/// How a column is computed, within the models that run.
const Value& definition_of(const Value& column, const Inputs& inputs) {
  const Value* at = &within_model(column);
  while (at->kind == Value::Kind::input && at->target != nullptr && !at->reads.stored &&
         inputs.column_at(*at) == nullptr)
    at = &within_model(*at->target);
  return *at;
}

bool compares_time_with_date(const Culprit& culprit) {
  const auto is_date = [](const Cell& cell) { return cell->size() == std::string_view("2026-06-17").size(); };
  const auto is_time = [](const Cell& cell) { return cell && parse_time(*cell); };
  return culprit.values.size() == 2 && std::ranges::all_of(culprit.values, is_time) &&
         is_date(culprit.values[0]) != is_date(culprit.values[1]);
}

class NoteTaker {
 public:
  NoteTaker(const Culprit& culprit, const LastRun& run, const ModelSetup& setup)
      : culprit_(culprit), run_(run), setup_(setup) {}

  std::vector<std::string> take() {
    for (const Condition* condition : culprit_.conditions) {
      if (excludes_stored(*condition) && !culprit_.is_null)
        add("that test skips what the table already has a row for");
      if (is_equality(*condition->test) && compares_time_with_date(culprit_))
        add("a time equals a date only at midnight");
      for (const Window& window : windows_of(*condition)) note_watermark(window);
      for (const Value* column : columns_in(*condition->test)) note_column(*column);
      note_template_values(*condition->test);
    }
    return std::move(notes_);
  }

 private:
  void add(std::string note) {
    if (!contains(notes_, note)) notes_.push_back(std::move(note));
  }

  std::string code(const Value& value) const { return shortest_sql(value.site, setup_.model); }

  void note_watermark(const Window& window) {
    const InputColumns looked_up =
        window.bound.anchor == Anchor::lookup ? setup_.inputs.feeding({window.limit}) : InputColumns();
    if (!looked_up.empty())
      add(fmt::format("the bound is read from `{}.{}`", looked_up.front()->table->label,
                      looked_up.front()->name));
    const Value* source = window.bound.source;
    if (source == nullptr || !source->is_stored_column()) return;
    if (culprit_.is_null) note_null_watermark(window);
    // A watermark that is made as the filtered column is needs no word.
    const Value* stored = setup_.chain.output().column(source->name);
    if (stored == nullptr || setup_.inputs.feeding({stored}) == setup_.inputs.feeding({window.input})) return;
    const Value& definition = definition_of(*stored, setup_.inputs);
    const InputColumns sources = setup_.inputs.feeding({stored});
    std::string content = definition.reads.clock ? "the time of the run" : "";
    if (!sources.empty())
      content = fmt::format("`{}.{}`", sources.front()->table->label, sources.front()->name);
    if (definition.kind == Value::Kind::expression) content = "`" + code(definition) + "`";
    if (content.empty() || (definition.kind == Value::Kind::alternatives && sources.size() > 1)) return;
    add(fmt::format("the bound comes from the table's `{}`, which the model fills with {}", source->name,
                    content));
  }

  void note_null_watermark(const Window& window) {
    const std::string_view name = window.bound.source->name;
    const std::optional<size_t> position = position_of(run_.spared.columns, name);
    const auto has_value = [&](const Row& row) { return row[*position].has_value(); };
    if (run_.spared.rows.empty()) {
      add(fmt::format("the table is empty, so its newest `{}` is null", name));
    } else if (position && std::ranges::none_of(run_.spared.rows, has_value)) {
      add(fmt::format("`{}` is null in every stored row", name));
    } else if (window.bound.is_per_group && !culprit_.values.empty() && culprit_.values.front()) {
      add("the watermark is null for a group that the table lacks");
    }
  }

  void note_column(const Value& column) {
    if (column.may_be_unmatched && culprit_.is_null) {
      add(fmt::format(
          "`{}` is null {}", code(column),
          column.reads.stored ? "for a row that the table lacks" : "where its outer join finds no row"));
    }
    const Value& definition = definition_of(column, setup_.inputs);
    // A key that is a hash has a note of its own.
    if (definition.kind == Value::Kind::expression && !is_fingerprint(definition) &&
        !is_plain_conversion(definition) && definition.name.empty() && !is_own_aggregate(definition, column))
      add(fmt::format("`{}` is `{}`", code(column), code(definition)));
  }

  /// `max(at) as at`
  static bool is_own_aggregate(const Value& definition, const Value& column) {
    return definition.is_aggregate() && definition.args.size() == 1 &&
           definition.args.front()->name == column.name;
  }

  /// A cast to a date drops the time of day.
  static bool is_plain_conversion(const Value& value) {
    return value.is(sql::ExprKind::cast) && value.expr->name != "date" && value.args.front()->is_column();
  }

  void note_template_values(const Value& test) {
    walk({&test}, [&](const Value& value) {
      if (value.placeholder != nullptr && value.placeholder->query != nullptr) {
        add(fmt::format("the template reads that bound with `{}`",
                        plain_sql(value.placeholder->query->text, setup_.model)));
        return Next::skip;
      }
      if (value.kind == Value::Kind::expression && value.reads.parameter && !value.name.empty())
        note_var(value, test);
      return value.kind == Value::Kind::input ? Next::skip : Next::enter;
    });
  }

  void note_var(const Value& value, const Value& test) {
    const auto date = std::ranges::find(setup_.schedule.run_dates, value.name, &RunDate::name);
    if (date != setup_.schedule.run_dates.end()) {
      return add(fmt::format("each run sets the variable `{}` to the {} that it is for", value.name,
                             date->is_exclusive_end ? "day after the date" : "date"));
    }
    // A number of days or a time zone is not meant to change.
    const bool may_be_set_by_run = setup_.inputs.feeding({&test}).empty() || parse_time(value.expr->name);
    if (value.placeholder == nullptr && may_be_set_by_run)
      add(fmt::format("`{}` is the value of the variable `{}`, as these runs pass no other with `--vars`",
                      code(value), value.name));
  }

  const Culprit& culprit_;
  const LastRun& run_;
  const ModelSetup& setup_;
  std::vector<std::string> notes_;
};

}  // namespace

std::string quoted(const Culprit& culprit, const ModelFacts& model) {
  std::string text = fmt::format("`{}`", plain_sql(culprit.text, model));
  if (!culprit.view.empty()) text += fmt::format(" in `{}`", culprit.view);
  if (culprit.reading.empty()) return text;
  return fmt::format("{}, which reads `{}`{}", text, plain_sql(culprit.reading, model),
                     culprit.is_null ? " and so is null, not true" : "");
}

std::vector<std::string> notes_on(const Culprit& culprit, const LastRun& run, const ModelSetup& setup) {
  return NoteTaker(culprit, run, setup).take();
}

}  // namespace tidemark::verify
