// Select lists: aliases, stars, and placeholders that stand for several items.

#include "compiler/sql/lower/lowering.h"

namespace tidemark::sql {
namespace {

bool ends_item(const Tokens& in) { return in.empty() || in.at(",") || in.peek().is_placeholder(); }

bool at_bare_alias(const Tokens& in) {
  const Token& token = in.peek();
  return (token.is_name() || token.is_string()) && !token.is_placeholder() && can_be_name(token) &&
         !token.previous().is_any({".", ":", "::"}) && ends_item(in.after(1));
}

/// Redshift lets `exclude` follow the whole list.
bool at_late_exclude(const Tokens& in) { return in.at("exclude") && !ends_item(in.after(1)); }

bool ends_value(const Tokens& in) {
  return ends_item(in) || in.at("as") || at_bare_alias(in) || at_late_exclude(in);
}

/// Whether a placeholder is followed by no operator or alias, so that it may be any number of items.
bool at_unknown_items(const Tokens& in) {
  if (!in.peek().is_placeholder()) return false;
  const Tokens rest = in.after(1);
  const Token& next = rest.peek();
  return ends_item(rest) || next.is_number() || next.is_string() ||
         (next.is("*") && ends_item(rest.after(1))) ||
         (next.is_name() && next.role != Token::Role::infix &&
          !next.is_any({"as", "over", "filter", "within"}));
}

/// `f(x).*`, `columns('…')` and their like.
bool at_computed_columns(Tokens in) {
  if (in.at("columns", "(")) return true;
  const Tokens item = in.take_until([](const Tokens& rest) { return rest.at(",") || rest.at(".", "*"); });
  return in.at(".") && !item.empty();
}

/// DuckDB: `total: a + b`. On other engines `payload:id`, or `payload: id as key`, is a member.
bool at_prefix_alias(Tokens in, const SqlSyntax& syntax) {
  if (!in.peek().is_name() || !in.peek(1).is(":") || in.after(2).empty()) return false;
  if (syntax.prefix_aliases || syntax.is_known) return syntax.prefix_aliases;
  return !in.peek(2).touches_previous() && !in.take_until(at_comma).last().previous().is("as");
}

/// Takes the items at the front that are only `a.b` or `a.b as c`, less the comma after the last.
Tokens take_plain_columns(Tokens& in) {
  const Tokens start = in;
  for (Tokens rest = in; rest.peek().is_plain_name() && !rest.peek().is_placeholder();) {
    if (rest.at_any({"null", "true", "false", "case"})) break;
    take_path(rest);
    if (rest.at("as") && rest.peek(1).is_name()) rest.take(2);
    if (!rest.empty() && !rest.at(",")) break;
    in = rest;
    rest.take();
  }
  return start.until(in);
}

}  // namespace

/// Writes a comma before each item, as the select's note comes first.
void Lowering::select_list(Tokens in) {
  while (!in.empty()) {
    if (in.at(",")) reject(in.peek(), "no column comes before this comma");
    write(",");
    if (const Tokens columns = take_plain_columns(in); !columns.empty()) {
      leaf(Mark::columns, columns);
    } else {
      select_item(in);
    }
    const Token& comma = in.peek();
    if (in.accept(",") && in.empty() && !syntax_.trailing_commas) {
      reject(comma, "a comma follows the last column");
    }
  }
}

/// T-SQL: `total = a + b`. A list of expressions, such as a predicate, has no aliases.
bool Lowering::at_equals_alias(const Tokens& in) const {
  if (!syntax_.equals_aliases || (goal_ == Goal::expressions && depth_ == 0)) return false;
  return (in.peek().is_name() || in.peek().is_string()) && in.peek(1).is("=") && !in.after(2).empty();
}

void Lowering::select_item(Tokens& in) {
  const Tokens start = in;
  if (at_star(in)) return star(in);
  if (at_unknown_items(in)) {
    leaf(Mark::open_item, in.take(1));
    // Whether the name is an alias or one more column, there is a column of that name.
    if (!at_bare_alias(in)) return;
    write(",");
    leaf(Mark::literal, start.until(in));
    const Token& name = in.take();
    note(label(Mark::item, start.until(in))).alias = &name;
    return;
  }

  const Token* alias = nullptr;
  if (at_prefix_alias(in, syntax_)) alias = &in.take(2).peek();
  if (at_equals_alias(in)) alias = &in.take(2).peek();
  const Checkpoint before = checkpoint();
  value(in, ends_value);
  const bool was_read = out_.notes.back().mark != Mark::opaque || out_.notes.size() > before.notes + 1;
  if (in.at("as", "(") || start.at("columns", "(") || (!was_read && at_computed_columns(start))) {
    roll_back(before);
    in.take_until(at_comma);
    leaf(Mark::open_item, start.until(in));
    return;
  }

  const Token& keyword = in.peek();
  if (alias != nullptr && was_read && (in.at("as") || at_bare_alias(in)))
    reject(keyword, "this column has a name already");
  Tokens dotted_alias;
  if (in.accept("as")) {
    if (in.empty() || in.at(",")) reject(keyword, "no name follows this `as`");
    alias = &in.peek();
    dotted_alias = take_path(in);
    if (in.peek().is_plain_name() && !ends_item(in) && in.peek(1).is_any({"", ",", "as", ".", "("}) &&
        was_read && !at_late_exclude(in)) {
      reject(in.peek(), "a comma is missing before this column");
    }
  } else if (at_bare_alias(in)) {
    alias = &in.take();
  }
  if (alias != nullptr) {
    Note& item = note(label(Mark::item, start.until(in)));
    item.alias = alias;
    item.name = dotted_alias;
  }
  if (ends_item(in)) return;
  write(",");
  give_up(Mark::open_item, at_late_exclude(in) ? in.take_rest() : in.take_until(at_comma));
}

void Lowering::star(Tokens& in) {
  const Tokens start = in;
  const Checkpoint before = checkpoint();
  const NoteId star = open(Mark::star);
  const Tokens qualifiers = in.take_until([](const Tokens& rest) { return rest.at("*"); });
  if (!qualifiers.empty()) note(star).name = {qualifiers.begin(), qualifiers.end() - 1};
  in.take();
  while (in.at_any({"except", "exclude", "replace", "rename"}) && !in.peek(1).is_any({"", ","})) {
    if (in.at("except")) note(star).inner = Tokens::of(in.peek());
    const std::string_view keyword = in.take().text;
    in.accept("strict");
    if (in.at("(")) {
      Tokens list = Tokens::inside(in.take());
      while (!list.empty()) {
        star_changes(keyword, list);
        gap(list.take_until(at_comma));
        list.take();
      }
    } else if (!in.empty()) {
      star_changes(keyword, in);
    }
  }
  close(star, start.until(in));
  if (ends_item(in)) return;
  // `* ilike '…'`, `* apply (f)`
  roll_back(before);
  in.take_until(at_comma);
  leaf(Mark::open_item, start.until(in));
}

void Lowering::star_changes(std::string_view keyword, Tokens& in) {
  const Tokens start = in;
  separate();
  if (keyword == "replace") {
    const NoteId item = open(Mark::item);
    value(in, ends_value);
    in.accept("as");
    if (in.peek().is_name()) note(item).alias = &in.take();
    close(item, start.until(in));
    return;
  }
  const Tokens name = take_path(in);
  const NoteId change = leaf(keyword == "rename" ? Mark::renamed : Mark::excluded, name);
  note(change).name = name;
  if (keyword != "rename") return;
  in.accept("as");
  if (in.peek().is_name()) note(change).alias = &in.take();
  if (note(change).alias == nullptr) gap(start.until(in));
  note(change).whole = start.until(in);
}

}  // namespace tidemark::sql
