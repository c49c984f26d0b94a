package dev.selvedge.gateway.manage;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.apis.ApiRegistry;
import dev.selvedge.gateway.apis.ConnectedApi;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.config.ProductProfile;
import dev.selvedge.gateway.find.OperationIndex;
import dev.selvedge.gateway.http.ApiClients;
import dev.selvedge.io.http.Addresses;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds an API, or changes the given settings of one that is there. */
public final class AddApi {

  record Input(
      @Doc("What to call the API") @Positional("NAME") String name,
      @Doc("Its address; https, or http on loopback") @Nullable String url,
      @Doc("Allow plain http, to addresses on a private network only") @Nullable Boolean plainHttp,
      @Doc(
              "Its OpenAPI document: a file or URL, JSON or YAML, perhaps .gz or .xz. Without it,"
                  + " the service is asked for its own")
          @Nullable String spec,
      @Doc("The profile to apply") ApiConfig.@Nullable Kind kind,
      @Doc("How the secret is sent; bearer unless another flag implies otherwise")
          ApiConfig.@Nullable Scheme auth,
      @Doc("The name of the secret from `selvedge secret set`, or env:VARIABLE")
          @Nullable String secret,
      @Doc("The header that carries the secret") @Nullable String header,
      @Doc("A word before the secret in that header, such as 'token'") @Nullable String prefix,
      @Doc("The query parameter that carries the secret") @Nullable String param,
      @Doc("The user, for basic authentication") @Nullable String user,
      @Doc("The OAuth client") @Nullable String clientId,
      @Doc("Where the OAuth client gets its tokens") @Nullable String tokenUrl,
      @Doc("The OAuth scope to ask for") @Nullable String scope,
      @Doc("The OAuth audience to ask for") @Nullable String audience,
      @Doc("A further parameter for the token server; an empty value removes it")
          @Nullable Map<String, String> tokenParam,
      @Doc("The OAuth page at which you sign in, with `api login`")
          @Nullable String authorizationUrl,
      @Doc("Where that page returns to; http://127.0.0.1/callback on a free port by default")
          @Nullable String redirectUrl,
      @Doc("A header for every request; an empty value removes it")
          @Nullable Map<String, String> fixedHeader,
      @Doc("The same, with the name of a secret as its value")
          @Nullable Map<String, String> secretHeader,
      @Doc("Present the client certificate in this PEM or PKCS#12 file; empty removes it")
          @LocalOnly
          @Nullable String clientCert,
      @Doc("Its key, if that has a PEM file of its own") @LocalOnly @Nullable String clientKey,
      @Doc("The name of the secret that opens the PKCS#12 file") @LocalOnly
          @Nullable String clientPassword,
      @Doc("A folder that files may be uploaded from and downloaded to") @LocalOnly
          @Nullable List<String> folder,
      @Doc("Trust exactly the certificate with this SHA-256 fingerprint") @Alias("pin")
          @Nullable String tlsSha256,
      @Doc("Trust the private CA in this PEM file") @LocalOnly @Nullable String caBundle,
      @Doc("Allow writes, each after a confirmation") @Nullable Boolean writes,
      @Doc("Send nothing but GET, whatever else is allowed") @Nullable Boolean getOnly,
      @Doc("Also allow writes through raw passthroughs") @Nullable Boolean passthrough,
      @Doc("Whether writes take two steps; they do unless this is turned off")
          @Nullable Boolean confirmWrites,
      @Doc("A high-risk category to allow, or 'all'") @Nullable List<String> allowHighRisk,
      @Doc("A POST path that only reads") @Nullable List<String> readPost,
      @Doc("A GET path that acts, and so counts as a write") @Nullable List<String> sideEffectGet,
      @Doc("A path under which no write is allowed; * stands for a segment")
          @Nullable List<String> block,
      @Doc("A further field name whose values are secret") @Nullable List<String> secretField,
      @Doc("Reads a second; 0 is no limit, and 10 the default") @Range(min = 0, max = 1_000_000)
          @Nullable Double readRate,
      @Doc("Writes a second; 0 is no limit, and 2 the default") @Range(min = 0, max = 1_000_000)
          @Nullable Double writeRate,
      @Doc("Seconds to wait for a whole reply; 30 by default") @Range(min = 1, max = 600)
          @Nullable Integer timeout) {}

