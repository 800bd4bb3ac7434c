#pragma once

#include <string>
#include <string_view>

#include "compiler/facts/facts.h"

/// A model's SQL, as a story quotes it.
namespace tidemark::verify {

/// Without its middle, if it is too long to quote.
std::string cut_short(const std::string& text);

/// On one line and not too long, with the tables as the user calls them.
std::string plain_sql(std::string_view sql, const ModelFacts& model);

/// The same, but from the model's file where a macro makes much of little.
std::string shortest_sql(const Site& site, const ModelFacts& model);

}  // namespace tidemark::verify
