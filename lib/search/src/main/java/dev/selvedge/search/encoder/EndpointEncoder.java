package dev.selvedge.search.encoder;

import dev.selvedge.formats.text.Texts;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Gatherers;
import tools.jackson.databind.JsonNode;

/** An encoder behind an OpenAI-compatible {@code /embeddings} endpoint. */
public final class EndpointEncoder implements Encoder {
  private static final int BATCH = 32;
  private static final int MAX_CHARACTERS = 1_500;
  private static final int MAX_DIMENSIONS = 8_192;
  private static final Duration BATCH_TIMEOUT = Duration.ofMinutes(1);

  /** The body of a request. */
  public record Request(String model, List<String> input) {}

  private final String id;
  private final JsonEndpoint endpoint;
  private final String model;
  private final Duration queryTimeout;

  public EndpointEncoder(String id, JsonEndpoint endpoint, String model, Duration queryTimeout) {
    this.id = id;
    this.endpoint = endpoint;
    this.model = model;
    this.queryTimeout = queryTimeout;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public Vector encodeQuery(String text) {
    return request(List.of(text), queryTimeout).getFirst();
  }

  @Override
  public List<Vector> encodeDocuments(List<String> texts) {
    return texts.stream()
        .gather(Gatherers.windowFixed(BATCH))
        .flatMap(batch -> request(batch, BATCH_TIMEOUT).stream())
        .toList();
  }

  private List<Vector> request(List<String> texts, Duration timeout) {
    List<String> input = texts.stream().map(text -> Texts.head(text, MAX_CHARACTERS)).toList();
    try {
      JsonNode data = endpoint.post(new Request(model, input), timeout).path("data");
      Map<Integer, Vector> vectors = new TreeMap<>();
      for (int i = 0; i < data.size(); i++) {
        vectors.put(data.path(i).path("index").asInt(i), vector(data.path(i).path("embedding")));
      }
      if (vectors.size() != texts.size()) {
        throw new IOException("did not give one vector for each text");
      }
      return List.copyOf(vectors.values());
    } catch (IOException e) {
      throw new EncoderFailure("The embeddings endpoint " + e.getMessage() + ".", e);
    }
  }

  private static Vector vector(JsonNode numbers) throws IOException {
    if (!numbers.isArray()
        || numbers.isEmpty()
        || numbers.size() > MAX_DIMENSIONS
        || !numbers.valueStream().allMatch(JsonNode::isNumber)) {
      throw new IOException("gave an embedding that is no list of up to 8,192 numbers");
    }
    float[] values = new float[numbers.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) numbers.path(i).asDouble(0);
    }
    return Vector.of(values);
  }
}
