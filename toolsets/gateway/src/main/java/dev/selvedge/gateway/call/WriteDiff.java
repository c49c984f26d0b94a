package dev.selvedge.gateway.call;

import dev.selvedge.formats.json.JsonTrimmer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a write would change in the state that was read. */
final class WriteDiff {
  private static final int MAX_ENTRIES = 200;
  private static final int MAX_VALUE = 1_500;

  /** One value that would differ. A side that is absent means that it is added, or left out. */
  record Entry(String path, @Nullable JsonNode from, @Nullable JsonNode to) {}

  private WriteDiff() {}

  static List<Entry> between(
      String method, JsonNode current, @Nullable JsonNode body, boolean postsReplace) {
    List<Entry> entries = new ArrayList<>();
    if (method.equals("DELETE")) {
      entries.add(new Entry("", JsonTrimmer.within(current, MAX_VALUE), null));
    } else if (body != null) {
      compare(
          "",
          current,
          body,
          method.equals("PUT") || (postsReplace && method.equals("POST")),
          entries);
    }
    if (entries.size() > MAX_ENTRIES) {
      return Stream.concat(
              entries.stream().limit(MAX_ENTRIES),
              Stream.of(new Entry("and " + (entries.size() - MAX_ENTRIES) + " more", null, null)))
          .toList();
    }
    return entries;
  }

  private static void compare(
      String path,
      @Nullable JsonNode from,
      @Nullable JsonNode to,
      boolean replaces,
      List<Entry> entries) {
    if (from != null && to != null && from.isObject() && to.isObject()) {
      Stream.concat(
              to.propertyNames().stream(),
              replaces ? from.propertyNames().stream() : Stream.empty())
          .distinct()
          .forEach(
              name ->
                  compare(
                      path.isEmpty() ? name : path + "." + name,
                      from.get(name),
                      to.get(name),
                      replaces,
                      entries));
    } else if (from != null
        && to != null
        && from.isArray()
        && to.isArray()
        && from.size() == to.size()) {
      IntStream.range(0, to.size())
          .forEach(i -> compare(path + "[" + i + "]", from.get(i), to.get(i), true, entries));
    } else if (!isSame(from, to)) {
      entries.add(
          new Entry(
              path,
              from == null ? null : JsonTrimmer.within(from, MAX_VALUE),
              to == null ? null : JsonTrimmer.within(to, MAX_VALUE)));
    }
  }

  private static boolean isSame(@Nullable JsonNode from, @Nullable JsonNode to) {
    return (from != null && to != null && from.isNumber() && to.isNumber())
        ? from.decimalValue().compareTo(to.decimalValue()) == 0
        : String.valueOf(from).equals(String.valueOf(to));
  }
}
