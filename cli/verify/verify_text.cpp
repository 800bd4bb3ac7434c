#include <fmt/core.h>

#include <algorithm>

#include <set>
#include "cli/output/snippet.h"
#include "cli/verify/predictions.h"
#include "cli/verify/row_tables.h"
#include "cli/verify/verify_formats.h"
#include "compiler/source/text.h"
#include "engine/config/severity.h"

namespace tidemark::cli {
namespace {

using verify::ScenarioResult;

std::vector<std::string> scenarios_with(const verify::ModelVerdict& verdict, verify::Outcome outcome) {
  std::vector<std::string> names;
  for (const ScenarioResult& result : verdict.scenarios) {
    if (result.outcome == outcome) names.emplace_back(name_of(result.scenario));
  }
  return names;
}

std::string why_unpredicted(const VerifiedModel& model) {
  std::vector<Diagnostic> advice = model.findings;
  std::erase_if(advice, [&](const Diagnostic& found) {
    return !model.verdict.story || !predicts(found, *model.verdict.story);
  });
  std::string text = "nothing: lint has no error or warning about this fault";
  if (!advice.empty()) text += fmt::format("; it gives advice ({})", join(rules_of(advice), ", "));
  if (model.ignored_findings > 0)
    text += fmt::format("; comments ignore {}", counted(model.ignored_findings, "finding"));
  return text;
}

/// One step for all these inputs.
verify::Event joined_rows_of(const std::vector<std::string>& inputs) {
  constexpr size_t most_named = 3;
  const size_t named = std::min(inputs.size(), most_named);
  const std::string others = named < inputs.size() ? fmt::format(" and {} more", inputs.size() - named) : "";
  return {.kind = verify::Event::Kind::insert,
          .text = fmt::format("`{}`{} {} rows to join (not shown)",
                              join({inputs.begin(), inputs.begin() + static_cast<ptrdiff_t>(named)}, "`, `"),
                              others, inputs.size() == 1 ? "gets" : "get")};
}

/// Before each run, the inputs that are beside the point share one step.
std::vector<verify::Event> with_asides_folded(const std::vector<verify::Event>& events) {
  std::vector<verify::Event> steps;
  std::vector<std::string> asides;
  for (const verify::Event& event : events) {
    if (event.is_aside) {
      asides.push_back(event.input);
      continue;
    }
    if (event.kind != verify::Event::Kind::insert && !asides.empty()) {
      steps.push_back(joined_rows_of(asides));
      asides.clear();
    }
    steps.push_back(event);
  }
  return steps;
}

/// One model, laid out as a finding of lint is: a headline, numbered steps in a gutter, then notes.
class VerdictDrawing {
 public:
  VerdictDrawing(const VerifiedModel& model, Detail detail, Positions& positions, const Palette& palette)
      : model_(model), verdict_(model.verdict), detail_(detail), positions_(positions), palette_(palette) {}

  std::string draw() {
    if (verdict_.outcome == verify::Outcome::holds) {
      draw_holds();
    } else if (verdict_.outcome == verify::Outcome::skipped) {
      draw_skipped();
    } else if (model_.accepted_by.empty() || detail_ == Detail::verbose) {
      draw_broken();
    } else {
      draw_story_headline(*verdict_.story, Colour::yellow);
    }
    if (!model_.accepted_by.empty()) draw_note("accepted by", model_.accepted_by);
    if (detail_ == Detail::verbose) draw_skipped_scenarios();
    return std::move(text_);
  }

 private:
  void draw_holds() {
    draw_headline(Colour::green, "holds", Colour::plain,
                  "for " + join(scenarios_with(verdict_, verify::Outcome::holds), ", "));
    for (const std::string& assumption : verdict_.assumptions) draw_note("assumes", assumption);
    for (const std::string& limit : model_.limits()) draw_note("limit", limit);
    draw_what_was_not_compared();
    draw_findings("but lint reports", model_.faults());
  }

  void draw_skipped() {
    draw_headline(Colour::yellow, "skipped", Colour::plain, "was not verified: " + verdict_.reason);
    const std::vector<std::string> held = scenarios_with(verdict_, verify::Outcome::holds);
    if (!held.empty()) draw_note("held for", join(held, ", "));
    if (!verdict_.help.empty()) draw_note("help", verdict_.help);
  }

