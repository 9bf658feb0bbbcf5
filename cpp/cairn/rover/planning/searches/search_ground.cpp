#include "cairn/rover/planning/searches/search_ground.hpp"

#include <bit>

namespace cairn {

Job<SearchGround> SearchGround::find(const MoveGraph& graph, Anchor start, double reach_m, double leeway_m) {
  constexpr std::size_t cells_per_pause = 16'384;
  const Vec2 cell_m = graph.surface().cell_m();
  const Cell seed = graph.size().cell_of(start.node);
  const Cell reach = cell_at(Vec2{reach_m, reach_m} / cell_m) + Cell{2, 2};
  SearchGround ground;
  ground.first_ = {std::max(seed.col - reach.col, 0), std::max(seed.row - reach.row, 0)};
  ground.ways_ = Grid<std::uint8_t>({std::min(seed.col + reach.col + 1, graph.size().cols) - ground.first_.col,
                                     std::min(seed.row + reach.row + 1, graph.size().rows) - ground.first_.row});
  const auto distance_m = [&](Cell cell) { return norm((centre_of(cell) - start.point) * cell_m); };

  for (const Direction direction : {Direction::outward, Direction::inward}) {
    const bool is_outward = direction == Direction::outward;
    const std::uint8_t bit = is_outward ? 1 : 2;
    const auto& legal_moves = is_outward ? graph.moves_from() : graph.moves_into();
    std::vector<Cell> open{seed};
    ground.ways_[seed - ground.first_] |= bit;
    const auto follow = [&](Cell cell, std::size_t move) {
      const Cell next = cell + moves[move];
      if ((ground.ways_.value_or(next - ground.first_, bit) & bit) != 0 || distance_m(next) > reach_m) return;
      const std::size_t grade = is_outward ? graph.margin_grade(graph.node_at(cell), move)
                                           : graph.margin_grade(graph.node_at(next), opposite_of(move));
      if (grade > MarginCost::last_full_grade && distance_m(cell) > leeway_m) return;
      ground.ways_[next - ground.first_] |= bit;
      open.push_back(next);
    };
    for (std::size_t count = 1; !open.empty(); ++count) {
      const Cell cell = open.back();
      open.pop_back();
      for (unsigned left = legal_moves[cell]; left != 0; left &= left - 1)
        follow(cell, static_cast<std::size_t>(std::countr_zero(left)));
      if (count % cells_per_pause == 0) co_yield Progress{};
    }
  }
  co_return ground;
}

}  // namespace cairn
