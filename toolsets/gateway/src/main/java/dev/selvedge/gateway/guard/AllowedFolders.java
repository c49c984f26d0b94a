package dev.selvedge.gateway.guard;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.http.ApiTransport;
import dev.selvedge.gateway.http.Upload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Decides which of this machine's files a request may read or write. */
public final class AllowedFolders {
  private static final Set<String> UPLOAD_KEYS =
      Set.of(Upload.KEY, "filename", "content_type", "as", "size", "sha256");

  private final ToolsetContext context;
  private final ApiConfig api;
  private final Caller caller;

  public AllowedFolders(ToolsetContext context, ApiConfig api, Caller caller) {
    this.context = context;
    this.api = api;
    this.caller = caller;
  }

  /** The body with each file that it names checked, and given its real path, size and hash. */
  public JsonNode describeUploads(JsonNode body) {
    if (Upload.isIn(body)) {
      return describe(body);
    }
    if (body.findValue(Upload.KEY) == null) {
      return body;
    }
    if (body.isArray()) {
      return Json.array().addAll(body.valueStream().map(this::describeUploads).toList());
    }
    ObjectNode described = Json.object();
    body.forEachEntry((name, value) -> described.set(name, describeUploads(value)));
    return described;
  }

  /** Where a download may go. It never replaces a file. */
  public Path target(String typed) {
    Path file = allowed(typed);
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw ToolError.conflict(
          file + " exists, and a download replaces nothing. Choose another name.");
    }
    return file;
  }

  private JsonNode describe(JsonNode given) {
    if (!given.path(Upload.KEY).isString()
        || !UPLOAD_KEYS.containsAll(given.propertyNames())
        || !given.path("as").asString("text").matches("text|base64")) {
      throw ToolError.invalid(
          "Write a file as {\"$file\": \"PATH\"}, perhaps with \"filename\", \"content_type\", and"
              + " \"as\": \"base64\" or \"text\".");
    }
    String typed = given.path(Upload.KEY).asString();
    Path file = allowed(typed);
    if (!Files.isRegularFile(file)) {
      throw ToolError.notFound(file + " is not a file. Nothing was sent.");
    }
    try {
      long size = Files.size(file);
      if (size > ApiTransport.MAX_FILE) {
        throw ToolError.tooLarge(
            file + " is over the limit of " + Units.bytes(ApiTransport.MAX_FILE) + ".");
      }
      return Json.object()
          .setAll(given.asObject())
          .put(Upload.KEY, file.toString())
          .put(
              "filename",
              given.path("filename").asString(String.valueOf(Path.of(typed).getFileName())))
          .put("size", size)
          .put("sha256", Sha256.of(file));
    } catch (IOException e) {
      throw ToolError.io("read " + file, e);
    }
  }

  private Path allowed(String typed) {
    if (!caller.local()) {
      throw ToolError.forbidden(
          "Only a caller on the same machine may name its files. Send a file as {\"filename\":"
              + " \"...\", \"base64\": \"...\"}.");
    }
    String advice =
        " The operator can allow a folder with `selvedge api add "
            + api.name()
            + " --folder FOLDER`.";
    if (api.folders().isEmpty()) {
      throw ToolError.forbidden(
          "No folder is allowed for the files of '" + api.name() + "'." + advice);
    }
    // A model cannot know the working folder of its server.
    boolean inFirst = caller.isModel() && !typed.startsWith("/") && !typed.startsWith("~");
    Path file =
        real(
            context
                .environment()
                .resolve(inFirst ? api.folders().getFirst() + "/" + typed : typed));
    List<Path> within =
        api.folders().stream()
            .map(folder -> real(Path.of(folder)))
            .filter(file::startsWith)
            .map(folder -> folder.relativize(file))
            .toList();
    if (within.isEmpty()) {
      throw ToolError.forbidden(
          Texts.shorten(typed, 300)
              + " is outside the allowed folders ("
              + String.join(", ", api.folders())
              + ")."
              + advice);
    }
    if (file.startsWith(real(context.home()))
        || within.stream().allMatch(below -> ("/" + below).contains("/."))) {
      throw ToolError.forbidden(
          Texts.shorten(typed, 300)
              + " is hidden or in Selvedge's home, where keys and settings are kept. Use another"
              + " place.");
    }
    return file;
  }

  /** With links followed, as far as the path exists. */
  private static Path real(Path path) {
    try {
      return Files.exists(path, LinkOption.NOFOLLOW_LINKS) || path.getParent() == null
          ? path.toRealPath()
          : real(path.getParent()).resolve(path.getFileName());
    } catch (IOException e) {
      throw ToolError.io("follow " + path, e);
    }
  }
}
