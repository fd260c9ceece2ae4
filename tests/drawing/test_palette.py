import numpy as np
import pytest

from guiapp.drawing.palette import PALETTES, Styles, oklab, palette

# Viénot, Brettel and Mollon's dichromats, on linear red, green and blue.
DICHROMATS = {
    "protanope": [[0.112, 0.888, 0], [0.112, 0.888, 0], [0.004, -0.004, 1]],
    "deuteranope": [[0.293, 0.707, 0], [0.293, 0.707, 0], [-0.022, 0.022, 1]],
}
every_palette = pytest.mark.parametrize("name", PALETTES)


def least_distance(colours):
    places = oklab(colours)
    return np.linalg.norm(places[:, None] - places, axis=2)[np.triu_indices(len(places), 1)].min()


@every_palette
def test_the_first_64_colours_are_distinct_and_none_is_grey(name):
    assert least_distance(palette(name)[:64]) > 0.035
    assert len(set(palette(name).tolist())) == len(palette(name))
    assert np.hypot(*oklab(palette(name))[:, 1:].T).min() > 0.055


@every_palette
@pytest.mark.parametrize("eye", DICHROMATS)
def test_colour_blind_readers_can_tell_the_first_colours_apart(name, eye):
    linear = (((palette(name)[:6, None] >> np.array([16, 8, 0])) & 255) / 255) ** 2.2
    seen = np.rint(255 * np.clip(linear @ np.array(DICHROMATS[eye]).T, 0, 1) ** (1 / 2.2)).astype(int)
    assert least_distance(seen @ [1 << 16, 1 << 8, 1]) > 0.04


def test_a_chosen_colour_outlasts_a_change_of_palette():
    styles = Styles(palette="muted").recoloured(1, 0x123456)
    assert styles.colour_table(3).tolist() == [palette("muted")[0], 0x123456, palette("muted")[2]]
    assert [styles.colour(each) for each in range(300)] == styles.colour_table(300).tolist()
