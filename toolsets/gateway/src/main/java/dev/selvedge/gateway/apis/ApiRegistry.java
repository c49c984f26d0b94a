package dev.selvedge.gateway.apis;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.config.EdgeConnectEnvFile;
import dev.selvedge.gateway.config.ProductProfile;
import dev.selvedge.gateway.http.AccessTokens;
import dev.selvedge.gateway.http.ApiClients;
import dev.selvedge.gateway.http.ApiTransport;
import dev.selvedge.gateway.spec.Spec;
import dev.selvedge.gateway.spec.SpecStore;
import dev.selvedge.gateway.spec.SpecText;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every API that a caller can name. One from a {@code .env} file hides a stored one of its name.
 */
public final class ApiRegistry {
  public static final Setting<String> DEFAULT =
      new Setting<>(
          "gateway.default_api",
          String.class,
          "",
          "The API of a call that names none, when there are several");

  private static final List<String> USUAL_SPEC_PATHS =
      List.of(
          "/openapi.json",
          "/openapi.yaml",
          "/swagger.json",
          "/swagger.v1.json",
          "/v3/api-docs",
          "/openapi/v2",
          "/api/schema/");

  private final ToolsetContext context;
  private final SpecStore specs;
  private final ApiClients clients;

  public ApiRegistry(ToolsetContext context) {
    this.context = context;
    this.specs = new SpecStore(context);
    this.clients = new ApiClients(context);
  }

  public SpecStore specs() {
    return specs;
  }

  /** Answers without the database, which listing tools must not open. */
  public boolean anyAreSetUp() {
    return Files.exists(marker())
        || !context.setting(EdgeConnectEnvFile.FILE).isEmpty()
        || context.environment().variable("EDGECONNECT_DOTENV").isPresent();
  }

  public List<String> names() {
    return Stream.concat(
            EdgeConnectEnvFile.of(context).stream().flatMap(file -> file.names().stream()),
            context
                .database()
                .list("SELECT name FROM gateway_api ORDER BY name", row -> row.text("name"))
                .stream())
        .distinct()
        .toList();
  }

  public Optional<String> defaultName() {
    List<String> names = names();
    return EdgeConnectEnvFile.of(context)
        .flatMap(EdgeConnectEnvFile::defaultName)
        .or(() -> Optional.of(context.setting(DEFAULT)))
        .filter(name -> !name.isEmpty())
        .or(() -> names.size() == 1 ? Optional.of(names.getFirst()) : Optional.empty());
  }

