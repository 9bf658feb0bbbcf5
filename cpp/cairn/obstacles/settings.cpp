#include "cairn/obstacles/settings.hpp"

#include <array>
#include <set>
#include <variant>

#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include "cairn/base/detailed_error.hpp"
#include "cairn/base/json.hpp"
#include "cairn/base/setting_checks.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/yaml.hpp"

namespace cairn::obstacles {
namespace {

struct Key {
  std::string_view path;
  std::variant<double Settings::*, bool Settings::*, Distribution Settings::*> member;
  Interval range;
  bool is_whole = false;
};

constexpr Interval shares{0, 1};
constexpr Interval exponents{0.01, 1e6};

constexpr auto keys = std::to_array<Key>({
    {"obstacles.enabled", &Settings::enabled},
    {"obstacles.ratio_max", &Settings::ratio_max, shares},
    {"obstacles.shape.size.min_ratio", &Settings::min_ratio, shares},
    {"obstacles.shape.size.max_ratio", &Settings::max_ratio, shares},
    {"obstacles.shape.n.min", &Settings::n_min, exponents},
    {"obstacles.shape.n.max", &Settings::n_max, exponents},
    {"obstacles.shape.n.distribution.type", &Settings::distribution},
    {"obstacles.shape.n.distribution.a", &Settings::beta_a, {0, 1e6}},
    {"obstacles.shape.n.distribution.b", &Settings::beta_b, {0, 1e6}},
    {"obstacles.shape.n.distribution.lambda", &Settings::lambda, {1e-6, 1e6}},
    {"obstacles.generation.candidates_per_mask", &Settings::candidates_per_mask, {0, 50'000}, true},
    {"obstacles.generation.max_attempts", &Settings::max_attempts, {1, 1e6}, true},
    {"obstacles.impassable", &Settings::impassable},
    {"obstacles.obstacle_penalty", &Settings::obstacle_penalty, penalties_m},
});

constexpr auto distribution_names = std::to_array<std::string_view>({"log_uniform", "uniform", "beta", "exponential"});

std::string plain(const YAML::Node& word) { return replace_all(lowercase(trim(word.Scalar())), "-", "_"); }

/// Settings made by a program come as one line of JSON, so the first line is never named.
DetailedError at_key(const YAML::Node& name, const DetailedError& error) {
  return name.Mark().line > 0 ? error.on_line(name.Mark().line + 1) : error;
}

// Each gives what the value should have been, if it is something else.
std::string assign(double& setting, const YAML::Node& value) {
  const std::optional<double> number = parse_number(trim(value.Scalar()));
  setting = number.value_or(setting);
  return number ? "" : fmt::format("a plain number, such as {:g}", setting);
}

std::string assign(bool& setting, const YAML::Node& value) {
  return YAML::convert<bool>::decode(value, setting) ? "" : "true or false";
}

std::string assign(Distribution& setting, const YAML::Node& value) {
  const auto found = std::ranges::find(distribution_names, plain(value));
  if (found == distribution_names.end()) return fmt::format("one of {}", fmt::join(distribution_names, ", "));
  setting = static_cast<Distribution>(found - distribution_names.begin());
  return "";
}

/// The names that may stand directly under `path`.
std::set<std::string_view> names_under(const std::string& path) {
  std::set<std::string_view> names;
  for (const Key& key : keys) {
    if (key.path.starts_with(path + ".")) names.insert(split(key.path.substr(path.size()), ".").front());
  }
  return names;
}

class Reader {
 public:
  void read(const YAML::Node& name, const YAML::Node& value, const std::string& parent) {
    const std::string path = parent + (plain(name) == "rate" ? "lambda" : plain(name));
    if (!seen_.insert(path).second) throw at_key(name, bad_setting(path, "{} is given twice.", path));
    if (const auto key = std::ranges::find(keys, path, &Key::path); key != keys.end()) {
      const std::string wanted = std::visit([&](auto member) { return assign(settings.*member, value); }, key->member);
      if (wanted.empty()) return;
      throw at_key(name, bad_setting(path, "{} is {}; it must be {}.", path, excerpt(value.Scalar()), wanted));
    }
    if (names_under(path).empty()) {
      const std::string group(trim(parent, "."));
      throw at_key(name, bad_setting(path, "{} is not a key of {}, whose keys are {}.", excerpt(name.Scalar()), group,
                                     fmt::join(names_under(group), ", ")));
    }
    if (!value.IsMap() && !value.IsNull()) {
      throw at_key(name, bad_setting(path, "{} is {}; it must hold the keys {}.", path, excerpt(value.Scalar()),
                                     fmt::join(names_under(path), ", ")));
    }
    for (const auto& entry : value) read(entry.first, entry.second, path + ".");
  }

  Settings settings;

 private:
  std::set<std::string> seen_;
};

}  // namespace

Settings read_settings(std::string_view text) {
  const YAML::Node root = read_yaml(text);
  Reader reader;
  bool is_found = false;
  for (const auto& entry : root.IsMap() ? root : YAML::Node()) {
    if (plain(entry.first) != "obstacles") continue;
    is_found = true;
    reader.read(entry.first, entry.second, "");
  }
  if (!is_found) {
    throw Error(ErrorCode::bad_setting, "There is no \"obstacles:\" key. The settings stand under it, indented.");
  }
  validate(reader.settings);
  return reader.settings;
}

void validate(const Settings& settings) {
  for (const Key& key : keys) {
    const auto* member = std::get_if<double Settings::*>(&key.member);
    if (member == nullptr) continue;
    const double value = settings.**member;
    check_range(key.path, value, key.range);
    if (key.is_whole) whole_number(key.path, value, key.range);
  }
  require_order("obstacles.shape.size.min_ratio", settings.min_ratio, "obstacles.shape.size.max_ratio",
                settings.max_ratio);
  require_order("obstacles.shape.n.min", settings.n_min, "obstacles.shape.n.max", settings.n_max);
}

std::string as_config(const Settings& settings) {
  Json config;
  for (const Key& key : keys) {
    Json& value = config[Json::json_pointer("/" + replace_all(key.path, ".", "/"))];
    std::visit([&](auto member) { value = settings.*member; }, key.member);
    if (key.is_whole) value = value.get<int>();
  }
  config["obstacles"]["shape"]["n"]["distribution"]["type"] =
      distribution_names.at(static_cast<std::size_t>(settings.distribution));
  return to_text(config);
}

void check_range(std::string_view key, double value, Interval range) { require_range(key, value, range); }

std::int64_t whole_number(std::string_view key, double value, Interval range) {
  check_range(key, value, range);
  require_whole(key, value, range);
  return static_cast<std::int64_t>(value);
}

}  // namespace cairn::obstacles
