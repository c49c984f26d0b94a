package dev.selvedge.mcp.protocol;

import dev.selvedge.api.Caller;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.formats.json.Json;
import dev.selvedge.mcp.methods.McpMethods;
import dev.selvedge.mcp.methods.RequestContext;
import dev.selvedge.mcp.methods.ServerInfo;
import dev.selvedge.mcp.methods.ToolResultFormat;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Answers clients that open with {@code initialize}: 2025-11-25 back to 2024-11-05.
 *
 * <p>The SDK's server for these versions is not used. It has no place for cancellation or for an
 * extension's methods, and it keeps sessions in memory, where a second replica cannot find them.
 * Here all that a session remembers is its {@link Terms}, which the transport carries.
 */
public final class HandshakeProtocol {
  /** Newest first. */
  public static final List<String> VERSIONS =
      List.of(
          ProtocolVersions.MCP_2025_11_25,
          ProtocolVersions.MCP_2025_06_18,
          ProtocolVersions.MCP_2025_03_26,
          ProtocolVersions.MCP_2024_11_05);

  private static final int RESOURCE_NOT_FOUND = -32002;

  /** What a client said of itself in its handshake. */
  public record Terms(boolean showsForms, ToolResultFormat form, Roots roots) {
    public static final Terms NONE = new Terms(false, ToolResultFormat.STRUCTURED, Roots.NONE);

    public static Terms of(JsonNode initialize) {
      return new Terms(
          Elicitation.showsForms(initialize.path("params").path("capabilities")),
          ToolResultFormat.forSenderOf(initialize).orElse(ToolResultFormat.STRUCTURED),
          Roots.of(initialize.path("params").path("capabilities")));
    }

    public Terms with(ToolResultFormat other) {
      return new Terms(showsForms, other, roots);
    }
  }

  private final McpMethods methods;
  private final boolean announcesChanges;

  /** {@code announcesChanges} says whether the transport tells clients when a list is outdated. */
  public HandshakeProtocol(McpMethods methods, boolean announcesChanges) {
    this.methods = methods;
    this.announcesChanges = announcesChanges;
  }

  public ObjectNode answer(
      JsonNode request, Caller caller, Terms terms, InFlightRequests.Flight flight) {
    JsonNode id = request.path("id");
    String method = JsonRpcMessages.methodOf(request);
    try {
      if (request.hasNonNull("params") && !request.get("params").isObject()) {
        throw McpException.invalidParams("params must be an object.");
      }
      ObjectNode params =
          request.path("params") instanceof ObjectNode given ? given : Json.object();
      UserPrompter person = new Interview(flight, terms);
      return JsonRpcMessages.result(
          id,
          switch (method) {
            case "initialize" -> greet(params, methods.profile(caller));
            case "ping", "logging/setLevel" -> Json.object();
            default ->
                methods.answer(
                    method,
                    params,
                    new RequestContext(
                        caller, ProgressNotices.of(params, flight), person, terms.form()));
          });
    } catch (McpMethods.UnknownResource e) {
      return JsonRpcMessages.error(
          id, new McpException(RESOURCE_NOT_FOUND, e.error().message(), e.error().data()));
    } catch (McpException e) {
      return JsonRpcMessages.error(id, e);
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(HandshakeProtocol.class).error("{} failed", method, e);
      return JsonRpcMessages.error(
          id, new McpException(ErrorCodes.INTERNAL_ERROR, "Internal error"));
    }
  }

  private ObjectNode greet(ObjectNode params, ServerInfo profile) {
    String wanted = params.path("protocolVersion").asString("");
    ObjectNode greeting =
        Json.object()
            .put("protocolVersion", VERSIONS.contains(wanted) ? wanted : VERSIONS.getFirst());
    ObjectNode capabilities = greeting.putObject("capabilities");
    capabilities.putObject("tools").put("listChanged", announcesChanges);
    if (profile.hasPrompts()) {
      capabilities.putObject("prompts").put("listChanged", announcesChanges);
      capabilities.putObject("completions");
    }
    if (profile.hasResources()) {
      capabilities.putObject("resources").put("listChanged", announcesChanges);
    }
    if (!profile.extensions().isEmpty()) {
      capabilities.putObject("extensions").setAll(profile.extensions());
    }
    greeting
        .putObject("serverInfo")
        .put("name", ServerInfo.NAME)
        .put("title", ServerInfo.TITLE)
        .put("version", profile.version());
    return profile.instructions().isEmpty()
        ? greeting
        : greeting.put("instructions", profile.instructions());
  }

  /** Asks while the call waits. */
  private record Interview(InFlightRequests.Flight flight, Terms terms) implements UserPrompter {
    @Override
    public boolean canBeAsked() {
      return terms.showsForms();
    }

    @Override
    public List<Path> openFolders() {
      return terms.roots().folders(flight);
    }

    @Override
    public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
      return canBeAsked()
          ? Elicitation.valuesIn(
              flight.ask(Elicitation.METHOD, Elicitation.question(message, form)))
          : Optional.empty();
    }
  }
}
