#pragma once

#include <map>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/bind/binding.h"
#include "compiler/bind/meaning_reader.h"

namespace tidemark {

/// Resolves the names in one rendering, and in the settings and hooks that go with it.
class Binder {
 public:
  /// `first_run` is what an incremental run is compared with, and gives the model's own table its columns.
  Binder(Binding& binding, const Binding* first_run);

  /// `parsed` is the model's SQL, if the caller has parsed it already.
  void bind_model(std::optional<sql::Parsed> parsed = std::nullopt);
  /// An expression from the config over the model's output; null if it cannot be read.
  const Value* bind_setting(const ConfiguredColumn& setting);
  /// The same for a predicate: a select of the rows that it lets the write see. The statement calls the new
  /// rows `source_alias`, if it has them in scope too.
  const Table* bind_predicate(const ConfiguredColumn& predicate, std::string_view source_alias);
  /// A select of the rows that a hook deletes from its first table; null if it cannot be read.
  const Table* bind_deleted_rows(Rendering select);

 private:
  struct CteFrame;

  /// The CTEs that a query can see: the first `count` of a `with`, and those round it.
  struct Ctes {
    CteFrame* frame = nullptr;
    size_t count = 0;
  };

  struct CteFrame {
    const sql::Query* query = nullptr;
    Ctes outer;
    std::unordered_map<std::string_view, size_t> index;
    std::vector<const Table*> tables;
  };

  struct UsingColumn {
    std::string_view name;
    const Member* right = nullptr;
  };

  /// How a bare name that is also an alias in the select list is read.
  enum class Aliases { as_last_resort, unless_shown, unless_aggregate, first };

  struct Scope {
    Table* table = nullptr;
    Scope* outer = nullptr;
    Ctes ctes;
    const sql::Query* query = nullptr;

    Aliases aliases = Aliases::as_last_resort;
    Values items;
    NameIndex alias_index;
    std::vector<bool> is_binding;  ///< For each item: an alias cannot refer to itself.
    size_t visible_items = 0;
    bool is_in_select_list = false;
    size_t outer_reads = 0;  ///< How often its subqueries have read one of its columns.
    std::vector<UsingColumn> using_columns;
    std::vector<Meaning> rolled_up;
  };

  /// The alias of a member that answers to whatever a setting calls it.
  static constexpr std::string_view any_alias = "*";

  Unit& add_unit(const MappedText& text, const std::vector<Unknown>* unknowns, Span origin);
  const Table* bind_over_output(const ConfiguredColumn& setting, std::string_view source_alias,
                                bool is_predicate);

  // bind_query.cpp
  Table& add_table(Table::Kind kind, Range range);
  Site site_at(Range range) const { return {unit_, range}; }
  const Table* bind_query(const sql::Query& query, Ctes ctes, Scope* outer);
  const Table* bind_set_operation(const sql::Query& query, Ctes ctes, Scope* outer);
  const Table* bind_select(const sql::Query& query, Ctes ctes, Scope* outer);
  void bind_clause(const sql::Expr* clause, Clause kind, Scope& scope, const Member* optional = nullptr);
  Condition& add_condition(Table& table, Condition condition);
  const Table* bind_limited(const Table& rows, const sql::Query& query, Ctes ctes, Scope* outer);
  void bind_order_and_limit(Scope& scope);
  void bind_groups(Scope& scope);
  Meaning meaning_of_clauses(Scope& scope);
  const Value* bind_group(const sql::Expr& expr, Scope& scope);
  void bind_items(Scope& scope);
  const Value* bind_item(size_t index, Scope& scope);

  // bind_star.cpp
  static Heading heading_for(const sql::Alias& alias, const Value* value, Site site);
  void bind_star(const sql::SelectItem& item, Scope& scope);
  void expand_star(const OpenStar& star, bool is_bare, Scope& scope);

  // bind_from.cpp
  void bind_from(const sql::FromItem& item, Scope& scope);
  void bind_join(const sql::FromItem& item, Scope& scope);
  const Table* bind_source(const sql::FromItem& item, Scope& scope);
  const Table* bind_opaque(const sql::FromItem& item, Scope& scope);
  const Table* bind_unnest(const sql::FromItem& item, Scope& scope);
  const Table* find_cte(std::string_view name, Ctes ctes);
  const Table* renamed(const Table* table, const std::vector<std::string>& names);
  bool names_own_table(const sql::FromItem& item) const;
  const Input* find_input(const sql::FromItem& item) const;
  const Table* scan_of(const Input& input);
  void add_batch_filter(Table& scan);
  const Table* own_table();
  const Table* add_own_scan(bool is_this);
  void add_inputs(const Rendering& rendering);

  // bind_expression.cpp
  const Value* bind(const sql::Expr& expr, Scope& scope);
  const Value* bind_normal_form(const sql::Expr& expr, Scope& scope);
  MeaningReader meaning_reader(size_t first_bound, Scope& scope);
  const Value* bind_operation(const sql::Expr& expr, Scope& scope);
  const Value* bind_literal(const sql::Expr& expr, Scope& scope);
  const Value* bind_placeholder(const sql::Expr& expr, uint32_t number, Scope& scope);
  const Value* bind_fetched(const Unknown& unknown, Site site);
  const Value* bind_subquery(const sql::Expr& expr, Scope& scope);
  static const Value* add_subquery(const Value* subquery, Scope& scope);

  // bind_name.cpp
  const Value* bind_column(const sql::Expr& expr, Scope& scope);
  const Value* bind_qualified(const sql::Expr& expr, Scope& scope);
  const Value* bind_bare(std::string_view name, Site site, Scope& scope);
  const Value* find_in_scope(std::string_view name, Site site, Scope& scope);
  const Value* find_shown(std::string_view name, Site site, Scope& scope);
  const Value* find_alias(std::string_view name, Scope& scope, bool must_differ);
  const Value* column_of(const Member& member, std::string_view name, Site site);
  const Value* missing(std::string_view name, Site site, const Table* table);
  const Value* max_partition(Site site);

  Binding& binding_;
  const Binding* first_run_;
  const SqlSyntax& syntax_;
  size_t starred_columns_ = 0;
  const Unit* unit_ = nullptr;
  const sql::FromItem* deleted_from_ = nullptr;  ///< The target of the hook's `delete` that is being bound.
  BoundParts bound_;
  std::unordered_set<Meaning> first_run_tests_;
  /// By identifier, in lower case. A hash table would order two refs to one model as its library pleases.
  std::multimap<std::string, const Input*> inputs_;
  std::unordered_map<NodeId, const Table*> scans_;
  std::unordered_map<const Unknown*, const Table*> fetched_;
};

}  // namespace tidemark
