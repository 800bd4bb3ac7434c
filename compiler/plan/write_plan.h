#pragma once

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/adapter/adapter.h"
#include "compiler/render/rendering.h"

namespace tidemark {

/// Thrown where a script would have to hold a guess, or dbt would fail. `compile_model` catches it.
struct Refusal : std::exception {
  enum class Kind { not_known, dbt_fails };
  explicit Refusal(Error cause, Kind kind = Kind::not_known) : error(std::move(cause)), kind(kind) {}
  const char* what() const noexcept override { return error.message.c_str(); }
  Error error;
  Kind kind;
};

using Columns = std::vector<KnownColumn>;

/// What `on_schema_change` does to the table before the rows are written.
struct SchemaChange {
  Columns added;
  Columns dropped;
  Columns retyped;  ///< With their new types.
};

/// What a script needs only for some statements, and is slow or impossible to find out. Each query
/// throws a `Refusal` if its answer is not known.
class ModelQueries {
 public:
  virtual ~ModelQueries() = default;
  /// The columns that the model selects.
  virtual const Columns& selected_columns() = 0;
  /// The table's columns before the run, and once its schema has been changed.
  virtual const Columns& stored_columns() = 0;
  virtual Columns table_columns() = 0;
  /// dbt's `dest_columns`: the table's, or the model's unless `on_schema_change` is `ignore`.
  virtual Columns written_columns() = 0;
  /// The same where their types are not needed, which most often spares reading the models upstream.
  virtual Columns written_names() = 0;
  virtual SchemaChange schema_change() = 0;
  /// Whether the table is known to have other columns than the model selects, once its schema is changed.
  virtual bool columns_differ() = 0;
  /// Whether the project has its own version of one of the adapter's macros.
  virtual bool overrides(std::string_view macro) = 0;
  /// What the project's version of a macro gives. Arguments are as `Graph::call_macro` takes them.
  virtual std::string call(std::string_view macro, const Data::List& arguments) = 0;
  /// Renders Jinja in the model's context.
  virtual std::string render(const std::string& text) = 0;
};

/// Everything that one script does, in no adapter's words.
struct WritePlan {
  enum class Action {
    create_view,
    create_table,   ///< It does not exist.
    replace_table,  ///< It is built anew.
    update_table,   ///< By the incremental strategy, or as a snapshot.
  };
  struct Hook {
    std::string sql;
    bool is_outside_transaction = false;
  };

  const Adapter* adapter = nullptr;
  Action action = Action::create_table;
  bool is_snapshot = false;
  bool creates_schema = false;
  std::string title;
  std::vector<std::string> notes;  ///< What the script assumes or leaves out.
  RelationName relation;
  std::string select;  ///< The model's SQL, with its ephemeral parents.
  Write write;         ///< Of an incremental model.
  std::optional<Batch> batch;
  bool changes_schema = true;  ///< Only the first batch of a run does.
  std::vector<Hook> pre_hooks;
  std::vector<Hook> post_hooks;

  Data settings;    ///< The model's config; read it through `config`.
  Data target;      ///< Jinja's `target`; read it through `profile`.
  Data flags;       ///< `flags:` of `dbt_project.yml`.
  Data properties;  ///< The model's entry in a YAML file.
  ModelQueries* queries = nullptr;

  /// These two refuse a value that depends on something that is not set.
  const Data& config(std::string_view key) const;
  const Data& profile(std::string_view key) const;
  bool has_contract() const { return config("contract")["enforced"].truthy(); }
  /// A value that dbt does not know means `ignore`.
  std::string_view on_schema_change() const;
};

/// Writes a plan as one adapter's script, or throws a `Refusal`.
using Emitter = std::string (*)(const WritePlan& plan);

}  // namespace tidemark
