// How verdicts are drawn. They are built here, so no test needs DuckDB.

#include <doctest/doctest.h>

#include "cli/verify/row_tables.h"
#include "cli/verify/verify_formats.h"
#include "compiler/source/json.h"
#include "compiler/source/text.h"
#include "tests/cli/example_project.h"

namespace tidemark::cli::testing {
namespace {

using verify::Difference;
using verify::Event;
using verify::Scenario;
using Line = Difference::Kind;

const SourceFile orders_file{"/repo/models/orders.sql", "select *\nwhere day > max_day\n"};

Diagnostic finding_of(std::string rule, Severity severity) {
  return {
      .rule = std::move(rule), .severity = severity, .message = "skips rows", .span = {&orders_file, 15, 18}};
}

verify::Story late_story() {
  const std::vector<std::string> columns = {"id", "day", "note"};
  return {.scenario = Scenario::late_row,
          .title = "a row arrives late",
          .events = {{Event::Kind::insert, "`shop.orders` gets a row", {columns, {{"1", "2026-06-17", "a"}}}},
                     {Event::Kind::run, "first run"},
                     {Event::Kind::insert, "`shop.orders` gets a row", {columns, {{"2", "2026-06-16", {}}}}},
                     {Event::Kind::run, "next run"}},
          .difference = {columns, {{Line::missing, {"2", "2026-06-16", {}}}}, 1, 2, 1, 0},
          .script = "select 1;\n",
          .changes = {verify::Change::late_row}};
}

verify::Story tie_story() {
  verify::Story story = late_story();
  story.scenario = Scenario::tie;
  story.title = "two rows tie";
  story.changes = {verify::Change::tie};
  return story;
}

VerifiedModel broken_model() {
  return {.name = "orders",
          .path = "models/orders.sql",
          .verdict = {.outcome = verify::Outcome::broken,
                      .scenarios = {{Scenario::rerun, verify::Outcome::holds},
                                    {Scenario::late_row, verify::Outcome::broken, "", late_story()},
                                    {Scenario::tie, verify::Outcome::broken, "", tie_story()}},
                      .story = late_story()},
          .findings = {finding_of("business-date-filter", Severity::warning),
                       finding_of("no-lookback", Severity::advice),
                       finding_of("unused-ignore", Severity::warning)},
          .severity = Severity::warning};
}

VerifiedModel sound_model() {
  return {
      .name = "users",
      .verdict = {.outcome = verify::Outcome::holds,
                  .scenarios = {{Scenario::rerun, verify::Outcome::holds},
                                {Scenario::update, verify::Outcome::holds},
                                {Scenario::late_row, verify::Outcome::limit, "a longer outage loses rows"},
                                {Scenario::null_key, verify::Outcome::skipped, "the key is tested"}},
                  .limits = {"a longer outage loses rows"},
                  .ignored_columns = {"run_at"}}};
}

VerifiedModel skipped_model() {
  return {.name = "events", .verdict = {.reason = "it is in Python", .help = "try it elsewhere"}};
}

std::string drawn(const VerifyReport& report, Detail detail = Detail::brief) {
  Positions positions("/repo");
  std::string text;
  for (const VerifiedModel& model : report.models) text += verdict_text(model, detail, positions, {});
  return text + closing_text(report, detail, {});
}

std::string drawn(const Difference& difference, const std::vector<std::string>& key = {}) {
  return join(draw_difference(difference, key, {}, {}), "\n");
}

/// A stale row and the one expected, alike in all their columns, which are `c0` and so on.
Difference wide_difference(size_t width) {
  Difference difference{.lines = {{Line::stale}, {Line::expected}}, .missing = 1, .extra = 1};
  for (size_t i = 0; i < width; ++i) {
    difference.columns.push_back("c" + std::to_string(i));
    for (Difference::Line& line : difference.lines) line.row.emplace_back(std::string(26, 'x'));
  }
  return difference;
}

TEST_CASE("each verdict is drawn in its own way, and counted") {
  CHECK(drawn({{sound_model(), skipped_model(), broken_model()}}) == R"(holds: `users` for rerun, update
  = limit: a longer outage loses rows
  = not compared: `run_at`, whose value depends on the run

skipped: `events` was not verified: it is in Python
  = help: try it elsewhere

broken[late-row]: `orders` loses a row when a row arrives late
 --> models/orders.sql
  |
1 | `shop.orders` gets a row
  |     id  day         note
  |     1   2026-06-17  a
2 | first run
3 | `shop.orders` gets a row
  |     id  day         note
  |     2   2026-06-16  NULL
4 | next run
  |
  | the table then has 1 row, and a full refresh has 2
  |              id  day         note
  |     missing  2   2026-06-16  NULL
  |
  = also broken[tie]: it loses a row when two rows tie
  = predicted by: models/orders.sql:2:7: warning[business-date-filter]: skips rows
  = lint also reports: unused-ignore

Broken, the worst first:
  warning: `orders` loses a row when a row arrives late

A `holds` verdict assumes that load and change times only move forward, and that no row is deleted outright.
Verified 2 of 3 incremental models: 1 broken, 1 holds, 1 skipped.
Not shown: the scenarios that were skipped (`--verbose`).
)");
}

TEST_CASE("a run that verified nothing says so") {
  CHECK_HOLDS(drawn({{skipped_model()}}), "\nNothing was verified: 1 incremental model skipped.\n");
  CHECK(drawn(VerifyReport{.unread_models = 2}) ==
        "Nothing was verified: found no incremental model.\n"
        "2 more models could not be read, and may be incremental; `tidemark lint` says why.\n");
}

TEST_CASE("verbose text says why a scenario was skipped") {
  const std::string text = drawn({{sound_model()}}, Detail::verbose);
  CHECK_HOLDS(text, "  = skipped null-key: the key is tested\n");
  CHECK(text.ends_with("Verified 1 incremental model: 0 broken, 1 holds, 0 skipped.\n"));
}

TEST_CASE("a disagreement with lint is told") {
  VerifiedModel sound = sound_model();
  sound.findings = {finding_of("lost-deletes", Severity::warning)};
  CHECK_HOLDS(drawn({{sound}}), "= but lint reports: models/orders.sql:2:7: warning[lost-deletes]");

  VerifiedModel broken = broken_model();
  broken.findings = {finding_of("no-lookback", Severity::advice)};
  broken.ignored_findings = 1;
  CHECK_HOLDS(drawn({{broken}}),
              "= predicted by: nothing: lint has no error or warning about this fault; it gives advice "
              "(no-lookback); comments ignore 1 finding");
}

TEST_CASE("only a finding about the story's own fault predicts it") {
  VerifiedModel model = broken_model();
  model.findings = {finding_of("unguarded-watermark", Severity::warning),
                    finding_of("append-with-lookback", Severity::error)};
  CHECK_HOLDS(drawn({{model}}),
              "= predicted by: nothing: lint has no error or warning about this fault\n"
              "  = lint also reports: unguarded-watermark, append-with-lookback\n");

  verify::Story& story = *model.verdict.story;
  story.difference.lines[0].kind = Line::duplicated;
  CHECK(join(rules_of(model.predictions()), " ") == "append-with-lookback");
  story.difference.lines[0].kind = Line::missing;
  story.scenario = Scenario::empty_start;
  CHECK(join(rules_of(model.predictions()), " ") == "unguarded-watermark");
}

TEST_CASE("a finding about other columns does not predict a stale one") {
  VerifiedModel model = broken_model();
  model.verdict.story->difference = {{"total", "tax"},
                                     {{Line::stale, {"1", "2"}}, {Line::expected, {"1", "3"}}}};
  model.findings = {finding_of("partial-aggregate", Severity::error)};
  model.findings[0].subjects = {{{}, "total"}};
  CHECK(model.predictions().empty());
  model.findings[0].subjects.push_back({{}, "tax"});
  CHECK(model.predictions().size() == 1);
  CHECK(headline_of(*model.verdict.story) == "gets `tax` wrong when a row arrives late");
}

TEST_CASE("the columns on which a story turns are shown, however wide its rows") {
  const Difference wide = wide_difference(9);
  const verify::Event event{.rows = {wide.columns, {wide.lines[0].row}}};
  const verify::Story story{.events = {event}, .decisive = {"c5", "c6", "c7", "c8"}};
  CHECK(replace_all(draw_event_rows(story, event, {}, {})[0], " ", "") == "c5c6c7c8");
}

TEST_CASE("a skipped model says what did hold, and one that holds says what it assumes") {
  VerifiedModel model = sound_model();
  model.verdict.assumptions = {"rows of `users` never change"};
  CHECK_HOLDS(drawn({{model}}), "  = assumes: rows of `users` never change\n");
  model.verdict.outcome = verify::Outcome::skipped;
  CHECK_HOLDS(drawn({{model}}), "  = held for: rerun, update\n");
}

TEST_CASE("a failed run has no counts") {
  VerifiedModel model = broken_model();
  model.verdict.story->failure = "Binder Error: no such column";
  const std::string text = drawn({{model}});
  CHECK_HOLDS(text, "`orders` fails when a row arrives late");
  CHECK_HOLDS(text, "4 | next run\n  |\n  | the run fails: Binder Error: no such column\n  |\n  = also");
  const Data story = (*parse_json(as_json({{model}})))["models"].items().at(0)["story"];
  CHECK(story["missing"].is_null());
  CHECK(story["failure"].string() == "Binder Error: no such column");
}

TEST_CASE("a wide difference keeps the key and what differs") {
  Difference difference = wide_difference(9);
  difference.lines[1].row[8] = "new";
  const std::vector<std::string> lines = draw_difference(difference, {"C6"}, {}, {});
  REQUIRE(lines.size() == 4);
  CHECK(replace_all(lines[0], " ", "") == "c0c6c8");
  CHECK(lines[3] == "not shown: 6 columns (c1, c2, c3, c4, ...)");

  SUBCASE("however wide the key") { CHECK_HOLDS(drawn(difference, {"c0", "c1", "c2", "c3"}), "new"); }
  SUBCASE("and names the changes that do not fit") {
    for (verify::Cell& cell : difference.lines[1].row) cell = "new";
    CHECK_HOLDS(drawn(difference), "not shown: 6 columns with a difference (c3, c4, c5, c6, ...)");
  }
}

TEST_CASE("a long difference shows each kind, and counts the rest") {
  Difference difference{.columns = {"id"}, .missing = 50, .extra = 1};
  for (int id = 1; id <= 9; ++id) difference.lines.push_back({Line::missing, {std::to_string(id)}});
  difference.lines.push_back({Line::duplicated, {"77"}});
  CHECK_HOLDS(drawn(difference),
              "missing     4\nduplicated  77\nnot shown: 46 more rows that the table lacks");
}

TEST_CASE("each copy of a row that a full refresh lacks is shown as extra") {
  const Difference difference{{"id"},
                              {{Line::extra, {"1"}}, {Line::duplicated, {"1"}}, {Line::duplicated, {"2"}}}};
  CHECK_HOLDS(drawn(difference), "extra       1\nextra       1\nduplicated  2");
}

TEST_CASE("a long value is cut, but not where it differs") {
  const std::string start(60, 'a');
  const std::string end(60, 'z');
  const Difference difference{
      {"text"}, {{Line::stale, {start + "old" + end}}, {Line::expected, {start + "new" + end}}}};
  CHECK_HOLDS(drawn(difference), "stale     ...aaaaaaoldzzzzzzzzzzzzzzz...\nexpected  ...aaaaaanewzzz");
}

TEST_CASE("an event's wide rows keep their id and the times that vary") {
  verify::Rows rows{.rows = std::vector<verify::Row>(8)};
  const auto add_column = [&](const std::string& name, const std::string& stem) {
    rows.columns.push_back(name);
    for (size_t i = 0; i < rows.rows.size(); ++i) rows.rows[i].emplace_back(stem + std::to_string(i));
  };
  for (const char* name : {"a", "b", "c", "d"}) add_column(name, std::string(40, 'x'));
  add_column("order_id", "");
  add_column("loaded_on", "2026-06-1");
  const std::vector<std::string> lines =
      draw_event_rows({.events = {{.rows = rows}}}, {.rows = rows}, {}, {});
  REQUIRE(lines.size() == 9);
  CHECK(replace_all(lines[0], " ", "") == "aborder_idloaded_on");
  CHECK(lines[7] == "not shown: 2 more rows");
  CHECK(lines[8] == "not shown: 2 columns (c, d)");
}

TEST_CASE("cells stay aligned, and none passes for another") {
  Difference difference{.columns = {"text", "n"}};
  for (const char* text : {"日本", "", "NULL", "a "}) difference.lines.push_back({Line::extra, {text, "1"}});
  difference.lines.push_back({Line::missing, {"a\nb", {}}});
  CHECK(drawn(difference) == R"(         text    n
extra    日本    1
extra    ''      1
extra    'NULL'  1
extra    'a '    1
missing  a\nb    NULL)");
}

TEST_CASE("inputs that are only joined share a step, unless all is asked for") {
  VerifiedModel model = broken_model();
  std::vector<Event>& events = model.verdict.story->events;
  for (const std::string input : {"shop.stores", "shop.regions"})
    events.insert(events.begin(),
                  {Event::Kind::insert, input + " gets a row", {{"id"}, {{"7"}}}, input, true});

  const std::string brief = drawn({{model}}, Detail::brief);
  CHECK(brief.find("2 | `shop.regions`, `shop.stores` get rows to join (not shown)\n3 | first run") !=
        std::string::npos);
  CHECK(drawn({{model}}, Detail::verbose).find("2 | shop.stores gets a row") != std::string::npos);
}

TEST_CASE("no text of a verdict steers the terminal") {
  const std::string evil = "\x1b[2J\u202E";
  VerifiedModel broken = broken_model();
  broken.name = broken.path = broken.saved_as = evil;
  verify::Story& story = *broken.verdict.story;
  story.title = story.method = evil;
  story.events[0] = {Event::Kind::insert, evil, {{evil}, {{evil}}}};
  story.difference = wide_difference(9);
  story.difference.columns.back() = evil;
  VerifiedModel failed = broken;
  failed.verdict.story->failure = evil;
  VerifiedModel sound = sound_model();
  sound.verdict.limits = sound.verdict.ignored_columns = {evil};
  sound.verdict.scenarios.back().reason = evil;

  const std::string text =
      drawn({{broken, failed, sound, {.verdict = {.reason = evil}}}, 0, {evil}}, Detail::verbose);
  CHECK(text.find('\x1b') == std::string::npos);
  CHECK(text.find("\u202E") == std::string::npos);
}

TEST_CASE("JSON has each verdict in full") {
  const Data report = *parse_json(as_json({{broken_model(), skipped_model(), sound_model()}}));
  CHECK(to_json(report["summary"]) ==
        R"({"incremental":3,"holds":1,"broken":1,"skipped":1,"unread":0,"accepted":0})");

  const Data& broken = report["models"].items().at(0);
  CHECK(to_json(broken["predicted_by"]) == R"(["business-date-filter"])");
  CHECK(to_json(broken["lint"]) == R"(["business-date-filter","unused-ignore"])");
  CHECK(to_json(broken["scenarios"].items().at(1)) ==
        R"({"name":"late-row","outcome":"broken","reason":"",)"
        R"("rows":1,"full_refresh_rows":2,"missing":1,"extra":0,"failure":""})");
  CHECK(to_json(broken["story"]["difference"]["lines"]) ==
        R"([{"kind":"missing","row":["2","2026-06-16",null]}])");
  CHECK(broken["story"]["events"].items().size() == 4);

  CHECK(to_json(report["models"].items().at(1)) ==
        R"({"model":"events","path":"","verdict":"skipped","reason":"it is in Python",)"
        R"("help":"try it elsewhere","scenarios":[],"story":null,"assumptions":[],)"
        R"("limits":[],"ignored_columns":[],"keeps_history":false,"predicted_by":[],"lint":[],)"
        R"("saved_as":"","replaced":[],"severity":null,"accepted_by":""})");
  CHECK(report["models"].items().at(2)["scenarios"].items().at(3)["reason"].string() == "the key is tested");
}

}  // namespace
}  // namespace tidemark::cli::testing
