#pragma once

#include <string>
#include <vector>

#include "verify/inputs/schedule.h"
#include "verify/inputs/setup.h"
#include "verify/verdict.h"

namespace tidemark::verify {

/// Why a story goes as it does, where its steps do not show that.

/// For a run that fails whatever the rows. It follows "fails when".
std::string cause_of_failure(const ModelFacts& model, bool is_first_run);

/// Where the model's text is at fault.
std::string why_template_fails(const RenderFault& fault);
std::string why_invalid(const Binding& run);

/// Where the SQL is invalid, or why an engine's message may seem to be about something else; or empty.
std::string why_of_failure(const Story& story, const ModelFacts& model);

/// What the config does that a story's rows do not show: a hook that never runs, or what a key is made of.
std::vector<std::string> notes_on_config(const Story& story, const Inputs& inputs);

/// Whether the table only keeps rows that have left a window which a full refresh has too.
bool outlives_window(const Story& story, const ModelFacts& model);

/// What the model does that makes ordinary runs and rows go wrong; empty if the story says enough.
std::string hidden_cause(const Story& story, const Inputs& inputs);

/// Why verify takes the story's changes to be possible, and how to tell it that they are not.
std::vector<std::string> premises_of(const Story& story, const Inputs& inputs, const Schedule& schedule);

}  // namespace tidemark::verify
