package dev.selvedge.bench.market;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.YearMonth;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes a year of seeded random walks as Binance's monthly kline files. */
final class KlineArchiveWriter {
  private final SplittableRandom random;
  private double level;
  private double stress;

  private KlineArchiveWriter(int market) {
    random = new SplittableRandom(market);
    level = 20_000 + 10_000 * random.nextDouble();
  }

  static void write(Path folder, int markets) {
    IntStream.rangeClosed(1, markets)
        .parallel()
        .forEach(
            market -> {
              KlineArchiveWriter walk = new KlineArchiveWriter(market);
              for (int number = 1; number <= 12; number++) {
                YearMonth month = YearMonth.of(2025, number);
                String name = "SYNTHETIC%02d-1m-%s".formatted(market, month);
                try (ZipOutputStream zip =
                    new ZipOutputStream(Files.newOutputStream(folder.resolve(name + ".zip")))) {
                  zip.setLevel(Deflater.BEST_SPEED);
                  zip.putNextEntry(new ZipEntry(name + ".csv"));
                  zip.write(walk.table(month).getBytes(US_ASCII));
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              }
            });
  }

  /** Prices are whole ticks of 0.001 until they are written. */
  private String table(YearMonth month) {
    StringBuilder text =
        new StringBuilder(
            "open_time,open,high,low,close,volume,close_time,quote_volume,count,taker_buy_volume,"
                + "taker_buy_quote_volume,ignore\n");
    long first = month.atDay(1).toEpochDay() * 1_440;
    for (long minute = first; minute < first + month.lengthOfMonth() * 1_440L; minute++) {
      stress = 0.999 * stress + 0.02 * random.nextGaussian();
      double sigma = 0.0008 * (1 + stress * stress + stress / 2);
      long open = Math.round(level);
      level *= 1 + sigma * random.nextGaussian();
      long close = Math.round(level);
      long volume = 1 + Math.round(2e6 * sigma * (0.2 + random.nextDouble()));
      long bought = Math.round(volume * (0.3 + 0.4 * random.nextDouble()));
      text.append(minute * 60_000).append(',');
      ticks(text, open);
      ticks(text, Math.round(Math.max(open, close) * (1 + sigma * random.nextDouble())));
      ticks(text, Math.round(Math.min(open, close) * (1 - sigma * random.nextDouble())));
      ticks(text, close);
      text.append(volume).append(',').append(minute * 60_000 + 59_999).append(',');
      ticks(text, volume * close);
      text.append(1 + volume / 20).append(',').append(bought).append(',');
      ticks(text, bought * close);
      text.append("0\n");
    }
    return text.toString();
  }

  private static void ticks(StringBuilder text, long ticks) {
    text.append(ticks / 1_000).append('.');
    text.append(ticks / 100 % 10).append(ticks / 10 % 10).append(ticks % 10).append(',');
  }
}
