#include <algorithm>
#include <set>

#include "compiler/assumptions/declarations.h"
#include "compiler/assumptions/pseudo_columns.h"
#include "compiler/properties/certain_columns.h"
#include "compiler/source/placeholder.h"
#include "compiler/source/text.h"
#include "rules/evidence.h"

namespace tidemark::rules {
namespace {

std::string way_out(const Table& table, std::string_view name, std::string otherwise) {
  std::vector<std::string> names;
  for (const Heading& heading : table.headings) {
    if (underlying(*table.column(heading)).name == name)
      return fmt::format("it is called `{}` there", heading.name);
    names.emplace_back(heading.name);
  }
  const std::string closest = closest_name(name, names);
  return closest.empty() ? std::move(otherwise) : fmt::format("did you mean `{}`?", closest);
}

void check_setting(const ModelFacts& model, std::string_view setting, const ConfiguredColumn& configured,
                   std::string_view name, Reporter& reporter) {
  const bool is_at_fault = std::any_of(model.write.faults.begin(), model.write.faults.end(),
                                       [&](const ConfigFault& fault) { return fault.setting == setting; });
  if (is_at_fault || name.empty() || may_be_pseudo_column(name) || find_placeholder(name) ||
      model.output->column(name) != nullptr)
    return;
  reporter
      .report(configured.span, fmt::format("`{}` names `{}`, which the model does not select", setting, name))
      .label("no such column in the output")
      .note(setting == "partition_by" ? "the table cannot be created"
                                      : "the first run passes; every later run fails")
      .help(way_out(*model.output, name, "select it, or correct the name"));
}

void check_settings(const ModelFacts& model, std::string_view setting, const std::vector<Setting>& parts,
                    Reporter& reporter) {
  for (const Setting& part : parts) {
    if (part.value != nullptr && part.value->kind == Value::Kind::missing)
      check_setting(model, setting, part.configured, part.value->name, reporter);
  }
}

void check_config(const ModelFacts& model, Reporter& reporter) {
  if (model.write.reads_key) check_settings(model, "unique_key", model.key, reporter);
  check_settings(model, "partition_by", model.partitions, reporter);
  for (const ConfiguredColumn& column : model.write.update_columns) {
    check_setting(model, "merge_update_columns", column, plain_name(column.text), reporter);
  }
  const std::string event_time = plain_name(model.config()["event_time"].string());
  if (model.write.is_microbatch && model.write.effect == WriteEffect::replaces_window &&
      event_time.find('(') == std::string::npos) {
    check_setting(model, "event_time", {event_time, model.span_of("event_time")}, event_time, reporter);
  }
}

bool fails_first_run(const ModelFacts& model, std::string_view name) {
  return std::ranges::count(model.first_run->missing, name, &Value::name) > 0;
}

/// The `o` of `o.id`, which is looked for as a column only because no table has that alias.
bool is_qualifier(const Value& value) {
  return to_lower(value.site.text()).starts_with(fmt::format("{}.", value.name));
}

void report_qualifier(const Value& value, Reporter& reporter) {
  reporter.report(value.site, fmt::format("nothing is called `{}` in this part of the query", value.name))
      .label("no such table or column")
      .note("the first run passes; every later run fails")
      .help("use the alias of a table that this `select` reads, or leave the alias out");
}

void report_column(const ModelFacts& model, const Value& value, Reporter& reporter) {
  const Table& table = *value.table;
  Finding finding =
      reporter
          .report(value.site,
                  table.is_this
                      ? fmt::format("the model's own table has no column `{}`", value.name)
                      : fmt::format("the filter reads `{}`, which its input does not have", value.name))
          .label(table.is_this ? "the model does not select this" : "no such column")
          .note(table.is_this ? "the engine fails, or takes the name from the outer query and compares "
                                "each row with itself"
                : fails_first_run(model, value.name) ? "every run fails"
                                                     : "the first run passes; every later run fails");
  const std::string other_name = way_out(table, value.name, "");
  if (!other_name.empty()) {
    finding.help(other_name);
  } else if (table.is_this) {
    finding.help("correct the name; or select it in the model").then_refresh(model);
  } else {
    finding.help("select it upstream, or correct the name");
  }
}

void check_filter(const ModelFacts& model, Reporter& reporter) {
  Values tests;
  for (const Condition* condition : model.next_run->conditions) {
    if (!condition->is_incremental_only || condition->test == nullptr) continue;
    for (const Window& window : windows_of(*condition)) tests.push_back(&filtered_column(window));
    if (condition->test->reads.stored) tests.push_back(condition->test);
  }
  std::set<std::string_view> reported;
  walk(tests, [&](const Value& value) {
    if (value.kind != Value::Kind::missing)
      return value.kind == Value::Kind::input ? Next::skip : Next::enter;
    const bool is_needed = value.reads.stored || contains(tests, &value);
    if (!is_needed || value.table == nullptr || !has_certain_columns(*value.table) ||
        may_be_pseudo_column(value.name) || !reported.insert(value.name).second)
      return Next::skip;
    if (is_qualifier(value)) {
      report_qualifier(value, reporter);
    } else {
      report_column(model, value, reporter);
    }
    return Next::skip;
  });
}

void check(const ModelFacts& model, Reporter& reporter) {
  if (has_certain_columns(*model.output)) check_config(model, reporter);
  if (!model.next_run->missing.empty()) check_filter(model, reporter);
}

}  // namespace

Rule unknown_column() {
  return {.info = {.name = "unknown-column",
                   .severity = Severity::error,
                   .summary = "A column that the run needs is not there.",
                   .next_step = "select the column, or correct its name"},
          .check = check};
}

}  // namespace tidemark::rules
