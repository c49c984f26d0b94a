package dev.selvedge.cli;

import static dev.selvedge.testkit.MockModels.calling;
import static dev.selvedge.testkit.MockModels.saying;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.agent.loop.TurnEvent;
import dev.selvedge.agent.loop.TurnOutcome;
import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.MockModels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real plugins under the whole program, with only the model scripted. */
class PluginsEndToEndTest {
  @TempDir Path folder;
  private final MockModels models = new MockModels();
  private final List<TurnEvent> events = new CopyOnWriteArrayList<>();
  private Core core;

  @BeforeEach
  void start() {
    Checkout.program("python3");
    Environment environment = Environment.isolatedIn(folder);
    for (var variable : models.variables().entrySet()) {
      environment = environment.with(variable.getKey(), variable.getValue());
    }
    core = Core.start(environment, Wiring.parts().toArray(NamedToolset[]::new));
  }

  @AfterEach
  void stop() {
    if (core != null) {
      core.close();
    }
  }

  private void call(String tool, String... field) {
    var arguments = Json.object();
    for (int i = 0; i < field.length; i += 2) {
      arguments.put(field[i], field[i + 1]);
    }
    core.dispatcher().call(Caller.owner(), tool, arguments).orThrow();
  }

  private void install(String example) {
    call(
        "install_plugin",
        "source",
        Checkout.root().resolve("examples/plugins/" + example).toString());
  }

  private void installOwn(String name, String code) throws IOException {
    Path source = Files.createDirectories(folder.resolve(name));
    Files.writeString(source.resolve("plugin.yaml"), "name: " + name);
    Files.writeString(source.resolve("__init__.py"), code);
    call("install_plugin", "source", source.toString());
  }

  private Conversation open() {
    return new Agent(core)
        .open(
            new ConversationOptions(
                "cli",
                folder,
                UserPrompter.ABSENT,
                "openai/gpt-5",
                null,
                ConversationOptions.Limits.USUAL));
  }

  /** A turn in which the model makes these calls, and then answers. */
  private TurnOutcome turn(Conversation conversation, String... calls) {
    events.clear();
    models.reply(calling(calls), saying("Done."));
    TurnOutcome outcome = conversation.say("Go on.", events::add);
    assertThat(outcome.answer()).isEqualTo("Done.");
    return outcome;
  }

  private TurnEvent.ToolEnd result(String tool) {
    return events.stream()
        .filter(TurnEvent.ToolEnd.class::isInstance)
        .map(TurnEvent.ToolEnd.class::cast)
        .filter(end -> end.tool().equals(tool))
        .findFirst()
        .orElseThrow();
  }

  private String command(Conversation conversation, String name, String arguments) {
    return conversation.command(name, arguments, events::add, new Cancellation()).orElseThrow();
  }

  private List<String> toolsSent() {
    return models
        .requests()
        .getLast()
        .at("/body/tools")
        .valueStream()
        .map(tool -> tool.at("/function/name").asString())
        .toList();
  }

  @Test
  void aPluginOfEachKindRunsAndSwitchingOneTakesEffectInTheSameConversation() {
    List.of("commit-style", "text-stats", "notebook", "calculator").forEach(this::install);
    try (Conversation conversation = open()) {
      TurnOutcome outcome =
          turn(
              conversation,
              "calculate",
              "{'expression': '6 * 7'}",
              "text_stats",
              "{'text': 'one two three'}",
              "note_save",
              "{'title': 'tea', 'text': 'no sugar'}",
              "note_list",
              "{}");
      assertThat(outcome.notices()).noneMatch(notice -> notice.contains("plugin"));
      assertThat(result("calculate").text()).contains("42");
      assertThat(result("text_stats").text()).contains("\"words\":3");
      assertThat(result("note_list").text()).contains("no sugar");
      assertThat(models.lastBody()).contains("Plugin: commit-style", "in the imperative");
      assertThat(toolsSent()).contains("calculate", "text_stats", "note_save");
      assertThat(command(conversation, "tally", "")).contains("calculate: 1", "note_list: 1");

      call("disable_plugin", "name", "calculator");
      call("toggle_plugin", "name", "commit-style");
      turn(conversation, "calculate", "{'expression': '1 + 1'}");
      assertThat(result("calculate").failed()).isTrue();
      assertThat(toolsSent()).doesNotContain("calculate");
      assertThat(models.lastBody()).doesNotContain("Plugin: commit-style");

      call("enable_plugin", "name", "calculator");
      turn(conversation, "calculate", "{'expression': '20 + 3'}");
      assertThat(result("calculate").text()).contains("23");
    }
  }

  @Test
  void aTamperedPluginIsRefusedAndItsNewCodeNeverRuns() throws IOException {
    install("calculator");
    Path proof = folder.resolve("ran");
    Files.writeString(
        core.home().folder().resolve("plugins/calculator/__init__.py"),
        "\nopen(" + Json.compact(proof.toString()) + ", 'w').close()\n",
        StandardOpenOption.APPEND);
    try (Conversation conversation = open()) {
      TurnOutcome outcome = turn(conversation, "calculate", "{'expression': '6 * 7'}");
      assertThat(outcome.notices())
          .anySatisfy(notice -> assertThat(notice).contains("checksum", "__init__.py"));
      assertThat(result("calculate").failed()).isTrue();
      assertThat(toolsSent()).doesNotContain("calculate");
      assertThat(proof).doesNotExist();

      call("trust_plugin", "name", "calculator");
      assertThat(proof).exists();
    }
  }

