#include "compiler/proof/prover.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/assumptions/traits.h"
#include "compiler/proof/inputs.h"
#include "compiler/proof/whole/deciding_rows.h"
#include "compiler/source/text.h"

namespace tidemark {
namespace {

bool holds_only_the_clock(const Value& value) {
  const std::vector<Origin> origins = value.reads.clock ? origins_of(value) : std::vector<Origin>();
  return !origins.empty() && std::ranges::all_of(origins, &Origin::is_clock);
}

Assumption history_of(const ModelFacts& model) {
  Assumption history = has_trait(*model.graph, model.node->id, Trait::keeps_history);
  const Heading* stamp = model.run_stamp();
  if (stamp == nullptr || history.is_declared()) return history;
  return {true, Basis::name, fmt::format("`{}` dates a snapshot that each run adds on purpose", stamp->name)};
}

}  // namespace

Breaks::Breaks() = default;
Breaks::Breaks(Breaks&&) noexcept = default;
Breaks::~Breaks() = default;

Prover::Prover(const ModelFacts& model, Proof& proof)
    : model(model),
      used(*model.output),
      flows(used),
      flow(flows.of(*model.output)),
      breaks(proof.breaks),
      argument_(proof.argument),
      keeps_history_(history_of(model)) {}

void Prover::begin(Obligation obligation, bool needs_premise) {
  outcome_ = &argument_.of(obligation);
  needs_premise_ = needs_premise;
}

void Prover::doubt_premise(Site site, std::string what) {
  if (!open_premise_) open_premise_ = site.span();
  doubt(site, std::move(what));
}

Evidence Prover::weigh(Evidence evidence) {
  if (evidence == Evidence::none || !needs_premise_ || !open_premise_) return evidence;
  doubt(*open_premise_,
        "it has a fault, given as advice, unless this part of an incremental run makes up for it");
  return Evidence::none;
}

void Prover::assume(const Assumption& assumption) {
  if (assumption.claim.empty()) return;
  std::string text = assumption.text();
  if (!contains(argument_.assumptions, text)) argument_.assumptions.push_back(std::move(text));
}

void Prover::assume(const Assumptions& assumptions) {
  for (const Assumption& assumption : assumptions) assume(assumption);
}

void Prover::assume_that(std::string claim) { assume(Assumption{true, Basis::none, std::move(claim)}); }

void Prover::doubt(Span span, std::string what) {
  std::vector<OpenQuestion>& doubts = outcome_->doubts;
  if (std::none_of(doubts.begin(), doubts.end(),
                   [&](const OpenQuestion& doubt) { return doubt.what == what; }))
    doubts.push_back({span, std::move(what)});
}

bool Prover::is_same_in_group(const Value& call, const Fold& fold) {
  const std::optional<Assumptions> assumed = same_in_group(call, fold);
  if (assumed) assume(*assumed);
  return assumed.has_value();
}

bool Prover::is_grouped_by(const Value& value) const {
  const auto has_it = [&](const Fold& fold) {
    const auto is_it = [&](const Value* group) { return group->meaning == value.meaning; };
    return fold.kind != Fold::Kind::window && std::any_of(fold.groups.begin(), fold.groups.end(), is_it);
  };
  return std::any_of(flows.folds().begin(), flows.folds().end(), has_it);
}

bool Prover::may_select_again() const {
  const auto is_run_time = [](const Value* part) { return holds_only_the_clock(*part); };
  if (has_gate(model) && std::ranges::any_of(model.key_values(), is_run_time)) return false;
  const auto is_read_once = [](const Feed& feed) { return feed.watches.empty() || passes_once(feed); };
  return std::ranges::none_of(flow.feeds, passes_once) || !std::ranges::all_of(flow.feeds, is_read_once);
}

void Prover::argue(std::string reason) {
  if (!contains(outcome_->reasons, reason)) outcome_->reasons.push_back(std::move(reason));
}

}  // namespace tidemark
