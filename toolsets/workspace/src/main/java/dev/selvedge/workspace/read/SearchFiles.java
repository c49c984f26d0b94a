package dev.selvedge.workspace.read;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.ModelOutputLimits;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.workspace.access.CheckedFile;
import dev.selvedge.workspace.access.PathPolicy;
import dev.selvedge.workspace.access.Workspace;
import dev.selvedge.workspace.access.Workspaces;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds lines by a pattern, or files by name. */
public final class SearchFiles {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int SHOWN_OF_A_LINE = 300;

  enum Target {
    CONTENT,
    FILES
  }

  record Input(
      @Doc(
              "A regular expression for a line; with target files, a glob such as *.py or"
                  + " src/**/test_*")
          @Range(max = 2_000)
          String pattern,
      @Doc("Search what files hold (the default), or their names") @Nullable Target target,
      @Doc("The folder or file to search; by default the workspace") @Nullable String path,
      @Doc("Search only files that match this glob, such as *.{ts,tsx}") @Range(max = 500)
          @Nullable String include,
      @Doc("Match any letter case") boolean ignoreCase,
      @Doc("Lines to show before and after each match") @Range(min = 0, max = 20)
          @Nullable Integer context,
      @Doc("The most matches to give; 100 by default") @Range(min = 1, max = 2_000)
          @Nullable Integer limit,
      @Doc("Matches to pass over first") @Range(min = 0) @Nullable Integer offset) {}

  record Output(
      @Doc("Each match as path:line:text with credentials masked, or a file's path")
          List<String> matches,
      @Doc("The offset from which to go on, if there are more") @Nullable Integer nextOffset,
      @Doc("What was not searched as asked") @Untrusted List<String> notices) {}

  private final ToolsetContext context;
  private final Workspaces workspaces;

  public SearchFiles(ToolsetContext context, Workspaces workspaces) {
    this.context = context;
    this.workspaces = workspaces;
  }

