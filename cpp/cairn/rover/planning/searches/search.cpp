#include "cairn/rover/planning/searches/search.hpp"

#include "cairn/rover/planning/grid/snap.hpp"
#include "cairn/rover/planning/progress.hpp"
#include "cairn/rover/planning/searches/rings.hpp"
#include "cairn/rover/planning/searches/search_drive.hpp"
#include "cairn/rover/planning/searches/search_ground.hpp"

namespace cairn {
namespace {

constexpr std::string_view search_stage = "Planning a search";
constexpr double enough_share = 0.985;
constexpr int most_patches = 40;

class SearchPlanner {
 public:
  SearchPlanner(const MoveGraph& graph, const SearchRequest& request,
                std::function<Job<LegOutcome>(LegRequest)> find_leg)
      : graph_(graph),
        ground_(graph.surface()),
        request_(request),
        find_leg_(std::move(find_leg)),
        cell_m_(graph.surface().cell_m()),
        turn_radius_m_(Steering(ground_.rover()).radius_m()),
        leeway_m_(is_roomy(request.start.point) ? 0 : 2 * (ground_.rover().wanted_margin_m() + norm(cell_m_))),
        reach_m_(request.disc.radius_m + request.start.snap_m + 2 * request.disc.range_m + 4 * turn_radius_m_ +
                 2 * norm(cell_m_)),
        // A steered rover's failures are slow.
        failures_left_((turn_radius_m_ > 0 ? 12 : 200) +
                       static_cast<int>(request.disc.radius_m / request.disc.range_m)),
        drive_(ground_, request.start.point, request.approach, leeway_m_) {}

  Job<Excursion> plan() {
    allowed_ = co_await SearchGround::find(graph_, request_.start, reach_m_, leeway_m_);
    co_await drive_rings();
    co_await drive_to_patches();
    Excursion search;
    while (!co_await can_leave(search.end) && drive_.back_up(run_up_m())) continue;
    search.vertices = drive_.vertices();
    search.approach = drive_.approach();
    search.cost = graph_.cost_along(search.vertices);
    const Swath swath = swath_so_far();
    search.covered_share = swath.covered_share();
    search.uncovered_m = swath.uncovered_m();
    co_return search;
  }

 private:
  /// What a steered rover needs to swerve round something.
  [[nodiscard]] double run_up_m() const { return 3 * turn_radius_m_ + norm(cell_m_); }

  [[nodiscard]] bool is_roomy(Vec2 point) const {
    return ground_.check(Motion::full_turn(point), ground_.rover().wanted_margin_m()) == Hazard::none;
  }
  [[nodiscard]] bool is_usable(Vec2 point) const { return allowed_.contains(point) && is_roomy(point); }

  /// The headings at which a steered rover would face something too near to swerve round, and those that are more than
  /// about 45 degrees from any that is `wanted`.
  [[nodiscard]] Sectors barred_at(Vec2 point, std::optional<Vec2> wanted) const {
    Sectors barred;
    for (int sector = 0; sector < 16 && turn_radius_m_ > 0; ++sector) {
      const Vec2 heading = portable::direction(sector * std::numbers::pi / 8);
      const Motion onward = ground_.run(point, point + heading * run_up_m() / cell_m_);
      if ((wanted && dot(heading, *wanted) < 0.75) ||
          ground_.check(onward, ground_.rover().wanted_margin_m()) != Hazard::none) {
        barred.add(heading);
      }
    }
    return barred;
  }

  [[nodiscard]] std::optional<Anchor> anchor_here() const {
    if (drive_.vertices().size() == 1) return request_.start;
    const std::optional<Anchor> near = snap(graph_, drive_.point(), 0, false);
    return near ? std::optional(anchor_on(graph_, drive_.point(), near->node)) : std::nullopt;
  }

  [[nodiscard]] Swath swath_so_far() const {
    Swath swath(request_.disc);
    Vec2 from = request_.start.point;
    for (const Vertex& vertex : drive_.vertices())
      swath.add({std::exchange(from, vertex.point) * cell_m_, vertex.point * cell_m_});
    return swath;
  }

  /// To the centre of a point's cell.
  Job<bool> detour_to(Vec2 point, std::optional<Vec2> heading = {}) {
    const Cell cell = cell_at(point);
    const std::optional<Anchor> here = anchor_here();
    if (!here || failures_left_ <= 0 || cell == cell_at(drive_.point()) || !is_roomy(centre_of(cell))) co_return false;
    const Sectors barred = barred_at(centre_of(cell), heading);
    if (barred.is_full()) co_return false;
    const Anchor goal = anchor_on(graph_, centre_of(cell), graph_.node_at(cell));
    const LegRequest detour{*here, goal, drive_.approach(), barred, !goal.can_turn, /*is_optional=*/true};
    const LegOutcome outcome = co_await as_stage(find_leg_(detour), search_stage, {done_, done_});
    const auto is_near = [&](const Vertex& vertex) {
      return norm((vertex.point - request_.start.point) * cell_m_) <= reach_m_;
    };
    const auto* leg = std::get_if<LegPath>(&outcome);
    if (leg != nullptr && std::ranges::all_of(leg->vertices, is_near) && drive_.take_detour(leg->vertices))
      co_return true;
    --failures_left_;
    co_return false;
  }

