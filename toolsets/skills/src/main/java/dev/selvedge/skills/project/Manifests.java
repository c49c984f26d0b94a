package dev.selvedge.skills.project;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.search.text.TermTokenizer;
import dev.selvedge.skills.project.Technologies.Language;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a project's stack from the names of its manifests and the libraries that they list. */
final class Manifests {
  private static final int MAX_BYTES = 256 << 10;
  private static final int MAX_ENTRIES = 500;
  private static final int MAX_SUBFOLDERS = 40;

  /** Their manifests belong to someone else's code, or to the project's tooling. */
  private static final Pattern NOT_ITS_OWN =
      Pattern.compile(
          "\\..*|node_modules|vendor|third[-_]party|target|build|dist|venv|docs?|examples?|samples?"
              + "|scripts|tools|tests?|testdata|fixtures");

  /** Folders that only hold a repository's parts. */
  private static final Set<String> GROUPS = Set.of("apps", "packages", "services", "src", "crates");

  private static final Pattern JSON_KEY = Pattern.compile("\"([^\"\\n]{1,200})\"\\s*+:");
  private static final Pattern NO_DEPENDENCY =
      Pattern.compile("^\\s*+(#|//|<!--|<?(?i:description|keywords)\\b)|// indirect");

  private final SequencedSet<String> languages = new LinkedHashSet<>();
  private final SequencedSet<String> libraries = new LinkedHashSet<>();

  private Manifests() {}

  /**
   * The stack of a folder with its parts; or, if it has no manifest, of the nearest one above it in
   * the same repository. A folder that merely holds projects, such as a user's home, has none.
   */
  static TechStack read(Path folder, Path userHome) {
    Path repository = repositoryOf(folder, userHome);
    Manifests found = new Manifests();
    for (Path at = folder; at != null && !at.equals(userHome); at = at.getParent()) {
      List<Path> entries = list(at);
      entries.forEach(found::readIfManifest);
      if (at.equals(repository) || !found.languages.isEmpty()) {
        parts(entries).flatMap(part -> list(part).stream()).forEach(found::readIfManifest);
        return found.stack(requireNonNullElse(repository, at));
      }
      if (repository == null) {
        break;
      }
    }
    return TechStack.NONE;
  }

  private static @Nullable Path repositoryOf(Path folder, Path userHome) {
    for (Path at = folder; at != null && !at.equals(userHome); at = at.getParent()) {
      if (Files.exists(at.resolve(".git"))) {
        return at;
      }
    }
    return null;
  }

  private static Stream<Path> parts(List<Path> entries) {
    return entries.stream()
        .flatMap(
            entry ->
                GROUPS.contains(nameOf(entry))
                    ? Stream.concat(Stream.of(entry), list(entry).stream())
                    : Stream.of(entry))
        .filter(entry -> !NOT_ITS_OWN.matcher(nameOf(entry)).matches())
        .filter(entry -> Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS))
        .limit(MAX_SUBFOLDERS);
  }

  /**
   * A folder that cannot be listed says nothing of the stack, and is no reason to fail a search.
   */
  private static List<Path> list(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.limit(MAX_ENTRIES).sorted().toList();
    } catch (IOException | UncheckedIOException _) {
      return List.of();
    }
  }

  private void readIfManifest(Path file) {
    Optional<Language> language = Technologies.shipped().byManifest(nameOf(file));
    if (language.isPresent()) {
      languages.add(language.get().name());
      Technologies.shipped()
          .libraries(language.get(), TermTokenizer.of(dependencies(file)))
          .forEach(libraries::add);
    }
  }

  /** The parts of a manifest that may name a library, without its comments and its prose. */
  private static String dependencies(Path file) {
    if (!Files.isRegularFile(file)) {
      return "";
    }
    String text;
    try {
      text = Texts.read(file, MAX_BYTES);
    } catch (ToolError _) {
      return ""; // Too large or unreadable; its name still tells the language.
    }
    return (nameOf(file).endsWith(".json")
            ? JSON_KEY.matcher(text).results().map(key -> key.group(1))
            : text.lines().filter(line -> !NO_DEPENDENCY.matcher(line).find()))
        .collect(joining("\n"));
  }

  private TechStack stack(Path root) {
    return new TechStack(
        Stream.concat(languages.stream(), libraries.stream()).limit(TechStack.MAX_NAMES).toList(),
        nameOf(root));
  }

  private static String nameOf(Path path) {
    return Objects.toString(path.getFileName(), "");
  }
}