  public Tool<?, ?> tool() {
    return Tool.named("search_files", Input.class, Output.class)
        .kind(Tool.Kind.SEARCH)
        .description(
            "Searches the workspace's files for lines that match a regular expression, or with"
                + " target \"files\" for names that match a glob. Files that git ignores are left"
                + " out unless path names their folder.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Trait.LOCAL_ONLY, Trait.ALWAYS_LOADED)
        .text(SearchFiles::say)
        .handler(this::search);
  }

  private Output search(Input input, Call call) {
    Workspace workspace = workspaces.of(call);
    PathPolicy boundary = workspace.boundary();
    CheckedFile start = boundary.readable(requireNonNullElse(input.path(), "."));
    Stream<CheckedFile> files =
        FileList.under(start, workspace, boundary, call.progress()).stream()
            .filter(named(requireNonNullElse(input.include(), ""), start, false));
    List<String> notices = new ArrayList<>();
    Stream<String> found;
    if (input.target() == Target.FILES) {
      String glob =
          input.pattern().matches(".*[*?\\[{].*") ? input.pattern() : "**" + input.pattern() + "**";
      found =
          files
              .filter(named(glob, start, input.ignoreCase()))
              .map(file -> ControlCodes.oneLine(file.shown()));
    } else {
      Pattern pattern = compile(input, notices);
      Runnable check = watch(call.progress());
      found =
          files.flatMap(
              file ->
                  matchesIn(file, pattern, requireNonNullElse(input.context(), 0), check, notices));
    }
    int offset = requireNonNullElse(input.offset(), 0);
    int limit = requireNonNullElse(input.limit(), 100);
    List<String> all;
    try {
      all = found.skip(offset).limit(limit + 1L).toList();
    } catch (StackOverflowError e) {
      throw new ToolError(
          ErrorCode.VALIDATION,
          "The pattern repeats a group too often on a long line. Use a character class such as"
              + " [^x]* in its place.",
          e);
    }
    int kept = 0;
    for (long size = 0; kept < Math.min(limit, all.size()) && size < ReadFile.PART_SIZE; kept++) {
      size += ModelOutputLimits.size(all.get(kept) + "\n");
    }
    return new Output(
        all.subList(0, kept),
        kept < all.size() ? offset + kept : null,
        notices.stream().limit(10).toList());
  }

  private Stream<String> matchesIn(
      CheckedFile file, Pattern pattern, int around, Runnable check, List<String> notices) {
    check.run();
    byte[] bytes;
    try {
      bytes = file.read().map(CheckedFile.Stored::bytes).orElse(new byte[0]);
    } catch (ToolError e) {
      notices.add("Not searched: " + e.getMessage());
      return Stream.of();
    }
    String text = Texts.isBinary(bytes) ? "" : Texts.decode(bytes);
    Predicate<String> matches = line -> pattern.matcher(new InterruptibleText(line, check)).find();
    if (text.lines().noneMatch(matches)) {
      return Stream.of();
    }
    // Matching again on the masked text keeps a pattern from spelling a credential out.
    List<String> lines = new RedactedText(context, file.shown(), text).shown().lines().toList();
    String name = ControlCodes.oneLine(file.shown());
    return IntStream.range(0, lines.size())
        .filter(at -> matches.test(lines.get(at)))
        .mapToObj(
            at ->
                IntStream.rangeClosed(
                        Math.max(0, at - around), Math.min(lines.size() - 1, at + around))
                    .mapToObj(
                        i ->
                            name
                                + (i == at ? ":" + (i + 1) + ":" : "-" + (i + 1) + "-")
                                + Texts.shorten(lines.get(i), SHOWN_OF_A_LINE))
                    .collect(joining("\n", "", around > 0 ? "\n--" : "")));
  }

  private static Runnable watch(Progress progress) {
    long start = System.nanoTime();
    return () -> {
      progress.checkCancelled();
      if (Thread.currentThread().isInterrupted()) {
        throw new ToolError(ErrorCode.CANCELLED, "The call was cancelled.");
      }
      if (System.nanoTime() - start > TIMEOUT.toNanos()) {
        throw new ToolError(
            ErrorCode.TIMEOUT,
            "The search took over "
                + Units.duration(TIMEOUT)
                + ". Give a simpler pattern or a narrower path.");
      }
    };
  }

  private static Pattern compile(Input input, List<String> notices) {
    int flags = input.ignoreCase() ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0;
    try {
      return Pattern.compile(input.pattern(), flags);
    } catch (PatternSyntaxException e) {
      notices.add(
          "The pattern is no regular expression ("
              + e.getDescription()
              + "), so it was searched for as plain text.");
      return Pattern.compile(input.pattern(), flags | Pattern.LITERAL);
    }
  }

  /** As in a .gitignore, a glob without a slash matches at any depth, and ** may match nothing. */
  private static Predicate<CheckedFile> named(String glob, CheckedFile start, boolean ignoreCase) {
    if (glob.isBlank()) {
      return _ -> true;
    }
    UnaryOperator<String> fold = text -> ignoreCase ? text.toLowerCase(Locale.ROOT) : text;
    String bare = fold.apply(glob.replaceFirst("^\\./", ""));
    String full = bare.contains("/") ? bare : "**/" + bare;
    try {
      List<PathMatcher> forms =
          Stream.of(full, full.replaceFirst("\\*\\*/", ""), full.replace("**/", ""))
              .map(form -> FileSystems.getDefault().getPathMatcher("glob:" + form))
              .toList();
      return file ->
          Stream.of(start.path().relativize(file.path()).toString(), file.shown())
              .map(name -> Path.of(fold.apply(name)))
              .anyMatch(name -> forms.stream().anyMatch(form -> form.matches(name)));
    } catch (PatternSyntaxException e) {
      throw new ToolError(
          ErrorCode.VALIDATION,
          "'" + glob + "' is no glob: " + e.getDescription() + ". One looks like src/**/*.java.",
          e);
    }
  }

  private static String say(Output output) {
    List<String> lines =
        new ArrayList<>(
            output.matches().isEmpty() ? List.of("Nothing matches.") : output.matches());
    if (output.nextOffset() != null) {
      lines.add(
          "[There are more. Go on with offset " + output.nextOffset() + ", or narrow the search.]");
    }
    lines.addAll(output.notices());
    return String.join("\n", lines);
  }
}
