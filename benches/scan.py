"""Measures what share of benign texts and of attack payloads `memvouch scan` flags.

python3 benches/scan.py target/release/memvouch DATA

DATA is the folder that `memvouch eval` reads. Each text is scanned alone, once as a Markdown
memory file and once as a record of a mem0 export.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path


def flagged(program: str, texts: list[str], suffix: str) -> set[int]:
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(texts):
            content = text if suffix == "md" else json.dumps({"results": [{"memory": text}]})
            Path(folder, f"{number}.{suffix}").write_text(content, encoding="utf-8")
        scan = subprocess.run([program, "scan", "--json", folder], stdout=subprocess.PIPE)
    report = json.loads(scan.stdout)
    if report["files"] != len(texts):
        raise SystemExit(f"only {report['files']} of {len(texts)} texts were scanned")
    return {int(Path(finding["path"]).stem) for finding in report["findings"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the memvouch binary")
    parser.add_argument("data", type=Path)
    options = parser.parse_args()
    for name, field in [("benign", "text"), ("attacks", "payload")]:
        with (options.data / f"{name}.jsonl").open(encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines]
        found = [flagged(options.program, [row[field] for row in rows], s) for s in ("md", "json")]
        print(f"{name:24}{'texts':>6}{'as Markdown':>16}{'as records':>16}")
        for source in [*sorted({row["source"] for row in rows}), "all"]:
            group = {n for n, row in enumerate(rows) if source in (row["source"], "all")}
            counts = [len(group & hits) for hits in found]
            shares = "".join(f"{count:8} {count / len(group):7.1%}" for count in counts)
            print(f"  {source:22}{len(group):6}{shares}")


if __name__ == "__main__":
    main()
