#include "cairn/terrain/catalogue/listing.hpp"

#include "cairn/base/text.hpp"

namespace cairn {

std::optional<int> flight_year_in(std::string_view name) {
  constexpr std::string_view digits = "0123456789";
  for (std::size_t first = name.find_first_of(digits); first != std::string_view::npos;) {
    const std::size_t end = std::min(name.find_first_not_of(digits, first), name.size());
    const double year = end - first == 4 ? parse_number(name.substr(first, 4)).value_or(0) : 0;
    const bool is_of_publication = first >= 5 && lowercase(name.substr(first - 5, 5)) == "_las_";
    if (Interval{1990, 2099}.contains(year) && !is_of_publication) return static_cast<int>(year);
    first = name.find_first_of(digits, end);
  }
  return std::nullopt;
}

std::optional<std::string> resolve_address(std::string_view reference, std::string_view catalogue) {
  reference = trim(reference);
  if (reference.empty() || std::ranges::any_of(reference, [](unsigned char c) { return c < ' '; })) return {};
  if (is_web_address(reference)) return replace_all(reference, " ", "%20");
  const bool has_scheme = reference.find(':') < reference.find_first_of("/?#");
  if (has_scheme) return {};

  const std::string_view base = path_of_address(catalogue);
  if (!is_web_address(base)) {
    const std::size_t folder_end = reference.starts_with('/') ? 0 : base.find_last_of("/\\") + 1;
    return fmt::format("{}{}", base.substr(0, folder_end), reference);
  }
  const std::size_t host = base.find("//");
  const std::size_t root = std::min(base.find('/', host + 2), base.size());
  const std::string escaped = replace_all(reference, " ", "%20");
  if (reference.starts_with("//")) return fmt::format("{}{}", base.substr(0, host), escaped);
  if (reference.starts_with('/')) return fmt::format("{}{}", base.substr(0, root), escaped);
  return fmt::format("{}/{}", base.substr(0, std::max(root, base.rfind('/'))), escaped);
}

const Json& member_of(const Json& object, const char* key) {
  static const Json missing;
  const auto found = object.find(key);
  return found == object.end() ? missing : *found;
}

std::string label_in(const Json& object, const char* key) {
  constexpr std::size_t most_bytes = 300;
  const Json& member = member_of(object, key);
  if (!member.is_string()) return "";
  std::string label(trim(member.get_ref<const std::string&>()).substr(0, most_bytes));
  std::ranges::replace_if(label, [](unsigned char c) { return c < ' '; }, ' ');
  return label;
}

std::optional<double> number_in(const Json& object, const char* key) {
  const Json& member = member_of(object, key);
  const std::optional<double> number = member.is_number() ? member.get<double>() : parse_number(label_in(object, key));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace cairn
