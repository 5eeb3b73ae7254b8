import unittest
from itertools import product
from random import Random

from dslr.data.union_find import find_connected_components


class UnionFind(unittest.TestCase):
    def test_find_connected_components_agrees_with_the_transitive_closure(self):
        random = Random(0)
        for _ in range(100):
            n = random.randint(1, 9)
            links = [(random.randrange(n), random.randrange(n)) for _ in range(random.randrange(n))]
            # Warshall's algorithm: if a reaches b and b reaches c, then a reaches c.
            reaches = {*links, *((b, a) for a, b in links), *((a, a) for a in range(n))}
            for b, a, c in product(range(n), repeat=3):
                if (a, b) in reaches and (b, c) in reaches:
                    reaches.add((a, c))
            roots = find_connected_components(n, links)
            connected = {(a, b) for a, b in product(range(n), repeat=2) if roots[a] == roots[b]}
            self.assertEqual(connected, reaches)
