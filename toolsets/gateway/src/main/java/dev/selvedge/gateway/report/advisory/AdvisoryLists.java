package dev.selvedge.gateway.report.advisory;

import static java.util.stream.Collectors.groupingBy;

import dev.selvedge.api.Progress;
import dev.selvedge.api.Resources;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.yaml.Yaml;
import dev.selvedge.gateway.report.advisory.Advisories.Advisory;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.ProcessLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The three lists of advisories: the built-in one, what was imported, and the operator's own. */
public record AdvisoryLists(ToolsetContext context) {
  public static final Setting<String> FILE =
      new Setting<>(
          "gateway.advisories",
          String.class,
          "advisories.yaml",
          "Your own dated list of security advisories for lifecycle reports, within the home"
              + " unless absolute");

  private static final int MAX_BYTES = 4 << 20;

  /** All three as one, dated by the newest that claims to be complete, if any does. */
  public Advisories joined() {
    String own = context.setting(FILE);
    Advisories builtIn = parse(Resources.text(Advisories.class, "built-in.yaml"), "The list");
    List<Advisories> lists =
        Stream.of(
                Optional.of(builtIn),
                read(imported()).map(list -> widened(list, builtIn)),
                read(
                    own.startsWith("~")
                        ? context.environment().resolve(own)
                        : context.folder().resolveSibling(own)))
            .flatMap(Optional::stream)
            .toList();
    Advisories best =
        lists.stream()
            .max(
                Comparator.comparing((Advisories list) -> !list.partial())
                    .thenComparing(Advisories::updated))
            .orElseThrow();
    return new Advisories(
        Advisories.FORMAT,
        best.updated(),
        best.partial(),
        merge(lists.stream().map(Advisories::advisories).toList()));
  }

  /** A CVE record can lag behind its bulletin, so an import clears no release that is known. */
  private static Advisories widened(Advisories imported, Advisories known) {
    return new Advisories(
        imported.format(),
        imported.updated(),
        imported.partial(),
        imported.advisories().stream()
            .map(each -> known.advisories().stream().reduce(each, Advisory::widenedBy))
            .toList());
  }

  /** Adding a few to a complete list leaves it complete as of its old date. */
  void add(List<Advisory> advisories, boolean complete) {
    try (ProcessLock _ =
        ProcessLock.acquire(
            context.folder().resolve("advisories.lock"), "Waiting for the list", Progress.NONE)) {
      Instant now = context.clock().instant();
      Advisories old =
          read(imported()).orElse(new Advisories(Advisories.FORMAT, now, true, List.of()));
      AtomicFile.write(
          imported(),
          Json.pretty(
                  new Advisories(
                      Advisories.FORMAT,
                      complete || old.partial() ? now : old.updated(),
                      old.partial() && !complete,
                      merge(List.of(old.advisories(), advisories))))
              + "\n");
    }
  }

  /** What a later list says under an id replaces all that the earlier ones say under it. */
  private static List<Advisory> merge(List<List<Advisory>> lists) {
    Map<String, List<Advisory>> byId = new TreeMap<>(Comparator.reverseOrder());
    lists.forEach(list -> byId.putAll(list.stream().distinct().collect(groupingBy(Advisory::id))));
    return byId.values().stream().flatMap(List::stream).toList();
  }

  private Path imported() {
    return context.folder().resolveSibling("advisories-imported.json");
  }

  private static Optional<Advisories> read(Path file) {
    return Files.exists(file)
        ? Optional.of(parse(Texts.read(file, MAX_BYTES), file.toString()))
        : Optional.empty();
  }

  private static Advisories parse(String text, String name) {
    Yaml document = Yaml.parse(text, name);
    if (document.tree().path("format").asInt(Advisories.FORMAT) > Advisories.FORMAT) {
      throw ToolError.conflict(name + " is in the format of a newer Selvedge. Upgrade this one.");
    }
    return document.bind(Advisories.class);
  }
}
