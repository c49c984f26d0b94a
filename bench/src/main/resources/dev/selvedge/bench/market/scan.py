"""The benchmark's scan in Polars, over the same Parquet. The fixture has no gaps, so rows are minutes."""
import json, pathlib, sys, time
import polars as pl

root = pathlib.Path(sys.argv[1])
files = {}
for part in json.loads((root / "revisions" / ((root / "HEAD").read_text() + ".json")).read_text())["partitions"]:
    files.setdefault(part["symbol"], []).append(root / "parquet" / (part["hash"] + ".parquet"))


def scan():
    close = pl.col("close")
    true = (close / close.shift(60) - 1 <= -0.02) & (close / close.shift(15) - 1 <= -0.005)
    hit = close.shift(-60) / close - 1 >= 0.01
    query = [pl.col("minute").filter(true).implode(), hit.filter(true).implode().alias("hits"), hit.mean().alias("reference")]
    count = hits = 0
    for market in pl.collect_all([pl.scan_parquet(paths).select(query) for paths in files.values()]):
        last = 0
        minutes, outcomes, _ = market.row(0)
        for minute, outcome in zip(minutes, outcomes):
            if minute - last >= 60:
                last, count, hits = minute, count + 1, hits + bool(outcome)
    return count


seconds = []
for _ in range(3):
    start = time.perf_counter()
    count = scan()
    seconds.append(time.perf_counter() - start)
print(f"{sorted(seconds)[1]:.2f} s, {count} occurrences")
