from guiapp.graph.partition import Partition
from guiapp.model.beats import Beat, BeatOrder
from guiapp.model.narration import narrate
from guiapp.model.visit import Visit


def told(state, unit):
    """Each beat of a timeline, with its visit and its narration."""
    history = state.history
    for beat in (Beat(0), *BeatOrder(history, unit).beyond(Beat(0))):
        partition = Partition.of(state.network, history.membership_at(beat.position))
        visit = Visit.at(history, beat, partition, state.objective)
        yield beat, visit, narrate(state, beat, visit)
