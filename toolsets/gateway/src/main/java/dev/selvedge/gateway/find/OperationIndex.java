package dev.selvedge.gateway.find;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.gateway.spec.Operation;
import dev.selvedge.gateway.spec.OperationName;
import dev.selvedge.gateway.spec.Spec;
import dev.selvedge.gateway.spec.SpecStore;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.NativeCache;
import dev.selvedge.io.file.ProcessLock;
import dev.selvedge.search.encoder.Encoder;
import dev.selvedge.search.encoder.EncoderFailure;
import dev.selvedge.search.encoder.OnnxEncoder;
import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.index.EntryWriter;
import dev.selvedge.search.index.Query;
import dev.selvedge.search.index.Signal;
import dev.selvedge.search.index.Snapshot;
import dev.selvedge.search.text.SearchDocument;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A hybrid index for each spec, on disk. It is made again from the database if it is missing. */
public final class OperationIndex implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(OperationIndex.class);
  private static final Pattern WORD_BOUNDARY =
      Pattern.compile("(?<=[a-z])(?=[A-Z])|[^\\p{L}\\p{N}]+");
  private static final int ROUND = 200;
  private static final int CANDIDATES = 100;

  /** Ends the name of an index's folder, and changes whenever what is indexed does. */
  private static final String FORMAT = "-2";

  /** An operation that may answer a request. {@code meaning} is the encoder's cosine alone. */
  record Candidate(int number, double score, double meaning, OperationTerms terms) {}

  private final ToolsetContext context;
  private final SpecStore specs;
  private final Map<String, Snapshot> open = new ConcurrentHashMap<>();
  private final Lazy<Optional<Encoder>> encoder = new Lazy<>(this::loadEncoder);

  /** Stands in for a home that is read-only or full. */
  private final Lazy<Path> scratch = new Lazy<>(OperationIndex::makeScratch);

  public OperationIndex(ToolsetContext context, SpecStore specs) {
    this.context = context;
    this.specs = specs;
  }

  static String words(String identifier) {
    return WORD_BOUNDARY.matcher(identifier).replaceAll(" ").strip();
  }

  public void prepare(Spec spec, Progress progress) {
    snapshot(spec, progress);
  }

  List<Candidate> search(Spec spec, String query, String keywords, Progress progress) {
    try {
      Snapshot.Found found =
          snapshot(spec, progress)
              .search(
                  Query.of(
                          keywords.isEmpty()
                              ? List.of(words(query))
                              : List.of(words(query), keywords),
                          CANDIDATES)
                      .encodedBy(() -> encoder.get().map(loaded -> loaded.encodeQuery(query))));
      return found.matches().stream()
          .map(
              match ->
                  new Candidate(
                      (int) match.id(),
                      match.score() - (match.isExactTitle() ? 9.5 : 0),
                      match.signal(Signal.ENCODED),
                      OperationTerms.decode(match.label())))
          .toList();
    } catch (IOException e) {
      throw ToolError.io("read the index of operations", e);
    }
  }

  private Snapshot snapshot(Spec spec, Progress progress) {
    Snapshot known =
        open.computeIfAbsent(
            spec.id(),
            id -> openIfWhole(context.folder().resolve("index").resolve(id + FORMAT)).orElse(null));
    if (known != null) {
      return known;
    }
    try {
      return made(spec, context.folder(), progress);
    } catch (ToolError e) {
      if (e.code() != ErrorCode.STORAGE) {
        throw e;
      }
      log.info("The index of operations is kept outside the home for now. {}", e.getMessage());
      return made(spec, scratch.get(), progress);
    }
  }

  private Snapshot made(Spec spec, Path place, Progress progress) {
    Path root = place.resolve("index");
    Path folder = root.resolve(spec.id() + FORMAT);
    try (ProcessLock _ =
        ProcessLock.acquire(place.resolve("index.lock"), "Waiting for the index", progress)) {
      Optional<Snapshot> usable =
          Optional.ofNullable(open.get(spec.id())).or(() -> openIfWhole(folder));
      if (usable.isEmpty()) {
        build(spec, root, progress);
      }
      Snapshot snapshot = usable.isPresent() ? usable.get() : Snapshot.open(folder);
      open.put(spec.id(), snapshot);
      return snapshot;
    } catch (IOException e) {
      throw ToolError.io("write the index of operations", e);
    }
  }

  private static Path makeScratch() {
    try {
      return Files.createTempDirectory("selvedge-index");
    } catch (IOException e) {
      throw ToolError.io("write the index of operations, in the home or a temporary folder", e);
    }
  }

  private Optional<Snapshot> openIfWhole(Path folder) {
    try {
      Snapshot snapshot = Files.isDirectory(folder) ? Snapshot.open(folder) : null;
      if (snapshot != null && snapshot.unencoded(0) > 0 && encoder.get().isPresent()) {
        snapshot.close();
        return Optional.empty();
      }
      return Optional.ofNullable(snapshot);
    } catch (IOException e) {
      log.debug("The index in {} is made again", folder, e);
      return Optional.empty();
    }
  }

  private void build(Spec spec, Path root, Progress progress) throws IOException {
    Set<String> current = specs.ids().stream().map(id -> id + FORMAT).collect(Collectors.toSet());
    try (Stream<Path> folders = Files.list(Folders.createPrivate(root))) {
      folders
          .filter(
              folder ->
                  folder.endsWith(spec.id() + FORMAT)
                      || !current.contains(folder.getFileName().toString()))
          .toList()
          .forEach(Folders::delete);
    }
    List<OperationName> routes = spec.routes().all();

    try (EntryWriter writer = EntryWriter.open(root.resolve(spec.id() + FORMAT))) {
      for (List<OperationName> round :
          routes.stream().gather(Gatherers.windowFixed(ROUND)).toList()) {
        progress.checkCancelled();
        progress.report("Indexing operations", round.getFirst().number(), routes.size());
        List<SearchDocument> entries = round.stream().map(route -> entry(spec, route)).toList();
        Map<SearchDocument, Vector> embeddings =
            encoder.get().map(loaded -> embed(entries, loaded)).orElse(Map.of());
        for (SearchDocument entry : entries) {
          writer.add(entry, embeddings.get(entry));
        }
      }
      writer.commit(Map.of());
    }
  }

  private Map<SearchDocument, Vector> embed(List<SearchDocument> entries, Encoder loaded) {
    Map<SearchDocument, Vector> embeddings = new HashMap<>();
    entries.forEach(
        entry ->
            context
                .database()
                .first(
                    "SELECT vector FROM gateway_vector WHERE content = ?",
                    row -> Vector.read(row.bytes("vector")),
                    key(entry))
                .ifPresent(cached -> embeddings.put(entry, cached)));
    List<SearchDocument> missing =
        entries.stream().filter(entry -> !embeddings.containsKey(entry)).toList();
    List<Vector> made =
        missing.isEmpty()
            ? List.of()
            : loaded.encodeDocuments(missing.stream().map(SearchDocument::headline).toList());
    Map<String, Vector> fresh = new HashMap<>();
    for (int i = 0; i < made.size(); i++) {
      embeddings.put(missing.get(i), made.get(i));
      fresh.put(key(missing.get(i)), made.get(i));
    }
    if (!fresh.isEmpty()) {
      remember(fresh);
    }
    return embeddings;
  }

  /** The stored vectors only save time, so a database that takes none stops no search. */
  private void remember(Map<String, Vector> vectors) {
    try {
      context
          .database()
          .change(
              sql ->
                  vectors.forEach(
                      (key, vector) ->
                          sql.update(
                              "INSERT INTO gateway_vector (content, vector) VALUES (?, ?) ON"
                                  + " CONFLICT DO NOTHING",
                              key,
                              vector.bytes())));
    } catch (ToolError e) {
      log.debug("Vectors of operations were not stored", e);
    }
  }

  private static String key(SearchDocument entry) {
    return Sha256.of(OnnxEncoder.BUILT_IN_ID + "\n" + entry.headline());
  }

  /**
   * The names of a reply's fields say what an operation can tell, which its summary often omits.
   */
  private static SearchDocument entry(Spec spec, OperationName route) {
    Operation operation = spec.operation(route);
    String path = words(OperationName.fill(route.path(), part -> part, _ -> ""));
    String description = ControlCodes.oneLine(Texts.head(operation.description(), 1_500));
    Set<String> fields = new LinkedHashSet<>();
    operation.parameters().stream().limit(40).forEach(parameter -> fields.add(parameter.name()));
    operation.bodies().stream()
        .limit(1)
        .forEach(media -> addFields(spec, media.schema(), 1, fields));
    operation.replies().stream()
        .map(Operation.Reply::schema)
        .filter(Objects::nonNull)
        .limit(1)
        .forEach(schema -> addFields(spec, schema, 2, fields));
    String firstSentence = Texts.head(description.replaceFirst("(?<=\\.) .*", ""), 160);
    String title = route.summary().isEmpty() ? words(operation.operationId()) : route.summary();
    OperationTerms terms =
        OperationTerms.of(
            spec, operation, title.replaceAll("<[^>]*>", "").replaceFirst("\\. .*", ""));
    return new SearchDocument(
        route.number(),
        title,
        path + ". " + (firstSentence.equals(route.summary()) ? "" : firstSentence),
        String.join(
            " ",
            route.method(),
            description,
            words(
                String.join(" ", operation.tags())
                    + " "
                    + operation.operationId()
                    + " "
                    + String.join(" ", fields)
                    + " "
                    + String.join(" ", terms.fields()))),
        0,
        terms.encoded());
  }

  private static void addFields(Spec spec, JsonNode schema, int depth, Set<String> fields) {
    ObjectNode flat = spec.flatten(schema);
    JsonNode properties =
        (flat.has("items") ? spec.flatten(flat.get("items")) : flat).path("properties");
    fields.addAll(
        properties.propertyNames().stream().limit(Math.max(0, 80 - fields.size())).toList());
    if (depth > 1 && properties.size() < 8) {
      properties.forEach(property -> addFields(spec, property, depth - 1, fields));
    }
  }

  private Optional<Encoder> loadEncoder() {
    try {
      return Optional.of(OnnxEncoder.builtIn(NativeCache.in(context.environment())));
    } catch (EncoderFailure e) {
      log.warn("Operations are found by their words alone. {}", e.getMessage());
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    for (Snapshot snapshot : open.values()) {
      try {
        snapshot.close();
      } catch (IOException e) {
        log.debug("Closing an index failed", e);
      }
    }
    scratch.ifMade(Folders::delete);
  }
}
