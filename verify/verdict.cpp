#include "verify/verdict.h"

#include <algorithm>
#include <tuple>

namespace tidemark::verify {
namespace {

enum class Likelihood { every_run, every_load, ordinary, rare, only_at_first };

Likelihood likelihood_of(Change change) {
  switch (change) {
    case Change::rerun: return Likelihood::every_run;
    case Change::new_row:
    case Change::same_day:
    case Change::sibling: return Likelihood::every_load;
    case Change::tie:
    case Change::null_key:
    case Change::redelivery: return Likelihood::rare;
    case Change::empty_start: return Likelihood::only_at_first;
    default: return Likelihood::ordinary;
  }
}

/// That of its least likely change. The user's own rows have happened.
Likelihood likelihood_of(const Story& story) {
  if (story.scenario == Scenario::empty_start) return Likelihood::only_at_first;
  Likelihood least = Likelihood::every_run;
  for (const Change change : story.changes) least = std::max(least, likelihood_of(change));
  return least;
}

/// A row that is lost leaves no trace, and one too many may at least fail a test.
int harm_rank(const Story& story) {
  if (!story.failure.empty() || story.difference.has(Difference::Kind::missing)) return 0;
  return story.difference.has(Difference::Kind::stale) ? 1 : 2;
}

}  // namespace

bool Difference::has(Kind kind) const {
  return std::any_of(lines.begin(), lines.end(), [&](const Line& line) { return line.kind == kind; });
}

std::vector<std::string> Difference::stale_columns() const {
  std::vector<std::string> stale;
  for (size_t column = 0; column < columns.size(); ++column) {
    const auto differs = [&](const Line& line, const Line& next) {
      return line.kind == Kind::stale && line.row[column] != next.row[column];
    };
    if (std::adjacent_find(lines.begin(), lines.end(), differs) != lines.end())
      stale.push_back(columns[column]);
  }
  return stale;
}

const Row* Difference::counterpart_of(const Line& line) const {
  if (line.kind == Kind::stale) return &line == &lines.back() ? nullptr : &std::next(&line)->row;
  if (line.kind == Kind::expected) return &line == &lines.front() ? nullptr : &std::prev(&line)->row;
  if (line.kind == Kind::duplicated) return nullptr;
  const Row* best = nullptr;
  size_t most = columns.size() / 2;
  for (const Line& other : lines) {
    if (other.kind != (line.kind == Kind::extra ? Kind::missing : Kind::extra)) continue;
    size_t alike = 0;
    for (size_t column = 0; column < columns.size(); ++column)
      alike += line.row[column] == other.row[column] ? 1 : 0;
    if (alike <= most) continue;
    most = alike;
    best = &other.row;
  }
  return best;
}

std::string Difference::first_wrong_column() const {
  if (const std::vector<std::string> stale = stale_columns(); !stale.empty()) return stale.front();
  const auto extra = std::ranges::find(lines, Kind::extra, &Line::kind);
  const Row* due = extra != lines.end() ? counterpart_of(*extra) : nullptr;
  if (due == nullptr) return "";
  const auto cell = std::ranges::mismatch(*due, extra->row).in1;
  return cell != due->end() ? columns[static_cast<size_t>(cell - due->begin())] : "";
}

bool Story::is_inevitable() const { return likelihood_of(*this) <= Likelihood::every_load; }

bool is_worse(const Story& story, const Story& other) {
  const auto rank = [](const Story& own) {
    return std::tuple(std::max(likelihood_of(own), Likelihood::every_load), harm_rank(own),
                      likelihood_of(own), own.events.size());
  };
  return rank(story) < rank(other);
}

std::string_view name_of(Scenario scenario) {
  switch (scenario) {
    case Scenario::rerun: return "rerun";
    case Scenario::empty_start: return "empty-start";
    case Scenario::new_row: return "new-row";
    case Scenario::update: return "update";
    case Scenario::late_row: return "late-row";
    case Scenario::tie: return "tie";
    case Scenario::null_key: return "null-key";
    case Scenario::duplicate_delivery: return "duplicate-delivery";
    case Scenario::soft_delete: return "soft-delete";
    case Scenario::random: return "random";
    case Scenario::loads: break;
  }
  return "loads";
}

std::string_view name_of(Outcome outcome) {
  switch (outcome) {
    case Outcome::holds: return "holds";
    case Outcome::broken: return "broken";
    case Outcome::limit: return "limit";
    case Outcome::skipped: break;
  }
  return "skipped";
}

std::string_view name_of(Difference::Kind kind) {
  switch (kind) {
    case Difference::Kind::missing: return "missing";
    case Difference::Kind::stale: return "stale";
    case Difference::Kind::expected: return "expected";
    case Difference::Kind::duplicated: return "duplicated";
    case Difference::Kind::extra: break;
  }
  return "extra";
}

}  // namespace tidemark::verify
