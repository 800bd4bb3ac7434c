#include "verify/inputs/stand_ins.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/bind/calls.h"
#include "compiler/bind/type_rules.h"
#include "compiler/bind/types.h"
#include "compiler/source/text.h"
#include "compiler/sql/words.h"
#include "verify/duckdb/stand_ins.h"
#include "verify/inputs/types.h"

namespace tidemark::verify {
namespace {

using sql::ExprKind;
using Texts = std::vector<std::string>;

bool is_fold(const Value& value) { return value.is_aggregate() || value.is_window(); }

/// A stand-in takes such a part as it is: a column, a key of the grouping, a subquery, the clock.
bool is_kept_whole(const Value& value) {
  if (value.kind != Value::Kind::expression) return true;
  const auto is_it = [&](const Value* group) { return group->meaning == value.meaning; };
  return value.expr->query != nullptr || value.is(ExprKind::clock) ||
         (value.table != nullptr && std::ranges::any_of(value.table->groups, is_it));
}

/// Text that was not understood may hide a subquery or an aggregate, and an element makes rows.
bool can_be_replaced(const Value& value) {
  if (value.placeholder != nullptr || (value.kind == Value::Kind::element && value.expr != nullptr))
    return false;
  if (value.kind != Value::Kind::expression) return true;
  if (value.is(ExprKind::opaque) && as_written(*value.expr).kind != ExprKind::lambda) return false;
  return std::ranges::all_of(value.args, [](const Value* arg) { return can_be_replaced(*arg); });
}

/// A number that tells computations apart, so that two branches which differ never agree by our doing.
std::string signature_of(std::string_view text) {
  uint32_t sum = 0;
  for (const char byte : text) sum = sum * 31 + static_cast<unsigned char>(byte);
  return std::to_string(sum);
}

class Chooser {
 public:
  Chooser(const Inputs& inputs, const Decisions& decisions, const Emulation& emulation)
      : inputs_(inputs), decisions_(decisions), emulation_(emulation), types_(stored_types(inputs)) {}

  StandIns choose(StandIns::Extent extent) {
    if (inputs_.fit() == Fit::eager) leave_out_join_functions();
    replace_fingerprints();
    find_keys();
    if (extent == StandIns::Extent::deciding) find_deciders();
    find_items(extent);
    Values open = items_;
    open.insert(open.end(), keys_.begin(), keys_.end());
    if (!open.empty()) types_ = stored_types(inputs_, open);
    for (const Value* item : open) replace(*item, text_for(*item, types_.type_of(*item).type));
    find_columns();
    write_notes(extent);
    return std::move(result_);
  }

 private:
  std::string refusal_of(const Value& value) const {
    return emulation_.untranslatable_in(*value.site.unit->tree, *value.expr);
  }

  void replace(const Value& value, std::string text) {
    if (text != value.site.text()) result_.texts.emplace(value.site.text(), std::move(text));
  }

  /// The two columns of a join hold the same values, which a function on only one side makes differ.
  void leave_out_join_functions() {
    for (const Value* value : inputs_.chain().values()) {
      if (!value->is(ExprKind::call) || decisions_.weight_of(*value) != Weight::identity) continue;
      const Values names = columns_in(*value);
      const InputColumns columns = inputs_.feeding({value});
      if (names.size() != 1 || columns.size() != 1 || !columns[0]->is_joined || columns[0]->is_time() ||
          columns[0]->owner != nullptr || !looks_at_one_row(*value, inputs_))
        continue;
      replace(*value, std::string(names[0]->site.text()));
      join_functions_.insert(fmt::format("`{}`", value->expr->name));
    }
  }

  /// One hash is as good as another, also as a key.
  void replace_fingerprints() {
    for (const Value* value : inputs_.chain().values()) {
      const bool is_free = is_fingerprint(*value) && decisions_.weight_of(*value) <= Weight::identity;
      if (!is_free || value->args.empty() || emulation_.spells(value->expr->name)) continue;
      Texts arguments = {signature_of(value->expr->name)};
      Texts null_tests;
      for (const Value* arg : value->args) {
        arguments.emplace_back(arg->site.text());
        null_tests.push_back(fmt::format("({}) is null", arg->site.text()));
      }
      const Function function = function_of(*value);
      const std::string hash = emulation_.stand_in(function.type, arguments);
      replace(*value, function.passes_nulls()
                          ? fmt::format("case when {} then null else {} end", join(null_tests, " or "), hash)
                          : hash);
      fingerprints_.insert(fmt::format("`{}`", value->expr->name));
    }
  }

