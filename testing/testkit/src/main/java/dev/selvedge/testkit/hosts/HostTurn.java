package dev.selvedge.testkit.hosts;

import dev.selvedge.testkit.Run;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * What the model received in one turn of a host.
 *
 * @param requests the bodies of the host's requests, but for side ones such as for a title
 * @param results the text of each tool result, as it stood in the request that first held it
 */
public record HostTurn(List<JsonNode> requests, List<String> results, Run run) {}
