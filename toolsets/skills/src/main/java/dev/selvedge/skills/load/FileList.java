package dev.selvedge.skills.load;

import static java.util.stream.Collectors.joining;

import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.Manifest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A skill's files in a line or two, for a model that can ask for more. */
final class FileList {
  private static final int MAX_NAMED = 320;
  private static final int MAX_OTHERS = 130;

  private FileList() {}

  /** The paths that the text names, in the order in which it first does. */
  static List<String> namedIn(String manifest, byte[] bytes, List<String> paths) {
    String text = Texts.decode(bytes);
    Map<String, Integer> places = new HashMap<>();
    Matcher word = Pattern.compile("[\\w./-]++").matcher(text);
    while (word.find()) {
      String written = word.group().replaceFirst("^[./]++", "");
      places.putIfAbsent(
          written.endsWith(".") ? written.substring(0, written.length() - 1) : written,
          word.start());
      places.putIfAbsent(RelativePaths.lastPart(written), word.start() + text.length());
    }
    Map<String, Integer> named = new HashMap<>();
    for (String path : paths) {
      String name = RelativePaths.lastPart(path);
      Integer place = places.get(path.replaceFirst("^[./]++", ""));
      if (place == null && name.contains(".") && !Manifest.isFileName(name)) {
        place =
            places.getOrDefault(
                name, places.get(name.toUpperCase(Locale.ROOT).replace(".MD", ".md")));
      }
      if (place != null && !path.equals(manifest)) {
        named.put(path, place);
      }
    }
    return paths.stream()
        .filter(named::containsKey)
        .sorted(Comparator.comparing(named::get))
        .toList();
  }

  /** Lists the named files, and then the others, folding what does not fit into its folder. */
  static String of(List<String> named, List<String> others) {
    List<String> shown = new ArrayList<>();
    int room = MAX_NAMED;
    for (String path : named) {
      room -=
          RelativePaths.lastPart(path).length()
              + 2
              + (shown.stream()
                      .anyMatch(
                          each -> RelativePaths.parent(each).equals(RelativePaths.parent(path)))
                  ? 0
                  : RelativePaths.parent(path).length());
      if (room >= 0) {
        shown.add(path);
      }
    }
    List<String> rest = Stream.concat(named.stream().skip(shown.size()), others.stream()).toList();
    String plain = grouped(rest);
    return Stream.of(grouped(shown), plain.length() <= MAX_OTHERS ? plain : folded(rest))
        .filter(part -> !part.isEmpty())
        .collect(joining("; also "));
  }

  /** Names each folder once: {@code scripts/{a.py, b.py}}. */
  private static String grouped(List<String> paths) {
    Map<String, List<String>> byFolder = new LinkedHashMap<>();
    paths.forEach(
        path ->
            byFolder
                .computeIfAbsent(RelativePaths.parent(path), _ -> new ArrayList<>())
                .add(RelativePaths.lastPart(path)));
    return byFolder.entrySet().stream()
        .map(
            folder -> {
              String names = String.join(", ", folder.getValue());
              return RelativePaths.join(
                  folder.getKey(),
                  folder.getValue().size() == 1 || folder.getKey().isEmpty()
                      ? names
                      : "{" + names + "}");
            })
        .collect(joining(", "));
  }

  private static String folded(List<String> paths) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    paths.forEach(
        path ->
            counts.merge(path.replaceFirst("^((?:\\.\\./)*+[^/]++/).*", "$1"), 1, Integer::sum));
    List<String> items = new ArrayList<>();
    int room = MAX_OTHERS;
    int unlisted = 0;
    for (Map.Entry<String, Integer> entry :
        counts.entrySet().stream()
            .sorted(Comparator.comparing(each -> !each.getKey().endsWith("/")))
            .toList()) {
      String item =
          entry.getKey().endsWith("/")
              ? entry.getKey() + " (" + Units.count(entry.getValue(), "file") + ")"
              : entry.getKey();
      room -= item.length() + 2;
      if (room >= 0) {
        items.add(item);
      } else {
        unlisted += entry.getValue();
      }
    }
    if (unlisted > 0) {
      items.add(unlisted + " more");
    }
    return String.join(", ", items) + " (reading a folder lists it)";
  }
}
