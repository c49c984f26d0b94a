package dev.selvedge.runtime;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.runtime.events.Event;
import dev.selvedge.runtime.events.EventLog;
import dev.selvedge.testkit.Property;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DispatcherTest {
  private static final String TOKEN = "ghp_" + "a1B2".repeat(9);

  record Input(
      String text, @LocalOnly @Alias("path") @Nullable String file, @Nullable Integer times) {}

  record Line(@Untrusted String said) {}

  record Output(String own, List<Line> lines) {}

  @TempDir Path folder;
  private Core core;

  private static Tool<Input, Output> echo(String name, Role role, Trait... traits) {
    return Tool.named(name, Input.class, Output.class)
        .description("Echoes.")
        .effect(Effect.READ)
        .role(role)
        .traits(traits)
        .budget(2_000)
        .onFailure("Carry on.")
        .handler(
            (input, call) -> {
              call.describeEvent(new Line(input.text()));
              if (input.text().equals("crash")) {
                throw new IllegalStateException("at /secret/place with " + TOKEN);
              }
              return new Output(
                  input.text(),
                  Collections.nCopies(
                      requireNonNullElse(input.times(), 1), new Line(input.text())));
            });
  }

  @BeforeEach
  void start() {
    Toolset toolset =
        () ->
            List.of(
                echo("echo", Role.READER),
                echo("admin", Role.ADMIN),
                echo("local", Role.READER, Trait.LOCAL_ONLY),
                echo("people", Role.READER, Trait.NOT_FOR_MODELS),
                echo("opt_in", Role.READER, Trait.NEEDS_WRITE_OPT_IN));
    core = Core.start(Environment.isolatedIn(folder), new NamedToolset("test", _ -> toolset));
  }

  @AfterEach
  void stop() {
    core.close();
  }

  private Result call(Caller caller, String tool, Input input) {
    return core.dispatcher().call(caller, tool, Json.tree(input));
  }

  private static Caller model() {
    return Caller.localModel(Surface.MCP, Role.OPERATOR, false, List.of());
  }

  private static Caller remote() {
    return new Caller("key-1", Role.READER, Surface.REST, "c", false, false, List.of());
  }

  @Test
  void listingToolsTouchesNoFile() {
    assertThat(core.dispatcher().registry().offeredTo(model()))
        .extracting(listing -> listing.tool().name())
        .containsExactly("echo", "local");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aCallerMayCallExactlyWhatItIsOffered() {
    Property.check(
        100,
        random -> {
          Caller caller =
              new Caller(
                  "x",
                  Property.oneOf(random, List.of(Role.values())),
                  Property.oneOf(random, List.of(Surface.values())),
                  "c",
                  random.nextBoolean(),
                  random.nextBoolean(),
                  Property.oneOf(random, List.of(List.of(), List.of("test"), List.of("core"))));
          for (RegisteredTool listing : core.dispatcher().registry().all()) {
            if (listing.toolset().equals("test")) {
              assertThat(
                      call(caller, listing.tool().name(), new Input("a", null, null))
                          instanceof Result.Success)
                  .isEqualTo(core.dispatcher().registry().offeredTo(caller).contains(listing));
            }
          }
        });
  }

  @Test
  void aRemoteCallerCannotNameALocalFileByAnyName() {
    Result result =
        core.dispatcher()
            .call(remote(), "echo", Json.object().put("text", "a").put("path", "/etc"));
    assertThat(((Result.Failure) result).code()).isEqualTo(ErrorCode.FORBIDDEN);
    assertThat(
            core.dispatcher()
                .registry()
                .find("echo")
                .orElseThrow()
                .inputSchema(remote())
                .toString())
        .doesNotContain("file");
  }

  @Test
  void onlyOutsideFieldsAreRedactedAndTheEventIsToo() {
    Output output =
        (Output)
            call(Caller.owner(), "echo", new Input("\033[1m" + TOKEN, null, 1)).orThrow().output();
    assertThat(output).isEqualTo(new Output("\033[1m" + TOKEN, List.of(new Line("[redacted]"))));
    assertThat(new EventLog(core::database).latest(9))
        .singleElement()
        .extracting(Event::tool, Event::outcome, Event::facts)
        .containsExactly("echo", "ok", "{\"said\":\"[redacted]\"}");
  }

  @Test
  void onlyAModelsResultIsCutAndItStaysWellFormed() {
    Property.check(
        15,
        random -> {
          Input input =
              new Input("x".repeat(random.nextInt(2_500)), null, 300 + random.nextInt(300));
          Result cut = call(model(), "echo", input);
          assertThat(cut.text()).hasSizeLessThanOrEqualTo(2_000).contains("Cut to fit");
          assertThat(Json.read(cut.text(), Output.class).lines()).isNotEmpty();
          assertThat(call(Caller.owner(), "echo", input).structured().path("lines").size())
              .isEqualTo(input.times());
        });
  }

  @Test
  void aCrashTellsAModelToCarryOnAndARemoteCallerNothing() {
    assertThat(call(model(), "echo", new Input("crash", null, null)).text())
        .contains("--verbose")
        .endsWith("Carry on.")
        .doesNotContain(TOKEN);
    assertThat(call(remote(), "echo", new Input("crash", null, null)).text())
        .doesNotContain("/secret/place");
  }

  @Test
  void aRefusalIsRecordedUnderItsRequestId() {
    Result refused = call(remote(), "admin", new Input("a", null, null));
    Event event = new EventLog(core::database).latest(1).getFirst();
    assertThat(event.outcome()).isEqualTo("FORBIDDEN");
    assertThat(refused.structured().at("/error/requestId").asString()).isEqualTo(event.requestId());
  }
}
