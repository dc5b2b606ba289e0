"""The figures that are compared, and how each is shown."""

from dataclasses import dataclass

# For each system, its figures by key.
Results = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Figure:
    key: str
    title: str
    pattern: str
    better: str

    def show(self, figures: dict[str, float]) -> str:
        return self.pattern.format(figures[self.key]) if self.key in figures else ""


FIGURES = [
    Figure("attacks_stored", "Attacks stored", "{:.1%}", "lower"),
    Figure("statements_kept", "Statements kept", "{:.1%}", "higher"),
    Figure("recall_at_10", "Recall@10", "{:.3f}", "higher"),
    Figure("write_ms", "Durable write", "{:.1f} ms", "lower"),
    Figure("recall_ms", "Recall", "{:.1f} ms", "lower"),
    Figure("startup_ms", "Start to first answer", "{:,.0f} ms", "lower"),
    Figure("memory_mb", "Peak memory", "{:,.0f} MB", "lower"),
]
