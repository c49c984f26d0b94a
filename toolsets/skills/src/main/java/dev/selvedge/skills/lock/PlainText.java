package dev.selvedge.skills.lock;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.formats.text.Texts;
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
    String text =
        unix(bytes).lines().map(String::stripTrailing).collect(joining("\n")).stripTrailing();
    return (text.isEmpty() ? "" : text + "\n").getBytes(ISO_8859_1);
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
