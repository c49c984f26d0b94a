package dev.selvedge.agent.model;

import static dev.selvedge.testkit.MockModels.calling;
import static dev.selvedge.testkit.MockModels.refusing;
import static dev.selvedge.testkit.MockModels.saying;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.agent.Rig;
import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.agent.loop.TurnEvent;
import dev.selvedge.agent.loop.UserInput;
import dev.selvedge.api.Content;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.MockModels;
import dev.selvedge.testkit.Node;
import dev.selvedge.testkit.Property;
import dev.selvedge.testkit.Run;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What each provider's own documents say of its wire, with events written from those. */
class ProvidersTest {
  private static final String ECHO = "{\\'text\\':\\'a\\'}";

  @TempDir Path folder;
  private Rig rig;

  @BeforeEach
  void open() {
    rig = new Rig(folder, "model.retries", "0");
    rig.addProvider("openrouter", "chat");
    rig.addProvider("mistral", "chat");
    rig.addProvider("responses", "responses");
  }

  @AfterEach
  void close() {
    rig.close();
  }

  private JsonNode last() {
    return rig.models.requests().getLast().path("body");
  }

  private static JsonNode json(String text) {
    return Json.parse(text.replace('\'', '"'), "The test's");
  }

  private static String chunk(String delta, String finish) {
    return "{'choices':[{'delta':" + delta + ",'finish_reason':" + finish + "}]}";
  }

  private static String block(int index, String start) {
    return "{'type':'content_block_start','index':" + index + ",'content_block':" + start + "}";
  }

  private static String delta(int index, String delta) {
    return "{'type':'content_block_delta','index':" + index + ",'delta':" + delta + "}";
  }

  private static String stop(String reason) {
    return "{'type':'message_delta','delta':{'stop_reason':'" + reason + "'}}";
  }

  private static ObjectNode thinkingThenCalling(String signature, String tool, String arguments) {
    return MockModels.streaming(
        block(0, "{'type':'thinking','thinking':''}"),
        delta(0, "{'signature':'" + signature + "-1'}"),
        block(1, "{'type':'text','text':'First.'}"),
        block(2, "{'type':'thinking','thinking':''}"),
        delta(2, "{'thinking':'Hm.'}"),
        delta(2, "{'signature':'" + signature + "-2'}"),
        block(3, "{'type':'tool_use','id':'" + signature + "','name':'" + tool + "','input':{}}"),
        delta(3, "{'partial_json':'" + arguments + "'}"),
        stop("tool_use"));
  }

  @Test
  void openAiSpeaksResponsesOnlyAtItsOwnAddress() {
    assertThat(rig.agent.models().provider("openai").wire()).isEqualTo(Provider.Wire.CHAT);
    Provider preset = Provider.PRESETS.get(1);
    assertThat(
            preset.with(new Provider.Written("https://eu.api.openai.com/v1/", null, null)).wire())
        .isEqualTo(Provider.Wire.RESPONSES);
    rig.set("providers.openai.wire", "responses");
    assertThat(rig.agent.models().provider("openai").wire()).isEqualTo(Provider.Wire.RESPONSES);
  }

  @Test
  void responsesGetsItsEncryptedReasoningAndPhasesBackInOrder() {
    rig.set("model.default", "responses/m");
    String done = "{'type':'response.output_item.done','item':%s}";
    rig.models.reply(
        MockModels.streaming(
            done.formatted(
                "{'type':'reasoning','id':'rs_1','summary':[],'encrypted_content':'sealed'}"),
            done.formatted(
                "{'type':'message','phase':'commentary','content':[{'type':'output_text','text':'Looking.'}]}"),
            done.formatted(
                "{'type':'function_call','call_id':'c1','name':'echo','arguments':'" + ECHO + "'}"),
            "{'type':'response.completed','response':{'usage':{'input_tokens':9,'output_tokens':2,'input_tokens_details':{'cached_tokens':4}}}}"),
        saying("Done."));
    assertThat(rig.say("Go").usage().cachedTokens()).isEqualTo(4);
    assertThat(last().path("store").asBoolean()).isFalse();
    assertThat(last().path("input").findValuesAsString("type"))
        .containsExactly(
            "message", "reasoning", "message", "function_call", "function_call_output");
    assertThat(last().toString()).contains("sealed", "commentary", "reasoning.encrypted_content");
  }

