package dev.selvedge.mcp.methods;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.McpExposure;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.runtime.Version;
import dev.selvedge.runtime.dispatch.Dispatcher;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import dev.selvedge.runtime.dispatch.Result;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The methods that both eras share. A protocol error is thrown as an {@link McpException}. */
public final class McpMethods {
  /** Has a type of its own because the eras give it different codes. */
  public static final class UnknownResource extends McpException {
    private static final long serialVersionUID = 1;

    UnknownResource(String uri, String message) {
      super(
          ErrorCodes.INVALID_PARAMS,
          message,
          Json.object().put("uri", Texts.shorten(uri, UriTemplate.MAX_URI)));
    }
  }

  private static final int MAX_DETAILS = 8_000;

  private final Dispatcher dispatcher;

  public McpMethods(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
  }

  public ServerInfo profile(Caller caller) {
    Set<String> methods = new TreeSet<>(List.of("tools/list", "tools/call"));
    Map<String, ObjectNode> extensions = new TreeMap<>();
    for (RegisteredTool listing : dispatcher.registry().offeredTo(caller)) {
      switch (listing.tool().offer().orElse(null)) {
        case null -> {}
        case McpExposure.Prompt _ ->
            Collections.addAll(methods, "prompts/list", "prompts/get", "completion/complete");
        case McpExposure.Resource _ ->
            Collections.addAll(
                methods, "resources/list", "resources/templates/list", "resources/read");
        case McpExposure.Method method -> {
          methods.add(method.name());
          extensions
              .computeIfAbsent(method.extension(), _ -> Json.object())
              .setAll(method.settings());
        }
      }
    }
    return new ServerInfo(
        Version.CURRENT, dispatcher.registry().instructionsFor(caller), methods, extensions);
  }

  public ObjectNode answer(String method, ObjectNode params, RequestContext exchange) {
    Caller caller = exchange.caller();
    return switch (method) {
      case "tools/list" ->
          page(
              "tools",
              params,
              tools(caller),
              listing -> ListEntries.tool(listing, caller, exchange.form()));
      case "tools/call" -> callTool(params, exchange);
      case "prompts/list" ->
          page("prompts", params, prompts(caller), listing -> ListEntries.prompt(listing, caller));
      case "prompts/get" -> getPrompt(params, exchange);
      case "completion/complete" -> complete(params, caller);
      case "resources/list" ->
          page("resources", params, resources(caller, false), ListEntries::resource);
      case "resources/templates/list" ->
          page("resourceTemplates", params, resources(caller, true), ListEntries::resource);
      case "resources/read" -> readResource(params, exchange);
      default -> callExtension(method, params, exchange);
    };
  }

  /** A tool that exists but is denied gets the Dispatcher's reason, which a model can act on. */
  private ObjectNode callTool(ObjectNode params, RequestContext exchange) {
    String name = text(params, "name");
    Optional<RegisteredTool> listing =
        dispatcher
            .registry()
            .find(name, exchange.caller())
            .filter(found -> found.tool().offer().isEmpty());
    if (listing.isEmpty()) {
      ErrorDocument unknown =
          ErrorDocument.of(dispatcher.registry().unknown(name, exchange.caller()));
      throw McpException.invalidParams(unknown.error().message(), Json.tree(unknown));
    }
    Result result = call(listing.get(), params.path("arguments"), exchange);
    ObjectNode reply = Json.object();
    ArrayNode content = reply.putArray("content").add(ContentWriter.text(textOf(result)));
    if (result instanceof Result.Success success) {
      ContentWriter.in(success.output()).forEach(item -> content.add(ContentWriter.block(item)));
    }
    if (exchange.form() == ToolResultFormat.STRUCTURED) {
      reply.set("structuredContent", result.structured());
    }
    return reply.put("isError", result instanceof Result.Failure);
  }

  /** A model sees only the text, so a failure's code and details go there too. */
  private static String textOf(Result result) {
    if (!(result instanceof Result.Failure failure)) {
      return result.text();
    }
    JsonNode details = failure.document().error().details();
    return failure.text()
        + "\nError "
        + failure.code()
        + (details == null ? "" : " " + Texts.shorten(Json.compact(details), MAX_DETAILS));
  }

  private ObjectNode getPrompt(ObjectNode params, RequestContext exchange) {
    RegisteredTool prompt = prompt(text(params, "name"), exchange.caller());
    Result.Success result = succeeded(call(prompt, params.path("arguments"), exchange));
    List<ObjectNode> blocks =
        ContentWriter.in(result.output()).stream().map(ContentWriter::block).toList();
    ObjectNode reply = Json.object().put("description", prompt.tool().description());
    ArrayNode messages = reply.putArray("messages");
    for (ObjectNode block :
        blocks.isEmpty() ? List.of(ContentWriter.text(result.text())) : blocks) {
      messages.addObject().put("role", "user").set("content", block);
    }
    return reply;
  }

