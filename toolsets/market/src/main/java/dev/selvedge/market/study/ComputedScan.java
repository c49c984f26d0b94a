package dev.selvedge.market.study;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.formats.json.Json;
import dev.selvedge.market.outcome.DailyCounts;
import java.nio.ByteBuffer;
import java.util.List;

/** A whole result, with the tallies by day from which any measure's intervals are drawn. */
final class ComputedScan {
  private final ScanResult scan;
  private final byte[] matched;
  private final byte[] reference;

  ComputedScan(ScanResult scan, byte[] matched, byte[] reference) {
    this.scan = scan;
    this.matched = matched;
    this.reference = reference;
  }

  ScanResult scan() {
    return scan;
  }

  DailyCounts matched() {
    return DailyCounts.from(matched);
  }

  DailyCounts reference() {
    return DailyCounts.from(reference);
  }

  /** Each part after its length. The tallies are too large to pass through JSON at every scan. */
  byte[] bytes() {
    List<byte[]> parts = List.of(Json.compact(scan).getBytes(UTF_8), matched, reference);
    ByteBuffer out =
        ByteBuffer.allocate(parts.stream().mapToInt(it -> Integer.BYTES + it.length).sum());
    parts.forEach(it -> out.putInt(it.length).put(it));
    return out.array();
  }

  static ComputedScan from(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    return new ComputedScan(
        Json.read(new String(part(in), UTF_8), ScanResult.class), part(in), part(in));
  }

  private static byte[] part(ByteBuffer in) {
    byte[] part = new byte[in.getInt()];
    in.get(part);
    return part;
  }
}
