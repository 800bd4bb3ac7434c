#include "verify/runs/model_warehouse.h"

#include <fmt/core.h>

#include "compiler/plan/certainty.h"
#include "compiler/source/text.h"

namespace tidemark::verify {

bool ModelWarehouse::send(const std::string& script, bool is_due) {
  const std::string needed = setup_.side_statements.needed_in(script);
  if (trim(needed).empty()) return true;
  // All batches and pre-hooks are rendered before any of them runs.
  const bool is_in_order =
      is_due && !setup_.model.write.is_microbatch && setup_.model.config()["pre_hook"].items().size() < 2;
  if (!is_in_order || find_guess(needed)) return false;
  const Result<Statements> statements =
      setup_.emulation.statements(needed, setup_.emulation.database_of(setup_.model.resolved->relation));
  has_sent_ = true;
  return statements && !database_.attempt(*statements);
}

void ModelWarehouse::trim_hook(Rendering& hook) const {
  const bool has_statements = !trim(hook.sql.text).empty();
  hook.sql = {setup_.side_statements.needed_in(hook.sql.text, hook.unknowns)};
  // What the template guessed on its way to a comment or a grant changes no row either.
  if (has_statements && trim(hook.sql.text).empty()) hook.assumed.clear();
}

/// Most such copies of dbt's materialization change how a table is swapped or described.
bool ModelWarehouse::does_without_materialization(std::string_view source) {
  std::string code;
  for (const std::string_view line : split(source, '\n'))
    code += to_lower(line.substr(0, line.find("--"))) + " ";
  const auto has = [&](std::string_view text) { return code.find(text) != std::string::npos; };
  setup_.has_plain_materialization =
      has("get_incremental_strategy_macro") && !has("delete ") && !has("update ") && !has("merge ");
  return setup_.has_plain_materialization;
}

std::string ModelWarehouse::plain_create(const std::string& table, bool is_temporary,
                                         const std::string& select) {
  setup_.has_plain_create = true;
  return fmt::format("create or replace {}table {} as\n{}", is_temporary ? "temporary " : "", table, select);
}

}  // namespace tidemark::verify