  /** Completes the prompt arguments that have a fixed set of values. */
  private ObjectNode complete(ObjectNode params, Caller caller) {
    ObjectNode reply = Json.object();
    ObjectNode completion = reply.putObject("completion");
    ArrayNode values = completion.putArray("values");
    if (text(params.path("ref"), "type").equals("ref/prompt")) {
      String typed = params.path("argument").path("value").asString("");
      prompt(text(params.path("ref"), "name"), caller)
          .inputSchema(caller)
          .path("properties")
          .path(text(params.path("argument"), "name"))
          .path("enum")
          .valueStream()
          .filter(value -> value.asString().regionMatches(true, 0, typed, 0, typed.length()))
          .forEach(values::add);
    }
    completion.put("total", values.size()).put("hasMore", false);
    return reply;
  }

  private ObjectNode readResource(ObjectNode params, RequestContext exchange) {
    String uri = text(params, "uri");
    for (boolean templates : List.of(false, true)) {
      for (RegisteredTool listing : resources(exchange.caller(), templates)) {
        Optional<ObjectNode> arguments =
            UriTemplate.match(ListEntries.resourceOf(listing).uri(), uri);
        if (arguments.isPresent()) {
          Result result = call(listing, arguments.get(), exchange);
          if (result instanceof Result.Failure failure && failure.code() == ErrorCode.NOT_FOUND) {
            throw new UnknownResource(uri, failure.text());
          }
          ObjectNode reply = Json.object();
          ArrayNode contents = reply.putArray("contents");
          ContentWriter.in(succeeded(result).output())
              .forEach(item -> contents.add(ContentWriter.resource(item, uri)));
          return reply;
        }
      }
    }
    throw new UnknownResource(
        uri, "There is no such resource. resources/list and resources/templates/list name them.");
  }

  private ObjectNode callExtension(String name, ObjectNode params, RequestContext exchange) {
    List<RegisteredTool> found =
        offered(
            exchange.caller(),
            offer -> offer instanceof McpExposure.Method method && method.name().equals(name));
    if (found.isEmpty()) {
      throw new McpException(
          ErrorCodes.METHOD_NOT_FOUND, "Method not found: " + Texts.shorten(name, 80));
    }
    ObjectNode arguments = params.deepCopy().without("_meta");
    return Json.tree(succeeded(call(found.getFirst(), arguments, exchange)).output()).asObject();
  }

  private Result call(RegisteredTool listing, JsonNode arguments, RequestContext exchange) {
    return dispatcher.call(
        exchange.caller(),
        listing.tool().name(),
        arguments,
        exchange.progress(),
        exchange.person());
  }

  /** Only a tool has a failed result; anything else fails as a protocol error. */
  private static Result.Success succeeded(Result result) {
    return switch (result) {
      case Result.Success success -> success;
      case Result.Failure failure ->
          throw new McpException(
              failure.code().httpStatus() < 500
                  ? ErrorCodes.INVALID_PARAMS
                  : ErrorCodes.INTERNAL_ERROR,
              failure.text(),
              failure.structured());
    };
  }

  private static ObjectNode page(
      String field,
      ObjectNode params,
      List<RegisteredTool> items,
      Function<RegisteredTool, ObjectNode> describe) {
    if (!params.path("cursor").asString("").isEmpty()) {
      throw McpException.invalidParams("This list has one page. Ask again without a cursor.");
    }
    return Json.object().set(field, Json.array().addAll(items.stream().map(describe).toList()));
  }

  private List<RegisteredTool> tools(Caller caller) {
    return dispatcher.registry().offeredTo(caller).stream()
        .filter(listing -> listing.tool().offer().isEmpty())
        .toList();
  }

  private List<RegisteredTool> prompts(Caller caller) {
    return offered(caller, McpExposure.Prompt.class::isInstance);
  }

  private RegisteredTool prompt(String name, Caller caller) {
    return prompts(caller).stream()
        .filter(listing -> listing.tool().name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                McpException.invalidParams(
                    "There is no prompt '"
                        + Texts.shorten(name, 80)
                        + "'. prompts/list names them."));
  }

  private List<RegisteredTool> resources(Caller caller, boolean templates) {
    return offered(
        caller,
        offer ->
            offer instanceof McpExposure.Resource resource && resource.isTemplate() == templates);
  }

  private List<RegisteredTool> offered(Caller caller, Predicate<McpExposure> kind) {
    return dispatcher.registry().offeredTo(caller).stream()
        .filter(listing -> listing.tool().offer().filter(kind).isPresent())
        .toList();
  }

  private static String text(JsonNode params, String field) {
    if (!params.path(field).isString()) {
      throw McpException.invalidParams("'" + field + "' must be given, as a string.");
    }
    return params.path(field).asString();
  }
}
