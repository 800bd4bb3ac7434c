#include "tests/rules/case.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "compiler/source/file_system.h"
#include "compiler/source/text.h"

namespace tidemark::cases {
namespace {

constexpr std::string_view here_mark = " -- here";
constexpr size_t largest_file = 1 << 20;

/// The text under one marker.
struct Section {
  std::string marker;
  std::string text;
};

std::string indent(std::string_view text, size_t width) {
  std::string indented;
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty()) indented += fmt::format("{:{}}{}\n", "", width, line);
  }
  return indented;
}

/// Declares every source that the sections use, with the YAML that they give for it.
std::string declare_sources(const std::vector<Section>& sections) {
  static const RE2 call(R"re(source\(["'](\w+)["'], ["'](\w+)["']\))re");
  std::map<std::string, std::map<std::string, std::string>> sources;
  for (const Section& section : sections) {
    std::string source;
    std::string table;
    re2::StringPiece rest = section.text;
    while (RE2::FindAndConsume(&rest, call, &source, &table)) sources[source].try_emplace(table);
    if (RE2::FullMatch(section.marker, R"(source (\w+)\.(\w+))", &source, &table)) {
      sources[source][table] = section.text;
    }
  }
  std::string yaml = sources.empty() ? "" : "sources:\n";
  for (const auto& [source, tables] : sources) {
    yaml += fmt::format("  - name: {}\n    tables:\n", source);
    for (const auto& [table, entry] : tables)
      yaml += fmt::format("      - name: {}\n{}", table, indent(entry, 8));
  }
  return yaml;
}

/// Takes the `-- here` out of the file that has it, and remembers its place.
void take_mark(Case& test) {
  for (auto& [path, text] : test.files) {
    const size_t at = text.find(here_mark);
    if (at == std::string::npos) continue;
    const std::string_view before = std::string_view(text).substr(0, at);
    test.mark = Mark{path, static_cast<size_t>(std::count(before.begin(), before.end(), '\n')) + 1};
    text.erase(at, here_mark.size());
  }
}

void build_project(Case& test, const std::vector<Section>& sections) {
  static const std::string helpers = read_repository_file("tests/rules/helpers.sql");
  std::string project = "name: cases\nprofile: cases\n";
  for (const auto& [marker, text] : sections) {
    std::string name;
    if (trim(text).empty() || marker.starts_with("source ")) continue;
    if (marker == "project") {
      project += text;
    } else if (marker == "assumes") {
      for (const std::string_view line : split(trim(text), '\n')) test.assumptions.emplace_back(line);
    } else if (RE2::FullMatch(marker, "base (.+)", &name)) {
      test.base_files[name] = text;
    } else if (RE2::FullMatch(marker, "properties (.+)", &name)) {
      test.files["models/" + name + ".yml"] = fmt::format("models:\n  - name: {}\n{}", name, indent(text, 4));
    } else {
      if (test.model_path.empty()) test.model_path = marker;
      test.files[marker] = text;
    }
  }
  std::string model;
  if (!RE2::FullMatch(test.model_path, R"(models/(\w+)\.\w+)", &model)) {
    throw std::runtime_error(test.name + ": the first file is no model");
  }
  project += fmt::format("models:\n  cases:\n    {}:\n      +materialized: incremental\n", model);
  test.files["dbt_project.yml"] = project;
  test.files["macros/helpers.sql"] = helpers;
  test.files.try_emplace("models/sources.yml", declare_sources(sections));
  take_mark(test);
}

void read_header(Case& test, const std::string& header) {
  static const RE2 form(
      R"(=== (fires|advice|silent|proved|unproved)(?: (error|warning))?(?: \+(\S+))? (\w+): .+)");
  std::string verdict;
  std::string severity;
  std::string other_rule;
  if (!RE2::FullMatch(header, form, &verdict, &severity, &other_rule, &test.adapter)) {
    throw std::runtime_error(test.name + ": malformed header");
  }
  if (verdict == "proved") test.status = rules::Status::proved;
  if (verdict == "unproved") test.status = rules::Status::unproved;
  if (verdict == "silent" || test.status)
    test.verdict = test.severity == Severity::advice ? Verdict::absent : Verdict::silent;
  if (verdict == "advice") test.severity = Severity::advice;
  if (!severity.empty()) test.severity = severity == "error" ? Severity::error : Severity::warning;
  if (!other_rule.empty()) test.other_rules.push_back(other_rule);
  if (test.adapter == "none") test.adapter.clear();
}

/// The case made of the code blocks under one heading of a page.
Case read_example(Case test, const std::string& page, std::string_view heading) {
  static const RE2 block(R"((?s)```\w+\n(?:--|#) ([\w/.]+)(?:, on (\w+)|, (before))?\n(.*?)```)");
  const size_t begin = page.find(fmt::format("\n## {}\n", heading));
  test.name = fmt::format("docs/rules/{}.md: {}", test.rule, heading);
  if (begin == std::string::npos) throw std::runtime_error(test.name + ": no such heading");

  const std::string example = page.substr(begin, page.find("\n## ", begin + 1) - begin);
  re2::StringPiece rest = example;
  std::vector<Section> sections;
  std::string path;
  std::string adapter;
  std::string before;
  std::string text;
  while (RE2::FindAndConsume(&rest, block, &path, &adapter, &before, &text)) {
    if (!adapter.empty()) test.adapter = adapter;
    sections.push_back({before.empty() ? path : "base " + path, text});
  }
  build_project(test, sections);
  return test;
}

}  // namespace

std::string read_repository_file(std::string_view path) {
  Result<std::string> text = disk().read(fmt::format("{}/{}", TIDEMARK_ROOT, path), largest_file);
  if (!text) throw std::runtime_error(text.error().message);
  return std::move(*text);
}

std::vector<Case> read_cases(std::string_view rule, Severity severity) {
  const std::string path = fmt::format("tests/rules/cases/{}.txt", rule);
  const std::string text = read_repository_file(path);
  std::vector<Case> cases;
  std::vector<std::vector<Section>> sections;
  size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (line.starts_with("=== ") || cases.empty()) {
      cases.push_back({.name = fmt::format("{}:{}: {}", path, number, line),
                       .rule = std::string(rule),
                       .severity = severity});
      read_header(cases.back(), std::string(line));
      sections.push_back({Section{.marker = "models/model.sql"}});
    } else if (line.starts_with("--- ")) {
      sections.back().push_back({.marker = std::string(line.substr(4))});
    } else {
      sections.back().back().text.append(line).push_back('\n');
    }
  }
  for (size_t i = 0; i < cases.size(); ++i) build_project(cases[i], sections[i]);
  return cases;
}

std::vector<Case> read_examples(std::string_view rule, Severity severity) {
  const std::string page = read_repository_file(fmt::format("docs/rules/{}.md", rule));
  const Case bad{.rule = std::string(rule), .severity = severity, .adapter = "postgres"};
  Case good = bad;
  good.verdict = Verdict::absent;
  return {read_example(bad, page, "Bad"), read_example(good, page, "Good")};
}

}  // namespace tidemark::cases
