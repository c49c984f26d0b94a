package dev.selvedge.channels;

import dev.selvedge.agent.AgentToolset;
import dev.selvedge.agent.loop.Agent;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.MockModels;
import dev.selvedge.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** An agent with channels in a temporary home, with scripted models and a tool that asks. */
public final class Rig implements AutoCloseable {
  public record Text(String text) {}

  final MockModels models = new MockModels();
  final List<String> effects = new CopyOnWriteArrayList<>();
  final List<AgentHook> hooks = new ArrayList<>();
  final Core core;
  final Agent agent;

  Rig(Path folder) {
    Environment environment =
        Environment.isolatedIn(folder).with(TestDatabase.VARIABLE, TestDatabase.urlFor(folder));
    for (var variable : models.variables().entrySet()) {
      environment = environment.with(variable.getKey(), variable.getValue());
    }
    core =
        Core.start(
            environment,
            new NamedToolset("agent", AgentToolset::new),
            new NamedToolset("channels", ChannelsToolset::new),
            new NamedToolset("shop", _ -> new Shop()));
    core.home().create();
    set("model.default", "openai/gpt-5");
    agent = new Agent(core);
  }

  void set(String key, String value) {
    call("set_setting", Map.of("key", key, "value", value)).orThrow();
  }

  Result call(String tool, Map<String, ?> arguments) {
    return core.dispatcher().call(Caller.owner(), tool, Json.tree(arguments));
  }

  @Override
  public void close() {
    core.close();
  }

  private final class Shop implements Toolset {
    private final CyclicBarrier meeting = new CyclicBarrier(2);

    private Text meet(Text input) {
      try {
        meeting.await(30, TimeUnit.SECONDS);
        return input;
      } catch (InterruptedException | BrokenBarrierException | TimeoutException e) {
        throw new IllegalStateException(e);
      }
    }

    private Tool.Builder<Text, Text> tool(String name, Effect effect) {
      return Tool.named(name, Text.class, Text.class)
          .description("A tool for tests.")
          .effect(effect)
          .role(Role.OPERATOR)
          .text(Text::text);
    }

    @Override
    public List<Tool<?, ?>> tools() {
      return List.of(
          tool("echo", Effect.READ).handler((input, _) -> new Text("echo: " + input.text())),
          tool("meet", Effect.READ).handler((input, _) -> meet(input)),
          tool("order", Effect.WRITE)
              .handler(
                  (input, call) -> {
                    UserPrompter.Answer answer =
                        call.person().confirm("Order " + input.text() + "?");
                    if (answer != UserPrompter.Answer.YES) {
                      return new Text(answer.name());
                    }
                    effects.add(input.text());
                    return input;
                  }));
    }

    @Override
    public List<AgentHook> hooks() {
      return hooks;
    }
  }
}
