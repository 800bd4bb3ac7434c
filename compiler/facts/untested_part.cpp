#include "compiler/facts/untested_part.h"

#include <algorithm>

#include "compiler/assumptions/time_roles.h"
#include "compiler/properties/nullability.h"

namespace tidemark {

const Setting* part_left_out_of_tests(const ModelFacts& model) {
  const auto is_untested = [&](const Setting& part) {
    return model.not_null_test(part.configured) == nullptr;
  };
  // A `unique` test on the whole key would have shown the copies.
  if (model.key.size() < 2 || std::ranges::count_if(model.key, is_untested) != 1 ||
      model.has_unique_test_on_key())
    return nullptr;
  const Setting& part = *std::ranges::find_if(model.key, is_untested);
  // People seldom test the date of a row.
  return nulls_of(*part.value) == Nulls::never || is_time(type_of(*part.value).type) ? nullptr : &part;
}

}  // namespace tidemark