  @Test
  void claudeGetsEachThinkingBlockBackUntilWhatCameBeforeItChanges() {
    rig.set("model.default", "anthropic/m");
    rig.models.reply(
        thinkingThenCalling("one", "echo", ECHO),
        thinkingThenCalling("two", "find_tools", "{\\'query\\':\\'order wool\\'}"),
        thinkingThenCalling("three", "echo", ECHO),
        saying("Done."));
    rig.say("Go");
    assertThat(rig.models.requests().get(1).at("/body/messages/1/content"))
        .isEqualTo(
            json(
                "[{'type':'thinking','thinking':'','signature':'one-1'},{'type':'text','text':'First.'},{'type':'thinking','thinking':'Hm.','signature':'one-2'},{'type':'tool_use','id':'one','name':'echo','input':{'text':'a'}}]"));
    // Finding a tool changed the list of tools, to which the first two replies were bound.
    assertThat(last().findValuesAsString("signature")).containsExactly("three-1", "three-2");
    assertThat(last().toString()).contains("First.");
  }

  @Test
  void reasoningThatIsRefusedAllTheSameIsLeftOutFromThenOn() {
    rig.set("model.default", "anthropic/m");
    rig.models.reply(
        thinkingThenCalling("one", "echo", ECHO),
        refusing(400, "messages.1.content.0: The block is bound to a different conversation", 0),
        thinkingThenCalling("two", "echo", ECHO),
        saying("Done."));
    assertThat(rig.say("Go").answer()).isEqualTo("Done.");
    assertThat(last().findValuesAsString("signature")).containsExactly("two-1", "two-2");
  }

  @Test
  void anOlderClaudeGetsABudgetAndOpenAiNoEffortOnceTheyHaveAskedForIt() {
    rig.set("reasoning_effort", "high");
    rig.models.reply(
        refusing(
            400,
            "Function tools with reasoning_effort are not supported in /v1/chat/completions.",
            0),
        saying("Yes."));
    rig.say("Go");
    assertThat(last().path("reasoning_effort").asString()).isEqualTo("none");

    rig.set("model.default", "anthropic/m");
    rig.models.reply(
        refusing(400, "adaptive thinking is not supported on this model", 0),
        saying("Yes."),
        refusing(400, "no temperature, and no image", 0));
    rig.say("Go");
    assertThat(last().at("/thinking/budget_tokens").asInt())
        .isBetween(1_024, last().path("max_tokens").asInt() - 1);
    assertThat(last().has("output_config")).isFalse();
    assertThatThrownBy(() -> rig.say("Go")).hasMessageContaining("no temperature");
    assertThat(rig.models.requests()).hasSize(5);
  }

  @Test
  void geminiGetsParallelResultsInOneContentAndItsSignatureBack() {
    rig.set("model.default", "gemini/m");
    rig.models.reply(
        MockModels.streaming(
            "{'candidates':[{'content':{'parts':[{'functionCall':{'id':'g1','name':'echo','args':{'text':'a'}},'thoughtSignature':'signed'},{'functionCall':{'name':'echo','args':{'text':'b'}}}]},'finishReason':'STOP'}]}"),
        saying("Done."));
    rig.say("Go");
    assertThat(last().path("contents")).hasSize(3);
    assertThat(last().at("/contents/1/parts/0/thoughtSignature").asString()).isEqualTo("signed");
    assertThat(last().at("/contents/2/parts"))
        .isEqualTo(
            json(
                "[{'functionResponse':{'name':'echo','id':'g1','response':{'output':'echo:"
                    + " a'}}},{'functionResponse':{'name':'echo','response':{'output':'echo:"
                    + " b'}}}]"));
  }

  @Test
  void openRouterGetsItsReasoningDetailsBackWhole() {
    rig.set("model.default", "openrouter/vendor/m");
    String details = "{'reasoning_details':[%s]}";
    rig.models.reply(
        MockModels.streaming(
            chunk(details.formatted("{'type':'reasoning.text','index':0,'text':'Let '}"), "null"),
            chunk(
                details.formatted(
                    "{'type':'reasoning.text','index':0,'text':'me.','signature':'s'}"),
                "null"),
            chunk(
                details.formatted("{'type':'reasoning.encrypted','index':0,'id':'c','data':'x'}"),
                "null"),
            chunk(
                "{'tool_calls':[{'id':'c','function':{'name':'echo','arguments':'" + ECHO + "'}}]}",
                "'tool_calls'")),
        saying("Done."));
    rig.say("Go");
    assertThat(last().at("/messages/2/reasoning_details"))
        .isEqualTo(
            json(
                "[{'type':'reasoning.text','index':0,'text':'Let"
                    + " me.','signature':'s'},{'type':'reasoning.encrypted','index':0,'id':'c','data':'x'}]"));
  }