  record Output(
      @Doc("The API's name") String name,
      @Doc("How many operations its spec has") int operations,
      @Doc("The spec's title") @Untrusted String title,
      @Doc("What every request's address begins with") String baseUrl,
      @Doc("Whether writes are allowed") boolean writes,
      @Doc("What may need attention") @Untrusted List<String> warnings) {}

  private final ToolsetContext context;
  private final ApiRegistry apis;
  private final OperationIndex index;

  public AddApi(ToolsetContext context, ApiRegistry apis, OperationIndex index) {
    this.context = context;
    this.apis = apis;
    this.index = index;
  }

  public Tool<?, ?> tool() {
    return Tool.named("add_api", Input.class, Output.class)
        .description(
            "Adds an API from its OpenAPI document, read-only unless writes are asked for. For a"
                + " name that exists, it changes the settings that are given and keeps the rest.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS, Trait.OPEN_WORLD, Trait.IDEMPOTENT, Trait.AUDITED)
        .command(
            "api add",
            "Add an API, or change its settings.",
            "api add gitea --url https://git.example.com --secret gitea-token --header"
                + " Authorization --prefix token",
            "api add lab --kind edgeconnect --url https://192.0.2.10 --secret lab-key --tls-sha256"
                + " FINGERPRINT",
            "api add gitea --writes")
        .view(AddApi::view)
        .handler(this::add);
  }

  private Output add(Input input, Call call) {
    if (!call.caller().local()
        && ((input.spec() != null && !ApiConfig.isUrl(input.spec()))
            || Stream.concat(
                    Stream.ofNullable(input.secret()),
                    requireNonNullElse(input.secretHeader(), Map.<String, String>of())
                        .values()
                        .stream())
                .anyMatch(name -> name.startsWith("env:")))) {
      throw ToolError.forbidden(
          "A server takes neither its own files nor its own variables from a remote caller. Give"
              + " the spec's URL and a stored secret.");
    }
    Optional<ApiConfig> old = apis.stored(input.name());
    ApiConfig api = merge(input, old.orElseGet(() -> blank(input)));
    ProductProfile.of(api.kind()).checkCategories(api.rules().allowHighRisk());
    call.describeEvent(api);
    call.progress().report("Reading the spec", 0, 0);
    // A spec that came from a file does not depend on the address, and the file may be gone.
    boolean fromFile = api.spec() != null && !ApiConfig.isUrl(api.spec());
    ConnectedApi service =
        apis.save(
            api,
            old.isPresent() && input.spec() == null && (input.url() == null || fromFile),
            call.progress());
    return summarize(service, call);
  }

  Output summarize(ConnectedApi service, Call call) {
    index.prepare(service.spec(), call.progress());
    ApiConfig api = service.api();
    List<String> warnings = new ArrayList<>(service.spec().facts().warnings());
    if (service.transport().tokens().awaitsSignIn()) {
      warnings.add("Sign in with `selvedge api login " + api.name() + "`.");
    }
    if (!Addresses.isConfidential(URI.create(api.url()))) {
      warnings.add("Its requests and credentials can be read by others on that network.");
    }
    if (!api.auth().secret().isEmpty()
        && service.specOwner().equals(api.name())
        && context.secrets().find(api.auth().secret()).isEmpty()) {
      warnings.add(
          "The secret that it names is not set yet. Set it with `selvedge secret set NAME`.");
    }
    return new Output(
        api.name(),
        service.spec().routes().all().size(),
        service.spec().facts().title(),
        api.origin() + service.basePath(),
        api.allowsWrites(),
        warnings);
  }

  private static ApiConfig blank(Input input) {
    if (input.url() == null) {
      throw ToolError.invalid("A new API needs its address. Give --url.");
    }
    return new ApiConfig(
        input.name(),
        ApiConfig.Kind.GENERIC,
        input.url(),
        null,
        new ApiConfig.Auth(ApiConfig.Scheme.NONE, "", "", ""),
        ApiConfig.Tls.SYSTEM,
        ApiConfig.Rules.READ_ONLY,
        ApiConfig.USUAL_READ_RATE,
        ApiConfig.USUAL_WRITE_RATE,
        ApiConfig.USUAL_TIMEOUT,
        requireNonNullElse(input.plainHttp(), false),
        Map.of(),
        Map.of(),
        List.of());
  }

  private ApiConfig merge(Input input, ApiConfig old) {
    ApiConfig.Kind kind = requireNonNullElse(input.kind(), old.kind());
    ApiConfig.Rules was = old.rules();
    ApiConfig.Rules rules =
        new ApiConfig.Rules(
            requireNonNullElse(input.writes(), was.writes()),
            requireNonNullElse(input.getOnly(), was.getOnly()),
            requireNonNullElse(input.passthrough(), was.passthrough()),
            !requireNonNullElse(input.confirmWrites(), !was.unconfirmedWrites()),
            list(input.allowHighRisk(), was.allowHighRisk()),
            list(input.readPost(), was.readPosts()),
            list(input.sideEffectGet(), was.sideEffectGets()),
            list(input.block(), was.blocked()),
            list(input.secretField(), was.secretFields()));
    boolean plainHttp = requireNonNullElse(input.plainHttp(), old.plainHttp());
    String spec =
        input.spec() == null
            ? old.spec()
            : ApiConfig.isUrl(input.spec())
                ? ApiConfig.checked(input.spec(), plainHttp).toString()
                : context.environment().resolve(input.spec()).toString();
    boolean sameTrust = input.tlsSha256() == null && input.caBundle() == null;
    ApiConfig.Tls tls =
        new ApiConfig.Tls(
            sameTrust ? old.tls().sha256() : input.tlsSha256(),
            sameTrust
                ? old.tls().caPem()
                : input.caBundle() == null
                    ? null
                    : Texts.read(context.environment().resolve(input.caBundle()), 1 << 20),
            clientCertificate(input, old.tls().client()));
    ApiClients.trust(tls, context.secrets());
    return new ApiConfig(
        old.name(),
        kind,
        requireNonNullElse(input.url(), old.url()),
        spec,
        AuthFlags.merge(input, kind, old.auth()),
        tls,
        rules,
        requireNonNullElse(input.readRate(), old.readRate()),
        requireNonNullElse(input.writeRate(), old.writeRate()),
        requireNonNullElse(input.timeout(), old.timeoutSeconds()),
        plainHttp,
        AuthFlags.fixedHeaders(input.fixedHeader(), old.headers()),
        AuthFlags.secretHeaders(input.secretHeader(), old.secretHeaders()),
        input.folder() == null
            ? old.folders()
            : input.folder().stream().filter(typed -> !typed.isBlank()).map(this::folder).toList());
  }

  private String folder(String typed) {
    Path folder = context.environment().resolve(typed);
    if (!Files.isDirectory(folder)) {
      throw ToolError.notFound(folder + " is not a folder. Create it first.");
    }
    return folder.toString();
  }

  private ApiConfig.@Nullable ClientCertificate clientCertificate(
      Input input, ApiConfig.@Nullable ClientCertificate old) {
    if (input.clientCert() == null) {
      if (input.clientKey() != null || input.clientPassword() != null) {
        throw ToolError.invalid("--client-key and --client-password go with --client-cert.");
      }
      return old;
    }
    return input.clientCert().isBlank()
        ? null
        : new ApiConfig.ClientCertificate(
            context.environment().resolve(input.clientCert()).toString(),
            input.clientKey() == null
                ? null
                : context.environment().resolve(input.clientKey()).toString(),
            input.clientPassword() == null
                ? null
                : AuthFlags.secretName(input.clientPassword(), "--client-password"));
  }

  private static List<String> list(@Nullable List<String> given, List<String> old) {
    return given == null
        ? old
        : given.stream()
            .flatMap(Pattern.compile(",")::splitAsStream)
            .map(String::strip)
            .filter(item -> !item.isEmpty())
            .toList();
  }

  static View view(Output api) {
    View view =
        new View()
            .line(
                Tone.STRONG.of(api.name()),
                Tone.PLAIN.of(
                    " has "
                        + Units.count(api.operations(), "operation")
                        + " at "
                        + api.baseUrl()
                        + ", and "),
                api.writes() ? Tone.WARNING.of("allows writes.") : Tone.GOOD.of("is read-only."));
    api.warnings().forEach(warning -> view.line(Tone.WARNING.of(warning)));
    return view.hint("Try it", "selvedge api test " + api.name());
  }
}
