#include "compiler/properties/coverage.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "compiler/source/placeholder.h"

namespace tidemark {
namespace {

class LimitSearch {
 public:
  explicit LimitSearch(const std::function<bool(const Filter&)>& limits) : limits_(limits) {}

  const Table* unlimited(const Table& table) {
    if (const auto found = answers_.find(&table); found != answers_.end()) return found->second;
    const Table* answer = search(table);
    return answers_[&table] = answer;
  }

 private:
  const Table* search(const Table& table) {
    if (table.kind == Table::Kind::scan) return &table;
    for (const Filter& filter : filters_of(table)) {
      if (filter.condition->table == &table && !filter.is_optional && limits_(filter)) return nullptr;
    }
    for (const Table* branch : table.branches) {
      if (branch->has_input_rows && unlimited(*branch) != nullptr) return unlimited(*branch);
    }
    // A limit on one side of an inner join limits all of it.
    const Table* first = nullptr;
    for (const Member& member : table.members) {
      const bool is_needed = !member.is_optional || member.join == sql::JoinKind::full;
      if (!member.table->has_input_rows || member.join == sql::JoinKind::anti || !is_needed) continue;
      const Table* input = unlimited(*member.table);
      if (input == nullptr) return nullptr;
      if (first == nullptr) first = input;
    }
    return first;
  }

  const std::function<bool(const Filter&)>& limits_;
  std::unordered_map<const Table*, const Table*> answers_;
};

}  // namespace

const Table* unlimited_input(const Table& table, const std::function<bool(const Filter&)>& limits) {
  return LimitSearch(limits).unlimited(table);
}

std::vector<const Condition*> row_conditions(const Table& table) {
  std::vector<const Condition*> conditions;
  std::unordered_set<const Table*> deciding = {&table};
  walk(table, [&](const Table& beneath) {
    if (!deciding.contains(&beneath) || beneath.is_aggregated) return Next::skip;
    for (const Condition& condition : beneath.conditions) {
      if (condition.test != nullptr && condition.optional_member == nullptr) conditions.push_back(&condition);
    }
    deciding.insert(beneath.branches.begin(), beneath.branches.end());
    for (const Member& member : beneath.members) {
      if (!member.is_optional && member.gives_rows()) deciding.insert(member.table);
    }
    return Next::enter;
  });
  return conditions;
}

std::vector<const Table*> deciding_tables(const Table& output) {
  std::vector<const Table*> tables = {&output};
  std::unordered_set<const Table*> seen = {&output};
  for (size_t i = 0; i < tables.size(); ++i) {
    std::vector<const Table*> beneath = tables[i]->branches;
    for (const Member& member : tables[i]->members) {
      if (member.gives_rows() && (!member.is_optional || member.join == sql::JoinKind::full))
        beneath.push_back(member.table);
    }
    for (const Table* table : beneath) {
      if (table->has_input_rows && seen.insert(table).second) tables.push_back(table);
    }
  }
  return tables;
}

bool has_known_columns(const Table& table) {
  return !table.is_open &&
         std::none_of(table.headings.begin(), table.headings.end(), [](const Heading& heading) {
           return heading.name.empty() || find_placeholder(heading.name);
         });
}

}  // namespace tidemark
