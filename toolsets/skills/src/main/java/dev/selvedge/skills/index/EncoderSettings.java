package dev.selvedge.skills.index;

import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolsetContext;
import java.net.URL;
import java.util.List;
import java.util.Optional;

/** The settings that add an encoder to the built-in table. */
public record EncoderSettings(
    String url,
    String model,
    String hubModel,
    String tokenizer,
    String keyVariable,
    String queryPrefix,
    String documentPrefix,
    int timeoutMillis) {

  private static final Setting<String> URL =
      text("url", "An OpenAI-compatible embeddings URL to use beside the built-in table");
  private static final Setting<String> MODEL =
      text("model", "The model's name at that URL or, with no URL, the path of an ONNX file");
  private static final Setting<String> HUB_MODEL =
      text(
          "hub_model",
          "An ONNX encoder to fetch from huggingface.co by its name, such as a multilingual one");
  private static final Setting<String> TOKENIZER =
      text("tokenizer", "The ONNX model's tokenizer.json, if it does not lie beside the model");
  private static final Setting<String> KEY_VARIABLE =
      text("key_variable", "The environment variable that holds the embeddings URL's key");
  private static final Setting<String> QUERY_PREFIX =
      text("query_prefix", "What that model expects before a query, such as 'query: '");
  private static final Setting<String> DOCUMENT_PREFIX =
      text("document_prefix", "What that model expects before a document, such as 'passage: '");
  private static final Setting<Integer> TIMEOUT =
      new Setting<>(
          "skills.encoder.timeout_ms",
          Integer.class,
          2_000,
          "How long a search waits for the embeddings URL");

  public static final List<Setting<?>> ALL =
      List.of(
          URL, MODEL, HUB_MODEL, TOKENIZER, KEY_VARIABLE, QUERY_PREFIX, DOCUMENT_PREFIX, TIMEOUT);

  static Optional<EncoderSettings> of(ToolsetContext context) {
    String url = context.setting(URL).strip();
    String model = context.setting(MODEL).strip();
    String hubModel = url.isEmpty() && model.isEmpty() ? context.setting(HUB_MODEL).strip() : "";
    return url.isEmpty() && model.isEmpty() && hubModel.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new EncoderSettings(
                url,
                model,
                hubModel,
                context.setting(TOKENIZER),
                context.setting(KEY_VARIABLE),
                context.setting(QUERY_PREFIX),
                context.setting(DOCUMENT_PREFIX),
                context.setting(TIMEOUT)));
  }

  private static Setting<String> text(String key, String description) {
    return new Setting<>("skills.encoder." + key, String.class, "", description);
  }
}
