package dev.selvedge.agent;

import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.agent.loop.TurnEvent;
import dev.selvedge.agent.loop.TurnOutcome;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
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
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** An agent in a throwaway home, with scripted models and a few tools to try it on. */
public final class Rig implements AutoCloseable {
  public record Text(String text) {}

  public final MockModels models = new MockModels();
  public final List<TurnEvent> events = new CopyOnWriteArrayList<>();
  public final List<String> effects = new CopyOnWriteArrayList<>();
  public final List<AgentHook> hooks = new ArrayList<>();
  public final CyclicBarrier meeting = new CyclicBarrier(2);
  public final Path folder;
  public final Core core;
  public final Agent agent;

  public Rig(Path folder, String... settings) {
    this.folder = folder;
    Environment environment =
        Environment.isolatedIn(folder).with(TestDatabase.VARIABLE, TestDatabase.urlFor(folder));
    for (var variable : models.variables().entrySet()) {
      environment = environment.with(variable.getKey(), variable.getValue());
    }
    core =
        Core.start(
            environment,
            new NamedToolset("agent", AgentToolset::new),
            new NamedToolset("shop", _ -> new Shop()));
    core.home().create();
    set("model.default", "openai/gpt-5");
    set("models", "{openai/gpt-5: {input: 1.25, output: 10}, anthropic/claude-sonnet-4-6: {}}");
    for (int i = 0; i < settings.length; i += 2) {
      set(settings[i], settings[i + 1]);
    }
    agent = new Agent(core);
  }

  public void set(String key, String value) {
    call("set_setting", Map.of("key", key, "value", value)).orThrow();
  }

  /** Points a provider, new or built in, at the scripted models. */
  public void addProvider(String name, String wire) {
    set("providers." + name + ".base_url", models.variables().get("OPENAI_BASE_URL"));
    set("providers." + name + ".api_key_env", "OPENAI_API_KEY");
    set("providers." + name + ".wire", wire);
  }

  public Result call(String tool, Map<String, ?> arguments) {
    return core.dispatcher().call(Caller.owner(), tool, Json.tree(arguments));
  }

  public ConversationOptions opening(UserPrompter person, ConversationOptions.Limits limits) {
    return new ConversationOptions("cli", folder, person, null, null, limits);
  }

  public Conversation open() {
    return agent.open(opening(UserPrompter.ABSENT, ConversationOptions.Limits.USUAL));
  }

  public TurnOutcome say(String message) {
    try (Conversation conversation = open()) {
      return conversation.say(message, events::add);
    }
  }

  public List<TurnEvent.ToolEnd> results() {
    return events.stream()
        .filter(TurnEvent.ToolEnd.class::isInstance)
        .map(TurnEvent.ToolEnd.class::cast)
        .toList();
  }

  @Override
  public void close() {
    core.close();
  }

  private final class Shop implements Toolset {
    private Tool.Builder<Text, Text> tool(String name, String description, Effect effect) {
      return Tool.named(name, Text.class, Text.class)
          .description(description)
          .effect(effect)
          .role(Role.OPERATOR)
          .text(Text::text);
    }

    @Override
    public List<Tool<?, ?>> tools() {
      return List.of(
          tool("echo", "Repeats.", Effect.READ)
              .traits(Trait.ALWAYS_LOADED)
              .handler((input, _) -> new Text("echo: " + input.text())),
          tool("meet", "Waits for another call.", Effect.READ).handler((input, _) -> meet(input)),
          tool("wait", "Waits to be cancelled.", Effect.READ)
              .handler(
                  (input, call) -> {
                    call.progress().pause("Waiting", Duration.ofMinutes(1));
                    return input;
                  }),
          tool("order", "Orders wool.", Effect.WRITE)
              .handler(
                  (input, call) -> {
                    UserPrompter.Answer answer =
                        call.person().confirm("Order " + input.text() + "?");
                    return answer == UserPrompter.Answer.YES
                        ? effect(input)
                        : new Text(answer.name());
                  }),
          tool("redeploy", "Restarts the looms.", Effect.WRITE)
              .traits(Trait.NEEDS_WRITE_OPT_IN)
              .handler((input, _) -> effect(input)));
    }

    private Text effect(Text input) {
      effects.add(input.text());
      return input;
    }

    private Text meet(Text input) {
      try {
        meeting.await(30, TimeUnit.SECONDS);
        return input;
      } catch (InterruptedException | BrokenBarrierException | TimeoutException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public List<AgentHook> hooks() {
      return hooks;
    }
  }
}
