package dev.selvedge.skills.lock;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.formats.text.Texts;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Undoes what git and editors do to a text unasked, whatever its encoding. */
final class PlainText {
  private static final String MARK = new String("\ufeff".getBytes(UTF_8), ISO_8859_1);

  private PlainText() {}

  /** With LF line ends, no byte order mark, no blanks at a line's end, and one final line end. */
  static byte[] of(byte[] bytes) {
    if (Texts.isBinary(bytes)) {
      return bytes;
    }
    int start =
        new String(bytes, 0, Math.min(bytes.length, MARK.length()), ISO_8859_1).equals(MARK)
            ? MARK.length()
            : 0;
    byte[] plain = new byte[bytes.length + 1];
    int length = 0;
    for (int i = start; i < bytes.length; i++) {
      while (bytes[i] == '\n' && length > 0 && isBlank(plain[length - 1])) {
        length--;
      }
      plain[length++] = bytes[i];
    }
    while (length > 0 && (isBlank(plain[length - 1]) || plain[length - 1] == '\n')) {
      length--;
    }
    plain[length] = '\n';
    return Arrays.copyOf(plain, length == 0 ? 0 : length + 1);
  }

  private static boolean isBlank(byte letter) {
    return letter == ' ' || letter == '\t' || letter == '\r';
  }

  /** The bytes themselves, and then what they may have been before they were saved again. */
  static Stream<byte[]> formsOf(byte[] bytes) {
    return Stream.<Supplier<Stream<byte[]>>>of(
            () -> Stream.<byte[]>of(bytes),
            () -> Texts.isBinary(bytes) ? Stream.empty() : earlier(bytes))
        .flatMap(Supplier::get);
  }

  private static Stream<byte[]> earlier(byte[] bytes) {
    String unix = unix(bytes);
    return Stream.of(unix, new String(of(bytes), ISO_8859_1), unix.replaceFirst("\n\\z", ""))
        .flatMap(text -> Stream.of(text, text.replace("\n", "\r\n")))
        .flatMap(text -> Stream.of(text, MARK + text))
        .map(text -> text.getBytes(ISO_8859_1));
  }

  private static String unix(byte[] bytes) {
    String text = new String(bytes, ISO_8859_1).replace("\r\n", "\n");
    return text.startsWith(MARK) ? text.substring(MARK.length()) : text;
  }
}