  @Test
  void mistralsContentMayBeAList() {
    rig.set("model.default", "mistral/m");
    rig.models.reply(
        MockModels.streaming(
            chunk(
                "{'content':[{'type':'thinking','thinking':[{'type':'text','text':'Hm.'}]}]}",
                "null"),
            chunk("{'content':[{'type':'text','text':'Bon'}]}", "null"),
            chunk("{'content':'jour'}", "'stop'")));
    assertThat(rig.say("Go").answer()).isEqualTo("Bonjour");
    assertThat(rig.events).contains(new TurnEvent.Thinking("Hm."));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          anthropic  | {'type':'message_delta','delta':{'stop_reason':'refusal'}} | REFUSAL
          anthropic  | {'type':'message_delta','delta':{'stop_reason':'model_context_window_exceeded'}} | filled the window
          anthropic  | {'type':'message_delta','delta':{'stop_reason':'schema_enforcement_failed'}} | no usable reply
          anthropic  | {'type':'message_delta','delta':{'stop_reason':'end_turn'}} | NO_ANSWER
          anthropic  | {'type':'error','error':{'type':'overloaded_error','message':'Overloaded'}} | Overloaded
          gemini     | {'candidates':[{'finishReason':'MALFORMED_FUNCTION_CALL'}]} | MALFORMED_FUNCTION_CALL
          gemini     | {'candidates':[{'finishReason':'PROHIBITED_CONTENT'}]} | REFUSAL
          gemini     | {'promptFeedback':{'blockReason':'OTHER'}} | REFUSAL
          openai     | {'choices':[{'delta':{'refusal':'No.'},'finish_reason':'stop'}]} | REFUSAL
          openrouter | {'choices':[{'finish_reason':'error','native_finish_reason':'MALFORMED_FUNCTION_CALL'}]} | no usable reply
          mistral    | {'choices':[{'delta':{},'finish_reason':'model_length'}]} | filled the window
          openai     | {'choices':[{'delta':{'content':'Half a'},'finish_reason':'abort'}]} | no usable reply
          openai     | {'error':{'code':'1261','message':'Prompt exceeds max length'}} | Send less
          anthropic  | {'error':{'message':'input length and max_tokens exceed context limit'}} | Send less
          responses  | {'type':'response.failed','response':{'error':{'code':'bio_policy','message':'No'}}} | REFUSAL
          responses  | {'type':'response.failed','response':{'error':{'code':'server_error','message':'Oops'}}} | Oops
          responses  | {'type':'response.incomplete','response':{'incomplete_details':{'reason':'content_filter'}}} | REFUSAL
          responses  | {'type':'response.incomplete','response':{'incomplete_details':{'reason':'max_output_tokens'}}} | MAX_TOKENS
          responses  | {'type':'response.failed','response':{'error':{'code':'context_length_exceeded','message':'Too long'}}} | Send less
          """)
  void noFailureEndsAsAnEmptySuccess(String provider, String event, String ending) {
    rig.set("model.default", provider + "/m");
    rig.models.reply(MockModels.streaming(event));
    String ended;
    try {
      ended = rig.say("Go").stop().name();
    } catch (ToolError e) {
      ended = e.getMessage();
    }
    assertThat(ended).contains(ending);
  }

  @Test
  void aModelThatTakesNoImageIsToldOfItAndTheConversationGoesOn() {
    rig.models.reply(
        refusing(400, "This model does not support image input", 0),
        saying("I cannot see it."),
        saying("Still here."));
    try (Conversation conversation = rig.open()) {
      conversation.say(
          new UserInput("Look").with(List.of(Content.ofBytes("image/png", new byte[3]))),
          _ -> {},
          new Cancellation());
      assertThat(rig.models.requests().getFirst().toString())
          .contains("data:image/png;base64,AAAA");
      assertThat(conversation.say("And?", _ -> {}).answer()).isEqualTo("Still here.");
      assertThat(rig.models.lastBody()).contains("An image is left out").doesNotContain("AAAA");
    }
  }

  @Test
  void noEventHoweverOddFailsWithoutAMessage() {
    List<String> fields =
        List.of(
            "choices",
            "delta",
            "content",
            "tool_calls",
            "function",
            "arguments",
            "index",
            "type",
            "item",
            "response",
            "usage",
            "candidates",
            "parts",
            "functionCall",
            "content_block",
            "text",
            "reasoning_details",
            "finish_reason",
            "input_tokens");
    List<JsonNode> leaves =
        List.copyOf(
            json("[null,1.5,true,'x','message','reasoning','tool_use','message_delta','content_block_start','response.output_item.done','response.completed']")
                .values());
    List<Model> models =
        Stream.of("openai", "responses", "anthropic", "gemini")
            .map(name -> rig.agent.models().named(name + "/m"))
            .toList();
    Property.check(
        2_000,
        random -> {
          ReplyBuilder reply = new ReplyBuilder(new Model.Observer() {});
          Model model = Property.oneOf(random, models);
          try {
            Dialect.of(model, new ModelRequest("", List.of(), List.of()), reply)
                .read(tree(random, fields, leaves, 4));
          } catch (ToolError e) {
            assertThat(e.getMessage()).contains(model.id());
          }
          Message said = reply.build(model, ModelReply.Finish.STOP).message();
          assertThat(
                  Dialect.of(model, new ModelRequest("", List.of(said), List.of()), reply).body())
              .isNotEmpty();
        });
  }

  private static JsonNode tree(
      Random random, List<String> fields, List<JsonNode> leaves, int depth) {
    ObjectNode node = Json.object();
    for (String field : fields) {
      int kind = random.nextInt(depth == 0 ? 2 : 9);
      if (kind == 1 || field.equals("type")) {
        node.set(field, Property.oneOf(random, leaves));
      } else if (kind == 2) {
        JsonNode inner = tree(random, fields, leaves, depth - 1);
        node.set(field, random.nextBoolean() ? inner : Json.array().add(inner));
      }
    }
    return node;
  }

  @Test
  void everyRequestIsOneThatItsProvidersSdkAllows() {
    ProcessBuilder check = Node.script("sdk-types.mjs");
    Content image = Content.ofBytes("image/png", new byte[3]);
    Map<String, String> sdks =
        Map.of(
            "openai",
            "chat",
            "responses",
            "responses",
            "anthropic",
            "anthropic",
            "gemini",
            "gemini",
            "mistral",
            "mistral",
            "openrouter",
            "openrouter");
    ArrayNode requests = Json.array();
    sdks.forEach(
        (provider, sdk) -> {
          rig.set("model.default", provider + "/anthropic/m");
          rig.set("reasoning_effort", "medium");
          ObjectNode calls = calling("echo", "{'text':'a'}", "ecco", "{");
          calls
              .withObjectProperty("response")
              .put("reasoning", "Hm.")
              .put("reasoningSignature", "s");
          rig.models.reply(calls, saying("Done."), saying("Again."));
          String session = rig.say("Go").session();
          requests.addObject().put("sdk", sdk).set("body", last());

          rig.set("reasoning_effort", "default");
          List<Message> messages = new ArrayList<>(rig.agent.sessions().messages(session, 0));
          messages.add(
              new Message.Assistant("", List.of(new Message.ToolCall("c", "echo", "{}")), null));
          messages.add(new Message.ToolResult("c", "echo", "An image.", false, List.of(image)));
          messages.add(new Message.User("And this?", List.of(image)));
          rig.agent
              .models()
              .chosen(null)
              .ask(
                  new ModelRequest(
                      "Be brief.",
                      messages,
                      List.of(new ModelRequest.ToolSpec("echo", "Repeats.", Json.object())),
                      500,
                      provider.equals("anthropic") ? null : 0.5,
                      true),
                  new Model.Observer() {},
                  new Cancellation());
          requests.addObject().put("sdk", sdk).set("body", last());
        });
    assertThat(Run.of(check, requests.toString()).success()).isEmpty();

    requests.forEach(request -> request.path("body").asObject().put("misspelt", 1));
    assertThat(
            Run.of(check, requests.toString())
                .out()
                .lines()
                .filter(line -> line.contains("misspelt")))
        .hasSize(requests.size());
  }

  @Test
  void silenceAfterAToolCallIsPointedOutAndAnOddRefusalIsStillAMessage() {
    rig.models.reply(
        calling("echo", "{'text':'a'}"),
        MockModels.streaming(chunk("{}", "'stop'")),
        MockModels.streaming("{'error':{'message':{'detail':'odd'}}}"));
    assertThat(rig.say("Go").notices()).singleElement().asString().contains("said nothing");
    assertThatThrownBy(() -> rig.say("Go"))
        .isInstanceOf(ToolError.class)
        .hasMessageContaining("odd");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          anthropic | none  | "thinking.type.disabled" is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort".
          responses | high  | Unsupported parameter: reasoning.effort is not supported with this model.
          openai    | low   | Model m does not support parameter reasoningEffort.
          openai    | high  | m does not support thinking
          gemini    | none  | Budget 0 is invalid. This model only works in thinking mode.
          """)
  void anEffortThatIsRefusedIsLeftOut(String provider, String effort, String refusal) {
    rig.set("model.default", provider + "/m");
    rig.set("reasoning_effort", effort);
    rig.models.reply(refusing(400, refusal, 0), saying("Yes."));
    assertThat(rig.say("Go").answer()).isEqualTo("Yes.");
    for (String field : List.of("thinking", "reasoning", "reasoning_effort", "thinkingConfig")) {
      assertThat(last().findValues(field)).isEmpty();
    }
  }

