import random

import networkx as nx
import pytest


@pytest.fixture
def shuffled():
    """The karate club, with its nodes in an order that is not Coterie's own."""
    club, graph = nx.karate_club_graph(), nx.Graph()
    graph.add_nodes_from(random.Random(0).sample(list(club.nodes(data=True)), len(club)))
    graph.add_edges_from(club.edges(data=True))
    return graph
