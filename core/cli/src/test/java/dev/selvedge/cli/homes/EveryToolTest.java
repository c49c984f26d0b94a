package dev.selvedge.cli.homes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.cli.terminal.ViewRenderer;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.Folders;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.Version;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.Property;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Calls every tool with arguments made from its schema, within what {@link Reach} allows. */
class EveryToolTest {
  private static final int CASES = 10;
  private static final Duration HANG = Duration.ofMinutes(2);
  private static final Pattern JAVA =
      Pattern.compile("java\\.\\w+\\.|\\w(Exception|Error)\\b|\tat ");

  private static final Pattern TO_STRING =
      Pattern.compile("Optional(\\[|\\.empty)|dev\\.selvedge\\.\\w|\\b[A-Z]\\w+\\[[a-z]\\w*=");
  private static final List<String> NEEDED_NEXT =
      List.of("confirmation", "cursor", "next_cursor", "next_offset", "id", "url", "process_id");
  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

  @TempDir Path folder;
  private Path user;
  private Neighbour neighbour;
  private Environment environment;

  @BeforeEach
  void start() throws IOException {
    user = Folders.createPrivate(folder.resolve("user"));
    neighbour = new Neighbour();
    environment = neighbour.around(user);
  }

  @AfterEach
  void stop() {
    neighbour.close();
  }

  @Test
  void noArgumentsCauseAFaultAHangOrAMessageInJavasWords() throws InterruptedException {
    SampleHome.fill(environment, neighbour);
    List<String> faults = new ArrayList<>();
    Set<String> succeeded = new HashSet<>();
    try (Core core = SampleHome.open(environment)) {
      Caller model = Caller.localModel(Surface.MCP, Role.ADMIN, true, List.of());
      for (RegisteredTool listing : removersLast(core)) {
        Tool<?, ?> tool = listing.tool();
        JsonNode schema = listing.inputSchema(Caller.owner());
        Property.check(
            schema.path("properties").isEmpty() ? 1 : CASES,
            random -> {
              JsonNode input =
                  arguments(listing, new Random(random.nextLong() + tool.name().hashCode()));
              Caller caller =
                  tool.is(Tool.Trait.NOT_FOR_MODELS) || random.nextBoolean()
                      ? Caller.owner()
                      : model;
              String call = tool.name() + " " + Texts.shorten(Json.compact(input), 600);
              assertTimeoutPreemptively(
                  HANG,
                  () -> {
                    if (!Reach.mayRun(listing)) {
                      bindOnly(tool, input);
                      return;
                    }
                    switch (core.dispatcher().call(caller, tool.name(), input)) {
                      case Result.Success success -> {
                        faultsIn(success, listing, caller)
                            .forEach(fault -> faults.add(call + "\n  " + fault + "\n"));
                        succeeded.add(tool.name());
                      }
                      case Result.Failure failure -> {
                        if (failure.code() == ErrorCode.UNEXPECTED
                            || failure.text().isBlank()
                            || failure.text().contains(SampleHome.SECRET)
                            || JAVA.matcher(failure.text()).find()) {
                          faults.add(call + "\n  " + Texts.shorten(failure.text(), 300) + "\n");
                        }
                      }
                    }
                  },
                  call);
            });
      }
    }
    assertThat(faults).isEmpty();
    assertThat(succeeded).as("Tools that got past their checks").hasSizeGreaterThan(120);
    assertThat(folder.toFile().list()).containsExactly("user");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tables", "settings"})
  void aHomeFromANewerVersionIsRefusedUntouched(String newer) throws IOException {
    Keepsake.unpack(Version.CURRENT, user);
    try (Core core = SampleHome.open(environment)) {
      if (newer.equals("tables")) {
        core.database().update("UPDATE schema_version SET version = 9999 WHERE part = 'apps'");
      } else {
        Files.writeString(core.home().settingsFile(), "version: 9999\n");
      }
    }
    Map<Path, String> before = contents();

    Run run = SampleHome.run(environment, "config", "set", "model.retries", "1");
    assertThat(run.exit()).isEqualTo(5);
    assertThat(run.err()).contains("newer Selvedge", "Upgrade");
    try (Core core = SampleHome.open(environment)) {
      for (RegisteredTool listing : removersLast(core)) {
        // Those that need no database are the ways out: update, restore, or another profile.
        if (Reach.mayRun(listing) && !listing.tool().is(Tool.Trait.UNRECORDED)) {
          Property.check(
              2,
              random ->
                  core.dispatcher()
                      .call(Caller.owner(), listing.tool().name(), arguments(listing, random)));
        }
      }
    }
    assertThat(contents()).isEqualTo(before);
  }

  /** What is wrong with a result as a program, a model or a person gets it. */
  private static List<String> faultsIn(
      Result.Success result, RegisteredTool listing, Caller caller) {
    List<String> faults = new ArrayList<>();
    SCHEMAS
        .getSchema(listing.outputSchema())
        .validate(result.structured())
        .forEach(misfit -> faults.add("breaks its output schema: " + misfit));
    String text = result.text();
    String shown = new ViewRenderer(Integer.MAX_VALUE, false).render(result.view().get());
    if ((text + shown + result.structured()).contains(SampleHome.SECRET)) {
      faults.add("holds a stored secret");
    }
    if (TO_STRING.matcher(text + shown).find() || shown.contains("\033")) {
      faults.add("shows a Java value or a terminal code: " + Texts.shorten(shown, 300));
    }
    if (caller.isModel() && listing.tool().offer().isEmpty()) {
      if (text.isBlank() || text.length() > listing.tool().budget()) {
        faults.add("gives a model " + text.length() + " characters");
      }
      // A host's model sees only the text.
      NEEDED_NEXT.stream()
          .filter(field -> !text.contains(result.structured().path(field).asString("")))
          .forEach(field -> faults.add("keeps '" + field + "' out of its text"));
    }
    return faults;
  }

  private JsonNode arguments(RegisteredTool listing, Random random) {
    return new Arguments(listing.tool().name(), new Reach(neighbour.url()), random)
        .object(listing.inputSchema(Caller.owner()));
  }

  private static List<RegisteredTool> removersLast(Core core) {
    return core.dispatcher().registry().all().stream()
        .sorted(
            Comparator.comparing(
                    (RegisteredTool listing) -> listing.tool().name().matches("(remove|delete)_.*"))
                .thenComparing(listing -> listing.tool().effect()))
        .toList();
  }

  private static void bindOnly(Tool<?, ?> tool, JsonNode input) {
    try {
      Json.bind(input, tool.input());
    } catch (ToolError refusal) {
      assertThat(refusal.code()).isIn(ErrorCode.VALIDATION, ErrorCode.TOO_LARGE);
    }
  }

  private Map<Path, String> contents() throws IOException {
    Map<Path, String> hashes = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(user)) {
      for (Path path : tree.toList()) {
        hashes.put(path, Files.isDirectory(path) ? "folder" : Sha256.of(path));
      }
    }
    return hashes;
  }
}
