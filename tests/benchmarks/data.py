"""Wells for the benchmarks: synthetic, but for one set that resamples real analyses."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd

IDAHO = Path(__file__).parents[3] / "shared" / "data" / "idaho" / "inl_samples_wide.csv"

# Typical values in mg/L.
TYPICAL = {"Ca": 60, "Mg": 20, "Na": 50, "K": 4, "HCO3": 250, "SO4": 60, "Cl": 60, "NO3_N": 3}
TYPICAL |= {"F": 0.4, "SiO2": 20, "Fe": 0.08, "Mn": 0.02, "Zn": 0.03, "Ba": 0.08, "B": 0.1}
TYPICAL |= {"As": 0.002, "Pb": 0.002, "Cu": 0.01, "Ni": 0.003, "Se": 0.002}


def wells(size, columns=12, seed=0):
    """Seven groups of correlated log-normal waters, reported to five decimals."""
    rng = np.random.default_rng(seed)
    group = rng.integers(0, 7, size)
    mixing = rng.normal(0, 0.4 / np.sqrt(columns), (columns, columns))
    logs = rng.normal(0, 0.7, (7, columns))[group] + rng.normal(size=(size, columns)) @ mixing
    table = {
        f"{name}_mgL": (typical * np.exp(column)).round(5)
        for (name, typical), column in zip(TYPICAL.items(), logs.T, strict=False)
    }
    points = gpd.points_from_xy(*(rng.random((2, size)) * 1e5 + [[4e5], [3.5e6]]))
    return gpd.GeoDataFrame(table, geometry=points, crs=32650)


def scaled(table, logged):
    values = np.log10(table) if logged else table
    return ((values - values.mean()) / values.std()).round(9).to_numpy()


def _logs(size, columns=12):
    return np.log(wells(size, columns, seed=6).drop(columns="geometry").to_numpy())


def _idaho(rng, size):
    """Real analyses drawn again with 5 % scatter, and reported to three digits."""
    table = pd.read_csv(IDAHO).filter(regex="^(pH|SC_uScm|(Ca|Mg|Na|K|Cl|SO4|NO3_N|F|SiO2)_mgL)$")
    real = table.apply(lambda cells: pd.to_numeric(cells.astype(str).str.lstrip("<"), "coerce"))
    real = real[(real > 0).all(axis=1)].to_numpy()
    drawn = rng.choice(real, size) * rng.lognormal(0, 0.05, (size, real.shape[1]))
    last_digit = 10 ** (np.floor(np.log10(drawn)) - 2)
    return np.log((drawn / last_digit).round() * last_digit)


def _sixty_columns(rng, size):
    mixing = rng.normal(0, 0.05, (60, 60))
    return (
        rng.normal(0, 0.7, (7, 60))[rng.integers(0, 7, size)] + rng.normal(size=(size, 60)) @ mixing
    )


#: Values that are clustered as they are, without logarithms.
HARD = {
    "Idaho, resampled": _idaho,
    "each row 20 times": lambda rng, size: rng.choice(_logs(size // 20), size),
    "three levels": lambda rng, size: rng.integers(0, 3, (size, 12)) * 1.0,
    "a widening chain": lambda rng, size: np.outer(np.linspace(0, 1, size) ** 2, rng.random(12)),
    "3 columns": lambda rng, size: _logs(size, 3),
    "60 columns": _sixty_columns,
    "no structure": lambda rng, size: rng.normal(size=(size, 12)),
    "no structure, 60 columns": lambda rng, size: rng.normal(size=(size, 60)),
    "one huge outlier": lambda rng, size: np.vstack([_logs(size - 1), np.full(12, 1e6)]),
}


def archive(size, seed=22):
    """As an agency keeps them: in degrees, in well fields, with names, gaps and "<" cells.

    The water changes from patch to patch, and one well in seven is unlike its neighbours.
    """
    rng = np.random.default_rng(seed)
    fields = rng.random((40, 2)) * [3, 2] + [113, 35]
    places = fields[rng.integers(0, 40, size)] + rng.normal(0, 0.15, (size, 2))
    patch = np.argmin([np.hypot(*(places - each).T) for each in fields[:15]], axis=0)
    kind = np.where(rng.random(size) < 1 / 7, rng.integers(0, 5, size), patch % 5)
    names = [*list(TYPICAL)[:9], "Fe", "Mn", "As", "Pb"]
    logs = rng.normal(0, 0.6, (5, len(names)))[kind] + rng.normal(0, 0.35, (size, len(names)))
    table = {"well": [f"W{number:06d}" for number in range(size)]}
    table["depth_m"] = rng.gamma(3, 30, size).round(1)
    table["pH"] = rng.normal(7.5, 0.35, size).round(2)
    for name, column in zip(names, logs.T, strict=True):
        values = (TYPICAL[name] * np.exp(column)).round(5)
        table[f"{name}_mgL"] = np.where(rng.random(size) < 0.003, np.nan, values)
        if name in ("As", "Pb"):
            table[f"{name}_mgL"] = np.where(values < 0.001, "<0.001", values.astype(str))
    return gpd.GeoDataFrame(table, geometry=gpd.points_from_xy(*places.T), crs=4490)
