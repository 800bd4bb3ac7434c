#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/config/severity.h"
#include "rules/status.h"

namespace tidemark::cases {

using engine::name_of;

/// Text by path in the project.
using Files = std::map<std::string, std::string>;

enum class Verdict {
  fires,   ///< The rule is reported, at `Case::severity`.
  silent,  ///< No error or warning, though the rule may advise.
  absent,  ///< No error or warning, and no word from the rule.
};

/// A line that a finding must touch.
struct Mark {
  std::string path;
  size_t line = 0;
};

/// A tiny project, and what one rule should say about one of its models. README.md has the format.
struct Case {
  std::string name;  ///< Where it is written, and its title.
  std::string rule;
  Verdict verdict = Verdict::fires;
  Severity severity = Severity::warning;
  std::vector<std::string> other_rules;  ///< Errors and warnings that are due as well.
  std::optional<Mark> mark;
  std::optional<rules::Status> status;
  std::vector<std::string> assumptions;  ///< A part of each of those that must be printed.

  std::string adapter;
  std::string model_path;
  Files files;
  Files base_files;  ///< Those that differ at the base revision.
};

/// A file of the repository. Throws if it cannot be read.
std::string read_repository_file(std::string_view path);

/// The cases in `tests/rules/cases/RULE.txt`. Throws if one is malformed.
std::vector<Case> read_cases(std::string_view rule, Severity severity);

/// The bad and the good example on a rule's page.
std::vector<Case> read_examples(std::string_view rule, Severity severity);

}  // namespace tidemark::cases
