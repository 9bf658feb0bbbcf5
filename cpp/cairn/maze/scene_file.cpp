#include "cairn/maze/scene_file.hpp"

#include <charconv>
#include <set>

#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include "cairn/base/detailed_error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/files/yaml.hpp"

namespace cairn::maze {
namespace {

std::string key_name(const YAML::Node& key) { return replace_all(lowercase(trim(key.Scalar())), "-", "_"); }

template <class Value>
void read_numbers(std::string_view key, const YAML::Node& node, Value& value, Interval range) {
  const std::span numbers = numbers_of(value);
  using Number = decltype(numbers)::value_type;
  if (numbers.size() > 1 && (!node.IsSequence() || node.size() != numbers.size())) {
    throw bad_setting(key, "{} must be a list of {} numbers, such as [{}].", key, numbers.size(),
                      fmt::join(numbers, ", "));
  }
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const std::string text = (numbers.size() > 1 ? node[index] : node).Scalar();
    const std::optional<double> number = parse_number(trim(text));
    if (!number || (std::is_integral_v<Number> && *number != std::floor(*number))) {
      throw bad_setting(key, "{} has {} where it needs a {} number, such as {}.", key,
                        text.empty() ? "nothing" : excerpt(text), std::is_integral_v<Number> ? "whole" : "finite",
                        numbers[index]);
    }
    require_within(key, *number, range);
    numbers[index] = static_cast<Number>(*number);
  }
}

Obstacle read_obstacle(const std::string& key, const YAML::Node& node) {
  Obstacle obstacle{.radius_m = 0.1};
  std::set<std::string> names;
  bool is_sound = node.IsMap();
  for (auto entry = node.begin(); is_sound && entry != node.end(); ++entry) {
    const std::string name = key_name(entry->first);
    const std::string part = fmt::format("{}.{}", key, name);
    is_sound = names.insert(name).second;
    if (name == "position") {
      read_numbers(part, entry->second, obstacle.position_m, coordinate_range_m);
    } else if (name == "velocity") {
      read_numbers(part, entry->second, obstacle.velocity_m_s, velocity_range_m_s);
    } else if (name == "radius") {
      read_numbers(part, entry->second, obstacle.radius_m, length_range_m);
    } else {
      is_sound = false;
    }
  }
  if (is_sound && names.contains("position") && names.contains("radius")) return obstacle;
  throw bad_setting(key, "{} must have one position, one radius and at most one velocity, and no more.", key);
}

bool is_our_section(std::string_view section) {
  return section == "maze" || section == "camera" || section == "vehicle" || section == "field";
}

class SceneReader {
 public:
  explicit SceneReader(const YAML::Node& root) {
    for (const auto& section : root.IsMap() ? root : YAML::Node()) {
      if (!is_our_section(key_name(section.first)) || !section.second.IsMap()) continue;
      for (const auto& entry : section.second) our_key_positions_.insert(entry.first.Mark().pos);
    }
    for_each_setting(scene_, [&](std::string_view key, const auto&, Interval) { keys_.push_back(key); });
  }

  void read_section(const std::string& section, const YAML::Node& node) {
    const bool is_ours = is_our_section(section);
    reject_stray(section);
    if (!node.IsMap()) {
      if (is_ours && !node.IsNull()) throw Error(ErrorCode::bad_setting, "{} must hold keys and values.", section);
      return;
    }
    has_section_ = has_section_ || is_ours;
    // Another section may share a name with one of our settings by chance, but not all of its names. One that is merged
    // into ours has them by right.
    const auto is_strayed = [&](const auto& entry) {
      return home_of(key_name(entry.first)).has_value() && !our_key_positions_.contains(entry.first.Mark().pos);
    };
    // NOLINTNEXTLINE(modernize-use-ranges): a node is not a range in that sense.
    const bool is_misspelt = section != "simulation" && std::all_of(node.begin(), node.end(), is_strayed);
    for (const auto& entry : node) {
      const std::string name = key_name(entry.first);
      const std::string key = fmt::format("{}.{}", section, name);
      if (std::ranges::count(keys_, key) > 0) {
        read_setting(key, entry.second);
      } else if (is_ours && key != "camera.rotation_transform") {
        reject_unknown(section, name);
      } else if (is_misspelt) {
        reject_stray(name);
      }
    }
  }

  [[nodiscard]] bool has_settings() const { return has_section_ || !seen_.empty(); }
  [[nodiscard]] const Scene& scene() const { return scene_; }