  @Test
  void deepSeekTurnsThinkingOffWithItsOwnField() {
    rig.addProvider("deepseek", "chat");
    rig.set("model.default", "deepseek/m");
    rig.set("reasoning_effort", "none");
    rig.models.reply(saying("Yes."));
    rig.say("Go");
    assertThat(last().at("/thinking/type").asString()).isEqualTo("disabled");
    assertThat(last().has("reasoning_effort")).isFalse();
  }

  @Test
  void aCompatibleServerGetsItsSignaturesBackAndItsReasoningOnceItAsks() {
    String signed = "{'google':{'thought_signature':'s'}}";
    String call =
        "{'tool_calls':[{'id':'%s',%s'function':{'name':'echo','arguments':'" + ECHO + "'}}]}";
    rig.models.reply(
        MockModels.streaming(
            chunk("{'reasoning_content':'Hm.'}", "null"),
            chunk(call.formatted("a", ""), "null"),
            chunk(call.formatted("b", "'extra_content':" + signed + ","), "'tool_calls'")),
        refusing(
            400, "The `reasoning_content` in the thinking mode must be passed back to the API.", 0),
        saying("Done."));
    assertThat(rig.say("Go").answer()).isEqualTo("Done.");
    JsonNode said = last().at("/messages/2");
    assertThat(said.path("reasoning_content").asString()).isEqualTo("Hm.");
    assertThat(said.at("/tool_calls/1/extra_content")).isEqualTo(json(signed));
    assertThat(said.has("reasoning_details")).isFalse();
  }

