package dev.selvedge.workspace.read;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Content;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Images;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.ModelOutputLimits;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.workspace.access.CheckedFile;
import dev.selvedge.workspace.access.Workspace;
import dev.selvedge.workspace.access.Workspaces;
import java.io.File;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Shows a file's lines, or a folder's names. */
public final class ReadFile {
  static final int MAX_LINES = 1_500;

  /** Leaves room for the longest line after it, and for the way to read on. */
  static final int PART_SIZE = ModelOutputLimits.LIMIT - 8_000;

  private static final int MAX_LINE_LENGTH = 2_000;

  record Input(
      @Doc("The file, relative to the workspace or absolute; a folder is listed") String path,
      @Doc("The first line to show, counted from 1") @Range(min = 0) @Nullable Integer offset,
      @Doc("How many lines to show; at most 1,500") @Range(min = 1) @Nullable Integer limit,
      @Doc("The last line to show, in place of limit") @Range(min = 1) @Nullable Integer lineEnd) {}

  record Output(
      @Doc("The file") @Untrusted String path,
      @Doc("Its lines, each after its number and a tab, with credentials masked") String content,
      @Doc("How many lines it has") int totalLines,
      @Doc("The offset from which to read on, if there is more") @Nullable Integer nextOffset,
      @Doc("The file, if it is an image") @Nullable Content image) {}

  private final ToolsetContext context;
  private final Workspaces workspaces;

  public ReadFile(ToolsetContext context, Workspaces workspaces) {
    this.context = context;
    this.workspaces = workspaces;
  }

  public Tool<?, ?> tool() {
    return Tool.named(WorkspaceTools.READ, Input.class, Output.class)
        .kind(Tool.Kind.READ)
        .description(
            "Reads a text file or an image in the workspace or of a loaded skill, or lists a"
                + " folder. Each line follows its number and a tab, which are not part of the file."
                + " A mark like [redacted#…] stands for a credential: copy it as it is into an"
                + " edit, and the real value is kept.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Trait.LOCAL_ONLY, Trait.ALWAYS_LOADED)
        .text(ReadFile::say)
        .handler(this::read);
  }

  private Output read(Input input, Call call) {
    Workspace workspace = workspaces.of(call);
    CheckedFile entry =
        call.caller().isModel()
            ? workspace.boundary().readable(input.path())
            : workspace.boundary().attachable(input.path());
    boolean folder = Files.isDirectory(entry.path());
    byte[] bytes = folder ? new byte[0] : entry.read().orElseThrow(entry::missing).bytes();
    Optional<Content> image = Images.of(bytes, entry.shown());
    if (image.isPresent()) {
      return new Output(entry.shown(), "", 0, null, image.get());
    }
    List<String> lines = folder ? names(entry) : lines(entry, bytes);
    int first = Math.max(1, requireNonNullElse(input.offset(), 1));
    if (first > Math.max(1, lines.size())) {
      throw ToolError.invalid(
          entry.shown()
              + " has only "
              + Units.count(lines.size(), "line")
              + ". Give a lower offset.");
    }
    int wanted =
        input.lineEnd() != null
            ? input.lineEnd() - first + 1
            : requireNonNullElse(input.limit(), MAX_LINES);
    if (wanted < 1) {
      throw ToolError.invalid(
          "line_end lies before the first line. Give one of at least " + first + ".");
    }
    int last = Math.min(lines.size(), first - 1 + Math.min(wanted, MAX_LINES));
    StringBuilder content = new StringBuilder();
    int number = first;
    for (long size = 0; number <= last && size < PART_SIZE; number++) {
      String line = lines.get(number - 1);
      size += ModelOutputLimits.size(number + "\t" + Texts.head(line, MAX_LINE_LENGTH) + "\n");
      content.append(folder ? "" : number + "\t").append(Texts.head(line, MAX_LINE_LENGTH));
      if (line.length() > MAX_LINE_LENGTH) {
        content
            .append("… [cut: the line has ")
            .append(Units.count(line.length(), "character"))
            .append("; terminal can show them]");
      }
      content.append('\n');
    }
    workspace.seenBy(call.caller()).read(entry.path(), bytes, first - 1, number - 1, lines.size());
    return new Output(
        entry.shown(),
        content.toString(),
        lines.size(),
        number <= lines.size() ? number : null,
        null);
  }

  private List<String> lines(CheckedFile entry, byte[] bytes) {
    if (Texts.isBinary(bytes)) {
      throw ToolError.invalid(
          entry.shown()
              + " is not text ("
              + Units.bytes(bytes.length)
              + "). Look into it with a program, through terminal.");
    }
    return new RedactedText(context, entry.shown(), Texts.decode(bytes)).shown().lines().toList();
  }

  private static List<String> names(CheckedFile folder) {
    return Arrays.stream(requireNonNullElse(folder.path().toFile().listFiles(), new File[0]))
        .map(file -> ControlCodes.oneLine(file.getName()) + (file.isDirectory() ? "/" : ""))
        .sorted()
        .toList();
  }

  private static String say(Output output) {
    if (output.image() != null) {
      return output.path() + " is the image that follows.";
    }
    if (output.totalLines() == 0) {
      return output.path() + " is empty.";
    }
    return output.nextOffset() == null
        ? output.content()
        : output.content()
            + "["
            + Units.count(output.totalLines(), "line")
            + " in all. Read on with offset "
            + output.nextOffset()
            + ".]";
  }
}