  void draw_broken() {
    draw_story(*verdict_.story);
    if (!verdict_.story->why.empty()) draw_note("why", verdict_.story->why);
    for (const std::string& note : verdict_.story->notes) draw_note("note", note);
    if (!verdict_.story->method.empty()) draw_note("each run", verdict_.story->method);
    for (const std::string& premise : verdict_.story->premises) draw_note("assumes", premise);
    for (const verify::Story* other : model_.stories()) {
      if (other->scenario != verdict_.story->scenario)
        draw_note(fmt::format("also broken[{}]", name_of(other->scenario)), "it " + headline_of(*other));
    }
    draw_what_was_not_compared();
    const std::vector<Diagnostic> predictions = model_.predictions();
    draw_findings("predicted by", predictions);
    if (predictions.empty()) draw_note("predicted by", why_unpredicted(model_));
    std::vector<std::string> others = rules_of(model_.faults());
    for (const Diagnostic& found : predictions) std::erase(others, found.rule);
    if (!others.empty()) draw_note("lint also reports", join(others, ", "));
  }

  void draw_story_headline(const verify::Story& story, Colour colour) {
    draw_headline(colour, fmt::format("broken[{}]", name_of(story.scenario)), Colour::bold,
                  headline_of(story));
  }

  void draw_story(const verify::Story& story) {
    const std::vector<verify::Event> steps =
        detail_ == Detail::verbose ? story.events : with_asides_folded(story.events);
    gutter_ = std::to_string(steps.size()).size();
    draw_story_headline(story, Colour::red);
    text_ +=
        fmt::format("{:{}}{} {}\n", "", gutter_, palette_.paint(Colour::blue, "-->"), printable(model_.path));
    draw_line("", "");
    for (size_t i = 0; i < steps.size(); ++i) {
      draw_line(std::to_string(i + 1), printable(steps[i].text));
      draw_table(draw_event_rows(story, steps[i], model_.key, palette_));
    }
    draw_line("", "");
    draw_ending(story);
    draw_line("", "");
  }

  void draw_ending(const verify::Story& story) {
    if (!story.failure.empty()) {
      return draw_line("", palette_.paint(Colour::red, "the run fails:") + " " + printable(story.failure));
    }
    const verify::Difference& difference = story.difference;
    draw_line("", fmt::format("the table then has {}, and a full refresh has {}",
                              counted(difference.rows, "row"), difference.full_refresh_rows));
    draw_table(draw_difference(difference, model_.key, story.decisive, palette_));
  }

  void draw_what_was_not_compared() {
    for (const std::string& replacement : verdict_.replaced) draw_note("replaced", replacement);
    if (!verdict_.ignored_columns.empty()) {
      draw_note("not compared",
                fmt::format("`{}`, whose value depends on the run", join(verdict_.ignored_columns, "`, `")));
    }
    // Beside a story, it is only there to explain why some of the table's rows are not marked.
    const verify::Difference* shown = verdict_.story ? &verdict_.story->difference : nullptr;
    const bool has_old_rows =
        shown == nullptr || shown->rows + shown->missing > shown->full_refresh_rows + shown->extra;
    if (verdict_.keeps_history && has_old_rows)
      draw_note("note", "it keeps old rows on purpose, so rows beyond those of a full refresh are no fault");
  }

  void draw_findings(std::string_view topic, const std::vector<Diagnostic>& findings) {
    std::set<std::string_view> messages;
    for (const Diagnostic& found : findings) {
      if (messages.insert(found.message).second)
        text_ += note_start(topic) + draw_on_one_line(found, positions_, palette_);
    }
  }

  void draw_skipped_scenarios() {
    for (const ScenarioResult& result : verdict_.scenarios) {
      if (result.outcome != verify::Outcome::skipped) continue;
      draw_note(fmt::format("skipped {}", name_of(result.scenario)), result.reason);
    }
  }

  void draw_headline(Colour colour, std::string_view verdict, Colour text_colour, std::string_view text) {
    text_ += palette_.paint(colour, verdict) +
             palette_.paint(text_colour, printable(fmt::format(": `{}` {}", model_.name, text))) + "\n";
  }

  void draw_line(std::string_view number, std::string_view content) {
    text_ += palette_.paint(Colour::blue, fmt::format("{:>{}} |", number, gutter_));
    text_ += content.empty() ? "\n" : fmt::format(" {}\n", content);
  }

  void draw_table(const std::vector<std::string>& lines) {
    for (const std::string& line : lines) draw_line("", "    " + line);
  }

  std::string note_start(std::string_view topic) const {
    return fmt::format("{:{}} {} {}: ", "", gutter_, palette_.paint(Colour::blue, "="),
                       palette_.paint(Colour::bold, topic));
  }

