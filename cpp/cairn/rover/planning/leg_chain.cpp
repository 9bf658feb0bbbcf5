#include "cairn/rover/planning/leg_chain.hpp"

#include "cairn/rover/planning/progress.hpp"

namespace cairn {
namespace {

/// The most retries for one leg: enough to try arriving from every sector, and then to go back one leg more.
constexpr int most_retries = 24;

std::optional<Approach> approach_after(const LegRequest& request, const LegPath& leg, Vec2 cell_m) {
  if (leg.vertices.size() < 2) return request.approach;
  const Vertex& last = leg.vertices.back();
  return Motion::run(leg.vertices[leg.vertices.size() - 2].point, last.point, cell_m, last.is_reversed).approach();
}

}  // namespace

Job<LegOutcome> LegChain::find_leg(RouteModel& model, LegRequest request) {
  if (request.from.point == request.to.point) {
    if (request.approach && request.barred.contains(request.approach->heading))
      co_return Impasse{Impasse::Cause::turning};
    co_return LegPath{.vertices = {{request.from.point}}, .nodes = {request.from.node}};
  }
  bool is_start_known = false;
  bool is_goal_known = false;
  for (const auto& [known, path] : known_) {
    if (known.is_like(request)) co_return path;
    is_start_known = is_start_known || known.from.is_at(request.from);
    is_goal_known = is_goal_known || known.to.is_at(request.to);
  }
  LegOutcome outcome = co_await model.find_leg(request, is_goal_known && !is_start_known);
  if (const auto* path = std::get_if<LegPath>(&outcome)) known_.push_back({request, *path});
  co_return outcome;
}

Job<LegChain::Outcome> LegChain::find(RouteModel& model, const std::vector<Visit>& visits,
                                      std::optional<Approach> start, Vec2 cell_m) {
  if (known_.size() > 4 * visits.size() + 256) known_.clear();
  std::vector<KnownLeg> found;
  Sectors barred;
  std::optional<Failure> furthest;
  int retries = 0;
  while (found.size() + 1 < visits.size()) {
    const std::size_t leg = found.size();
    LegRequest request{visits[leg].anchor, visits[leg + 1].anchor, std::nullopt, std::exchange(barred, {}),
                       leg + 2 < visits.size() && !visits[leg + 1].anchor.can_turn};
    if (!request.from.can_turn)
      request.approach = leg == 0 ? start : approach_after(found.back().request, found.back().path, cell_m);
    LegOutcome outcome = co_await as_part(find_leg(model, request), share_of(leg, visits.size() - 1));
    if (auto* path = std::get_if<LegPath>(&outcome)) {
      found.push_back({request, std::move(*path)});
      continue;
    }

    Failure failure{leg, request, std::move(std::get<Impasse>(outcome))};
    if (failure.impasse.cause == Impasse::Cause::ground) co_return failure;
    bool may_retry = leg > 0 && request.approach && failure.impasse.cause == Impasse::Cause::turning;
    if (!furthest || leg > furthest->leg) {
      furthest = std::move(failure);
      retries = 0;
      // No other arrival will help a leg that cannot be driven from any heading.
      may_retry = may_retry && std::holds_alternative<LegPath>(co_await find_leg(model, {request.from, request.to}));
    }
    if (!may_retry || ++retries > most_retries) co_return std::move(*furthest);
    barred = found.back().request.barred;
    barred.add(request.approach->heading);
    found.pop_back();
  }

  std::vector<LegPath> paths(found.size());
  std::ranges::transform(found, paths.begin(), &KnownLeg::path);
  known_ = std::move(found);
  co_return paths;
}

}  // namespace cairn
