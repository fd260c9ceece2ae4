"""When kernels are interpreted, compiled and read from the cache. Each case needs a process of its own."""

import networkx as nx
import numpy as np

import guiapp
from guiapp.runtime import kernels

FILL = "import first, second; first.sum_of_squares(large); second.sum_of_squares(large)"


def test_interpreted_and_compiled_kernels_give_the_same_bits(interpret):
    graph = nx.karate_club_graph()

    def results():
        found = [guiapp.find_communities(graph, method) for method in ("louvain", "leiden")]
        return [*(each.trace.modularities for each in found), guiapp.compute_layout(nx.wheel_graph(9))]

    results()  # imports every module that is used
    for module in list(kernels.modules.values()):
        module.load()
    compiled = results()
    interpret()
    assert all(map(np.array_equal, compiled, results()))


def test_a_small_graph_never_waits_for_the_compiler(fresh):
    script = """
        import guiapp, networkx
        print(guiapp.find_communities(networkx.karate_club_graph()).modularity > 0.4, "numba" in sys.modules)
    """
    assert fresh(script) == ["True", "False"]


def test_a_large_input_fills_the_cache_for_the_next_process_until_the_source_changes(fresh, tmp_path):
    script = """
        import first
        print(kernels.modules["first"].is_cached(), first.sum_of_squares(large))
        print(sum(first.sum_of_squares.machine_code.stats.cache_hits.values()))
    """
    assert fresh(script) == ["False", "10000.0", "0"]
    assert fresh(script) == ["True", "10000.0", "1"]
    source = tmp_path / "first.py"
    source.write_text(source.read_text().replace("value * value", "value + value + 1"))
    assert fresh(script) == ["False", "30000.0", "0"]


def test_the_wait_for_numba_is_made_once_and_not_for_each_module(fresh):
    fresh(FILL)
    script = """
        import first, second
        for each in (first, second):
            while each.sum_of_squares.machine_code is None:
                each.sum_of_squares(small)
            print(kernels.modules[each.__name__].seconds_interpreted > kernels.SECONDS_TO_START)
    """
    assert fresh(script) == ["True", "False"]


def test_a_cache_that_cannot_be_written_only_costs_time(fresh, tmp_path):
    (tmp_path / "file").touch()
    script = """
        import first
        warmup.load_in_background()
        print(first.sum_of_squares(large), kernels.modules["first"].is_cached())
    """
    assert fresh(script, cache="file/cache") == ["10000.0", "False"]


def test_warming_up_compiles_elsewhere_even_what_is_imported_later(fresh):
    script = """
        import first
        warmup.load_in_background()
        print(warmup.is_compiling(), first.sum_of_squares(small), "numba" in sys.modules)
        import second
        for each in (second, first):
            each.sum_of_squares(large)
            print(sum(each.sum_of_squares.machine_code.stats.cache_hits.values()))
        print(warmup.is_compiling())
    """
    assert fresh(script) == ["True", "328350.0", "False", "1", "1", "False"]


def test_a_damaged_cache_is_replaced(fresh, tmp_path):
    script = """
        import first
        print(first.sum_of_squares(large), sum(first.sum_of_squares.machine_code.stats.cache_hits.values()))
    """
    fresh(script)
    next(tmp_path.rglob("*.nbi")).write_bytes(b"")
    assert [fresh(script) for _ in range(3)] == [["10000.0", "0"], ["10000.0", "0"], ["10000.0", "1"]]
