#include "cairn/variation/settings.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "cairn/base/text.hpp"

namespace cairn::variation {
namespace {

std::string describe(const Value& value) {
  if (value.list() != nullptr) return value.list()->empty() ? "an empty list" : "a list";
  if (value.map() != nullptr) return "a map";
  if (const auto* text = value.scalar<std::string>()) return excerpt(*text);
  return value.is_null() ? "empty" : std::string(trim(to_yaml({{"_", value}}).substr(2)));
}

}  // namespace

DetailedError Setting::must_be(std::string_view wanted) const {
  return value.place.error("{} must be {}, not {}.", key, wanted, describe(value));
}

double Setting::number(Sign sign) const {
  const std::optional<double> number = value.number();
  if (!number) throw must_be("a number");
  if (sign == Sign::positive && *number <= 0) throw must_be("more than 0");
  if (sign == Sign::not_negative && *number < 0) throw must_be("0 or more");
  return *number;
}

std::int64_t Setting::whole(std::int64_t least, std::int64_t most) const {
  std::optional<std::int64_t> result;
  if (const auto* written = value.scalar<std::int64_t>()) {
    result = *written;
  } else if (const auto real = value.number(); real && *real == std::floor(*real) && std::abs(*real) < 0x1p63) {
    result = static_cast<std::int64_t>(*real);
  }
  if (!result) throw must_be("a whole number");
  if (*result < least) throw must_be(fmt::format("at least {}", least));
  if (*result > most) throw must_be(fmt::format("within the limit of {}", with_thousands(most)));
  return *result;
}

std::string Setting::text() const {
  const auto* text = value.scalar<std::string>();
  if (text == nullptr || text->empty()) throw must_be("text");
  return *text;
}

FileName Setting::file() const { return FileName::written_at(value.place, text()); }

std::vector<Setting> Setting::each() const {
  if (value.list() == nullptr) return {*this};
  if (value.list()->empty()) throw must_be("at least one value");
  std::vector<Setting> items;
  for (const Value& item : *value.list()) items.push_back({key, item});
  return items;
}

std::vector<double> Setting::numbers(Sign sign) const {
  std::vector<double> numbers;
  for (const Setting& item : each()) numbers.push_back(item.number(sign));
  return numbers;
}

Settings::Settings(const Setting& map) : map_(map) {
  if (map.value.map() == nullptr) throw map.must_be("a map of settings");
}

std::optional<Setting> Settings::find(std::string_view key) {
  if (std::ranges::find(asked_, key) == asked_.end()) asked_.emplace_back(key);
  const Value* value = map_.value.find(key);
  return value != nullptr ? std::optional(Setting{std::string(key), *value}) : std::nullopt;
}

Setting Settings::get(std::string_view key) {
  std::optional<Setting> setting = find(key);
  if (!setting) throw place().error("{} needs {}.", owner(), key);
  return std::move(*setting);
}

Setting Settings::get(std::string_view key, Value::Scalar fallback) {
  Setting unwritten{std::string(key), Value(std::move(fallback))};
  unwritten.value.place = place();
  return find(key).value_or(unwritten);
}

std::vector<Setting> Settings::items(std::string_view key) {
  const std::optional<Setting> list = find(key);
  if (!list || (list->value.list() != nullptr && list->value.list()->empty())) return {};
  return list->each();
}

void Settings::require_not_both(std::string_view first, std::string_view second) {
  if (find(first) && find(second)) throw get(second).value.place.error("Give {} or {}, not both.", first, second);
}

Remarks Settings::other_keys() const {
  Remarks remarks;
  for (const auto& [key, value] : *map_.value.map()) {
    if (std::ranges::find(asked_, key) != asked_.end()) continue;
    remarks.push_back({value.place, fmt::format("{} has no setting {}. It takes {}.", owner(), excerpt(key),
                                                fmt::join(asked_, ", "))});
  }
  return remarks;
}

void Settings::refuse_other_keys() const {
  if (const Remarks remarks = other_keys(); !remarks.empty()) throw remarks[0].as_error(ErrorCode::bad_setting);
}

void Settings::warn_of_other_keys(Remarks& warnings) const {
  for (Remark& remark : other_keys()) warnings.push_back(std::move(remark));
}

}  // namespace cairn::variation