  /// Generated values differ even where a known function could make them agree, so for a key any function of
  /// a row is as good as a hash. Not so one of a time, as many times share a week.
  void find_keys() {
    for (const Value* value : inputs_.chain().values()) {
      if (value->kind != Value::Kind::expression || decisions_.weight_of(*value) != Weight::identity)
        continue;
      if (!value->is(ExprKind::call) || result_.texts.contains(value->site.text()) ||
          emulation_.spells(value->expr->name) || !can_be_replaced(*value) ||
          !looks_at_one_row(*value, inputs_))
        continue;
      const InputColumns columns = inputs_.feeding({value});
      const std::string refusal = refusal_of(*value);
      if (refusal.empty() || columns.empty() || std::ranges::any_of(columns, &Column::is_time)) continue;
      keys_.push_back(value);
      key_functions_.insert(refusal);
    }
  }

  /// A model that is right for a hash of a row's values is most likely right for any function of them. Not so
  /// for a function of a time, or of what picks a run's rows.
  void find_deciders() {
    for (const Value* value : inputs_.chain().values()) {
      if (!value->is(ExprKind::call) || is_fold(*value) || decisions_.weight_of(*value) == Weight::nothing ||
          value->reads.moves() || value->reads.random || !can_be_replaced(*value) || contains(keys_, value) ||
          result_.texts.contains(value->site.text()))
        continue;
      const auto places_in_time = [](const Column* column) {
        return column->is_time() || column->is_filtered;
      };
      const std::string refusal = refusal_of(*value);
      const auto is_refused_alike = [&](const Value* arg) {
        return arg->is(ExprKind::call) && !is_fold(*arg) && refusal_of(*arg) == refusal;
      };
      if (refusal.empty() || std::ranges::any_of(value->args, is_refused_alike) ||
          std::ranges::any_of(inputs_.feeding({value}), places_in_time))
        continue;
      keys_.push_back(value);
      deciders_.insert(refusal);
      result_.decider = refusal;
    }
  }

  /// The select items to replace. What is computed from one is replaced too, as it may expect anything of it.
  void find_items(StandIns::Extent extent) {
    Values others;
    for (const Value* item : idle_items()) {
      const std::string refusal = refusal_of(*item);
      const bool is_suspect = extent == StandIns::Extent::computed && item->reads.row && !item->reads.stored;
      if (!refusal.empty()) causes_.insert(refusal);
      (!refusal.empty() || (is_suspect && computes(*item)) ? items_ : others).push_back(item);
    }
    const auto takes_over = [&](const Value* item) {
      if (item->reads.stored || !reads_stand_in(*item)) return false;
      items_.push_back(item);
      return true;
    };
    while (!items_.empty() && std::erase_if(others, takes_over) > 0) continue;
  }

  Values idle_items() const {
    Values items;
    for (const Table* table : inputs_.chain().tables()) {
      for (const Heading& heading : table->headings) {
        const Value* item = heading.value;
        if (item != nullptr && item->kind == Value::Kind::expression &&
            !result_.texts.contains(item->site.text()) && can_be_replaced(*item) &&
            decisions_.weight_of(*item) == Weight::nothing) {
          items.push_back(item);
        }
      }
    }
    return items;
  }

  /// Unlike `sum(amount)`, of which nothing would be replaced.
  static bool computes(const Value& item) {
    return !is_fold(item) || std::ranges::any_of(item.args, [](const Value* arg) {
      return !is_kept_whole(*arg) && arg->reads.row;
    });
  }

  bool reads_stand_in(const Value& root) const {
    bool found = false;
    walk({&root}, [&](const Value& value) {
      found = found || contains(items_, &value);
      return found || (value.args.empty() && inputs_.column_at(value) != nullptr) ? Next::skip : Next::enter;
    });
    return found;
  }

  std::string text_for(const Value& value, ValueType type) const {
    if (is_fold(value)) return fold_for(value, type);
    if (is_kept_whole(value)) return std::string(value.site.text());
    return emulation_.stand_in(type, arguments_for(value));
  }

  Texts arguments_for(const Value& value) const {
    Texts arguments = {
        signature_of(to_lower(sql::on_one_line(value.site.text(), emulation_.adapter->syntax)))};
    for (const Values* parts : {&value.args, &value.order}) {
      for (const Value* part : *parts) add_parts(*part, arguments);
    }
    if (value.filter != nullptr) add_parts(*value.filter, arguments);
    return arguments;
  }

