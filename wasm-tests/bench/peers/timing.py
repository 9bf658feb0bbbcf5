import time
from collections.abc import Callable


def best_ms[Result](runs: int, work: Callable[[], Result]) -> tuple[float, Result]:
    """The quickest of a few runs, which is the one that the rest of the machine disturbed least, and the result."""
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return 1000 * min(times), result
