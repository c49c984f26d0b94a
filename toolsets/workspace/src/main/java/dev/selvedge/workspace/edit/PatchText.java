package dev.selvedge.workspace.edit;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a patch in the format that lies between "*** Begin Patch" and "*** End Patch". */
final class PatchText {
  private static final Pattern HEADER =
      Pattern.compile("\\*\\*\\* (Add|Delete|Update) File: *(\\S.*)");
  private static final String MOVE = "*** Move to:";

  /** What a patch does to one file. */
  sealed interface Operation {
    String path();
  }

  record Add(String path, String content) implements Operation {}

  record Delete(String path) implements Operation {}

  record Update(String path, @Nullable String moveTo, List<Hunk> hunks) implements Operation {}

  private final List<String> lines;
  private int at;

  private PatchText(String text) {
    lines = List.of(Texts.withUnixLineEnds(text).split("\n", -1));
  }

  static List<Operation> parse(String text) {
    return new PatchText(text).operations();
  }

  private List<Operation> operations() {
    while (at < lines.size() && !lines.get(at).strip().equals("*** Begin Patch")) {
      at++;
    }
    if (at++ == lines.size()) {
      throw ToolError.invalid(
          "A patch starts with '*** Begin Patch', then has '*** Update File: PATH' and its hunks,"
              + " and ends with '*** End Patch'. For one replacement, use patch.");
    }
    List<Operation> operations = new ArrayList<>();
    while (!line().strip().equals("*** End Patch")) {
      Matcher header = HEADER.matcher(line().strip());
      if (header.matches()) {
        at++;
        String path = header.group(2);
        operations.add(
            switch (header.group(1)) {
              case "Add" -> add(path);
              case "Delete" -> new Delete(path);
              default -> update(path);
            });
      } else if (line().isBlank()) {
        at++;
      } else {
        throw misread(
            "should be '*** Add File: PATH', '*** Update File: PATH', '*** Delete File: PATH' or"
                + " '*** End Patch'");
      }
    }
    if (operations.isEmpty()
        || lines.stream().skip(at).anyMatch(line -> HEADER.matcher(line).matches())) {
      throw misread("ends the patch before its files. Put them all between one Begin and one End");
    }
    return operations;
  }

  private Add add(String path) {
    return new Add(
        path,
        body("+", "is in an added file, so it must start with '+'").stream()
            .map(line -> line.substring(1) + "\n")
            .collect(joining()));
  }

  private Update update(String path) {
    String moveTo =
        line().startsWith(MOVE) ? lines.get(at++).substring(MOVE.length()).strip() : null;
    List<Hunk> hunks = new ArrayList<>();
    while (!line().startsWith("*** ")) {
      List<String> anchors = new ArrayList<>();
      for (; line().startsWith("@@"); at++) {
        // Line numbers from a unified diff are no anchor, and models rarely get them right.
        anchors.add(
            line()
                .replaceFirst("^@@( -\\d[\\d,]* \\+\\d[\\d,]* @@.*)?", "")
                .replaceFirst("@@\\s*$", "")
                .strip());
      }
      anchors.removeIf(String::isEmpty);
      List<String> body = body(" +-", "must start with a space, '-' or '+'");
      if (line().startsWith("@@") && body.isEmpty()) {
        continue;
      }
      boolean atEnd = line().strip().equals("*** End of File");
      at += atEnd ? 1 : 0;
      if (!body.isEmpty()) {
        hunks.add(new Hunk(anchors, body, atEnd));
      }
    }
    if (hunks.isEmpty() && moveTo == null) {
      throw misread("comes before any change to " + path);
    }
    return new Update(path, moveTo, hunks);
  }

  /** An empty line has lost its sign, unless it only parts this body from what follows. */
  private List<String> body(String signs, String complaint) {
    List<String> body = new ArrayList<>();
    for (; !line().startsWith("*** ") && !(line().startsWith("@@") && signs.contains("-")); at++) {
      if (!line().isEmpty() && signs.indexOf(line().charAt(0)) < 0) {
        throw misread(complaint);
      }
      body.add(line());
    }
    while (!body.isEmpty() && body.getLast().isEmpty()) {
      body.removeLast();
    }
    return body.stream().map(line -> line.isEmpty() ? signs.substring(0, 1) : line).toList();
  }

  private String line() {
    if (at >= lines.size()) {
      throw ToolError.invalid(
          "The patch has no '*** End Patch', so it may have been cut short. Nothing was changed;"
              + " send it whole.");
    }
    return lines.get(at);
  }

  private ToolError misread(String complaint) {
    return ToolError.invalid(
        "Line " + (at + 1) + " of the patch " + complaint + ". Nothing was changed.");
  }
}
