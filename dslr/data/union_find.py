"""Connected components of an undirected graph, by union-find."""

from __future__ import annotations

from collections.abc import Iterable


def find_connected_components(n: int, links: Iterable[tuple[int, int]]) -> list[int]:
    """The root of the component of each node from 0 to `n` - 1, where `links` are the edges.

    >>> find_connected_components(5, [(0, 1), (1, 3)])
    [3, 3, 2, 3, 4]
    """
    parent = list(range(n))  # initially, each node is its own component

    def find_root(node: int) -> int:
        while parent[node] != node:
            parent[node] = parent[parent[node]]  # path halving: the next search is shorter
            node = parent[node]
        return node

    for a, b in links:
        parent[find_root(a)] = find_root(b)  # the union of the two components
    return [find_root(node) for node in range(n)]
