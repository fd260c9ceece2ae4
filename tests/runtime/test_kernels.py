"""When kernels are interpreted, compiled and read from the cache. Each case needs a process of its own."""

import networkx as nx
import numpy as np

import guiapp
from guiapp.runtime import fingerprint, kernels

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
    assert all(map(np.array_equal, compiled, results(), strict=True))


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


def test_a_kernel_follows_the_helpers_and_constants_of_other_files(fresh, tmp_path):
    header = "from guiapp.runtime.kernels import helper, kernel\n"
    (tmp_path / "constants.py").write_text("FACTOR = 2\n")
    (tmp_path / "inner.py").write_text(
        f"{header}from constants import FACTOR\n@helper\ndef scaled(value): return FACTOR * value\n"
    )
    (tmp_path / "outer.py").write_text(
        f"{header}import inner\n@helper\ndef shifted(value): return inner.scaled(value) + 1\n"
    )
    (tmp_path / "user.py").write_text(
        f"{header}from outer import shifted\n@kernel\ndef answer(value: int): return shifted(value)\n"
    )
    script = """
        import user
        print(kernels.modules["user"].is_cached())
        kernels.modules["user"].load()
        print(user.answer(10))
    """
    assert [fresh(script), fresh(script)] == [["False", "21"], ["True", "21"]]
    (tmp_path / "inner.py").write_text((tmp_path / "inner.py").read_text().replace("* value", "** value"))
    assert fresh(script) == ["False", "1025"]
    (tmp_path / "constants.py").write_text("FACTOR = 10\n")
    assert fresh(script) == ["False", "10000000001"]
    assert len(list(tmp_path.glob("cache/*/*"))) == 1


def test_files_of_one_name_in_two_packages_keep_their_own_machine_code(fresh, tmp_path):
    for package, formula in (("one", "value * value"), ("two", "value + value")):
        (tmp_path / package).mkdir()
        source = (tmp_path / "first.py").read_text().replace("value * value", formula)
        (tmp_path / package / "search.py").write_text(source)
    script = """
        import one.search, two.search
        kernels.core_count = lambda: 1
        for each in (one.search.sum_of_squares, two.search.sum_of_squares):
            print(each(large), sum(each.machine_code.stats.cache_hits.values()))
    """
    assert fresh(script) == ["10000.0", "0", "20000.0", "0"]
    next(tmp_path.glob(f"cache/*/{fingerprint.of_text('one.search')}-*/*.nbi")).write_bytes(b"")
    assert fresh(script) == ["10000.0", "0", "20000.0", "1"]