  void add_parts(const Value& value, Texts& parts) const {
    if (!is_fold(value) && !is_kept_whole(value)) {
      for (const Value* arg : value.args) add_parts(*arg, parts);
      return;
    }
    const std::string text = text_for(value, types_.type_of(value).type);
    if (!contains(parts, text)) parts.push_back(text);
  }

  /// An aggregate or a window function stays if DuckDB has it, over stand-ins for its arguments. Any other
  /// becomes a sum of hashes, which changes with any row of its group or partition.
  std::string fold_for(const Value& fold, ValueType type) const {
    const auto is_refused = [&](const Value* arg) {
      return arg->kind == Value::Kind::expression && !refusal_of(*arg).empty();
    };
    const bool stays = refusal_of(fold).empty() ||
                       (emulation_.spells(fold.expr->name) && std::ranges::any_of(fold.args, is_refused));
    if (stays) return with_arguments_replaced(fold);

    std::string sum = fmt::format("sum({})", emulation_.stand_in(ValueType::number, arguments_for(fold)));
    if (fold.is_window()) {
      Texts keys;
      for (const Value* key : fold.partition) keys.emplace_back(key->site.text());
      sum += fmt::format(" over ({}{})", keys.empty() ? "" : "partition by ", join(keys, ", "));
    }
    return emulation_.stand_in(type, {sum});
  }

  std::string with_arguments_replaced(const Value& fold) const {
    std::vector<Replacement> replacements;
    for (size_t index = 0; index < fold.args.size(); ++index) {
      const Value& arg = *fold.args[index];
      if (is_kept_whole(arg) || !arg.reads.row) continue;
      const ValueType expected = expected_type(fold, index);
      const ValueType type = expected != ValueType::unknown ? expected : types_.type_of(arg).type;
      replacements.push_back({arg.site.range, text_for(arg, type)});
    }
    return replaced(fold.site.text(), std::move(replacements), fold.site.range.begin);
  }

  void find_columns() {
    const ModelFacts& model = inputs_.chain().model();
    for (const Binding* run : {model.first_run.get(), model.rebuild.get(), model.next_run.get()}) {
      if (run->output == nullptr || items_.empty()) continue;
      for (const Heading& heading : run->output->headings) {
        if (!contains(result_.columns, heading.name) && reads_stand_in(*run->output->column(heading)))
          result_.columns.emplace_back(heading.name);
      }
    }
  }

  void write_notes(StandIns::Extent extent) {
    const auto listed = [](const std::set<std::string>& items) {
      return join({items.begin(), items.end()}, ", ");
    };
    if (!join_functions_.empty())
      result_.notes.push_back(fmt::format("rows are matched without {}, so that the generated ones meet",
                                          listed(join_functions_)));
    if (!fingerprints_.empty())
      result_.notes.push_back("another hash stands in for " + listed(fingerprints_));
    if (!deciders_.empty())
      result_.notes.push_back(fmt::format(
          "a hash stands in for {}, though that may decide which rows there are", listed(deciders_)));
    if (!key_functions_.empty())
      result_.notes.push_back(fmt::format(
          "a hash stands in for {}, by which rows are only grouped or matched", listed(key_functions_)));
    if (result_.columns.empty()) return;
    const std::string cause = extent == StandIns::Extent::computed
                                  ? "their own SQL fails on the generated rows"
                                  : "DuckDB has no match for " + listed(causes_);
    result_.notes.push_back(fmt::format("hashes stand in for the values of `{}`, which decide no row: {}",
                                        join(result_.columns, "`, `"), cause));
  }

  const Inputs& inputs_;
  const Decisions& decisions_;
  const Emulation& emulation_;
  TypeInferrer types_;
  Values items_;
  Values keys_;
  std::set<std::string> key_functions_;
  std::set<std::string> deciders_;
  std::set<std::string> causes_;
  std::set<std::string> fingerprints_;
  std::set<std::string> join_functions_;
  StandIns result_;
};

}  // namespace

StandIns stand_ins_for(const Inputs& inputs, const Decisions& decisions, const Emulation& emulation,
                       StandIns::Extent extent) {
  return Chooser(inputs, decisions, emulation).choose(extent);
}

}  // namespace tidemark::verify