  Job<> drive_rings() {
    const Vec2 heading = request_.approach ? request_.approach->heading : Vec2{1, 0};
    const std::vector<Vec2> corners_m = ring_pattern_m(request_.disc, heading, turn_radius_m_);
    const bool is_steered = turn_radius_m_ > 0;
    // For a steered rover that has met something: how much clear ring it must see before it joins that again.
    std::optional<double> wanted_clear_m;
    for (std::size_t next = 0; next < corners_m.size(); ++next) {
      done_ = static_cast<double>(next) / static_cast<double>(corners_m.size());
      co_yield Progress{search_stage, done_};
      const Vec2 corner = corners_m[next] / cell_m_;
      const bool is_clear = is_usable(corner);
      if (is_clear && !wanted_clear_m && drive_.head_for(corner)) continue;
      if (!is_steered) {
        if (is_clear) co_await detour_to(corner);
        continue;
      }
      if (!wanted_clear_m) drive_.back_up(run_up_m());
      const Vec2 side_m = corners_m[next] - (next > 0 ? corners_m[next - 1] : request_.disc.centre_m);
      wanted_clear_m = is_clear && wanted_clear_m ? *wanted_clear_m - norm(side_m) : run_up_m();
      if (*wanted_clear_m > 0) continue;
      const bool has_joined = co_await detour_to(corner, heading_along(side_m));
      wanted_clear_m = has_joined ? std::nullopt : std::optional(run_up_m());
    }
  }

  /// The places within range of the disc, half that range apart.
  [[nodiscard]] std::vector<Vec2> lookouts() const {
    const SearchDisc& disc = request_.disc;
    const int reach = static_cast<int>(2 * disc.radius_m / disc.range_m) + 1;
    std::vector<Vec2> places;
    for (int row = -reach; row <= reach; ++row) {
      for (int col = -reach; col <= reach; ++col) {
        const Vec2 point = (disc.centre_m + as_vector({col, row}) * (disc.range_m / 2)) / cell_m_;
        if (allowed_.contains(point)) places.push_back(point);
      }
    }
    return places;
  }

  Job<> drive_to_patches() {
    const SearchDisc& disc = request_.disc;
    // Less than this is not worth the drive.
    const double least_m2 = std::min(0.5 * disc.range_m * disc.range_m, 0.02 * disc.radius_m * disc.radius_m);
    std::vector<Vec2> places = lookouts();
    for (int patch = 0; patch < most_patches; ++patch) {
      const Swath swath = swath_so_far();
      if (swath.covered_share() >= enough_share) co_return;
      std::erase_if(places, [&](Vec2 point) { return swath.gain_m2(point * cell_m_) < least_m2 || !is_roomy(point); });
      if (places.empty()) co_return;
      const auto best = std::ranges::max_element(places, {}, [&](Vec2 point) {
        return swath.gain_m2(point * cell_m_) /
               (norm((point - drive_.point()) * cell_m_) + 2 * disc.range_m + run_up_m());
      });
      const Vec2 place = *best;
      places.erase(best);
      if (turn_radius_m_ > 0 || !drive_.head_for(place)) co_await detour_to(place);
      co_yield Progress{search_stage, done_};
    }
  }

  /// Also gives the place to leave from.
  Job<bool> can_leave(Anchor& end) {
    const std::optional<Anchor> here = anchor_here();
    if (!here) co_return false;
    end = *here;
    if (end.is_at(request_.start) || end.can_turn || ground_.is_open(end.point, run_up_m())) co_return true;
    co_return std::holds_alternative<LegPath>(co_await find_leg_({end, request_.start, drive_.approach()}));
  }

  const MoveGraph& graph_;
  Traversability ground_;
  SearchRequest request_;
  std::function<Job<LegOutcome>(LegRequest)> find_leg_;
  Vec2 cell_m_;
  double turn_radius_m_;
  double leeway_m_;
  /// How far from its start the search may go to get round something.
  double reach_m_;
  int failures_left_;
  double done_ = 0;
  SearchGround allowed_;
  SearchDrive drive_;
};

}  // namespace

Job<Excursion> plan_search(const MoveGraph& graph, SearchRequest request,
                           std::function<Job<LegOutcome>(LegRequest)> find_leg) {
  SearchPlanner planner(graph, request, std::move(find_leg));
  co_return co_await planner.plan();
}

}  // namespace cairn
