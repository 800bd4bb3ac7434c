#pragma once

#include "compiler/proof/prover.h"

namespace tidemark {

/// In a model that only inserts, a row that the window selects again when it changes is stored twice.
void check_updates(Prover& prover, const Feed& feed, const Window& window);
/// A row that a change moves to another partition is stored twice too.
void check_rows_stay_in_partition(Prover& prover);
/// Whether a time is read from a fold's result, and a later row of the group gives it another.
bool is_displaced(const Fold& fold, const Value& time);

/// Whether a way holds each of a feed's versions against the latest stored one alone.
bool passes_older_versions(const Way& way, const Feed& feed);
/// A lookup by `=` finds no stored copy of a row that has a null.
void check_null_lookup(Prover& prover, const Watch& watch);
/// A macro treats whatever it is given alike, and so shows nothing about one column.
bool is_written_in_macro(const Value& value);

/// Whether what can make a null is there to be safe, and shows no null.
bool is_only_precaution(const ModelFacts& model, const Value& cause);
/// Whether the rows in which a part of the key is null may be dropped on their way to the model.
bool may_not_reach_model(const Prover& prover, const Value& part);
/// A row with a null in its key, or in its partition, finds no stored copy to replace.
void check_null_keys(Prover& prover);
void check_null_partitions(Prover& prover);

}  // namespace tidemark
