#include "cairn/base/text.hpp"
#include "cli/mission.hpp"

namespace cairn::cli {

std::optional<Radio> radio_from(const RadioArguments& arguments, Setup& setup, std::string_view base_flag) {
  const std::string base = lowercase(arguments.base);
  if (base == "none") return std::nullopt;
  if (base.empty() && !setup.mission.options.radio) {
    const bool has_setting = !arguments.relays.empty() || arguments.mast_m || arguments.relay_mast_m ||
                             arguments.antenna_m || arguments.frequency_mhz || arguments.max_loss_db ||
                             arguments.cost_factor;
    if (!has_setting) return std::nullopt;
    throw Error(ErrorCode::bad_usage, "A radio needs the position of its base ({}).", base_flag);
  }
  Radio radio = setup.mission.options.radio.value_or(Radio{});
  if (base == "start") {
    setup.require_waypoints();
    radio.base.position = setup.mission.waypoints.front().position;
  } else if (!base.empty()) {
    radio.base.position = setup.read_position(base_flag, arguments.base);
  }
  radio.base.mast_m = arguments.mast_m.value_or(radio.base.mast_m);
  if (arguments.relays.empty()) {
    for (Station& saved : radio.relays) saved.mast_m = arguments.relay_mast_m.value_or(saved.mast_m);
  }
  for (const std::string& text : arguments.relays) {
    const Station relay{setup.read_position("--relay", text), arguments.relay_mast_m.value_or(radio.base.mast_m)};
    std::erase_if(radio.relays, [&](const Station& saved) { return saved.position == relay.position; });
    radio.relays.push_back(relay);
  }
  radio.antenna_m = arguments.antenna_m.value_or(radio.antenna_m);
  radio.frequency_mhz = arguments.frequency_mhz.value_or(radio.frequency_mhz);
  radio.max_loss_db = arguments.max_loss_db.value_or(radio.max_loss_db);
  radio.cost_factor = arguments.cost_factor.value_or(radio.cost_factor);
  return radio;
}

}  // namespace cairn::cli
