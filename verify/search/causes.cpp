#include "verify/search/causes.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "compiler/bind/declared.h"
#include "compiler/bind/predicates.h"
#include "compiler/bind/types.h"
#include "compiler/project/project.h"
#include "compiler/properties/nullability.h"
#include "compiler/properties/window.h"
#include "compiler/source/text.h"
#include "verify/inputs/decisions.h"
#include "verify/inputs/folds.h"
#include "verify/quoted_sql.h"
#include "verify/runs/compare.h"
#include "verify/runs/guards.h"
#include "verify/scenarios/business_time.h"
#include "verify/scenarios/titles.h"

namespace tidemark::verify {
namespace {

bool has_any(const Story& story, std::initializer_list<Change> changes) {
  return std::ranges::find_first_of(story.changes, changes) != story.changes.end();
}

/// Whether the story has such an event for this input after the first run.
bool befalls(const Story& story, const InputTable& table, Event::Kind kind) {
  const auto first_run = std::ranges::find(story.events, Event::Kind::run, &Event::kind);
  return std::any_of(first_run, story.events.end(),
                     [&](const Event& event) { return event.kind == kind && event.input == table.label; });
}

/// Its own load or change time, or else that of the same rows upstream.
std::string clock_of(const InputTable& table) {
  const Column* clock = arrival_time_of(table);
  if (clock != nullptr) return fmt::format("it has the {} `{}`", name_of(clock->role.role), clock->name);
  const std::optional<ArrivalTime>& upstream = table.arrival_upstream;
  return upstream ? fmt::format("they have the {} `{}` upstream", name_of(upstream->role), upstream->name)
                  : "";
}

std::string sign_of_lateness(const InputTable& table, const Schedule& schedule) {
  if (std::string clock = clock_of(table); !clock.empty()) return clock;
  if (schedule.is_run_for_dates()) return "the model can be run for a past date";
  const Duration lookback = schedule.shortest_lookback.value_or(Duration());
  return lookback > Duration() ? "the model's filter looks back " + titles::in_words(lookback) : "";
}

std::string premise(const InputTable& table, std::string_view deed, const Assumption& known,
                    const std::string& sign, std::string_view key) {
  const std::string claim = fmt::format("rows of `{}` {}", table.label, deed);
  if (known.is_declared()) return fmt::format("{} ({})", claim, known.source());
  const std::string& evidence =
      known.basis == Basis::shown && !known.evidence.empty() ? known.evidence : sign;
  return fmt::format("{}{}; if they cannot, declare `{}: false` in its `meta.tidemark`", claim,
                     evidence.empty() ? "" : ", as " + evidence, key);
}

bool is_guessed_date(const Column* column) {
  return column->is_filtered && column->domain->type == ValueType::date && column->format.empty() &&
         column->value != nullptr && !inferred_type(*column->value).is_certain();
}

const Value* missing_stored_column(const ModelFacts& model) {
  for (const Value* column : model.next_run->missing) {
    const bool is_stored =
        column->table != nullptr && column->table->has_stored_rows && !column->table->has_input_rows;
    // Otherwise it is the alias before the column that names nothing.
    if (is_stored &&
        plain_name(column->site.text().substr(column->site.text().rfind('.') + 1)) == column->name)
      return column;
  }
  return nullptr;
}

/// Why the write does not find the stored copy of a row, if its key is the reason.
std::string cause_in_key(const Difference& difference, const ModelFacts& model) {
  const auto copy =
      std::ranges::find(difference.lines, Difference::Kind::duplicated, &Difference::Line::kind);
  if (copy == difference.lines.end() || difference.missing > 0 || !model.updates_by_key()) return "";
  for (const Setting& part : model.key) {
    if (part.value != nullptr && (part.value->reads.clock || part.value->reads.random))
      return fmt::format("each run gives it a new `{}`", part.configured.text);
    const std::optional<size_t> position = position_of(difference.columns, plain_name(part.configured.text));
    if (position && !copy->row[*position])
      return fmt::format("the null in `{}` matches no stored key", part.configured.text);
  }
  return "";
}

/// " at line 3 of `orders.sql`: `and id > 0`"
std::string place_of(Span span) {
  if (!span || span.file->is_builtin()) return "";
  const std::string_view text = span.file->text;
  const auto line = static_cast<size_t>(std::ranges::count(text.substr(0, span.begin), '\n'));
  const std::string quote = cut_short(replace_all(trim(split(text, '\n').at(line)), "`", ""));
  return fmt::format(" at line {} of `{}`{}", line + 1,
                     std::filesystem::path(span.file->path).filename().string(),
                     quote.empty() ? "" : ": `" + quote + "`");
}

std::string place_of(const Site& site) { return place_of(site.written() ? site.written() : site.span()); }

/// A column that a run names, and that the table which should have it lacks.
std::string why_column_is_missing(const Story& story, const Binding& run) {
  const std::string failure = to_lower(story.failure);
  for (const Value* column : run.missing) {
    if (failure.find(column->name) == std::string::npos) continue;
    const std::string place = place_of(column->site);
    if (!place.empty())
      return fmt::format("no table that the query reads there has a column `{}`,{}", column->name, place);
  }
  return "";
}

/// For a config that dbt refuses. Its parts may be set in several files.
std::string why_config_is_refused(const Story& story, const ModelFacts& model) {
  const auto fault = std::ranges::find(model.write.faults, story.failure, &ConfigFault::message);
  if (fault == model.write.faults.end() || fault->setting.empty()) return "";
  const bool is_set = model.config()[fault->setting].truthy();
  const std::string contract =
      fault->setting == "on_schema_change" && model.config()["contract"]["enforced"].truthy()
          ? place_of(model.span_of("contract"))
          : "";
  return fmt::format("`{}` is {}{}", fault->setting,
                     is_set ? "set" + place_of(model.span_of(fault->setting)) : "not set",
                     contract.empty() ? "" : ", and its contract is set" + contract);
}

std::string why_first_run_fails(const Story& story, const ModelFacts& model) {
  const Binding& run = *model.first_run;
  if (run.own_table != nullptr)
    return "no `is_incremental()` guards the read of its own table" + place_of(run.own_table_read);
  if (is_emptied_by_hook(story.failure, model))
    return "no `is_incremental()` guards the `delete` of its pre-hook" + place_of(model.span_of("pre_hook"));
  return why_column_is_missing(story, run);
}

/// Null if the select fails before the write can.
const Setting* missing_part_of_key(const ModelFacts& model) {
  const auto part = std::ranges::find_if(model.key, [](const Setting& each) {
    return each.value != nullptr && each.value->kind == Value::Kind::missing;
  });
  return part != model.key.end() && model.next_run->missing.empty() ? &*part : nullptr;
}

std::string why_key_is_missing(const Setting& part, const ModelFacts& model) {
  constexpr size_t most_named = 8;
  std::vector<std::string> names;
  for (const Heading& heading : model.output->headings) names.emplace_back(heading.written);
  if (names.size() > most_named) {
    names.resize(most_named);
    names.emplace_back("…");
  }
  return fmt::format("its `unique_key` has `{}`, but its last select gives only `{}`", part.configured.text,
                     join(names, ", "));
}

/// dbt reads a model's config while `is_incremental()` is false, so what is set under it is never set.
std::string note_on_lost_hook(const ModelFacts& model) {
  const Result<Span> code = model.graph->project().code(model.node->id);
  const Span test = model.resolved->incremental_test;
  if (!code || test.file != code->file) return "";
  const std::string_view text = code->file->text;
  for (const std::string_view setting : {"pre_hook", "post_hook"}) {
    const size_t at = text.find(setting, test.end);
    if (at == std::string_view::npos || !model.config()[setting].items().empty()) continue;
    const std::string_view before = text.substr(0, at);
    const size_t comment = before.rfind("{#");
    if (comment != std::string_view::npos && before.find("#}", comment) == std::string_view::npos) continue;
    if (trim(text.substr(at + setting.size())).starts_with('='))
      return fmt::format(
          "its `{}` never runs: it is set under `is_incremental()`, which is false while dbt reads the "
          "config",
          setting);
  }
  return "";
}

std::string note_on_hashed_key(const Setting& part, const Inputs& inputs) {
  bool is_hashed = false;
  walk({part.value}, [&](const Value& value) {
    is_hashed |= is_fingerprint(value);
    return inputs.column_at(value) != nullptr ? Next::skip : Next::enter;
  });
  const InputColumns sources = inputs.feeding({part.value});
  if (!is_hashed || sources.empty()) return "";
  return fmt::format("the table's `{}` is a hash, made from the input's {}", part.configured.text,
                     titles::few_of(sources));
}

std::string origin_of_null(const Value& value, const Inputs& inputs) {
  const Value* cause = null_cause_of(value);
  if (cause == nullptr) return "";
  if (cause->is(sql::ExprKind::null)) return " as the model selects `null` for it";
  if (!cause->may_be_unmatched)
    return fmt::format(" as it comes from `{}`", shortest_sql(cause->site, inputs.chain().model()));
  const InputColumns sources = inputs.feeding({cause});
  return fmt::format(" as no row of {} meets all the conditions of its outer join",
                     sources.size() == 1 ? "`" + sources.front()->table->label + "`" : "the joined table");
}

bool is_null_in_copy(std::string_view column, const Difference& difference) {
  const std::optional<size_t> position = position_of(difference.columns, column);
  return position && std::ranges::any_of(difference.lines, [&](const Difference::Line& line) {
           return line.kind == Difference::Kind::duplicated && !line.row[*position];
         });
}

std::string note_on_null_key(const Setting& part, const Difference& difference, const Inputs& inputs) {
  if (part.value == nullptr) return "";
  if (is_null_in_copy(plain_name(part.configured.text), difference))
    return fmt::format("`{}` is null{}, and in a key a null equals nothing, not even another null",
                       part.configured.text, origin_of_null(*part.value, inputs));
  if (part.value->kind != Value::Kind::expression || nulls_of(*part.value) != Nulls::possible) return "";
  for (const Value* column : columns_in(*part.value)) {
    if (is_null_in_copy(column->name, difference))
      return fmt::format("`{}` is null, and so is the whole key, which then equals no stored one",
                         column->name);
  }
  return "";
}

/// The filter may be under a second condition, such as a var that is not set.
std::string note_on_idle_test(const ModelFacts& model) {
  const Span test = model.next_run->rendering.incremental_test;
  if (!test || model.next_run->rendering.sql.text != model.first_run->rendering.sql.text ||
      !model.deletions().empty() || !note_on_lost_hook(model).empty())
    return "";
  return "an incremental run has the same select as the first, in spite of the test" + place_of(test);
}

/// A model that has no trace of being incremental may not be meant to be.
std::string note_on_materialization(const ModelFacts& model) {
  const Span setting = model.span_of("materialized");
  if (!setting || setting.file == model.resolved->config_call.file || model.resolved->incremental_test)
    return "";
  return fmt::format("`{}` makes it incremental, and its SQL never asks `is_incremental()`",
                     std::filesystem::path(setting.file->path).filename().string());
}

}  // namespace

std::vector<std::string> notes_on_config(const Story& story, const Inputs& inputs) {
  const ModelFacts& model = inputs.chain().model();
  if (!story.failure.empty()) return {};
  std::vector<std::string> notes = {note_on_lost_hook(model), note_on_materialization(model),
                                    note_on_idle_test(model)};
  for (const ConfigFault& fault : model.write.faults) {
    if (fault.setting == "unique_key" && model.key.empty()) notes.push_back(fault.message);
  }
  std::string null_part;
  for (const Setting& part : model.updates_by_key() ? model.key : std::vector<Setting>()) {
    notes.push_back(note_on_hashed_key(part, inputs));
    if (null_part.empty()) null_part = note_on_null_key(part, story.difference, inputs);
  }
  notes.push_back(null_part);
  std::erase(notes, "");
  return notes;
}

std::string why_template_fails(const RenderFault& fault) {
  const std::string place = place_of(fault.inside.empty() ? fault.error.span : fault.inside.front().span);
  const bool has_comment = place.find("--") != std::string::npos;
  return "its Jinja fails" + place + (has_comment ? "; to Jinja, `--` starts no comment" : "");
}

std::string why_invalid(const Binding& run) {
  if (!run.syntax_fault) return "";
  return "the SQL of that run is invalid" + place_of(Site{&run.units.front(), run.syntax_fault->range});
}

std::string cause_of_failure(const ModelFacts& model, bool is_first_run) {
  if (is_first_run) {
    return model.first_run->own_table != nullptr ? "its first run reads its own table, which is not there yet"
                                                 : "it is first built";
  }
  if (const Value* column = missing_stored_column(model))
    return fmt::format("an incremental run reads `{}` from its table, which has no such column",
                       column->name);
  if (const Setting* part = missing_part_of_key(model))
    return fmt::format("it matches rows by `{}`, which is not one of its columns", part->configured.text);
  if (const ConfiguredColumn* column = unknown_update_column(model))
    return fmt::format("its merge updates `{}`, which is not one of its columns", column->text);
  return "it runs incrementally";
}

std::string why_of_failure(const Story& story, const ModelFacts& model) {
  const bool is_first_run = std::ranges::count(story.events, Event::Kind::run, &Event::kind) == 1;
  const Binding& run = is_first_run ? *model.first_run : *model.next_run;
  if (std::string why = why_config_is_refused(story, model); !why.empty()) return why;
  if (run.is_invalid()) return why_invalid(run);
  if (is_first_run) return why_first_run_fails(story, model);
  if (const Setting* part = missing_part_of_key(model)) return why_key_is_missing(*part, model);
  const Value* column = missing_stored_column(model);
  if (column == nullptr || story.title != cause_of_failure(model, /*is_first_run=*/false))
    return why_column_is_missing(story, run);
  return fmt::format(
      "the model selects no column called `{}`, so the engine looks for that name outside `{{{{ this }}}}`",
      column->name);
}

bool outlives_window(const Story& story, const ModelFacts& model) {
  const auto is_kept = [](const Difference::Line& line) { return line.kind == Difference::Kind::extra; };
  const auto is_on_every_run = [](const Slice& slice) { return !slice.condition().is_incremental_only; };
  return story.failure.empty() && story.is_inevitable() &&
         std::ranges::all_of(story.difference.lines, is_kept) &&
         std::ranges::any_of(model.slices, is_on_every_run);
}

std::string hidden_cause(const Story& story, const Inputs& inputs) {
  const ModelFacts& model = inputs.chain().model();
  if (!story.failure.empty() || story.scenario == Scenario::null_key) return "";
  if (std::string cause = cause_in_key(story.difference, model); !cause.empty()) return cause;
  for (const Table& table : model.rebuild->tables) {
    const double limit = table.limit != nullptr ? number_of(*table.limit).value_or(0) : 0;
    if (limit > 1 && limit == static_cast<double>(story.difference.full_refresh_rows) &&
        story.difference.extra > 0)
      return fmt::format("a full refresh stops at its `limit {}`", story.difference.full_refresh_rows);
  }
  if (!story.is_inevitable()) return "";
  for (const Window* window : windows_of(model)) {
    const Reads reads = underlying(*window->input).reads;
    // An input that a model stamped when it was built keeps that time.
    if (!inputs.feeding({window->input}).empty()) continue;
    if (reads.clock && !reads.row && story.difference.missing > 0)
      return fmt::format("its filter looks at `{}`, which is the time of the run", describe(*window->input));
  }
  // The run has loaded something, so it is the pairs with old rows that it lacks.
  const Difference& difference = story.difference;
  if (story.changes == std::vector{Change::new_row} && difference.extra == 0 && difference.rows > 1 &&
      !model.slices.empty() && std::ranges::any_of(model.next_run->tables, has_cross_join))
    return "a cross join pairs it with old rows that the filter leaves out";
  return "";
}

std::vector<std::string> premises_of(const Story& story, const Inputs& inputs, const Schedule& schedule) {
  std::vector<std::string> premises;
  for (const InputTable& table : inputs.tables) {
    if (has_any(story, {Change::late_row, Change::late_sibling}) && table.is_watched &&
        has_business_time(&table) && befalls(story, table, Event::Kind::insert))
      premises.push_back(premise(table, "can come late", table.rows_come_late,
                                 sign_of_lateness(table, schedule), "rows_come_late"));
    if (befalls(story, table, Event::Kind::update))
      premises.push_back(premise(table, "can change", table.rows_change, clock_of(table), "rows_change"));
    const Column* clock = arrival_time_of(table);
    if (has_any(story, {Change::joined_row}) && !table.is_watched && clock != nullptr &&
        befalls(story, table, Event::Kind::insert)) {
      premises.push_back(
          fmt::format("a row of `{}` can come after the row that it is joined to, as {} of its own",
                      table.label, clock_of(table)));
    }
    const auto date = std::ranges::find_if(table.columns, is_guessed_date);
    if (has_any(story, {Change::same_day}) && date != table.columns.end() &&
        befalls(story, table, Event::Kind::insert)) {
      premises.push_back(fmt::format("`{}.{}` has no time of day; if it has, declare its `data_type`",
                                     table.label, (*date)->name));
    }
  }
  if (has_any(story, {Change::unmatched_row}))
    premises.emplace_back(
        "its outer join can find no row; if it always finds one, say so with a `relationships` test");
  return premises;
}

}  // namespace tidemark::verify
