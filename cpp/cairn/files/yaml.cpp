#include "cairn/files/yaml.hpp"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include "cairn/base/detailed_error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/base/utf8.hpp"

namespace cairn {
namespace {

constexpr double most_expanded_bytes = 256e6;
/// yaml-cpp takes entries out of a map one at a time, and moves all the others each time.
constexpr std::size_t most_keys_beside_a_merge = 10'000;

/// Assigning to a `YAML::Node` would change the node that it refers to, so these are only ever copied.
struct YamlEntry {
  const YAML::Node key;
  const YAML::Node value;
};

DetailedError too_deep(const YAML::Mark& mark) {
  return bad_settings({}, "this is nested more than {} deep, or an alias refers to itself.", max_yaml_depth)
      .on_line(mark.line + 1);
}

void check_nodes(const YAML::Node& root) {
  std::vector<std::pair<YAML::Node, int>> waiting{{root, 0}};
  double text_bytes = 0;
  for (int count = 1; !waiting.empty();) {
    const auto [node, depth] = waiting.back();
    waiting.pop_back();
    if (depth > max_yaml_depth) throw too_deep(node.Mark());
    text_bytes += static_cast<double>(node.Scalar().size());
    if (text_bytes > most_expanded_bytes) {
      throw Error(ErrorCode::too_large, "With its aliases written out, this YAML has more than {:g} MB.",
                  most_expanded_bytes / 1e6);
    }
    if (node.IsScalar() && !is_utf8(node.Scalar())) {
      throw Error(ErrorCode::bad_setting, "Line {}: {}. Save it as UTF-8.", node.Mark().line + 1,
                  why_not_utf8(node.Scalar()));
    }
    for (const auto& child : node) {
      if (++count > max_yaml_values) {
        throw Error(ErrorCode::too_large, "With its aliases written out, this YAML has more than {} values.",
                    with_thousands(max_yaml_values));
      }
      if (node.IsMap()) waiting.emplace_back(child.first, depth + 1);
      waiting.emplace_back(node.IsMap() ? child.second : child, depth + 1);
    }
  }
}

/// In quotes, `<<` is an ordinary key.
bool is_merge(const YamlEntry& entry) {
  return (entry.key.Tag() == "?" && entry.key.Scalar() == "<<") || entry.key.Tag() == "tag:yaml.org,2002:merge";
}

/// What a merge key brings, with the entries that win last. Of a list of maps, the first wins.
void inherit(const YamlEntry& merge, std::vector<YamlEntry>& entries) {
  const bool is_list = merge.value.IsSequence();
  for (std::size_t left = is_list ? merge.value.size() : 1; left > 0; --left) {
    const YAML::Node base = is_list ? merge.value[left - 1] : merge.value;
    if (!base.IsMap()) {
      throw bad_settings({}, "only a map, or a list of maps, can be merged with <<.")
          .on_line(merge.key.Mark().line + 1);
    }
    for (const auto& entry : base) entries.push_back({entry.first, entry.second});
  }
}

/// Changes the map in place, so that it keeps its line and its aliases. Each key stands where it first comes, with the
/// value that wins. One that the map itself gives twice is still there twice, for its reader to refuse.
void merge_into(YAML::Node map, const std::vector<YamlEntry>& own) {
  if (own.size() > most_keys_beside_a_merge) {
    throw Error(ErrorCode::too_large, "Line {}: a map that uses << can have {} keys of its own at most.",
                map.Mark().line + 1, with_thousands(most_keys_beside_a_merge));
  }
  std::vector<YamlEntry> entries;
  for (const YamlEntry& entry : own) {
    if (is_merge(entry)) inherit(entry, entries);
    map.remove(entry.key);
  }
  const std::size_t inherited_count = entries.size();
  for (const YamlEntry& entry : own) {
    if (!is_merge(entry)) entries.push_back(entry);
  }

  std::vector<std::size_t> winners;
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const YAML::Node& key = entries[index].key;
    const std::size_t place = places.emplace(key.Scalar(), winners.size()).first->second;
    if (key.IsScalar() && place < winners.size() && winners[place] < inherited_count) {
      winners[place] = index;
    } else {
      winners.push_back(index);
    }
  }
  for (const std::size_t index : winners) map.force_insert(entries[index].key, entries[index].value);
}

void resolve_merges(const YAML::Node& node) {
  std::vector<YamlEntry> entries;
  for (const auto& child : node) {
    resolve_merges(node.IsMap() ? child.second : child);
    if (node.IsMap()) entries.push_back({child.first, child.second});
  }
  if (std::ranges::any_of(entries, is_merge)) merge_into(node, entries);
}

}  // namespace

YAML::Node read_yaml(std::string_view text) {
  // yaml-cpp knows neither a lone carriage return nor a no-break space.
  std::string plain;
  for (const std::string_view line : lines_of(text)) plain += replace_all(line, "\u00A0", " ") + "\n";
  try {
    const YAML::Node root = YAML::Load(plain);
    check_nodes(root);
    resolve_merges(root);
    return root;
  } catch (const YAML::DeepRecursion& error) {
    throw too_deep(error.mark);
  } catch (const YAML::Exception& error) {
    const bool has_tabs = plain.find("\n\t") != std::string::npos;
    const std::string_view advice =
        has_tabs ? "YAML is indented with spaces, not tabs." : "Check its indents, colons and brackets.";
    throw bad_settings({}, "this is not valid YAML or JSON ({}). {}", error.msg, advice).on_line(error.mark.line + 1);
  }
}

}  // namespace cairn
