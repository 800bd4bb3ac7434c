// The values that the SQL and the tests name: rows must pass the filters to prove anything.

#include <algorithm>
#include <cmath>

#include "compiler/adapter/batch_time.h"
#include "compiler/bind/calls.h"
#include "compiler/source/text.h"
#include "verify/inputs/passes.h"

namespace tidemark::verify {
namespace {

using sql::ExprKind;

/// Beyond this a double is no longer a whole number exactly.
constexpr double largest_bound = 1e15;
constexpr int64_t large_dividend = 10000;

/// `0xab01` as a text that DuckDB casts to those bytes.
std::string blob_text(std::string_view hex) {
  std::string text;
  for (size_t i = 2; i < hex.size(); i += 2) text += "\\x" + std::string(hex.substr(i, 2));
  return text;
}

std::optional<std::string> literal_of(const Value& value) {
  const Value& inner = within_model(value);
  if (inner.placeholder != nullptr) return std::nullopt;
  if (inner.is(ExprKind::cast) ||
      (function_of(inner).has(Function::Trait::respells) && inner.args.size() == 1)) {
    const std::optional<std::string> text = literal_of(*inner.args[0]);
    if (text && inner.is_call("lower")) return to_lower(*text);
    return text && inner.is_call("upper") ? to_upper(*text) : text;
  }
  if (inner.is(ExprKind::number) && inner.expr->name.starts_with("0x")) return blob_text(inner.expr->name);
  const bool is_literal =
      inner.is(ExprKind::string) || inner.is(ExprKind::number) || inner.is(ExprKind::boolean);
  return is_literal ? std::optional(inner.expr->name) : std::nullopt;
}

bool is_match(const Value& test) {
  return test.is(ExprKind::arithmetic) && is_one_of(test.expr->name, {"like", "ilike"});
}

/// A test of one value against literals.
struct Probe {
  const Value* subject = nullptr;
  std::vector<std::string> literals;
  bool is_mirrored = false;
};

std::optional<Probe> probe_in(const Value& test) {
  const bool compares = test.is(ExprKind::compare) || test.is(ExprKind::in_list) ||
                        is_call_with(test, Function::Trait::null_if_equal) || is_match(test);
  if (!compares || test.args.size() < 2) return std::nullopt;
  Probe probe{.is_mirrored = test.is(ExprKind::compare) && literal_of(*test.args[0]).has_value()};
  probe.subject = test.args[probe.is_mirrored ? 1 : 0];
  for (const Value* arg : test.args) {
    std::optional<std::string> text = arg != probe.subject ? literal_of(*arg) : std::nullopt;
    if (text) probe.literals.push_back(is_match(test) ? replace_all(*text, "%", "") : *text);
  }
  return probe.literals.empty() ? std::nullopt : std::optional(probe);
}

class LiteralReader {
 public:
  explicit LiteralReader(Inputs& inputs) : inputs_(inputs) {}

  /// Asks for values with which `test` comes out as `is_true`.
  void satisfy(const Value& test, bool is_true) {
    const Value& inner = underlying_in_chain(test);
    if (inner.is(ExprKind::negation)) return satisfy(*inner.args[0], !is_true);
    if (inner.is(ExprKind::all_of) || inner.is(ExprKind::any_of)) return satisfy_parts(inner, is_true);
    if (inner.is(ExprKind::is_null)) {
      if (is_true && !may_be_unmatched(*inner.args[0])) want(*inner.args[0], {std::nullopt});
    } else if (const std::optional<Probe> probe = probe_in(inner);
               probe && !is_call_with(inner, Function::Trait::null_if_equal)) {
      satisfy_probe(inner, *probe, is_true);
    } else {
      want(inner, {is_true ? "true" : "false"});
    }
  }

