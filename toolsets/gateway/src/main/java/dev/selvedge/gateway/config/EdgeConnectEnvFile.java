package dev.selvedge.gateway.config;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.EnvFile;
import dev.selvedge.formats.text.Texts;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Orchestrators described in a {@code .env} file, in the format of edgeconnect-mcp. */
public final class EdgeConnectEnvFile {
  public static final Setting<String> FILE =
      new Setting<>(
          "gateway.dotenv",
          String.class,
          "",
          "A .env file of Orchestrators to offer beside the stored APIs; the flag --dotenv sets"
              + " it");

  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern SLOT = Pattern.compile("orch_\\d{1,6}");

  private final Path file;
  private final Environment environment;
  private final Map<String, String> values = new LinkedHashMap<>();

  public EdgeConnectEnvFile(Path file, Environment environment) {
    this.file = file;
    this.environment =
        new Environment(
            environment.variables(),
            requireNonNull(file.toAbsolutePath().getParent()),
            environment.clock());
    EnvFile.parse(Texts.read(file, MAX_BYTES))
        .forEach((name, value) -> values.put(name.toLowerCase(Locale.ROOT), value));
  }

  public static Optional<EdgeConnectEnvFile> of(ToolsetContext context) {
    return Optional.of(context.setting(FILE))
        .filter(path -> !path.isEmpty())
        .or(() -> context.environment().variable("EDGECONNECT_DOTENV"))
        .map(
            path ->
                new EdgeConnectEnvFile(context.environment().resolve(path), context.environment()));
  }

  /** The environment with this file in force, its audit settings included. */
  public Environment applyTo(Environment outer) {
    Environment applied = outer.with(FILE.variable(), file.toString());
    for (Map.Entry<String, Optional<String>> setting :
        Map.of(
                "SELVEDGE_AUDIT_FILE",
                    value("mcp_audit_log")
                        .map(
                            path ->
                                path.equalsIgnoreCase("off")
                                    ? "off"
                                    : environment.resolve(path).toString()),
                "SELVEDGE_AUDIT_SYSLOG", value("mcp_audit_syslog"),
                "SELVEDGE_AUDIT_DATABASE", value("mcp_audit_sqlite").map(_ -> "true"))
            .entrySet()) {
      if (setting.getValue().isPresent()) {
        applied = applied.with(setting.getKey(), setting.getValue().get());
      }
    }
    return applied;
  }

  public List<String> names() {
    return values.keySet().stream()
        .filter(SLOT.asMatchPredicate())
        .sorted(Comparator.comparingInt(slot -> Integer.parseInt(slot.substring(5))))
        .flatMap(slot -> value(slot).stream())
        .distinct()
        .toList();
  }

  public Optional<String> defaultName() {
    return value("orch_default");
  }

  public String key(String name) {
    return required(name + "_api_key");
  }

  public ApiConfig api(String name) {
    ApiConfig.Rules rules =
        new ApiConfig.Rules(
            flag(name + "_mcp_writes", false),
            flag(name + "_mcp_get_only", false),
            flag(name + "_mcp_passthrough", false),
            !flag(name + "_mcp_confirm_writes", true),
            value(name + "_mcp_allow_high_risk")
                .map(list -> List.of(list.toLowerCase(Locale.ROOT).split("[,;\\s]+", -1)))
                .orElse(List.of()),
            List.of(),
            List.of(),
            List.of(),
            List.of());
    return new ApiConfig(
        name,
        ApiConfig.Kind.EDGECONNECT,
        required(name + "_base_url"),
        value(name + "_openapi").map(path -> environment.resolve(path).toString()).orElse(null),
        new ApiConfig.Auth(
            ApiConfig.Scheme.HEADER,
            name + "_api_key",
            value(name + "_api_key_header")
                .orElse(ProductProfile.of(ApiConfig.Kind.EDGECONNECT).keyHeader()),
            ""),
        new ApiConfig.Tls(
            value(name + "_tls_sha256").orElse(null),
            value(name + "_ca_bundle")
                .map(path -> Texts.read(environment.resolve(path), MAX_BYTES))
                .orElse(null),
            null),
        rules,
        rate(name + "_mcp_read_rate", ApiConfig.USUAL_READ_RATE),
        rate(name + "_mcp_write_rate", ApiConfig.USUAL_WRITE_RATE),
        ApiConfig.USUAL_TIMEOUT,
        false,
        Map.of(),
        Map.of(),
        List.of());
  }

  private Optional<String> value(String key) {
    return Optional.ofNullable(values.get(key.toLowerCase(Locale.ROOT)))
        .filter(value -> !value.isBlank());
  }

  private String required(String key) {
    return value(key)
        .filter(value -> !value.matches(".*<[A-Z_]+>.*"))
        .orElseThrow(() -> ToolError.invalid(file + " has no value for " + key + ". Fill it in."));
  }

  private boolean flag(String key, boolean usual) {
    return value(key)
        .map(text -> Binder.STRICT.bind(Json.tree(text), Boolean.class, key))
        .orElse(usual);
  }

  private double rate(String key, double usual) {
    return value(key)
        .map(text -> Binder.STRICT.bind(Json.tree(text), Double.class, key))
        .orElse(usual);
  }
}