  void draw_note(std::string_view topic, std::string_view message) {
    text_ += note_start(topic) + printable(message) + "\n";
  }

  const VerifiedModel& model_;
  const verify::ModelVerdict& verdict_;
  Detail detail_;
  Positions& positions_;
  const Palette& palette_;
  size_t gutter_ = 1;
  std::string text_;
};

bool has_skipped_scenario(const VerifiedModel& model) {
  return !scenarios_with(model.verdict, verify::Outcome::skipped).empty();
}

/// Their stories may have scrolled by.
std::string list_of_broken(const VerifyReport& report, const Palette& palette) {
  constexpr size_t most_listed = 20;
  std::vector<const VerifiedModel*> broken = report.worst_first();
  std::erase_if(broken, [](const VerifiedModel* model) { return !model->verdict.story; });
  if (broken.empty() || report.models.size() == 1) return "";
  std::string text = "Broken, the worst first:\n";
  for (size_t i = 0; i < std::min(broken.size(), most_listed); ++i) {
    const VerifiedModel& model = *broken[i];
    text +=
        fmt::format("  {}: {}\n", palette.paint(colour_of(*model.severity), engine::name_of(*model.severity)),
                    printable(fmt::format("`{}` {}", model.name, headline_of(*model.verdict.story))));
  }
  if (broken.size() > most_listed) text += fmt::format("  and {} more\n", broken.size() - most_listed);
  return text + "\n";
}

}  // namespace

std::string verdict_text(const VerifiedModel& model, Detail detail, Positions& positions,
                         const Palette& palette) {
  return VerdictDrawing(model, detail, positions, palette).draw() + "\n";
}

std::string verdict_counts(const VerifyReport& report, const Palette& palette) {
  const size_t broken = report.count(verify::Outcome::broken);
  const size_t holds = report.count(verify::Outcome::holds);
  const size_t skipped = report.count(verify::Outcome::skipped);
  const std::string models = counted(report.models.size(), "incremental model");
  if (broken + holds == 0) {
    const std::string cause = skipped > 0 ? models + " skipped"
                              : report.base.empty()
                                  ? "found no incremental model"
                                  : fmt::format("no incremental model is affected by the changes since `{}`",
                                                printable(report.base));
    return palette.paint(Colour::yellow, "Nothing was verified") + ": " + cause + ".\n";
  }
  const size_t accepted = report.count_accepted();
  const auto part = [&](size_t count, std::string_view word, Colour colour) {
    return palette.paint(count > 0 ? colour : Colour::plain, fmt::format("{} {}", count, word));
  };
  return fmt::format(
      "Verified {}: {}, {}, {}.\n", skipped == 0 ? models : fmt::format("{} of {}", broken + holds, models),
      part(broken, "broken", Colour::red) + (accepted > 0 ? fmt::format(" ({} accepted)", accepted) : ""),
      part(holds, holds == 1 ? "holds" : "hold", Colour::green), part(skipped, "skipped", Colour::yellow));
}

std::string remarks_on(const VerifyReport& report, const Palette& palette) {
  std::string text;
  for (const VerifiedModel& model : report.models) {
    if (!model.saved_as.empty())
      text += printable(fmt::format("Saved the story of `{}` as {}", model.name, model.saved_as)) + "\n";
  }
  for (const std::string& note : report.notes) {
    text += fmt::format("{}: {}\n", palette.paint(Colour::bold, "note"), printable(note));
  }
  if (report.count(verify::Outcome::holds) > 0 && !report.has_own_rows) {
    text +=
        "A `holds` verdict assumes that load and change times only move forward, and that no row is deleted "
        "outright.\n";
  }
  return text;
}

std::string unread_models_text(const VerifyReport& report, const Palette& palette) {
  if (report.unread_models == 0) return "";
  return palette.paint(Colour::yellow, counted(report.unread_models, "more model") + " could not be read") +
         ", and may be incremental; `tidemark lint` says why.\n";
}

std::string closing_text(const VerifyReport& report, Detail detail, const Palette& palette) {
  std::string text = list_of_broken(report, palette) + remarks_on(report, palette) +
                     verdict_counts(report, palette) + unread_models_text(report, palette);
  if (detail == Detail::brief &&
      std::any_of(report.models.begin(), report.models.end(), has_skipped_scenario))
    text += "Not shown: the scenarios that were skipped (`--verbose`).\n";
  return text;
}

}  // namespace tidemark::cli
