package dev.selvedge.gateway.report.advisory;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.report.advisory.Advisories.Advisory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists the advisories that reports check, after taking in any of the vendor's files. */
public record AdvisoriesTool(ToolsetContext context) {
  private static final int MAX_BYTES = 8 << 20;

  record Input(
      @Doc("CSAF documents or CVE records to import, or folders of them") @Positional("PATH")
          List<String> paths,
      @Doc("These are all of the vendor's advisories, so a report may call the network clear")
          boolean complete) {}

  record Skipped(String path, @Untrusted String reason) {}

  record Output(
      @Doc("How many advisories the files had for EdgeConnect") int imported,
      @Doc("How many files concern only other products") int unrelated,
      @Doc("Files that could not be read") List<Skipped> skipped,
      @Doc("The date of the list") Instant updated,
      @Doc("Whether advisories may be missing from it") boolean partial,
      @Doc("All that reports check") @Untrusted List<Advisory> advisories) {}

  public Tool<?, ?> tool() {
    return Tool.named("report_advisories", Input.class, Output.class)
        .description(
            "Lists the security advisories that lifecycle reports check, after importing any CSAF"
                + " documents or CVE records that are named.")
        .effect(Effect.WRITE)
        .role(Role.OPERATOR)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
        .command(
            "report advisories",
            "List the security advisories that reports check, or import the vendor's.",
            "report advisories",
            "report advisories csaf/ --complete")
        .view(AdvisoriesTool::view)
        .shortfall(AdvisoriesTool::shortfall)
        .handler(this::take);
  }

  private Output take(Input input, Call call) {
    List<Path> files = input.paths().stream().flatMap(path -> filesAt(path).stream()).toList();
    List<Advisory> found = new ArrayList<>();
    List<Skipped> skipped = new ArrayList<>();
    int unrelated = 0;
    for (int i = 0; i < files.size(); i++) {
      call.progress().checkCancelled();
      call.progress().report("Reading advisories", i, files.size());
      try {
        List<Advisory> read =
            BulletinParser.read(Json.parse(Texts.read(files.get(i), MAX_BYTES), "It"));
        unrelated += read.isEmpty() ? 1 : 0;
        found.addAll(read);
      } catch (ToolError e) {
        skipped.add(new Skipped(files.get(i).toString(), e.getMessage()));
      }
    }
    if (input.complete() && found.isEmpty() && skipped.isEmpty()) {
      throw ToolError.invalid(
          "--complete needs files with the vendor's advisories for EdgeConnect. Name their"
              + " folder.");
    }
    AdvisoryLists lists = new AdvisoryLists(context);
    if (!found.isEmpty()) {
      lists.add(found, input.complete() && skipped.isEmpty());
    }
    Advisories all = lists.joined();
    return new Output(
        found.size(), unrelated, skipped, all.updated(), all.partial(), all.advisories());
  }

  private List<Path> filesAt(String typed) {
    Path path = context.environment().resolve(typed);
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> below = Files.walk(path.toRealPath())) {
      return below
          .filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".json"))
          .filter(Files::isRegularFile)
          .sorted()
          .toList();
    } catch (IOException e) {
      throw ToolError.io("read " + path, e);
    } catch (UncheckedIOException e) {
      throw ToolError.io("read " + path, requireNonNull(e.getCause()));
    }
  }

  private static Optional<ToolError> shortfall(Output output) {
    return output.skipped().isEmpty()
        ? Optional.empty()
        : Optional.of(
            ToolError.invalid(
                Units.count(output.skipped().size(), "file")
                    + " could not be read, so this import does not count as complete."));
  }

  private static View view(Output output) {
    View view =
        new View()
            .table(
                List.of("ADVISORY", "PRODUCT", "SEVERITY", "AFFECTS"),
                output.advisories(),
                each ->
                    List.of(
                        Tone.STRONG.of(each.id()),
                        Tone.PLAIN.of(JsonShape.nameOf(each.product())),
                        Tone.PLAIN.of(requireNonNullElse(each.severity(), "-")),
                        Tone.PLAIN.of(
                            each.affected().stream()
                                .map(VersionRange::label)
                                .collect(joining(", ")))));
    if (output.imported() + output.unrelated() > 0) {
      view.line(
          "Imported: "
              + output.imported()
              + ". Files about other products: "
              + output.unrelated()
              + ".");
    }
    output
        .skipped()
        .forEach(
            file ->
                view.line(
                    Tone.WARNING.of("skipped "),
                    Tone.PLAIN.of(file.path() + ": " + file.reason())));
    view.line("The list is as of " + LocalDate.ofInstant(output.updated(), ZoneOffset.UTC) + ".");
    return output.partial()
        ? view.hint(
            "Some may be missing; import all of the vendor's CSAF files",
            "selvedge report advisories FOLDER --complete")
        : view;
  }
}
