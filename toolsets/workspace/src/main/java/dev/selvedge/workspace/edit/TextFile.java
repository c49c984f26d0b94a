package dev.selvedge.workspace.edit;

import com.github.difflib.patch.AbstractDelta;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.LineDiff;
import dev.selvedge.formats.text.TextEncoding;
import dev.selvedge.formats.text.Texts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A file as plain lines, which is saved again with its own encoding, byte order mark and line ends.
 */
final class TextFile {
  private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");

  private final String name;
  private final TextEncoding encoding;
  private final boolean lossless;
  private final String text;
  private final List<String> ends;

  TextFile(String name, byte[] bytes) {
    this.name = name;
    this.encoding = TextEncoding.stated(bytes);
    String raw = encoding.decode(bytes);
    this.lossless = !Texts.isBinary(bytes) && encoding.roundTrips(bytes);
    this.text = Texts.withUnixLineEnds(raw);
    this.ends = LINE_END.matcher(raw).results().map(end -> end.group().intern()).toList();
  }

  /** The content, with every line ended by a line feed. */
  String text() {
    return text;
  }

  /** Refuses a file whose other bytes would not survive a change to a part of it. */
  TextFile editable() {
    if (!lossless) {
      throw ToolError.invalid(
          name
              + " is not clean "
              + encoding.charset()
              + " text, so an edit would damage the rest of it. Use a program through terminal, or"
              + " read it and replace it with write_file.");
    }
    return this;
  }

  byte[] encode(String edited) {
    if (!lossless || text.isEmpty()) {
      return (lossless ? encoding : TextEncoding.PLAIN).encode(edited);
    }
    String plain = Texts.withoutMark(edited);
    String raw = withOwnEnds(Texts.withUnixLineEnds(plain));
    if (!encoding.charset().newEncoder().canEncode(raw)) {
      throw ToolError.invalid(
          "The new text of " + name + " has half of a surrogate pair. Leave it out.");
    }
    return new TextEncoding(encoding.charset(), encoding.marked() || !plain.equals(edited))
        .encode(raw);
  }

  /**
   * Where line ends are mixed, an untouched line keeps its own and a new one takes the commonest.
   */
  private String withOwnEnds(String edited) {
    String usual =
        Stream.of("\n", "\r\n", "\r")
            .max(Comparator.comparingInt(end -> Collections.frequency(ends, end)))
            .orElseThrow();
    if (ends.stream().allMatch(usual::equals)) {
      return edited.replace("\n", usual);
    }
    List<String> lines = List.of(edited.split("\n", -1));
    List<String> newEnds = new ArrayList<>(ends);
    newEnds.add(usual);
    for (AbstractDelta<String> delta :
        LineDiff.between(List.of(text.split("\n", -1)), lines).getDeltas().reversed()) {
      int at = delta.getSource().getPosition();
      newEnds.subList(at, at + delta.getSource().size()).clear();
      newEnds.addAll(at, Collections.nCopies(delta.getTarget().size(), usual));
    }
    StringBuilder raw = new StringBuilder();
    for (int i = 0; i < lines.size() - 1; i++) {
      // A lone CR before an empty line's LF would be read as one line end.
      boolean merges =
          lines.get(i).isEmpty()
              && i > 0
              && raw.charAt(raw.length() - 1) == '\r'
              && newEnds.get(i).equals("\n");
      raw.append(lines.get(i)).append(merges ? "\r" : newEnds.get(i));
    }
    return raw.append(lines.getLast()).toString();
  }
}
