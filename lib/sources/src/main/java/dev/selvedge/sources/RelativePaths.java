package dev.selvedge.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Paths inside a source, as text, so that no name ever depends on this machine's file system. */
public final class RelativePaths {
  public static final String UNSAFE =
      "Its path leads outside the source, is too long, or holds control codes.";

  private static final int MAX_LENGTH = 1_024;
  private static final int MAX_PART_BYTES = 255;
  private static final Pattern DRIVE = Pattern.compile("[A-Za-z]:/");
  private static final Set<String> CLUTTER =
      Set.of(".git", "node_modules", "__pycache__", ".venv", "__macosx", ".ds_store");

  private RelativePaths() {}

  /** The plain form of a listed path, or empty if it is absolute, climbs, or cannot name a file. */
  public static Optional<String> clean(String listed) {
    String path = listed.replace('\\', '/');
    if (path.length() > MAX_LENGTH
        || path.startsWith("/")
        || DRIVE.matcher(path).lookingAt()
        || path.chars().anyMatch(Character::isISOControl)) {
      return Optional.empty();
    }
    List<String> parts = parts(path).stream().filter(part -> !part.equals(".")).toList();
    boolean usable =
        !parts.isEmpty()
            && parts.stream()
                .noneMatch(
                    part -> part.equals("..") || part.getBytes(UTF_8).length > MAX_PART_BYTES);
    return usable ? Optional.of(String.join("/", parts)) : Optional.empty();
  }

  /** Where a link at {@code path} points, or empty if that is above the source's root. */
  public static Optional<String> follow(String path, String target) {
    Deque<String> reached = new ArrayDeque<>(parts(parent(path)));
    for (String part : parts(target)) {
      if (part.equals("..")) {
        if (reached.pollLast() == null) {
          return Optional.empty();
        }
      } else if (!part.equals(".")) {
        reached.addLast(part);
      }
    }
    return target.startsWith("/") ? Optional.empty() : Optional.of(String.join("/", reached));
  }

  /** Whether the path lies in what tools leave behind, which is no part of any skill. */
  public static boolean isClutter(String path) {
    return parts(path).stream()
        .anyMatch(part -> part.startsWith("._") || CLUTTER.contains(part.toLowerCase(Locale.ROOT)));
  }

  /** The path of {@code name} in {@code folder}, which is empty for the root. */
  public static String join(String folder, String name) {
    return folder.isEmpty() ? name : folder + "/" + name;
  }

  /** The way from a folder to a path, which begins with {@code ../} if it leaves the folder. */
  public static String from(String folder, String path) {
    List<String> start = parts(folder);
    List<String> end = parts(path);
    int shared = 0;
    while (shared < Math.min(start.size(), end.size())
        && start.get(shared).equals(end.get(shared))) {
      shared++;
    }
    return "../".repeat(start.size() - shared) + String.join("/", end.subList(shared, end.size()));
  }

  /** The folders that hold a path, from the nearest to the root. */
  public static List<String> ancestors(String path) {
    return Stream.iterate(path, part -> !part.isEmpty(), RelativePaths::parent)
        .map(RelativePaths::parent)
        .toList();
  }

  /** The folder of a path; empty at the root. */
  public static String parent(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  public static String lastPart(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  public static boolean isWithin(String path, String folder) {
    return folder.isEmpty() || path.startsWith(folder + "/");
  }

  public static List<String> parts(String path) {
    return Arrays.stream(path.split("/", -1)).filter(part -> !part.isEmpty()).toList();
  }
}