  /** The API of a name in any letter case, or the default one. */
  public ApiConfig get(@Nullable String asked) {
    List<String> names = names();
    if (names.isEmpty()) {
      throw ToolError.notFound(
          "No API has been added. The operator can add one with `selvedge api add NAME --url URL"
              + " --spec FILE`.");
    }
    String wanted =
        asked != null && !asked.isBlank()
            ? asked.strip()
            : defaultName()
                .orElseThrow(
                    () ->
                        ToolError.invalid(
                            "Say which API with 'api': " + String.join(", ", names) + "."));
    String name =
        names.stream()
            .filter(wanted::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "There is no API '"
                            + Texts.shorten(wanted, 80)
                            + "'. The APIs are: "
                            + String.join(", ", names)
                            + "."));
    return fileOf(name)
        .map(file -> file.api(name))
        .or(() -> stored(name))
        .orElseThrow(() -> ToolError.conflict("The API '" + name + "' has just been removed."));
  }

  public Optional<ApiConfig> stored(String name) {
    return context
        .database()
        .first(
            "SELECT config FROM gateway_api WHERE lower(name) = lower(?)",
            row -> Json.read(row.text("config"), ApiConfig.class),
            name);
  }

  /** An API from a {@code .env} file has its spec read at first use, and stored like any other. */
  public ConnectedApi open(@Nullable String name) {
    ApiConfig api = get(name);
    return service(
        api, specs.find(specOwner(api)).orElseGet(() -> readSpec(api, _ -> {}, Progress.NONE)));
  }

  public Optional<Spec> knownSpec(ApiConfig api) {
    return specs.find(specOwner(api));
  }

  public ConnectedApi refresh(ApiConfig api, Progress progress) {
    return service(api, readSpec(api, _ -> {}, progress));
  }

  /** Stores an API with its spec, or leaves what was there if the spec cannot be read. */
  public ConnectedApi save(ApiConfig api, boolean keepSpec, Progress progress) {
    if (fileOf(api.name()).isPresent()) {
      throw ToolError.conflict(
          "'"
              + api.name()
              + "' comes from the .env file. Change it there, or choose another name.");
    }
    Consumer<Sql> row =
        sql ->
            sql.update(
                "INSERT INTO gateway_api (name, config) VALUES (?, ?) ON CONFLICT (name) DO UPDATE"
                    + " SET config = excluded.config",
                api.name(),
                Json.compact(api));
    Optional<Spec> kept = knownSpec(api).filter(_ -> keepSpec);
    kept.ifPresent(_ -> context.database().change(row));
    ConnectedApi service = service(api, kept.orElseGet(() -> readSpec(api, row, progress)));
    updateMarker();
    return service;
  }

  public void remove(String name) {
    ApiConfig api =
        stored(name)
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "No stored API is named '"
                            + Texts.shorten(name, 80)
                            + "'. `selvedge api list` names them."));
    context
        .database()
        .change(
            sql -> {
              sql.update("DELETE FROM gateway_api WHERE name = ?", api.name());
              specs.remove(api.name());
            });
    if (api.auth().authorizationUrl() != null) {
      AccessTokens.forget(api.name(), context.secrets());
    }
    updateMarker();
  }

  private ConnectedApi service(ApiConfig api, Spec spec) {
    ProductProfile profile = ProductProfile.of(api.kind());
    return new ConnectedApi(
        api,
        specOwner(api),
        spec,
        profile,
        api.basePath(requireNonNullElse(profile.basePath(), spec.facts().basePath())),
        transport(api));
  }

  private ApiTransport transport(ApiConfig api) {
    return new ApiTransport(
        api,
        () ->
            fileOf(api.name())
                .map(file -> file.key(api.name()))
                .orElseGet(() -> context.secrets().require(api.auth().secret())),
        clients,
        context);
  }

  private Spec readSpec(ApiConfig api, Consumer<Sql> also, Progress progress) {
    String served = ProductProfile.of(api.kind()).specPath();
    String location =
        api.spec() != null ? api.spec() : served == null ? null : api.origin() + served;
    if (location != null) {
      return specs.store(
          specOwner(api),
          ApiConfig.isUrl(location)
              ? download(api, location, progress)
              : SpecText.of(Path.of(location)),
          also);
    }
    for (String path : USUAL_SPEC_PATHS) {
      for (String url : new LinkedHashSet<>(List.of(api.url() + path, api.origin() + path))) {
        try {
          return specs.store(specOwner(api), download(api, url, progress), also);
        } catch (ToolError e) {
          if (e.code() != ErrorCode.NOT_FOUND && e.code() != ErrorCode.VALIDATION) {
            throw e;
          }
        }
      }
    }
    throw ToolError.notFound(
        api.url()
            + " serves no OpenAPI document at the usual paths. Give its file or URL with --spec.");
  }

  private SpecText download(ApiConfig api, String url, Progress progress) {
    return SpecText.of(transport(api).readSpec(url, progress), url);
  }

  private String specOwner(ApiConfig api) {
    return fileOf(api.name()).isPresent() ? ".env " + api.url() + " " + api.spec() : api.name();
  }

  private Optional<EdgeConnectEnvFile> fileOf(String name) {
    return EdgeConnectEnvFile.of(context).filter(file -> file.names().contains(name));
  }

  private void updateMarker() {
    if (context.database().number("SELECT count(*) FROM gateway_api") == 0) {
      Folders.delete(marker());
    } else {
      AtomicFile.write(
          marker(), "This file says that the gateway has APIs, so that its tools are offered.\n");
    }
  }

  private Path marker() {
    return context.folder().resolve("in-use");
  }
}
