package dev.selvedge.gateway.call;

import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.http.RequestBody;
import dev.selvedge.gateway.http.Upload;
import dev.selvedge.gateway.http.ValidatedRequest;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts a name, size and hash in place of each file's content, for a preview or a log. */
final class FileSummaries {
  private static final Pattern LONG_BASE64 =
      Pattern.compile("(?=.*?[a-z])(?=.*?[A-Z])[A-Za-z0-9+/\\r\\n]{2000,}+={0,2}\\s*");

  private FileSummaries() {}

  static @Nullable JsonNode bodyOf(ValidatedRequest request) {
    return request.body() == null || request.media() == null
        ? request.body()
        : summarize(request.body(), !request.media().isJson());
  }

  private static JsonNode summarize(JsonNode value, boolean takesFiles) {
    if (Upload.isIn(value)) {
      return value;
    }
    if (takesFiles && RequestBody.isFile(value)) {
      return describe(
          Json.object().setAll(value.asObject()).without(List.of("base64", "content")),
          RequestBody.inlineContent(value));
    }
    if (value.isString()
        && value.asString().length() >= 2_000
        && LONG_BASE64.matcher(value.asString()).matches()) {
      try {
        return describe(
            Json.object().put("as", "base64"), Base64.getMimeDecoder().decode(value.asString()));
      } catch (IllegalArgumentException _) {
        return value;
      }
    }
    if (value.isObject()) {
      ObjectNode shown = Json.object();
      value.forEachEntry((name, member) -> shown.set(name, summarize(member, takesFiles)));
      return shown;
    }
    return value.isArray()
        ? Json.array().addAll(value.valueStream().map(item -> summarize(item, takesFiles)).toList())
        : value;
  }

  private static ObjectNode describe(ObjectNode file, byte[] content) {
    return file.put("size", content.length).put("sha256", Sha256.of(content));
  }
}
