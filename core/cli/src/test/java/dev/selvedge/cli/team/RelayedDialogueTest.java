package dev.selvedge.cli.team;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.server.ServerToolset;
import dev.selvedge.server.WebServer;
import dev.selvedge.testkit.Http;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** Progress, cancellation and questions between a handler on a server and a thin client. */
class RelayedDialogueTest {
  record Words(String text) {}

  private static final CountDownLatch STOPPED = new CountDownLatch(1);
  private static Core remote;
  private static Core local;
  private static WebServer server;
  private static String key;

  private static Words work(Words input, Call call) {
    call.progress().report("Counting", 1, 3);
    return switch (input.text()) {
      case "fail" -> throw ToolError.notFound("Nothing was there.");
      case "ask" ->
          new Words(call.person().confirm("First?") + " " + call.person().confirm("Second?"));
      case "wait" -> {
        try {
          call.progress().pause("Waiting", Duration.ofMinutes(5));
        } finally {
          STOPPED.countDown();
        }
        yield input;
      }
      default -> input;
    };
  }

  private static Core core(Environment environment) {
    Toolset toolset =
        () ->
            List.of(
                Tool.named("work", Words.class, Words.class)
                    .description("A sample.")
                    .effect(Effect.WRITE)
                    .role(Role.READER)
                    .handler(RelayedDialogueTest::work));
    return Core.start(
        environment,
        new NamedToolset("sample", _ -> toolset),
        new NamedToolset(ServerToolset.NAME, ServerToolset::new));
  }

  @BeforeAll
  static void start(@TempDir Path theirs, @TempDir Path ours) {
    remote = core(Environment.isolatedIn(theirs));
    server = WebServer.start(remote, new WebServer.Options(null, 0, List.of(), true, false));
    key =
        remote
            .dispatcher()
            .call(Caller.owner(), "create_key", Json.object().put("name", "ada"))
            .structured()
            .path("key")
            .asString();
    local =
        core(
            Environment.isolatedIn(ours)
                .with("SELVEDGE_SERVER", server.address())
                .with("SELVEDGE_KEY", key));
    local.dispatcher().relayTo(new TeamServerConfig(local)::server);
  }

  @AfterAll
  static void stop() {
    local.close();
    server.close();
    remote.close();
  }

  private static Result call(String text, Progress progress, UserPrompter person) {
    return local
        .dispatcher()
        .call(Caller.owner(), "work", Json.tree(new Words(text)), progress, person);
  }

  @Test
  void progressArrivesBeforeAResultOrAFailureAndOnlyForThoseWhoAsk() {
    List<String> heard = new CopyOnWriteArrayList<>();
    Progress progress = (stage, done, total) -> heard.add(stage + " " + done + "/" + total);
    assertThat(
            call("two\nlines", progress, UserPrompter.ABSENT).structured().path("text").asString())
        .isEqualTo("two\nlines");
    assertThat(
            call("fail", progress, UserPrompter.ABSENT).structured().at("/error/code").asString())
        .isEqualTo("NOT_FOUND");
    assertThat(heard).containsExactly("Counting 1/3", "Counting 1/3");
    assertThat(Http.to(server.address()).as(key).call("work", Map.of("text", "fail")).status())
        .isEqualTo(404);
  }

  @Test
  void eachQuestionReachesThePersonOnce() {
    List<String> asked = new ArrayList<>();
    UserPrompter person =
        new UserPrompter() {
          @Override
          public boolean canBeAsked() {
            return true;
          }

          @Override
          public Optional<ObjectNode> ask(String name, String message, ObjectNode form) {
            asked.add(message);
            return Optional.of(Json.object().put("confirm", true)).filter(_ -> asked.size() == 1);
          }
        };
    assertThat(call("ask", Progress.NONE, person).text()).contains("YES NO");
    assertThat(asked).containsExactly("First?", "Second?");
    assertThat(call("ask", Progress.NONE, UserPrompter.ABSENT).text())
        .contains("NOT_ASKED NOT_ASKED");
  }

  @Test
  void cancellingStopsTheHandlerOnTheServer() throws InterruptedException {
    Progress impatient =
        new Progress() {
          private volatile boolean waiting;

          @Override
          public void report(String stage, long done, long total) {
            waiting = stage.equals("Waiting");
          }

          @Override
          public boolean isCancelled() {
            return waiting;
          }
        };
    assertThat(call("wait", impatient, UserPrompter.ABSENT).text()).contains("cancelled");
    assertThat(STOPPED.await(2, TimeUnit.MINUTES)).isTrue();
  }
}
