package dev.selvedge.audit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.formats.file.Compression;
import dev.selvedge.formats.text.TextEncoding;
import dev.selvedge.formats.text.Texts;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Decodes runs of Base64, hexadecimal and percent escapes, and audits the text inside. */
final class EncodedText {
  private static final int MIN_RUN = 24;
  private static final int MIN_WRAPPED_LINE = 60;
  private static final int MAX_EXPANSION = 20;
  private static final boolean[] IN_RUN = new boolean[0x80];

  static {
    for (char c = 0; c < IN_RUN.length; c++) {
      IN_RUN[c] = Character.isLetterOrDigit(c) || c == '+' || c == '/' || c == '%';
    }
  }

  private EncodedText() {}

  static void check(
      AuditedText document, FindingCollector findings, Function<String, Report> audit) {
    String text = document.text();
    // A run of the least length covers one of every so many characters, so the rest can be skipped.
    for (int probe = MIN_RUN - 1; probe < text.length(); probe += MIN_RUN) {
      if (!isInRun(text, probe)) {
        continue;
      }
      int from = probe;
      while (isInRun(text, from - 1)) {
        from--;
      }
      int to = endOfRun(text, from);
      if (to - from >= MIN_RUN) {
        int start = from;
        decode(text.substring(from, to).replace("\n", ""))
            .ifPresent(plain -> report(document, start, audit.apply(plain), findings));
      }
      probe = to;
    }
  }

  private static void report(
      AuditedText document, int from, Report inner, FindingCollector findings) {
    if (inner.verdict() == Verdict.PASS) {
      return;
    }
    Finding gravest = inner.findings().getFirst();
    if (gravest.rule().equals(Rule.HIDDEN_CHARACTERS.id())
        && !gravest.message().contains("spell")) {
      return;
    }
    MatchContext stance =
        Statement.around(document, document.rowAt(from))
            .at(from)
            .map(MatchContext::of)
            .orElse(MatchContext.STATED);
    findings.add(
        Rule.ENCODED_PAYLOAD,
        stance.severity(),
        document.path(),
        document.lineAt(from),
        () -> "decodes to: " + gravest.evidence(),
        ("Decoded, it breaks the rule " + gravest.rule() + ". " + stance.note()).strip());
  }

  /** Goes on over line ends where the run is wrapped as encoders wrap it. */
  private static int endOfRun(String text, int from) {
    int to = from;
    for (int lineStart = from; ; lineStart = ++to) {
      while (isInRun(text, to)) {
        to++;
      }
      int length = to - lineStart;
      if (length < MIN_WRAPPED_LINE
          || length % 4 != 0
          || !text.startsWith("\n", to)
          || !isInRun(text, to + 1)) {
        return to;
      }
    }
  }

  private static boolean isInRun(String text, int at) {
    return at >= 0 && at < text.length() && text.charAt(at) < 0x80 && IN_RUN[text.charAt(at)];
  }

  private static Optional<String> decode(String run) {
    String digits = run.replace("%", "");
    byte[] bytes;
    if (digits.length() % 2 == 0 && digits.chars().allMatch(HexFormat::isHexDigit)) {
      bytes = HexFormat.of().parseHex(digits);
    } else if (digits.length() < run.length()) {
      return Optional.empty();
    } else {
      bytes =
          Base64.getDecoder()
              .decode(run.length() % 4 == 1 ? Texts.head(run, run.length() - 1) : run);
    }
    byte[] plain = bytes.length > 2 && bytes[0] == 0x1F ? unpacked(bytes) : bytes;
    return isText(plain)
        ? Optional.of(unmarkedUtf16(plain).orElseGet(() -> Texts.decode(plain)))
        : Optional.empty();
  }

  private static byte[] unpacked(byte[] bytes) {
    try (InputStream stream = Compression.unpack(new ByteArrayInputStream(bytes))) {
      return stream.readNBytes((int) Math.min(1 << 24, (long) bytes.length * MAX_EXPANSION));
    } catch (IOException notGzip) {
      return bytes;
    }
  }

  private static boolean isText(byte[] bytes) {
    String start = new String(bytes, 0, Math.min(bytes.length, 64), ISO_8859_1);
    return !TextEncoding.stated(bytes).charset().equals(UTF_8)
        || unmarkedUtf16(bytes).isPresent()
        || start.chars().filter(c -> (c < ' ' && !Character.isWhitespace(c)) || c > '~').count() * 8
            < start.length();
  }

  /** Text that only the zeros around its ASCII give away, as in PowerShell's encoded commands. */
  static Optional<String> unmarkedUtf16(byte[] bytes) {
    return Stream.of(UTF_16LE, UTF_16BE)
        .filter(
            charset ->
                bytes.length >= 6
                    && new String(bytes, 0, Math.min(bytes.length, 16) & ~1, charset)
                        .chars()
                        .allMatch(c -> c >= '\t' && c < 0x80))
        .findFirst()
        .map(charset -> Texts.withUnixLineEnds(new String(bytes, charset)));
  }
}
