#include <fmt/core.h>

#include "cli/html/finding.h"
#include "cli/html/markup.h"
#include "cli/html/page.h"
#include "cli/verify/verify_formats.h"
#include "compiler/source/text.h"

namespace tidemark::cli {
namespace {

using html::badge;
using html::element;
using html::escaped;
using html::prose;
using Names = std::vector<std::string>;

/// A user's own loads can hold any number.
constexpr size_t most_rows = 20;

/// Rows under their columns. Those on which the story turns come first, and stand out.
class RowTable {
 public:
  RowTable(const Names& columns, const Names& decisive) : columns_(columns) {
    Names wanted;
    for (const std::string& name : decisive) wanted.push_back(to_lower(name));
    for (size_t i = 0; i < columns.size(); ++i)
      (contains(wanted, to_lower(columns[i])) ? decisive_ : others_).push_back(i);
  }

  void add(const verify::Row& row, std::string_view kind = "") {
    if (++count_ > most_rows) return;
    rows_ += "<tr>" + element("td", "", kind.empty() ? "" : badge(kind));
    for (const size_t i : decisive_) rows_ += element("td", "decisive", cell(row.at(i)));
    for (const size_t i : others_) rows_ += element("td", "", cell(row.at(i)));
  }

  std::string draw() const {
    if (count_ == 0) return "";
    std::string headings = "<tr><td></td>";
    for (const auto* indexes : {&decisive_, &others_}) {
      for (const size_t i : *indexes) headings += element("th", "", escaped(columns_[i]));
    }
    const std::string rest = count_ > most_rows ? fmt::format("and {} more rows", count_ - most_rows) : "";
    return element("div", "rows", element("table", "", headings + rows_) + rest);
  }

 private:
  static std::string cell(const verify::Cell& value) {
    return value ? escaped(*value) : element("i", "quiet", "NULL");
  }

  const Names& columns_;
  std::vector<size_t> decisive_;
  std::vector<size_t> others_;
  std::string rows_;
  size_t count_ = 0;
};

std::string ending(const verify::Story& story) {
  if (!story.failure.empty()) return element("p", "", "the run fails") + html::code_block(story.failure);
  const verify::Difference& difference = story.difference;
  RowTable table(difference.columns, difference.has(verify::Difference::Kind::stale)
                                         ? difference.stale_columns()
                                         : story.decisive);
  for (const verify::Difference::Line& line : difference.lines) table.add(line.row, name_of(line.kind));
  return element("p", "",
                 fmt::format("the table then has {}, and a full refresh has {}",
                             counted(difference.rows, "row"), difference.full_refresh_rows)) +
         table.draw();
}

std::string timeline(const verify::Story& story) {
  std::string steps;
  for (const verify::Event& event : story.events) {
    RowTable table(event.rows.columns, story.decisive);
    for (const verify::Row& row : event.rows.rows) table.add(row);
    steps += element("li", event.kind == verify::Event::Kind::run ? "run" : "",
                     element("p", "", prose(event.text)) + table.draw());
  }
  return element("ol", "timeline", steps + element("li", "broken", ending(story)));
}

/// The worst story lies open, and the others are folded.
std::string stories(const VerifiedModel& model) {
  if (!model.verdict.story) return "";
  const verify::Story& worst = *model.verdict.story;
  std::string html = element("p", "headline", prose("It " + headline_of(worst))) + timeline(worst);
  if (!worst.why.empty()) html += element("p", "", prose("Why: " + worst.why + "."));
  for (const std::string& note : worst.notes) html += element("p", "", prose("Note: " + note + "."));
  if (!worst.method.empty()) html += element("p", "", prose("Each run " + worst.method + "."));
  html += html::folded("A script that shows it on DuckDB", html::code_block(worst.script));
  for (const verify::Story* other : model.stories()) {
    if (other->scenario != worst.scenario)
      html += html::folded("It also " + headline_of(*other), timeline(*other));
  }
  return html;
}

std::string scenarios(const verify::ModelVerdict& verdict) {
  std::string rows;
  for (const verify::ScenarioResult& result : verdict.scenarios) {
    rows += fmt::format("<tr><td>{}<td>{}<td class=\"wraps\">{}", name_of(result.scenario),
                        badge(name_of(result.outcome)), prose(result.reason));
  }
  return rows.empty() ? "" : element("table", "", rows);
}

std::string findings(const VerifiedModel& model, Positions& positions) {
  const Names predicting = rules_of(model.predictions());
  std::string predictions;
  std::string others;
  for (const Diagnostic& found : model.faults())
    (contains(predicting, found.rule) ? predictions : others) += html::finding(found, positions);
  return html::section("Lint predicts it", predictions) + html::folded("Other findings of lint", others);
}

html::Entry entry_for(const VerifiedModel& model, Positions& positions) {
  const verify::ModelVerdict& verdict = model.verdict;
  html::Entry entry{.name = model.name, .path = model.path, .status = std::string(name_of(verdict.outcome))};
  for (const verify::Story* story : model.stories()) entry.tags.emplace_back(name_of(story->scenario));
  if (verdict.outcome == verify::Outcome::skipped)
    entry.body_html = element("p", "headline", prose("It was not verified: " + verdict.reason)) +
                      element("p", "", prose(verdict.help));
  if (!model.accepted_by.empty())
    entry.body_html += element("p", "", prose("Accepted by " + model.accepted_by + "."));
  entry.body_html += stories(model) + findings(model, positions) +
                     html::section("Assumptions", html::bullets(verdict.story ? verdict.story->premises
                                                                              : verdict.assumptions)) +
                     html::section("Limits", html::bullets(model.limits())) +
                     html::section("Replaced so that it could run", html::bullets(verdict.replaced)) +
                     html::section("Columns that were not compared", html::bullets(verdict.ignored_columns));
  if (verdict.keeps_history)
    entry.body_html += element(
        "p", "", "It keeps old rows on purpose, so rows beyond those of a full refresh are no fault.");
  entry.body_html += html::folded("Scenarios", scenarios(verdict));
  return entry;
}

}  // namespace

std::string as_html(const VerifyReport& report, Positions& positions) {
  html::Page page{.title = "tidemark verify",
                  .headline = std::string(trim(verdict_counts(report, Palette()))),
                  .statuses = {"broken", "skipped", "holds"},
                  .tag_kind = "scenario"};
  const std::string remarks = unread_models_text(report, Palette()) + remarks_on(report, Palette());
  for (const std::string_view line : split(trim(remarks), '\n'))
    page.overview_html += element("p", "", prose(line));
  for (const VerifiedModel* model : report.worst_first())
    page.entries.push_back(entry_for(*model, positions));
  for (const VerifiedModel& model : report.models) {
    if (!model.severity) page.entries.push_back(entry_for(model, positions));
  }
  return html::as_document(page);
}

}  // namespace tidemark::cli
