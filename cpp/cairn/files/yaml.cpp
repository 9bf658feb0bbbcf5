#include "cairn/files/yaml.hpp"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include "cairn/base/detailed_error.hpp"
#include "cairn/base/text.hpp"
#include "cairn/base/utf8.hpp"

namespace cairn {
namespace {

DetailedError too_deep(const YAML::Mark& mark) {
  return bad_settings({}, "this is nested more than {} deep, or an alias refers to itself.", max_yaml_depth)
      .on_line(mark.line + 1);
}

void check_nodes(const YAML::Node& root) {
  std::vector<std::pair<YAML::Node, int>> waiting{{root, 0}};
  for (int count = 1; !waiting.empty();) {
    const auto [node, depth] = waiting.back();
    waiting.pop_back();
    if (depth > max_yaml_depth) throw too_deep(node.Mark());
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

}  // namespace

YAML::Node read_yaml(std::string_view text) {
  // yaml-cpp knows neither a lone carriage return nor a no-break space.
  std::string plain;
  for (const std::string_view line : lines_of(text)) plain += replace_all(line, "\u00A0", " ") + "\n";
  try {
    const YAML::Node root = YAML::Load(plain);
    check_nodes(root);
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
