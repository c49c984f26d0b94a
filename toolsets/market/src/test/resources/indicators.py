"""Prints TA-Lib's readings of a file of candles as JSON, by the names that features have."""

import json
import sys

import numpy as np
import talib

_, _, high, low, close, volume = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, unpack=True)
line, _, histogram = talib.MACD(close, 12, 26, 9)
upper, middle, lower = talib.BBANDS(close, 20, 2, 2)


def crossings(gap):
    before = np.concatenate([[np.nan], gap[:-1]])
    label = 1.0 * ((gap > 0) & (before <= 0)) + 2.0 * ((gap < 0) & (before >= 0))
    return np.where(np.isnan(before), np.nan, label)


readings = {
    "rsi_14": talib.RSI(close, 14),
    "rsi_2": talib.RSI(close, 2),
    "sma_dist_50": close / talib.SMA(close, 50) - 1,
    "ema_dist_21": close / talib.EMA(close, 21) - 1,
    "sma_gap_5_20": talib.SMA(close, 5) / talib.SMA(close, 20) - 1,
    "ema_gap_9_21": talib.EMA(close, 9) / talib.EMA(close, 21) - 1,
    "sma_cross_5_20": crossings(talib.SMA(close, 5) - talib.SMA(close, 20)),
    "ema_cross_9_21": crossings(talib.EMA(close, 9) - talib.EMA(close, 21)),
    "macd_12_26": line,
    "macd_hist_12_26_9": histogram,
    "macd_cross_12_26_9": crossings(histogram),
    "atr_pct_14": talib.ATR(high, low, close, 14) / close,
    "bb_position_20": (close - lower) / (upper - lower),
    "bb_width_20": (upper - lower) / middle,
    "roc_37": talib.ROCP(close, 37),
    "volume_ratio_20": volume / np.concatenate([[np.nan], talib.SMA(volume.copy(), 20)[:-1]]),
}
print(
    json.dumps({name: [None if np.isnan(x) else x for x in row] for name, row in readings.items()})
)
