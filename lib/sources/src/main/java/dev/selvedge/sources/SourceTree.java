package dev.selvedge.sources;

import dev.selvedge.formats.text.Units;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** A source's files by path. Links are followed within the listing, and so never out of it. */
public final class SourceTree {
  private static final int MAX_LINK_HOPS = 40;
  private static final int MAX_THROUGH_LINKS = 20_000;

  /**
   * A file and the path by which it was reached.
   *
   * @param file has its own path, with no link in it
   */
  public record Found(String path, Entry.File file) {}

  /**
   * What lies under a folder.
   *
   * @param lacking the reason for each path that cannot be had
   */
  public record Contents(List<Found> files, SortedMap<String, String> lacking) {}

  private final NavigableMap<String, Entry> entries = new TreeMap<>();
  private final NavigableMap<String, String> leftOut = new TreeMap<>();
  private final boolean hasLinks;

  public SourceTree(Snapshot snapshot) {
    snapshot.entries().forEach(entry -> entries.put(entry.path(), entry));
    snapshot.elsewhere().forEach(entry -> entries.put(entry.path(), entry));
    snapshot.skipped().forEach(skip -> leftOut.put(skip.path(), skip.reason()));
    hasLinks = entries.values().stream().anyMatch(Entry.Link.class::isInstance);
  }

  public Optional<Entry.File> file(String path) {
    return real(path)
        .map(entries::get)
        .filter(Entry.File.class::isInstance)
        .map(Entry.File.class::cast);
  }

  public boolean isFolder(String path) {
    return real(path).filter(folder -> !below(entries, folder).isEmpty()).isPresent();
  }

  /** The names of what lies directly in a folder. */
  public List<String> children(String folder) {
    String start = real(folder).orElse(folder);
    NavigableMap<String, Entry> below = below(entries, start);
    List<String> names = new ArrayList<>();
    for (String path = below.isEmpty() ? null : below.firstKey(); path != null; ) {
      String rest = RelativePaths.from(start, path);
      String name = RelativePaths.parts(rest).getFirst();
      names.add(name);
      path =
          below.higherKey(
              name.equals(rest)
                  ? path
                  : RelativePaths.join(start, name) + "/" + Character.MAX_VALUE);
    }
    return names;
  }

  /** Why a path that the source holds cannot be had, if that is so. */
  public Optional<String> whyLacking(String path) {
    Optional<String> real = real(path);
    if (real.isEmpty()) {
      return Optional.of(
          "It is a link that leads outside the source, or in a circle. Put a copy in its place.");
    }
    return Stream.concat(Stream.of(real.get()), RelativePaths.ancestors(real.get()).stream())
        .flatMap(place -> Stream.ofNullable(leftOut.get(place)))
        .findFirst();
  }

  /**
   * The path of every file under a folder, each once. A link to a folder elsewhere adds that one's
   * files under their own paths.
   */
  public SortedSet<String> reachableFrom(String folder, BiConsumer<String, String> skip) {
    SortedSet<String> paths = new TreeSet<>();
    Set<String> seen = new HashSet<>();
    Deque<String> folders = new ArrayDeque<>(real(folder).stream().toList());
    while (!folders.isEmpty()) {
      String next = folders.removeFirst();
      if (RelativePaths.ancestors(next + "/.").stream().anyMatch(seen::contains)) {
        continue;
      }
      seen.add(next);
      for (Entry entry : below(entries, next).values()) {
        if (entry instanceof Entry.Link && isFolder(entry.path())) {
          real(entry.path())
              .filter(target -> !RelativePaths.isWithin(next, target))
              .ifPresent(folders::add);
        } else {
          paths.add(entry.path());
          if (entry instanceof Entry.Link && file(entry.path()).isEmpty()) {
            skip.accept(entry.path(), whyBroken(entry.path()));
          }
        }
      }
    }
    return paths;
  }

  public Contents under(String folder) {
    Contents contents = new Contents(new ArrayList<>(), new TreeMap<>());
    real(folder).ifPresent(start -> collect(folder, start, List.of(), contents, new int[1]));
    return contents;
  }

  private void collect(
      String shown, String folder, List<String> links, Contents into, int[] throughLinks) {
    int prefix = folder.isEmpty() ? 0 : folder.length() + 1;
    below(leftOut, folder)
        .forEach(
            (path, why) ->
                into.lacking().put(RelativePaths.join(shown, path.substring(prefix)), why));
    for (Entry entry : below(entries, folder).values()) {
      String path = RelativePaths.join(shown, entry.path().substring(prefix));
      if (!links.isEmpty() && ++throughLinks[0] > MAX_THROUGH_LINKS) {
        into.lacking()
            .put(shown, "Its links lead to over " + Units.number(MAX_THROUGH_LINKS) + " files.");
        return;
      }
      Optional<Entry.File> file = file(entry.path());
      if (!below(entries, entry.path()).isEmpty()) {
        into.lacking().put(path, "It is listed both as a file and as a folder.");
      } else if (file.isPresent()) {
        into.files().add(new Found(path, file.get()));
      } else if (isFolder(entry.path())) {
        String target = real(entry.path()).orElseThrow();
        List<String> chain = Stream.concat(links.stream(), Stream.of(entry.path())).toList();
        if (chain.size() > MAX_LINK_HOPS
            || chain.stream().anyMatch(link -> RelativePaths.isWithin(link, target))) {
          into.lacking().put(path, "It is a link to a folder that holds the link itself.");
        } else {
          collect(path, target, chain, into, throughLinks);
        }
      } else {
        into.lacking().put(path, whyBroken(entry.path()));
      }
    }
  }

  private String whyBroken(String link) {
    return whyLacking(link)
        .orElse(
            "It is a link to something that the source does not hold. Put a copy in its place.");
  }

  /** The same place by a path with no link in it; empty if a link leads out, or never ends. */
  private Optional<String> real(String path) {
    if (!hasLinks) {
      return Optional.of(path);
    }
    Deque<String> left = new ArrayDeque<>(RelativePaths.parts(path));
    String reached = "";
    for (int hops = 0; !left.isEmpty(); ) {
      String part = left.removeFirst();
      if (part.equals("..")) {
        if (reached.isEmpty()) {
          return Optional.empty();
        }
        reached = RelativePaths.parent(reached);
      } else if (entries.get(RelativePaths.join(reached, part)) instanceof Entry.Link link) {
        if (++hops > MAX_LINK_HOPS || link.target().startsWith("/")) {
          return Optional.empty();
        }
        RelativePaths.parts(link.target()).reversed().forEach(left::addFirst);
      } else if (!part.equals(".")) {
        reached = RelativePaths.join(reached, part);
      }
    }
    return Optional.of(reached);
  }

  private static <T> NavigableMap<String, T> below(NavigableMap<String, T> all, String folder) {
    return folder.isEmpty() ? all : all.subMap(folder + '/', true, end(folder), false);
  }

  /** Sorts just after every path in the folder. */
  private static String end(String folder) {
    return folder + (char) ('/' + 1);
  }
}
