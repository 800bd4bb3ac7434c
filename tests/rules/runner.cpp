#include "tests/rules/runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <stdexcept>
#include <utility>

#include "compiler/source/text.h"
#include "dialects/registry.h"
#include "rules/check.h"

namespace tidemark::cases {
namespace {

constexpr std::string_view root = "/project";

std::string absolute(std::string_view path) { return fmt::format("{}/{}", root, path); }

std::string path_of(Span span) {
  if (!span) return "nowhere";
  return span.file->is_builtin() ? span.file->path : span.file->path.substr(root.size() + 1);
}

size_t line_at(Span span, uint32_t offset) {
  if (!span) return 0;
  const auto start = span.file->text.begin();
  return static_cast<size_t>(std::count(start, start + offset, '\n')) + 1;
}

bool touches(Span span, const Mark& mark) {
  return path_of(span) == mark.path && line_at(span, span.begin) <= mark.line &&
         mark.line <= line_at(span, span.end);
}

/// The findings that bear on a case: its own rule's, and whatever would fail a run or hide a fault.
std::string describe(const Case& test, const std::vector<Diagnostic>& findings) {
  std::vector<std::string> parts;
  for (const Diagnostic& found : findings) {
    if (found.severity == Severity::advice && !is_one_of(found.rule, {test.rule, "not-analyzed"})) continue;
    parts.push_back(fmt::format("{}[{}] {}:{} ({})", name_of(found.severity), found.rule, path_of(found.span),
                                line_at(found.span, found.span.begin), found.message));
  }
  return parts.empty() ? "nothing" : join(parts, "; ");
}

bool was_read(const rules::ModelReport& report) { return report.is_analyzed || !report.is_incremental; }

/// What the case expects and the report lacks, or nothing.
std::string unmet_expectation(const Case& test, const rules::ModelReport& report) {
  const bool fires = test.verdict == Verdict::fires;
  std::set<std::string> due(test.other_rules.begin(), test.other_rules.end());
  if (fires && test.severity != Severity::advice) due.insert(test.rule);

  std::set<std::string> failing;
  bool is_reported = false;
  bool has_severity = false;
  bool is_placed = false;
  for (const Diagnostic& found : report.diagnostics) {
    if (found.severity != Severity::advice) failing.insert(found.rule);
    if (found.rule != test.rule) continue;
    is_reported = true;
    if (found.severity != test.severity) continue;
    has_severity = true;
    is_placed = is_placed || (test.mark ? touches(found.span, *test.mark) : static_cast<bool>(found.span));
  }

  const bool is_unreadable =
      fires && is_one_of(test.rule, {"template-error", "syntax-error", "not-analyzed"});
  if (fires && !has_severity) return std::string(name_of(test.severity));
  if (failing != due) return fires ? "no other error or warning" : "no error or warning";
  if (test.verdict == Verdict::absent && is_reported) return "no word from the rule";
  if (test.status && report.status != *test.status)
    return fmt::format("the status {}", name_of(*test.status));
  for (const std::string& wanted : test.assumptions) {
    const auto says_it = [&](const std::string& text) { return text.find(wanted) != std::string::npos; };
    if (std::ranges::none_of(report.argument.assumptions, says_it)) return "the assumption: " + wanted;
  }
  if (fires && !is_placed)
    return test.mark ? fmt::format("{}:{}", test.mark->path, test.mark->line) : "a place";
  // Only a model that was read past its fault can have the findings of other rules.
  if ((is_unreadable && test.other_rules.empty()) || test.model_path.ends_with(".py"))
    return report.is_analyzed ? "a model that does not count as analysed" : "";
  // A model that is broken in one of its two renderings need not be analysed further.
  return was_read(report) || (fires && test.rule == "branch-mismatch") ? "" : "an analysed model";
}

Files apply_fix(Files files, const Fix& fix) {
  std::vector<Edit> edits = fix.edits;
  std::stable_sort(edits.begin(), edits.end(),
                   [](const Edit& a, const Edit& b) { return a.span.begin < b.span.begin; });
  for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
    files.at(path_of(edit->span)).replace(edit->span.begin, edit->span.end - edit->span.begin, edit->text);
  }
  return files;
}

size_t count_like(const Diagnostic& finding, const rules::ModelReport& report) {
  const auto is_alike = [&](const Diagnostic& other) {
    return other.rule == finding.rule && other.severity == finding.severity;
  };
  return static_cast<size_t>(std::count_if(report.diagnostics.begin(), report.diagnostics.end(), is_alike));
}

/// Applies each fix on its own. Gives what is wrong with the first that fails, or nothing.
std::string check_fixes(const Case& test, const rules::ModelReport& report) {
  for (const Diagnostic& found : report.diagnostics) {
    if (!found.fix) continue;
    const LoadedProject fixed(apply_fix(test.files, *found.fix), test.adapter);
    const rules::ModelReport after = rules::check_model(fixed.analyzer(), fixed.model_at(test.model_path));
    if (was_read(after) && count_like(found, after) < count_like(found, report)) continue;
    return fmt::format("expected the fix to remove {}, got {}", found.rule,
                       describe(test, after.diagnostics));
  }
  return "";
}

}  // namespace

LoadedProject::LoadedProject(const Files& files, const std::string& adapter) {
  for (const auto& [path, text] : files) files_.put(absolute(path), text);
  const std::chrono::sys_days today = std::chrono::year(2026) / 10 / 20;
  const ProjectOptions options{.project_dir = std::string(root),
                               .working_dir = std::string(root),
                               .adapter = adapter,
                               .now = today + std::chrono::hours(9)};
  Result<std::unique_ptr<Graph>> graph = Graph::load(sources_, options, dialects::adapters());
  if (!graph) throw std::runtime_error(graph.error().message);
  graph_ = std::move(*graph);
  analyzer_ = std::make_unique<Analyzer>(*graph_, ColumnPatterns{});
}

NodeId LoadedProject::model_at(const std::string& path) const {
  return graph_->models_at({absolute(path)}).at(0);
}

std::string run_case(const Case& test) {
  const LoadedProject project(test.files, test.adapter);
  project.graph().read_all_files();
  const std::vector<Error> broken_files = project.graph().file_errors();
  if (!broken_files.empty()) return "a file of the case is broken: " + broken_files.front().message;

  const NodeId model = project.model_at(test.model_path);
  rules::ModelReport report = rules::check_model(project.analyzer(), model);
  std::unique_ptr<LoadedProject> base;
  if (!test.base_files.empty()) {
    Files files = test.base_files;
    files.insert(test.files.begin(), test.files.end());
    base = std::make_unique<LoadedProject>(files, test.adapter);
    const std::optional<Diagnostic> change = rules::check_against_base(
        project.analyzer(), model, base->analyzer(), base->model_at(test.model_path));
    if (change) report.diagnostics.push_back(*change);
  }

  const std::string expected = unmet_expectation(test, report);
  if (!expected.empty())
    return fmt::format("expected {}, got {}", expected, describe(test, report.diagnostics));
  return check_fixes(test, report);
}

}  // namespace tidemark::cases
