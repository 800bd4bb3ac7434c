#include <doctest/doctest.h>

#include <map>

#include "compiler/source/json.h"
#include "tests/cli/example_project.h"

namespace tidemark::cli::testing {
namespace {

constexpr std::string_view filter =
    "{% if is_incremental() %} where updated_at >= "
    "(select coalesce(max(updated_at), '1900-01-01') - interval '1 hour' from {{ this }}) {% endif %}\n";

/// One model of each status.
struct ThreeModels : ExampleProject {
  ThreeModels() {
    add("right", "select id, updated_at from raw.orders " + std::string(filter));
    add("wrong",
        "select customer_id as id, sum(total) as spent, max(updated_at) as updated_at from raw.orders " +
            std::string(filter) + " group by 1");
    add("unclear",
        "select id, updated_at from raw.orders {% if is_incremental() %} where is_dirty {% endif %}");
  }

  void add(const std::string& name, const std::string& sql) {
    put("models/" + name + ".sql", "{{ config(materialized='incremental', unique_key='id') }}\n" + sql);
  }
};

TEST_CASE_FIXTURE(ThreeModels, "the summary counts each status, and is clean only if all is proved") {
  CHECK_HOLDS(run("lint --select right wrong unclear").out, "1 proved, 1 faulty, 1 unproved");
  CHECK_HOLDS(run("lint --select right").out, "no problems");
  const Outcome unclear = run("lint --select unclear");
  CHECK(unclear.out.find("no problems") == std::string::npos);
  CHECK_HOLDS(unclear.out, "1 unproved");
}

TEST_CASE_FIXTURE(ThreeModels, "JSON gives each model's status, assumptions and open questions") {
  const Result<Data> report = parse_json(run("lint --format json --select right wrong unclear").out);
  REQUIRE(static_cast<bool>(report));
  std::map<std::string, Data> models;
  for (const Data& model : (*report)["models"].items()) models[model["model"].string()] = model;
  CHECK(models["right"]["status"].string() == "proved");
  CHECK(models["right"]["path"].string() == "models/right.sql");
  CHECK_HOLDS(to_json(models["right"]["assumptions"]), "updated_at");
  CHECK(models["right"]["open"].items().empty());
  CHECK(models["wrong"]["status"].string() == "faulty");
  CHECK(models["unclear"]["status"].string() == "unproved");
  CHECK_HOLDS(to_json(models["unclear"]["open"]), "is_dirty");
}

TEST_CASE_FIXTURE(ThreeModels, "what a lookup in the table is trusted with is printed as an assumption") {
  const std::string start = "{{ config(materialized='incremental') }} select o.id, ";
  put("models/null_safe.sql",
      start +
          "o.note from {{ source('shop', 'orders') }} o {% if is_incremental() %} where not exists ("
          "select 1 from {{ this }} t where t.id = o.id and t.note is not distinct from o.note) {% endif %}");
  CHECK_HOLDS(run("explain null_safe").out, "also finds a row with a null in `id`");
  put("models/matched.sql", start +
                                "max(k.code) as code from {{ source('shop', 'orders') }} o left join "
                                "raw.keywords k on k.word = o.word "
                                "{% if is_incremental() %} where o.id not in (select id from {{ this }}) {% "
                                "endif %} group by o.id");
  CHECK_HOLDS(run("explain matched").out, "no later match changes `max(k.code)`");
}

TEST_CASE_FIXTURE(ThreeModels, "what a check lets pass unproved is printed as an assumption") {
  const std::string new_rows(filter);
  add("hours",
      "select * from (select h as id, h as updated_at "
      "from unnest(hours_up_to(now())) as hours(h)) s " +
          new_rows);
  CHECK_HOLDS(run("explain hours").out, "the clock only says where the values of `id` end");

  add("valid",
      "select * from (select id, updated_at from raw.plans where valid_to > '{{ var('run_date', "
      "'2026-01-01') }}' "
      "and valid_from <= '{{ var('run_date', '2026-01-01') }}') p " +
          new_rows);
  CHECK_HOLDS(run("explain valid").out, "does not change with `run_date`");

  add("large",
      "select * from (select o.id, o.updated_at from raw.orders o "
      "join raw.plans p on p.id = o.plan_id and o.amount > p.amount) o " +
          new_rows);
  CHECK_HOLDS(run("explain large").out, "has passed `o.amount > p.amount` never stops passing it");

  const std::string merged = "{{ config(materialized='incremental', unique_key=['id', 'kind']) }} ";
  put("models/kinds.sql", merged + "select id, kind from raw.plans");
  CHECK_HOLDS(run("explain kinds").out, "a row of `raw.plans` keeps its `kind` if it changes");

  put("models/by_time.sql",
      "{{ config(materialized='incremental', unique_key=['created_at', '_loaded_at']) }} "
      "select created_at, _loaded_at from raw.plans");
  CHECK_HOLDS(run("explain by_time").out, "keeps its `created_at` and `_loaded_at` if it changes");

  add("levels", "select id from raw.plans where level = 'top'");
  CHECK_HOLDS(run("explain levels").out, "has passed `level = 'top'` never stops passing it");

  add("joined", "select o.id, p.name from raw.orders o join raw.plans p on p.id = o.plan_id");
  CHECK_HOLDS(run("explain joined").out, "no change takes from a stored row the match that a join needs");

  add("today",
      "select id, _loaded_at from raw.orders {% if is_incremental() %} where _loaded_at >= current_date {% "
      "endif %}");
  CHECK_HOLDS(run("explain today").out, "no row arrives between the last run of each day and its end");

  add("old_day",
      "select id, sold_on from raw.sales {% if is_incremental() %} where sold_on = current_date - 30 {% "
      "endif %}");
  CHECK_HOLDS(run("explain old_day").out, "runs before a new or changed row has left the window,");

  put("models/by_file.sql",
      "{{ config(materialized='incremental') }} select id, file from raw.lines "
      "{% if is_incremental() %} where file not in (select file from {{ this }}) {% endif %}");
  CHECK_HOLDS(run("explain by_file").out, "adds anything to a `file` that the table has");

  put("models/daily.sql",
      "{{ config(materialized='incremental') }} select current_date as as_of, id from raw.plans");
  CHECK_HOLDS(run("explain daily").out, "the model runs only once for each `as_of`");

  put("snapshots/people.yml",
      "snapshots:\n- name: people\n  relation: ref('right')\n  config: {unique_key: id, strategy: timestamp, "
      "updated_at: updated_at, dbt_valid_to_current: \"date '9999-12-31'\"}\n");
  add("ended",
      "select * from (select dbt_scd_id as id, dbt_valid_to as updated_at from {{ ref('people') }} "
      "where dbt_valid_to <> date '9999-12-31') v " +
          new_rows);
  CHECK_HOLDS(run("explain ended").out, "the open end of `dbt_valid_to` never reaches the watermark");
}

TEST_CASE_FIXTURE(ThreeModels, "an ignored finding leaves its model faulty") {
  add("wrong",
      "-- tidemark: ignore-file[partial-aggregate] known\n"
      "select customer_id as id, sum(total) as spent, max(updated_at) as updated_at from raw.orders " +
          std::string(filter) + " group by 1");
  CHECK_HOLDS(run("lint --select wrong").out, "0 proved, 1 faulty");
}

TEST_CASE_FIXTURE(ThreeModels, "explain gives a reason for each obligation") {
  const Result<Data> report = parse_json(run("explain right --format json").out);
  REQUIRE(static_cast<bool>(report));
  const Data& obligations = (*report)["models"].items().at(0)["obligations"];
  CHECK(obligations.items().size() == 6);
  for (const Data& obligation : obligations.items()) {
    CHECK(obligation["outcome"].string() == "met");
    CHECK_FALSE(obligation["reasons"].items().empty());
  }
  CHECK_HOLDS(run("explain unclear").out, "open: only incremental runs test `is_dirty`");
  CHECK_HOLDS(run("explain wrong").out, "[partial-aggregate]");
}

}  // namespace
}  // namespace tidemark::cli::testing
