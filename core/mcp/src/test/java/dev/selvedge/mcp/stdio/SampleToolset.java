package dev.selvedge.mcp.stdio;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.selvedge.api.Content;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.McpExposure;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import tools.jackson.databind.JsonNode;

/** One of each thing that a toolset can offer over MCP. */
final class SampleToolset implements Toolset {
  record Words(@Doc("Any text") String text) {}

  enum Tone {
    WARM,
    WRY,
    COLD
  }

  record Greeting(@Doc("Whom to greet") String name, @Doc("How") Tone tone) {}

  record Value(@Doc("Any JSON") JsonNode value) {}

  record Place(String shelf, String path) {}

  record Page(@JsonProperty("nextCursor") String nextCursor) {}

  private final CompletableFuture<String> stopped = new CompletableFuture<>();
  private final AtomicInteger launches = new AtomicInteger();

  @Override
  public String instructions() {
    return "Echo before specialist work.";
  }

  @Override
  public List<Tool<?, ?>> tools() {
    return List.of(
        tool("echo", Words.class, Words.class)
            .traits(Tool.Trait.ALWAYS_LOADED)
            .text(Words::text)
            .handler((input, _) -> input),
        tool("mirror", Value.class, Value.class).handler((input, _) -> input),
        tool("count", Tool.NoInput.class, Words.class)
            .handler(
                (_, call) -> {
                  for (String stage : List.of("Reading", "Embedding")) {
                    call.progress().report(stage, 0, 10);
                    call.progress().report(stage, 10, 10);
                  }
                  // The official clients drop a notice that arrives together with the result.
                  LockSupport.parkNanos(300_000_000);
                  return new Words("counted");
                }),
        tool("linger", Tool.NoInput.class, Words.class)
            .handler(
                (_, call) -> {
                  call.progress().report("Waiting", 0, 0);
                  while (!call.progress().isCancelled()) {
                    LockSupport.parkNanos(5_000_000);
                  }
                  stopped.complete("stopped");
                  return new Words("too late");
                }),
        tool("await_stop", Tool.NoInput.class, Words.class)
            .handler((_, _) -> new Words(stopped.orTimeout(2, TimeUnit.MINUTES).join())),
        tool("launch", Tool.NoInput.class, Words.class)
            .effect(Effect.DESTRUCTIVE)
            .handler(
                (_, call) -> {
                  UserPrompter.Answer answer = call.person().confirm("Launch it?");
                  if (answer == UserPrompter.Answer.YES) {
                    answer = call.person().confirm("Really?");
                  }
                  return new Words(
                      answer + " " + launches.addAndGet(answer == UserPrompter.Answer.YES ? 1 : 0));
                }),
        tool("for_admins", Tool.NoInput.class, Words.class)
            .role(Role.ADMIN)
            .handler((_, _) -> new Words("")),
        tool("greet", Greeting.class, Words.class)
            .offeredAs(new McpExposure.Prompt())
            .text(Words::text)
            .handler((input, _) -> new Words("Greet " + input.name() + ", " + input.tone())),
        tool("logo", Tool.NoInput.class, Content.class)
            .offeredAs(new McpExposure.Resource("sample://logo", "image/png"))
            .handler((_, _) -> Content.ofBytes("image/png", new byte[100_000])),
        tool("secret", Tool.NoInput.class, Content.class)
            .role(Role.ADMIN)
            .offeredAs(new McpExposure.Resource("sample://secret", null))
            .handler((_, _) -> Content.ofText("secret")),
        tool("file", Place.class, Content.class)
            .offeredAs(new McpExposure.Resource("sample://{shelf}/{+path}", null))
            .handler(
                (place, _) -> {
                  if (!place.shelf().equals("top")) {
                    throw ToolError.notFound("There is no such shelf.");
                  }
                  return Content.ofText(place.path());
                }),
        tool("list_shelves", Words.class, Page.class)
            .offeredAs(
                new McpExposure.Method(
                    "shelves/list", "dev.selvedge/shelves", Json.object().put("deep", true)))
            .handler((input, _) -> new Page(input.text())));
  }

  private static <I, O> Tool.Builder<I, O> tool(String name, Class<I> input, Class<O> output) {
    return Tool.named(name, input, output)
        .description("A sample.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Tool.Trait.UNRECORDED);
  }
}