 private:
  void read_setting(const std::string& key, const YAML::Node& node) {
    if (!seen_.insert(key).second) throw bad_setting(key, "{} is given twice.", key);
    if (key == "maze.seed") scene_.seed = parse_seed(key, node.Scalar());
    if (key == "maze.rule") scene_.rule = parse_rule(key, node.Scalar());
    if (key == "maze.obstacles" && !node.IsNull()) {
      if (!node.IsSequence()) throw bad_setting(key, "{} must be a list of spheres.", key);
      for (const YAML::Node& sphere : node) {
        scene_.added.push_back(read_obstacle(fmt::format("{}[{}]", key, scene_.added.size()), sphere));
      }
    }
    for_each_setting(scene_, [&](std::string_view known, auto& value, Interval range) {
      if (known == key) read_numbers(key, node, value, range);
    });
  }

  /// The key that a name would have in its proper place.
  [[nodiscard]] std::optional<std::string_view> home_of(const std::string& name) const {
    const auto found =
        std::ranges::find_if(keys_, [&](std::string_view key) { return key == name || key.ends_with("." + name); });
    return found == keys_.end() ? std::nullopt : std::optional(*found);
  }

  /// Peng's other sections are passed over, so a lost indent or a misspelt heading would otherwise go unnoticed.
  void reject_stray(const std::string& name) const {
    const std::optional key = home_of(name);
    if (!key) return;
    const std::size_t dot = key->find('.');
    throw Error(ErrorCode::bad_setting, R"({} is out of place. Write "{}:", indented, under the heading "{}:".)", name,
                key->substr(dot + 1), key->substr(0, dot));
  }

  [[noreturn]] void reject_unknown(const std::string& section, const std::string& name) const {
    std::vector<std::string_view> names;
    for (const std::string_view key : keys_) {
      if (key.starts_with(section)) names.push_back(key.substr(section.size() + 1));
    }
    throw Error(ErrorCode::bad_setting, "{} is not a setting of {}. They are {}.", excerpt(name), section,
                fmt::join(names, ", "));
  }

  Scene scene_;
  std::vector<std::string_view> keys_{"maze.seed", "maze.rule", "maze.obstacles"};
  std::set<std::string> seen_;
  /// Where in the text the keys of our sections are written.
  std::set<int> our_key_positions_;
  bool has_section_ = false;
};

}  // namespace

Scene read_scene(std::string_view text) {
  // Exported tracks, flights and scores begin with their scene, and what follows it can be of any size.
  const std::size_t end =
      std::min({text.find(R"(,"frames":[)"), text.find(R"(,"flights":[)"), text.find(R"(,"summary":[)")});
  const bool has_samples =
      text.starts_with(R"({"version":)") && end != std::string_view::npos && text.find(R"("scene":)") < end;
  const std::string head = has_samples ? std::string(text.substr(0, end)) + "}" : "";
  if (has_samples) text = head;
  if (text.size() > max_scene_file_bytes) {
    throw Error(ErrorCode::too_large, "A scene can be {} bytes at most.", with_thousands(max_scene_file_bytes));
  }
  const YAML::Node file = read_yaml(text);
  // Exported flights and tracks hold the scene that they came from.
  const YAML::Node root = file.IsMap() && file["scene"] && file["scene"].IsMap() ? file["scene"] : file;
  SceneReader reader(root);
  for (auto entry = root.begin(); root.IsMap() && entry != root.end(); ++entry) {
    const std::string section = key_name(entry->first);
    if (section == "version" && parse_number(entry->second.Scalar()) > format_version) {
      throw Error(ErrorCode::unsupported_file, "This scene is of version {}, from a newer Cairn.",
                  entry->second.Scalar());
    }
    reader.read_section(section, entry->second);
  }
  if (reader.has_settings()) return reader.scene();
  throw Error(ErrorCode::bad_setting,
              "No maze settings found. They go under maze:, camera:, vehicle: or field:, as in Peng's quad.yaml.");
}

std::uint64_t parse_seed(std::string_view key, std::string_view text) {
  std::string_view digits = trim(text);
  // As Python writes a whole float.
  if (digits.ends_with(".0")) digits.remove_suffix(2);
  std::uint64_t seed = 0;
  const auto [end, failure] = std::from_chars(std::to_address(digits.begin()), std::to_address(digits.end()), seed);
  if (failure == std::errc{} && end == std::to_address(digits.end())) return seed;
  throw bad_setting(key, "{} is {}; it must be a whole number from 0 to {}.", key, excerpt(text),
                    std::numeric_limits<std::uint64_t>::max());
}

Rule parse_rule(std::string_view key, std::string_view text) {
  const auto found = std::ranges::find(rule_names, lowercase(trim(text)));
  if (found != rule_names.end()) return static_cast<Rule>(found - rule_names.begin());
  throw bad_setting(key, "{} is {}; it must be {}.", key, excerpt(text), fmt::join(rule_names, " or "));
}

}  // namespace cairn::maze
