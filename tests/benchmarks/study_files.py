"""The files of a study, made afresh: graphs with text ids and attributes, and their laid-out projects."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.csv

import guiapp
from tests.benchmarks import generated

SHAPES = "usual", "many-communities", "hub", "many-slices", "many-columns", "unique-texts"


def texts(prefix, numbers):
    return np.char.add(prefix, numbers.astype(str))


class StudyFiles:
    """Each file is written when it is first wanted."""

    def __init__(self, folder, edge_count, shape, seed):
        folder.mkdir(exist_ok=True)
        self.folder, self.shape, self.random = folder, shape, np.random.default_rng(seed)
        if shape == "many-communities":
            pairs, _ = generated.planted(self.random, edge_count, mixing=0.02, group_size=6)
        else:
            pairs, _ = generated.heavy_tailed(self.random, edge_count)
        if shape == "hub":
            pairs[: len(pairs) // 3, 0] = 0
        used, self.pairs = np.unique(pairs[pairs[:, 0] != pairs[:, 1]], return_inverse=True)
        self.ids = texts("person ", self.random.permutation(len(used)))

    def path(self, name):
        """One of the tables below as "edges.csv", or a graph's project as "edges.coterie"."""
        path = self.folder / name
        if path.exists():
            return path
        if path.suffix == ".csv":
            pyarrow.csv.write_csv(pa.table(getattr(self, path.stem)), path)
        elif path.stem == "sliced":
            guiapp.track(self.path("timed.coterie"), time="week").save(path)
        else:
            table, nodes = self.path(f"{path.stem}.csv"), self.path("nodes.csv")
            graph = guiapp.read_graph(table, nodes=nodes, two_mode=path.stem == "two_mode")
            guiapp.write_graph(graph, path, guiapp.find_communities(graph), guiapp.compute_layout(graph))
        return path

    @cached_property
    def edges(self):
        sources, targets = self.ids[self.pairs.T]
        return {"source": sources, "target": targets, "weight": self.random.integers(1, 5, len(sources))}

    @cached_property
    def nodes(self):
        count, random = len(self.ids), self.random
        columns = {"id": self.ids, "team": texts("team ", np.arange(count) * 12 // count)}
        columns |= {
            "age": random.normal(40, 9, count).round(1),
            "town": texts("town ", random.zipf(2, count)),
        }
        for at in range(100 * (self.shape == "many-columns")):
            numbers = random.integers(3 + at, size=count)
            columns[f"answer {at}"] = texts("choice ", numbers) if at % 2 else numbers / 7
        if self.shape == "unique-texts":
            columns["team"] = texts("A remark that no one else made, number ", random.permutation(count))
            columns["town"] = texts("town ", random.integers(count // 3, size=count))
        return columns

    @property
    def signed(self):
        is_far = np.abs(self.pairs[:, 0] - self.pairs[:, 1]) > len(self.ids) // 5
        return self.edges | {"weight": np.where(is_far, -1, 1) * self.edges["weight"]}

    @property
    def two_mode(self):
        return self.edges | {"target": texts("event ", self.pairs[:, 1] // 3)}

    @property
    def timed(self):
        return self.edges | {
            "week": self.random.integers(500 if self.shape == "many-slices" else 10, size=len(self.pairs))
        }

    @property
    def corrected(self):
        return {name: column[5:] for name, column in self.edges.items()}

    @property
    def spellings(self):
        """A tenth of the nodes are renamed, and half of those merge."""
        olds = self.ids[::10]
        return {"old": olds, "new": texts("respelt ", np.arange(len(olds)) // 2)}
