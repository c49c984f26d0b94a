package dev.selvedge.skills.install;

import dev.selvedge.api.Call;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.intake.AddSources;
import dev.selvedge.skills.intake.CatalogChanges;
import dev.selvedge.skills.lock.SkillSupply;
import dev.selvedge.skills.lock.Supplies;
import dev.selvedge.skills.source.SourceParser;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.SourceDownloader;
import dev.selvedge.sources.manifest.Manifest;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns what was typed after {@code skills install} into catalog skills, adding their sources
 * first.
 */
record SkillChooser(Environment environment, Supplies supplies, Call call) {
  /** A skill to install, and where to get it. */
  record Chosen(SkillRef skill, SkillSupply supply, Request request) {}

  /**
   * One source and the skills wanted of it.
   *
   * @param source null for a skill that was named alone
   * @param names empty if the source was named alone
   */
  record Request(@Nullable String source, List<String> names) {
    String typed() {
      return source == null
          ? names.getFirst()
          : source + (names.isEmpty() ? "" : "@" + String.join(",", names));
    }

    /** Whether this branch, tag or commit was asked for, in a page's URL too. */
    boolean namesRef(@Nullable String ref) {
      return source != null
          && ref != null
          && Addresses.unescape(typed())
              .matches(".*[#@/=]" + Pattern.quote(ref) + "(?:[#@/:?&].*)?");
    }
  }

  /**
   * One request for each source, so that it is fetched once. {@code only} is for those named alone.
   */
  List<Request> requests(List<String> typed, List<String> only) {
    List<Request> requests = new ArrayList<>();
    Map<String, List<String>> bySource = new LinkedHashMap<>();
    for (String each : typed.stream().map(String::strip).toList()) {
      int at = each.lastIndexOf('@');
      String after = each.substring(at + 1);
      if (at > 0 && after.matches("[^/:]+") && !Files.exists(environment.resolve(each))) {
        bySource.computeIfAbsent(each.substring(0, at), _ -> new ArrayList<>()).add(after);
      } else if (each.matches("[.~].*|.*/.*|.*@.*:.*")
          || !only.isEmpty()
          || Files.isRegularFile(environment.resolve(each))) {
        requests.add(new Request(each, only));
      } else {
        requests.add(new Request(null, List.of(each)));
      }
    }
    bySource.forEach((source, names) -> requests.add(new Request(source, names)));
    return requests;
  }

  /** {@code notices} hears of what an added source left out. */
  List<Chosen> choose(Request request, Consumer<String> notices) {
    String source = request.source();
    boolean isPath =
        source != null
            && (source.matches("[./~].*|file:.*") || Files.exists(environment.resolve(source)));
    SkillSupply supply = isPath ? supplies.ofThisMachine(call) : supplies.of(call);
    List<String> names = request.names().isEmpty() ? List.of("*") : request.names();
    List<SkillSupply.Matches> known =
        isPath
            ? List.of()
            : names.stream()
                .map(name -> supply.match(new SkillSupply.Wanted(source, name)))
                .toList();
    List<SkillSupply.Choice> choices =
        known.stream().flatMap(matches -> matches.skills().stream()).toList();
    if (source != null && (isPath || known.stream().anyMatch(SkillSupply.Matches::mayLack))) {
      choices =
          addAndMatch(
              supply, source, names, known.isEmpty() ? null : known.getFirst().ref(), notices);
    }
    if (choices.isEmpty()) {
      throw ToolError.notFound(
          "No skill matches "
              + SourceDownloader.withoutSecrets(request.typed())
              + ". `selvedge skills list --source SOURCE` shows a source's skills.");
    }
    boolean isWholeSource = request.names().isEmpty() || source == null;
    return (isWholeSource && choices.size() > 1
            ? new SkillPicker(call.person()).pick(choices)
            : choices)
        .stream().map(choice -> new Chosen(choice.ref(), supply, request)).toList();
  }

  private List<SkillSupply.Choice> addAndMatch(
      SkillSupply supply,
      String source,
      List<String> names,
      @Nullable String ref,
      Consumer<String> notices) {
    boolean exact =
        names.stream().noneMatch(name -> new SkillSupply.Wanted(source, name).isPattern());
    CatalogChanges added;
    try {
      added =
          supply.add(
              new AddSources.Input(List.of(source), ref, null, null, exact ? names : List.of()));
    } catch (ToolError e) {
      // What follows the @ of owner/repo may be a ref.
      if (e.code() != ErrorCode.NOT_FOUND
          || !exact
          || names.size() > 1
          || !source.matches("[\\w-]+/[^:#@]+")) {
        throw e;
      }
      return addAndMatch(supply, source + "@" + names.getFirst(), List.of("*"), null, notices);
    }
    added
        .failed()
        .forEach(
            failed -> notices.accept(failed.source() + " could not be read. " + failed.reason()));
    added.skipped().stream()
        .filter(skip -> Manifest.isFileName(RelativePaths.lastPart(skip.path())))
        .forEach(skip -> notices.accept("Left out " + skip.path() + ": " + skip.reason()));
    List<String> wanted = exact ? names : SourceParser.skillIn(source).map(List::of).orElse(names);
    return added.sources().stream()
        .flatMap(
            name ->
                wanted.stream()
                    .flatMap(
                        skill ->
                            supply.match(new SkillSupply.Wanted(name, skill)).skills().stream()))
        .toList();
  }
}
