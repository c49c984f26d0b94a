package dev.selvedge.server.http;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;

/** A set of addresses and CIDR ranges. Names are never looked up. */
final class CidrSet {
  private record Range(InetAddress base, int bits) {
    boolean contains(InetAddress address) {
      byte[] ours = base.getAddress();
      byte[] theirs = address.getAddress();
      return ours.length == theirs.length
          && new BigInteger(1, ours).xor(new BigInteger(1, theirs)).bitLength()
              <= ours.length * 8 - bits;
    }
  }

  private final List<Range> ranges;

  CidrSet(List<String> written, String setting) {
    ranges =
        written.stream()
            .map(
                text ->
                    range(text)
                        .orElseThrow(
                            () ->
                                ToolError.invalid(
                                    "'"
                                        + Texts.shorten(text, 60)
                                        + "' in "
                                        + setting
                                        + " is no address or range. Write it like 10.0.0.5 or"
                                        + " 10.0.0.0/8.")))
            .toList();
  }

  boolean isEmpty() {
    return ranges.isEmpty();
  }

  boolean contains(InetAddress address) {
    return ranges.stream().anyMatch(range -> range.contains(address));
  }

  /** An address in full, with or without the port that some proxies add. */
  static Optional<InetAddress> address(String text) {
    String bare =
        text.strip().replaceFirst("^([\\d.]+|\\[.*]):\\d+$", "$1").replaceFirst("%.*?(]?)$", "$1");
    try {
      boolean whole = bare.contains(":") || bare.matches("\\d{1,3}(\\.\\d{1,3}){3}");
      return whole ? Optional.of(InetAddress.ofLiteral(bare)) : Optional.empty();
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  private static Optional<Range> range(String text) {
    String[] parts = text.split("/", 2);
    return address(parts[0])
        .filter(_ -> parts.length == 1 || parts[1].matches("\\d{1,3}"))
        .map(
            base ->
                new Range(
                    base,
                    parts.length == 1 ? base.getAddress().length * 8 : Integer.parseInt(parts[1])))
        .filter(range -> range.bits() <= range.base().getAddress().length * 8);
  }
}
