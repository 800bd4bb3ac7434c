#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "compiler/source/result.h"

namespace tidemark::verify {

/// What the user can do about a skip, where several reasons have the same answer.
namespace help {
constexpr std::string_view own_rows = "give it rows of your own with `--load`";
constexpr std::string_view see_lint = "`tidemark lint` shows the place, and how to make it readable";
constexpr std::string_view use_warehouse = "compare its table with a full refresh on your warehouse";
constexpr std::string_view declare_types =
    "if a column has the wrong type, declare its `data_type` in YAML or run `dbt docs generate`; "
    "or give it rows of your own with `--load`";
constexpr std::string_view move_upstream =
    "if the model filters, joins or groups by it, compute it in a view upstream, whose rows "
    "verify then makes; or compare the table with a full refresh on your warehouse";
}  // namespace help

/// Thrown where going on could give a false verdict. The user sees its reason, and what they can do.
struct Skip : std::runtime_error {
  Skip(const std::string& reason, std::string_view help) : std::runtime_error(reason), help(help) {}
  /// With the error's own help, if it has any.
  explicit Skip(const Error& error, std::string_view other_help = help::use_warehouse)
      : Skip(error.message, error.help.empty() ? other_help : error.help) {}

  std::string help;
};

}  // namespace tidemark::verify
