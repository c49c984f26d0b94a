package dev.selvedge.gateway.report.collect;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.call.Gateway;
import dev.selvedge.gateway.call.UncheckedRequest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads from an Orchestrator, which may report a failure with status 200. */
public record OrchestratorReader(Gateway gateway, ConnectedApi service, Call call) {
  private static final int PAGE = 10_000;
  private static final int MAX_ROWS = 200_000;

  /** Takes names and values in turn. */
  static ObjectNode query(Object... pairs) {
    ObjectNode query = Json.object();
    for (int i = 0; i < pairs.length; i += 2) {
      query.set((String) pairs[i], Json.tree(pairs[i + 1]));
    }
    return query;
  }

  boolean getOnly() {
    return service.api().rules().getOnly();
  }

  JsonNode get(String path, ObjectNode query) {
    return send(UncheckedRequest.get(path, query));
  }

  JsonNode post(String path, ObjectNode query, JsonNode body) {
    return send(UncheckedRequest.of("POST", path, null, query, null, body));
  }

  private JsonNode send(UncheckedRequest ask) {
    call.progress().checkCancelled();
    JsonNode body = requireNonNullElse(gateway.readAsStep(service, ask, call).body(), Json.array());
    if (!body.isContainer()
        || body.has("ERROR")
        || (body.size() == 1 && body.path("result").isString())) {
      throw new ToolError(
          ErrorCode.NETWORK, ask.path() + " answered: " + Texts.shorten(Json.compact(body), 200));
    }
    return body;
  }

  /**
   * Reads a window of epoch milliseconds. A full page may have been cut, so its window is halved.
   */
  static ArrayNode window(long from, long to, BiFunction<Long, Long, JsonNode> page) {
    ArrayNode rows = Json.array();
    Deque<long[]> pending = new ArrayDeque<>(List.of(new long[] {from, to}));
    while (!pending.isEmpty()) {
      long[] span = pending.removeFirst();
      Optional<JsonNode> found = wholePage(span[0], span[1], page);
      if (found.isEmpty()) {
        long middle = span[0] + (span[1] - span[0]) / 2;
        // Depth first, so that a server which ignores the window soon meets a limit.
        pending.addFirst(new long[] {middle + 1, span[1]});
        pending.addFirst(new long[] {span[0], middle});
      } else if (rows.addAll(found.get().valueStream().toList()).size() > MAX_ROWS) {
        throw ToolError.tooLarge(
            "There are over "
                + Units.number(MAX_ROWS)
                + " entries in the window. Choose a shorter one.");
      }
    }
    return rows;
  }

  /** Empty if the page is full or too large to take, and its window can still be halved. */
  private static Optional<JsonNode> wholePage(
      long from, long to, BiFunction<Long, Long, JsonNode> page) {
    boolean divisible = to - from > 1_000;
    try {
      return Optional.of(page.apply(from, to)).filter(rows -> rows.size() < PAGE || !divisible);
    } catch (ToolError e) {
      if (e.code() == ErrorCode.TOO_LARGE && divisible) {
        return Optional.empty();
      }
      throw e;
    }
  }

  static int pageSize() {
    return PAGE;
  }
}
