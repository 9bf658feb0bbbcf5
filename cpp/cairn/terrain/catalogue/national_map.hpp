#pragma once

#include "cairn/terrain/catalogue/listing.hpp"

// The National Map's product search, which lists USGS's 1 m terrain models a page at a time.
namespace cairn {

/// Whether a catalogue is that service, or a copy of it: a web address whose path ends in /products.
bool is_product_search(std::string_view catalogue);

/// The address of the page that starts at item `offset`.
std::string product_page_address(std::string_view catalogue, const Box& box_deg, std::size_t offset);

struct ProductPage : CataloguePage {
  /// On this page, and on all of them.
  std::size_t item_count = 0;
  double total = 0;
};

/// The reply's sizes are often wrong, and its dates are those of publication, so neither is read.
ProductPage read_product_page(std::string_view text, const Box& box_deg);

}  // namespace cairn
