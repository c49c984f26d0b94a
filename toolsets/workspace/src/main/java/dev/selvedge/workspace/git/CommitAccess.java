package dev.selvedge.workspace.git;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.RandomTokens;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Git;
import dev.selvedge.workspace.access.GitAccess;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The time for which one sandboxed command may write a repository. Meanwhile each of its objects
 * has a second hard link, which the command cannot remove, so that no commit can be deleted.
 */
public final class CommitAccess {

  /**
   * A {@code commondir} file points git at other settings, and no mount can keep a file from being
   * made. So one stands there meanwhile, read-only, and points at the repository itself.
   */
  private static final String ITSELF = "././\n";

  private static final Pattern OBJECT =
      Pattern.compile("[0-9a-f]{2}/[0-9a-f]{38,62}|pack/\\w+-[0-9a-f]+\\.(pack|idx|promisor)");
  private static final int MOST_NAMED = 20;

  private final Path folder;
  private final Path kept;
  private final Git git;
  private final List<Path> objects = new ArrayList<>();
  private String head = "";
  private List<String> refs = List.of();

  private CommitAccess(Path folder, Git git) {
    this.folder = folder;
    this.kept =
        folder
            .resolve(GitAccess.KEPT)
            .resolve(ProcessHandle.current().pid() + "-" + RandomTokens.hex(4));
    this.git = git;
  }

  /** {@code folder} is a {@code .git}. */
  public static CommitAccess begin(Path folder, Git git) {
    CommitAccess access = new CommitAccess(folder, git);
    try {
      Files.createDirectories(access.kept);
      access.holdCommonDir();
      access.head = access.isRepository() ? Texts.read(folder.resolve("HEAD"), 1 << 16) : "";
      access.refs = access.listRefs();
      access.linkObjects();
      return access;
    } catch (IOException | ToolError e) {
      access.end();
      throw ToolError.conflict(
          "The command was not run, because "
              + folder
              + " could not be kept safe from it: "
              + e.getMessage()
              + ". Check it with git fsck.");
    }
  }

  /** Puts back what the command has deleted, and returns what the model and the user must know. */
  public List<String> end() {
    List<String> notes = new ArrayList<>();
    try {
      restoreObjects();
      if (!head.isEmpty() && !isRepository()) {
        restoreRefs();
        notes.add(
            "The command wrecked "
                + folder
                + ". Its commits and refs were put back, but not its reflog; `git"
                + " reset` makes its index again. Tell the user.");
      }
      abandoned().ifPresent(notes::add);
      cleanUp();
    } catch (IOException | ToolError e) {
      notes.add(
          folder
              + " may be damaged ("
              + e.getMessage()
              + "). Its objects from before the command are in "
              + kept
              + ". Tell the user to copy them before Selvedge is started again.");
    }
    return notes;
  }

  private void holdCommonDir() throws IOException {
    try {
      Files.writeString(folder.resolve("commondir"), ITSELF, CREATE_NEW);
    } catch (FileAlreadyExistsException _) {
      // Another command holds it, or it is the user's own.
    }
  }

  private void linkObjects() throws IOException {
    Path store = folder.resolve("objects");
    for (String part : names(store)) {
      for (String name : names(store.resolve(part))) {
        if (OBJECT.matcher(part + "/" + name).matches()) {
          try {
            Files.createLink(kept.resolve(part + "-" + name), store.resolve(part).resolve(name));
            objects.add(Path.of(part, name));
          } catch (IOException _) {
            // It has just been packed, or this file system has no hard links.
          }
        }
      }
    }
  }

  private void restoreObjects() throws IOException {
    for (Path object : objects) {
      Path place = folder.resolve("objects").resolve(object);
      if (!Files.exists(place, NOFOLLOW_LINKS)) {
        makeFolder(folder.resolve("objects"));
        makeFolder(requireNonNull(place.getParent()));
        Files.createLink(place, kept.resolve(object.toString().replace('/', '-')));
      }
    }
  }

  /** A link that the command left there could lead out of the sandbox. */
  private static void makeFolder(Path path) throws IOException {
    if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
      Files.createDirectory(path);
    }
  }

  private boolean isRepository() {
    return ask("rev-parse", "--git-dir").isPresent();
  }

  private void restoreRefs() throws IOException {
    makeFolder(folder.resolve("objects"));
    makeFolder(folder.resolve("refs"));
    replace(folder.resolve("HEAD"), head);
    replace(folder.resolve("packed-refs"), refs.stream().map(ref -> ref + "\n").collect(joining()));
  }

  /** Follows no link, for the same reason. */
  private static void replace(Path file, String text) throws IOException {
    Files.deleteIfExists(file);
    Files.writeString(file, text, CREATE_NEW);
  }

  /** Names the branches and tags whose commits nothing leads to any more. */
  private Optional<String> abandoned() {
    Set<String> now = Set.copyOf(listRefs());
    String lost =
        refs.stream()
            .filter(ref -> !now.contains(ref) && ref.matches("\\w+ refs/(heads|tags)/.*"))
            .filter(
                ref ->
                    !ask("rev-list", "-n1", ref.substring(0, ref.indexOf(' ')), "--not", "--all")
                        .equals(Optional.of("")))
            .limit(MOST_NAMED)
            .map(ref -> ref.replaceFirst("(\\w{12})\\w* refs/\\w+/(.*)", "$2 was at $1"))
            .collect(joining(", "));
    return lost.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "History was rewritten: "
                + lost
                + ". Those commits are still stored, and `git branch NAME ID` brings one back.");
  }

  private List<String> listRefs() {
    return ask("for-each-ref", "--format=%(objectname) %(refname)").orElse("").lines().toList();
  }

  private Optional<String> ask(String... arguments) {
    return git.ask(
        Stream.concat(Stream.of("--git-dir=" + folder), Stream.of(arguments))
            .toArray(String[]::new));
  }

  /** The last command to end also removes what a killed Selvedge has left. */
  private void cleanUp() throws IOException {
    Folders.delete(kept);
    Path all = folder.resolve(GitAccess.KEPT);
    for (String name : names(all)) {
      if (name.matches("\\d{1,18}-[0-9a-f]+")
          && ProcessHandle.of(Long.parseLong(name.substring(0, name.indexOf('-')))).isEmpty()) {
        Folders.delete(all.resolve(name));
      }
    }
    Path commonDir = folder.resolve("commondir");
    if (names(all).isEmpty()) {
      if (Files.isRegularFile(commonDir) && Texts.read(commonDir, 1 << 16).equals(ITSELF)) {
        Files.deleteIfExists(commonDir);
      }
      try {
        Files.deleteIfExists(all);
      } catch (DirectoryNotEmptyException _) {
        holdCommonDir();
      }
    }
  }

  private static List<String> names(Path folder) {
    return List.of(requireNonNullElse(folder.toFile().list(), new String[0]));
  }
}
