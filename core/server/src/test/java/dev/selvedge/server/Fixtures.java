package dev.selvedge.server;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.selvedge.api.Call;
import dev.selvedge.api.Content;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.McpExposure;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Toolset;
import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** What the official conformance suite expects a server to offer, declared as any toolset would. */
final class Fixtures implements Toolset {
  private static final Content IMAGE =
      new Content(
          null,
          "image/png",
          null,
          "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==");

  record Said(String text) {}

  record Parts(List<Content> parts) {}

  record Message(String message) {}

  record Pair(@Doc("The first") String arg1, @Doc("The second") String arg2) {}

  record Embedded(@JsonProperty("resourceUri") @Doc("What to embed") String resourceUri) {}

  record Item(String id) {}

  @Override
  public List<Tool<?, ?>> tools() {
    return List.of(
        saying("test_simple_text", _ -> "This is a simple text response for testing."),
        saying("test_logging_tool", _ -> "Nothing is logged."),
        giving("test_image_content", null, IMAGE),
        giving("test_audio_content", null, Content.ofBytes("audio/wav", new byte[44])),
        giving(
            "test_embedded_resource",
            null,
            Content.ofText("Embedded.").at("test://embedded-resource")),
        giving(
            "test_multiple_content_types",
            null,
            IMAGE,
            Content.ofText("application/json", "{}").at("test://mixed-content-resource")),
        saying(
            "test_error_handling",
            _ -> {
              throw ToolError.invalid("This tool intentionally returns an error for testing");
            }),
        saying(
            "test_tool_with_progress",
            call -> {
              for (int done = 0; done <= 100; done += 50) {
                call.progress().report("Working", done, 100);
                LockSupport.parkNanos(100_000_000);
              }
              return "Done";
            }),
        declare("test_elicitation", Message.class, Said.class)
            .handler(
                (input, call) ->
                    new Said(
                        ask(
                            call,
                            "user",
                            input.message(),
                            "'username':{'type':'string'},'email':{'type':'string'}"))),
        saying(
            "test_elicitation_sep1034_defaults",
            call ->
                ask(
                    call,
                    "form",
                    "Defaults",
                    """
                    'name':{'type':'string','default':'John Doe'},'age':{'type':'integer','default':30},
                    'score':{'type':'number','default':95.5},'verified':{'type':'boolean','default':true},
                    'status':{'type':'string','enum':['active','inactive','pending'],'default':'active'}
                    """)),
        saying(
            "test_elicitation_sep1330_enums",
            call ->
                ask(
                    call,
                    "form",
                    "Choices",
                    """
                    'untitledSingle':{'type':'string','enum':['option1','option2','option3']},
                    'titledSingle':{'type':'string','oneOf':[{'const':'value1','title':'One'},{'const':'value2','title':'Two'}]},
                    'legacyEnum':{'type':'string','enum':['opt1','opt2'],'enumNames':['One','Two']},
                    'untitledMulti':{'type':'array','items':{'type':'string','enum':['option1','option2','option3']}},
                    'titledMulti':{'type':'array','items':{'anyOf':[{'const':'value1','title':'One'},{'const':'value2','title':'Two'}]}}
                    """)),
        saying(
            "test_input_required_result_elicitation",
            call ->
                "Hello, "
                    + ask(call, "user_name", "What is your name?", "'name':{'type':'string'}")),
        saying(
            "test_input_required_result_request_state",
            call ->
                "state-ok " + ask(call, "confirm", "Please confirm", "'ok':{'type':'boolean'}")),
        saying(
            "test_input_required_result_tampered_state",
            call -> ask(call, "confirm", "Please confirm", "'ok':{'type':'boolean'}")),
        saying(
            "test_input_required_result_multi_round",
            call ->
                ask(call, "step1", "Step 1: What is your name?", "'name':{'type':'string'}")
                    + ask(call, "step2", "Step 2: Which colour?", "'color':{'type':'string'}")),
        saying(
            "test_streaming_elicitation",
            call -> ask(call, "user_name", "What is your name?", "'name':{'type':'string'}")),
        giving(
            "static_text",
            new McpExposure.Resource("test://static-text", "text/plain"),
            Content.ofText("This is the content of the static text resource.")),
        giving(
            "static_binary", new McpExposure.Resource("test://static-binary", "image/png"), IMAGE),
        declare("template", Item.class, Content.class)
            .offeredAs(new McpExposure.Resource("test://template/{id}/data", "application/json"))
            .handler((item, _) -> Content.ofText("application/json", Json.compact(item))),
        giving(
            "test_simple_prompt",
            new McpExposure.Prompt(),
            Content.ofText("This is a simple prompt for testing.")),
        giving(
            "test_prompt_with_image",
            new McpExposure.Prompt(),
            IMAGE,
            Content.ofText("Please analyze the image above.")),
        declare("test_prompt_with_arguments", Pair.class, Pair.class)
            .offeredAs(new McpExposure.Prompt())
            .handler((pair, _) -> pair),
        declare("test_prompt_with_embedded_resource", Embedded.class, Parts.class)
            .offeredAs(new McpExposure.Prompt())
            .handler(
                (input, _) ->
                    new Parts(
                        List.of(
                            Content.ofText("Embedded.").at(input.resourceUri()),
                            Content.ofText("Please process it.")))),
        declare("test_input_required_result_prompt", Tool.NoInput.class, Said.class)
            .offeredAs(new McpExposure.Prompt())
            .handler(
                (_, call) ->
                    new Said(
                        ask(
                            call,
                            "user_context",
                            "What context should the prompt use?",
                            "'context':{'type':'string'}"))));
  }

  private static String ask(Call call, String key, String message, String fields) {
    String form = ("{'type':'object','properties':{" + fields + "}}").replace('\'', '"');
    return call.person()
        .ask(key, message, Json.parse(form, "The form").asObject())
        .map(Json::compact)
        .orElse("no answer");
  }

  private static Tool<?, ?> saying(String name, Function<Call, String> text) {
    return declare(name, Tool.NoInput.class, Said.class)
        .text(Said::text)
        .handler((_, call) -> new Said(text.apply(call)));
  }

  private static Tool<?, ?> giving(String name, McpExposure offer, Content... parts) {
    Tool.Builder<Tool.NoInput, Parts> tool =
        declare(name, Tool.NoInput.class, Parts.class).text(_ -> "Here it is:");
    return (offer == null ? tool : tool.offeredAs(offer))
        .handler((_, _) -> new Parts(List.of(parts)));
  }

  /** The suite sends no key. */
  private static <I, O> Tool.Builder<I, O> declare(String name, Class<I> input, Class<O> output) {
    return Tool.named(name, input, output)
        .description("A fixture.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Tool.Trait.ANONYMOUS);
  }
}
