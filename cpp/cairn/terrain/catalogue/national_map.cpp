#include "cairn/terrain/catalogue/national_map.hpp"

#include "cairn/base/text.hpp"
#include "cairn/files/json.hpp"

namespace cairn {
namespace {

/// The folder under Projects. Titles and file names follow no one pattern.
std::string project_of(const Json& item, std::string_view address) {
  const std::vector<std::string_view> folders = split(path_of_address(address), "/");
  for (std::size_t index = 0; index + 2 < folders.size(); ++index) {
    if (folders[index] == "Projects") return std::string(folders[index + 1]);
  }
  const std::string title = label_in(item, "title");
  return title.empty() ? std::string(folders.back()) : title;
}

/// Empty unless all four sides are there.
OutlinePolygon tile_outline(const Json& item) {
  const auto side = [&](const char* key) { return number_in(member_of(item, "boundingBox"), key).value_or(HUGE_VAL); };
  const Box tile{{side("minX"), side("maxX")}, {side("minY"), side("maxY")}};
  if (tile.empty() || tile.within({{-360, 360}, {-90, 90}}) != tile) return {};
  return {{tile.low(), {tile.x.high, tile.y.low}, tile.high(), {tile.x.low, tile.y.high}, tile.low()}};
}

}  // namespace

bool is_product_search(std::string_view catalogue) {
  return is_web_address(catalogue) && path_of_address(catalogue).ends_with("/products");
}

std::string product_page_address(std::string_view catalogue, const Box& box_deg, std::size_t offset) {
  return fmt::format(
      "{}{}datasets=Digital%20Elevation%20Model%20(DEM)%201%20meter&bbox={:.6f},{:.6f},{:.6f},{:.6f}"
      "&prodFormats=GeoTIFF&max=100&offset={}",
      catalogue, catalogue.find('?') == std::string_view::npos ? '?' : '&', box_deg.x.low, box_deg.y.low,
      box_deg.x.high, box_deg.y.high, offset);
}

ProductPage read_product_page(std::string_view text, const Box& box_deg) {
  const Json reply = read_stored_json(text);
  if (reply.is_discarded()) throw Error(ErrorCode::corrupt_file, "Its reply is not JSON, or was cut short.");
  const Json& items = member_of(reply, "items");
  const std::optional<double> total = number_in(reply, "total");
  if (!items.is_array() && total != 0) {
    throw Error(ErrorCode::corrupt_file, "Its reply has no list of items: {}.", excerpt(trim(text)));
  }
  ProductPage page;
  page.item_count = items.size();
  page.total = total.value_or(0);
  for (const Json& item : items) {
    const Json& url = member_of(item, "downloadURL");
    const auto address = resolve_address(url.is_string() ? url.get<std::string>() : "", "");
    const OutlinePolygon outline = tile_outline(item);
    if (!address || !is_web_address(*address) || outline.empty()) {
      ++page.unusable_count;
    } else if (const Coverage coverage(outline, box_deg); coverage.share() > 0) {
      const std::string project = project_of(item, *address);
      page.files.push_back({.name = project,
                            .kind = SurveyKind::terrain_model,
                            .year = flight_year_in(project),
                            .cell_m = 1,
                            .credit = std::string(usgs_credit),
                            .addresses = {*address},
                            .outline = {outline},
                            .coverage = coverage});
    }
  }
  return page;
}

}  // namespace cairn
