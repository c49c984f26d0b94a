package dev.selvedge.skills.discover;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.http.Response;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.discover.SourceTopicIndex.Lead;
import dev.selvedge.skills.load.QueryScrubber;
import dev.selvedge.sources.SourceDownloader;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Looks for sources beyond the catalog. It is the only search that sends its text to a directory.
 */
public record DiscoverSkills(ToolsetContext context, Supplier<Catalog> catalog) {
  public static final Setting<String> DIRECTORY_URL =
      new Setting<>(
          "skills.directory_url",
          String.class,
          "https://skills.sh",
          "The public directory that `skills discover` asks; empty asks none");

  private static final int MAX_LISTED = 10;
  private static final int MAX_SENT = 200;
  private static final int MAX_REPLY_BYTES = 1 << 20;
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /** A directory's entries are strangers' text, and a source goes into a command. */
  private static final Pattern SOURCE = Pattern.compile("\\w[\\w.-]{0,99}(/\\w[\\w.-]{0,99})?");

  record Input(
      @Doc("The subject, in a few words")
          @Positional(value = "TEXT", words = true)
          @Range(max = 2_000)
          String query) {}

  record Listed(
      @Doc("The repository or site that has it") String source,
      @Doc("Its name") @Untrusted String skill,
      @Doc("How often it was installed, by the directory's count") long installs,
      @Doc("Whether the catalog has that source") boolean added) {}

  record Output(
      @Doc("Sources from the list that ships with Selvedge, less those in the catalog")
          List<Lead> known,
      @Doc("What the public directory lists; none of it is audited yet") List<Listed> listed,
      @Doc("Why the public directory gave no answer, if it gave none") @Nullable String failure) {}

  public Tool<?, ?> tool() {
    return Tool.named("discover_skills", Input.class, Output.class)
        .description(
            "Looks for sources of skills that the catalog lacks, in a list that ships with Selvedge"
                + " and in the public directory at skills.directory_url, which is sent the text.")
        .effect(Effect.READ)
        .role(Role.ADMIN)
        .traits(Tool.Trait.LOCAL_ONLY, Tool.Trait.NOT_FOR_MODELS)
        .command(
            "skills discover",
            "Look for sources of skills that the catalog lacks.",
            "skills discover ansible")
        .view(DiscoverSkills::view)
        .handler(this::discover);
  }

  private Output discover(Input input, Call call) {
    if (input.query().isBlank()) {
      throw ToolError.invalid("The text is empty. Name a subject, such as ansible.");
    }
    Set<String> added =
        catalog.get().sources().stream()
            .map(source -> source.name().toLowerCase(Locale.ROOT))
            .collect(toSet());
    Predicate<String> isAdded = source -> added.contains(source.toLowerCase(Locale.ROOT));
    List<Lead> known = SourceTopicIndex.shipped().sourcesFor(input.query(), isAdded.negate());
    String directory = context.setting(DIRECTORY_URL).strip().replaceFirst("/$", "");
    try {
      return new Output(
          known,
          directory.isEmpty() ? List.of() : ask(directory, input.query(), isAdded, call),
          null);
    } catch (ToolError e) {
      if (known.isEmpty()) {
        throw e;
      }
      return new Output(known, List.of(), e.getMessage());
    }
  }

  private List<Listed> ask(String directory, String query, Predicate<String> isAdded, Call call) {
    String sent = URLEncoder.encode(QueryScrubber.scrub(query, MAX_SENT), UTF_8);
    Response reply =
        new SourceDownloader(context.environment(), call.progress())
            .get(
                directory + "/api/search?q=" + sent + "&limit=" + MAX_LISTED,
                MAX_REPLY_BYTES,
                request -> request.timeout(TIMEOUT))
            .requireOk();
    JsonNode skills = Json.parse(reply.text(), "the directory's reply").path("skills");
    if (!skills.isArray()) {
      throw new ToolError(
          ErrorCode.NETWORK, "The directory's reply lists no skills. Check skills.directory_url.");
    }
    return skills
        .valueStream()
        .filter(skill -> SOURCE.matcher(skill.path("source").asString("")).matches())
        .limit(MAX_LISTED)
        .map(
            skill ->
                new Listed(
                    skill.path("source").asString(),
                    Texts.shorten(ControlCodes.oneLine(skill.path("name").asString("")), 80),
                    skill.path("installs").asLong(0),
                    isAdded.test(skill.path("source").asString())))
        .toList();
  }

  private static View view(Output output) {
    View view = new View();
    if (!output.known().isEmpty()) {
      view.table(
              List.of("KNOWN SOURCE", "SKILLS", "NAMED AFTER"),
              output.known(),
              lead ->
                  List.of(
                      Tone.STRONG.of(lead.source()),
                      Tone.PLAIN.of(Units.number(lead.skills())),
                      Tone.PLAIN.of(lead.subject())))
          .blank();
    }
    if (!output.listed().isEmpty()) {
      view.table(
              List.of("IN THE PUBLIC DIRECTORY", "SKILL", "INSTALLS"),
              output.listed(),
              skill ->
                  List.of(
                      Tone.STRONG.of(skill.source() + (skill.added() ? " (added)" : "")),
                      Tone.PLAIN.of(skill.skill()),
                      Tone.PLAIN.of(Units.number(skill.installs()))))
          .blank();
    }
    if (output.failure() != null) {
      view.line(
          Tone.WARNING.of("The public directory gave no answer. "),
          Tone.PLAIN.of(output.failure()));
    }
    return Stream.concat(
            output.known().stream().map(Lead::source),
            output.listed().stream().filter(skill -> !skill.added()).map(Listed::source))
        .findFirst()
        .map(
            source ->
                view.hint(
                    "Add and audit one",
                    "selvedge skills add " + (source.contains("/") ? source : "https://" + source)))
        .orElseGet(() -> view.line("No source that the catalog lacks was found for this."));
  }
}
