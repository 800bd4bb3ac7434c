// Tables and joins.

#include "compiler/source/text.h"
#include "compiler/sql/lower/lookahead.h"
#include "compiler/sql/tree/builder.h"

namespace tidemark::sql {
namespace {

using Part = Shape::Kind;
using Kind = FromItem::Kind;

std::optional<TableOption::Kind> option_kind(Aside::Kind kind) {
  switch (kind) {
    case Aside::Kind::table_sample: return TableOption::Kind::sample;
    case Aside::Kind::time_travel: return TableOption::Kind::time_travel;
    case Aside::Kind::final: return TableOption::Kind::final;
    case Aside::Kind::table_hint:
    case Aside::Kind::column_types: return TableOption::Kind::hint;
    case Aside::Kind::prefix: return TableOption::Kind::prefix;
    default: return std::nullopt;
  }
}

}  // namespace

FromItem* Builder::table(const Shape& shape) {
  if (shape.kind == Part::join) {
    FromItem* joined = join(shape);
    if (shape.note == nullptr) return joined;
    joined->is_bracketed = joined->kind == Kind::join;
    name_table(*shape.note, *joined);
    return joined;
  }
  const Note& note = *shape.note;
  FromItem& table = tree_.from_items.emplace_back();
  if (note.mark == Mark::table) {
    table_path(note, table);
  } else if (note.mark == Mark::derived_table) {
    table.kind = Kind::subquery;
    table.query = query(*shape.first, note.inner);
  } else if (note.mark == Mark::opaque_table) {
    table.text = spell_.text(note.inner);
  } else {
    table_function(shape, table);
  }
  name_table(note, table);
  return &table;
}

void Builder::table_path(const Note& note, FromItem& table) {
  table.kind = Kind::table;
  if (note.inner.size() > note.name.size()) table.text = spell_.text(note.inner);
  if (note.name.peek().is_string()) {  // `identifier('a.b')`
    table.names = spell_.path_in_string(note.name);
    for (const Name& part : table.names) table.path.push_back(to_lower(part.text));
    if (!table.path.empty()) return;
  }
  table.path = tokens_.path(note.name);
  table.names = spell_.path(note.name);
}

void Builder::table_function(const Shape& shape, FromItem& table) {
  const Note& note = *shape.note;
  table.kind = note.mark == Mark::unnest ? Kind::unnest : Kind::opaque;
  table.form = note.form;
  if (note.name.empty()) {
    table.args = values(shape);
    return;
  }
  table.call = call_as_written(shape, note.inner.range());
  table.args = table.call->args;
  if (!note.aside(Aside::Kind::unread).empty()) table.text = spell_.text(note.inner);
}

FromItem* Builder::join(const Shape& shape) {
  FromItem* left = table(*shape.part(Part::left)->first);
  const Shape& right = *shape.part(Part::right)->first;
  if (mark_of(right) == Mark::nothing) return left;

  FromItem& join = tree_.from_items.emplace_back();
  join.left = left;
  if (mark_of(right) == Mark::pivot) {
    name_table(*right.note, join);
    join.text = spell_.text(right.note->inner);
    join.range = cover(left->range, join.range);
    return &join;
  }
  const Note& joining = first_note(right);
  join.kind = Kind::join;
  join.join = joining.join;
  join.picks_one_match = joining.picks_one_match;
  join.join_words = joining.aside(Aside::Kind::join_words).words();
  join.is_natural = join.join_words.find("natural") != std::string::npos;
  FromItem* right_table = table(right);
  right_table->is_lateral |= joining.is_lateral;
  join.right = right_table;
  join.range = cover(left->range, join.right->range);
  if (const Shape* on = shape.part(Part::on)) join_condition(*on->first, join);
  return &join;
}

void Builder::join_condition(const Shape& shape, FromItem& join) {
  const Mark mark = mark_of(shape);
  if (mark == Mark::matched) {
    join.match_condition = value(*shape.first);
    join_condition(*shape.first->next, join);
  } else if (mark == Mark::using_columns) {
    // Snowflake lets a column be qualified here, as in `using (a.day)`.
    for (Tokens list = shape.note->columns; !list.empty(); list.take())
      join.using_columns.push_back(tokens_.name(list.take_until(at_comma).last()));
    join.using_names = spell_.list(shape.note->columns);
    join.range = cover(join.range, shape.note->whole.range());
  } else if (mark != Mark::nothing) {
    join.on = value(shape);
    join.range = cover(join.range, join.on->range);
  }
}

void Builder::name_table(const Note& note, FromItem& table) {
  table.range = note.whole.range();
  table.is_lateral |= note.is_lateral;
  if (note.alias != nullptr) {
    table.alias = tokens_.name(*note.alias);
    table.alias_name = spell_.name(Tokens::of(*note.alias));
  }
  if (!note.columns.empty()) {
    table.column_aliases = tokens_.names(note.columns);
    if (note.aside(Aside::Kind::column_types).empty()) table.column_names = spell_.list(note.columns);
  }
  for (const Aside& aside : note.asides) {
    if (aside.kind == Aside::Kind::position) table.position_words = aside.tokens.words();
    if (const std::optional<TableOption::Kind> kind = option_kind(aside.kind))
      table.options.push_back(
          {*kind, spell_.text(aside.tokens), aside.index == 1 || aside.kind == Aside::Kind::column_types});
  }
  if (note.position_alias == nullptr) return;
  if (note.position_alias != &note.aside(Aside::Kind::position).last())
    table.position_name = spell_.name(Tokens::of(*note.position_alias));
  if (table.kind == Kind::unnest) table.column_aliases = {table.alias, tokens_.name(*note.position_alias)};
}

}  // namespace tidemark::sql