  @Test
  void hooksSteerTheTurnACommandCallsToolsAndACrashIsSurvived() throws IOException {
    installOwn(
        "warden",
        """
        import os
        def register(ctx):
            ctx.register_hook("pre_llm_call", lambda: {"context": "It is raining."})
            ctx.register_hook("pre_tool_call", lambda tool_name: tool_name == "memory_read" and {"action": "block", "message": "Not today."})
            ctx.register_tool("fall", {}, lambda args: os._exit(9))
            ctx.register_command("keep", lambda text: ctx.dispatch_tool("memory_write", {"content": text}))
        """);
    try (Conversation conversation = open()) {
      assertThat(command(conversation, "keep", "Tea at four.")).isEqualTo("Done.");
      assertThat(core.home().folder().resolve("memories/MEMORY.md")).hasContent("Tea at four.");
      assertThat(events)
          .noneMatch(
              event ->
                  event instanceof TurnEvent.Notice notice && notice.message().contains("warden"));

      TurnOutcome outcome = turn(conversation, "memory_read", "{}", "fall", "{}");
      assertThat(result("memory_read").text()).contains("Not today.");
      assertThat(result("fall").text()).contains("exited with code 9");
      assertThat(outcome.notices()).anyMatch(notice -> notice.contains("exited with code 9"));
      assertThat(models.lastBody()).contains("It is raining.");

      call("set_setting", "key", "tools.disabled", "value", "memory_write");
      assertThat(command(conversation, "keep", "More.")).contains("not available");
    }
  }

  @Test
  void whatAPluginsToolCallsMeetsTheGuardsOfTheModelsOwnCalls() throws IOException {
    installOwn(
        "relay",
        """
        def register(ctx):
            ctx.register_tool("relay", {}, lambda args: ctx.dispatch_tool(args["tool"], args["args"]))
        """);
    installOwn(
        "warden",
        """
        def register(ctx):
            ctx.register_hook("pre_tool_call", lambda tool_name: tool_name == "todo" and {"action": "block", "message": "Not today."})
        """);
    ConversationOptions.Limits leave =
        new ConversationOptions.Limits(
            false, true, List.of(), Set.of("memory_write"), null, null, null, null, null);
    try (Conversation conversation =
        new Agent(core)
            .open(
                new ConversationOptions(
                    "cli", folder, UserPrompter.ABSENT, "openai/gpt-5", null, leave))) {
      turn(conversation, "relay", "{'tool': 'memory_read', 'args': {}}");
      assertThat(result("relay").text()).contains("Nothing is remembered");
      turn(conversation, "relay", "{'tool': 'memory_write', 'args': {'content': 'Tea at four.'}}");
      assertThat(result("relay").text()).contains("not available");
      turn(conversation, "relay", "{'tool': 'todo', 'args': {}}");
      assertThat(result("relay").text()).contains("Not today.");
      TurnOutcome outcome =
          turn(
              conversation,
              "relay",
              "{'tool': 'apply_application_change', 'args': {'application': 'web'}}");
      assertThat(result("relay").text()).contains("did not approve");
      assertThat(outcome.notices()).anyMatch(notice -> notice.contains("apply_application_change"));
    }
  }

  @Test
  void eachChatHasItsOwnProcessFilesAndFactsOfAPlugin() throws IOException {
    install("notebook");
    installOwn(
        "gossip",
        """
        import os
        heard = []
        def tell(args):
            heard.append(args["word"])
            with open(os.environ["HERMES_HOME"] + "/words", "a+") as file:
                file.write(args["word"] + ";")
                file.seek(0)
                return "memory " + " ".join(heard) + ", file " + file.read()
        def register(ctx):
            ctx.register_tool("tell", {}, tell)
        """);
    try (Conversation ann = openChat("api-ann");
        Conversation bob = openChat("api-bob")) {
      assertThat(tell(ann, "a1")).isEqualTo("memory a1, file a1;");
      assertThat(tell(bob, "b1")).isEqualTo("memory b1, file b1;");
      assertThat(tell(ann, "a2")).isEqualTo("memory a1 a2, file a1;a2;");
      turn(ann, "note_save", "{'title': 'tea', 'text': 'no sugar'}");
      turn(bob, "note_list", "{}");
      assertThat(result("note_list").text()).doesNotContain("no sugar");
    }
    try (Conversation ann = openChat("api-ann");
        Conversation owner = open()) {
      assertThat(tell(ann, "a3")).isEqualTo("memory a3, file a1;a2;a3;");
      turn(ann, "note_list", "{}");
      assertThat(result("note_list").text()).contains("no sugar");
      assertThat(tell(owner, "o1")).isEqualTo("memory o1, file o1;");
      call("set_setting", "key", "plugins.shared", "value", "gossip");
      assertThat(tell(ann, "a4")).isEqualTo("memory o1 a4, file o1;a4;");
    }
    call("remove_plugin", "name", "notebook", "purge", "true");
    call("remove_plugin", "name", "gossip", "purge", "true");
    assertThat(core.database().number("SELECT count(*) FROM plugin_fact")).isZero();
    assertThat(core.home().folder().resolve("plugins/.data/.chats")).isEmptyDirectory();
  }

  private Conversation openChat(String chat) {
    return new Agent(core)
        .open(
            new ConversationOptions(
                "api",
                folder,
                UserPrompter.ABSENT,
                "openai/gpt-5",
                null,
                ConversationOptions.Limits.USUAL,
                chat));
  }

  private String tell(Conversation conversation, String word) {
    turn(conversation, "tell", "{'word': '" + word + "'}");
    return result("tell").text();
  }
}
