"""The benchmark's scan in Polars, over the same Parquet. The fixture has no gaps, so rows are minutes."""
import json, pathlib, sys, time
import polars as pl

root = pathlib.Path(sys.argv[1])
files = {}
for part in json.loads((root / "revisions" / ((root / "HEAD").read_text() + ".json")).read_text())["partitions"]:
    files.setdefault(part["symbol"], []).append(root / "parquet" / (part["hash"] + ".parquet"))

close = pl.col("close")
true = (close / close.shift(60) - 1 <= -0.02) & (close / close.shift(15) - 1 <= -0.005)
outcomes = [
    close.shift(-60) / close - 1 >= 0.01,
    pl.col("high").rolling_max(60).shift(-60) / close - 1 >= 0.01,
    pl.col("low").rolling_min(60).shift(-60) / close - 1 <= -0.01,
][: int(sys.argv[2])]
query = [true.arg_true().implode().alias("minutes")]
query += [outcome.filter(true).implode().alias(f"hits{n}") for n, outcome in enumerate(outcomes)]
query += [outcome.mean().alias(f"reference{n}") for n, outcome in enumerate(outcomes)]


def scan():
    count = hits = 0
    for market in pl.collect_all([pl.scan_parquet(paths).select(query) for paths in files.values()]):
        last = -60
        for minute, hit in zip(*market.row(0)[:2]):
            if minute - last >= 60:
                last, count, hits = minute, count + 1, hits + bool(hit)
    return count, hits


seconds = []
for _ in range(5):
    start = time.perf_counter()
    count, hits = scan()
    seconds.append(time.perf_counter() - start)
print(f"{sorted(seconds)[2]:.2f} s, {count} occurrences, {hits} up 1%")