  @Test
  void aCallThatGroqFindsMalformedIsTriedAgain() {
    String body =
        "{\"error\":{\"message\":\"Failed to call a function.\",\"code\":\"tool_use_failed\"}}";
    assertThat(
            RequestFailure.of(RequestFailure.refused(Provider.PRESETS.getFirst(), 400, body, null))
                .passing())
        .isTrue();
  }

  @Test
  void anImageThatFailsAResponseDoesNotEndTheConversation() {
    rig.set("model.default", "responses/m");
    rig.models.reply(
        MockModels.streaming(
            "{'type':'response.failed','response':{'error':{'code':'invalid_image','message':'Bad"
                + " image'}}}"),
        saying("I cannot see it."));
    try (Conversation conversation = rig.open()) {
      UserInput look =
          new UserInput("Look").with(List.of(Content.ofBytes("image/png", new byte[3])));
      assertThat(conversation.say(look, _ -> {}, new Cancellation()).answer())
          .isEqualTo("I cannot see it.");
    }
  }

  @Test
  void aRefusalIsNoSummary() {
    rig.models.reply(
        saying("One."),
        saying("Two."),
        MockModels.streaming(chunk("{'refusal':'I cannot.'}", "'stop'")));
    try (Conversation conversation = rig.open()) {
      conversation.say("First", _ -> {});
      conversation.say("Second", _ -> {});
      assertThatThrownBy(() -> conversation.compact(_ -> {}, new Cancellation()))
          .hasMessageContaining("nothing was compacted");
    }
  }
}
