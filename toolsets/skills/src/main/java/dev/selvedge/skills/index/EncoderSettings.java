package dev.selvedge.skills.index;

import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolsetContext;
import java.util.List;

/** The settings that choose an encoder. With neither a URL nor a model it is the built-in one. */
public record EncoderSettings(
    String url,
    String model,
    String tokenizer,
    String keyVariable,
    String queryPrefix,
    String documentPrefix,
    int timeoutMillis) {
  static final EncoderSettings BUILT_IN = new EncoderSettings("", "", "", "", "", "", 0);

  private static final Setting<String> URL =
      text("url", "An OpenAI-compatible embeddings URL to use in place of the built-in encoder");
  private static final Setting<String> MODEL =
      text("model", "The model's name at that URL or, with no URL, the path of an ONNX file");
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
      List.of(URL, MODEL, TOKENIZER, KEY_VARIABLE, QUERY_PREFIX, DOCUMENT_PREFIX, TIMEOUT);

  static EncoderSettings of(ToolsetContext context) {
    String url = context.setting(URL).strip();
    String model = context.setting(MODEL).strip();
    return url.isEmpty() && model.isEmpty()
        ? BUILT_IN
        : new EncoderSettings(
            url,
            model,
            context.setting(TOKENIZER),
            context.setting(KEY_VARIABLE),
            context.setting(QUERY_PREFIX),
            context.setting(DOCUMENT_PREFIX),
            context.setting(TIMEOUT));
  }

  private static Setting<String> text(String key, String description) {
    return new Setting<>("skills.encoder." + key, String.class, "", description);
  }
}
