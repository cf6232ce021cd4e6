"""The result of grading."""

from collections import Counter
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...arrays import Integers, Mask, Matrix, Texts, Vector
from ...language import _
from ...methods.groups import group_medians
from ...standards.standard import Standard
from ..result import Result
from ..table import Table, nullable, texts
from .judge import Judge, Verdict


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Grades(Result):
    """``labels`` is ``grade``: the grey class, unless one indicator breaks the standard."""

    field: ClassVar[str] = "grade"

    verdict: Verdict
    limiting: Texts
    caution: Texts
    judge: Judge
    #: What the judge was given.
    values: list[Vector]
    ballots: list[Vector] | None

    @property
    def standard(self) -> Standard:
        return self.judge.standard

    @property
    def grey(self) -> Integers:
        return self.verdict.grey

    @property
    def std_grade(self) -> Integers:
        return self.verdict.std_grade

    @property
    def mapped_field(self) -> str:
        """What maps show by default. ``grade`` can call a passing well better than the standard."""
        return "std_grade" if self.standard.limits else "grade"

    @property
    def sigma(self) -> Matrix:
        """The clustering coefficients: a row per well and a column per class."""
        return self.verdict.sigma.T

    def fields(self) -> Table:
        fields = Table(grade=nullable(self.labels), grey=nullable(self.grey))
        if self.standard.limits:
            fields.update(std_grade=nullable(self.std_grade), limiting=self.limiting)
        fields.update((f"sigma_{k}", row) for k, row in enumerate(self.verdict.sigma, start=1))
        fields.update(margin=self.verdict.margin, n_used=self.verdict.n_used)
        fields.update(caution=self.caution, left_out=self.left_out)
        return fields

    def summary(self) -> Table:
        """For each class, how many wells each verdict puts in it, and what limits them."""
        count = len(self.standard.classes)
        table = Table(number=np.arange(1, count + 1))
        table["class"] = texts(map(self.standard.class_name, table["number"]))
        verdicts = {"by_std": self.std_grade, "by_grade": self.labels, "by_grey": self.grey}
        if not self.standard.limits:
            verdicts = {"by_grey": self.grey}
        for name, labels in verdicts.items():
            table[name] = np.bincount(labels, minlength=count + 1)[1:]
        if self.standard.limits:
            table["limiting"] = texts(self._commonest_limiting(k) for k in table["number"])
        return table

    def _commonest_limiting(self, std_grade: int) -> str | None:
        counts: Counter[str] = Counter()
        for text, wells in Counter(self.limiting[self.std_grade == std_grade].tolist()).items():
            counts.update(dict.fromkeys(text.split("; ") if text else (), wells))
        ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        return "; ".join(f"{name} ({wells})" for name, wells in ranked[:5]) or None

    def headline(self) -> str:
        text = _(
            "Grades under {standard}: {graded} of {total} wells graded.",
            standard=self.standard.name,
            graded=np.count_nonzero(self.labels),
            total=len(self.labels),
        )
        if self.standard.passing is None:
            return text
        failing = (self.labels > self.standard.passing).sum()
        return text + " " + _("Failing the standard: {count}.", count=failing)

    def of_clusters(self, labels: Integers) -> Table:
        """Each cluster's grade, from its medians, and the share of its graded wells that fail."""
        member = labels > 0
        classes = labels[member] - 1
        ballots = self.ballots and self._medians(self.ballots, member, classes)
        verdict = self.judge.verdict(self._medians(self.values, member, classes), ballots)
        table = Table(grade=nullable(verdict.grade))
        if self.standard.limits:
            table["std_grade"] = nullable(verdict.std_grade)
        if self.standard.passing is not None:
            grades = self.labels[member]
            graded = np.bincount(classes, weights=grades > 0)
            failing = np.bincount(classes, weights=grades > self.standard.passing)
            table["failing"] = failing / np.where(graded > 0, graded, np.nan)
        return table

    def _medians(self, columns: list[Vector], member: Mask, classes: Integers) -> list[Vector]:
        medians = []
        for indicator, values in zip(self.judge.indicators, columns, strict=True):
            median = group_medians(classes, values[member])
            # A few wells' values, often measured because they were suspect, are no median.
            median[2 * np.bincount(classes, ~np.isnan(values[member])) < np.bincount(classes)] = (
                np.nan
            )
            medians.append(indicator.limits.snap(median) if indicator.limits else median)
        return medians
