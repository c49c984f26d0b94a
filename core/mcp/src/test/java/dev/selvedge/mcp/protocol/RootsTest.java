package dev.selvedge.mcp.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class RootsTest {
  private final InFlightRequests inFlight = new InFlightRequests();
  private final Roots roots = Roots.of(Json.parse("{\"roots\": {}}", "capabilities"));
  private final List<JsonNode> asked = new ArrayList<>();

  private List<Path> foldersOfAClientWith(Roots its, String... uris) {
    Consumer<JsonNode> client =
        request -> {
          asked.add(request);
          ObjectNode reply = Json.object().set("id", request.path("id"));
          ArrayNode listed = reply.putObject("result").putArray("roots");
          Stream.of(uris).forEach(uri -> listed.addObject().put("uri", uri));
          inFlight.receive("c", reply);
        };
    try (InFlightRequests.Flight flight = inFlight.begin("c", Json.tree(1), client)) {
      return its.folders(flight);
    }
  }

  @Test
  void aClientIsAskedOnceAndAgainAfterAChange() {
    assertThat(
            foldersOfAClientWith(
                roots, "file:///my%20shop", "file:///a b", "https://example.org", "file:%"))
        .containsExactly(Path.of("/my shop"), Path.of("/a b"));
    assertThat(foldersOfAClientWith(roots, "file:///other")).hasSize(2);

    roots.receive(Json.object().put("method", "notifications/roots/list_changed"));

    assertThat(foldersOfAClientWith(roots, "file:///other")).containsExactly(Path.of("/other"));
    assertThat(asked)
        .extracting(JsonRpcMessages::methodOf)
        .containsExactly("roots/list", "roots/list");
  }

  @Test
  void aClientThatDeclaresNoneIsNotAskedAndASilentOneNotTwice() {
    assertThat(foldersOfAClientWith(Roots.of(Json.object()), "file:///a")).isEmpty();
    try (InFlightRequests.Flight flight = inFlight.begin("c", Json.tree(1), asked::add)) {
      assertThat(roots.folders(flight)).isEmpty();
      assertThat(roots.folders(flight)).isEmpty();
    }
    assertThat(asked).hasSize(1);
  }
}
