#include "cli/output/json_values.h"
#include "cli/verify/verify_formats.h"
#include "compiler/source/json.h"
#include "engine/config/severity.h"

namespace tidemark::cli {
namespace {

Data json_texts(const std::vector<std::string>& texts) { return Data::List(texts.begin(), texts.end()); }

Data json_row(const verify::Row& row) {
  Data::List cells;
  for (const verify::Cell& cell : row) cells.push_back(cell ? Data(*cell) : Data());
  return cells;
}

const char* name_of(verify::Event::Kind kind) {
  switch (kind) {
    case verify::Event::Kind::insert: return "insert";
    case verify::Event::Kind::update: return "update";
    case verify::Event::Kind::remove: return "delete";
    case verify::Event::Kind::load: return "load";
    case verify::Event::Kind::run: break;
  }
  return "run";
}

Data json_event(const verify::Event& event) {
  Data::List rows;
  for (const verify::Row& row : event.rows.rows) rows.push_back(json_row(row));
  return json_object({{"kind", name_of(event.kind)},
                      {"text", event.text},
                      {"columns", json_texts(event.rows.columns)},
                      {"rows", std::move(rows)}});
}

Data json_difference(const verify::Difference& difference) {
  Data::List lines;
  for (const verify::Difference::Line& line : difference.lines) {
    lines.push_back(json_object({{"kind", json_text(name_of(line.kind))}, {"row", json_row(line.row)}}));
  }
  return json_object({{"columns", json_texts(difference.columns)}, {"lines", std::move(lines)}});
}

/// After a failure the counts are null, as a zero would say that the table is right.
void add_ending(Data::Map& entries, const verify::Story& story) {
  const auto count = [&](size_t value) { return story.failure.empty() ? json_number(value) : Data(); };
  entries.push_back({"rows", count(story.difference.rows)});
  entries.push_back({"full_refresh_rows", count(story.difference.full_refresh_rows)});
  entries.push_back({"missing", count(story.difference.missing)});
  entries.push_back({"extra", count(story.difference.extra)});
  entries.push_back({"failure", story.failure});
}

Data json_story(const verify::Story& story) {
  Data::List events;
  for (const verify::Event& event : story.events) events.push_back(json_event(event));
  Data::Map entries = {{"scenario", json_text(name_of(story.scenario))},
                       {"title", story.title},
                       {"events", std::move(events)},
                       {"why", story.why},
                       {"notes", json_texts(story.notes)},
                       {"each_run", story.method},
                       {"assumptions", json_texts(story.premises)}};
  add_ending(entries, story);
  entries.push_back({"difference", story.failure.empty() ? json_difference(story.difference) : Data()});
  entries.push_back({"script", story.script});
  return entries;
}

Data json_scenario(const verify::ScenarioResult& result) {
  Data::Map entries = {{"name", json_text(name_of(result.scenario))},
                       {"outcome", json_text(name_of(result.outcome))},
                       {"reason", result.reason}};
  if (result.story) add_ending(entries, *result.story);
  return entries;
}

Data json_model(const VerifiedModel& model) {
  const verify::ModelVerdict& verdict = model.verdict;
  Data::List scenarios;
  for (const verify::ScenarioResult& result : verdict.scenarios) scenarios.push_back(json_scenario(result));
  return json_object({{"model", model.name},
                      {"path", model.path},
                      {"verdict", json_text(name_of(verdict.outcome))},
                      {"reason", verdict.reason},
                      {"help", verdict.help},
                      {"scenarios", std::move(scenarios)},
                      {"story", verdict.story ? json_story(*verdict.story) : Data()},
                      {"assumptions", json_texts(verdict.assumptions)},
                      {"limits", json_texts(verdict.limits)},
                      {"ignored_columns", json_texts(verdict.ignored_columns)},
                      {"keeps_history", verdict.keeps_history},
                      {"predicted_by", json_texts(rules_of(model.predictions()))},
                      {"lint", json_texts(rules_of(model.faults()))},
                      {"saved_as", model.saved_as},
                      {"replaced", json_texts(verdict.replaced)},
                      {"severity", model.severity ? json_text(engine::name_of(*model.severity)) : Data()},
                      {"accepted_by", model.accepted_by}});
}

}  // namespace

std::string as_json(const VerifyReport& report) {
  Data::List models;
  for (const VerifiedModel& model : report.models) models.push_back(json_model(model));
  const Data counts = json_object({{"incremental", json_number(report.models.size())},
                                   {"holds", json_number(report.count(verify::Outcome::holds))},
                                   {"broken", json_number(report.count(verify::Outcome::broken))},
                                   {"skipped", json_number(report.count(verify::Outcome::skipped))},
                                   {"unread", json_number(report.unread_models)},
                                   {"accepted", json_number(report.count_accepted())}});
  return to_json(json_object({{"version", 1},
                              {"models", std::move(models)},
                              {"summary", counts},
                              {"notes", json_texts(report.notes)}})) +
         "\n";
}

}  // namespace tidemark::cli
