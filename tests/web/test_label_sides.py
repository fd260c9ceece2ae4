import numpy as np
import pytest

from guiapp.pictures.web.label_sides import GAP, WAYS, free_sides


@pytest.mark.parametrize("count", [0, 1, 300])
def test_sides_are_those_of_a_search_through_all_boxes(count):
    random = np.random.default_rng(count)
    centres, radii = random.uniform(-300, 300, (count, 2)), random.uniform(1, 12, count)
    halves, former = random.uniform(4, (40, 12), (count, 2)), random.integers(5, size=count)
    taken = np.array([[0.0, 0.0, 150.0, 20.0]])
    boxes, expected = taken, np.zeros(count, int)

    def is_free(box):
        return not (np.abs(boxes[:, :2] - box[:2]) < boxes[:, 2:] + box[2:]).all(axis=1).any()

    for node, (centre, radius, half) in enumerate(zip(centres, radii, halves, strict=True)):
        for side in (former[node] or 1, 1, 2, 3, 4):
            disc = np.r_[centre, radius, radius]
            label = np.r_[centre + WAYS[side - 1] * (radius + GAP + half), half + 1]
            if is_free(disc) and is_free(label):
                boxes, expected[node] = np.vstack([boxes, disc, label]), side
                break
    assert free_sides(centres, radii, halves, former, taken).tolist() == expected.tolist()
    assert count < 300 or set(expected) == {0, 1, 2, 3, 4}
