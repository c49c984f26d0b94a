package dev.selvedge.formats.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.mozilla.universalchardet.UniversalDetector;

/**
 * How a text is saved.
 *
 * @param marked whether it starts with a byte order mark
 */
public record TextEncoding(Charset charset, boolean marked) {
  public static final TextEncoding PLAIN = new TextEncoding(UTF_8, false);
  private static final int SAMPLE_BYTES = 1 << 16;

  /**
   * The detector's answers that are used, each with the superset that Windows writes. It gives its
   * other answers, such as KOI8-R, for short Chinese and French texts too.
   */
  private static final Map<String, String> DETECTED =
      Map.of(
          "WINDOWS-1252",
          "windows-1252",
          "GB18030",
          "GB18030",
          "BIG5",
          "x-windows-950",
          "SHIFT_JIS",
          "windows-31j",
          "EUC-JP",
          "EUC-JP",
          "EUC-KR",
          "x-windows-949");

  /** Windows-1252 is also the detector's answer when it has too little Chinese or Japanese. */
  private static final Pattern NOT_WESTERN =
      Pattern.compile("[\\x80-\\xFF]{4}|(?:[\\x81-\\x9F][\\x40-\\xFC]){3}");

  /** What a byte order mark states, or else UTF-8. Nothing is guessed. */
  public static TextEncoding stated(byte[] bytes) {
    // The detector wants four bytes, which an empty UTF-16 file lacks.
    String start = new String(bytes, 0, Math.min(bytes.length, 4), ISO_8859_1) + "  ";
    String name = UniversalDetector.detectCharsetFromBOM(start.getBytes(ISO_8859_1));
    return name == null || !name.startsWith("UTF")
        ? PLAIN
        : new TextEncoding(Charset.forName(name), true);
  }

  /** As {@link #stated}, but juniversalchardet is asked about bytes that are not UTF-8. */
  public static TextEncoding detect(byte[] bytes) {
    TextEncoding stated = stated(bytes);
    if (stated.marked || isMostlyUtf8(bytes)) {
      return stated;
    }
    int firstNonAscii =
        IntStream.range(0, bytes.length).filter(i -> bytes[i] < 0).findFirst().orElse(0);
    int start = Math.max(0, firstNonAscii - 256);
    UniversalDetector detector = new UniversalDetector();
    detector.handleData(bytes, start, Math.min(bytes.length - start, SAMPLE_BYTES));
    detector.dataEnd();
    String name = DETECTED.get(String.valueOf(detector.getDetectedCharset()));
    if (name == null
        || (name.equals("windows-1252")
            && NOT_WESTERN.matcher(new String(bytes, ISO_8859_1)).find())) {
      return stated;
    }
    return new TextEncoding(Charset.forName(name), false);
  }

  /** The text without its mark. Bytes that are no character become U+FFFD. */
  public String decode(byte[] bytes) {
    int mark = encode("").length;
    return new String(bytes, mark, bytes.length - mark, charset);
  }

  public byte[] encode(String text) {
    return (marked ? "\ufeff" + text : text).getBytes(charset);
  }

  /** Whether saving the decoded text would give these very bytes. */
  public boolean roundTrips(byte[] bytes) {
    return Arrays.equals(encode(decode(bytes)), bytes);
  }

  /** The detector takes UTF-8 with one damaged character for another encoding altogether. */
  private static boolean isMostlyUtf8(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    return text.indexOf('\ufffd') < 0
        || text.chars().map(c -> c == '\ufffd' ? -1 : c > 0x7F ? 1 : 0).sum() >= 0
        || PLAIN.roundTrips(bytes);
  }
}
