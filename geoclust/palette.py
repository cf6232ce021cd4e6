"""One colour for each class, in every figure and map."""

import colorsys

# Okabe and Ito's colours, then some of Paul Tol's: readers with colour blindness tell them apart.
_CLUSTERS = ("#0072b2", "#009e73", "#e69f00", "#d55e00", "#cc79a7", "#56b4e9")
_MORE_CLUSTERS = ("#332288", "#999933", "#882255", "#ddcc77")
MOST_COLOURS = len(_CLUSTERS + _MORE_CLUSTERS)
UNGROUPED, UNLABELLED = "#a0a0a0", "#ffffff"
# Each from dark to light.
_BLUES, _REDS = ("#2166ac", "#c6e2f0"), ("#b2182b", "#ffe08a")


def cluster_colour(label: int) -> str:
    fixed = _CLUSTERS + _MORE_CLUSTERS
    if label <= len(fixed):
        return fixed[label - 1]
    # Steps of the golden angle keep neighbouring numbers apart.
    channels = colorsys.hls_to_rgb(label * 0.382 % 1, 0.35 + 0.12 * (label % 3), 0.6)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def paler(colour: str) -> str:
    """For a zone, so that its wells show on it. Transparency would let other layers tint it.

    >>> paler("#0000ff")
    '#6666ff'
    """
    return "#" + bytes(round(0.6 * part + 0.4 * 255) for part in bytes.fromhex(colour[1:])).hex()


def grade_colours(count: int, passing: int | None) -> list[str]:
    """From blue for the best class to red for the worst. Only failing classes are warm.

    >>> grade_colours(2, passing=1)
    ['#2166ac', '#b2182b']
    """
    cool = passing or (count + 1) // 2
    return _blend(_BLUES, cool) + _blend(_REDS, count - cool)[::-1]


def _blend(ends: tuple[str, str], count: int) -> list[str]:
    dark, light = (bytes.fromhex(colour[1:]) for colour in ends)
    shares = (step / max(count - 1, 2) for step in range(count))
    mixes = (
        bytes(round(a + (b - a) * t) for a, b in zip(dark, light, strict=True)) for t in shares
    )
    return [f"#{mix.hex()}" for mix in mixes]