  void note_mentions(const Value& value) {
    if (std::optional<Probe> probe = probe_in(value)) {
      // `total > 50` is only true of a value beyond the one that it names.
      const bool is_strict =
          value.is(ExprKind::compare) && value.expr->name == (probe->is_mirrored ? "<" : ">");
      const std::optional<double> bound =
          is_strict ? number_of(*value.args[probe->is_mirrored ? 0 : 1]) : std::nullopt;
      if (bound && std::abs(*bound) < largest_bound)
        probe->literals.insert(probe->literals.begin(),
                               std::to_string(static_cast<int64_t>(std::floor(*bound)) + 1));
      for (Domain* domain : domains_of(*probe->subject)) {
        for (const std::string& text : probe->literals) {
          if (!contains(domain->mentioned, text)) domain->mentioned.push_back(text);
        }
      }
    }
    if (value.args.size() < 2 || !function_of(value).has(Function::Trait::splits)) return;
    for (Domain* domain : domains_of(*value.args[0]))
      domain->separator = literal_of(*value.args[1]).value_or("");
  }

  /// `count(case when kind = 'view' …)` shows a fault only in rows that it counts.
  void favour_counted(const Values& values) {
    Values arguments;
    for (const Value* value : values) {
      if (value->is_aggregate()) arguments.insert(arguments.end(), value->args.begin(), value->args.end());
    }
    std::vector<Domain*> counted;
    walk(arguments, [&](const Value& part) {
      const bool is_equality =
          part.is(ExprKind::in_list) || (part.is(ExprKind::compare) && part.expr->name == "=");
      const std::optional<Probe> probe = is_equality ? probe_in(part) : std::nullopt;
      for (Domain* domain : probe ? domains_of(*probe->subject) : std::vector<Domain*>()) {
        if (domain->wanted.empty() && domain->columns.size() == 1) counted.push_back(domain);
        if (contains(counted, domain)) domain->wanted.emplace_back(probe->literals.front());
      }
      return part.kind == Value::Kind::expression ? Next::enter : Next::skip;
    });
  }

  /// A number whose type is a guess is whole, and some engines then round a small quotient down to zero,
  /// which would hide any fault in what is computed from it.
  void favour_large_dividend(const Value& value) {
    if (!value.is(ExprKind::arithmetic) || value.expr->name != "/" || !value.args.back()->reads.row) return;
    const InputColumns divisors = inputs_.feeding({value.args.back()});
    for (Column* column : inputs_.feeding({value.args.front()})) {
      Domain& domain = *column->domain;
      if (column->type == "bigint" && !contains(divisors, column) && !domain.least && !domain.most)
        domain.least = large_dividend;
    }
  }

  void note_tests(const Table& rows, NodeId node) {
    for (const ColumnProperties& tested : inputs_.chain().graph().properties(node).columns) {
      const Value* value =
          !tested.accepted_values.empty() || tested.has_parent ? rows.column(tested.name) : nullptr;
      if (value == nullptr) continue;
      for (Domain* domain : domains_of(*value)) {
        domain->has_parent |= tested.has_parent;
        if (domain->accepted.empty()) domain->accepted = tested.accepted_values;
      }
    }
  }

 private:
  /// A flag that a view computes, such as `status = 'paid' as is_paid`, stands for its test.
  const Value& underlying_in_chain(const Value& value) const {
    const Value* at = &value;
    while (at->is_column() && at->target != nullptr && !at->reads.stored && inputs_.column_at(*at) == nullptr)
      at = at->target;
    return *at;
  }

  static bool may_be_unmatched(const Value& value) {
    return value.member != nullptr && value.member->is_optional;
  }

  void satisfy_parts(const Value& test, bool is_true) {
    const bool needs_all = test.is(ExprKind::all_of) == is_true;
    if (needs_all) {
      for (const Value* part : test.args) satisfy(*part, is_true);
      return;
    }
    // A window is the way by which rows are meant to pass, and a null is the exception.
    if (test.reads.stored || test.reads.clock) return;
    const auto is_ordinary = [](const Value* part) {
      return !part->is(ExprKind::is_null) && part->reads.row;
    };
    const auto part = std::find_if(test.args.begin(), test.args.end(), is_ordinary);
    if (part != test.args.end()) satisfy(**part, is_true);
  }

