#include "verify/inputs/folds.h"

#include <algorithm>

#include "compiler/properties/row_facts.h"
#include "compiler/sql/ast.h"

namespace tidemark::verify {

const Value* fold_behind(const Value* column) {
  const Value* fold = nullptr;
  walk({column}, [&](const Value& value) {
    const bool is_better =
        fold == nullptr ? value.is_aggregate() || value.is_window() : value.is_window() && !fold->is_window();
    if (is_better && value.reads.row) fold = &value;
    return value.kind == Value::Kind::input ? Next::skip : Next::enter;
  });
  return fold;
}

Values rankings_of(const ModelFacts& model) {
  Values rankings;
  for (const Table& table : model.next_run->tables) {
    if (const Value* ranking = deduplication_of(table)) rankings.push_back(ranking);
  }
  return rankings;
}

bool has_cross_join(const Table& select) {
  const auto has_rows = [](const Member* member) {
    return member->table->has_input_rows && !member->table->is_single_row() && member->table->arrays.empty();
  };
  return std::ranges::any_of(select.joins, [&](const Join& join) {
    return join.kind == sql::JoinKind::cross && std::ranges::any_of(join.left, has_rows) &&
           std::ranges::any_of(join.right, has_rows);
  });
}

}  // namespace tidemark::verify