  void satisfy_probe(const Value& test, const Probe& probe, bool is_true) {
    const std::string& op = test.is(ExprKind::compare) ? test.expr->name : "=";
    if (is_true) fix_time(probe, op);
    if (op == "=" || op == "<>") {
      const std::string& first = probe.literals.front();
      if ((op == "=") == is_true) {
        want(*probe.subject, {probe.literals.begin(), probe.literals.end()});
      } else if (first == "true" || first == "false") {
        want(*probe.subject, {first == "true" ? "false" : "true"});
      }
      return;
    }
    const std::optional<double> limit = number_of(*test.args[probe.is_mirrored ? 0 : 1]);
    if (!limit || std::abs(*limit) > largest_bound) return;
    const bool is_lower = (op.starts_with('>') != probe.is_mirrored) == is_true;
    const bool is_inclusive = op.ends_with('=') == is_true;
    for (Domain* domain : domains_of(*probe.subject)) {
      if (is_lower) {
        const auto least = static_cast<int64_t>(is_inclusive ? std::ceil(*limit) : std::floor(*limit) + 1);
        domain->least = std::max(domain->least.value_or(least), least);
      } else {
        const auto most = static_cast<int64_t>(is_inclusive ? std::floor(*limit) : std::ceil(*limit) - 1);
        domain->most = std::min(domain->most.value_or(most), most);
      }
    }
  }

  /// No ordinary time passes `valid_to = '9999-12-31'` or `valid_to >= '3000-01-01'`.
  void fix_time(const Probe& probe, std::string_view op) {
    const std::string& text = probe.literals.front();
    const bool is_far_ahead = text >= "2100" && op == (probe.is_mirrored ? "<=" : ">=");
    const bool is_marker = text >= "2100" || text < "1971";
    if (!parse_time(text) || !is_marker || (op != "=" && !is_far_ahead) || probe.subject->reads.stored)
      return;
    for (Column* column : inputs_.passed_on_by(*probe.subject, Inputs::Through::conversions)) {
      if (!column->is_time() || column->is_filtered || column->domain->columns.size() > 1) continue;
      column->fixed_time = text;
      column->domain->wanted = {std::nullopt};
    }
  }

  void want(const Value& subject, const std::vector<Cell>& values) {
    if (subject.reads.stored) return;
    for (const Column* column : inputs_.passed_on_by(subject, Inputs::Through::conversions)) {
      const bool fits = !column->is_time() || !values.front();
      if (fits && column->domain->wanted.empty()) column->domain->wanted = values;
    }
  }

  std::vector<Domain*> domains_of(const Value& value) const {
    std::vector<Domain*> domains;
    for (const Column* column : inputs_.passed_on_by(value, Inputs::Through::conversions)) {
      if (!column->is_time()) domains.push_back(column->domain);
    }
    return domains;
  }

  Inputs& inputs_;
};

}  // namespace

void gather_literals(Inputs& inputs) {
  LiteralReader reader(inputs);
  for (const Binding* binding : inputs.chain().bindings()) {
    // What a hook deletes is not what rows must look like.
    if (binding->output == nullptr) continue;
    for (const Condition* condition : binding->conditions) {
      if (condition->test != nullptr) reader.satisfy(*condition->test, true);
    }
    reader.note_tests(*binding->output, binding->model);
  }
  // Ordinary rows outlast a hook that deletes the inactive ones.
  for (const Deletion& deletion : inputs.chain().model().deletions()) {
    if (deletion.rows != nullptr && deletion.rows->conditions.size() == 1 &&
        deletion.rows->conditions.front().test != nullptr)
      reader.satisfy(*deletion.rows->conditions.front().test, false);
  }
  for (const InputTable& table : inputs.tables) {
    if (table.scan->node) reader.note_tests(*table.scan, *table.scan->node);
  }
  const Values values = inputs.chain().values();
  for (const Value* value : values) reader.note_mentions(*value);
  for (const Value* value : values) reader.favour_large_dividend(*value);
  reader.favour_counted(values);
}

}  // namespace tidemark::verify
